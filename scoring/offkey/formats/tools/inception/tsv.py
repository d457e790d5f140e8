"""WebAnno TSV 3."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from offkey.files import limits
from offkey.files.source import SourceFile
from offkey.files.text import split_lines
from offkey.formats.tools.inception.cas import SEGMENTS, Cas, Linked, Marked, is_segment
from offkey.model import Code, OffkeyError

_ROW = re.compile(r"(\d+-\d+(?:\.\d+)?)\t(\d+)-(\d+)\t")
_ESCAPED = re.compile(r"\\(->|.)")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
_NUMBERED = re.compile(r"((?:\\.|[^\\])*?)(?:\[(\d+)\])?")
_SOURCE = re.compile(r"([\d.-]+)(?:\[(\d+)_(\d+)\])?")
_MOST_PADDING = 10 * limits.MEGABYTE


class _Layer(NamedTuple):
    kind: str
    name: str
    columns: Sequence[str]


class _Row(NamedTuple):
    address: str
    begin: int
    end: int
    line: int


def from_tsv(file: SourceFile) -> Cas:
    parser = _Parser()
    for number, line in enumerate(split_lines(file.text()), 1):
        try:
            parser.take(line, number)
        except (ValueError, LookupError, TypeError):
            message = "This line is not of WebAnno TSV 3, or does not have the columns that the header names."
            raise OffkeyError(message, file.label, number, code=Code.MALFORMED) from None
    return parser.cas()


class _Parser:
    def __init__(self) -> None:
        self._layers: list[_Layer] = []
        self._text: list[str] = []
        self._reached = self._padding = 0
        self._sentence: list[str] = []
        self._spans: dict[object, Marked] = {}
        self._at: dict[tuple[str, str, str], object] = {}
        """By layer, row and number."""
        self._links: list[Linked] = []
        self._segments: list[tuple[str, int, int]] = []
        self._chains: dict[tuple[str, int, int], str] = {}

    def take(self, line: str, number: int) -> None:
        if line.startswith("#T_"):
            name, *columns = line[6:].rstrip("\t").split("|")
            self._layers.append(_Layer(line[3:5], name, columns or [""]))
        elif line.startswith("#Text="):
            self._sentence.append(_unescaped(line[6:]))
        elif found := _ROW.match(line):
            self._take_row(_Row(found[1], int(found[2]), int(found[3]), number), line.split("\t")[3:])
        elif line.strip() and not line.startswith("#"):
            raise ValueError

    def cas(self) -> Cas:
        for (layer, chain, place), role in self._chains.items():
            if (layer, chain, place + 1) in self._chains:
                self._links.append(
                    Linked(layer, (layer, chain, place), (layer, chain, place + 1), {"role": role}, "next")
                )
        links = [
            each if each.slot == "next" else each._replace(source=self._end(each.source), target=self._end(each.target))
            for each in self._links
        ]
        return Cas("".join(self._text), self._spans, links, self._segments, Counter())

    def _end(self, place: object) -> object:
        return self._at.get(place) if isinstance(place, tuple) else None

    def _take_row(self, row: _Row, cells: list[str]) -> None:
        if self._sentence:
            text, gap = "\n".join(self._sentence), max(row.begin - self._reached, 0)
            self._sentence, self._padding = [], self._padding + gap
            if self._padding > _MOST_PADDING:
                raise ValueError
            self._text += [" " * gap, text]
            self._reached += gap + len(text.encode("utf-16-le", "surrogatepass")) // 2
            self._segments.append((f"{SEGMENTS}.Sentence", row.begin, self._reached))
        if "." not in row.address:
            self._segments.append((f"{SEGMENTS}.Token", row.begin, row.end))
        for layer in self._layers:
            own, cells = cells[: len(layer.columns)], cells[len(layer.columns) :]
            if any(cell != "_" for cell in own) or not own:
                stacks = dict(zip(layer.columns, (_split(cell, "|") for cell in own), strict=True))
                for place in range(max(map(len, stacks.values()))):
                    values = {name: stack[place] if stack[place:] else "_" for name, stack in stacks.items()}
                    {"SP": self._span, "RL": self._relation, "CH": self._link}[layer.kind](layer, values, row, place)

    def _span(self, layer: _Layer, values: dict[str, str], row: _Row, place: int) -> None:
        targets = {layer.columns[at + 1]: each for at, each in enumerate(layer.columns) if each.startswith("ROLE_")}
        plain = {
            name: _numbered(value)
            for name, value in values.items()
            if not name.startswith("ROLE_") and name not in targets
        }
        roles = {name: [_numbered(each) for each in _split(values[name], ";")] for name in targets.values()}
        number = max(each[1] for each in (*plain.values(), *(role for own in roles.values() for role in own)))
        name = (layer.name, number) if number else (layer.name, row.address, place)
        self._at[layer.name, row.address, number] = name
        self._at.setdefault((layer.name, row.address, ""), name)
        is_new = name not in self._spans
        self._mark(
            name, layer.name, {feature: value for feature, (value, _) in plain.items() if feature and value}, row
        )
        for target, column in targets.items() if is_new else ():
            feature, _, kind = column.partition(":")[2].partition("_")
            for (role, _), address in zip(roles[column], _split(values[target], ";"), strict=False):
                if end := _numbered(address)[0] and _numbered(address):
                    ends = (layer.name, row.address, number), (target, *end)
                    self._links.append(Linked(kind, *ends, {"role": role}, feature, row.line))

    def _mark(self, name: object, layer: str, features: dict[str, str], row: _Row) -> None:
        if not is_segment(layer):
            old = self._spans.get(name, Marked(layer, row.begin, row.end, features, row.line))
            self._spans[name] = old._replace(begin=min(old.begin, row.begin), end=max(old.end, row.end))

    def _relation(self, layer: _Layer, values: dict[str, str], row: _Row, place: int) -> None:
        base = layer.columns[-1].removeprefix("BT_")
        found = _SOURCE.fullmatch(values.pop(layer.columns[-1]))
        if found is None:
            raise ValueError
        address, *numbers = (each if each != "0" else "" for each in found.groups(""))
        features = {name: value for name, cell in values.items() if (value := _numbered(cell)[0])}
        ends = (base, address, numbers[0]), (base, row.address, numbers[1])
        self._links.append(Linked(layer.name, *ends, features, line=row.line))

    def _link(self, layer: _Layer, values: dict[str, str], row: _Row, place: int) -> None:
        role, _, address = values.pop("referenceRelation").rpartition("->")
        chain, number = map(int, address.split("-"))
        features = {name: value for name, cell in values.items() if (value := _numbered(cell)[0])}
        self._chains[layer.name, chain, number] = _numbered(role)[0]
        self._mark((layer.name, chain, number), layer.name, features, row)


def _split(cell: str, mark: str) -> list[str]:
    return list(_pieces(cell, mark)) if "\\" in cell else cell.split(mark)


def _pieces(cell: str, mark: str) -> Iterator[str]:
    start = 0
    for found in re.finditer(rf"\\.|[{mark}]", cell):
        if found[0] == mark:
            yield cell[start : found.start()]
            start = found.end()
    yield cell[start:]


def _numbered(cell: str) -> tuple[str, str]:
    """Its value, empty if it has none, and the number that joins it to other rows."""
    found = _NUMBERED.fullmatch(cell)
    value, number = found.groups("") if found else (cell, "")
    return "" if value in ("_", "*") else _unescaped(value), number


def _unescaped(text: str) -> str:
    return _ESCAPED.sub(lambda found: _ESCAPES.get(found[1], found[1]), text)
