"""One Anafora XML file to annotations."""

import re
from typing import TypeAlias

from offkey.files import limits
from offkey.files.source import SourceFile
from offkey.files.xml import Element, line_of, parse_xml
from offkey.model import Annotation, Field, OffkeyError, Span
from offkey.offsets.conventions import PLAIN, Convention, Ruler

CONVENTION = Convention(crlf_one=True)
UNCONVERTED = Ruler(PLAIN, None)

_Properties: TypeAlias = list[tuple[str, str | None]]
_Entry: TypeAlias = tuple[str, tuple[Span, ...], _Properties, int | None]
"""Type, spans as written, properties and line."""

# Span's own constructor is written in Python, and costs as much as the rest of reading an offset.
_new_tuple = tuple.__new__
_PIECE = re.compile(r"\s*([+-]?\d{1,18})(?:\.0*)?\s*,\s*([+-]?\d{1,18})(?:\.0*)?\s*")


class LinkCycle(OffkeyError):
    """The one fault after which the official scorer carries on."""


def read_annotations(file: SourceFile, document: str, ruler: Ruler = UNCONVERTED) -> list[Annotation]:
    """In file order. Raises OffkeyError, naming the line, if the file cannot be scored."""
    root = parse_xml(file, keep_blanks=False)
    if root.tag != "data":
        raise OffkeyError(f"The root element is <{root.tag}>, but Anafora's is <data>.", file.label, line_of(root))
    holder = root.find("annotations")
    entries = {} if holder is None else _entries(holder, file.label)
    return _Linker(entries, document, file.label, ruler).annotations()


def _entries(holder: Element, file: str) -> dict[str, _Entry]:
    entries: dict[str, _Entry] = {}
    for element in holder:
        name = label = offsets = None
        properties: _Properties = []
        # Backwards, so that the first of a repeated element counts, as it does officially.
        for child in element[::-1]:  # type: ignore[index]  # The stubs lack slices.
            tag = child.tag
            if tag == "properties":
                properties = [(each.tag, each.text) for each in child]
            elif tag == "id":
                name = child.text
            elif tag == "type":
                label = child.text
            elif tag == "span":
                offsets = child.text
        kind, line = element.tag, line_of(element)
        if name is None or label is None or name in entries or (kind != "entity" and kind != "relation"):
            raise OffkeyError(_fault(kind, name, entries), file, line)
        entries[name] = label, _spans(offsets, file, line) if kind == "entity" and offsets else (), properties, line
    return entries


def _fault(kind: str, name: str | None, entries: dict[str, _Entry]) -> str:
    if kind not in ("entity", "relation"):
        return f"<annotations> holds a <{kind}>, but may hold only <entity> and <relation>."
    if name is None:
        return f"This <{kind}> has no <id>."
    if name in entries:
        return f"Duplicate id: “{name}” is already used on line {entries[name][3]}. Give one of the two another id."
    return f"The <{kind}> “{name}” has no <type>."


def _spans(offsets: str, file: str, line: int | None) -> tuple[Span, ...]:
    start, _, end = offsets.partition(",")
    if len(offsets) < 20 and start.isdecimal() and end.isdecimal():
        return (_new_tuple(Span, (int(start), int(end), "")),)
    pieces = [_PIECE.fullmatch(piece) for piece in offsets.split(";")]
    if not all(pieces):
        raise OffkeyError(f"The span “{offsets[:60]}” is not start,end or start,end;start,end.", file, line)
    return tuple(Span(int(piece[1]), int(piece[2])) for piece in pieces if piece)


class _Linker:
    """Builds each annotation after those it links to."""

    def __init__(self, entries: dict[str, _Entry], document: str, file: str, ruler: Ruler) -> None:
        self._entries = entries
        self._document = document
        self._file = file
        self._ruler = ruler
        self._built: dict[str, Annotation] = {}
        self._depths: dict[str, int] = {}
        # Most fields repeat, and sharing them keeps a large corpus small.
        self._shared: dict[Field, Field] = {}

    def annotations(self) -> list[Annotation]:
        return [self._built.get(name) or self._build(name, ()) for name in self._entries]

    def _build(self, name: str, path: tuple[str, ...]) -> Annotation:
        entries, shared = self._entries, self._shared.setdefault
        label, spans, properties, line = entries[name]
        fields = [
            (field[0], self._target(field[1], (*path, name))) if field[1] in entries else shared(field, field)
            for field in properties
        ]
        spans, written = (spans, None) if self._ruler.is_plain else self._ruler.place(spans)
        annotation = Annotation(self._document, label, spans, tuple(fields), name, self._file, line, written)
        self._built[name] = annotation
        return annotation

    def _target(self, name: str, path: tuple[str, ...]) -> Annotation:
        source = path[-1]
        line = self._entries[source][3]
        if name in path:
            cycle = " → ".join([*path[path.index(name) :], name])
            raise LinkCycle(f"Links form a cycle: {cycle}. Remove one of them.", self._file, line)
        if len(path) > limits.LINK_DEPTH:
            raise _too_deep(self._file, line)
        target = self._built.get(name) or self._build(name, path)
        depth = self._depths[source] = max(self._depths.get(source, 0), self._depths.get(name, 0) + 1)
        if depth > limits.LINK_DEPTH:
            raise _too_deep(self._file, line)
        return target


def _too_deep(file: str, line: int | None) -> OffkeyError:
    return OffkeyError(f"Links are chained more than {limits.LINK_DEPTH} deep, which is the limit.", file, line)
