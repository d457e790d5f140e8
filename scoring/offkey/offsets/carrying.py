"""Carrying spans over from the copy of a text that a system read: de-identified, tokenized, re-wrapped or corrected."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from offkey.model.wording import shortened
from offkey.offsets.words import Place, kinds_of, tokens_of, widened

_SMALL = 10_000
"""In pairs of tokens or characters: what SequenceMatcher may be given, as it takes time for each."""
_GRAMS = (1, 3, 8)
_LOOKAHEAD = 100
_LEAST_SHARED = 0.5


class Difference(NamedTuple):
    theirs: Place
    """In the copy."""
    ours: Place


class Carrier:
    def __init__(self, text: str, copy: str) -> None:
        self._text, self._copy, self._kinds, self._copy_kinds = text, copy, kinds_of(text), kinds_of(copy)
        ours, theirs = tokens_of(self._kinds), tokens_of(self._copy_kinds)
        words = [text[slice(*each)] for each in ours], [copy[slice(*each)] for each in theirs]
        pairs = sorted(equal_tokens(*words))
        self.is_a_copy = len(pairs) >= _LEAST_SHARED * min(len(ours), len(theirs))
        same = [((0, 0), (0, 0)), *((ours[a], theirs[b]) for a, b in pairs), ((len(text),) * 2, (len(copy),) * 2)]
        gaps = (Difference((b[1], d[0]), (a[1], c[0])) for (a, b), (c, d) in pairwise(same))
        self.differences = [each for each in gaps if text[slice(*each.ours)] != copy[slice(*each.theirs)]]
        """In order. Between two of them the texts are the same."""

    def carried(self, place: Place) -> Place | None:
        """None if the text has nothing in the place of its words."""
        start, end = place
        if not 0 <= start < end <= len(self._copy):
            return None
        start, end = self._across(start, is_end=False), self._across(end, is_end=True)
        if not (kept := self._text[start:end].strip()):
            return None
        if self._text[start:end] == self._copy[slice(*place)]:
            return start, end
        start = self._text.index(kept, start)
        is_whole = widened(self._copy_kinds, place) == place and kept.split() != self._copy[slice(*place)].split()
        return widened(self._kinds, (start, start + len(kept))) if is_whole else (start, start + len(kept))

    def cause(self, place: Place) -> str:
        """The last difference before a span's end, which is the one that settles how far it moves."""
        at = bisect_left(self.differences, place[1], key=lambda each: each.theirs[0])
        if not at:
            return ""
        theirs, ours = self.differences[at - 1]
        return f"at {theirs[0]:,} it has {_shown(self._copy, theirs)} for {_shown(self._text, ours)}"

    def _across(self, offset: int, is_end: bool) -> int:
        search = bisect_left if is_end else bisect_right
        at = search(self.differences, offset, key=lambda each: each.theirs[0])
        if not at:
            return offset
        (low, high), (start, end) = self.differences[at - 1]
        if offset > high or (offset == high and not is_end):
            return end + offset - high
        return start + _within(self._copy[low:high], self._text[start:end], offset - low, is_end)


def _within(theirs: str, ours: str, offset: int, is_end: bool) -> int:
    """Where an offset goes inside a stretch that differs."""
    if not theirs[offset:].strip() and is_end:
        return len(ours)
    if not theirs[:offset].strip() and not is_end:
        return 0
    there, here = ([at for at, character in enumerate(each) if not character.isspace()] for each in (theirs, ours))
    number = bisect_left(there, offset) - is_end
    letters = "".join(theirs.split()), "".join(ours.split())
    if letters[0] == letters[1] and 0 <= number < len(here):
        return here[number] + is_end
    words: list[list[Place]] = [[match.span() for match in re.finditer(r"\S+", each)] for each in (theirs, ours)]
    for (low, high), (start, end) in zip(words[0], words[1], strict=True) if len(words[0]) == len(words[1]) > 1 else ():
        if offset <= high if is_end else offset < high:
            return start + _within(theirs[low:high], ours[start:end], max(offset - low, 0), is_end)
    if len(there) * len(here) <= 100 * _SMALL:
        for tag, low, high, start, end in SequenceMatcher(None, *letters, autojunk=False).get_opcodes():
            if low <= number < high and start < end:
                return here[start + number - low if tag == "equal" else end - 1 if is_end else start] + is_end
    return 0 if is_end else len(ours)


def equal_tokens(ours: Sequence[str], theirs: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Phrases that each text has once part them into stretches, until those are small enough to compare."""
    pending = [(0, len(ours), 0, len(theirs))]
    while pending:
        low, high, first, last = pending.pop()
        while low < high and first < last and ours[low] == theirs[first]:
            yield low, first
            low, first = low + 1, first + 1
        if low == high or first == last:
            continue
        is_small = (high - low) * (last - first) <= _SMALL
        anchors = [] if is_small else _anchors(ours[low:high], theirs[first:last])
        if anchors:
            edges = [(low, first), *((low + a, first + b) for a, b in anchors), (high, last)]
            pending += [(a, c, b, d) for (a, b), (c, d) in pairwise(edges)]
        else:
            yield from _in_turn(ours, theirs, range(low, high), range(first, last))


def _anchors(ours: Sequence[str], theirs: Sequence[str]) -> list[tuple[int, int]]:
    """The longest run of such phrases that both have in the same order."""
    for size in _GRAMS:
        grams = [list(zip(*(side[at:] for at in range(size)), strict=False)) for side in (ours, theirs)]
        uses = Counter(grams[0]), Counter(grams[1])
        places = {gram: at for at, gram in enumerate(grams[1]) if uses[0][gram] == uses[1][gram] == 1}
        ends: list[int] = []
        chains: list[object] = []
        for here, gram in enumerate(grams[0]):
            if gram in places:
                at = bisect_left(ends, places[gram])
                ends[at : at + 1], chains[at : at + 1] = (
                    [places[gram]],
                    [(here, places[gram], chains[at - 1] if at else None)],
                )
        found, link = [], chains[-1] if chains else None
        while isinstance(link, tuple):
            found.append((link[0], link[1]))
            link = link[2]
        if found:
            return found[::-1]
    return []


def _in_turn(ours: Sequence[str], theirs: Sequence[str], here: range, there: range) -> Iterator[tuple[int, int]]:
    """A window at a time, for a text that repeats itself so much that no phrase is in it once."""
    while here and there:
        one, other = ([side[at] for at in own[:_LOOKAHEAD]] for side, own in ((ours, here), (theirs, there)))
        blocks = SequenceMatcher(None, one, other, autojunk=False).get_matching_blocks()
        pairs = [(a + step, b + step) for a, b, size in blocks for step in range(size)]
        is_last = max(len(here), len(there)) <= _LOOKAHEAD
        pairs = pairs if is_last else pairs[: len(pairs) // 2 + 1]
        yield from ((here[a], there[b]) for a, b in pairs)
        a, b = pairs[-1] if pairs and not is_last else (_LOOKAHEAD, _LOOKAHEAD)
        here, there = here[a + 1 :], there[b + 1 :]


def _shown(text: str, place: Place) -> str:
    words = text[slice(*place)]
    visible = words.strip() or words.replace(" ", "␣").replace("\r", "␍").replace("\n", "↵").replace("\t", "⇥")
    return f"“{shortened(' '.join(visible.split()))}”" if words else "nothing"
