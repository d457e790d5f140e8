"""Keys and submit files, line by line. Names are compared in lower case."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from offkey.files.source import SourceFile
from offkey.files.text import split_lines
from offkey.model import OffkeyError, Problem, Severity
from offkey.model.wording import counted, listed
from offkey.tasks.lre.languages import CONDITIONS, TARGETS

_MOST_ERRORS = 20
_LANGUAGE = re.compile(r"[^\W\d][\w.'-]*")
_CONDITIONS = {f"{name}{ending}": name for name in CONDITIONS for ending in ("-set", "_set")}
_DECISIONS = {"t": True, "f": False}


class Segment(NamedTuple):
    language: str
    duration: str
    line: int


class Answer(NamedTuple):
    accepted: bool
    score: float
    line: int


Answers = dict[str, dict[str, Answer]]
"""By segment, then by target."""


class Faults:
    """Errors by line. A file that is wrong throughout gives its first few and a count of the rest."""

    def __init__(self) -> None:
        self._first: list[Problem] = []
        self._seen: Counter[str] = Counter()

    def add(self, message: str, file: str, line: int | None = None, segment: str = "") -> None:
        self._seen[file] += 1
        if self._seen[file] <= _MOST_ERRORS:
            self._first.append(Problem(Severity.ERROR, message, file, line, segment))

    @property
    def problems(self) -> list[Problem]:
        return self._first + [
            Problem(Severity.ERROR, f"This file has {counted(seen - _MOST_ERRORS, 'more error')}.", file)
            for file, seen in self._seen.items()
            if seen > _MOST_ERRORS
        ]

    def nothing_read(self, file: str, if_empty: str) -> OffkeyError:
        if not self._first:
            return OffkeyError(if_empty, file)
        return OffkeyError(f"{self._first[0].message} No other line can be read either.", file, self._first[0].line)


def numbered_fields(text: str) -> Iterator[tuple[int, list[str]]]:
    """Fields stand between blanks or, as a spreadsheet saves them, between semicolons or commas."""
    for number, line in enumerate(split_lines(text.lower()), 1):
        fields = line.split()
        if fields and ("," in fields[0] or ";" in fields[0]):
            fields = [cell.strip(' \t"') for cell in line.split(";" if ";" in line else ",")]
            while fields and not fields[-1]:
                fields.pop()
        if fields and not fields[0].startswith("#"):
            yield number, fields


def number_in(field: str) -> float:
    """NaN for what is not a number."""
    try:
        return math.nan if "_" in field else float(field)
    except ValueError:
        return math.nan


def read_key(file: SourceFile) -> tuple[dict[str, Segment], list[Problem]]:
    segments: dict[str, Segment] = {}
    faults = Faults()
    for line, fields in numbered_fields(file.text()):
        if fault := _key_fault(fields):
            faults.add(fault, file.label, line)
        elif earlier := segments.get(fields[0]):
            message = f"Segment {fields[0]} is repeated from line {earlier.line}, which is the one that counts."
            faults.add(message, file.label, line, fields[0])
        else:
            duration = _duration(fields)
            segments[fields[0]] = Segment(fields[1], duration and f"{float(duration):g}", line)
    if not segments:
        raise faults.nothing_read(file.label, "The key has no segments.")
    return segments, faults.problems


def _duration(fields: list[str]) -> str:
    return fields[5 if len(fields) > 5 else 2].strip("-") if len(fields) > 2 else ""


def _key_fault(fields: list[str]) -> str:
    if len(fields) > 2 and fields[2] in _CONDITIONS:
        return "This is a line of a submit file. Give the key first, and the submit file after it."
    if len(fields) in (1, 4, 5):
        return (
            f"The line has {counted(len(fields), 'field')}. A key has the segment, its language and perhaps its "
            "duration, which is the third field of three or the sixth of six."
        )
    if not _LANGUAGE.fullmatch(fields[1]):
        return f"“{fields[1]}” is not a language, such as thai or chinese.wu."
    if (duration := _duration(fields)) and not math.isfinite(number_in(duration)):
        return f"The duration “{duration}” is not a number. If this line is a heading, start it with #."
    return ""


def read_submit(file: SourceFile) -> tuple[dict[tuple[str, str], Answers], list[Problem]]:
    """The answers under each test and condition."""
    parts: dict[tuple[str, str], Answers] = {}
    faults = Faults()
    for line, fields in numbered_fields(file.text()):
        score = number_in(fields[-1])
        if fault := _submit_fault(fields, score):
            faults.add(fault, file.label, line)
            continue
        test, target, condition, segment, decision, _ = fields
        answers = parts.setdefault((test, _CONDITIONS[condition]), {}).setdefault(segment, {})
        if earlier := answers.get(target):
            message = f"The {target} trial of segment {segment} is repeated from line {earlier.line}, which counts."
            faults.add(message, file.label, line, segment)
        else:
            answers[target] = Answer(_DECISIONS[decision], score, line)
    if not parts:
        raise faults.nothing_read(file.label, "The submit file has no trials.")
    return parts, faults.problems


def _submit_fault(fields: list[str], score: float) -> str:
    if len(fields) != 6:
        return (
            f"The line has {counted(len(fields), 'field')}. "
            "A trial has six: test, target, condition, segment, decision and score."
        )
    test, target, condition, _, decision, written = fields
    if test not in TARGETS:
        return f"“{test}” is not a test. The tests are {listed(list(TARGETS), 6)}."
    if target not in TARGETS[test]:
        return f"“{target}” is not a target of {test}, which has {listed(TARGETS[test], 14)}."
    if condition not in _CONDITIONS:
        return f"The condition “{condition}” is neither closed-set nor open-set."
    if decision not in _DECISIONS:
        return f"The decision “{decision}” is neither T nor F."
    if not math.isfinite(score):
        return f"The score “{written}” is not a finite number, written with a decimal point."
    return ""
