"""A table, from text with tabs, commas or semicolons, or from a workbook. Every cell is a string.

`read_table` gives the rows, `columns.find_columns` says which column is which, and `table_copy` writes changes back.
"""

import math
import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import compress, count, islice, repeat
from typing import NamedTuple, overload

from offkey.files import limits
from offkey.files.source import SourceFile
from offkey.files.text import split_lines
from offkey.model import Code, OffkeyError, Problem
from offkey.model.annotation import new_tuple
from offkey.model.wording import listed

_SAMPLED_LINES = 60
_MOST_LINES_IN_A_ROW = 200
_QUOTED = r'"[^"]*(?:""[^"]*)*"'
_WHOLLY_QUOTED = re.compile(_QUOTED)
_NEEDS_QUOTES = re.compile('["\t\n,;]')
_GROUPED_DIGITS = re.compile(r"-?[1-9]\d{0,2}([,.' \u00a0\u202f])\d{3}(?:\1\d{3})*")


class TableRow(NamedTuple):
    line: int
    """From 1. In a workbook, the row's number."""
    cells: list[str]
    """Unquoted but not trimmed. A row may be shorter or longer than its neighbours."""
    written: list[str]
    """The cells as the file spells them, quotation marks included."""

    def cell(self, index: int | None) -> str:
        """Trimmed; empty for a column that the row or the table lacks."""
        return self.cells[index].strip() if index is not None and index < len(self.cells) else ""


class TableRows(Sequence[TableRow]):
    """A line that needs only splitting is split when it is looked at, since its cells take five times the room."""

    def __init__(self, lines: Sequence[int] = (), held: Sequence[str | TableRow] = (), delimiter: str = "") -> None:
        self.lines = lines
        self._held = held
        self._delimiter = delimiter

    @classmethod
    def of(cls, rows: Sequence[TableRow]) -> "TableRows":
        return cls([row.line for row in rows], rows)

    def __len__(self) -> int:
        return len(self._held)

    def __iter__(self) -> Iterator[TableRow]:
        return map(self._row, self.lines, self._held)

    @overload
    def __getitem__(self, index: int) -> TableRow: ...

    @overload
    def __getitem__(self, index: slice) -> "TableRows": ...

    def __getitem__(self, index: int | slice) -> "TableRow | TableRows":
        if isinstance(index, slice):
            return TableRows(self.lines[index], self._held[index], self._delimiter)
        return self._row(self.lines[index], self._held[index])

    def cells(self) -> Iterator[list[str]]:
        return (each.split(self._delimiter) if isinstance(each, str) else each.cells for each in self._held)

    def column(self, index: int) -> list[str]:
        """Not trimmed."""
        delimiter = self._delimiter
        rows = (each.split(delimiter, index + 1) if isinstance(each, str) else each.cells for each in self._held)
        return [cells[index] if index < len(cells) else "" for cells in rows]

    def width(self) -> int:
        delimiter = self._delimiter
        return max(
            (each.count(delimiter) + 1 if isinstance(each, str) else len(each.cells) for each in self._held), default=0
        )

    @property
    def has_quoting(self) -> bool:
        return any(not isinstance(each, str) and each.cells != each.written for each in self._held)

    def without(self, unwanted: Sequence[list[str]]) -> "TableRows":
        """Less the rows with just these cells."""
        lines = set(map(self._delimiter.join, unwanted))
        kept = [each not in lines if isinstance(each, str) else each.cells not in unwanted for each in self._held]
        if all(kept):
            return self
        return TableRows(array("q", compress(self.lines, kept)), list(compress(self._held, kept)), self._delimiter)

    def _row(self, line: int, held: str | TableRow) -> TableRow:
        return (
            new_tuple(TableRow, (line, cells := held.split(self._delimiter), cells)) if isinstance(held, str) else held
        )


class Table(NamedTuple):
    file: SourceFile
    rows: TableRows
    """All that are not blank, title and header included."""
    delimiter: str = ""
    """Empty for a workbook."""
    sheet: str = ""
    other_sheets: tuple[str, ...] = ()
    """Those of a workbook that hold something, but were not read."""

    @property
    def problems(self) -> list[Problem]:
        if not self.other_sheets:
            return []
        message = f"The sheet “{self.sheet}” is read, and not {listed(self.other_sheets)}."
        return [Code.OTHER_SHEETS.problem(message, self.file.label)]


def read_table(
    file: SourceFile, *, quoting: bool = True, suits: Callable[[Table], object] = bool, presuming: bool = False
) -> Table:
    """Of a workbook's sheets that are not hidden, the first that `suits` is read, or else the first.

    Between tabs, quotation marks are often part of the text, so they are removed only where a writer would have had to
    add them. With `quoting` off they are always kept there.
    """
    if is_workbook(file):
        shown, hidden = _sheets(file)
        sheets = shown or hidden or [Table(file, TableRows())]
        chosen = next(filter(suits, sheets), sheets[0])
        return chosen._replace(other_sheets=tuple(each.sheet for each in (*shown, *hidden) if each is not chosen))
    return parse_table(file, file.decoded(presuming).text, quoting=quoting)


def sample_tables(file: SourceFile) -> list[Table]:
    """The first rows of a file, or of each of its sheets, good only for recognising its format. Never raises."""
    if not is_workbook(file):
        return [parse_table(file, "\n".join(split_lines(file.sample)[:_SAMPLED_LINES]))]
    try:
        shown, hidden = _sheets(file, _SAMPLED_LINES)
        return shown or hidden
    except OffkeyError:
        return []


def sample_text(file: SourceFile) -> str:
    """As `file.sample`, but a workbook gives its first rows with tabs between the cells."""
    if not is_workbook(file):
        return file.sample
    return "\n".join("\t".join(row.cells) for table in sample_tables(file)[:1] for row in table.rows)


def _sheets(file: SourceFile, last_row: int | None = None) -> tuple[list[Table], list[Table]]:
    """Of those that hold something, the shown and the hidden."""
    from offkey.files.workbook import read_sheets

    sheets: tuple[list[Table], list[Table]] = [], []
    for name, is_hidden, rows in read_sheets(file, last_row):
        if rows:
            sheets[is_hidden].append(
                Table(file, TableRows.of([TableRow(line, cells, cells) for line, cells in rows]), sheet=name)
            )
    return sheets


def parse_table(file: SourceFile, text: str, *, quoting: bool = True) -> Table:
    """For text already at hand, such as a file's `sample`."""
    limits.refuse_many_lines(file.label, text)
    lines = split_lines(text)
    if lines and re.fullmatch('"?sep=.', lines[0].rstrip('"')):
        lines[0] = ""  # Excel's hint, which says no more than the rows do.
    delimiter, width = _shape(lines)
    if '"' in text and (quoting or delimiter != "\t"):
        numbers, held = array("q"), []
        for number, row in _quoted_rows(lines, delimiter, width):
            numbers.append(number)
            held.append(row)
        return Table(file, TableRows(numbers, held, delimiter), delimiter)
    filled = list(map(bool, map(str.strip, lines, repeat(f"{delimiter} \t\u00a0"))))
    numbers = array("q", compress(count(1), filled))
    return Table(file, TableRows(numbers, list(compress(lines, filled)), delimiter), delimiter)


def is_workbook(file: SourceFile) -> bool:
    return file.suffix in (".xlsx", ".xlsm", ".xls", ".ods")


def unquoted(cell: str) -> str:
    """What a cell holds, if the quotation marks around it are CSV's."""
    return cell[1:-1].replace('""', '"') if _WHOLLY_QUOTED.fullmatch(cell) else cell


def whole_number(cell: str) -> int | None:
    """Also `12.0` and `1,234`, as spreadsheets write them. `1.000` could be one or a thousand, so it is neither."""
    if cell.isdecimal() and len(cell) < 19:
        return int(cell)
    cell = cell.strip()
    if len(cell) < 19 and _GROUPED_DIGITS.fullmatch(cell):
        return None if re.fullmatch(r"-?\d+[.,]000", cell) else int(re.sub(r"[^-\d]", "", cell))
    number = None if "%" in cell else decimal_number(cell)
    return int(number) if number is not None and number.is_integer() and abs(number) < 1e15 else None


def decimal_number(cell: str) -> float | None:
    """With a decimal point or comma, or as a percentage. Never infinite or NaN."""
    try:
        number = float(cell)
    except ValueError:
        digits = cell.strip().replace(",", ".").replace("\u2212", "-")
        try:
            number = float(digits[:-1]) / 100 if digits.endswith("%") else float(digits)
        except ValueError:
            return None
    return number if math.isfinite(number) and "_" not in cell else None


def _shape(lines: Sequence[str]) -> tuple[str, int]:
    """The delimiter that splits the most lines alike, and into how many cells. Tabs seldom occur by chance."""
    sample = list(islice(filter(str.strip, lines), _SAMPLED_LINES))
    if sum("\t" in line.strip(" ") for line in sample) * 2 >= len(sample) > 0:
        return "\t", Counter(line.count("\t") + 1 for line in sample if "\t" in line).most_common(1)[0][0]
    bare = [_WHOLLY_QUOTED.sub("", line) for line in sample]
    shapes = [
        (number, delimiter != ",", width, delimiter)
        for delimiter in "\t;,"
        for width, number in Counter(line.count(delimiter) + 1 for line in bare if delimiter in line).items()
    ]
    _, _, width, delimiter = max(
        shapes, key=lambda shape: (shape[0], shape[2] > 2, *shape[1:]), default=(0, 0, 1, "\t")
    )
    return delimiter, width


@cache
def _cell_pattern(delimiter: str) -> re.Pattern[str]:
    padding = "" if delimiter == "\t" else " *"
    return re.compile(f"(?:^|{delimiter})({padding}{_QUOTED}{padding}(?={delimiter}|\\Z)|[^{delimiter}]*)")


def _split(text: str, delimiter: str) -> list[str]:
    cells: list[str] = _cell_pattern(delimiter).findall(" " + text if text.startswith(delimiter) else text)
    return ["", *cells[1:]] if text.startswith(delimiter) else cells


def _quoted_rows(lines: Sequence[str], delimiter: str, width: int) -> Iterator[tuple[int, str | TableRow]]:
    first_cells = [line.partition(delimiter)[0] for line in lines[:_SAMPLED_LINES] if delimiter in line]
    always = delimiter != "\t" or sum(cell.startswith('"') for cell in first_cells) * 2 > len(first_cells)
    index = 0
    while index < len(lines):
        line, length = lines[index], 1
        cells = written = line.split(delimiter)
        if '"' in line:
            written, length = _record(lines, index, delimiter, width)
            cells = [_value(cell, delimiter, always) for cell in written]
        if any(map(str.strip, cells)):
            yield index + 1, TableRow(index + 1, cells, written) if '"' in line else line
        index += length


def _value(cell: str, delimiter: str, always: bool) -> str:
    bare = cell if delimiter == "\t" else cell.strip(" ")
    inner = unquoted(bare)
    return inner if inner != bare and (always or _NEEDS_QUOTES.search(inner)) else cell


def _record(lines: Sequence[str], index: int, delimiter: str, width: int) -> tuple[list[str], int]:
    """The cells of the row that starts at a line, and how many lines it takes. A stray quote swallows no row."""
    text = lines[index]
    alone = _split(text, delimiter)
    if delimiter == "\t" and len(alone) < width == text.count("\t") + 1:
        return text.split("\t"), 1
    if not any(cell.lstrip(" ").startswith('"') and cell.count('"') % 2 for cell in alone):
        return alone, 1
    for length, line in enumerate(lines[index + 1 : index + _MOST_LINES_IN_A_ROW], 2):
        if delimiter == "\t" and line.count("\t") + 1 >= width and not _closes_first_cell(line):
            break
        text += "\n" + line
        if text.count('"') % 2 == 0:
            cells = _split(text, delimiter)
            whole = all("\n" not in cell or _WHOLLY_QUOTED.fullmatch(cell.strip(" ")) for cell in cells)
            return (cells, length) if whole else (alone, 1)
    return alone, 1


def _closes_first_cell(line: str) -> bool:
    first = line.partition("\t")[0]
    return first.endswith('"') and first.count('"') % 2 == 1
