"""Results to stdout; problems and progress to stderr."""

import json
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from offkey.files.output import harmless, records_as_tsv
from offkey.model import Problem, Progress, Severity, no_progress
from offkey.model.records import Record

DONE, INPUT_HAS_ERRORS, FAILED = 0, 1, 2

_FEW_PROBLEMS, _MOST_ALIKE, _EXAMPLES = 10, 4, 3
_QUOTATION = re.compile("“[^”]*”")
_PLAIN_WORD = re.compile(r"(?<!\S)([a-z]{2,}?)s?(?=[.,:;]?(?!\S))")


def print_line(text: str = "") -> None:
    print(harmless(text))


def print_json(content: object) -> None:
    print(json.dumps(content, indent=2 if sys.stdout.isatty() else None))


def print_tsv(records: Sequence[Record], header: Sequence[str] = ()) -> None:
    text = records_as_tsv(records, header) if records or header else ""
    sys.stdout.write(re.sub(r"[^\t\n]+", lambda cell: harmless(cell[0]), text) if sys.stdout.isatty() else text)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], alignment: str) -> None:
    """`alignment` has a < or > for each column."""
    lines = [[harmless(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, alignment, widths, strict=True)
        print("  ".join(f"{cell:{side}{width}}" for cell, side, width in cells).rstrip())


def status_of(problems: Iterable[Problem]) -> int:
    return INPUT_HAS_ERRORS if any(problem.severity is Severity.ERROR for problem in problems) else DONE


def report(problems: Sequence[Problem]) -> int:
    """Print problems, and give the exit status that they call for."""
    sys.stdout.flush()
    for problem in problems:
        print(harmless(f"{problem.severity}: {problem}"), file=sys.stderr)
    return status_of(problems)


def report_briefly(problems: Sequence[Problem], command: str = "score") -> int:
    """As `report`, but of many that are alike only the first few. `command` is one whose JSON has them all."""
    kinds: dict[tuple[Severity, str], list[Problem]] = {}
    for problem in problems:
        kinds.setdefault((problem.severity, _gist(problem.message)), []).append(problem)
    shown = []
    for (severity, _), alike in kinds.items():
        if len(alike) > _MOST_ALIKE and len(problems) > _FEW_PROBLEMS:
            rest = f"… and {len(alike) - _EXAMPLES:,} more like that. `offkey {command} --format json` lists them all."
            alike[_EXAMPLES:] = [Problem(severity, rest)]
        shown += alike
    return report(shown)


def _gist(message: str) -> str:
    """Its plain words, without the names, numbers and quotations that set it apart from others of its kind."""
    return " ".join(_PLAIN_WORD.findall(_QUOTATION.sub("", message)))


@contextmanager
def progress_line() -> Iterator[Progress]:
    """Shown only on a terminal, and only once the work has taken a moment."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    due = time.monotonic() + 0.5

    def show(doing: str, done: int, steps: int) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + 0.1
            print(f"\r{harmless(doing)}: {done:,} of {steps:,}\x1b[K", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
