"""Moving a run's offsets into the key's text. Systems drop and rewrite headers, so only <TEXT> is sure to agree."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from offkey.model import Span
from offkey.offsets.alignment import first_difference

_WORD = re.compile(r"\w+|\S")
# Matching words is quadratic at worst. Past this many pairs of equal words, offsets keep their distance from the start.
_MOST_PAIRS = 5_000_000


class Frame(NamedTuple):
    """A document's text, and where its parts are."""

    text: str
    body: Span
    creation_time: Span | None = None

    def holds(self, span: Span) -> bool:
        return self.body.start <= span.start and span.end <= self.body.end


class _Stretch(NamedTuple):
    """Characters that both texts have."""

    run_start: int
    key_start: int
    length: int


class Placing:
    def __init__(self, key: Frame, run: Frame) -> None:
        self._key, self._run = key, run
        self._stretches: dict[int, list[_Stretch]] = {}

    def place(self, span: Span) -> tuple[Span, ...]:
        """Nothing for a span in a header or trailer that the key's text lacks."""
        part = 1 if self._run.holds(span) else 0 if span.start < self._run.body.start else 2
        ours, theirs = (_parts(frame)[part] for frame in (self._key, self._run))
        if part not in self._stretches:
            texts = self._key.text[ours.start : ours.end], self._run.text[theirs.start : theirs.end]
            self._stretches[part] = [_Stretch(0, 0, 0), *_common_stretches(*texts)]
        start, end = (self._across(offset - theirs.start, part) + ours.start for offset in (span.start, span.end - 1))
        start = min(start, ours.end)
        placed = Span(start, min(max(start, end + 1), ours.end) if span.start < span.end else start)
        is_there = self._key.text[placed.start : placed.end] == self._run.text[span.start : span.end]
        return (placed,) if part == 1 or (is_there and placed.start < placed.end) else ()

    def _across(self, offset: int, part: int) -> int:
        stretches = self._stretches[part]
        index = max(bisect_right(stretches, offset, key=lambda stretch: stretch.run_start), 1)
        moved = stretches[index - 1].key_start + offset - stretches[index - 1].run_start
        is_shared = offset < stretches[index - 1].run_start + stretches[index - 1].length
        return moved if is_shared or index == len(stretches) else min(moved, max(stretches[index].key_start - 1, 0))


def _parts(frame: Frame) -> tuple[Span, Span, Span]:
    return Span(0, frame.body.start), frame.body, Span(frame.body.end, len(frame.text))


def _common_stretches(key: str, run: str) -> Iterator[_Stretch]:
    if first_difference(key, run) is None:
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
