"""New brat files, and copies in which only the changed lines differ."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter

from offkey.files.line_editor import LineEditor
from offkey.files.source import SourceFile, new_file
from offkey.formats.brat.read import BratReader
from offkey.formats.brat.structures import OTHER_LINE, words_of
from offkey.formats.changes import Changes, following_ids, on_one_line, shared_out
from offkey.formats.format import Documents, Entry, Files
from offkey.model import Annotation, Edits, Layer, OffkeyError, Side, Span
from offkey.model.annotation import parts_of
from offkey.model.schemes.spans import CONCEPT, joins_concepts
from offkey.model.schemes.structures import VALUE, arguments_of, is_whole, layer_of, subject_of

_LINE_BREAK = re.compile(r"[\r\n]")
_WORDS_OF_A_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_LETTERS = {Layer.SPANS: "T", Layer.RELATIONS: "R", Layer.EVENTS: "E", Layer.ATTRIBUTES: "A", Layer.LINKS: "N"}
_USUAL_ROLES = ("Arg1", "Arg2")


def edited(reader: BratReader, side: Side, edits: Edits, documents: Documents) -> Files:
    written = {}
    for name, changes in shared_out(edits, attrgetter("document")).items():
        text = documents[name].text if name in documents else None
        if (files := reader.homes.get(name)) is None:
            files, beside = [_new_file(reader, name, reader.files[-1].suffix)], _new_file(reader, name, ".txt")
            if text is not None and all(each.parts != beside.parts for each in reader.source.files):
                written[beside] = text.encode(errors="replace")
        written |= _written(files, side.units.get(name, ()), changes, text)
    return written


def create(entries: Mapping[str, Entry], ending: str) -> Mapping[str, str]:
    files = {}
    for name, entry in entries.items():
        text, listed = entry.text.needed_text() if entry.text else None, set(entry.annotations)
        held = [each for each in entry.annotations if all(part in listed and _fits(part) for part in parts_of(each))]
        speller = _Speller([], text)
        speller.name(held)
        files[f"{name}.ann"] = "".join(f"{speller.line(each)}\n" for each in held)
        if text is not None:
            files[f"{name}.txt"] = text
    return files


def _fits(annotation: Annotation) -> bool:
    links, layer = len(annotation.links), layer_of(annotation)
    is_placed = bool(annotation.spans) or (links == 2 if layer is Layer.RELATIONS else links > (layer is Layer.CHAINS))
    return is_placed and is_whole(annotation) and len(annotation.label.split()) == 1


def _new_file(reader: BratReader, document: str, ending: str) -> SourceFile:
    if reader.source.is_file:
        raise OffkeyError(f"One .ann file cannot also hold the document {document}. Open its folder instead.")
    folders = () if "/" in document else reader.files[0].parts[:-1]
    return new_file(*folders, *(document + ending).split("/"))


def _written(
    files: Sequence[SourceFile], own: Sequence[Annotation], changes: Changes, text: str | None
) -> dict[SourceFile, bytes]:
    editors = {file.label: LineEditor(file) for file in files}
    speller = _Speller([line for editor in editors.values() for line in editor.lines], text, files[-1].suffix == ".a2")
    speller.ids.update((each, each.id) for each in own)
    speller.ids.update((new, old.id) for old, new in changes.replaced.items() if new)
    added = list(filter(is_whole, changes.added))
    speller.name(added)
    removed = set()
    for old, new in changes.replaced.items():
        if old.file not in editors:
            raise OffkeyError("This entity is the key's, and a copy of the run cannot change it.", old.file, old.line)
        editor, number = editors[old.file], old.line or 0
        if new is None or not is_whole(new):
            editor.replace(number, None)
            editor.lines[number - 1] = ""
            removed.add(old.id)
        elif new.spans or speller.line(new) != speller.line(old):
            editor.lines[number - 1] = speller.line(new, editor.lines[number - 1])
    while removed:
        removed = {name for editor in editors.values() for name in _remove_references(editor, removed)}
    given = {each.label for each in own if each.file == files[0].label}
    for each in added:
        editor = editors[files[0 if each.spans and each.label in given else -1].label]
        editor.insert(len(editor.lines), [speller.line(each)])
    return {file: editors[file.label].content() for file in files}


class _Speller:
    """Writes lines like those that a document has."""

    def __init__(self, lines: Sequence[str], text: str | None, is_bionlp: bool = False) -> None:
        self.ids: dict[Annotation, str] = {}
        self._text = text
        self._letters = _LETTERS | ({Layer.ATTRIBUTES: "M"} if is_bionlp else {})
        taken = defaultdict(list)
        self._roles: dict[str, Sequence[str]] = {}
        for words in (words_of(line) for line in lines if line.strip()):
            taken[words[0][0]].append(words[0])
            if words[0][0] == "R" and len(words) == 4:
                self._roles[words[1]] = [word.rpartition(":")[0] for word in words[2:]]
        self._fresh = {letter: following_ids([f"{letter}0", *taken[letter]]) for letter in self._letters.values()}

    def name(self, annotations: Iterable[Annotation]) -> None:
        for each in annotations:
            letter = self._letters.get(layer_of(each))
            self.ids[each] = next(self._fresh[letter]) if letter else "*"

    def line(self, annotation: Annotation, earlier: str = "") -> str:
        label = "_".join(annotation.label.split())
        if annotation.spans:
            spans, words = _broken_at_line_ends(annotation, self._text)
            offsets = ";".join(f"{span.start} {span.end}" for span in spans)
            return f"{self.ids[annotation]}\t{label} {offsets}\t{on_one_line(words)}"
        if joins_concepts(annotation) or not annotation.links:
            what = "a relation between concepts" if joins_concepts(annotation) else "what has no place in the text"
            raise OffkeyError(f"brat cannot hold {what}.", document=annotation.document)
        return f"{self.ids[annotation]}\t{' '.join(self._body(annotation, label, earlier))}"

    def _body(self, annotation: Annotation, label: str, earlier: str) -> Iterator[str]:
        match layer_of(annotation):
            case Layer.EVENTS:
                pairs = [(label, subject_of(annotation)), *arguments_of(annotation)]
                yield from (f"{'_'.join(role.split())}:{self._id(each)}" for role, each in pairs)
            case Layer.ATTRIBUTES:
                yield from filter(None, [label, self._id(subject_of(annotation)), str(annotation.get(VALUE) or "")])
            case Layer.LINKS:
                kind = words_of(earlier)[1] if earlier else "Reference"
                yield from (kind, self._id(subject_of(annotation)), f"{annotation.get(CONCEPT)}\t")
            case Layer.CHAINS:
                yield from (label, *(self._id(each) for _, each in annotation.links))
            case _:
                roles = self._roles.get(label, _USUAL_ROLES)
                yield label
                yield from (
                    f"{role}:{self._id(each)}" for role, (_, each) in zip(roles, annotation.links, strict=False)
                )

    def _id(self, target: Annotation) -> str:
        if target not in self.ids:
            message = f"brat cannot link to the {target.label} at {target.offsets}, which is no span of the key's."
            raise OffkeyError(message, document=target.document)
        return self.ids[target]


def _broken_at_line_ends(annotation: Annotation, text: str | None) -> tuple[Sequence[Span], str | None]:
    """brat refuses a span with a line break in it, and itself writes one as a piece for each line."""
    if not text or not any(_LINE_BREAK.search(text, start, end) for start, end, _ in annotation.spans):
        return annotation.spans, annotation.text
    lines = [found for start, end, _ in annotation.spans for found in _WORDS_OF_A_LINE.finditer(text, start, end)]
    return [Span(*found.span()) for found in lines] or annotation.spans, " ".join(found[0] for found in lines)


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
        if kept == words or not OTHER_LINE.match(line):
            continue
        survives = len(kept) > 2 if name == "*" else name.startswith("E") and kept[:1] == words[:1]
        editor.lines[index] = f"{name}\t{' '.join(kept)}{tab}{comment}" if survives else ""
        if not survives:
            editor.replace(index + 1, None)
            also_gone.add(name)
    return also_gone
