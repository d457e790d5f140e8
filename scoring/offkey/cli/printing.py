"""Results to stdout; problems and progress to stderr."""

import json
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import islice
from typing import Any

import click

from offkey.files.output import harmless, records_as_tsv
from offkey.files.sheets import FORMATS, Sheet
from offkey.model import Code, Problem, Progress, Severity, no_progress
from offkey.model.records import Record

DONE, INPUT_HAS_ERRORS, FAILED, GATE_FAILED = 0, 1, 2, 3

_FEW_PROBLEMS, _MOST_ALIKE, _EXAMPLES = 10, 4, 3
_AT_ONCE = 1_000
_MOST_ROWS_FITTED = 500


def print_line(text: str = "") -> None:
    print(harmless(text))


def print_json(content: object) -> None:
    print(json.dumps(content, indent=2 if sys.stdout.isatty() else None))


def print_long_json(about: Record, name: str, records: Iterable[Record]) -> None:
    """With one more member, whose records are never all held at once."""
    if sys.stdout.isatty():
        print_json({**about, name: list(records)})
        return
    sys.stdout.write(json.dumps({**about, name: []}).removesuffix("]}"))
    for number, record in enumerate(records):
        sys.stdout.write(", " * bool(number) + json.dumps(record))
    print("]}")


def print_long_tsv(records: Iterable[Record]) -> None:
    """They all have the same members."""
    rest = iter(records)
    print_tsv(list(islice(rest, _AT_ONCE)))
    while batch := list(islice(rest, _AT_ONCE)):
        _write_tsv(records_as_tsv(batch).partition("\n")[2])


def print_tsv(records: Sequence[Record], header: Sequence[str] = ()) -> None:
    _write_tsv(records_as_tsv(records, header) if records or header else "")


def _write_tsv(text: str) -> None:
    sys.stdout.write(re.sub(r"[^\t\n]+", lambda cell: harmless(cell[0]), text) if sys.stdout.isatty() else text)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], alignment: str) -> None:
    """`alignment` has a < or > for each column."""
    from rich.cells import cell_len

    lines = [[harmless(cell) for cell in row] for row in (header, *rows)]
    if sys.stdout.isatty() and len(lines) <= _MOST_ROWS_FITTED:
        _print_fitted(lines, alignment)
        return
    # A pipe has no width to fit, and Rich would take a minute to lay out a corpus's judgments.
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, alignment, widths, strict=True)
        print("  ".join(f"{cell:{side}{width - cell_len(cell) + len(cell)}}" for cell, side, width in cells).rstrip())


def print_sheet(sheet: Sheet[Any], output_format: str = "table") -> None:
    if output_format == "table":
        print_table(sheet.header, sheet.rows, "".join(sheet.alignment("<", ">")))
        return
    for line in FORMATS[output_format](sheet).split("\n")[:-1]:
        print("\t".join(map(harmless, line.split("\t"))))


def print_paragraph(text: str) -> None:
    print(click.wrap_text(harmless(text), 110))


def _print_fitted(lines: Sequence[Sequence[str]], alignment: str) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(box=None, pad_edge=False)
    for title, side in zip(lines[0], alignment, strict=True):
        table.add_column(title, justify="left" if side == "<" else "right", overflow="fold")
    for line in lines[1:]:
        table.add_row(*line)
    # Users' text stays text.
    Console(markup=False, emoji=False, highlight=False).print(table)


def status_of(problems: Iterable[Problem]) -> int:
    return INPUT_HAS_ERRORS if any(problem.severity is Severity.ERROR for problem in problems) else DONE


def report(problems: Sequence[Problem]) -> int:
    """Print problems, and give the exit status that they call for."""
    sys.stdout.flush()
    for problem in problems:
        print(harmless(f"{problem.severity}: {problem}"), file=sys.stderr)
    return status_of(problems)


def gated(status: int, failures: Sequence[str]) -> int:
    for failure in failures:
        print(harmless(f"failed: {failure}"), file=sys.stderr)
    return GATE_FAILED if failures else status


def report_briefly(problems: Sequence[Problem], command: str = "score") -> int:
    """As `report`, but of many that are alike only the first few. `command` is one whose JSON has them all."""
    kinds: dict[tuple[Severity, Code], list[Problem]] = {}
    for problem in problems:
        kinds.setdefault((problem.severity, problem.code), []).append(problem)
    shown = []
    for alike in kinds.values():
        if len(alike) > _MOST_ALIKE and len(problems) > _FEW_PROBLEMS:
            rest = f"… and {len(alike) - _EXAMPLES:,} more like that. `offkey {command} --format json` lists them all."
            alike[_EXAMPLES:] = [alike[0]._replace(message=rest, file="", document="")]
        shown += alike
    return report(shown)


@contextmanager
def progress_line() -> Iterator[Progress]:
    """Shown only on a terminal, and only once the work has taken a moment."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    due = time.monotonic() + 0.5

    @cache
    def bar() -> Any:
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

        columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
        shown = Progress(
            *columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
        )
        shown.add_task("")
        return stack.enter_context(shown)

    def show(doing: str, done: int, steps: int) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + 0.1
            bar().update(0, description=harmless(doing), completed=done, total=steps, refresh=True)

    with ExitStack() as stack:
        yield show
