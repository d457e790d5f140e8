"""A template file's lines, gathered into objects and slots."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from offkey.formats.muc.sgml import plain_name
from offkey.model import Code, Problem

_NAME = r"<(\w+)-([^\s<>]+)-([0-9]+)>"
_POINTER = re.compile(_NAME)
_HEADER = re.compile(_NAME + r"\s*:=")
_SLOT = re.compile(r"([A-Za-z]\w*)\s*:(.*)")
_QUOTES = {'"': '"', "'": "'", "“": "”"}


class Name(NamedTuple):
    label: str
    document: str
    number: str

    def __str__(self) -> str:
        return f"<{self.label}-{self.document}-{self.number}>"


@dataclass(slots=True)
class WrittenSlot:
    lines: list[int] = field(compare=False)
    optional: bool = False
    alternatives: list[list[str | Name]] = field(default_factory=lambda: [[]])


@dataclass(slots=True)
class WrittenObject:
    name: Name
    line: int
    slots: dict[str, WrittenSlot] = field(default_factory=dict)
    lines: list[int] = field(default_factory=list)
    """All that belong to it, without comments and blank lines."""


def written_objects(lines: Sequence[str], file: str, problems: list[Problem]) -> list[WrittenObject]:
    reader = _Reader(file, problems)
    for number, line in enumerate(lines, 1):
        if line.strip() and line[0] not in "#;":
            reader.read(number, line)
    return reader.objects


def _name(match: re.Match[str]) -> Name:
    return Name(match[1].upper(), plain_name(match[2]), match[3])


class _Reader:
    def __init__(self, file: str, problems: list[Problem]) -> None:
        self.objects: list[WrittenObject] = []
        self._file = file
        self._problems = problems
        self._object: WrittenObject | None = None
        self._slot: WrittenSlot | None = None
        self._is_skipping = False
        self._line = 0

    def read(self, number: int, line: str) -> None:
        self._line = number
        words = " ".join(line.split())
        if header := _HEADER.match(words):
            self._object, self._slot, self._is_skipping = WrittenObject(_name(header), number), None, False
            self.objects.append(self._object)
            self._object.lines.append(number)
            if rest := words[header.end() :]:
                self.read(number, rest)
        elif self._object is None or (words[0] == "<" and words.endswith(":=")):
            if not self._is_skipping:
                message = "A header such as “<PERSON-9403010011-1> :=” is expected. All up to the next one is skipped."
                self._report(Code.FAULTY_LINE, message)
            self._object, self._is_skipping = None, True
        else:
            self._object.lines.append(number)
            self._read_slot(self._object, words, is_indented=line[0].isspace())

    def _read_slot(self, owner: WrittenObject, words: str, is_indented: bool) -> None:
        if start := _SLOT.match(words):
            label, words = start[1].upper(), start[2].strip()
            if not is_indented:
                self._warn(f"{label} is not indented. It is read as a slot, but the MUC scorer takes it for a fill.")
            if label in owner.slots:
                self._warn(f"{label} is given twice in {owner.name}. The fills are joined.")
            self._slot = owner.slots.setdefault(label, WrittenSlot([]))
            self._slot.optional |= words.startswith("/")
        elif self._slot is None:
            self._report(Code.FAULTY_LINE, "This line is in no slot, and is skipped. A slot starts as in “ORG_NAME:”.")
            return
        elif words.startswith("/"):
            self._slot.alternatives.append([])
        self._slot.lines.append(self._line)
        if fill := self._fill(words.removeprefix("/").strip()):
            self._slot.alternatives[-1].append(fill)

    def _fill(self, words: str) -> str | Name:
        if pointer := _POINTER.fullmatch(words):
            return _name(pointer)
        if len(words) == 1:
            self._warn("This fill of one character is counted, but the MUC scorer drops it unless it is quoted.")
        elif words and _QUOTES.get(words[0]) == words[-1]:
            if re.search(r'" ?[/,]? ?"', words[1:-1]):
                self._warn("Two quoted strings on a line are one fill, as in the MUC scorer. Give each its own line.")
            return words[1:-1].strip()
        elif words.startswith('"') and words.count('"') == 1:
            self._warn("This quotation mark is never closed, so it counts as a part of the fill. A fill is one line.")
        return words

    def _warn(self, message: str) -> None:
        self._report(Code.DOUBTFUL_VALUE, message)

    def _report(self, code: Code, message: str) -> None:
        document = self._object.name.document if self._object else ""
        self._problems.append(code.problem(message, self._file, self._line, document))
