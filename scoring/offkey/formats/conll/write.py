"""New CoNLL files, and copies in which only the tags of the changed entities differ."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from offkey.files.line_editor import LineEditor
from offkey.files.source import SourceFile
from offkey.formats.changes import nested, only_span
from offkey.formats.conll.tags import chunks, is_tag
from offkey.formats.format import Documents, Entry, Files, Ledger, Reader, Sentence, text_of
from offkey.model import Annotation, Edits, OffkeyError, Side, Span
from offkey.model.schemes.spans import UNNAMED

_CELL = re.compile(r"[^ \t]+")
_TOKEN = re.compile(r"""\n|[.,;:!?()\[\]"“”]|[^\s.,;:!?()\[\]"“”]+""")


class _Token(NamedTuple):
    start: int
    end: int
    sentence: Sentence
    line: int


def edited(unread: Reader, columns: Mapping[SourceFile, int], side: Side, edits: Edits, documents: Documents) -> Files:
    """`unread` is a fresh reader of the side, and `columns` count from the end of a line."""
    entries = (read(Ledger()) for read in unread.documents.values())
    sentences = [sentence for entry in entries if entry for sentence in entry.sentences]
    # Where the units are sentences, they are all in one document.
    texts = {
        name: documents[name].text or "" for name in [name for name in side.units if name in documents] or documents
    }
    tokens = _tokens(sentences, texts)
    taggers = {file.label: _Tagger(file, column) for file, column in columns.items()}
    for old in edits.replaced:
        own = _tokens_of(old, tokens)
        taggers[own[0].sentence.file].clear(own)
    for new in filter(None, [*edits.replaced.values(), *(new for _, new in edits.added)]):
        own = _tokens_of(new, tokens)
        taggers[own[0].sentence.file].tag(own, new.label)
    return {file: taggers[file.label].content() for file in columns}


def create(entries: Mapping[str, Entry], ending: str) -> str:
    """In IOB2, with a sentence for each line of the text. A token ends at a space, a sign or the edge of a span."""
    lines = []
    for name, entry in entries.items():
        text, done = text_of(name, entry), 0
        lines += ["-DOCSTART-\tO", ""]
        fitting = (each for each in entry.annotations if len(each.label.split()) == 1 and _is_trim(each, text))
        for each in [*nested(fitting, may_nest=False), None]:
            start, end, _ = each.spans[0] if each else Span(len(text), len(text))
            lines += ["" if token == "\n" else f"{token}\tO" for token in _TOKEN.findall(text, done, start)]
            if each:
                words = [token for token in _TOKEN.findall(text, start, end) if token != "\n"]
                lines += [f"{word}\t{'I' if index else 'B'}-{each.label}" for index, word in enumerate(words)]
            done = end
        lines.append("")
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)) + "\n"


def _is_trim(annotation: Annotation, text: str) -> bool:
    words = (text[span.start : span.end] for span in annotation.spans)
    return all(each and each == each.strip() for each in words)


def _tokens(sentences: Iterable[Sentence], texts: Mapping[str, str]) -> Mapping[str, Sequence[_Token]]:
    """Blank space aside, the tokens spell out the texts, one after another."""
    characters = ((name, match.start()) for name, text in texts.items() for match in re.finditer(r"\S", text))
    tokens = defaultdict(list)
    for sentence in sentences:
        for line, word in zip(sentence.lines, sentence.words.split(" "), strict=True):
            if own := [each for _, each in zip("".join(word.split()), characters, strict=False)]:
                tokens[own[0][0]].append(_Token(own[0][1], own[-1][1] + 1, sentence, line))
    return tokens


def _tokens_of(annotation: Annotation, tokens: Mapping[str, Sequence[_Token]]) -> Sequence[_Token]:
    start, end, _ = only_span(annotation, "CoNLL")
    own = tokens.get(annotation.document, ())
    first, stop = (bisect_right(own, offset, key=lambda token: token.end) for offset in (start, end))
    own = own[first:stop]
    if not own or (own[0].start, own[-1].end) != (start, end) or own[0].sentence is not own[-1].sentence:
        message = f"CoNLL cannot hold the {annotation.label} at {start}–{end}: it is not whole tokens of one sentence."
        raise OffkeyError(message, document=annotation.document)
    return own


class _Tagger:
    """Writes tags in the scheme that the file uses."""

    def __init__(self, file: SourceFile, column: int) -> None:
        self._file = file
        self._editor = LineEditor(file)
        self._cells = {}
        for number, line in enumerate(self._editor.lines, 1):
            if cells := list(_CELL.finditer(line)):
                self._cells[number] = cells[max(column, -len(cells))]
        self._tags = {number: cell[0] if is_tag(cell[0]) else "O" for number, cell in self._cells.items()}
        self._changed: set[int] = set()
        tags = [self._tags.get(number, "O") for number in range(len(self._editor.lines) + 1)]
        prefixes, opened = {tag[0] for tag in tags}, [is_opened for *_, is_opened, _ in chunks(tags)]
        self._last, self._single = "LU" if prefixes & {"L", "U"} else "ES" if prefixes & {"E", "S"} else "IB"
        self._middle = "M" if "M" in prefixes else "I"
        self._is_iob1 = self._last == "I" and 2 * sum(opened) < len(opened)
        self._joint = next((tag[1] for tag in tags if tag[1:]), "-")

    def clear(self, tokens: Sequence[_Token]) -> None:
        for token in tokens:
            self._set(token.line, "O")

    def tag(self, tokens: Sequence[_Token], label: str) -> None:
        lines = [token.line for token in tokens]
        if taken := [line for line in lines if self._tags[line] != "O"]:
            message = f"CoNLL cannot hold a {label} that overlaps the entity here. Give a verdict that removes one."
            raise OffkeyError(message, self._file.label, taken[0])
        ending = "" if label == UNNAMED else self._joint + "_".join(label.split())
        prefixes = ["B", *self._middle * (len(lines) - 2), self._last] if len(lines) > 1 else [self._single]
        before, after = (self._tags.get(line, "O") for line in (lines[0] - 1, lines[-1] + 1))
        if self._is_iob1 and (before == "O" or before[1:] != ending):
            prefixes[0] = "I"
        for line, prefix in zip(lines, prefixes, strict=True):
            self._set(line, prefix + ending)
        # An entity that opens with I would otherwise run on from this one.
        if self._last == "I" and after == "I" + ending:
            self._set(lines[-1] + 1, "B" + ending)

    def content(self) -> bytes:
        for number in self._changed:
            cell = self._cells[number]
            self._editor.replace(number, cell.string[: cell.start()] + self._tags[number] + cell.string[cell.end() :])
        return self._editor.content()

    def _set(self, line: int, tag: str) -> None:
        self._tags[line] = tag
        self._changed.add(line)
