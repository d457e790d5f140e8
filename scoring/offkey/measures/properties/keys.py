"""What the official scorer compares: for each row, a key made of an annotation's location, type and detail.

Each distinct key gets a number, and stands for itself by that number in the keys that link to it. So a link is
walked once, however many annotations share it.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeAlias

from offkey.measures.near_misses import Comparison, Twins
from offkey.measures.properties.settings import ANY, SPAN, RowName, Settings
from offkey.model import Annotation, Field

Location: TypeAlias = tuple[Any, ...] | int
"""An entity's spans, or the number of a relation's ends."""


class Locations:
    """A relation is located by what it links to, in order of property name."""

    def __init__(self) -> None:
        self._of: dict[Annotation, Location] = {}
        self._numbers: dict[tuple[Location, ...], int] = {}

    def of(self, annotation: Annotation) -> Location:
        if annotation.spans:
            return annotation.spans
        if annotation not in self._of:
            ends = tuple(map(self.of, linked_ends(annotation)))
            number = self._numbers.setdefault(ends, len(self._numbers))
            self._of[annotation] = ends[0] if len(ends) == 1 else number
        return self._of[annotation]


def linked_ends(relation: Annotation) -> list[Annotation]:
    return [value for _, value in sorted(dict(relation.fields).items()) if isinstance(value, Annotation)]


class RowKeys(Comparison):
    """The keys of one row, for both sides of one document."""

    def __init__(self, row: RowName, settings: Settings, locations: Locations | None = None) -> None:
        self.row = row
        self.settings = settings
        self.locations = locations or Locations()
        self._of: dict[Annotation, int] = {}
        self._numbers: dict[Hashable, int] = {}

    def members(self, annotations: Iterable[Annotation]) -> list[Annotation]:
        """The annotations that enter the row."""
        label, *rest = self.row
        if label != ANY:
            annotations = [annotation for annotation in annotations if annotation.label == label]
        if len(rest) == 2 and rest[1] != ANY:
            annotations = [annotation for annotation in annotations if annotation.get(rest[0]) == rest[1]]
        if self.settings.selects_all:
            return list(annotations)
        if label != ANY:
            return list(annotations) if self.settings.admits(label, self.row) else []
        return [annotation for annotation in annotations if self.settings.admits(annotation.label, self.row)]

    def grouped(self, annotations: Sequence[Annotation]) -> dict[int, Twins]:
        groups: dict[int, list[Annotation]] = {}
        for annotation in self.members(annotations):
            groups.setdefault(self.number(annotation), []).append(annotation)
        return {number: tuple(twins) for number, twins in groups.items()}

    def number(self, annotation: Annotation) -> int:
        number = self._of.get(annotation)
        if number is None:
            detail = [(n, self.number(v) if isinstance(v, Annotation) else v) for n, v in self.fields(annotation)]
            key = (self.locations.of(annotation), annotation.label, *detail)
            number = self._of[annotation] = self._numbers.setdefault(key, len(self._numbers))
        return number

    def fields(self, annotation: Annotation) -> list[Field]:
        """The detail, sorted by name. Of a repeated property only the last counts."""
        row, settings, label = self.row, self.settings, annotation.label
        if len(row) == 1:
            fields = sorted([field for field in dict(annotation.fields).items() if field[1] is not None])
            if settings.exclude:
                fields = [(n, v) for n, v in fields if not (isinstance(v, Annotation) and settings.excludes(v.label))]
            if label == row[0] and not settings.selects_all:
                fields = [(n, v) for n, v in fields if settings.selects(label, n, v if isinstance(v, str) else None)]
            return fields
        if row[1] == SPAN or label != row[0] or not settings.selects(*(*row, ANY)[:3]):
            return []
        return [field for field in dict(annotation.fields).items() if field[0] == row[1]]

    def same(self, key: Annotation, run: Annotation) -> bool:
        return self.number(key) == self.number(run)
