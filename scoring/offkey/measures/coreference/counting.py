"""Each measure's counts, shared out over the chains, and its scores."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from math import nan
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from offkey.measures.coreference.assignment import heaviest_pairing
from offkey.measures.coreference.mentions import Aligned
from offkey.model import Annotation, Counts, Scores, precision_recall, ratio

MENTIONS, MUC, BCUBED, CEAFM, CEAFE, LEA = (
    f"coref-{name}" for name in ("mentions", "muc", "bcubed", "ceafm", "ceafe", "lea")
)
BLANC, CONLL = "coref-blanc", "coref-conll"
_TOGETHER, _APART = "together", "apart"
_PARTS = {BLANC: (_TOGETHER, _APART), CONLL: (MUC, BCUBED, CEAFE)}
"""Of the measures that are a mean of others, whose counts travel in `Counts.extra`."""

_Share: TypeAlias = tuple[float, float]
"""What a chain adds to its side's denominator, and to the numerator."""


class Grouping(NamedTuple):
    """One side's chains, as the other side cuts them."""

    sizes: Sequence[int]
    shared: Sequence[Counter[int]]
    """For each chain, how many mentions it shares with each of the other side's."""
    chain_of: Mapping[Annotation, int]


class Overlap:
    def __init__(self, aligned: Aligned) -> None:
        self.aligned = aligned
        self.sides = key, run = [
            Grouping(
                [len(chain.mentions) for chain in chains],
                [Counter() for _ in chains],
                {each: number for number, chain in enumerate(chains) for each in chain.mentions},
            )
            for chains in aligned[:2]
        ]
        cells = Counter((key.chain_of[one], run.chain_of[other]) for one, other in aligned.partners.items())
        for (ours, theirs), number in sorted(cells.items()):
            key.shared[ours][theirs] = run.shared[theirs][ours] = number
        self.found = set(aligned.partners.values())
        """The run's mentions that the key has."""
        self._shares: dict[str, list[list[_Share]]] = {}

    def counts(self, measure: str, keys: Iterable[int] | None = None, runs: Iterable[int] | None = None) -> Counts:
        """Of some chains of each side, or of all."""
        chosen = [None if own is None else list(own) for own in (keys, runs)]

        def summed(name: str) -> Counts:
            (key, key_hits), (run, run_hits) = (
                _added(shares if own is None else [shares[each] for each in own])
                for shares, own in zip(self.shares(name), chosen, strict=True)
            )
            return Counts(key, run, key_hits, run_hits)

        if measure not in _PARTS:
            return summed(measure)
        extra = {
            f"{part} {name}": amount
            for part in _PARTS[measure]
            for name, amount in zip(_AMOUNTS, summed(part)[:4], strict=True)
        }
        return summed(_TOGETHER if measure == BLANC else BCUBED)._replace(extra=extra)

    def shares(self, name: str) -> list[list[_Share]]:
        if name not in self._shares:
            if name in (CEAFM, CEAFE):
                self._shares[name] = self._paired(by_entity=name == CEAFE)
            else:
                ways = (self.sides, self.sides[::-1])
                self._shares[name] = [
                    [self._share(name, at, own, other) for at in range(len(own.sizes))] for own, other in ways
                ]
        return self._shares[name]

    def _share(self, name: str, at: int, own: Grouping, other: Grouping) -> _Share:
        size, shared = own.sizes[at], own.shared[at]
        if name == LEA and size == 1:
            return 1, sum(other.sizes[each] == 1 for each in shared)
        if name == _APART:
            elsewhere, found = len(self.aligned.partners) - shared.total(), self._totals[other is self.sides[1]]
            hits = sum(number * (elsewhere - found[each] + number) for each, number in shared.items())
            return size * (len(own.chain_of) - size) / 2, hits / 2
        return _SIMPLE[name](size, list(shared.values()))

    @cached_property
    def _totals(self) -> list[list[int]]:
        return [[each.total() for each in side.shared] for side in self.sides]

    def _paired(self, by_entity: bool) -> list[list[_Share]]:
        key, run = self.sides
        weights = [
            {at: 2 * number / (size + run.sizes[at]) if by_entity else number for at, number in shared.items()}
            for size, shared in zip(key.sizes, key.shared, strict=True)
        ]
        pairs = heaviest_pairing(weights).items()
        gains = (
            {row: weights[row][column] for row, column in pairs},
            {column: weights[row][column] for row, column in pairs},
        )
        return [
            [(1 if by_entity else size, own.get(at, 0)) for at, size in enumerate(side.sizes)]
            for side, own in zip(self.sides, gains, strict=True)
        ]


_AMOUNTS = Counts._fields[:4]
_SIMPLE: Mapping[str, Callable[[int, list[int]], _Share]] = {
    MENTIONS: lambda size, pieces: (size, sum(pieces)),
    MUC: lambda size, pieces: (size - 1, sum(pieces) - len(pieces)),
    BCUBED: lambda size, pieces: (size, sum(each * each for each in pieces) / size),
    LEA: lambda size, pieces: (size, sum(each * (each - 1) for each in pieces) / (size - 1)),
    _TOGETHER: lambda size, pieces: (size * (size - 1) // 2, sum(each * (each - 1) // 2 for each in pieces)),
}


def _added(shares: Sequence[_Share]) -> tuple[float, float]:
    return sum(map(itemgetter(0), shares)), sum(map(itemgetter(1), shares))


def _part(counts: Counts, part: str) -> Counts:
    key, run, key_hits, run_hits = (counts.extra.get(f"{part} {name}", 0) for name in _AMOUNTS)
    return Counts(key, run, key_hits, run_hits)


def conll_scores(counts: Counts) -> Scores:
    """A mean of three F1s has no precision and no recall."""
    mean = sum(precision_recall(_part(counts, each))["f1"] for each in _PARTS[CONLL]) / 3
    return {"precision": mean * nan, "recall": mean * nan, "f1": mean}


def blanc_scores(counts: Counts, counts_either_side: bool = False) -> Scores:
    """A set of pairs is left out if the key has none or, by CorefUD's scorer, if neither side has."""
    parts = [_part(counts, each) for each in _PARTS[BLANC]]
    present = sum(1 * (each.key + each.run * counts_either_side > 0) for each in parts)
    scores = list(map(precision_recall, parts))
    return {name: ratio(sum(each[name] for each in scores), present) for name in scores[0]}


def mended(counts: Counts) -> Counts:
    """If the run had just these chains of the key's."""
    extra = {name: counts.extra[f"{name.rpartition(' ')[0]} key"] for name in counts.extra}
    return Counts(counts.key, counts.key, counts.key, counts.key, extra)
