"""Scoring expressions by how much of their intervals the other side shares."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from types import MappingProxyType
from typing import NamedTuple, TypeAlias

from offkey.measures.intervals.context import Context, Quirk
from offkey.measures.intervals.expression import Expression, Status
from offkey.measures.intervals.scate import Interpreter, top_level
from offkey.measures.intervals.timex import LABELS
from offkey.model import Annotation, Counts, Span
from offkey.model.annotation import parts_of
from offkey.model.timeline import Interval, common_parts
from offkey.offsets.overlaps import Place, overlapping_places, piled

# TimeML that was converted to Anafora XML holds these beside its timexes.
_TIMEML_ONLY = ("EVENT", "SIGNAL")

_Piles: TypeAlias = Mapping[Place, Sequence[Expression]]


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
        ours = piled(_scored(keys), lambda each: self._reach(each.annotation))
        theirs = piled(_scored(runs), lambda each: _extent(each.annotation.spans))
        meeting = list(overlapping_places(ours, theirs))
        self.key = {each.annotation: Credit(each) for each in keys}
        self.key.update(self._credits(ours, theirs, meeting, is_key=True))
        self.run = {each.annotation: Credit(each) for each in runs}
        self.run.update(self._credits(theirs, ours, [pair[::-1] for pair in meeting], is_key=False))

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

    def _reach(self, annotation: Annotation) -> Place:
        """Against TimeML, a span stretches over all that it links to, and need only touch."""
        if not self.is_timeml:
            return _extent(annotation.spans)
        spans = [span for part in parts_of(annotation) for span in part.spans]
        return tuple(Span(start - 1, end + 1) for start, end, _ in _extent(spans))

    def _credits(
        self, own: _Piles, other: _Piles, meeting: Iterable[tuple[Place, Place]], is_key: bool
    ) -> Iterator[tuple[Annotation, Credit]]:
        facing: defaultdict[Place, list[Expression]] = defaultdict(list)
        for here, there in meeting:
            facing[here] += other[there]
        for place, others in facing.items():
            partners, values = tuple(each.annotation for each in others), Counter(each.intervals for each in others)
            for expression in own[place]:
                yield expression.annotation, Credit(expression, self._score(expression, values, is_key), partners)

    def _score(self, own: Expression, values: Counter[tuple[Interval, ...]], is_key: bool) -> float:
        """`values` counts its partners by their intervals."""
        first, last = min(own.intervals).start, max(each.end for each in own.intervals)
        near = [value for value in values if value[1:] or (value[0].start < last and first < value[0].end)]
        together = share(own, chain.from_iterable(near))
        if not self.is_timeml:
            return together
        if is_key:
            return max((share(own, value) for value in near), default=0.0)
        summed = sum((share(own, value) * values[value] for value in near), 0.0)
        return self.context.choose(Quirk.TWICE, summed, together) if abs(summed - together) > 1e-12 else summed


def _scored(expressions: Iterable[Expression]) -> Iterator[Expression]:
    return (each for each in expressions if each.status is Status.SCORED)


def _expressions(annotations: Sequence[Annotation]) -> Iterator[Annotation]:
    yield from (annotation for annotation in annotations if annotation.label in LABELS)
    yield from (annotation for annotation in top_level(annotations) if annotation.label not in (*LABELS, *_TIMEML_ONLY))


def _extent(spans: Sequence[Span]) -> Place:
    return (Span(min(span.start for span in spans), max(span.end for span in spans)),) if spans else ()


def shared_seconds(own: Expression, others: Iterable[Interval]) -> int:
    return sum(each.end - each.start for each in common_parts(own.intervals, others))


def share(own: Expression, others: Iterable[Interval]) -> float:
    shared = shared_seconds(own, others)
    return shared / own.size if shared and own.size else 0.0
