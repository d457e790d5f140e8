"""Moves of spans, and the side that results from them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, TypeAlias

from offkey.model import Annotation, Document, Edits, Side, Span, rewrite
from offkey.model.records import Record
from offkey.offsets.conventions import PLAIN, Ruler
from offkey.offsets.words import Place

Spot: TypeAlias = tuple[Annotation, int]
"""An annotation, and which of its spans."""


class Words(Enum):
    """What a move does to the file's text column."""

    KEPT = auto()
    TRIMMED = auto()
    RETAKEN = auto()


class Move(NamedTuple):
    place: Place
    why: str
    words: Words = Words.KEPT


@dataclass(frozen=True, eq=False)
class Repair:
    role: str
    """`key` or `run`."""
    side: Side
    documents: Mapping[str, Document]
    moves: Mapping[Spot, Move]

    @cached_property
    def edits(self) -> Edits:
        convention, replaced = PLAIN.declared(self.side.account.convention), dict[Annotation, Annotation]()
        by_document = defaultdict(list)
        for spot, move in self.moves.items():
            by_document[spot[0].document].append((*spot, move))
        for name, own in by_document.items():
            text = self.documents[name].text if name in self.documents else None
            ruler = Ruler(convention, text)
            for annotation, position, move in own:
                replaced[annotation] = _moved(replaced.get(annotation, annotation), position, move, ruler, text)
        return Edits(replaced)

    @cached_property
    def corrected(self) -> Side:
        side, replaced = self.side, self.edits.replaced
        results = rewrite(side.annotations(), lambda annotation: replaced.get(annotation, annotation))
        units = {unit: [results[each] or each for each in annotations] for unit, annotations in side.units.items()}
        return replace(side, name=f"{side.name} (corrected)", units=units)

    def record(self, spot: Spot) -> Record:
        """Offsets are as the file spells them."""
        old, position = spot
        new = self.edits.replaced[old] or old
        return {
            "document": old.document,
            "file": old.file,
            "line": old.line,
            "label": old.label,
            "from": list((old.written or old.spans)[position][:2]),
            "to": list((new.written or new.spans)[position][:2]),
            "why": self.moves[spot].why,
        }


def _moved(annotation: Annotation, position: int, move: Move, ruler: Ruler, text: str | None) -> Annotation:
    old, words = annotation.spans, annotation.text
    spans = (*old[:position], Span(*move.place, old[position].role), *old[position + 1 :])
    written = spans if ruler.is_plain else tuple(map(ruler.to_written, spans))
    if words and move.words is Words.TRIMMED:
        words = words.strip()
    elif words and text and move.words is Words.RETAKEN and not spans[0].role:
        words = " ".join(text[start:end] for start, end, _ in spans)
    return replace(annotation, spans=spans, written=None if written == spans else written, text=words)
