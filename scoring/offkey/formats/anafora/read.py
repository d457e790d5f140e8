"""One Anafora XML file to annotations.

It is read a column at a time, all the ids and then all the types, since lxml finds those faster than a loop could.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, repeat
from operator import attrgetter, countOf, itemgetter
from typing import Any, NamedTuple, TypeAlias

from offkey.files import limits
from offkey.files.source import SourceFile
from offkey.files.xml import Element, decoded_xml, line_of, tree_of
from offkey.formats.format import Ledger
from offkey.model import Annotation, Field, OffkeyError, Span
from offkey.model.annotation import new_tuple

_Properties: TypeAlias = tuple[tuple[str, str | None], ...]


_PIECE = re.compile(r"\s*([+-]?\d{1,18})(?:\.0*)?\s*,\s*([+-]?\d{1,18})(?:\.0*)?\s*")
_KINDS = frozenset(["entity", "relation"])
_LOOSE_TEXT = "text between elements"
_PARTS = ("id", "span", "type", "properties")
_NOTES = ("parentsType", "addition", "adjudication")
"""Where the tool says what kind of type an annotation has, and how it was adjudicated."""


class LinkCycle(OffkeyError):
    """The one fault after which the official scorer carries on."""


class _Columns(NamedTuple):
    names: Sequence[str]
    labels: Sequence[str]
    spans: Sequence[tuple[Span, ...]]
    """As written."""
    properties: Sequence[_Properties]
    lines: Sequence[int | None]
    nodes: int = 0
    """How many elements and texts these were read from."""


def read_annotations(file: SourceFile, document: str, ledger: Ledger | None = None) -> list[Annotation]:
    """In file order, with offsets as written. Raises OffkeyError, naming the line, if the file cannot be scored."""
    text = decoded_xml(file).text
    root = tree_of(text, file, keep_blanks=False)
    if root.tag != "data":
        raise OffkeyError(f"The root element is <{root.tag}>, but Anafora's is <data>.", file.label, line_of(root))
    holder = root.find("annotations")
    columns = _Columns((), (), (), (), ()) if holder is None else _columns(holder, file.label)
    annotations = _Linker(columns, document, file.label).annotations()
    if ledger:
        ledger.count(annotations)
        _count_rest(root, text, columns, ledger)
    return annotations


def _count_rest(root: Element, text: str, columns: _Columns, ledger: Ledger) -> None:
    holder = root.find("annotations")
    for child in root:
        if child.tag in ("info", "schema") or (child.tag == "adjudication" and not len(child)):
            ledger.kept[f"<{child.tag}>"] += 1
        elif child is not holder:
            ledger.unread[f"<{child.tag}>"] += 1
    ledger.unread[_LOOSE_TEXT] += _loose_texts(root)
    if holder is None:
        return
    notes = list(holder.iter(*_NOTES))
    ledger.kept.update({f"<{tag}>": number for tag, number in Counter(map(attrgetter("tag"), notes)).items()})
    nodes = columns.nodes + 2 * len(notes) - countOf(map(attrgetter("text"), notes), None)
    # Looking at every element would double the time, so that waits until some node or attribute is not accounted for.
    may_have_attributes = text.find("=", text.find("<annotations")) >= 0
    if may_have_attributes or holder.xpath("count(descendant::node())") != nodes:
        ledger.unread.update(_strays(holder))


def _loose_texts(element: Element) -> int:
    return sum(bool(text and text.strip()) for text in (element.text, *(child.tail for child in element)))


def _strays(holder: Element) -> Iterator[str]:
    for element in holder.iter("annotations", "entity", "relation", "properties"):
        yield from repeat(_LOOSE_TEXT, _loose_texts(element))
    for element in holder.iter():
        yield from (f"attribute “{name!s}” of <{element.tag}>" for name in element.attrib)
    for annotation in holder:
        wanted = set(_PARTS) if annotation.tag == "entity" else set(_PARTS) - {"span"}
        for part in annotation:
            if part.tag not in wanted and part.tag not in _NOTES:
                yield f"<{part.tag}>"
            else:
                leaves = part if part.tag == "properties" else [part]
                yield from (f"<{inner.tag}>" for leaf in leaves for inner in leaf)
            wanted.discard(part.tag)


def _columns(holder: Element, file: str) -> _Columns:
    elements = list(holder)

    def texts(tag: str) -> list[Any]:
        found = list(holder.iter(tag))
        parents = list(map(Element.getparent, found))
        if parents == elements:
            return list(map(attrgetter("text"), found))
        # Backwards, so that the first of a repeated element counts, as it does officially.
        by_parent = {parent: each.text for parent, each in zip(parents[::-1], found[::-1], strict=True)}
        return list(map(by_parent.get, elements))

    kinds, lines = [each.tag for each in elements], list(map(attrgetter("sourceline"), elements))
    names, labels = texts("id"), texts("type")
    if None in names or None in labels or len(set(names)) < len(names) or not _KINDS.issuperset(kinds):
        raise next(_faults(kinds, names, labels, lines, file))
    spans = [
        (_one_piece(offsets) or _pieces(offsets, file, line)) if offsets and kind == "entity" else ()
        for kind, offsets, line in zip(kinds, texts("span"), lines, strict=True)
    ]
    properties, nodes = _properties(holder, elements)
    # An annotation has its own element, and one with a text for its id, its type and any span.
    nodes += 5 * len(elements) + 2 * (len(spans) - spans.count(()))
    return _Columns(names, list(map(sys.intern, labels)), spans, properties, lines, nodes)


def _properties(holder: Element, elements: Sequence[Element]) -> tuple[list[_Properties], int]:
    """Each one's, and how many nodes they were read from."""
    # Slicing gives an element's children sooner than iterating does. The stubs lack it.
    found: list[Any] = list(holder.iter("properties"))
    children = {each.getparent(): each[:] for each in reversed(found)}
    groups = list(map(children.get, elements, repeat(())))
    # Most fields repeat, and sharing them keeps a large corpus small.
    shared = dict[Any, Any]().setdefault
    fields = tuple([shared(field := (each.tag, each.text), field) for group in groups for each in group])
    blanks = [each.text for each in found if each.text]
    nodes = len(elements) - groups.count(()) + sum(map(str.isspace, blanks))
    nodes += 2 * len(fields) - countOf(map(itemgetter(1), fields), None)
    return [fields[start:end] for start, end in pairwise(accumulate(map(len, groups), initial=0))], nodes


def _faults(
    kinds: Sequence[str],
    names: Sequence[str | None],
    labels: Sequence[str | None],
    lines: Sequence[int | None],
    file: str,
) -> Iterator[OffkeyError]:
    first_lines: dict[str, int | None] = {}
    for kind, name, label, line in zip(kinds, names, labels, lines, strict=True):
        if kind not in _KINDS:
            yield OffkeyError(f"<annotations> holds a <{kind}>, but may hold only <entity> and <relation>.", file, line)
        elif name is None:
            yield OffkeyError(f"This <{kind}> has no <id>.", file, line)
        elif name in first_lines:
            message = f"Duplicate id: “{name}” is already used on line {first_lines[name]}."
            yield OffkeyError(f"{message} Give one of the two another id.", file, line)
        elif label is None:
            yield OffkeyError(f"The <{kind}> “{name}” has no <type>.", file, line)
        else:
            first_lines[name] = line


@lru_cache(maxsize=8192)
def _one_piece(offsets: str) -> tuple[Span, ...]:
    """A run is read just after its key, and has most of the same spans."""
    start, _, end = offsets.partition(",")
    is_plain = len(offsets) < 20 and start.isdecimal() and end.isdecimal()
    return (new_tuple(Span, (int(start), int(end), "")),) if is_plain else ()


def _pieces(offsets: str, file: str, line: int | None) -> tuple[Span, ...]:
    pieces = [_PIECE.fullmatch(piece) for piece in offsets.split(";")]
    if not all(pieces):
        raise OffkeyError(f"The span “{offsets[:60]}” is not start,end or start,end;start,end.", file, line)
    return tuple(Span(int(piece[1]), int(piece[2])) for piece in pieces if piece)


class _Linker:
    """Makes every annotation with its properties as written, then puts in the links."""

    def __init__(self, columns: _Columns, document: str, file: str) -> None:
        self._by_name: dict[object, Annotation] = {
            name: Annotation(document, label, spans, fields, name, file, line)
            for name, label, spans, fields, line in zip(*columns[:5], strict=True)
        }
        self._depths: dict[Annotation, int] = {}

    def annotations(self) -> list[Annotation]:
        by_name = self._by_name
        for annotation in by_name.values():
            for _, value in annotation.fields:
                if value in by_name:
                    self._link(annotation, ())
                    break
        return list(by_name.values())

    def _link(self, source: Annotation, path: tuple[Annotation, ...]) -> int:
        """Gives the length of its longest chain of links."""
        by_name, depths, depth = self._by_name, self._depths, 0
        fields: list[Field] = []
        for field in source.fields:
            if target := by_name.get(field[1]):
                field = field[0], target
                below = depths.get(target)
                if below is None:
                    onwards = (*path, source)
                    if target in onwards:
                        raise _cycle(onwards, target)
                    if len(onwards) > limits.LINK_DEPTH:
                        raise _too_deep(source)
                    below = self._link(target, onwards)
                if below >= depth:
                    depth = below + 1
            fields.append(field)
        if depth > limits.LINK_DEPTH:
            raise _too_deep(source)
        source.fields = tuple(fields)  # type: ignore[misc]  # Nobody has seen it yet.
        depths[source] = depth
        return depth


def _cycle(path: tuple[Annotation, ...], target: Annotation) -> LinkCycle:
    cycle = " → ".join(each.id for each in (*path[path.index(target) :], target))
    return LinkCycle(f"Links form a cycle: {cycle}. Remove one of them.", target.file, path[-1].line)


def _too_deep(source: Annotation) -> OffkeyError:
    message = f"Links are chained more than {limits.LINK_DEPTH} deep, which is the limit."
    return OffkeyError(message, source.file, source.line)
