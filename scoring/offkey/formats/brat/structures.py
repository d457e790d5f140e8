"""The lines that refer to others: relations, events, attributes, normalizations and equivalences."""

import re
from collections.abc import Sequence
from sys import intern
from typing import TypeAlias

from offkey.files import limits
from offkey.formats.format import Ledger
from offkey.model import Annotation, Code, Field
from offkey.model.schemes.spans import CONCEPT
from offkey.model.schemes.structures import TARGET, TRIGGER, VALUE, chain_fields, relation_fields

OTHER_LINE = re.compile(r"(?:[REAMN]\w*\d\w*|\*|#\w*)\s")
_USUAL_RELATION = re.compile(r"(R\d+)\t(\S+) Arg1:(T\d+) Arg2:(T\d+)\s*")
_FORMS = {
    "R": "R1 TYPE Arg1:T1 Arg2:T2",
    "E": "E1 TYPE:T1 ROLE:T2",
    "A": "A1 NAME T1 VALUE",
    "M": "M1 NAME E1",
    "N": "N1 Reference T1 ID",
    "*": "* TYPE T1 T2",
}

Line: TypeAlias = tuple[str, str, int]
"""Itself, its file and its number."""


class _Fault(Exception):
    """Its words say why a line cannot be read."""


def words_of(line: str) -> list[str]:
    """Its id and its body, without what follows a second tab."""
    name, body = (*line.split(None, 1), "")[:2]
    return [name, *body.partition("\t")[0].split()] if "\t" in line and " " in body.partition("\t")[0] else line.split()


def linked(spans: Sequence[Annotation], lines: Sequence[Line], document: str, ledger: Ledger) -> list[Annotation]:
    reading = _Reading(spans, lines, document)
    found = []
    for line in lines:
        if line[0][0] == "#":
            ledger.kept["note"] += 1
            continue
        try:
            found.append(reading.annotation(line))
        except _Fault as fault:
            ledger.skip_structure(str(fault), *line[1:], document)
    ledger.count(found)
    named = [each.id for each in (*spans, *found) if each.id != "*"]
    if len(set(named)) < len(named):
        message = "Two lines have the same id. Both count, and what refers to it gets the later."
        ledger.report(Code.OUR_READING, message, lines[0][1], None, document)
    return found


class _Reading:
    def __init__(self, spans: Sequence[Annotation], lines: Sequence[Line], document: str) -> None:
        self._document = document
        self._spans = {each.id: each for each in spans}
        self._lines = {line[0].split(None, 1)[0]: line for line in lines}
        self._made: dict[Line, Annotation] = {}
        self._depths: dict[Annotation, int] = {}
        self._open: dict[Line, None] = {}

    def annotation(self, line: Line) -> Annotation:
        text, file, number = line
        if line in self._made:
            return self._made[line]
        if match := _USUAL_RELATION.fullmatch(text):
            name, label, fields = match[1], match[2], relation_fields(self._named(match[3]), self._named(match[4]))
        else:
            if line in self._open:
                raise _Fault("The line leads back to itself, or to one that does.")
            self._open[line] = None
            try:
                name, *words = words_of(text)
                label, fields = self._said(name[0], words)
            finally:
                del self._open[line]
        made = self._made[line] = Annotation(self._document, intern(label), (), fields, name, file, number)
        if not match:
            self._depths[made] = 1 + max(self._depths.get(each, 0) for _, each in made.links)
        return made

    def _said(self, kind: str, words: Sequence[str]) -> tuple[str, tuple[Field, ...]]:
        pairs = [word.rpartition(":")[::2] for word in words]
        match kind, words:
            case "R", [label, _, _] if pairs[1][0] and pairs[2][0]:
                return label, relation_fields(self._named(pairs[1][1]), self._named(pairs[2][1]))
            case "E", [_, *_] if all(role for role, _ in pairs) and pairs[0][1][:1] == "T":
                roles = [TRIGGER, *(role for role, _ in pairs[1:])]
                return pairs[0][0], tuple(
                    (role, self._named(name)) for role, (_, name) in zip(roles, pairs, strict=True)
                )
            case "A" | "M", [label, target, *value]:
                return label, ((TARGET, self._named(target)), *([(VALUE, " ".join(value))] if value else []))
            case "N", [_, target, concept, *_]:
                return self._named(target).label, ((TARGET, self._named(target)), (CONCEPT, concept))
            case "*", [label, _, _, *_]:
                return label, chain_fields(map(self._named, dict.fromkeys(words[1:])))
        raise _Fault(f"The line is not of the form “{_FORMS[kind]}”.")

    def _named(self, name: str) -> Annotation:
        if name in self._spans:
            return self._spans[name]
        if name not in self._lines or name[0] not in "ER":
            raise _Fault(f"The line refers to {name}, or to one that does, and there is no such span or event.")
        found = None if len(self._open) > limits.LINK_DEPTH else self.annotation(self._lines[name])
        if found is None or self._depths.get(found, 0) >= limits.LINK_DEPTH:
            raise _Fault(f"Events are nested more than {limits.LINK_DEPTH} deep, which is the limit.")
        return found
