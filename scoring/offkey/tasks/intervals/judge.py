"""Scoring expressions by how much of their intervals the other side shares."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from offkey.model import NOTHING, Annotation, Cause, Counts, Judgment, Outcome, Part, Span
from offkey.model.timeline import Interval, common_parts
from offkey.tasks.composition import parts_of
from offkey.tasks.intervals.context import Context, Quirk
from offkey.tasks.intervals.expression import Expression, Status
from offkey.tasks.intervals.scate import Interpreter, top_level
from offkey.tasks.intervals.timex import LABELS, timex_expression
from offkey.tasks.overlaps import overlapping_pairs

PARTIAL, ELSEWHERE = "partial overlap", "another time"

# TimeML that was converted to Anafora XML holds these beside its timexes.
_TIMEML_ONLY = ("EVENT", "SIGNAL")


class Credit(NamedTuple):
    expression: Expression
    score: float = 0.0
    """Recall for the key's, and precision for the run's."""
    partners: tuple[Annotation, ...] = ()
    """The other side's scored expressions at the same place in the text."""


class Comparison:
    """One document. A TimeML run is scored by other rules than a SCATE run."""

    def __init__(
        self,
        key: Sequence[Annotation],
        run: Sequence[Annotation],
        document_time: Interval | None,
        mended: Collection[Quirk] = (),
    ) -> None:
        self.context = Context(mended)
        self.is_timeml = any(annotation.label in LABELS for annotation in run)
        interpreter = Interpreter(document_time, self.context)
        keys, runs = (list(self._expressions(side, interpreter)) for side in (key, run))
        ours, theirs = ([each for each in side if each.status is Status.SCORED] for side in (keys, runs))
        self._pairs = [
            (ours[one], theirs[other])
            for one, other in overlapping_pairs(
                [self._reach(each.annotation) for each in ours], [_extent(each.annotation.spans) for each in theirs]
            )
        ]
        self.key = self._credits(keys, self._pairs, is_key=True)
        self.run = self._credits(runs, [pair[::-1] for pair in self._pairs], is_key=False)

    @property
    def counts(self) -> Counts:
        keys, runs = (
            [credit.score for credit in side.values() if credit.expression.status is Status.SCORED]
            for side in (self.key, self.run)
        )
        return Counts(len(keys), len(runs), sum(keys), sum(runs))

    def judgments(self, unit: str) -> Iterator[Judgment]:
        """Pairing the closest only arranges them: each expression keeps the score that it has against all."""
        keys, runs = dict(self.key), dict(self.run)
        for ours, theirs in sorted(self._pairs, key=_unlikeness):
            if ours.annotation in keys and theirs.annotation in runs:
                yield _judge_pair(unit, keys.pop(ours.annotation), runs.pop(theirs.annotation))
        yield from (_judge_alone(unit, credit, is_key=True) for credit in keys.values())
        yield from (_judge_alone(unit, credit, is_key=False) for credit in runs.values())

    def _expressions(self, annotations: Sequence[Annotation], interpreter: Interpreter) -> Iterator[Expression]:
        yield from (timex_expression(annotation) for annotation in annotations if annotation.label in LABELS)
        for annotation in top_level(annotations):
            if annotation.label not in (*LABELS, *_TIMEML_ONLY):
                expression = interpreter.expression(annotation)
                is_empty = expression.status is Status.SCORED and expression.size <= 0
                is_dropped = is_empty and self.context.choose(Quirk.EMPTY, False, True)
                yield Expression(annotation, Status.UNDEFINED) if is_dropped else expression

    def _reach(self, annotation: Annotation) -> list[Span]:
        """Against TimeML, a span stretches over all that it links to, and need only touch."""
        if not self.is_timeml:
            return _extent(annotation.spans)
        spans = [span for part in parts_of(annotation) for span in part.spans]
        return [Span(start - 1, end + 1) for start, end, _ in _extent(spans)]

    def _credits(
        self, expressions: Sequence[Expression], pairs: Sequence[tuple[Expression, Expression]], is_key: bool
    ) -> dict[Annotation, Credit]:
        partners = defaultdict(list)
        for own, other in pairs:
            partners[own.annotation].append(other)
        credits = {}
        for own in expressions:
            others = partners.get(own.annotation, [])
            score = _share(own, others)
            if self.is_timeml:
                shares = [_share(own, [other]) for other in others]
                official = max(shares, default=0.0) if is_key else sum(shares, 0.0)
                is_twice = not is_key and abs(official - score) > 1e-12
                score = self.context.choose(Quirk.TWICE, official, score) if is_twice else official
            credits[own.annotation] = Credit(own, score, tuple(other.annotation for other in others))
        return credits


def _extent(spans: Sequence[Span]) -> list[Span]:
    return [Span(min(span.start for span in spans), max(span.end for span in spans))] if spans else []


def shared_seconds(own: Expression, others: Sequence[Expression]) -> int:
    common = common_parts(own.intervals, [each for other in others for each in other.intervals])
    return sum(each.end - each.start for each in common)


def _share(own: Expression, others: Sequence[Expression]) -> float:
    shared = shared_seconds(own, others)
    return shared / own.size if shared and own.size else 0.0


def _unlikeness(pair: tuple[Expression, Expression]) -> tuple[float, int, str, str]:
    key, run = pair
    gap = abs(key.annotation.spans[0].start - run.annotation.spans[0].start)
    return -_share(key, [run]) - _share(run, [key]), gap, key.annotation.fingerprint, run.annotation.fingerprint


def _judge_pair(unit: str, key: Credit, run: Credit) -> Judgment:
    sides, counts = ((key.expression.annotation,), (run.expression.annotation,)), Counts(1, 1, key.score, run.score)
    if key.score >= 1 and run.score >= 1:
        return Judgment(unit, Outcome.TP, *sides, counts, reason="the intervals agree")
    if min(key.expression.size, run.expression.size) <= 0:
        cause, reason = ELSEWHERE, "an interval is empty or reversed"
    elif not (key.score or run.score):
        cause, reason = ELSEWHERE, "the intervals do not overlap"
    elif max(key.score, run.score) >= 1:
        cause, reason = PARTIAL, f"the run's interval is too {'long' if key.score >= 1 else 'short'}"
    else:
        cause, reason = PARTIAL, "the intervals overlap in part"
    return Judgment(unit, Outcome.NEAR_MISS, *sides, counts, cause, reason)


def _judge_alone(unit: str, credit: Credit, is_key: bool) -> Judgment:
    (annotation, status, _, reason), score = credit.expression, credit.score
    key, run = ((annotation,), ()) if is_key else ((), (annotation,))
    if status is not Status.SCORED:
        return Judgment(unit, Outcome.IGNORED, key, run, NOTHING, status.value, reason)
    counts = Counts(key=1, key_hits=score) if is_key else Counts(run=1, run_hits=score)
    outcome, cause = (Outcome.FN, Cause.MISSED) if is_key else (Outcome.FP, Cause.SPURIOUS)
    if not credit.partners:
        return Judgment(unit, outcome, key, run, counts, cause, cause.value)
    # Its partners are each paired with an expression that suits them better.
    parts = (Part("scored against", key or credit.partners, run or credit.partners, agrees=True),)
    if score >= 1:
        return Judgment(
            unit, Outcome.TP, key, run, counts, "", "one of several here, and it is shared in full", "", parts
        )
    why, extent = (PARTIAL, "overlaps in part") if score else (ELSEWHERE, "does not overlap")
    return Judgment(unit, outcome, key, run, counts, why, f"one of several here, and it {extent}", "", parts)
