"""Telling a review from other files."""

import os
from pathlib import Path

ENDING = ".offkey"
APPLICATION_ID = b"OFKY"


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
