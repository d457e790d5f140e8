"""The MUC tallies, and the measures that follow from them."""

from collections.abc import Iterable
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from offkey.model import Counts, Scores, precision_recall, ratio

NAMES = ("POS", "ACT", "COR", "PAR", "INC", "MIS", "SPU", "NON")


class Tally(NamedTuple):
    """There is no PAR, since the scorer never gives partial credit."""

    cor: int = 0
    inc: int = 0
    mis: int = 0
    spu: int = 0
    non: int = 0

    @property
    def pos(self) -> int:
        return self.cor + self.inc + self.mis

    @property
    def act(self) -> int:
        return self.cor + self.inc + self.spu

    @property
    def numbers(self) -> tuple[int, ...]:
        """In the order of NAMES."""
        return self.pos, self.act, self.cor, 0, self.inc, self.mis, self.spu, self.non

    @property
    def f(self) -> float:
        """As a percentage, and -1 where it is undefined, which is how the scorer ranks."""
        pos, act = self.pos, self.act
        return 200 * self.cor / (pos + act) if pos and act else -1

    @property
    def faults(self) -> list[str]:
        return [name for name, number in (("INC", self.inc), ("MIS", self.mis), ("SPU", self.spu)) if number]

    def __str__(self) -> str:
        named = zip(self._fields, self, strict=True)
        return ", ".join(f"{number} {name.upper()}" for name, number in named if number)


ZERO, COR, INC, MIS, SPU, NON = Tally(), Tally(cor=1), Tally(inc=1), Tally(mis=1), Tally(spu=1), Tally(non=1)


def summed(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*tallies, strict=True)))


@lru_cache(maxsize=4096)
def as_counts(tally: Tally) -> Counts:
    extra = MappingProxyType(dict(zip(NAMES, tally.numbers, strict=True)))
    return Counts(tally.pos, tally.act, tally.cor, tally.cor, extra)


def as_tally(counts: Counts) -> Tally:
    return Tally(*(int(counts.extra.get(name.upper(), 0)) for name in Tally._fields))


def score(counts: Counts) -> Scores:
    basic = precision_recall(counts)
    precision, recall = basic["precision"], basic["recall"]
    correct, incorrect = counts.key_hits, counts.extra.get("INC", 0)
    missing, spurious = counts.fn - incorrect, counts.fp - incorrect
    wrong = incorrect + missing + spurious
    return {
        **basic,
        "und": ratio(missing, counts.key),
        "ovg": ratio(spurious, counts.run),
        "sub": ratio(incorrect, correct + incorrect),
        "err": ratio(wrong, correct + wrong),
        "f_2pr": ratio(precision * recall, 0.8 * recall + 0.2 * precision),
        "f_p2r": ratio(precision * recall, 0.2 * recall + 0.8 * precision),
    }
