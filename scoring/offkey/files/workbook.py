"""Excel workbooks, for `table` and `table_copy`."""

from __future__ import annotations

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from typing import TYPE_CHECKING

from offkey.files import limits
from offkey.files.source import SourceFile
from offkey.model import OffkeyError

if TYPE_CHECKING:
    from openpyxl import Workbook

_LAST_ROW = 1_048_576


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
            yield load_workbook(stream, read_only=not to_change, data_only=not to_change)
    except OffkeyError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file, and may raise any.
        cause = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
        raise OffkeyError(f"It cannot be read as an .xlsx workbook: {cause}.", file.label) from None


def read_sheets(file: SourceFile, last_row: int | None = None) -> list[tuple[str, list[tuple[int, list[str]]]]]:
    """Each sheet's name, with the number and cells of each row that is not blank."""
    sheets = []
    with opened(file) as workbook:
        for sheet in workbook.worksheets:
            # Some programs record the wrong extent, which would hide rows.
            sheet.reset_dimensions()
            numbered = zip(range(1, (last_row or _LAST_ROW) + 1), sheet.iter_rows(values_only=True), strict=False)
            rows = [(number, list(map(cell_text, values))) for number, values in numbered if values]
            sheets.append((sheet.title, [row for row in rows if any(map(str.strip, row[1]))]))
    return sheets


def cell_text(value: object) -> str:
    """A value of a workbook or a frame, as it would be typed."""
    if isinstance(value, float):
        return "" if value != value else str(int(value) if value.is_integer() else value)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)
