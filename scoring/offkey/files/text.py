"""Bytes to text."""

import codecs
import math

from offkey.model import OffkeyError


def decode(data: bytes, file: str, encoding: str | None = None) -> str:
    """UTF-8, UTF-16 or Windows-1252 unless `encoding` says otherwise. A BOM is dropped and line ends are kept."""
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except UnicodeError as error:
            raise OffkeyError(f"It is not {encoding} text ({error}). Check --encoding.", file) from None

    from charset_normalizer import from_bytes

    # Tables and markup can look like noise, so no reading is turned down for its looks.
    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    # Not `.best()`, which goes by letter frequencies and can take the one “α” of a valid UTF-8 table for “Î±”.
    best = min(readings, key=lambda reading: reading.encoding == "cp1252", default=None)
    if best is None:
        raise OffkeyError("It is not UTF-8, UTF-16 or Windows-1252 text. Name its encoding with --encoding.", file)
    return str(best)


def check_encoding(encoding: str) -> None:
    try:
        codecs.lookup(encoding)
        "a".encode(encoding)
    except (LookupError, UnicodeError):
        raise OffkeyError(f"“{encoding}” is not a text encoding. Try utf-8, utf-16 or cp1252.") from None


def split_lines(text: str) -> list[str]:
    """Lines end at LF, CRLF or CR only; `str.splitlines` would also break at characters that data may hold."""
    lines = (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).split("\n")
    return lines if lines[-1] else lines[:-1]
