"""PubTator: a title and an abstract, then mentions and relations."""

import re
from collections.abc import Mapping

from offkey.files.line_editor import LineEditor
from offkey.files.source import SourceFile
from offkey.files.table import decimal_number, whole_number
from offkey.files.text import split_lines
from offkey.model import Annotation, Document
from offkey.tasks.spans.changes import Changes, on_one_line, only_span
from offkey.tasks.spans.concepts import NO_CONCEPT, USUAL_PREFIX
from offkey.tasks.spans.content import ARGUMENTS, CONCEPT, Content

_PASSAGE = re.compile(r"([^\t|]+)\|([ta])\|(.*)", re.DOTALL)


def read_pubtator(content: Content, file: SourceFile) -> None:
    passages: dict[str, dict[str, str]] = {}
    labels: set[str] = set()
    for number, line in enumerate(split_lines(file.text()), 1):
        if match := _PASSAGE.fullmatch(line):
            name = match[1].strip()
            content.open_document(name, file.label, number)
            if passages.setdefault(name, {}).setdefault(match[2], match[3]) != match[3]:
                content.warn("The document was given before, with another text. The first is kept.", file.label, number)
        elif line.strip():
            cells = line.rstrip("\t ").split("\t")
            if annotation := _annotation(content, cells, labels, file.label, number):
                content.open_document(annotation.document, file.label, number).append(annotation)
    for name, parts in passages.items():
        text = parts.get("t", "") + (" " + parts["a"] if parts.get("a") else "")
        content.texts[name] = Document(name, text, file.label)


def _annotation(content: Content, cells: list[str], labels: set[str], file: str, line: int) -> Annotation | None:
    document = cells[0].strip()
    # A mention with a faulty start must not pass for a relation.
    is_relation = len(cells) in (4, 5) and cells[1][:1].isalpha() and cells[-1] not in labels
    if len(cells) < (4 if is_relation else 5) or not document:
        content.skip("The line is not a title, an abstract, a mention or a relation. Are its tabs intact?", file, line)
        return None
    if is_relation:
        fields = tuple(zip(ARGUMENTS, map(str.strip, cells[2:4]), strict=True))
        confidence = decimal_number(cells[4]) if cells[4:] else None
        return Annotation(document, cells[1].strip(), (), fields, "", file, line, confidence=confidence)
    span = content.span(cells[1], cells[2], file, line, document)
    if span is None:
        return None
    labels.add(cells[4])
    concept = cells[5].strip() if cells[5:] else ""
    # After the concept, a run has its confidence, and a key the parts of a composite mention.
    confidence = decimal_number(cells[6]) if cells[6:] else None
    fields = ((CONCEPT, concept),) if concept not in NO_CONCEPT else ()
    return Annotation(document, cells[4].strip(), (span,), fields, "", file, line, None, cells[3], confidence)


def write_pubtator(content: Content, changes: Changes, documents: Mapping[str, Document]) -> dict[SourceFile, bytes]:
    return {file: _written(file, own, documents) for file, own in changes.by_file(content).items()}


def _written(file: SourceFile, changes: Changes, documents: Mapping[str, Document]) -> bytes:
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
        passage, cells = _PASSAGE.fullmatch(line), line.split("\t")
        name = (passage[1] if passage else cells[0]).strip()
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
