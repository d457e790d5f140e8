"""Precision and recall at every threshold of confidence."""

from collections.abc import Sequence
from decimal import ROUND_FLOOR, Context, Decimal
from math import inf, isclose
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from offkey.analysis.counting import negated
from offkey.analysis.runs.thresholds import has_confidences, kept
from offkey.model import Annotation, Counts, Judgment, Progress, Row, ScoredRun, no_progress, total

_Step: TypeAlias = tuple[float, Counts]
"""A confidence, and what is added to the counts when the threshold comes down to it."""

CUT_OFFS = (10, 100, 1_000)
_BUDGET = 500_000
"""How many annotations may be judged again for one curve, before it is drawn through fewer thresholds."""
_CELLS = 4_000_000
"""How many extra counts a curve may hold, over all its thresholds."""
_FEWEST_THRESHOLDS = 20


class Point(NamedTuple):
    threshold: float
    row: Row


class Curve:
    """Thresholds run from the highest down. Every point is what judging the thresholded run would give."""

    def __init__(self, run: ScoredRun, thresholds: Sequence[float], steps: Sequence[_Step]) -> None:
        self.run = run
        self.thresholds = np.array(thresholds)
        confidences, changes = zip(*steps, strict=True)
        self._extras = sorted({name for change in changes for name in change.extra})
        column_of = {name: 4 + index for index, name in enumerate(self._extras)}
        # A last line takes the steps that lie below every threshold.
        table = np.zeros((len(thresholds) + 1, 4 + len(self._extras)))
        lines = np.searchsorted(-self.thresholds, -np.array(confidences))
        np.add.at(table[:, :4], lines, np.array([change[:4] for change in changes]))
        for line, change in zip(lines.tolist(), changes, strict=True):
            for name, amount in change.extra.items():
                table[line, column_of[name]] += amount
        self._counts = np.cumsum(table[:-1], axis=0).round(9)
        scores: Any = run.measure.score(self._as_counts(self._counts.T))
        self.precision, self.recall, self.f1 = scores["precision"], scores["recall"], scores["f1"]

    def __len__(self) -> int:
        return len(self.thresholds)

    def point(self, index: int) -> Point:
        return Point(float(self.thresholds[index]), self.run.measure.row(self._as_counts(self._counts[index].tolist())))

    def cut(self, index: int) -> float:
        """A number with few digits that keeps just this point's predictions, also as the campaign's --threshold."""
        kept, annotations = float(self.thresholds[index]), self.run.side.annotations()
        dropped = max(
            (own for each in annotations if (own := each.confidence) is not None and own < kept), default=-inf
        )
        is_strict = self.run.rules.drops_equal_confidence
        exact = Decimal(repr(kept))
        for context in (Context(digits, ROUND_FLOOR) for digits in range(3 if is_strict else 6, 16)):
            cut = float(context.next_minus(exact) if is_strict else context.plus(exact))
            if dropped < cut and not (is_strict and cut == kept):
                return cut
        return (dropped if dropped > -inf else kept - 1) if is_strict else kept

    @property
    def best(self) -> int:
        """The index of the highest threshold that gives the best F."""
        return int(np.argmax(self.f1))

    def precision_at(self, k: int) -> float | None:
        """Among the k most confident predictions, if there are so many. A tie at the cut is shared out evenly."""
        predictions, hits = (np.concatenate([[0], self._counts[:, column]]) for column in (1, 3))
        return float(np.interp(k, predictions, hits)) / k if k <= predictions[-1] else None

    def nearest(self, recall: float, precision: float, aspect: float = 1) -> int:
        """`aspect` is how much longer a step of recall is drawn than one of precision."""
        return int(np.argmin(((self.recall - recall) * aspect) ** 2 + (self.precision - precision) ** 2))

    def index_of(self, threshold: float) -> int:
        """That of the point which keeps the same predictions, or the first if none is kept."""
        return max(int(np.count_nonzero(self.thresholds >= threshold)) - 1, 0)

    def index_keeping(self, predictions: int) -> int:
        """That of the highest threshold which keeps so many, or of the lowest if none does."""
        return min(int(np.searchsorted(self._counts[:, 1], predictions)), len(self) - 1)

    def outline(self, most: int = 600) -> list[int]:
        """The indexes of enough points to draw it by."""
        spread = np.linspace(0, len(self) - 1, min(len(self), most)).round().astype(int)
        return sorted({*spread.tolist(), *range(min(len(self), most // 6)), self.best})

    def _as_counts(self, columns: Any) -> Counts:
        key, run, key_hits, run_hits, *extras = columns
        return Counts(key, run, key_hits, run_hits, dict(zip(self._extras, extras, strict=True)))


def curve_of(run: ScoredRun, progress: Progress = no_progress) -> Curve | None:
    """None for a run with fewer than two confidences, which is a point."""
    if not has_confidences(run):
        return None
    steps: list[_Step] = []
    entangled = []
    confidences: set[float] = set()
    for done, unit in enumerate(run.units):
        progress(f"Tracing {run.name}", done, len(run.units))
        judgments = run.judgments(unit)
        confidences.update(*(_confidences(each.run) for each in judgments if each.counts.run))
        own = _own_steps(judgments)
        if _are_independent(run, unit, own):
            steps += own
        else:
            entangled.append(unit)
    thresholds = sorted(confidences, reverse=True)
    if len(thresholds) < 2:
        return None
    count = _thresholds_affordable(run, entangled, len(thresholds))
    if count < len(thresholds):
        thresholds = [thresholds[index] for index in np.linspace(0, len(thresholds) - 1, count).astype(int)]
    rising = np.array(thresholds[::-1])
    for done, unit in enumerate(entangled):
        progress(f"Judging {run.name} at each threshold", done, len(entangled))
        reached = np.searchsorted(rising, list(_confidences(run.annotations(unit)[1])), side="right") - 1
        steps += _judged_steps(run, unit, rising[np.unique(reached[reached >= 0])][::-1].tolist())
    return Curve(run, thresholds, steps)


def _thresholds_affordable(run: ScoredRun, entangled: Sequence[str], wanted: int) -> int:
    sides = [run.annotations(unit) for unit in entangled]
    if sum((len(key) + len(ours)) * len(_confidences(ours)) for key, ours in sides) > _BUDGET:
        wanted = _BUDGET // sum(len(key) + len(ours) for key, ours in sides)
    return max(min(wanted, _CELLS // max(len(run.headline.counts.extra), 1)), _FEWEST_THRESHOLDS)


def _confidences(annotations: Sequence[Annotation]) -> set[float]:
    return {each.confidence for each in annotations if each.confidence is not None}


def _own_steps(judgments: Sequence[Judgment]) -> list[_Step]:
    """Supposing that dropping a prediction changes no judgment but its own."""
    steps: list[_Step] = [(inf, Counts(key=sum(each.counts.key for each in judgments)))]
    for judgment in judgments:
        _, run, key_hits, run_hits, _ = judgment.counts
        if run or key_hits:
            confidence = max(
                (inf if each.confidence is None else each.confidence for each in judgment.run), default=inf
            )
            steps.append((confidence, Counts(0, run, key_hits, run_hits)))
    return steps


def _are_independent(run: ScoredRun, unit: str, steps: Sequence[_Step]) -> bool:
    """Try the supposition: with the hits gone no loser may take their place, and half the run must score its share."""
    annotations = run.annotations(unit)[1]
    confidences = sorted(_confidences(annotations))
    judgments = run.judgments(unit)
    if any(map(_is_entangled, judgments)):
        return False
    if not confidences:
        return True
    winners = {annotation for each in judgments if each.counts.run_hits for annotation in each.run}
    losers = _counts_with(run, unit, [each for each in annotations if each not in winners])
    middle = confidences[len(confidences) // 2]
    expected = total(change for confidence, change in steps if confidence >= middle)
    half = _counts_with(run, unit, kept(annotations, middle))
    is_as_supposed = all(isclose(one, other, abs_tol=1e-9) for one, other in zip(half[:4], expected[:4], strict=True))
    return (
        is_as_supposed and not (losers.run_hits or losers.key_hits) and losers.key == expected.key and not losers.extra
    )


def _is_entangled(judgment: Judgment) -> bool:
    """Credit that other predictions imply or share, or extra counts, of which only the measure knows what becomes."""
    counts = judgment.counts
    is_shared = len(judgment.run) > 1 and (counts.run > 1 or counts.run_hits % 1)
    return bool(counts.extra or is_shared or (counts.key_hits and not judgment.run))


def _judged_steps(run: ScoredRun, unit: str, thresholds: Sequence[float]) -> list[_Step]:
    steps, before = [], Counts()
    for threshold in (inf, *thresholds):
        now = _counts_with(run, unit, kept(run.annotations(unit)[1], threshold))
        steps.append((threshold, total([now, negated(before)])))
        before = now
    return steps


def _counts_with(run: ScoredRun, unit: str, annotations: Sequence[Annotation]) -> Counts:
    return total(each.counts for each in run.measure.judge(unit, run.annotations(unit)[0], annotations))
