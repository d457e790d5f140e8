"""A key's or a run's file as lines of cells, and which of the four layouts it has."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from offkey.files.source import SourceFile
from offkey.files.table import Table, TableRow, is_workbook, parse_table, read_table
from offkey.model import Code, OffkeyError, Problem
from offkey.model.schemes.kbp import CONSTRAINTS, NIL, Kind

_SLOT = re.compile(r"(?i)(\S+:)?(?:per|org|gpe):\S+")
# The format has no quoting, and fillers do hold quotation marks. Only a spreadsheet quotes in these ways.
_SAVED_BY_SPREADSHEET = re.compile(r'\t"(?:\d+-\d+[,"]|""[^\t\n]*"\t|(?:per|org):)')
_SAMPLED_LINES = 200
_MOST_HEADING_LINES = 10


class Sheet(NamedTuple):
    table: Table
    kind: Kind | None
    """None if it holds nothing but NILs, which are alike in SF and TSF."""
    lines: Sequence[TableRow]
    headings: Sequence[TableRow]
    """A title or a header above the lines."""
    comments: Sequence[TableRow]

    @property
    def label(self) -> str:
        return self.table.file.label

    def problem(self, line: int | None, message: str, code: Code = Code.FAULTY_LINE) -> Problem:
        return code.problem(message, self.label, line)


def read_sheet(file: SourceFile) -> Sheet:
    if is_workbook(file):
        table = read_table(file)
    else:
        text = file.decoded(presuming=True).text
        table = parse_table(file, text, quoting=bool(_SAVED_BY_SPREADSHEET.search(text)))
    # The first column of an assessment is never read, whatever it holds.
    comments = [row for row in table.rows if row.cells[0].startswith("#") and _kind_of(row) is not Kind.ASSESSMENTS]
    skipped = {row.line for row in comments}
    rows = [row for row in table.rows if row.line not in skipped] if skipped else table.rows
    first = next((index for index, row in enumerate(rows) if _SLOT.fullmatch(row.cell(1))), None)
    if first is None:
        cause = "No line has a slot, such as per:title, in its second column." if rows else "The file is empty."
        raise OffkeyError(cause, file.label, rows[0].line if rows else None)
    # A faulty first response must not pass for a header.
    headings = [row for row in rows[: min(first, _MOST_HEADING_LINES)] if not _has_data(row)]
    lines = [*(row for row in rows[:first] if row not in headings), *rows[first:]]
    kinds = Counter(islice(filter(None, map(_kind_of, lines)), _SAMPLED_LINES))
    return Sheet(table, kinds.most_common(1)[0][0] if kinds else None, lines, headings, comments)


def _has_data(row: TableRow) -> bool:
    return any(re.search(r"\bNIL\b|\d-\d+\s+\d+-\d", cell) or re.fullmatch(r"\d+-\d+", cell) for cell in row.cells)


def _kind_of(row: TableRow) -> Kind | None:
    slot = _SLOT.fullmatch(row.cell(1))
    if slot is None:
        return None
    if slot[1]:
        return Kind.ASSESSMENTS
    if row.cell(2) in (*CONSTRAINTS, "V", NIL):
        return Kind.TEMPORAL_2011
    if row.cell(3) in CONSTRAINTS:
        return Kind.TEMPORAL
    return None if row.cell(3) == NIL else Kind.RESPONSES
