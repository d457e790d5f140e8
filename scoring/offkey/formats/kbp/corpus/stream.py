"""Going once through a corpus file, holding only a little of it at a time."""

import codecs
import re
import struct
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from isal import igzip, isal_zlib

from offkey.files import limits
from offkey.files.source import SourceFile
from offkey.model import OffkeyError, Problem, Severity

_PIECE_BYTES = 128 * 1024
_WIDE = re.compile("[\U00010000-\U0010ffff]")

CLOSING_TAG = re.compile(r"</(?:DOC|doc)>\r?\n?")
LONGEST_DOCUMENT = 64 * limits.MEGABYTE


class Extent(NamedTuple):
    """Where a document lies in its file, in UTF-16 units."""

    position: int
    length: int
    is_wide: bool
    """Whether it has characters that count two, so that its offsets cannot be converted without its text."""
    is_last: bool


def pieces(file: SourceFile) -> Iterator[str]:
    """The file's text. As in the official extractor, it is UTF-8, and a bad byte counts as one character."""
    return codecs.iterdecode(_blocks(file), "utf-8", "replace")


def unread(error: OffkeyError) -> Problem:
    """Only a warning, since no score depends on the texts."""
    return error.with_consequence("Its documents may lack their text.")._replace(severity=Severity.WARNING)


def units_in(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


class Cursor:
    """Reads at positions in UTF-16 units. A read may not start before the one before it did."""

    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self._pieces = pieces(file)
        self._held = ""
        """With each wide character as its two halves, so that indexes count UTF-16 units."""
        self._start = 0
        self._is_spent = False

    @property
    def reached(self) -> int:
        """How far the file was read: its length, after a read that went past its end."""
        return self._start + len(self._held)

    def read(self, start: int, end: int) -> str:
        """Cut short at the end of the file. It may start or end with half a character."""
        self.hold(start, end)
        text = self._held[start - self._start : end - self._start]
        return (
            text if text.isascii() else text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
        )

    def document(self, position: int) -> tuple[str, Extent]:
        """From a position up to the line end after the next closing tag."""
        size = 4096
        while True:
            text = self.read(position, position + size)
            closing = CLOSING_TAG.search(text)
            if (closing and closing.end() + 2 < len(text)) or self.reached < position + size:
                break
            if size > LONGEST_DOCUMENT:
                raise OffkeyError(f"The document at position {position:,} has no closing tag.", self._file.label)
            size *= 4
        own = text[: closing.end()] if closing else text
        length = units_in(own)
        return own, Extent(position, length, length != len(own), len(own) == len(text))

    def hold(self, start: int, end: int) -> None:
        """Have a stretch in hand, so that it can be read in any order."""
        reached = self.reached
        if reached >= end or self._is_spent:
            return
        dropped = min(start, reached) - self._start
        held, self._start = [self._held[dropped:]], self._start + dropped
        for piece in self._pieces:
            held.append(_halved(piece))
            reached += len(held[-1])
            if reached <= start:
                held, self._start = [], reached
            if reached >= end:
                break
        self._is_spent = reached < end
        self._held = "".join(held)


def _halved(text: str) -> str:
    # Python takes four bytes a character only for a text that has a wide one, so its size saves a search.
    if sys.getsizeof(text) < 4 * len(text):
        return text
    return _WIDE.sub(lambda wide: "".join(map(chr, struct.unpack("<2H", wide[0].encode("utf-16-le")))), text)


def _blocks(file: SourceFile) -> Iterator[bytes]:
    """With ISA-L, since unpacking is most of the work and it is over twice as fast at that as zlib."""
    with file.stored() as stored:
        stream: Any = igzip.open(stored) if file.is_gzipped else stored  # type: ignore[no-untyped-call]
        try:
            yield from iter(partial(stream.read1, _PIECE_BYTES), b"")
        except EOFError:
            raise OffkeyError("It cannot be unpacked: it is cut short.", file.label) from None
        except (igzip.BadGzipFile, isal_zlib.error):  # type: ignore[misc]  # The stubs call it an instance.
            raise OffkeyError("It cannot be unpacked: it is damaged, or not gzipped.", file.label) from None
