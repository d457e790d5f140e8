"""Limits far above real use, past which an input is refused. docs/limits.md lists them."""

from offkey.model import Code, OffkeyError

MEGABYTE = 1024 * 1024

FILE_BYTES = 512 * MEGABYTE
UNPACKED_BYTES = 1024 * MEGABYTE
FILE_COUNT = 500_000
FOLDER_DEPTH = 32
LINK_DEPTH = 100


def too_large(file: str, limit: int) -> OffkeyError:
    message = f"It holds more than {limit // MEGABYTE:,} MB, which is the limit. Split it into parts."
    return OffkeyError(message, file, code=Code.LIMIT)


def too_many_files(file: str) -> OffkeyError:
    message = f"It holds more than {FILE_COUNT:,} files, which is the limit. Choose a part of it."
    return OffkeyError(message, file, code=Code.LIMIT)
