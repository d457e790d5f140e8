"""Moving a run's offsets into the key's text. Systems drop and rewrite headers, so only <TEXT> is sure to agree."""

from typing import NamedTuple

from offkey.model import Span
from offkey.offsets.transfer import Transfer


class Frame(NamedTuple):
    """A document's text, and where its parts are."""

    text: str
    body: Span
    creation_time: Span | None = None

    def holds(self, span: Span) -> bool:
        return self.body.start <= span.start and span.end <= self.body.end


class Placing:
    def __init__(self, key: Frame, run: Frame) -> None:
        self._key, self._run = key, run
        self._transfers: dict[int, Transfer] = {}

    def place(self, span: Span) -> tuple[Span, ...]:
        """Nothing for a span in a header or trailer that the key's text lacks."""
        part = 1 if self._run.holds(span) else 0 if span.start < self._run.body.start else 2
        ours, theirs = (_parts(frame)[part] for frame in (self._key, self._run))
        if part not in self._transfers:
            texts = self._key.text[ours.start : ours.end], self._run.text[theirs.start : theirs.end]
            self._transfers[part] = Transfer(*texts)
        start, end, _ = self._transfers[part].place(Span(span.start - theirs.start, span.end - theirs.start))
        placed = Span(ours.start + start, ours.start + end)
        is_there = self._key.text[placed.start : placed.end] == self._run.text[span.start : span.end]
        return (placed,) if part == 1 or (is_there and placed.start < placed.end) else ()


def _parts(frame: Frame) -> tuple[Span, Span, Span]:
    return Span(0, frame.body.start), frame.body, Span(frame.body.end, len(frame.text))
