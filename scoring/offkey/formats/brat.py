"""brat's standoff files: `x.ann` beside `x.txt`."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from operator import attrgetter
from sys import intern

from offkey.files.line_editor import LineEditor
from offkey.files.source import SourceFile, new_file
from offkey.files.text import EncodingNeeded, split_lines
from offkey.files.texts import document_from
from offkey.formats.changes import Changes, following_ids, fresh_ids, on_one_line, shared_out
from offkey.formats.document_files import folder_owners
from offkey.formats.format import Documents, Entry, Files, Format, Ledger, Opening, Reader, Share
from offkey.model import Annotation, Code, Document, Edits, Layer, OffkeyError, Side, Span
from offkey.model.wording import shortened

_USUAL_LINE = re.compile(r"(T\d+)\t(\S+) (\d{1,9}) (\d{1,9})\t(.*)")
# Editors turn tabs into spaces, so the text starts after whatever follows the last offset.
_PIECE = r"[^\s;]+[^\S\t]+[^\s;]+"
_SPAN_LINE = re.compile(rf"(T\S*)\s+(\S+)\s+({_PIECE}(?: ?; ?{_PIECE})*) ?(?:\s(.*))?", re.DOTALL)
_LINE_BREAK = re.compile(r"[\r\n]")
_WORDS_OF_A_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_OTHER_LINE = re.compile(r"(?:[REAMN]\w*\d\w*|\*|#\w*)\s")
_FIRST_SPAN = re.compile(r"^T\d+\t\S+ \d+ \d+", re.MULTILINE)
_OTHER_KINDS = {
    "R": (Layer.RELATIONS, "relation"),
    "*": (Layer.RELATIONS, "equivalence"),
    "E": (Layer.EVENTS, "event"),
    "A": (Layer.ATTRIBUTES, "attribute"),
    "M": (Layer.ATTRIBUTES, "attribute"),
    "N": (Layer.LINKS, "normalization"),
    "#": (None, "note"),
}


class BratReader(Reader):
    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        if not self.files:
            raise OffkeyError("It holds no .ann file.", self.source.label, code=Code.UNKNOWN_FORMAT)
        texts = {(*file.parts[:-1], file.stem): file for file in self.source.files if file.suffix == ".txt"}
        stems = Counter(file.stem for file in self.files)
        self._files: dict[str, SourceFile] = {}
        for file in self.files:
            path = (*file.parts[:-1], file.stem)
            name = file.stem if stems[file.stem] == 1 else "/".join(path)
            text = document_from(name, texts[path]) if path in texts and texts[path] is not file else None
            self._files[name], self.documents[name] = file, partial(_read, name, file, text)
        if len(stems) < len(self.files):
            for file, (annotator, name) in folder_owners({file: file.stem for file in self.files}).items():
                beside = texts.get((*file.parts[:-1], file.stem))
                text = document_from(name, beside) if beside else None
                self.shares.append(Share(annotator, name, partial(_read, name, file, text)))

    def edited(self, side: Side, edits: Edits, documents: Documents) -> Files:
        written = {}
        for name, (replaced, added) in shared_out(edits, attrgetter("document")).items():
            text = documents[name].text if name in documents else None
            if (file := self._files.get(name)) is None:
                file, beside = self._new_file(name, ".ann"), self._new_file(name, ".txt")
                if text is not None and all(each.parts != beside.parts for each in self.source.files):
                    written[beside] = text.encode(errors="replace")
            broken = {old: new and _broken_at_line_ends(new, text) for old, new in replaced.items()}
            written[file] = _written(file, Changes(broken, [_broken_at_line_ends(new, text) for new in added]))
        return written

    def _new_file(self, document: str, ending: str) -> SourceFile:
        if self.source.is_file:
            raise OffkeyError(f"One .ann file cannot also hold the document {document}. Open its folder instead.")
        folders = () if "/" in document else self.files[0].parts[:-1]
        return new_file(*folders, *(document + ending).split("/"))


def _read(name: str, file: SourceFile, text: Document | None, ledger: Ledger) -> Entry:
    try:
        lines = split_lines(file.decoded(presuming=True).text)
    except EncodingNeeded:
        raise
    except OffkeyError as error:
        ledger.problems.append(error.with_consequence("The document is scored as if it had no spans.", name))
        lines = []
    numbered = enumerate((line.lstrip().removeprefix("\ufeff") for line in lines), 1)
    annotations = [each for number, line in numbered if (each := _annotation(ledger, line, name, file.label, number))]
    ledger.count(annotations)
    return Entry(annotations, file.label, 1, text)


def _annotation(ledger: Ledger, line: str, document: str, file: str, number: int) -> Annotation | None:
    if match := _USUAL_LINE.fullmatch(line):
        span = Span(int(match[3]), int(match[4]))
        return Annotation(document, intern(match[2]), (span,), (), match[1], file, number, None, match[5] or None)
    if match := re.match(r"T\S*\d", line) and _SPAN_LINE.fullmatch(line):
        pieces = [piece.split() for piece in match[3].split(";")]
        spans = [ledger.span(piece[0], piece[1], file, number, document) for piece in pieces]
        found = tuple(filter(None, spans))
        if len(found) == len(spans):
            ordered = tuple(sorted(found))
            text = match[4] if match[4] and ordered == found else None
            return Annotation(document, match[2], ordered, id=match[1], file=file, line=number, text=text)
    elif re.match(r"T\d", line):
        ledger.skip("The line is not of the form “T1 LABEL START END text”.", file, number, document)
    elif _OTHER_LINE.match(line):
        layer, noun = _OTHER_KINDS[line[0]]
        ledger.kept[noun] += 1
        if layer:
            ledger.layers[layer] += 1
    elif line:
        ledger.report(
            Code.STRAY_LINE, f"“{shortened(line)}” is not a line of brat's, and is skipped.", file, number, document
        )
    return None


def _broken_at_line_ends(annotation: Annotation, text: str | None) -> Annotation:
    """brat refuses a span with a line break in it, and itself writes one as a piece for each line."""
    if not text or not any(_LINE_BREAK.search(text, start, end) for start, end, _ in annotation.spans):
        return annotation
    lines = [found for start, end, _ in annotation.spans for found in _WORDS_OF_A_LINE.finditer(text, start, end)]
    spans = tuple(Span(*found.span()) for found in lines)
    return replace(annotation, spans=spans or annotation.spans, text=" ".join(found[0] for found in lines))


def _written(file: SourceFile, changes: Changes) -> bytes:
    editor = LineEditor(file)
    for old, new in changes.replaced.items():
        editor.replace(old.line or 0, _line(old.id, new) if new else None)
    removed = {old.id for old, new in changes.replaced.items() if new is None}
    while removed:
        removed = _remove_references(editor, removed)
    ids = following_ids(line.split()[0] for line in editor.lines if line.lstrip().startswith("T"))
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


def _create(entries: Mapping[str, Entry], ending: str) -> Mapping[str, str]:
    files = {}
    for name, entry in entries.items():
        text = entry.text.needed_text() if entry.text else None
        held = (each for each in entry.annotations if each.spans and len(each.label.split()) == 1)
        lines = map(_line, fresh_ids((), "T"), (_broken_at_line_ends(each, text) for each in held))
        files[f"{name}.ann"] = "".join(f"{line}\n" for line in lines)
        if text is not None:
            files[f"{name}.txt"] = text
    return files


def _rate(file: SourceFile) -> float:
    if _FIRST_SPAN.search(file.sample):
        return 0.9
    return 0.85 if file.suffix == ".ann" else 0


FORMAT = Format(
    "brat", "brat", _rate, BratReader, _create, "brat's labels hold no spaces. --label-map can rename them."
)
