"""Limits far above real use, past which an input is refused. docs/limits.md lists them."""

from offkey.model import Code, OffkeyError

MEGABYTE = 1024 * 1024

FILE_BYTES = 512 * MEGABYTE
UNPACKED_BYTES = 1024 * MEGABYTE
XML_BYTES, JSON_BYTES = 128 * MEGABYTE, 256 * MEGABYTE
"""These take several times their size in memory."""
ANNOTATIONS = 3_000_000
"""In all the inputs together, of those that are not kept packed."""
LINES = 2_000_000
"""Of a table."""
FILE_COUNT = 500_000
FOLDER_DEPTH = 32
LINK_DEPTH = 100


def too_large(file: str, limit: int) -> OffkeyError:
    message = f"It holds more than {limit // MEGABYTE:,} MB, which is the limit. Split it into parts."
    return OffkeyError(message, file, code=Code.LIMIT)


def refuse_many_lines(file: str, text: str) -> None:
    if len(text) > LINES and max(text.count("\n"), text.count("\r")) > LINES:
        message = f"It has more than {LINES:,} lines, which is the limit for a table. Score a part of it at a time."
        raise OffkeyError(message, file, code=Code.LIMIT)


def too_many_annotations(file: str) -> OffkeyError:
    message = (
        f"With this, the inputs hold more than {ANNOTATIONS:,} annotations, which is the limit. Score fewer at a time."
    )
    return OffkeyError(message, file, code=Code.LIMIT)


def too_many_files(file: str) -> OffkeyError:
    message = f"It holds more than {FILE_COUNT:,} files, which is the limit. Choose a part of it."
    return OffkeyError(message, file, code=Code.LIMIT)
