"""Excel workbooks, read and written."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from typing import TYPE_CHECKING, Any

from offkey.files import limits
from offkey.files.source import SourceFile
from offkey.model import OffkeyError

if TYPE_CHECKING:
    from openpyxl import Workbook
    from openpyxl.cell.cell import Cell, MergedCell

LONGEST_CELL = 32_767
LAST_ROW = 1_048_576
# A workbook spells what XML cannot hold, and a carriage return, as _x000D_ (ECMA-376, ST_Xstring).
_TO_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPE = re.compile("_x(00[01][0-9A-F]|FFF[EF])_", re.IGNORECASE)


@contextmanager
def opened(file: SourceFile, *, to_change: bool = False) -> Iterator[Workbook]:
    """To read, formulas give their last values. To change, they stay formulas."""
    from openpyxl import load_workbook

    if file.suffix in (".xls", ".ods"):
        raise OffkeyError("This kind of workbook cannot be read. Save it as .xlsx or .csv.", file.label)
    stream = io.BytesIO(file.read())
    try:
        with zipfile.ZipFile(stream) as archive:
            if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
                raise limits.too_large(file.label, limits.UNPACKED_BYTES)
        with warnings.catch_warnings(action="ignore"):
            has_macros = to_change and file.suffix == ".xlsm"
            yield load_workbook(stream, read_only=not to_change, data_only=not to_change, keep_vba=has_macros)
    except OffkeyError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file, and may raise any.
        cause = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
        raise OffkeyError(f"It cannot be read as an .xlsx workbook: {cause}.", file.label) from None


def read_sheets(file: SourceFile, last_row: int | None = None) -> list[tuple[str, bool, list[tuple[int, list[str]]]]]:
    """Each sheet's name, whether it is hidden, and the number and cells of each row that is not blank."""
    sheets = []
    with opened(file) as workbook:
        for sheet in workbook.worksheets:
            # Some programs record the wrong extent, which would hide rows.
            sheet.reset_dimensions()
            numbered = zip(range(1, (last_row or LAST_ROW) + 1), sheet.iter_rows(values_only=True), strict=False)
            rows = [(number, list(map(_unescaped, values))) for number, values in numbered if values]
            filled = [row for row in rows if any(map(str.strip, row[1]))]
            sheets.append((sheet.title, sheet.sheet_state != "visible", filled))
    return sheets


def has_comments(file: SourceFile) -> bool:
    if not zipfile.is_zipfile(stream := io.BytesIO(file.read())):
        return False
    with zipfile.ZipFile(stream) as archive:
        return any("comment" in name.lower() for name in archive.namelist())


def put_text(cell: Cell | MergedCell, text: str) -> bool:
    """As text, never as a formula. Says whether all of it fitted."""
    spelled = _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    cell.value, cell.data_type = spelled[:LONGEST_CELL], "s"
    return len(spelled) <= LONGEST_CELL


def saved(workbook: Workbook) -> bytes:
    """Made in memory. openpyxl's own `save` puts each sheet in a temporary file, and leaves it there if that fails."""
    from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
    from openpyxl.worksheet._writer import WorksheetWriter
    from openpyxl.writer.excel import ExcelWriter

    class Writer(ExcelWriter):
        def write_worksheet(self, sheet: Any) -> None:
            sheet._drawing = SpreadsheetDrawing()
            sheet._drawing.charts, sheet._drawing.images = sheet._charts, sheet._images
            writer: Any = WorksheetWriter(sheet, io.BytesIO())
            writer.write()
            sheet._rels = writer._rels
            archive.writestr(sheet.path[1:], writer.out.getvalue())
            self.manifest.append(sheet)

    stream = io.BytesIO()
    archive = zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED)
    Writer(workbook, archive).save()
    return stream.getvalue()


def _unescaped(value: object) -> str:
    text = cell_text(value)
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text


def cell_text(value: object) -> str:
    """A value of a workbook or a frame, as it would be typed."""
    if isinstance(value, float):
        return "" if value != value else str(int(value) if value.is_integer() else value)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)
