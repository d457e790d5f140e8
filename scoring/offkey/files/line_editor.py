"""Changing some lines of a text file, and no other byte."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from offkey.files.source import SourceFile
from offkey.model import OffkeyError


class LineEditor:
    """Lines are numbered from 1, as they were read, whatever has been changed since."""

    def __init__(self, file: SourceFile) -> None:
        file.refuse_if_changed()
        self._file = file
        pieces = re.split(r"(\r\n|\r|\n)", file.text())
        self._newline = pieces[1] if pieces[1:] else "\n"
        self._is_open_ended = bool(pieces[-1])
        self.lines = pieces[0::2] if self._is_open_ended else pieces[0:-1:2]
        self._ends = [*pieces[1::2], self._newline]
        self._replaced: dict[int, str | None] = {}
        self._inserted: defaultdict[int, list[str]] = defaultdict(list)

    def replace(self, number: int, line: str | None) -> None:
        """None removes it."""
        self._replaced[number] = line

    def insert(self, after: int, lines: Iterable[str]) -> None:
        self._inserted[after].extend(lines)

    def content(self) -> bytes:
        pieces = [piece for line in self._inserted.get(0, ()) for piece in (line, self._newline)]
        for number, (line, end) in enumerate(zip(self.lines, self._ends, strict=False), 1):
            if (kept := self._replaced.get(number, line)) is not None:
                pieces += [kept, end]
            pieces += [piece for added in self._inserted.get(number, ()) for piece in (added, self._newline)]
        return encoded_like(self._file, "".join(pieces[:-1] if self._is_open_ended else pieces))


def encoded_like(file: SourceFile, text: str) -> bytes:
    """In the file's own encoding, with its byte-order mark."""
    own = file.decoded()
    if file.doubt and not "".join(Counter(text) - Counter(own.text)).isascii():
        raise file.doubt
    try:
        return own.encoded(text)
    except UnicodeEncodeError as error:
        message = f"Its encoding, {own.codec}, cannot hold “{error.object[error.start]}”. Save it as UTF-8 first."
        raise OffkeyError(message, file.label) from None
