"""An account of how offsets went wrong, which is also the way to put them right."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from offkey.offsets.counting import Counting
from offkey.offsets.evidence import Page, Piece
from offkey.offsets.words import Place

# What an account must earn in points of evidence, so that the simplest one wins.
_SLIP_COST, SHIFT_COST = 5, 18

SLIPS = [(0, 0), (0, -1), (1, 0), (1, -1), (0, 1), (-1, 0), (-1, 1)]
"""The usual pairs of shift and overshoot."""


class Correction(NamedTuple):
    counting: Counting
    shift: int = 0
    """How much too large the offsets are, in the units that they count."""
    overshoot: int = 0
    """How much further still the ends are: -1 if they are inclusive."""
    trims: bool = False
    shifts: Mapping[str, int] = MappingProxyType({})
    """For the documents that have a shift of their own."""

    def slips(self, declared: Counting) -> int:
        """How many separate mistakes it supposes, apart from the shifts of single documents."""
        return self.counting.departures(declared) + bool(self.shift) + bool(self.overshoot) + self.trims

    def cost(self, declared: Counting) -> int:
        slips = self.slips(declared)
        cost = slips * _SLIP_COST + max(slips - 2, 0) * SHIFT_COST + len(self.shifts) * SHIFT_COST
        cost += (abs(self.shift) > 1) * (SHIFT_COST - _SLIP_COST)
        # Where they come to the same, trimming and a byte-order mark that is really there are the likelier causes,
        # and a way of counting that loses a place is likelier than a shift back by one.
        return cost + (self.shift == -1) - self.trims - (self.counting.copy == "bom")

    def places(self, page: Page, pieces: Sequence[Piece]) -> Iterator[Place]:
        """Where the pieces would be. One that would start before its text stays where it is."""
        in_text, text = page.scale(self.counting).in_text, page.text
        shift = self.shifts.get(page.name, self.shift)
        end_shift = shift + self.overshoot
        for piece in pieces:
            start, end = in_text(piece.counted[0] - shift, piece.counted[1] - end_shift)
            if start < 0 or end < 0:
                start, end = piece.now
            elif self.trims and text and end <= len(text) and (kept := text[start:end].strip()):
                start = text.index(kept, start)
                end = start + len(kept)
            yield start, end

    def careful_places(self, page: Page, pieces: Sequence[Piece]) -> tuple[list[Place], dict[int, Place]]:
        """As `places`, but no span is moved off the words that its own file gives for it. Also where each that is held
        would have gone.
        """
        shift = self.shifts.get(page.name, self.shift)
        places = list(self.places(page, pieces))
        held = {index: (-1, -1) for index, piece in enumerate(pieces) if 0 <= piece.counted[0] < shift}
        for index, (piece, place) in enumerate(zip(pieces, places, strict=True)):
            if place != piece.now and page.holds_back(piece, place):
                places[index], held[index] = piece.now, place
        return places, held
