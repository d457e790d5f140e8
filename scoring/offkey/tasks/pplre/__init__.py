"""PPLRE: an organism's protein is in a location. It is our reading, as the project's scorer could not be had."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType

from offkey.files.columns import COLUMN_OPTIONS
from offkey.files.source import Source, SourceFile
from offkey.files.table import decimal_number, sample_tables, whole_number
from offkey.model import Document, Edits, OffkeyError, Option, Side
from offkey.tasks.task import Reading, Request, Task

_MOST_FILES = 6
_LIKE_A_KEY, _LIKE_PREDICTIONS = 1, 0.95


class Pplre(Task):
    name = "pplre"
    title = "PPLRE"
    options = (
        Option(
            "method",
            "choice",
            "How to match: 0 and 1 take part of a name, 2 and 3 need all of it; 1 and 3 need the right sentence.",
            "1",
            ("0", "1", "2", "3"),
        ),
        Option("threshold", "number", "Score only predictions whose confidence is above this."),
        Option("with", "path", "The other half (PL or PO), to join with the run into ternary relations."),
        Option("relation", "choice", "What the run predicts, if its file's name does not say.", None, ("PL", "PO")),
        *COLUMN_OPTIONS,
    )
    tools = MappingProxyType({name: f"offkey.tasks.pplre.{name}" for name in ("binary_eva", "ternary_eva")})

    def recognise(self, source: Source) -> float:
        return max(map(_rate, source.files), default=0) if len(source.files) <= _MOST_FILES else 0

    def read(self, request: Request) -> Reading:
        from offkey.tasks.pplre.sides import read_sides

        if request.key and self.recognise(request.key) == _LIKE_PREDICTIONS:
            raise OffkeyError("These are predictions. Give the key first, and the run after it.", request.key.label)
        for run in request.runs:
            if len(run.files) == 1 and _rate(run.files[0]) == _LIKE_A_KEY:
                raise OffkeyError("This is a key, but a run must be a file of PL or PO predictions.", run.label)
        return read_sides(request)

    def write(self, side: Side, edits: Edits, documents: Mapping[str, Document], target: Path) -> None:
        from offkey.tasks.pplre.amend import write_key

        write_key(side, edits, target)


def _rate(file: SourceFile) -> float:
    rows = [row for table in sample_tables(file)[:1] for row in table.rows[:30]]
    for cells in ([cell.strip(' "').lower() for cell in row.cells] for row in rows):
        if {"psid", "protein"} <= set(cells):
            return _LIKE_A_KEY if cells.count("psid") == 1 else _LIKE_PREDICTIONS
    predictions = sum(
        bool(row.cell(2))
        and row.cell(2) == row.cell(5)
        and None not in (whole_number(row.cell(3)), whole_number(row.cell(6)), decimal_number(row.cell(7)))
        and decimal_number(row.cell(4)) is None
        for row in rows
    )
    return _LIKE_PREDICTIONS * (2 * predictions >= len(rows) > 0)


TASK = Pplre()
