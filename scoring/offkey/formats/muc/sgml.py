"""Concatenated <DOC> elements with inline tags. They are not XML: `&` is bare, quotes are optional and case varies."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from offkey.model import Code, OffkeyError, Problem
from offkey.model.schemes.muc import SECTIONS, Kind

MOST_PILED, MOST_COVERINGS = 1_000, 100

_DOCUMENT_EDGE = re.compile(r"<(/?)DOC(?:\s[^<>]*)?>", re.IGNORECASE)
DOCNO = re.compile(r"<DOCNO>\s*([^\s<]+)", re.IGNORECASE)
_TAG = r'<(/|b_|e_)?({})(?![A-Za-z0-9])((?:"[^"<]*"|[^<>])*+)>'
_TAGS = {
    Kind.NE: re.compile(_TAG.format("ENAMEX|TIMEX|NUMEX"), re.IGNORECASE | re.ASCII),
    Kind.CO: re.compile(_TAG.format("COREF"), re.IGNORECASE | re.ASCII),
}
_ATTRIBUTE = re.compile(r"""(\w++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|“([^“”]*)”|(\S*)))?""")
_STRUCTURE = re.compile(r"<(/?)([A-Za-z0-9]++)[^<>]*>")


@dataclass(slots=True)
class Tag:
    element: str
    opening: str
    """As written, like `closing`."""
    line: int
    start: int
    end: int
    closing: str = ""
    """Empty if it is never closed."""

    @property
    def attributes(self) -> Sequence[tuple[str, str]]:
        """In the order written, with their names in capitals."""
        return _attributes(self.opening, self.element)


@lru_cache(maxsize=256)
def _attributes(opening: str, element: str) -> Sequence[tuple[str, str]]:
    inside = opening[opening.upper().index(element) + len(element) : -1]
    return tuple((name.upper(), "".join(value)) for name, *value in _ATTRIBUTE.findall(inside))


class TaggedDocument(NamedTuple):
    name: str
    text: str
    """From <DOC> to </DOC>, without the task's tags."""
    tags: list[Tag]
    line: int
    start: int
    """Where it is in the file's text, like `end`."""
    end: int


def with_plain_line_ends(text: str) -> str:
    """The scorer aligns by position, so a response saved with CRLF would drift from its key by one on every line."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def plain_name(number: str) -> str:
    """The scorer's name for a document."""
    return re.sub("[-.]", "", number)


def lines_outside(content: str) -> int:
    """How many that are in no <DOC> hold anything."""
    edges = [0, *(edge for start, end, _ in _extents(content) for edge in (start, end)), len(content)]
    outside = (content[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return sum(bool(line.strip()) for text in outside for line in text.split("\n"))


def tagged_documents(content: str, kind: Kind, file: str, problems: list[Problem]) -> Iterator[TaggedDocument]:
    """`content` has plain line ends."""
    line, position = 1, 0
    for start, end, is_closed in [*_extents(content), (len(content), len(content), True)]:
        if stray := _TAGS[kind].search(content, position, start):
            message = "Tags lie outside any <DOC> here, and are not scored. Is a <DOC> missing?"
            problems.append(
                Code.FAULTY_MARKUP.problem(message, file, line + content.count("\n", position, stray.start()))
            )
        line += content.count("\n", position, start)
        if start == end:
            return
        found: list[Problem] = []
        text, tags = _without_tags(content[start:end], kind, line, found)
        if not is_closed:
            found.append(Code.DOUBTFUL_VALUE.problem("This <DOC> has no </DOC>. Was it cut short?", line=line))
        number = DOCNO.search(text)
        if name := plain_name(number[1]) if number else "":
            if _is_crowded(tags, text):
                message = f"Its tags are piled more than {MOST_PILED:,} deep, or cover it over {MOST_COVERINGS} times."
                raise OffkeyError(f"{message} That is the limit.", file, line, name)
            problems += [each._replace(file=file, document=name) for each in found]
            yield TaggedDocument(name, text, tags, line, start, end)
        else:
            problems.append(Code.SKIPPED_DOCUMENT.problem("This <DOC> has no <DOCNO>, so it is skipped.", file, line))
        line, position = line + content.count("\n", start, end), end


def _is_crowded(tags: list[Tag], text: str) -> bool:
    """Every pair of tags that touch is compared, and each tag holds its words."""
    if len(tags) <= MOST_COVERINGS:
        return False
    ends = sorted(tag.end for tag in tags)
    depth = max(number - bisect_left(ends, tag.start) for number, tag in enumerate(tags, 1))
    return depth > MOST_PILED or sum(tag.end - tag.start for tag in tags) > MOST_COVERINGS * max(len(text), 10_000)


def _extents(content: str) -> Iterator[tuple[int, int, bool]]:
    start = None
    for edge in _DOCUMENT_EDGE.finditer(content):
        if start is not None:
            yield start, edge.end() if edge[1] else edge.start(), bool(edge[1])
        start = None if edge[1] else edge.start()
    if start is not None:
        yield start, len(content), False


def _without_tags(source: str, kind: Kind, line: int, problems: list[Problem]) -> tuple[str, list[Tag]]:
    pieces, tags = [], []
    still_open: defaultdict[str, list[Tag]] = defaultdict(list)
    position = length = 0
    for match in _TAGS[kind].finditer(source):
        pieces.append(source[position : match.start()])
        length += len(pieces[-1])
        line += pieces[-1].count("\n")
        element = match[2].upper()
        if (match[1] or "").lower() not in ("/", "e_"):
            tags.append(Tag(element, match[0], line, length, length))
            still_open[element].append(tags[-1])
        elif still_open[element]:
            tag = still_open[element].pop()
            tag.end, tag.closing = length, match[0]
        else:
            problems.append(Code.FAULTY_MARKUP.problem(f"This </{element}> closes no tag, and is ignored.", line=line))
        line += match[0].count("\n")
        position = match.end()
    for tag in tags:
        if not tag.closing:
            message = f"This <{tag.element}> is never closed, so it matches nothing. Add </{tag.element}>."
            problems.append(Code.FAULTY_MARKUP.problem(message, line=tag.line))
    return "".join([*pieces, source[position:]]), tags


class Sections:
    """Which scored section each place in a text lies in."""

    def __init__(self, text: str) -> None:
        self._starts, self._names = [0], [""]
        stack = [""]
        for match in _STRUCTURE.finditer(text):
            name = match[2].upper() if match[2].islower() and match[2] not in SECTIONS else match[2]
            if name not in SECTIONS:
                continue
            if not match[1]:
                stack.append(name)
            elif stack[-1].upper() == name.upper():
                stack.pop()
            self._starts.append(match.end())
            self._names.append(stack[-1])

    def at(self, offset: int) -> str:
        return self._names[max(bisect_right(self._starts, offset) - 1, 0)]
