"""Which column of a table is which: by its header, by the usual order, or as the user says."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from offkey.files.table import Table, TableRow, TableRows, decimal_number, unquoted, whole_number
from offkey.model import Code, OffkeyError, Option, Options
from offkey.model.wording import listed

COLUMN_OPTIONS = (
    Option("columns", "texts", "Which column of a table is which, by header or number: document=file,start=3,end=4."),
    Option("key_columns", "texts", "The same for the key, if its table is laid out differently."),
)
"""For every campaign that reads tables. `columns_for` applies them."""

_HEADER_WITHIN = 30
_PREVIEW_ROWS = 50
_NOWHERE = "-"
_NOT_A_LETTER = re.compile(r"[\W_]+")


class Column(NamedTuple):
    name: str
    """As `--columns` spells it."""
    headers: tuple[str, ...] = ()
    """Its other names, best first. Letter case, spaces and punctuation make no difference."""
    required: bool = False
    numeric: bool = False
    """Whether it holds numbers, which is how rows are told from a header that has unknown names."""


class Layout(NamedTuple):
    table: Table
    places: Mapping[str, int]
    """The index of each column that was found."""
    header: TableRow | None
    body: TableRows
    """The rows under the header, less any repeats of it, as when files were joined."""

    def cells(self, row: TableRow) -> dict[str, str]:
        """Trimmed, by the name of each column that was found."""
        return {name: row.cell(place) for name, place in self.places.items()}

    def unread(self) -> dict[str, int]:
        """How many cells are filled in each column that was not looked for."""
        first = self.header or next(iter(self.body), None)
        unread = {"line above the table": self.table.rows.index(first)} if first else {}
        for place in range(self.body.width()):
            if place not in self.places.values() and (
                filled := sum(map(bool, map(str.strip, self.body.column(place))))
            ):
                title = self.header.cell(place) if self.header else ""
                unread[f"column {place + 1} “{title}”" if title else f"column {place + 1}"] = filled
        return unread


class ColumnsNeeded(OffkeyError):
    """Carries all that a front end needs to ask which column is which, and to try again with `option` set."""

    def __init__(self, cause: str, table: Table, columns: Sequence[Column], option: str = "columns") -> None:
        example = ",".join(f"{column.name}=N" for column in columns if column.required)
        advice = f"Say which is which, by header or by number from 1: --{option.replace('_', '-')} {example}"
        line = table.rows[0].line if table.rows else None
        super().__init__(f"{cause} {advice}", table.file.label, line, code=Code.COLUMNS)
        self.cause = cause
        self.columns = columns
        self.option = option
        self.preview = table.rows[:_PREVIEW_ROWS]
        self.guess = max((_named(row, columns) for row in table.rows[:_HEADER_WITHIN]), key=len, default={})
        """The columns that a header does name."""

    def suggestion(self, options: Options) -> Mapping[str, int]:
        """Where to start from: the last answer, or the key's, since key and run are often laid out alike."""
        given = options.get(self.option) or (() if len(self.guess) > 1 else options.get("key_columns"))
        names = {column.name for column in self.columns}
        items = (item.partition("=") for item in COLUMN_OPTIONS[0].parse(given))
        numbered = {name: int(at) - 1 for name, _, at in items if name in names and re.fullmatch(r"[1-9]\d{0,5}", at)}
        return numbered or self.guess

    def answer(self, places: Mapping[str, int]) -> tuple[str, ...]:
        """The option's value for these indexes. Numbers hold nothing of the file, so settings may keep them."""
        chosen = [f"{name}={place + 1}" for name, place in sorted(places.items(), key=lambda item: item[1])]
        return (*chosen, *(f"{name}={_NOWHERE}" for name in self.guess if name not in places))


def columns_for(
    table: Table, columns: Sequence[Column], options: Options, is_key: bool, usual: Sequence[str] = ()
) -> Layout:
    """`--columns` is for runs. It also serves a key that has no `--key-columns` and whose header does not do."""
    if not is_key:
        return find_columns(table, columns, options.get("columns", ()), usual)
    if options.get("columns", ()) and not options.get("key_columns", ()) and not by_header(table, columns):
        try:
            return find_columns(table, columns, options.get("columns", ()))
        except ColumnsNeeded:
            pass
    return find_columns(table, columns, options.get("key_columns", ()), usual, "key_columns")


def find_columns(
    table: Table,
    columns: Sequence[Column],
    declared: Sequence[str] = (),
    usual: Sequence[str] = (),
    option: str = "columns",
) -> Layout:
    """`declared` has items such as `start=off0`, `start=4` or `text=-` (none). `usual` is the order with no header."""
    if not table.rows:
        return Layout(table, {}, None, TableRows())
    if declared:
        return _as_declared(table, columns, declared, option)
    if found := by_header(table, columns):
        return found
    if usual:
        found = _by_place(table, columns, {name: index for index, name in enumerate(usual)})
        if found and not found.header:
            return found
    guess = max((_named(row, columns) for row in table.rows[:_HEADER_WITHIN]), key=len)
    lacking = [column.name for column in columns if column.required and column.name not in guess]
    raise ColumnsNeeded(f"No header names the column for {listed(lacking)}.", table, columns, option)


def by_header(table: Table, columns: Sequence[Column]) -> Layout | None:
    """The layout, if one of the first rows names every required column."""
    for index, row in enumerate(table.rows[:_HEADER_WITHIN]):
        places = _named(row, columns)
        if places and all(column.name in places for column in columns if column.required):
            return _under(table, places, index)
    return None


def plain_header(header: str) -> str:
    return _NOT_A_LETTER.sub("", unquoted(header.strip()).casefold())


@lru_cache(maxsize=256)
def _plain_names(column: Column) -> tuple[str, ...]:
    return tuple(map(plain_header, (column.name, *column.headers)))


def _named(row: TableRow, columns: Sequence[Column]) -> dict[str, int]:
    cells = list(map(plain_header, row.cells))
    places: dict[str, int] = {}
    for column in columns:
        found = (at for name in _plain_names(column) if name in cells for at, cell in enumerate(cells) if cell == name)
        if (place := next((index for index in found if index not in places.values()), None)) is not None:
            places[column.name] = place
    return places


def _under(table: Table, places: Mapping[str, int], index: int) -> Layout:
    header = table.rows[index]
    repeats = (header.cells, ["\ufeff" + header.cells[0], *header.cells[1:]])
    return Layout(table, places, header, table.rows[index + 1 :].without(repeats))


def _by_place(table: Table, columns: Sequence[Column], places: Mapping[str, int]) -> Layout | None:
    """The layout, if most of the first rows fit it. Above them may be titles, and a header of any names."""
    required = [column for column in columns if column.required]
    numeric = [places[column.name] for column in required if column.numeric]

    def numbers(row: TableRow) -> list[bool]:
        return [decimal_number(cell) is not None or whole_number(cell) is not None for cell in map(row.cell, numeric)]

    rows = table.rows
    first = next((index for index, row in enumerate(rows) if sum(map(bool, map(str.strip, row.cells))) > 1), 0)
    has_header = not any(numbers(rows[first])) if numeric else len(_named(rows[first], columns)) > 1
    found = _under(table, places, first) if has_header else Layout(table, places, None, rows[first:])
    sample = found.body[:_PREVIEW_ROWS]
    width = max((places[column.name] + 1 for column in required), default=0)
    fitting = sum(len(row.cells) >= width and all(numbers(row)) for row in sample)
    return found if fitting * 2 >= len(sample) else None


def _as_declared(table: Table, columns: Sequence[Column], declared: Sequence[str], option: str) -> Layout:
    def refuse(cause: str) -> ColumnsNeeded:
        return ColumnsNeeded(cause, table, columns, option)

    stated = _declarations(columns, declared, option)
    wanted = {name: where for name, where in stated.items() if where != _NOWHERE}
    numbered = {name: int(where) - 1 for name, where in wanted.items() if where.isdecimal()}
    width = max(len(row.cells) for row in table.rows[:_PREVIEW_ROWS])
    if beyond := [name for name, place in numbered.items() if not 0 <= place < width]:
        raise refuse(f"The table has columns 1 to {width}, so {beyond[0]} cannot be column {wanted[beyond[0]]}.")
    titled = [Column(where, required=True) for where in dict.fromkeys(wanted.values()) if not where.isdecimal()]
    titles = by_header(table, titled)
    header = titles.header if titles else None
    if titled and not header:
        raise refuse(f"No header has {listed([f'“{column.name}”' for column in titled])}.")
    candidates = [header] if header else table.rows[:_HEADER_WITHIN]
    best = max(candidates, key=lambda row: len(_named(row, columns)))
    known = _named(best, columns)
    header = header or (best if len(known) > 1 else None)
    places = dict(numbered)
    if header:
        places |= {name: _named(header, [Column(where)])[where] for name, where in wanted.items() if name not in places}
        places |= {name: at for name, at in known.items() if name not in stated and at not in places.values()}
    if lacking := [column.name for column in columns if column.required and column.name not in places]:
        raise refuse(f"Nothing says which column holds {listed(lacking)}.")
    found = _under(table, places, table.rows.index(header)) if header else _by_place(table, columns, places)
    if found is None:
        numeric = [column.name for column in columns if column.required and column.numeric]
        raise refuse(f"Most rows have no numbers for {listed(numeric)}." if numeric else "Most rows are too short.")
    return found


def _declarations(columns: Sequence[Column], declared: Sequence[str], option: str) -> dict[str, str]:
    """A bare name stands for its place in the list, so `document,-,start,end` says the same as numbers would."""
    names = {plain_header(column.name): column.name for column in columns}
    wanted = {}
    for place, item in enumerate(declared, 1):
        name, _, where = item.partition("=")
        if plain_header(name) in names:
            wanted[names[plain_header(name)]] = where.strip()[:200] or str(place)
        elif plain_header(name):
            flag = "--" + option.replace("_", "-")
            raise OffkeyError(f"{flag} names “{name}”. Choose from {', '.join(names.values())}, as in NAME=HEADER.")
    return wanted
