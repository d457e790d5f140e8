"""A copy of CoNLL files, in which only the tags of the changed entities differ."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from offkey.files.line_editor import LineEditor
from offkey.files.source import SourceFile
from offkey.model import Annotation, Document, OffkeyError
from offkey.tasks.spans.changes import Changes, only_span
from offkey.tasks.spans.conll import read_conll, tag_column
from offkey.tasks.spans.content import Content, Sentence
from offkey.tasks.spans.tags import UNNAMED, chunks, is_tag

_CELL = re.compile(r"[^ \t]+")


class _Token(NamedTuple):
    start: int
    end: int
    sentence: Sentence
    line: int


def write_conll(content: Content, changes: Changes, documents: Mapping[str, Document]) -> dict[SourceFile, bytes]:
    again = Content(content.source, content.format, content.is_key, content.files)
    read_conll(again)
    # Where the units are sentences, they are all in one document.
    names = [name for name in content.units if name in documents] or list(documents)
    tokens = _tokens(again.sentences, {name: documents[name].text or "" for name in names})
    taggers = {file.label: _Tagger(file, tag_column(content, file)) for file in content.files}
    for old in changes.replaced:
        own = _tokens_of(old, tokens)
        taggers[own[0].sentence.file].clear(own)
    for new in filter(None, [*changes.replaced.values(), *changes.added]):
        own = _tokens_of(new, tokens)
        taggers[own[0].sentence.file].tag(own, new.label)
    return {file: taggers[file.label].content() for file in content.files}


def _tokens(sentences: Iterable[Sentence], texts: Mapping[str, str]) -> Mapping[str, Sequence[_Token]]:
    """Blank space aside, the tokens spell out the texts, one after another."""
    characters = ((name, match.start()) for name, text in texts.items() for match in re.finditer(r"\S", text))
    tokens = defaultdict(list)
    for sentence in sentences:
        for line, word in enumerate(sentence.words.split(" "), sentence.line):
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
        prefixes, opened = {tag[0] for tag in tags}, [is_opened for *_, is_opened in chunks(tags)]
        self._last, self._single = "LU" if prefixes & {"L", "U"} else "ES" if prefixes & {"E", "S"} else "IB"
        self._is_iob1 = self._last == "I" and 2 * sum(opened) < len(opened)
        self._joint = next((tag[1] for tag in tags if tag[1:]), "-")

    def clear(self, tokens: Sequence[_Token]) -> None:
        for line in range(tokens[0].line, tokens[-1].line + 1):
            self._set(line, "O")

    def tag(self, tokens: Sequence[_Token], label: str) -> None:
        lines = range(tokens[0].line, tokens[-1].line + 1)
        if taken := [line for line in lines if self._tags[line] != "O"]:
            message = f"CoNLL cannot hold a {label} that overlaps the entity here. Give a verdict that removes one."
            raise OffkeyError(message, self._file.label, taken[0])
        ending = "" if label == UNNAMED else self._joint + "_".join(label.split())
        prefixes = ["B", *"I" * (len(lines) - 2), self._last] if len(lines) > 1 else [self._single]
        before, after = (self._tags.get(line, "O") for line in (lines.start - 1, lines.stop))
        if self._is_iob1 and (before == "O" or before[1:] != ending):
            prefixes[0] = "I"
        for line, prefix in zip(lines, prefixes, strict=True):
            self._set(line, prefix + ending)
        # An entity that opens with I would otherwise run on from this one.
        if self._last == "I" and after == "I" + ending:
            self._set(lines.stop, "B" + ending)

    def content(self) -> bytes:
        for number in self._changed:
            cell = self._cells[number]
            self._editor.replace(number, cell.string[: cell.start()] + self._tags[number] + cell.string[cell.end() :])
        return self._editor.content()

    def _set(self, line: int, tag: str) -> None:
        self._tags[line] = tag
        self._changed.add(line)
