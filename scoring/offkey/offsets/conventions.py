"""The ways in which files count offsets, and conversion to and from the way that spans count."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from offkey.model import OffkeyError, Span

_WORDS: dict[str, tuple[str, Any]] = {
    "characters": ("unit", "characters"),
    "utf16": ("unit", "utf16"),
    "bytes": ("unit", "bytes"),
    "exclusive": ("inclusive", False),
    "inclusive": ("inclusive", True),
    "zero-based": ("one_based", False),
    "one-based": ("one_based", True),
    "crlf-two": ("crlf_one", False),
    "crlf-one": ("crlf_one", True),
}
_WIDE = {"characters": "", "utf16": "[\U00010000-\U0010ffff]", "bytes": "[^\x00-\x7f]"}


class Convention(NamedTuple):
    unit: Literal["characters", "utf16", "bytes"] = "characters"
    inclusive: bool = False
    one_based: bool = False
    crlf_one: bool = False

    def declared(self, words: str | Iterable[str]) -> Convention:
        """This convention, changed by words such as `utf16,inclusive`."""
        changes = {}
        for word in re.findall(r"[^\s,+]+", words if isinstance(words, str) else ",".join(words)):
            known = word.lower().replace("utf-16", "utf16")
            if known not in _WORDS:
                raise OffkeyError(f"“{word}” is not a way to count offsets. Choose from {', '.join(_WORDS)}.")
            name, value = _WORDS[known]
            changes[name] = value
        return self._replace(**changes)

    def __str__(self) -> str:
        """The words that declare it, given the plain convention."""
        return ",".join(
            word for word, (name, value) in _WORDS.items() if getattr(self, name) == value != getattr(PLAIN, name)
        )

    @property
    def needs_text(self) -> bool:
        return self.crlf_one or self.unit != "characters"


PLAIN = Convention()


class Ruler:
    """Converts offsets in one text. With no text, the units are taken as written."""

    def __init__(self, convention: Convention, text: str | None) -> None:
        self._start_shift = int(convention.one_based)
        self._end_shift = int(convention.one_based) - int(convention.inclusive)
        # The two counts stay in step except across these stretches, each kept as its (start, end) in both.
        self._plain: list[tuple[int, int]] = []
        self._written: list[tuple[int, int]] = []
        pattern = "|".join(filter(None, ["\r\n" if convention.crlf_one else "", _WIDE[convention.unit]]))
        drift = 0
        for match in re.finditer(pattern, text) if pattern and text else ():
            start, end = match.span()
            width = _width(match[0], convention)
            self._plain.append((start, end))
            self._written.append((start + drift, start + drift + width))
            drift += width - (end - start)
        self.is_plain = not (self._plain or self._start_shift or self._end_shift)

    def to_plain(self, span: Span) -> Span:
        """An offset inside a character moves outwards, so that the span covers the whole of it."""
        start = _across(span.start - self._start_shift, self._written, self._plain, round_up=False)
        return Span(start, _across(span.end - self._end_shift, self._written, self._plain, round_up=True), span.role)

    def to_written(self, span: Span) -> Span:
        start = _across(span.start, self._plain, self._written, round_up=False)
        end = _across(span.end, self._plain, self._written, round_up=True)
        return Span(start + self._start_shift, end + self._end_shift, span.role)

    def place(self, written: tuple[Span, ...]) -> tuple[tuple[Span, ...], tuple[Span, ...] | None]:
        """An annotation's `spans` and `written`."""
        spans = written if self.is_plain else tuple(map(self.to_plain, written))
        return spans, None if spans == written else written


def _width(stretch: str, convention: Convention) -> int:
    if stretch == "\r\n":
        return 1
    return 2 if convention.unit == "utf16" else len(stretch.encode(errors="surrogatepass"))


def _across(offset: int, here: list[tuple[int, int]], there: list[tuple[int, int]], round_up: bool) -> int:
    index = bisect_right(here, (offset, -1)) - 1
    if index < 0:
        return offset
    if offset < here[index][1]:
        return there[index][round_up]
    return there[index][1] + offset - here[index][1]
