"""The lists of document ids and of document offsets, which have millions of lines."""

from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple

from offkey.files.source import file_at
from offkey.files.text import split_lines
from offkey.formats.kbp.corpus.stream import LONGEST_DOCUMENT, pieces
from offkey.model import OffkeyError


class Listed(NamedTuple):
    path: str
    """Within the corpus folder."""
    position: int
    line: int


def listed_ids(path: str, wanted: Collection[str], encoding: str | None) -> set[str]:
    """Those of the wanted ids that start a line."""
    lines = split_lines(file_at(path, encoding).text())
    return {name for line in lines if (name := line.partition("\t")[0].strip()) in wanted}


def listed_offsets(path: str, wanted: Collection[str]) -> dict[str, Listed]:
    found: dict[str, Listed] = {}
    has_columns = False
    for number, line in enumerate(chain.from_iterable(_lines(path)), 1):
        name, tab, rest = line.partition("\t")
        has_columns = has_columns or bool(tab and "\0" not in name)
        if name not in wanted:
            continue
        file, _, position = rest.strip().partition("\t")
        if not (position.isascii() and position.isdigit() and len(position) < 16):
            raise OffkeyError("It needs a document id, a file and a position, with tabs between.", path, number)
        if name in found:
            raise OffkeyError(f"{name} is listed again, after line {found[name].line}. Keep one.", path, number)
        found[name] = Listed(file.replace("\\", "/").removeprefix("./").lstrip("/"), int(position), number)
    if not has_columns:
        raise OffkeyError(
            "It is not a list of document offsets: UTF-8 lines of id, file and position, with tabs.", path
        )
    return found


def _lines(path: str) -> Iterator[list[str]]:
    """Many at a time."""
    rest = ""
    for piece in pieces(file_at(path)):
        *lines, rest = (rest + piece).removeprefix("\ufeff").split("\n")
        if len(rest) > LONGEST_DOCUMENT:
            raise OffkeyError("It is not a list of document offsets, for it has no line ends.", path)
        yield lines
    yield [rest]
