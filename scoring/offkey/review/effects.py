"""What one verdict alone would do to a run's counts, without judging a long document again for each."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import chain
from math import inf, isclose
from typing import NamedTuple

from offkey.analysis.counting import negated
from offkey.model import Annotation, Counts, ScoredRun, total
from offkey.review.amendment import AmendedUnit
from offkey.review.unit_adjudication import UnitAdjudication

_LONG = 40
"""The number of judgments from which it pays to cut a unit up."""


class _Stretch(NamedTuple):
    key: list[Annotation]
    run: list[Annotation]


class Effects:
    """Cuts a unit into stretches that no span, link or judgment crosses, and joins those that share a group, such as
    a chain. Most measures judge each of these parts alone. That is tried on the key as it is and as amended, and if it
    fails the unit stays whole."""

    def __init__(self, unit: UnitAdjudication, run: ScoredRun) -> None:
        self._run = run
        self._unit = unit.index.unit
        self._group_of = unit.policy.group_of
        self._cut([-inf])
        if len(run.judgments(self._unit)) >= _LONG:
            self._cut(_starts(unit, run))
            if not self._adds_up(unit):
                self._cut([-inf])

    def of(self, amendment: AmendedUnit) -> Counts:
        """The change in the counts."""
        numbers = {*map(self._number, amendment.touched)}
        numbers.update(self._groups[name] for name in map(self._group_of, amendment.touched) if name in self._groups)
        touched = [self._stretches[number] for number in sorted(numbers)]
        key, run = ([*chain.from_iterable(side)] for side in zip(*touched, strict=True))
        before = self._run.counts(self._unit) if len(self._stretches) == 1 else self._counts(key, run)
        return total([self._counts(amendment.applied_to(key), run), negated(before)])

    def _cut(self, starts: Sequence[float]) -> None:
        self._starts = starts
        self._joined = list(range(len(starts)))
        """For each stretch, itself or another of its part."""
        firsts: dict[str | None, Annotation] = {}
        for annotation in chain(*self._run.annotations(self._unit)):
            if (name := self._group_of(annotation)) is not None:
                self._joined[self._number(annotation)] = self._number(firsts.setdefault(name, annotation))
        self._groups = {name: self._number(first) for name, first in firsts.items()}
        self._stretches = list(map(_Stretch, *map(self._shared_out, self._run.annotations(self._unit))))

    def _shared_out(self, annotations: Iterable[Annotation]) -> list[list[Annotation]]:
        shares: list[list[Annotation]] = [[] for _ in self._starts]
        for annotation in annotations:
            shares[self._number(annotation)].append(annotation)
        return shares

    def _number(self, annotation: Annotation) -> int:
        number, joined = bisect_right(self._starts, _extent([annotation])[0]) - 1, self._joined
        while joined[number] != number:
            joined[number] = joined[joined[number]]
            number = joined[number]
        return number

    def _counts(self, key: Sequence[Annotation], run: Sequence[Annotation]) -> Counts:
        return self._run.measure.counts(self._unit, key, run)

    def _adds_up(self, unit: UnitAdjudication) -> bool:
        runs = [stretch.run for stretch in self._stretches]
        keys = ((unit.index.key, self._run.counts(self._unit)), (unit.amendment.annotations, unit.counts(self._run)))
        errors = (total([*map(self._counts, self._shared_out(key), runs), negated(whole)]) for key, whole in keys)
        return all(isclose(each, 0, abs_tol=1e-6) for error in errors for each in (*error[:4], *error.extra.values()))


def _starts(unit: UnitAdjudication, run: ScoredRun) -> list[float]:
    together: Iterable[Sequence[Annotation]] = chain(
        (judgment.key + judgment.run for judgment in run.judgments(unit.index.unit)),
        ((*each.key, *each.run, *filter(None, [each.corrected])) for each in unit.rulings.values()),
        (
            (annotation, *(target for _, target in annotation.links))
            for annotation in chain(unit.index.key, unit.index.in_runs)
        ),
    )
    starts, reached = [-inf], -inf
    for start, end in sorted(map(_extent, together)):
        if start > reached > -inf:
            starts.append(start)
        reached = max(reached, end)
    return starts


def _extent(annotations: Iterable[Annotation]) -> tuple[float, float]:
    """What has no place in the text may bear on all of it."""
    edges = [
        edge
        for annotation in annotations
        for span in annotation.anchors or [(-inf, inf)]
        for edge in (span[0], span[1])
    ]
    return min(edges), max(edges)
