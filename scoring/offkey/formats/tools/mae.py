"""The XML of i2b2, MAE and MedTator: one document's TEXT, and its TAGS."""

import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from lxml import etree

from offkey.files.source import SourceFile
from offkey.files.xml import Element, line_of, parse_xml
from offkey.formats.format import Entry, Opening, text_of
from offkey.formats.tools.reader import ToolReader, filled, numbered
from offkey.formats.tools.writing import child, holdable, is_xml_name, xml_text
from offkey.model import Annotation, Document, OffkeyError, Span
from offkey.offsets.conventions import Convention, Ruler

_UTF16 = Convention("utf16")
_NO_FEATURES = ("id", "spans", "start", "end", "text", "TYPE")
_WHOLE_DOCUMENT = re.compile(r"\s*-1\s*~\s*-1\s*")


class Task(NamedTuple):
    root: str
    tags: dict[str, str]
    """By label, the tag that has it as its TYPE."""
    has_start_and_end: bool


class MaeReader(ToolReader):
    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        self._tags: dict[str, str] = {}
        names = {file: file.stem.removesuffix(".txt") for file in self.files}
        if not _have_prefixes(names):
            self.list_files(names, self._parse)
            return
        has_folders = len({file.parts[:-1] for file in names}) > 1
        for file, whole in names.items():
            prefix, _, name = whole.partition("_")
            annotator = file.parts[-2] if has_folders and file.parts[1:] else prefix
            self.attempt(partial(self._parse, file, name, annotator), file, name, annotator)

    def _parse(self, file: SourceFile, name: str, annotator: str) -> None:
        root = parse_xml(file)
        (holder,) = root.findall("TEXT")
        tags = root.findall("TAGS/*")
        read = {holder, *root.findall("TAGS"), *tags, *root.findall("META")}
        self.count_others((each.tag for each in root.iterdescendants() if each not in read), ())
        spans = [each for tag in tags if _has_offsets(tag) and (each := self._span(tag, file.label, name))]
        by_id = {each.id: each for each in spans}
        relations = [
            each for tag in tags if not _has_offsets(tag) and (each := self._link(tag, by_id, file.label, name))
        ]
        if any("spans" in tag.attrib for tag in tags):
            self.convention = _UTF16
        if tags:
            self.originals.setdefault(name, Task(root.tag, self._tags, any("start" in tag.attrib for tag in tags)))
        text = Document(name, holder.text or "", file.label)
        self.add(annotator, name, Entry([*spans, *relations], file.label, 1, text))

    def _span(self, tag: Element, file: str, name: str) -> Annotation | None:
        written, line = tag.get("spans") or f"{tag.get('start', '')}~{tag.get('end', '')}", line_of(tag)
        if _WHOLE_DOCUMENT.fullmatch(written):
            self.ledger.unread["label of a whole document"] += 1
            return None
        pieces = [self.ledger.span(*each.partition("~")[::2], file, line, name) for each in written.split(",")]
        if not all(pieces):
            return None
        spans, fields = tuple(sorted(filter(None, pieces))), filled(_attributes(tag).items(), _NO_FEATURES)
        text = None if spans[1:] else tag.get("text") or None
        return Annotation(name, self._label(tag), spans, fields, tag.get("id", ""), file, line, text=text)

    def _link(self, tag: Element, by_id: Mapping[str, Annotation], file: str, name: str) -> Annotation | None:
        given = _attributes(tag)
        ends = {role.removesuffix("ID"): given[role] for role in sorted(given) if role.endswith("ID") and given[role]}
        if not (ends and all(each in by_id for each in ends.values())):
            self.ledger.unread["relation whose ends are not spans" if ends else "label of a whole document"] += 1
            return None
        features = filled(given.items(), [*_NO_FEATURES, *(role + more for role in ends for more in ("ID", "Text"))])
        fields = (*((role, by_id[each]) for role, each in ends.items()), *features)
        return Annotation(name, self._label(tag), (), fields, tag.get("id", ""), file, line_of(tag))

    def _label(self, tag: Element) -> str:
        if label := tag.get("TYPE"):
            self._tags.setdefault(label, tag.tag)
        return label or tag.tag


open_files = MaeReader


def _attributes(tag: Element) -> dict[str, str]:
    return {str(name): str(value) for name, value in tag.items()}


def _has_offsets(tag: Element) -> bool:
    return "spans" in tag.attrib or "start" in tag.attrib


def _have_prefixes(names: Mapping[SourceFile, str]) -> bool:
    """Whether `A_doc1` and `B_doc1` are two annotators' copies of one text."""
    namesakes: defaultdict[str, dict[str, SourceFile]] = defaultdict(dict)
    for file, name in names.items():
        namesakes[name.partition("_")[2]][name] = file
    copies = next((list(files.values()) for files in namesakes.values() if len(files) > 1), None)
    with suppress(OffkeyError):
        if copies and "" not in namesakes:
            return len({parse_xml(file).findtext("TEXT") for file in copies[:2]}) == 1
    return False


def create(entries: Mapping[str, Entry], ending: str) -> Mapping[str, str]:
    tasks = (entry.original for entry in entries.values() if isinstance(entry.original, Task))
    task = next(tasks, Task("TASK", {}, False))
    return {f"{name}.xml": _written(text_of(name, entry), entry, task) for name, entry in entries.items()}


def _written(text: str, entry: Entry, task: Task) -> str:
    root, ruler = etree.Element(task.root), Ruler(_UTF16, text)
    holder = child(root, "TEXT", text)
    # A parser would fold the line ends of a CDATA section.
    if "\r" not in text and "]]>" not in text:
        holder.text = etree.CDATA(holdable(text))
    tags, ids = child(root, "TAGS"), numbered(entry.annotations, lambda each: "T" if each.spans else "L")

    def words(spans: tuple[Span, ...]) -> str:
        return " ... ".join(text[start:end] for start, end, _ in spans)

    for each, own in ids.items():
        given: dict[str, object] = {"id": own}
        if not each.spans:
            for role, target in each.links:
                given |= {f"{role}ID": ids[target], f"{role}Text": words(target.spans)}
        elif not task.has_start_and_end:
            given["spans"] = ",".join(f"{start}~{end}" for start, end, _ in map(ruler.to_written, each.spans))
        elif len(each.spans) == 1:
            given |= {"start": each.spans[0].start, "end": each.spans[0].end}
        if len(given) == 1 or not all(target.spans for _, target in each.links if not each.spans):
            continue
        tag = task.tags.get(each.label) or (each.label if is_xml_name(each.label) else "TAG")
        given |= {"text": words(each.spans)} if each.spans else {}
        given |= {"TYPE": each.label} if tag != each.label or each.label in task.tags else {}
        features = {name: value for name, value in each.properties.items() if name not in _NO_FEATURES}
        child(tags, tag, **{name: value for name, value in (given | features).items() if is_xml_name(name)})
    return xml_text(root)
