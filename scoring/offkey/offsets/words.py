"""Where words begin and end."""

import re
import unicodedata
from functools import lru_cache
from typing import TypeAlias

Place: TypeAlias = tuple[int, int]

CLEAN_EDGE = 3
"""The points of evidence for a start or an end that lies where a word's does."""

# From Thai to Tibetan, Myanmar, Khmer, kana and Han, Hangul, and more Han.
_UNSPACED = ((0xE00, 0xFFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3040, 0x9FFF), (0xAC00, 0xD7AF), (0xF900, 0xFAFF))
_UNSPACED_PLANES = (2, 3)
_IN_A_WORD = frozenset("am1")
_TOKEN = re.compile(r"[am]+|1+|\S")


class _Kinds(dict[int, str]):
    """For `str.translate`: blank, letter, digit, combining mark, a script that has no word boundaries, or other."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)[0]
        kind = {"L": "a", "N": "1", "M": "m"}.get(category, ".")
        is_unspaced = code >> 16 in _UNSPACED_PLANES or any(low <= code <= high for low, high in _UNSPACED)
        self[code] = " " if character.isspace() else "u" if is_unspaced else kind
        return self[code]


def _edge_points(before: str, after: str, inside: str) -> int:
    if inside == " " or before + after in ("aa", "11", "ma") or after == "m":
        return 0
    return CLEAN_EDGE - (inside == "." or before + after in ("a1", "1a"))


_KINDS = _Kinds()
STARTS = {one + other: _edge_points(one, other, other) for one in " a1mu." for other in " a1mu."}
ENDS = {one + other: _edge_points(one, other, one) for one in " a1mu." for other in " a1mu."}


def kinds_of(text: str) -> str:
    """With a blank at each end, so that `[offset : offset + 2]` gives what lies on each side of an offset."""
    return f" {text.translate(_KINDS)} "


def tokens_of(kinds: str) -> list[Place]:
    """Words and numbers. Any other character stands alone, as does each one of a script that is not spaced."""
    return [match.span() for match in _TOKEN.finditer(kinds[1:])]


def widened(kinds: str, place: Place) -> Place:
    """To the edges of the words that it cuts, taking T2N0 for one. It must lie within the text."""
    start, end = place
    while _IN_A_WORD.issuperset(kinds[start : start + 2]):
        start -= 1
    while _IN_A_WORD.issuperset(kinds[end : end + 2]):
        end += 1
    return start, end


def cuts_a_word(text: str, start: int, end: int) -> bool:
    return (start > 0 and _is_within_a_word(text[start - 1 : start + 1])) or _is_within_a_word(text[end - 1 : end + 1])


@lru_cache(maxsize=10_000)
def _is_within_a_word(pair: str) -> bool:
    return len(pair) == 2 and _IN_A_WORD.issuperset(pair.translate(_KINDS))
