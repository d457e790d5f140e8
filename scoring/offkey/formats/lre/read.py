"""Keys and submit files, line by line. Names are compared in lower case."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import partial
from itertools import product
from statistics import mode
from typing import NamedTuple
from unicodedata import normalize

from offkey.files.source import SourceFile
from offkey.files.table import decimal_number
from offkey.formats.format import Ledger
from offkey.formats.lre.fields import below_headings, numbered_fields
from offkey.model import Code, OffkeyError, Problem
from offkey.model.schemes.lre import CONDITIONS, DURATIONS, GENERAL, OUT_OF_SET, TARGETS, class_of, language_of
from offkey.model.wording import counted, listed

_MOST_LANGUAGES = 200
_HEADER_WORD = re.compile("^(lang(uage)?|label|class|truth|target)")
_LANGUAGE = re.compile(r"[^\W\d][\w.'-]*")
_CONDITIONS = {f"{name}{ending}": name for name in CONDITIONS for ending in ("-set", "_set")}
_DECISIONS = {"t": True, "f": False, "true": True, "false": False}
_SOUND = {each for test, targets in TARGETS.items() for each in product([test], targets, _CONDITIONS, _DECISIONS)}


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


def line_error(message: str, file: SourceFile, line: int | None = None, segment: str = "") -> Problem:
    return Code.FAULTY_LINE.problem(message, file.label, line, segment)


def _nothing_read(faults: Sequence[Problem], file: SourceFile, if_empty: str) -> OffkeyError:
    if not faults:
        return OffkeyError(if_empty, file.label)
    return OffkeyError(f"{faults[0].message} No other line can be read either.", file.label, faults[0].line)


def read_key(file: SourceFile, ledger: Ledger | None = None) -> tuple[dict[str, Segment], list[Problem]]:
    segments: dict[str, Segment] = {}
    faults = []
    lines = list(numbered_fields(file, ledger))
    width = mode([len(fields) for _, fields in lines] or [0])
    body = list(below_headings(iter(lines), partial(_is_key_heading, width), ledger))
    if ledger:
        ledger.unread.update(f"column {at + 1}" for _, own in body if own[3:] for at in range(2, len(own)) if at != 5)
    # Any word may be an out-of-set language, so a heading is less sure here than in other files.
    notes = [
        Code.HEADING.problem("This line is taken for a heading, not a segment.", file.label, line)
        for line, _ in lines[: len(lines) - len(body)]
    ]
    for line, fields in body:
        if fault := _key_fault(fields):
            faults.append(line_error(fault, file, line))
        elif earlier := segments.get(fields[0]):
            message = f"Segment {fields[0]} is repeated from line {earlier.line}, which is the one that counts."
            faults.append(line_error(message, file, line, fields[0]))
        else:
            duration = _duration(fields)
            segments[fields[0]] = Segment(
                normalize("NFKC", fields[1]), duration and f"{decimal_number(duration):g}", line
            )
    if not segments:
        raise _nothing_read(faults, file, "The key has no segments.")
    return segments, [*notes, *faults, *_near_targets(segments, file.label)]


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
            yield Code.DOUBTFUL_VALUE.problem(message, file, first_lines[language])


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
    if (duration := _duration(fields)) and decimal_number(duration) is None:
        return f"The duration “{duration}” is not a number."
    return ""


def read_submit(file: SourceFile, ledger: Ledger | None = None) -> tuple[dict[tuple[str, str], Answers], list[Problem]]:
    """The answers under each test and condition."""
    parts: defaultdict[tuple[str, str], Answers] = defaultdict(lambda: defaultdict(dict))
    faults = []
    for line, fields in below_headings(numbered_fields(file, ledger), _is_submit_heading, ledger):
        score = decimal_number(fields[-1])
        if score is None or len(fields) != 6 or (fields[0], fields[1], fields[2], fields[4]) not in _SOUND:
            faults.append(line_error(_submit_fault(fields), file, line))
            continue
        test, target, condition, segment, decision, _ = fields
        answers = parts[test, _CONDITIONS[condition]][segment]
        if target in answers:
            earlier = answers[target].line
            message = f"The {target} trial of segment {segment} is repeated from line {earlier}, which counts."
            faults.append(line_error(message, file, line, segment))
        else:
            answers[target] = Answer(_DECISIONS[decision], score, line)
    if not parts:
        raise _nothing_read(faults, file, "The submit file has no trials.")
    return {part: dict(answers) for part, answers in parts.items()}, faults


def _is_submit_heading(fields: list[str]) -> bool:
    return fields[0] not in TARGETS and not any(field in _CONDITIONS for field in fields[2:3])


def _submit_fault(fields: list[str]) -> str:
    if fields[0] not in TARGETS and not _key_fault(fields) and class_of(fields[1], GENERAL) != OUT_OF_SET:
        return "This is a line of a key, but a run must be a submit file."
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
