"""Finding where a text has a string, as it is written or nearly. Spelling is never corrected."""

import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate

from offkey.offsets.words import Place, cuts_a_word, kinds_of, tokens_of

_PLAINER = str.maketrans(dict.fromkeys("‘’‚‛′", "'") | dict.fromkeys("“”„‟«»", '"') | dict.fromkeys("‐‑‒–—―−", "-"))
_INDEXED = (12, 7, 5, 3, 2, 1)
"""How many of its first characters a string is looked up by: the most that it has."""
_REACH_INSIDE_WORDS = 20_000
_GRAM, _BLOCK = 5, 500


@lru_cache(maxsize=50_000)
def folded(words: str) -> str:
    """Without blank space, case, or any difference in how accents, quotation marks and dashes are written."""
    return "".join(unicodedata.normalize("NFKD", words).casefold().translate(_PLAINER).split())


class Finder:
    """It reads the text once, so that finding many strings in a long text costs no more than in a short one."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = tokens_of(kinds_of(text))
        pieces = [folded(text[start:end]) for start, end in self._tokens]
        self._folded = "".join(pieces)
        self._edges = list(accumulate(map(len, pieces), initial=0))
        self._indexes: dict[int, dict[str, list[int]]] = {}
        self._found: dict[str, list[Place]] = {}

    def near(self, words: str, offset: int, most: int) -> Sequence[Place]:
        """At most so many on each side of an offset, in order.

        They are whole words exactly as given; failing that, whole words that fold alike; failing that, parts of words.
        """
        words = words.strip()
        if words not in self._found:
            alike = self._whole_words(folded(words))
            self._found[words] = [place for place in alike if self._text[slice(*place)] == words] or alike
        places = self._found[words] or self.anywhere(words, offset, _REACH_INSIDE_WORDS)
        at = bisect_left(places, (offset, 0))
        return places[max(at - most, 0) : at + most]

    def candidates(self, words: str) -> tuple[tuple[Place, ...], bool]:
        """As `near`, but in the whole text and taking T2N0 for one word; and whether they are whole words as given."""
        alike = [place for place in self._whole_words(folded(words)) if not cuts_a_word(self._text, *place)]
        exact = [place for place in alike if self._text[slice(*place)] == words]
        return tuple(exact or alike or self._inside_words(words)), bool(exact)

    def _inside_words(self, words: str) -> list[Place]:
        """In a long text, only the blocks that have its rarest few characters are searched."""
        if len(self._text) <= _REACH_INSIDE_WORDS or len(words) < _GRAM:
            return self.anywhere(words, 0, len(self._text))
        blocks = min((self._blocks.get(words[at : at + _GRAM], ()) for at in range(len(words) - _GRAM + 1)), key=len)
        return sorted({place for start in blocks for place in self.anywhere(words, start, _BLOCK + len(words))})

    @cached_property
    def _blocks(self) -> dict[str, list[int]]:
        blocks, text = defaultdict(list), self._text
        for start in range(0, len(text), _BLOCK):
            for gram in {text[at : at + _GRAM] for at in range(start, start + _BLOCK)}:
                blocks[gram].append(start)
        return blocks

    def _whole_words(self, wanted: str) -> list[Place]:
        edges, places = self._edges, []
        size = next((size for size in _INDEXED if size <= len(wanted)), 0)
        for first in self._index(size).get(wanted[:size], ()) if size else ():
            if self._folded.startswith(wanted, edges[first]):
                stop = bisect_left(edges, edges[first] + len(wanted), first)
                if edges[stop] == edges[first] + len(wanted):
                    places.append((self._tokens[first][0], self._tokens[stop - 1][1]))
        return places

    def _index(self, size: int) -> dict[str, list[int]]:
        if size not in self._indexes:
            index = self._indexes[size] = defaultdict(list)
            for number, edge in enumerate(self._edges[:-1]):
                index[self._folded[edge : edge + size]].append(number)
        return self._indexes[size]

    def anywhere(self, words: str, offset: int, reach: int) -> list[Place]:
        """Exactly as given, as whole words or not, within reach of an offset."""
        offset = min(offset, len(self._text))
        places, at = [], max(offset - reach, 0) - 1
        while words and (at := self._text.find(words, at + 1, offset + reach + len(words))) >= 0:
            places.append((at, at + len(words)))
        return places
