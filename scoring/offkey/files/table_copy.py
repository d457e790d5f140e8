"""A copy of a table with some rows changed, removed or added, and all else kept."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from offkey.files.line_editor import LineEditor
from offkey.files.table import Table, TableRow, unquoted
from offkey.model import OffkeyError

Cells: TypeAlias = Mapping[int, str | int | float]
"""Values by the index of their column."""


def changed_table(table: Table, changed: Mapping[int, Cells | None], added: Sequence[tuple[int, Cells]]) -> bytes:
    """Rows go by their `line`. None removes a row, and each added one follows the row whose line it comes with."""
    return _changed_text(table, changed, added) if table.delimiter else _changed_workbook(table, changed, added)


def _changed_text(table: Table, changed: Mapping[int, Cells | None], added: Sequence[tuple[int, Cells]]) -> bytes:
    editor = LineEditor(table.file)
    rows = {row.line: row for row in table.rows}
    uses_quoting = any(row.cells != row.written for row in table.rows)

    def last_line(row: TableRow) -> int:
        return row.line + sum(cell.count("\n") for cell in row.written)

    def spelled(written: Sequence[str], cells: Cells) -> str:
        result = [*written, *[""] * (max(cells, default=0) + 1 - len(written))]
        for index, value in cells.items():
            result[index] = spelled_cell(str(value), table.delimiter, uses_quoting)
        return table.delimiter.join(result)

    for line, cells in changed.items():
        editor.replace(line, None if cells is None else spelled(rows[line].written, cells))
        for continued in range(line + 1, last_line(rows[line]) + 1):
            editor.replace(continued, None)
    for line, cells in added:
        above = rows.get(line)
        blank = [""] * len(above.cells if above else ())
        editor.insert(last_line(above) if above else len(editor.lines), [spelled(blank, cells)])
    return editor.content()


def spelled_cell(value: str, delimiter: str, uses_quoting: bool) -> str:
    quotes_matter = delimiter != "\t" or uses_quoting or '"' in unquoted(value) != value
    if any(mark in value for mark in (delimiter, "\n", "\r")) or ('"' in value and quotes_matter):
        return '"' + value.replace('"', '""') + '"'
    return value


def _changed_workbook(table: Table, changed: Mapping[int, Cells | None], added: Sequence[tuple[int, Cells]]) -> bytes:
    from offkey.files.workbook import LONGEST_CELL, opened, put_text, saved

    with opened(table.file, to_change=True) as workbook:
        sheet = workbook[table.sheet] if table.sheet else workbook.worksheets[0]

        def fill(line: int, cells: Cells) -> None:
            for index, value in cells.items():
                cell = sheet.cell(line, index + 1)
                if not isinstance(value, str):
                    cell.value = value
                elif not put_text(cell, value):
                    message = f"A cell cannot hold more than {LONGEST_CELL:,} characters. Save the table as .tsv first."
                    raise OffkeyError(message, table.file.label, line)

        # Rows are about to move, and no program will work the formulas out again before the copy is read.
        for row in table.rows:
            for index, text in enumerate(row.cells):
                if text and sheet.cell(row.line, index + 1).data_type == "f":
                    fill(row.line, {index: int(text) if text.isdecimal() else text})
        for line, cells in changed.items():
            fill(line, cells or {})
        # Added rows go at the end, since making room in a sheet moves every cell below.
        for line, (_, cells) in enumerate(added, table.rows[-1].line + 1 if table.rows else 1):
            fill(line, cells)
        for line in sorted((line for line, cells in changed.items() if cells is None), reverse=True):
            sheet.delete_rows(line)
        return saved(workbook)
