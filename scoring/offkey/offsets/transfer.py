"""Moving offsets from a run's own copy of a text into the key's, where the two differ a little.

Systems drop and rewrite headers, so only the body is sure to agree.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from offkey.model import Span

_WORD = re.compile(r"\w+|\S")
# Matching words is quadratic at worst. Past this many pairs of equal words, offsets keep their distance from the start.
_MOST_PAIRS = 5_000_000


class _Stretch(NamedTuple):
    """Characters that both texts have."""

    run_start: int
    key_start: int
    length: int


class Transfer:
    def __init__(self, key_text: str, run_text: str) -> None:
        self._length = len(key_text)
        self._stretches = [_Stretch(0, 0, 0), *_common_stretches(key_text, run_text)]

    def place(self, span: Span) -> Span:
        start = min(self._across(span.start), self._length)
        end = min(max(start, self._across(span.end - 1) + 1), self._length)
        return Span(start, end if span.start < span.end else start)

    def _across(self, offset: int) -> int:
        stretches = self._stretches
        index = max(bisect_right(stretches, offset, key=lambda stretch: stretch.run_start), 1)
        moved = stretches[index - 1].key_start + offset - stretches[index - 1].run_start
        is_shared = offset < stretches[index - 1].run_start + stretches[index - 1].length
        return moved if is_shared or index == len(stretches) else min(moved, max(stretches[index].key_start - 1, 0))


def _common_stretches(key: str, run: str) -> Iterator[_Stretch]:
    if key == run:
        yield _Stretch(0, 0, len(key))
        return
    ours, theirs = ([match.start() for match in re.finditer(r"\S", text)] for text in (key, run))
    if "".join(key.split()) == "".join(run.split()):
        yield from (_Stretch(there, here, 1) for here, there in zip(ours, theirs, strict=True))
        return
    key_words, run_words = list(_WORD.finditer(key)), list(_WORD.finditer(run))
    for here, there in _equal_words([word[0] for word in key_words], [word[0] for word in run_words]):
        yield _Stretch(run_words[there].start(), key_words[here].start(), len(key_words[here][0]))


def _equal_words(key: list[str], run: list[str]) -> Iterator[tuple[int, int]]:
    uses = Counter(run)
    # In a long text, SequenceMatcher does not look up the words that make more than a hundredth of it.
    if sum(uses[word] for word in key if uses[word] <= len(run) // 100 + 1) <= _MOST_PAIRS:
        for here, there, length in SequenceMatcher(None, key, run).get_matching_blocks():
            yield from ((here + step, there + step) for step in range(length))


class Frame(NamedTuple):
    """A document's text, and where its parts are."""

    text: str
    body: Span
    creation_time: Span | None = None
    line: int = 1
    """On which the body starts, in its file."""
    is_framed: bool = True
    """False if nothing marks the body, which is then the whole text."""

    @property
    def body_text(self) -> str:
        return self.text[self.body.start : self.body.end]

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
