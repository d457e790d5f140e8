"""GATE's XML, in which each set of annotations is an annotator's."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from lxml import etree

from offkey.files.source import SourceFile
from offkey.files.xml import Element, line_of, parse_xml
from offkey.formats.format import Entry, Opening, text_of
from offkey.formats.tools.reader import ToolReader, filled
from offkey.formats.tools.writing import child, holdable, xml_text
from offkey.model import Annotation, Document, Span
from offkey.offsets.conventions import Convention, Ruler

_MARKUP, _UNNAMED_SET = "Original markups", "default"
_KNOWN = ("GateDocumentFeatures", "TextWithNodes", "Node", "AnnotationSet", "Annotation", "Feature", "Name", "Value")
_MADE_BY_GATE = ("Token", "SpaceToken", "Sentence", "Split", "Lookup")


class GateReader(ToolReader):
    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        self._found: list[tuple[str, str, Entry, dict[str, list[Annotation]]]] = []
        self.list_files({file: file.stem.removesuffix(".txt") for file in self.files}, self._parse)
        used = {name for *_, sets in self._found for name, own in sets.items() if own}
        for folder, name, entry, sets in self._found:
            # An empty set says that its annotator found nothing, unless it is one that GATE adds to every document.
            done = [each for each in sets if sets[each] or (each in used and each != _UNNAMED_SET)]
            if len(used) < 2 or (folder and len(done) < 2):
                self.add(folder, name, entry._replace(annotations=[each for own in sets.values() for each in own]))
                continue
            for each in done:
                self.add(f"{folder}/{each}" if folder else each, name, entry._replace(annotations=sets[each]))

    def _parse(self, file: SourceFile, name: str, folder: str) -> None:
        root = parse_xml(file)
        (holder,) = root.findall("TextWithNodes")
        self.count_others((each.tag for each in root.iterdescendants()), _KNOWN)
        nodes, reached = {}, len(holder.text or "")
        for node in holder:
            nodes[node.get("id")] = reached
            reached += len(node.tail or "")
        text = Document(name, "".join([holder.text or "", *(node.tail or "" for node in holder)]), file.label)
        sets: dict[str, list[Annotation]] = {}
        for element in root.iterfind("AnnotationSet"):
            if element.get("Name") == _MARKUP:
                self.ledger.kept["original markup"] += len(element)
            else:
                found = self._annotations(element, nodes, file.label, name)
                sets.setdefault(element.get("Name") or _UNNAMED_SET, []).extend(found)
        self._found.append((folder, name, Entry((), file.label, 1, text), sets))

    def _annotations(
        self, holder: Element, nodes: Mapping[str | None, int], file: str, name: str
    ) -> Iterator[Annotation]:
        for each in holder.iterfind("Annotation"):
            label, start, end = each.get("Type"), nodes.get(each.get("StartNode")), nodes.get(each.get("EndNode"))
            if label in _MADE_BY_GATE:
                self.ledger.kept[label] += 1
            elif not label or start is None or end is None:
                self.ledger.skip("The annotation lacks a type, or a node that it names.", file, line_of(each), name)
            else:
                fields = filled((one.findtext("Name", ""), one.findtext("Value")) for one in each.iterfind("Feature"))
                yield Annotation(name, label, (Span(start, end),), fields, each.get("Id", ""), file, line_of(each))


open_files = GateReader


def create(entries: Mapping[str, Entry], ending: str) -> Mapping[str, str]:
    return {f"{name}.xml": _written(text_of(name, entry), entry) for name, entry in entries.items()}


def _written(text: str, entry: Entry) -> str:
    """A node's id is its offset, as Java counts."""
    root, ruler = etree.Element("GateDocument", version="3"), Ruler(Convention("utf16"), text)
    child(root, "GateDocumentFeatures")
    spans = [each for each in entry.annotations if len(each.spans) == 1]
    edges = sorted({0, len(text), *(edge for each in spans for edge in each.spans[0][:2])})
    holder = child(root, "TextWithNodes", "")
    for start, end in pairwise([*edges, len(text)]):
        child(holder, "Node", id=ruler.to_written(Span(start, start)).start).tail = holdable(text[start:end])
    key = child(root, "AnnotationSet", Name="Key")
    for number, each in enumerate(spans):
        start, end, _ = ruler.to_written(each.spans[0])
        element = child(key, "Annotation", Id=number, Type=each.label, StartNode=start, EndNode=end)
        for field in each.properties.items():
            feature = child(element, "Feature")
            for tag, value in zip(("Name", "Value"), field, strict=True):
                child(feature, tag, value, className="java.lang.String")
    return xml_text(root)
