"""The official scorer's options, and the rows of its table that they select."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TypeAlias

from offkey.model import Annotation, Field, OffkeyError, Options

ANY = "*"
SPAN = "<span>"

RowName: TypeAlias = tuple[str, ...]
"""Type, then perhaps a property or SPAN, then perhaps a value."""


def parse_row(name: str) -> RowName:
    return tuple(name.split(":", 2))


class Settings:
    def __init__(
        self, include: Iterable[str] = (), exclude: Iterable[str] = (), overlap: bool = False, closure: bool = False
    ) -> None:
        self.include = [parse_row(pattern) for pattern in include]
        self.exclude = [parse_row(pattern) for pattern in exclude]
        self.overlap = overlap
        self.closure = closure
        self._selected: dict[tuple[object, ...], bool] = {}

    @classmethod
    def from_options(cls, options: Options) -> "Settings":
        settings = cls(options["include"], options["exclude"], options["overlap"], options["temporal_closure"])
        if settings.closure and not (settings.include and all(map(names_property, settings.include))):
            raise OffkeyError(
                "Temporal closure needs --include to name the property that holds the relation, and nothing else: "
                "TLINK:Type or TLINK:Type:CONTAINS, for example."
            )
        return settings

    @property
    def selects_all(self) -> bool:
        return not (self.include or self.exclude)

    def selects(self, *query: object) -> bool:
        """Whether an include matches the query, or none was given, and no exclude does."""
        if query not in self._selected:
            self._selected[query] = (not self.include or _matches(self.include, query)) and not self.excludes(*query)
        return self._selected[query]

    def excludes(self, *query: object) -> bool:
        return _matches(self.exclude, query)

    def admits(self, label: str, row: RowName) -> bool:
        """Whether annotations of a type enter a row of that type or of ANY."""
        test = (ANY,) if row[1:] == (SPAN,) else (*row[1:], ANY, ANY)[:2]
        return self.selects(label, SPAN) or self.selects(label, *test)

    def rows(self, *sides: Sequence[Annotation]) -> set[RowName]:
        """The rows that one document adds to."""
        by_label: defaultdict[str, set[Field]] = defaultdict(set)
        for annotation in chain(*sides):
            by_label[annotation.label].update(dict(annotation.fields).items())
        rows: set[RowName] = {(ANY,), (ANY, SPAN)}
        for label, fields in by_label.items():
            rows.update([(label,), (label, SPAN)], [(label, name) for name in dict(fields)])
            rows.update([(label, name, value) for name, value in fields if isinstance(value, str)])
        return {row for row in rows if self.selects(*row)}


def names_property(row: RowName) -> bool:
    return len(row) > 1 and row[1] != SPAN


def _matches(patterns: Sequence[RowName], query: Sequence[object]) -> bool:
    return any(
        len(pattern) <= len(query) and all(part in (ANY, asked) for part, asked in zip(pattern, query, strict=False))
        for pattern in patterns
    )
