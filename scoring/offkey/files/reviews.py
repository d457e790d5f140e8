"""Telling a review, and a table that one exported, from other files."""

import os
from pathlib import Path

from offkey.files.source import file_at
from offkey.files.table import sample_tables

ENDING = ".offkey"
APPLICATION_ID = b"OFKY"
FILLED_IN = ("verdict", "note", "corrected_label", "corrected_offsets", "fields")
TABLE_COLUMNS = (
    *("id", "document", "offsets", "outcome", "label", "cause", "context", "key", "run"),
    *(*FILLED_IN, "who", "time", "remark"),
)


def is_review(path: object) -> bool:
    """By its ending or else by its first bytes."""
    if not isinstance(path, str | os.PathLike):
        return False
    if Path(path).suffix.lower() == ENDING:
        return True
    try:
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            header = file.read(72)
    except OSError:
        return False
    return header.startswith(b"SQLite format 3\0") and header.endswith(APPLICATION_ID)


def is_review_table(path: Path) -> bool:
    """Whatever someone has done to it since: renamed, moved or deleted columns, or saved it in another way."""
    headers = (
        {cell.strip().lower() for cell in row.cells} for each in sample_tables(file_at(path)) for row in each.rows
    )
    return any({"id", "verdict"} <= cells or len(cells & {*FILLED_IN, "outcome", "remark"}) > 2 for cells in headers)
