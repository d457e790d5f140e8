"""Telling a review, and the tables and requests that one exported, from other files."""

import os
import re
from contextlib import suppress
from pathlib import Path

from offkey.files.source import SourceFile, file_at
from offkey.files.table import sample_tables
from offkey.model import OffkeyError

ENDING = ".offkey"
APPLICATION_ID = b"OFKY"
FILLED_IN = ("verdict", "note", "corrected_label", "corrected_offsets", "fields")
TABLE_COLUMNS = (
    *("id", "document", "offsets", "outcome", "label", "cause", "context", "key", "run"),
    *(*FILLED_IN, "who", "time", "remark"),
)


_HEADING = r"(?:^|[\r\n])[> ]*{} [^\r\n]*: ([\d,]+) requests?[ \t]*[\r\n]"
REQUESTS_HEADING, REPLY_HEADING = (re.compile(_HEADING.format(each)) for each in ("Adjudication of", "Reply to"))
_LARGEST_HEAD = 4096


def is_requests(path: object) -> bool:
    """A file of requests for adjudication, or a folder that begins with one."""
    if not isinstance(path, str | os.PathLike):
        return False
    with suppress(OSError, OffkeyError):
        first = Path(path)
        if first.is_dir():
            with os.scandir(first) as entries:
                first = Path(next((each.path for each in entries if not each.name.startswith(".")), first))
        if first.is_file():
            with first.open("rb") as file:
                head = SourceFile((first.name,), str(first), None, file.read(_LARGEST_HEAD))
            return bool(REQUESTS_HEADING.search(head.sample))
    return False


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
