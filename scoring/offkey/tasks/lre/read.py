"""Keys and submit files, line by line. Names are compared in lower case."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from functools import partial
from itertools import chain, dropwhile, islice, product
from statistics import mode
from typing import NamedTuple
from unicodedata import normalize

from offkey.files.source import SourceFile
from offkey.files.table import decimal_number
from offkey.files.text import split_lines
from offkey.model import OffkeyError, Problem, Severity
from offkey.model.wording import counted, listed
from offkey.tasks.lre.languages import CONDITIONS, DURATIONS, GENERAL, OUT_OF_SET, TARGETS, class_of, language_of

_MOST_ERRORS = 20
_MOST_HEADINGS = 5
_MOST_LANGUAGES = 200
_HEADER_WORD = re.compile("^(lang(uage)?|label|class|truth|target)")
_LANGUAGE = re.compile(r"[^\W\d][\w.'-]*")
_CONDITIONS = {f"{name}{ending}": name for name in CONDITIONS for ending in ("-set", "_set")}
_DECISIONS = {"t": True, "f": False, "true": True, "false": False}
_SOUND = {each for test, targets in TARGETS.items() for each in product([test], targets, _CONDITIONS, _DECISIONS)}

Line = tuple[int, list[str]]
"""Its number and its fields."""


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


def numbered_fields(text: str) -> Iterator[Line]:
    """Fields stand between blanks or, as a spreadsheet saves them, between semicolons or commas, perhaps quoted."""
    for number, line in enumerate(split_lines(text.replace('"', "").replace("\ufeff", "")), 1):
        fields = line.split()
        if fields and ("," in fields[0] or ";" in fields[0]):
            fields = [cell.strip() for cell in line.split(";" if ";" in line else ",")]
            while fields and not fields[-1]:
                fields.pop()
        if fields and fields[0][:1] != "#":
            yield number, fields


def below_headings(lines: Iterator[Line], is_heading: Callable[[list[str]], bool]) -> Iterator[Line]:
    """Without a title and a header, if the first few lines are such."""
    top = list(islice(lines, _MOST_HEADINGS + 1))
    return chain(list(dropwhile(lambda line: is_heading(line[1]), top)) or top, lines)


def number_in(field: str) -> float:
    """With a decimal point or comma. NaN for what is not a number."""
    try:
        return math.nan if "_" in field else float(field)
    except ValueError:
        return math.nan if (number := decimal_number(field)) is None or "%" in field else number


def read_key(file: SourceFile) -> tuple[dict[str, Segment], list[Problem]]:
    segments: dict[str, Segment] = {}
    faults = Faults()
    lines = list(numbered_fields(file.text().lower()))
    width = mode([len(fields) for _, fields in lines] or [0])
    body = list(below_headings(iter(lines), partial(_is_key_heading, width)))
    # Any word may be an out-of-set language, so a heading is less sure here than in other files.
    notes = [
        Problem(Severity.NOTE, "This line is taken for a heading, not a segment.", file.label, line)
        for line, _ in lines[: len(lines) - len(body)]
    ]
    for line, fields in body:
        if fault := _key_fault(fields):
            faults.add(fault, file.label, line)
        elif earlier := segments.get(fields[0]):
            message = f"Segment {fields[0]} is repeated from line {earlier.line}, which is the one that counts."
            faults.add(message, file.label, line, fields[0])
        else:
            duration = _duration(fields)
            segments[fields[0]] = Segment(normalize("NFKC", fields[1]), duration and f"{number_in(duration):g}", line)
    if not segments:
        raise faults.nothing_read(file.label, "The key has no segments.")
    return segments, [*notes, *faults.problems, *_near_targets(segments, file.label)]


def _is_key_heading(usual_width: int, fields: list[str]) -> bool:
    if fields[-1] in DURATIONS or any(class_of(field, GENERAL) != OUT_OF_SET for field in fields[1:2]):
        return False
    return len(fields) != usual_width or bool(_key_fault(fields) or _HEADER_WORD.search(fields[1]))


def _near_targets(segments: dict[str, Segment], file: str) -> Iterator[Problem]:
    """Whatever is not a target is out of set, so a slip would otherwise pass without a word."""
    first_lines = {segment.language: segment.line for segment in reversed(segments.values())}
    outside = [language for language in first_lines if class_of(language, GENERAL) == OUT_OF_SET]
    for language in sorted(outside, key=first_lines.__getitem__)[:_MOST_LANGUAGES]:
        dialects = [language_of(language, test) for test, targets in TARGETS.items() if language in targets]
        for meant in dialects or get_close_matches(language.partition(".")[0], TARGETS[GENERAL], 1, 0.8):
            message = f"“{language}” is out of set in the general test. Should it be {meant}?"
            yield Problem(Severity.WARNING, message, file, first_lines[language])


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
    if not _LANGUAGE.fullmatch(normalize("NFC", fields[1])):
        return f"“{fields[1]}” is not a language, such as thai or chinese.wu."
    if (duration := _duration(fields)) and not math.isfinite(number_in(duration)):
        return f"The duration “{duration}” is not a number."
    return ""


def read_submit(file: SourceFile) -> tuple[dict[tuple[str, str], Answers], list[Problem]]:
    """The answers under each test and condition."""
    parts: defaultdict[tuple[str, str], Answers] = defaultdict(lambda: defaultdict(dict))
    faults = Faults()
    for line, fields in below_headings(numbered_fields(file.text().lower()), _is_submit_heading):
        score = number_in(fields[-1])
        is_sound = len(fields) == 6 and (fields[0], fields[1], fields[2], fields[4]) in _SOUND and math.isfinite(score)
        if not is_sound:
            faults.add(_submit_fault(fields), file.label, line)
            continue
        test, target, condition, segment, decision, _ = fields
        answers = parts[test, _CONDITIONS[condition]][segment]
        if target in answers:
            earlier = answers[target].line
            message = f"The {target} trial of segment {segment} is repeated from line {earlier}, which counts."
            faults.add(message, file.label, line, segment)
        else:
            answers[target] = Answer(_DECISIONS[decision], score, line)
    if not parts:
        raise faults.nothing_read(file.label, "The submit file has no trials.")
    return {part: dict(answers) for part, answers in parts.items()}, faults.problems


def _is_submit_heading(fields: list[str]) -> bool:
    return fields[0] not in TARGETS and not any(field in _CONDITIONS for field in fields[2:3])


def _submit_fault(fields: list[str]) -> str:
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
    return f"The score “{written.replace('nan', 'NaN')}” is not a finite number."
