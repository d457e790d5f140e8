"""The ways in which a program may have counted along a text, including in a copy that differs from ours."""

from __future__ import annotations

import html
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from offkey.offsets.conventions import Convention

TAG = r"</?[A-Za-z][^<>]{0,2000}>"
_ENTITY = r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});"
_MARKS = "[\u0300-\u036f\u0653-\u0655\u1160-\u11ff\u1ab0-\u1aff\u1dc0-\u1dff\u3099\u309a]"
_NOT_ASCII = "[^\x00-\x7f]"

# For each choice, the stretches of text whose length it can change.
_UNITS = {"characters": "", "utf16": "[\U00010000-\U0010ffff]", "bytes": _NOT_ASCII}
_LINE_ENDS = {"kept": "", "one": "\r\n", "two": "(?<!\r)\n"}
_COPIES = {
    "same": "",
    "bom": "",
    "nfc": f".{_MARKS}+",
    "nfd": _NOT_ASCII,
    "decoded": _ENTITY,
    "untagged": TAG,
    "parsed": f"{TAG}|{_ENTITY}",
    "escaped": "[&<>]",
    "quotes-escaped": "[&<>\"']",
    "squeezed": r"\s{2,}",
}
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;"}


class Counting(NamedTuple):
    unit: str = "characters"
    line_ends: str = "kept"
    """`one` counts a CRLF as one, and `two` counts even a bare LF as two."""
    copy: str = "same"
    """How the text that was counted differed from ours."""

    @classmethod
    def of(cls, convention: Convention) -> Counting:
        return cls(convention.unit, "one" if convention.crlf_one else "kept")

    def departures(self, other: Counting) -> int:
        return sum(ours != theirs for ours, theirs in zip(self, other, strict=True))

    def alternatives(self, texts: list[str], has_bom: bool) -> Iterator[Counting]:
        """Itself, then those that depart from it in one or two ways which could matter here, the likeliest first."""

        def possible(patterns: dict[str, str], own: str) -> list[str]:
            found = [
                name for name, pattern in patterns.items() if pattern and any(re.search(pattern, t) for t in texts)
            ]
            return list(dict.fromkeys([own, *([next(iter(patterns))] if own in found else []), *found]))

        copies = possible(_COPIES, self.copy) + (["bom"] if has_bom else [])
        every = (
            Counting(*each)
            for each in product(possible(_UNITS, self.unit), possible(_LINE_ENDS, self.line_ends), copies)
        )
        # Squeezing leaves no line ends to count.
        possibles = (each for each in every if each.copy != "squeezed" or each.line_ends == self.line_ends)
        near = [each for each in possibles if each.departures(self) <= 2]
        yield from sorted(near, key=lambda each: (each.departures(self), each.copy != self.copy))


class Scale:
    """Converts between positions in one text and positions as a Counting has them."""

    def __init__(self, counting: Counting, text: str, has_bom: bool = False) -> None:
        # The two counts stay in step except across these stretches. The first stands before the text.
        lead = _width(counting, "\ufeff") if counting.copy == "bom" and has_bom else 0
        self._starts, self._ends = [0], [0]
        self._counted_starts, self._counted_ends = [0], [lead]
        pattern = "|".join(
            filter(None, [_COPIES[counting.copy], _LINE_ENDS[counting.line_ends], _UNITS[counting.unit]])
        )
        drift = lead
        for match in re.finditer(pattern, text) if pattern else ():
            start, end = match.span()
            width = _width(counting, match[0])
            if width != end - start:
                self._starts.append(start)
                self._ends.append(end)
                self._counted_starts.append(start + drift)
                self._counted_ends.append(start + drift + width)
                drift += width - (end - start)
        self._is_plain = len(self._starts) == 1 and not lead

    @cached_property
    def outline(self) -> int:
        """Equal for scales that convert alike."""
        return hash((tuple(self._ends), tuple(self._counted_ends)))

    def in_text(self, start: int, end: int) -> tuple[int, int]:
        """An offset inside a character moves outwards. A tag that was not counted stays outside the span."""
        if self._is_plain or start < 0 or end <= 0:
            return start, end
        first = bisect_right(self._counted_starts, start) - 1
        last = bisect_left(self._counted_starts, end) - 1
        beyond = start - self._counted_ends[first]
        return (
            self._starts[first] if beyond < 0 else self._ends[first] + beyond,
            self._ends[last] + max(end - self._counted_ends[last], 0),
        )

    def counted(self, position: int) -> int:
        if self._is_plain or position < 0:
            return position
        index = bisect_right(self._ends, position) - 1
        return self._counted_ends[index] + position - self._ends[index]


@lru_cache(maxsize=50_000)
def _width(counting: Counting, stretch: str) -> int:
    copy = counting.copy
    if copy in ("nfc", "nfd"):
        stretch = unicodedata.normalize("NFC" if copy == "nfc" else "NFD", stretch)
    elif copy in ("untagged", "parsed") and stretch[0] == "<":
        return 0
    elif copy in ("decoded", "parsed"):
        stretch = html.unescape(stretch)
    elif copy in ("escaped", "quotes-escaped"):
        stretch = _ESCAPES.get(stretch, stretch)
    elif copy == "squeezed" and stretch.isspace():
        return 1
    if stretch in ("\n", "\r\n"):
        return {"one": 1, "two": 2}.get(counting.line_ends, len(stretch))
    if counting.unit == "characters":
        return len(stretch)
    if counting.unit == "bytes":
        return len(stretch.encode(errors="surrogatepass"))
    return len(stretch.encode("utf-16-le", "surrogatepass")) // 2
