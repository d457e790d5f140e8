"""Scoring expressions by how much of their intervals the other side shares."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from offkey.model import Annotation, Counts, Span
from offkey.model.timeline import Interval, common_parts
from offkey.tasks.composition import parts_of
from offkey.tasks.intervals.context import Context, Quirk
from offkey.tasks.intervals.expression import Expression, Status
from offkey.tasks.intervals.scate import Interpreter, top_level
from offkey.tasks.intervals.timex import LABELS
from offkey.tasks.overlaps import overlapping_pairs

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
        settled: Mapping[Annotation, Expression] = MappingProxyType({}),
    ) -> None:
        """`settled` are expressions that need not be interpreted again."""
        self._inputs = key, run, document_time
        self.context = Context(mended)
        self.is_timeml = any(annotation.label in LABELS for annotation in run)
        interpreter = Interpreter(document_time, self.context)
        keys, runs = (
            [settled.get(each) or interpreter.expression(each) for each in _expressions(side)] for side in (key, run)
        )
        ours, theirs = ([each for each in side if each.status is Status.SCORED] for side in (keys, runs))
        places = [self._reach(each.annotation) for each in ours], [_extent(each.annotation.spans) for each in theirs]
        self.pairs = [(ours[one], theirs[other]) for one, other in overlapping_pairs(*places)]
        self.key = self._credits(keys, self.pairs, is_key=True)
        self.run = self._credits(runs, [pair[::-1] for pair in self.pairs], is_key=False)

    @property
    def counts(self) -> Counts:
        keys, runs = (
            [credit.score for credit in side.values() if credit.expression.status is Status.SCORED]
            for side in (self.key, self.run)
        )
        return Counts(len(keys), len(runs), sum(keys), sum(runs))

    def without(self, quirk: Quirk) -> "Comparison":
        """As it would be with one quirk mended. Only what shares a part with an expression that met it can change."""
        touched = {part for annotation in self.context.met[quirk] for part in parts_of(annotation)}
        credits = (self.key | self.run).items()
        settled = {each: credit.expression for each, credit in credits if touched.isdisjoint(parts_of(each))}
        return Comparison(*self._inputs, [quirk], settled)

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
            score = share(own, others)
            if self.is_timeml:
                shares = [share(own, [other]) for other in others]
                official = max(shares, default=0.0) if is_key else sum(shares, 0.0)
                is_twice = not is_key and abs(official - score) > 1e-12
                score = self.context.choose(Quirk.TWICE, official, score) if is_twice else official
            credits[own.annotation] = Credit(own, score, tuple(other.annotation for other in others))
        return credits


def _expressions(annotations: Sequence[Annotation]) -> Iterator[Annotation]:
    yield from (annotation for annotation in annotations if annotation.label in LABELS)
    yield from (annotation for annotation in top_level(annotations) if annotation.label not in (*LABELS, *_TIMEML_ONLY))


def _extent(spans: Sequence[Span]) -> list[Span]:
    return [Span(min(span.start for span in spans), max(span.end for span in spans))] if spans else []


def shared_seconds(own: Expression, others: Sequence[Expression]) -> int:
    first, last = min(own.intervals, default=(0, 0))[0], max((each.end for each in own.intervals), default=0)
    near = [each for other in others for each in other.intervals if each.start < last and first < each.end]
    common = common_parts(own.intervals, near)
    return sum(each.end - each.start for each in common)


def share(own: Expression, others: Sequence[Expression]) -> float:
    shared = shared_seconds(own, others)
    return shared / own.size if shared and own.size else 0.0
