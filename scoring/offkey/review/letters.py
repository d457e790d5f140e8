"""Requests and replies as plain text: lines for people to read, and in each entry one for offkey to read back."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from offkey.files.output import harmless
from offkey.files.source import SourceFile
from offkey.files.text import split_lines
from offkey.model import Code, OffkeyError, Problem
from offkey.model.wording import counted
from offkey.review import schema
from offkey.review.decision import Change

ID, REASON, SITE, TASK = "Id", "Reason", "Site", "Task"
_DATA = "For offkey"
_WIDTH = 14
_QUOTING = re.compile(r"^(?:> ?)+")
_ENTRY = re.compile(r"Request \d+\s*$")
_HEADED = re.compile(r"\s{0,4}([A-Z][a-z]+(?: [a-z]+)?):(?:\s+|$)(.*)")


class Entry(NamedTuple):
    lines: Mapping[str, str]
    """By heading. Those that are empty are not written."""
    unit: str
    change: Change
    line: int | None = None


class Letter(NamedTuple):
    head: Mapping[str, str]
    entries: Sequence[Entry]
    problems: Sequence[Problem]


def letter_text(opening: Iterable[str], entries: Iterable[Entry]) -> str:
    lines = list(opening)
    for number, entry in enumerate(entries, 1):
        # With no blank in it, the line can be put together again however a mailer has folded it.
        data = json.dumps([entry.unit, schema.change_record(entry.change)], separators=(",", ":")).replace(
            " ", r"\u0020"
        )
        lines += ["", f"Request {number}"]
        parts = {**entry.lines, _DATA: data}
        lines += [f"  {name + ':':{_WIDTH}}{' '.join(text.splitlines())}" for name, text in parts.items() if text]
    return "".join(harmless(line) + "\n" for line in lines)


def read_letter(file: SourceFile, heading: re.Pattern[str], kind: str) -> Letter:
    text = file.text()
    announced = heading.search(text)
    if announced is None:
        raise OffkeyError(f"This is not a file of {kind} that offkey wrote.", file.label)
    (_, head), *blocks = _blocks(text)
    if blocks and not any(_DATA in lines for _, lines in blocks):
        message = f"These {kind} have no “{_DATA}” lines, so they can be read only by eye. Have them exported again."
        raise OffkeyError(message, file.label)
    entries, problems = [], []
    for number, lines in blocks:
        try:
            unit, record = json.loads("".join(lines[_DATA].split()))
            entries.append(Entry(lines, schema.checked(unit, str), schema.change_from(record), number))
        except schema.DAMAGE:
            message = f"The “{_DATA}” line of this request is missing or damaged, so it is left out."
            problems.append(Code.NOT_HEARD.problem(message, file.label, number))
    if (expected := int(announced[1].replace(",", ""))) != len(blocks):
        message = f"It announces {counted(expected, 'request')}, and holds {len(blocks):,}."
        problems.append(Code.UNANSWERED.problem(message, file.label))
    return Letter(head, entries, problems)


def _blocks(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """What stands before the first entry, and then each entry, with the line at which it starts."""
    start, lines, last = 1, dict[str, str](), ""
    for number, quoted in enumerate(split_lines(text), 1):
        line = _QUOTING.sub("", quoted)
        if _ENTRY.match(line.strip()):
            yield start, lines
            start, lines, last = number, {}, ""
        elif (headed := _HEADED.match(line)) and headed[1] not in lines:
            last = headed[1]
            lines[last] = headed[2].strip()
        elif not line.strip() or start == 1:
            last = ""
        elif last:
            lines[last] = f"{lines[last]} {line.strip()}".strip()
    yield start, lines
