"""The records of a JSON array or of JSON Lines, each with its line."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from offkey.files import limits
from offkey.files.source import SourceFile
from offkey.formats.format import Ledger
from offkey.model import Code, OffkeyError

_ARRAY_OF_RECORDS = re.compile(r"\s*\[(?=\s*[\[{\]])")
_LINES_OF_LISTS = re.compile(r"\s*\[[^\n]*\][ \t\r]*\n\s*\[")
_REMARK = re.compile(r"^(?:```|//|#).*", re.MULTILINE)
_NEXT_VALUE = re.compile(r"[^\s,]")
_NEXT_RECORD = re.compile(r"^[\[{]|\Z", re.MULTILINE)


class JsonValue(NamedTuple):
    line: int
    value: Any
    start: int
    end: int


def json_values(ledger: Ledger, file: SourceFile, written: str) -> Iterator[JsonValue]:
    """A broken line of JSON Lines is reported, and stands as None so that the rest keep their places."""
    if len(written) > limits.JSON_BYTES:
        raise limits.too_large(file.label, limits.JSON_BYTES)
    # A comment or a Markdown fence is no record, and must not take the place of one.
    text, remarks = _REMARK.subn(lambda remark: " " * len(remark[0]), written)
    ledger.unread["comment or fence"] += remarks
    decoder = json.JSONDecoder(strict=False)
    array = None if _LINES_OF_LISTS.match(text) else _ARRAY_OF_RECORDS.match(text)
    at, counted_to, line = array.end() if array else 0, 0, 1
    while found := _NEXT_VALUE.search(text, at):
        line, counted_to = line + text.count("\n", counted_to, found.start()), found.start()
        if array and found[0] == "]":
            if text[found.end() :].strip():
                ledger.skip("Something follows the end of the list.", file.label, line)
            return
        try:
            value, at = decoder.raw_decode(text, found.start())
        except (ValueError, RecursionError) as error:
            cause = f"The JSON is malformed: {getattr(error, 'msg', 'it is nested too deeply or holds a huge number')}."
            if array:
                raise OffkeyError(cause, file.label, getattr(error, "lineno", line), code=Code.MALFORMED) from None
            ledger.skip(cause, file.label, line)
            following = _NEXT_RECORD.search(text, found.end())
            value, at = None, following.start() if following else len(text)
        else:
            if value is None:
                ledger.skip("The record is null.", file.label, line)
        yield JsonValue(line, value, found.start(), at)
    if array:
        raise OffkeyError("The JSON is cut short: its list is never closed.", file.label, line, code=Code.MALFORMED)
