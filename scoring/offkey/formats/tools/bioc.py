"""BioC, as XML or JSON. The XML is first put in the JSON's shape."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

from lxml import etree

from offkey.files import limits
from offkey.files.source import SourceFile
from offkey.files.xml import Element, line_of, parse_xml
from offkey.formats.format import Entry, Opening, text_of
from offkey.formats.tools.reader import SOURCE, TARGET, ToolReader, filled, numbered
from offkey.formats.tools.writing import child, xml_text
from offkey.model import Annotation, Code, Document, Field, OffkeyError, Span
from offkey.model.schemes.spans import ARGUMENTS, UNNAMED

_NO_FEATURES = ("type", "relation", "annotator", "updated_at")
_PARTS = ("document", "passage", "sentence", "annotation", "location", "relation", "node")
_LEAVES = "source date key version bioctype encoding standalone id infon infons offset length text refid role"
_KNOWN = frozenset([*_PARTS, *(f"{each}s" for each in _PARTS), *_LEAVES.split()])
_MOST_PADDING = 10 * limits.MEGABYTE
_QUOTES = {"'": "&apos;", '"': "&quot;"}


class Passage(NamedTuple):
    offset: int
    text: str
    infons: Mapping[str, str]


class BiocReader(ToolReader):
    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        self.list_files({file: file.stem for file in self.files}, self._parse)

    def _parse(self, file: SourceFile, stem: str, annotator: str) -> None:
        if file.sample.lstrip().startswith("<"):
            root = parse_xml(file)
            self.count_others((each.tag for each in root.iterdescendants()), _KNOWN)
            collection = _shaped(root)
        else:
            collection = self.only_value(file)
            self.count_others(_members(collection), _KNOWN, "member")
        for number, document in enumerate(collection.get("documents") or (), 1):
            name = str(document.get("id") or "").strip() or f"{stem}-{number}"
            passages = self._passages(document, file.label, name)
            annotations, authors = self._annotations(document, file.label, name)
            text = Document(name, _joined(passages), file.label) if any(each.text for each in passages) else None
            self.originals.setdefault(name, passages)
            self.add_signed(annotator, name, Entry(annotations, file.label, document.get("line"), text), authors)

    def _passages(self, document: Any, file: str, name: str) -> list[Passage]:
        """A stated offset may have counted the XML's escapes, where the annotations did not."""
        passages: list[Passage] = []
        reached = surplus = padding = 0
        for passage in document.get("passages") or ():
            for part in [passage] if passage.get("text") else passage.get("sentences") or ():
                stated, text, packed = int(part.get("offset") or 0), part.get("text") or "", reached + bool(passages)
                fits = [_fitting(part, text, offset) for offset in (stated, packed)]
                is_wrong = stated < reached or fits[1] > fits[0] or (fits[1] == fits[0] and stated - packed == surplus)
                if is_wrong and stated != packed:
                    message = f"A passage says that it starts at {stated}. It is put at {packed}, after the one before."
                    self.ledger.report(Code.ALIGNED, message, file, part.get("line"), name)
                offset = packed if is_wrong else stated
                padding += offset - reached
                if padding > _MOST_PADDING:
                    raise OffkeyError(f"A passage starts at {offset:,}, far past the text.", file, code=Code.LIMIT)
                passages.append(Passage(offset, text, passage.get("infons") or {}))
                reached, surplus = offset + len(text), surplus + len(escape(text, _QUOTES)) - len(text)
        return passages

    def _annotations(
        self, document: Any, file: str, name: str
    ) -> tuple[list[Annotation], dict[Annotation, Sequence[str]]]:
        authors: dict[Annotation, Sequence[str]] = {}

        def keep(part: Any, spans: tuple[Span, ...], fields: tuple[Field, ...], text: str | None = None) -> None:
            infons = part.get("infons") or {}
            label = str(infons.get("type") or infons.get("relation") or "").strip() or UNNAMED
            new = Annotation(name, label, spans, fields, str(part.get("id") or ""), file, part.get("line"), text=text)
            authors[new] = re.findall(r"[^,\s](?:[^,]*[^,\s])?", infons.get("annotator") or "")

        for part in _every(document, "annotations"):
            if spans := self._spans(part, file, name):
                keep(part, spans, _features(part), None if spans[1:] else part.get("text") or None)
        by_id = {each.id: each for each in authors}
        for part in _every(document, "relations"):
            nodes, features = part.get("nodes") or (), _features(part)
            if not nodes and len(features) == len(ARGUMENTS):
                keep(part, (), tuple(zip(ARGUMENTS, (value for _, value in features), strict=True)))
            elif nodes and all(str(node["refid"]) in by_id for node in nodes):
                roles = (node.get("role") or (TARGET if place else SOURCE) for place, node in enumerate(nodes))
                keep(part, (), (*zip(roles, (by_id[str(node["refid"])] for node in nodes), strict=True), *features))
            else:
                self.ledger.unread["relation whose ends are not spans"] += 1
        return list(authors), authors

    def _spans(self, part: Any, file: str, name: str) -> tuple[Span, ...]:
        places = part.get("locations") or ()
        self.ledger.unread["annotation with no location"] += not places
        sizes = [
            self.ledger.span(str(p.get("offset", "")), str(p.get("length", "")), file, part.get("line"), name)
            for p in places
        ]
        return tuple(sorted(Span(each[0], each[0] + each[1]) for each in sizes if each)) if all(sizes) else ()


open_files = BiocReader


def _shaped(element: Element) -> dict[str, Any]:
    part: dict[str, Any] = {
        **{str(name): value for name, value in element.items()},
        "infons": {},
        "line": line_of(element),
    }
    for each in element:
        if each.tag == "infon":
            part["infons"][each.get("key", "")] = each.text or ""
        elif each.tag in _PARTS:
            part.setdefault(f"{each.tag}s", []).append(_shaped(each))
        else:
            part[each.tag] = each.text
    return part


def _members(part: Any) -> Iterator[str]:
    for name, value in part.items():
        yield name
        for inner in value if name[:-1] in _PARTS and value else ():
            yield from _members(inner)


def _every(part: Any, kind: str) -> Iterator[Any]:
    for inner in (*(part.get("passages") or ()), *(part.get("sentences") or ())):
        yield from _every(inner, kind)
    yield from part.get(kind) or ()


def _features(part: Any) -> tuple[Field, ...]:
    return filled((part.get("infons") or {}).items(), _NO_FEATURES)


def _fitting(passage: Any, text: str, offset: int) -> int:
    placed = (each for each in _every(passage, "annotations") if each.get("text") and each.get("locations"))
    starts = ((each["text"], str(each["locations"][0].get("offset"))) for each in placed)
    return sum(
        at.isdecimal() and int(at) >= offset and text.startswith(words, int(at) - offset) for words, at in starts
    )


def _joined(passages: Sequence[Passage]) -> str:
    ends = [0, *(each.offset + len(each.text) for each in passages)]
    return "".join(" " * (each.offset - end) + each.text for each, end in zip(passages, ends, strict=False))


def create(entries: Mapping[str, Entry], ending: str) -> str:
    documents = [_document(name, entry) for name, entry in entries.items()]
    collection = {"source": "", "date": "", "key": "", "infons": {}, "documents": documents}
    if ending == ".json":
        return json.dumps(collection, ensure_ascii=False, indent=1) + "\n"
    return xml_text(_filled_in(etree.Element("collection"), collection))


def _document(name: str, entry: Entry) -> dict[str, Any]:
    text, held = text_of(name, entry), entry.original
    is_own = isinstance(held, list) and held and isinstance(held[0], Passage) and _joined(held) == text
    passages: list[dict[str, Any]] = [
        {"infons": dict(infons), "offset": offset, "text": words, "sentences": [], "annotations": [], "relations": []}
        for offset, words, infons in (held if is_own else [Passage(0, text, {})])
    ]
    starts, relations = [each["offset"] for each in passages], []
    ids = numbered(entry.annotations, lambda each: "" if each.spans else "R")
    for each, own in ids.items():
        part: dict[str, Any] = {"id": own, "infons": {**each.properties, "type": each.label}}
        if each.spans:
            part["locations"] = [{"offset": start, "length": end - start} for start, end, _ in each.spans]
            part["text"] = " ".join(text[start:end] for start, end, _ in each.spans)
            passages[max(bisect_right(starts, each.spans[0].start) - 1, 0)]["annotations"].append(part)
        elif all(target.spans for _, target in each.links):
            relations.append({**part, "nodes": [{"refid": ids[target], "role": role} for role, target in each.links]})
    return {"id": name, "infons": {}, "passages": passages, "annotations": [], "relations": relations}


def _filled_in(element: Element, part: Mapping[str, Any]) -> Element:
    for name, value in part.items():
        if name == "infons":
            for key, infon in value.items():
                child(element, "infon", str(infon), key=key)
        elif isinstance(value, list):
            for each in value:
                _filled_in(child(element, name[:-1]), each)
        elif element.tag in ("location", "node") or (name == "id" and element.tag != "document"):
            element.set(name, str(value))
        else:
            child(element, name, str(value))
    return element
