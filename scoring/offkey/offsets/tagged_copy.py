"""Carrying the tags of a model's copy of a text, which it may have rewritten, over to the text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, chain, pairwise, repeat

from offkey.model.grounding import Finding, Item
from offkey.offsets.carrying import equal_tokens
from offkey.offsets.finding import folded
from offkey.offsets.grounding import Grounded, with_repeats_marked
from offkey.offsets.words import kinds_of, widened

_WORD = re.compile(r"[am1]+|\S")
_LEAST_ALIGNED, _LEAST_OF_A_COPY = 0.75, 0.5
_MOST_PAIRS = 1_000_000
"""SequenceMatcher takes time for each pair, so longer texts are first parted at phrases that both have once."""


class _Folded:
    def __init__(self, text: str) -> None:
        self.kinds = kinds_of(text)
        forms = {character: folded(character) for character in set(text)}
        pieces = list(map(forms.__getitem__, text))
        self.text = "".join(pieces)
        self.origins = list(chain.from_iterable(map(repeat, range(len(text)), map(len, pieces))))
        self._before = list(accumulate(map(len, pieces), initial=0))

    def stretch(self, start: int, end: int) -> range:
        return range(self._before[start], self._before[end])

    def words(self) -> tuple[list[str], list[int]]:
        """With where each starts, and where the last ends."""
        edges = [*(self._before[match.start() - 1] for match in _WORD.finditer(self.kinds)), len(self.text)]
        return [self.text[start:end] for start, end in pairwise(edges)], edges


def ground_copy(items: Sequence[Item], copy: str, text: str) -> tuple[list[Grounded], Finding | None]:
    """The items' offsets are in the copy. It also says if the copy stops early, or is none."""
    theirs, ours = _Folded(copy), _Folded(text)
    partners = dict(enumerate(range(len(ours.text))) if theirs.text == ours.text else _aligned(theirs, ours))
    grounded = []
    for item in items:
        own = theirs.stretch(item.start or 0, item.end or 0)
        found = [partners[at] for at in own if at in partners]
        place = (ours.origins[found[0]], ours.origins[found[-1]] + 1) if found else (0, 0)
        if found and folded(text[slice(*place)]) != theirs.text[own.start : own.stop]:
            place = widened(ours.kinds, place)
        if found and len(found) >= _LEAST_ALIGNED * max(len(own), len(ours.stretch(*place))):
            grounded.append(Grounded(item, place, () if text[slice(*place)] == item.string else (Finding.APPROXIMATE,)))
        else:
            grounded.append(Grounded(item, None, (Finding.NOT_IN_TEXT,)))
    return with_repeats_marked(grounded), _fault(theirs.text, ours.text, partners)


def _fault(copy: str, text: str, partners: dict[int, int]) -> Finding | None:
    in_runs = sum(partners.get(at + 1) == there + 1 == partners.get(at + 2, 0) - 1 for at, there in partners.items())
    if (copy != text and in_runs < _LEAST_OF_A_COPY * (min(len(copy), len(text)) - 2)) or (text and not copy):
        return Finding.UNREADABLE
    last = max(partners, default=-1)
    left = text[partners.get(last, -1) + 1 :]
    return Finding.TRUNCATED if last == len(copy) - 1 and any(map(str.isalnum, left)) else None


def _aligned(theirs: _Folded, ours: _Folded) -> Iterator[tuple[int, int]]:
    """Words first, and then the characters of each stretch that differs."""
    (copy_words, there), (words, here) = theirs.words(), ours.words()
    last = (-1, -1)
    for one, other in chain(_equal(copy_words, words), [(len(copy_words), len(words))]):
        low, first = there[last[0] + 1], here[last[1] + 1]
        if low < there[one] and first < here[other]:
            replaced = _equal(theirs.text[low : there[one]], ours.text[first : here[other]])
            yield from ((low + a, first + b) for a, b in replaced)
        if one < len(copy_words):
            yield from zip(range(there[one], there[one + 1]), range(here[other], here[other + 1]), strict=True)
        last = one, other


def _equal(theirs: Sequence[str], ours: Sequence[str]) -> Iterable[tuple[int, int]]:
    if len(theirs) * len(ours) > _MOST_PAIRS:
        return sorted(equal_tokens(theirs, ours))
    blocks = SequenceMatcher(None, theirs, ours, autojunk=False).get_matching_blocks()
    return ((a + step, b + step) for a, b, size in blocks for step in range(size))
