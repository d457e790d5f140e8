"""A time expression reads as all its parts, and the time that they come to."""

from collections.abc import Iterator, Mapping, Sequence

from offkey.measures.intervals.context import Context
from offkey.measures.intervals.scate import Interpreter
from offkey.model import Annotation, ScoredRun, Span
from offkey.model.annotation import parts_of
from offkey.model.notation import Arrow, Notation, Term
from offkey.model.timeline import Interval

_LONGEST_GAP = 5
"""In characters. Parts that only a comma or an "of" keeps apart are one stretch."""


class IntervalNotation(Notation):
    def __init__(self, times: Mapping[str, Interval]) -> None:
        self._times = times

    def extent(self, annotation: Annotation, text: str | None) -> Sequence[Span]:
        stretches: list[Span] = []
        for start, end, _ in sorted(span for part in parts_of(annotation) for span in part.spans):
            if stretches and start <= stretches[-1].end + _LONGEST_GAP:
                stretches[-1] = Span(stretches[-1].start, max(stretches[-1].end, end))
            else:
                stretches.append(Span(start, end))
        return stretches

    def arrows(self, annotation: Annotation, run: ScoredRun) -> Iterator[Arrow]:
        """Its parts are within its highlight."""
        return iter(())

    def terms(self, held: Sequence[Annotation], run: ScoredRun) -> list[Term]:
        first = held[0]
        intervals = Interpreter(self._times.get(first.document), Context()).expression(first).intervals
        return [
            Term("label", (first.label,), "name", ""),
            Term("words", (first,), "words"),
            Term("time", tuple(map(str, intervals)), "value", " = "),
            *self.details(first),
        ]
