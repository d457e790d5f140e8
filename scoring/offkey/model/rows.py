"""Some of a run's judgments, held by where they stand. Each is made when it is looked at."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, overload

from offkey.model.judgment import Judgment

if TYPE_CHECKING:
    from offkey.model.scoring import ScoredRun

UNIT = 1 << 32
"""An address is the unit's number times this, plus the judgment's place in the unit. So they sort in reading order."""


def addresses(numbers: Iterable[int] = ()) -> array[int]:
    return array("q", numbers)


def unit_number(address: int) -> int:
    return address >> 32


class Rows(Sequence[Judgment]):
    __slots__ = ("addresses", "run")

    def __init__(self, run: ScoredRun, at: Sequence[int]) -> None:
        self.run = run
        self.addresses = at

    @classmethod
    def of(cls, run: ScoredRun, judgments: Iterable[Judgment]) -> Rows:
        """Any that are not the run's are left out."""
        if isinstance(judgments, Rows):
            return judgments if judgments.run is run else cls(run, ())
        return cls(run, addresses(each for each in map(run.address_of, judgments) if each is not None))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rows) and self.run is other.run and self.addresses == other.addresses

    def __len__(self) -> int:
        return len(self.addresses)

    def __iter__(self) -> Iterator[Judgment]:
        for number, own in groupby(self.addresses, unit_number):
            judgments = self.run.judgments(self.run.units[number])
            yield from (judgments[address % UNIT] for address in own)

    def __contains__(self, judgment: object) -> bool:
        address = self.run.address_of(judgment) if isinstance(judgment, Judgment) else None
        return address is not None and address in self.addresses

    @overload
    def __getitem__(self, index: int) -> Judgment: ...

    @overload
    def __getitem__(self, index: slice) -> Rows: ...

    def __getitem__(self, index: int | slice) -> Judgment | Rows:
        return Rows(self.run, self.addresses[index]) if isinstance(index, slice) else self.run.at(self.addresses[index])
