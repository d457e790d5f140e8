"""brat's standoff files: `x.ann` beside `x.txt`."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from sys import intern

from offkey.files.line_editor import LineEditor
from offkey.files.source import SourceFile
from offkey.files.text import EncodingNeeded, split_lines
from offkey.files.texts import document_from
from offkey.model import Annotation, Document, OffkeyError, Progress, Span
from offkey.tasks.spans.changes import Changes, new_ids, on_one_line
from offkey.tasks.spans.content import Content, brief

_USUAL_LINE = re.compile(r"(T\d+)\t(\S+) (\d{1,9}) (\d{1,9})\t(.*)")
# Editors turn tabs into spaces, so the text starts after whatever follows the last offset.
_PIECE = r"[^\s;]+[^\S\t]+[^\s;]+"
_SPAN_LINE = re.compile(rf"(T\S*)\s+(\S+)\s+({_PIECE}(?: ?; ?{_PIECE})*) ?(?:\s(.*))?", re.DOTALL)
_LINE_BREAK = re.compile(r"[\r\n]")
_WORDS_OF_A_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_OTHER_LINE = re.compile(r"(?:[REAMN]\w*\d\w*|\*|#\w*)\s")


def read_brat(content: Content, progress: Progress) -> None:
    files = content.files
    texts = {(*file.parts[:-1], file.stem): file for file in content.source.files if file.suffix == ".txt"}
    stems = Counter(file.stem for file in files)
    for done, file in enumerate(files):
        progress(f"Reading {content.source.name}", done, len(files))
        path = (*file.parts[:-1], file.stem)
        name = file.stem if stems[file.stem] == 1 else "/".join(path)
        annotations = content.open_document(name, file.label, 1)
        if path in texts:
            content.texts[name] = document_from(name, texts[path])
        try:
            lines = split_lines(file.decoded(presuming=True).text)
        except EncodingNeeded:
            raise
        except OffkeyError as error:
            content.problems.append(error.with_consequence("The document is scored as if it had no spans.", name))
            continue
        for number, line in enumerate(lines, 1):
            if annotation := _annotation(content, line.lstrip().removeprefix("\ufeff"), name, file.label, number):
                annotations.append(annotation)


def _annotation(content: Content, line: str, document: str, file: str, number: int) -> Annotation | None:
    if match := _USUAL_LINE.fullmatch(line):
        span = Span(int(match[3]), int(match[4]))
        return Annotation(document, intern(match[2]), (span,), (), match[1], file, number, None, match[5] or None)
    if match := re.match(r"T\S*\d", line) and _SPAN_LINE.fullmatch(line):
        pieces = [piece.split() for piece in match[3].split(";")]
        spans = [content.span(piece[0], piece[1], file, number, document) for piece in pieces]
        found = tuple(filter(None, spans))
        if len(found) == len(spans):
            text = match[4] or None
            content.has_pieces |= len(found) > 1
            ordered = tuple(sorted(found))
            return Annotation(
                document, match[2], ordered, (), match[1], file, number, None, text if ordered == found else None
            )
    elif re.match(r"T\d", line):
        content.skip("The line is not of the form “T1 LABEL START END text”.", file, number, document)
    elif line and not _OTHER_LINE.match(line):
        content.warn(f"“{brief(line)}” is not a line of brat's, and is skipped.", file, number, document)
    return None


def write_brat(content: Content, changes: Changes, documents: Mapping[str, Document]) -> dict[SourceFile, bytes]:
    files = {file.label: file for file in content.files}
    replaced: defaultdict[str, dict[Annotation, Annotation | None]] = defaultdict(dict)
    added: defaultdict[str, list[Annotation]] = defaultdict(list)
    for old, new in changes.replaced.items():
        replaced[old.document][old] = new
    for new in changes.added:
        added[new.document].append(new)
    written = {}
    for name in dict.fromkeys([*replaced, *added]):
        file = files.get(content.places.get(name, ("", None))[0])
        if file is None:
            file = _new_file(content, name, ".ann")
            if name in documents and (text := documents[name].text) is not None:
                beside = _new_file(content, name, ".txt")
                if all(each.parts != beside.parts for each in content.source.files):
                    written[beside] = text.encode(errors="replace")
        source = documents[name].text if name in documents else None
        broken = {old: new and _broken_at_line_ends(new, source) for old, new in replaced[name].items()}
        written[file] = _written(file, Changes(broken, [_broken_at_line_ends(new, source) for new in added[name]]))
    return written


def _broken_at_line_ends(annotation: Annotation, text: str | None) -> Annotation:
    """brat refuses a span with a line break in it, and itself writes one as a piece for each line."""
    if not text or not any(_LINE_BREAK.search(text, start, end) for start, end, _ in annotation.spans):
        return annotation
    lines = [found for start, end, _ in annotation.spans for found in _WORDS_OF_A_LINE.finditer(text, start, end)]
    spans = tuple(Span(*found.span()) for found in lines)
    return replace(annotation, spans=spans or annotation.spans, text=" ".join(found[0] for found in lines))


def _new_file(content: Content, document: str, ending: str) -> SourceFile:
    if content.source.is_file:
        raise OffkeyError(f"One .ann file cannot also hold the document {document}. Open its folder instead.")
    folders = next((file.parts[:-1] for file in content.files), ()) if "/" not in document else ()
    parts = (*folders, *(document + ending).split("/"))
    return SourceFile(parts, "/".join(parts), content=b"")


def _written(file: SourceFile, changes: Changes) -> bytes:
    editor = LineEditor(file)
    for old, new in changes.replaced.items():
        editor.replace(old.line or 0, _line(old.id, new) if new else None)
    removed = {old.id for old, new in changes.replaced.items() if new is None}
    while removed:
        removed = _remove_references(editor, removed)
    ids = new_ids(line.split()[0] for line in editor.lines if line.lstrip().startswith("T"))
    editor.insert(len(editor.lines), [_line(next(ids), new) for new in changes.added])
    return editor.content()


def _line(name: str, annotation: Annotation) -> str:
    if not annotation.spans:
        raise OffkeyError("brat cannot hold a relation between concepts.", document=annotation.document)
    offsets = ";".join(f"{span.start} {span.end}" for span in annotation.spans)
    return f"{name}\t{'_'.join(annotation.label.split())} {offsets}\t{on_one_line(annotation.text)}"


def _remove_references(editor: LineEditor, gone: set[str]) -> set[str]:
    """brat refuses a file that refers to what is not there. Gives the ids of the lines that had to go too."""
    also_gone = set()
    for index, line in enumerate(editor.lines):
        name, _, rest = line.partition("\t")
        body, tab, comment = rest.partition("\t")
        words = body.split()
        # The first word is a type, except that an event's holds its trigger.
        kept = [
            word
            for place, word in enumerate(words)
            if word.rpartition(":")[2] not in gone or not (place or ":" in word)
        ]
        if kept == words or not _OTHER_LINE.match(line):
            continue
        survives = len(kept) > 2 if name == "*" else name.startswith("E") and kept[:1] == words[:1]
        editor.lines[index] = f"{name}\t{' '.join(kept)}{tab}{comment}" if survives else ""
        if not survives:
            editor.replace(index + 1, None)
            also_gone.add(name)
    return also_gone
