"""Bytes to text and back. Unicode opens by itself, and any other encoding must be named: none is ever guessed."""

import unicodedata
from typing import NamedTuple

from offkey.model import Code, OffkeyError

WINDOWS = "cp1252"
"""What Excel saves in Western locales."""

# UTF-32's little-endian mark begins with UTF-16's.
_MARKS = {"\ufeff".encode(form): form for form in ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")}
_ISO_2022 = b"\x1b$"


class Decoded(NamedTuple):
    text: str
    """Without its byte-order mark, and with its line ends as they are."""
    codec: str
    mark: bytes = b""

    def encoded(self, text: str, errors: str = "strict") -> bytes:
        return self.mark + text.encode(self.codec, errors)


class EncodingNeeded(OffkeyError):
    """Carries what a front end needs to ask for the encoding: the line in question, as bytes."""

    def __init__(self, cause: str, file: str, line: int, excerpt: bytes, is_damaged: bool = False) -> None:
        super().__init__(cause, file, line, code=Code.ENCODING)
        self.excerpt = excerpt
        self.is_damaged = is_damaged
        """The file is Unicode but for a few bytes, so no other encoding will do."""


def decode(data: bytes, file: str, encoding: str | None = None, declared: str | None = None) -> Decoded:
    """`encoding` is for data that is not Unicode. One that the file itself has `declared` comes before both."""
    form, mark = _unicode_form(data)
    body = data[len(mark) :]
    if declared and not mark:
        return _decode_as(declared, body, file, "as it declares")
    try:
        return Decoded(_strictly(body, form), form or "utf-8", mark)
    except UnicodeDecodeError as error:
        is_damaged = bool(mark) or _is_nearly_unicode(body, form)
        if encoding and not is_damaged:
            return _decode_as(encoding, body, file, "as --encoding says")
        if is_damaged:
            cause = (
                f"It is {error.encoding.upper()} text, but this line holds a damaged character. Mend the line; "
                "--encoding is only for files that are not Unicode."
            )
        else:
            cause = (
                "This line is not Unicode text. Name the file's encoding, as in --encoding cp1252 or --encoding gbk."
            )
        raise _needed(cause, file, error, is_damaged) from None


def glimpse(head: bytes) -> str:
    """The start of a file, whatever its encoding: good only for recognising its format."""
    form, mark = _unicode_form(head)
    return head[len(mark) :].decode(form or "utf-8", "replace")


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise OffkeyError(f"“{encoding}” is not a text encoding. Try cp1252, iso-8859-2, gbk or shift_jis.") from None


def composed(name: str) -> str:
    """One spelling for names that differ only in how an accent is put together, as macOS's file names do."""
    return unicodedata.normalize("NFC", name)


def split_lines(text: str) -> list[str]:
    """Lines end at LF, CRLF or CR only; `str.splitlines` would also break at characters that data may hold."""
    lines = (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).split("\n")
    return lines if lines[-1] else lines[:-1]


def _unicode_form(data: bytes) -> tuple[str | None, bytes]:
    """The only form that the data can be in, if any, and its byte-order mark."""
    if mark := next(filter(data.startswith, _MARKS), b""):
        return _MARKS[mark], mark
    if b"\0" not in data:
        # One byte is found twenty times as fast as two.
        return None if _ISO_2022[:1] in data and _ISO_2022 in data and data.isascii() else "utf-8", b""
    # Only for UTF-16 and UTF-32 with no mark: chardet takes 0.2 s to start, and calls some valid UTF-8 binary.
    from chardet import detect

    found = detect(
        data, max_bytes=len(data), include_encodings=_MARKS.values(), no_match_encoding=None, compat_names=False
    )
    return found["encoding"], b""


def _strictly(data: bytes, form: str | None) -> str:
    if form is None:
        at = data.find(b"\0" if b"\0" in data else _ISO_2022)
        raise UnicodeDecodeError("utf-8", data, at, at + 1, "not text")
    return data.decode(form)


def _is_nearly_unicode(data: bytes, form: str | None) -> bool:
    """Read in another encoding, such a file would have every one of its sound characters changed."""
    if form != "utf-8":
        return form is not None
    text = data.decode(form, "replace")
    damaged = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - damaged
    # Two-byte encodings make about one sound character of UTF-8, by chance, for every three that are not.
    return sound > damaged or sound == damaged == 1


def _decode_as(encoding: str, data: bytes, file: str, why: str) -> Decoded:
    try:
        return Decoded(data.decode(encoding), encoding)
    except UnicodeDecodeError as error:
        raise _needed(f"This line is not {encoding} text, {why}. Check --encoding, or mend it.", file, error) from None
    except (LookupError, ValueError):
        raise OffkeyError(f"It cannot be read as “{encoding}”, {why}.", file, 1) from None


def _needed(cause: str, file: str, error: UnicodeDecodeError, is_damaged: bool = False) -> EncodingNeeded:
    data, at = error.object, error.start
    before = data[:at].decode(error.encoding if error.encoding.startswith("utf") else "latin-1", "replace")
    start = max(data.rfind(b"\n", 0, at), data.rfind(b"\r", 0, at)) + 1
    excerpt = data[start : at + 200].splitlines()[0]
    return EncodingNeeded(cause, file, len(split_lines(before + ".")), excerpt, is_damaged)
