"""A corrected copy of Anafora files. Only the elements that an edit touches are changed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from lxml import etree

from offkey.files.output import write_copy
from offkey.files.source import SourceFile
from offkey.files.xml import Element, parse_xml, serialise_like
from offkey.model import Annotation, Document, Edits, OffkeyError, Side
from offkey.offsets.conventions import PLAIN, Ruler
from offkey.tasks.anafora.layout import Layout
from offkey.tasks.anafora.read import read_annotations
from offkey.tasks.edited_units import edited_units

_EMPTY_FILE = b'<?xml version="1.0" encoding="UTF-8"?>\n<data>\n<annotations>\n</annotations>\n</data>\n'


def write_side(side: Side, edits: Edits, documents: Mapping[str, Document], target: Path) -> None:
    layout: Layout = side.layout
    added = edited_units(side, edits)
    files = {unit: layout.files.get(unit) or _new_file(unit) for unit in added}
    roots = {unit: parse_xml(file, keep_comments=True) for unit, file in files.items()}
    parents = {
        element.findtext("type"): parent
        for root in roots.values()
        for element in root.iter("entity", "relation")
        if (parent := element.findtext("parentsType"))
    }
    changed = {}
    for unit, file in files.items():
        text = documents[unit].text if unit in documents else None
        editor = _Editor(roots[unit], unit, Ruler(PLAIN.declared(side.convention), text), parents)
        try:
            editor.apply(side.units.get(unit, ()), edits.replaced, added[unit])
        except ValueError as error:
            raise OffkeyError(f"A correction cannot be written as XML: {error}.", file.label, document=unit) from None
        changed[file] = serialise_like(roots[unit], file)
        # Better no copy than one that cannot be scored, as when the corrections make links go round in a circle.
        read_annotations(replace(file, label=f"the corrected {file.name}", content=changed[file]), unit)
    write_copy(layout.source, changed, target)


def _new_file(document: str) -> SourceFile:
    *folders, name = document.split("/")
    return SourceFile((*folders, name, f"{name}.completed.xml"), f"{document}.completed.xml", content=_EMPTY_FILE)


class _Editor:
    def __init__(self, root: Element, document: str, ruler: Ruler, parents: Mapping[str | None, str]) -> None:
        holder = root.find("annotations")
        self._holder = etree.SubElement(root, "annotations") if holder is None else holder
        self._elements = {each.findtext("id") or "": each for each in self._holder.iterchildren("entity", "relation")}
        self._document = document
        self._ruler = ruler
        self._parents = parents
        self._ids: dict[Annotation, str | None] = {}
        self._taken: set[str] = set()
        self._numbers = count(len(self._elements) + 1)

    def apply(
        self, own: Sequence[Annotation], replaced: Mapping[Annotation, Annotation | None], added: Sequence[Annotation]
    ) -> None:
        # For each annotation that is to be written, the original whose element and id it takes over.
        holders: dict[Annotation, Annotation | None] = {each: each for each in own if each not in replaced}
        for original in own:
            if replacement := replaced.get(original):
                holders.setdefault(replacement, original)
        for new in _with_what_they_link_to([*added, *holders], {*own}):
            holders.setdefault(new, None)

        # A value that equals an id would be read back as a link, so no id may equal one.
        values = {value for each in holders for _, value in each.fields if isinstance(value, str)}
        self._taken = values | self._elements.keys()
        for annotation, holder in holders.items():
            self._ids[annotation] = holder.id if holder and holder.id not in values else self._new_id(annotation)
        for original in own:
            replacement = replaced.get(original, original)
            if replacement is None or holders[replacement] is not original:
                _remove(self._elements[original.id])
            self._ids.setdefault(original, self._ids[replacement] if replacement else None)
        for annotation, holder in holders.items():
            self._fill(self._elements[holder.id] if holder else self._new_element(annotation), annotation, holder)

    def _new_id(self, annotation: Annotation) -> str:
        pattern = re.fullmatch(r"\d+@[er](@.+)", next(iter(self._elements), ""))
        rest = pattern[1] if pattern else f"@{self._document}@review"
        names = (f"{number}@{'e' if annotation.spans else 'r'}{rest}" for number in self._numbers)
        return next(name for name in names if name not in self._taken)

    def _new_element(self, annotation: Annotation) -> Element:
        element = etree.Element("entity" if annotation.spans else "relation")
        for tag in ("id", "span", "type", "parentsType", "properties"):
            if (tag != "span" or annotation.spans) and (tag != "parentsType" or annotation.label in self._parents):
                etree.SubElement(element, tag)
        etree.indent(element, "\t", level=1)
        _append(self._holder, element, "\n")
        return element

    def _fill(self, element: Element, annotation: Annotation, original: Annotation | None) -> None:
        _child(element, "id").text = self._ids[annotation]
        if original is None or annotation.spans != original.spans:
            element.tag = "entity" if annotation.spans else "relation"
            if annotation.spans:
                written = map(self._ruler.to_written, annotation.spans)
                _child(element, "span").text = ";".join(f"{span.start},{span.end}" for span in written)
        if original is None or annotation.label != original.label:
            _child(element, "type").text = annotation.label
            if annotation.label in self._parents and element.find("parentsType") is not None:
                _child(element, "parentsType").text = self._parents[annotation.label]
        fields = [(name, self._ids[v] if isinstance(v, Annotation) else v) for name, v in annotation.fields]
        if fields or element.find("properties") is not None:
            _set_properties(_child(element, "properties"), fields)


def _with_what_they_link_to(annotations: Sequence[Annotation], known: set[Annotation]) -> Iterator[Annotation]:
    pending = list(annotations)[::-1]
    while pending:
        if (annotation := pending.pop()) not in known:
            known.add(annotation)
            yield annotation
            pending += [target for _, target in annotation.links]


def _set_properties(holder: Element, fields: Sequence[tuple[str, str | None]]) -> None:
    children = list(holder.iterchildren(etree.Element))
    if [child.tag for child in children] != [name for name, _ in fields]:
        for child in children:
            _remove(child)
        children = [etree.Element(name) for name, _ in fields]
        for child in children:
            _append(holder, child, "\n\t\t")
    for child, (_, value) in zip(children, fields, strict=True):
        if (child.text or None) != value:
            child.text = value


def _child(parent: Element, tag: str) -> Element:
    child = parent.find(tag)
    if child is None:
        _append(parent, child := etree.Element(tag), "\n\t")
    return child


def _append(parent: Element, child: Element, indent: str) -> None:
    """On a line of its own, one step in from the parent's `indent`."""
    if len(parent):
        child.tail, parent[-1].tail = parent[-1].tail, parent.text or indent + "\t"
    else:
        child.tail, parent.text = indent, indent + "\t"
    parent.append(child)


def _remove(element: Element) -> None:
    parent, previous = element.getparent(), element.getprevious()
    if previous is not None:
        previous.tail = element.tail
    if parent is not None:
        parent.remove(element)
