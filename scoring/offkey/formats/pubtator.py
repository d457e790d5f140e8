"""PubTator: a title and an abstract, then mentions and relations."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from operator import attrgetter
from typing import TypeAlias

from offkey.files.line_editor import LineEditor
from offkey.files.source import SourceFile
from offkey.files.table import decimal_number, whole_number
from offkey.files.text import split_lines
from offkey.formats.changes import Changes, on_one_line, only_span, shared_out
from offkey.formats.format import Documents, Entry, Files, Format, Ledger, Opening, Reader, text_of
from offkey.model import Annotation, Code, Document, Edits, Layer, Side
from offkey.model.schemes.spans import ARGUMENTS, CONCEPT, NO_CONCEPT, USUAL_PREFIX, joins_concepts

_PASSAGE = re.compile(r"([^\t|]+)\|([ta])\|(.*)", re.DOTALL)
_TITLE = re.compile(r"^[^\s|]+\|t\|", re.MULTILINE)
_MENTION = re.compile(r"\d+\t\d+\t\d+\t[^\t\n]+\t(?:Disease|Chemical|Gene|Species)\t[^\t\n]*[A-Z-]")

_Line: TypeAlias = tuple[str, int, str]
"""Its file, its number and itself."""


class PubTatorReader(Reader):
    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        lines: defaultdict[str, list[_Line]] = defaultdict(list)
        self._labels: set[str] = set()
        for file in self.files:
            for number, line in enumerate(split_lines(file.text()), 1):
                if line.strip():
                    lines[_document_of(line)].append((file.label, number, line))
        self.documents = {name: partial(self._read, name, own) for name, own in lines.items()}
        self._homes = {name: own[0][0] for name, own in lines.items()}

    def edited(self, side: Side, edits: Edits, documents: Documents) -> Files:
        files = {file.label: file for file in self.files}
        shares = shared_out(edits, attrgetter("file"), lambda new: self._homes.get(new.document, self.files[-1].label))
        return {files[label]: _written(files[label], own, documents) for label, own in shares.items()}

    def _read(self, name: str, lines: Sequence[_Line], ledger: Ledger) -> Entry | None:
        passages: dict[str, str] = {}
        annotations = []
        for file, number, line in lines:
            if match := _PASSAGE.fullmatch(line):
                if passages.setdefault(match[2], match[3]) != match[3]:
                    message = "The document was given before, with another text. The first is kept."
                    ledger.report(Code.STRAY_LINE, message, file, number)
            elif annotation := _annotation(ledger, line.rstrip("\t ").split("\t"), self._labels, file, number):
                annotations.append(annotation)
        ledger.count(annotations, Layer.LINKS)
        file, number, _ = lines[0]
        text = passages.get("t", "") + (" " + passages["a"] if passages.get("a") else "")
        entry = Entry(annotations, file, number, Document(name, text, file) if passages else None)
        return entry if annotations or passages else None


def _document_of(line: str) -> str:
    passage = _PASSAGE.fullmatch(line)
    return (passage[1] if passage else line.partition("\t")[0]).strip()


def _annotation(ledger: Ledger, cells: list[str], labels: set[str], file: str, line: int) -> Annotation | None:
    document = cells[0].strip()
    # A mention with a faulty start must not pass for a relation.
    is_relation = len(cells) in (4, 5) and cells[1][:1].isalpha() and cells[-1] not in labels
    if len(cells) < (4 if is_relation else 5) or not document:
        ledger.skip("The line is not a title, an abstract, a mention or a relation. Are its tabs intact?", file, line)
        return None
    # After what it says, a run has its confidence, and a key the parts of a composite mention.
    further = cells[4 if is_relation else 6 :]
    confidence = decimal_number(further[0]) if further else None
    for place, cell in enumerate(further):
        if place == 0 and "|" in cell:
            ledger.kept["parts of a composite mention"] += 1
        elif cell.strip() and (place or confidence is None):
            ledger.unread[f"column {len(cells) - len(further) + place + 1}"] += 1
    if is_relation:
        fields = tuple(zip(ARGUMENTS, map(str.strip, cells[2:4]), strict=True))
        return Annotation(document, cells[1].strip(), fields=fields, file=file, line=line, confidence=confidence)
    span = ledger.span(cells[1], cells[2], file, line, document)
    if span is None:
        return None
    labels.add(cells[4])
    concept = cells[5].strip() if cells[5:] else ""
    fields = ((CONCEPT, concept),) if concept not in NO_CONCEPT else ()
    return Annotation(
        document, cells[4].strip(), (span,), fields, file=file, line=line, text=cells[3], confidence=confidence
    )


def _written(file: SourceFile, changes: Changes, documents: Documents) -> bytes:
    editor = LineEditor(file)
    has_prefixes = any(f"\t{USUAL_PREFIX}" in line for line in editor.lines)

    def line_for(new: Annotation, old: Annotation | None, cells: list[str]) -> str:
        before = _cells(old) if old else {}
        for place, cell in _cells(new).items():
            cells += [""] * (place + 1 - len(cells))
            if cell != before.get(place):
                is_concept = place >= (5 if new.spans else 2)
                cells[place] = cell.replace(USUAL_PREFIX, "") if is_concept and not has_prefixes else cell
        return "\t".join(cells)

    for old, new in changes.replaced.items():
        number = old.line or 0
        editor.replace(number, line_for(new, old, editor.lines[number - 1].split("\t")) if new else None)

    last_lines, last_mentions = _ends_of_documents(editor.lines)
    unknown: dict[str, list[str]] = {}
    for new in sorted(changes.added, key=lambda each: not each.spans):
        line = line_for(new, None, [*[""] * 5, "-1"] if new.spans else [])
        if new.document in last_lines:
            editor.insert((last_mentions if new.spans else last_lines)[new.document], [line])
        else:
            unknown.setdefault(new.document, []).append(line)
    for name, lines in unknown.items():
        text = on_one_line(documents[name].text if name in documents else "")
        editor.insert(len(editor.lines), ["", f"{name}|t|{text}", f"{name}|a|", *lines])
    return editor.content()


def _ends_of_documents(lines: list[str]) -> tuple[dict[str, int], dict[str, int]]:
    """The number of each document's last line, and of the line that a new mention should follow."""
    last_lines, last_mentions = {}, {}
    for number, line in enumerate(lines, 1):
        passage, cells, name = _PASSAGE.fullmatch(line), line.split("\t"), _document_of(line)
        last_lines[name] = number
        if passage or name not in last_mentions or (cells[1:] and whole_number(cells[1]) is not None):
            last_mentions[name] = number
    return last_lines, last_mentions


def _cells(annotation: Annotation) -> dict[int, str]:
    if not annotation.spans:
        return dict(enumerate([annotation.document, annotation.label, *(str(annotation.get(n)) for n in ARGUMENTS)]))
    start, end, _ = only_span(annotation, "PubTator")
    cells = [annotation.document, str(start), str(end), on_one_line(annotation.text), annotation.label]
    return dict(enumerate([*cells, str(annotation.get(CONCEPT) or "-1")]))


def _create(entries: Mapping[str, Entry], ending: str) -> str:
    lines = []
    for name, entry in entries.items():
        lines += [f"{name}|t|{on_one_line(text_of(name, entry))}", f"{name}|a|"]
        for each in entry.annotations:
            if len(each.spans) == 1 or joins_concepts(each):
                lines.append(
                    "\t".join([*_cells(each).values(), *([] if each.confidence is None else [str(each.confidence)])])
                )
        lines.append("")
    return "".join(f"{line}\n" for line in lines)


def _rate(file: SourceFile) -> float:
    return 0.9 if _TITLE.search(file.sample) or _MENTION.match(file.sample) or file.suffix == ".pubtator" else 0


FORMAT = Format("pubtator", "PubTator", _rate, PubTatorReader, _create, "PubTator holds only spans in one piece.")
