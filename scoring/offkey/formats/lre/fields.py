"""The lines of any of the campaign's files, as fields."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, dropwhile, islice

from offkey.files.source import SourceFile
from offkey.files.table import is_workbook, read_table
from offkey.files.text import split_lines
from offkey.formats.format import Ledger

_MOST_HEADINGS = 5

Line = tuple[int, list[str]]
"""Its number and its fields."""


def numbered_fields(file: SourceFile, ledger: Ledger | None = None, *, keep_case: bool = False) -> Iterator[Line]:
    """In lower case, and without comments."""
    cased: Callable[[str], str] = str if keep_case else str.lower
    lines: Iterable[Line]
    if is_workbook(file):
        lines = ((row.line, _unpadded(map(cased, row.cells))) for row in read_table(file).rows)
    else:
        text = cased(file.text()).replace('"', "").replace("\ufeff", "")
        lines = enumerate(map(_fields, split_lines(text)), 1)
    for line in lines:
        if line[1] and line[1][0][:1] != "#":
            yield line
        elif line[1] and ledger:
            ledger.kept["comment"] += 1


def below_headings(
    lines: Iterator[Line], is_heading: Callable[[list[str]], bool], ledger: Ledger | None = None
) -> Iterator[Line]:
    """Without a title and a header, if the first few lines are such."""
    top = list(islice(lines, _MOST_HEADINGS + 1))
    below = list(dropwhile(lambda line: is_heading(line[1]), top)) or top
    if ledger:
        ledger.unread["line above the table"] += len(top) - len(below)
    return chain(below, lines)


def _fields(line: str) -> list[str]:
    """What follows the first field parts them all, since a later comma may be a decimal one."""
    fields = line.split()
    if fields and ("," in fields[0] or ";" in fields[0]):
        return _unpadded(line.split(";" if ";" in line else ","))
    return fields


def _unpadded(cells: Iterable[str]) -> list[str]:
    """A spreadsheet pads its rows with empty cells."""
    fields = list(map(str.strip, cells))
    while fields and not fields[-1]:
        fields.pop()
    return fields
