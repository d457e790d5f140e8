"""Every row of the default table in one pass over a document.

This is the common case, and several times as fast as keying the annotations row by row, which the options need.
The tests hold the two ways to the same counts.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence, Set
from functools import lru_cache
from operator import itemgetter
from typing import Any, TypeAlias

from offkey.measures.properties.keys import Locations
from offkey.measures.properties.settings import ANY, SPAN, RowName
from offkey.model import Annotation, Counts, Field, Value

_Member: TypeAlias = tuple[int, int, dict[str, Value]]
"""The numbers of an annotation's span key and whole key, and its properties."""
_Detail: TypeAlias = tuple[int, dict[str, Value]]
"""The number of what an annotation's fields say, and its properties."""

_ABSENT: Any = -1


def tally_whole_table(key: Sequence[Annotation], run: Sequence[Annotation]) -> dict[RowName, Counts]:
    numbering = _Numbering()
    ours, theirs = numbering.by_label(key), numbering.by_label(run)
    rows: dict[RowName, Counts] = {}
    wholes, spans = [], []
    for label in ours.keys() | theirs.keys():
        sides = ours[label], theirs[label]
        rows[label, SPAN] = _compared(*(set(map(itemgetter(0), side)) for side in sides))
        rows[(label,)] = _compared(*(set(map(itemgetter(1), side)) for side in sides))
        spans.append(rows[label, SPAN])
        wholes.append(rows[(label,)])
        for name in set[str]().union(*map(itemgetter(2), sides[0]), *map(itemgetter(2), sides[1])):
            left, right = (numbering.property_keys(side, label, name) for side in sides)
            both = left & right
            rows[label, name] = _counts(len(left), len(right), len(both))
            in_key, in_run, in_both = _values(left), _values(right), _values(both)
            for value in in_key.keys() | in_run.keys():
                if value == ANY:
                    rows[label, name, ANY] = rows[label, name]
                else:
                    rows[label, name, value] = _counts(
                        in_key.get(value, 0), in_run.get(value, 0), in_both.get(value, 0)
                    )
    rows[(ANY,)], rows[ANY, SPAN] = _summed(wholes), _summed(spans)
    return rows


def tally_total(key: Sequence[Annotation], run: Sequence[Annotation]) -> Counts:
    """The row `*` alone."""
    numbering = _Numbering()
    return _compared(*(set(map(itemgetter(1), numbering.members(side))) for side in (key, run)))


def _compared(key: Set[int], run: Set[int]) -> Counts:
    return _counts(len(key), len(run), len(key & run))


@lru_cache(maxsize=50_000)
def _counts(key: int, run: int, hits: int) -> Counts:
    """Shared, since a corpus has millions of rows but few different counts."""
    return Counts(key, run, hits, hits)


def _values(keys: Set[tuple[int, Hashable]]) -> dict[str, int]:
    """How many of the keys have each string value."""
    found: dict[str, int] = {}
    for _, value in keys:
        if type(value) is str:
            found[value] = found.get(value, 0) + 1
    return found


def _summed(rows: list[Counts]) -> Counts:
    return Counts(*(sum(map(itemgetter(column), rows)) for column in range(4)))  # type: ignore[arg-type]


class _Numbering:
    def __init__(self) -> None:
        self._locations = Locations()
        self._numbers: dict[Hashable, int] = {}
        self._members: dict[Annotation, _Member] = {}
        self._details: dict[tuple[Field, ...], _Detail] = {}

    def by_label(self, annotations: Sequence[Annotation]) -> defaultdict[str, list[_Member]]:
        members = defaultdict(list)
        for annotation, member in zip(annotations, self.members(annotations), strict=True):
            members[annotation.label].append(member)
        return members

    def members(self, annotations: Sequence[Annotation]) -> list[_Member]:
        return [self._members.get(annotation) or self._member(annotation) for annotation in annotations]

    def _member(self, annotation: Annotation) -> _Member:
        numbers = self._numbers
        place = numbers.setdefault((annotation.spans or self._locations.of(annotation), annotation.label), len(numbers))
        detail, values = self._details.get(annotation.fields) or self._detail(annotation.fields)
        member = self._members[annotation] = place, detail << 32 | place, values
        return member

    def _detail(self, fields: tuple[Field, ...]) -> _Detail:
        values = dict(fields)
        said: list[Hashable] = []
        for field in values.items():
            value = field[1]
            if value is None:
                continue
            if isinstance(value, str):
                said.append(field)
            else:
                said.append((field[0], (self._members.get(value) or self._member(value))[1]))
        detail = self._details[fields] = self._numbers.setdefault(frozenset(said), len(self._numbers)), values
        return detail

    def property_keys(self, members: list[_Member], label: str, name: str) -> set[tuple[int, Hashable]]:
        return {
            (
                place,
                self._link_key(value, label, name) if type(value := values.get(name, _ABSENT)) is Annotation else value,
            )
            for place, _, values in members
        }

    def _link_key(self, target: Annotation, label: str, name: str) -> Hashable:
        place, _, values = self._members[target]
        value = values.get(name, _ABSENT) if target.label == label else _ABSENT
        return place, self._link_key(value, label, name) if isinstance(value, Annotation) else value
