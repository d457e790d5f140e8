"""New Anafora files, and copies in which only the elements that an edit touches are changed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from lxml import etree

from offkey.files.source import SourceFile, new_file
from offkey.files.xml import Element
from offkey.files.xml_copy import XmlEditor
from offkey.formats.anafora.layout import AnaforaReader
from offkey.formats.changes import edited_units, fresh_ids
from offkey.formats.format import Entry, Files
from offkey.model import Annotation, Edits, OffkeyError, Side, rewrite
from offkey.offsets.conventions import Ruler

_EMPTY_FILE = b'<?xml version="1.0" encoding="UTF-8"?>\n<data>\n<annotations>\n</annotations>\n</data>\n'


def create(entries: Mapping[str, Entry], ending: str) -> Mapping[str, str]:
    files = {}
    for name, entry in entries.items():
        text, annotations = entry.text.needed_text() if entry.text else None, entry.annotations
        file, added = _new_file(name), [(name, each) for each in _counted(annotations, text)]
        path = "/".join(file.parts)
        files[path] = edited_files({name: file}, Side("", {}), Edits({}, added)).get(file, _EMPTY_FILE).decode()
        if text is not None:
            files[path.removesuffix(".completed.xml")] = text
    return files


def edited_files(own_files: Mapping[str, SourceFile], side: Side, edits: Edits) -> Files:
    added = edited_units(side, edits)
    files = {unit: own_files.get(unit) or _new_file(unit) for unit in added}
    copies = {unit: XmlEditor(file) for unit, file in files.items()}
    parents = {
        element.findtext("type"): parent
        for copy in copies.values()
        for element in copy.root.iter("entity", "relation")
        if (parent := element.findtext("parentsType"))
    }
    for unit, file in files.items():
        editor = _Editor(copies[unit].root, unit, parents)
        try:
            editor.apply(side.units.get(unit, ()), edits.replaced, added[unit])
        except ValueError as error:
            raise OffkeyError(f"A correction cannot be written as XML: {error}.", file.label, document=unit) from None
    return {file: copies[unit].content() for unit, file in files.items()}


def _counted(annotations: Sequence[Annotation], text: str | None) -> list[Annotation]:
    """With offsets as Anafora counts them, and only the fields whose names can be an element's."""
    ruler = Ruler(AnaforaReader.convention, text)

    def spelled(each: Annotation) -> Annotation:
        fields = tuple(field for field in each.fields if re.fullmatch(r"[^\W\d][\w.-]*", field[0]))
        return replace(each, spans=tuple(map(ruler.to_written, each.spans)), fields=fields)

    return list(filter(None, rewrite(annotations, spelled).values()))


def _new_file(document: str) -> SourceFile:
    *folders, name = document.split("/")
    return new_file(*folders, name, f"{name}.completed.xml", content=_EMPTY_FILE)


class _Editor:
    def __init__(self, root: Element, document: str, parents: Mapping[str | None, str]) -> None:
        holder = root.find("annotations")
        self._holder = etree.SubElement(root, "annotations") if holder is None else holder
        self._elements = {each.findtext("id") or "": each for each in self._holder.iterchildren("entity", "relation")}
        self._document = document
        self._parents = parents
        self._ids: dict[Annotation, str | None] = {}
        self._taken: set[str] = set()
        self._new_ids = 0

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
        self._new_ids += 1
        ending = f"@{'e' if annotation.spans else 'r'}{rest}"
        self._taken.add(name := next(fresh_ids(self._taken, suffix=ending, first=len(self._elements) + self._new_ids)))
        return name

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
                _child(element, "span").text = ";".join(f"{span.start},{span.end}" for span in annotation.spans)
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
