"""A slot's fills, and how they are held in an annotation's fields.

The first list of fills is under `ORG_TYPE`, or `ORG_TYPE (optional)`, and the next under `ORG_TYPE (alternative 2)`.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Final, NamedTuple, TypeAlias

from offkey.model import Annotation, Field, Span

Fill: TypeAlias = str | Annotation
Fills: TypeAlias = tuple[Fill, ...]

_OPTIONAL = "optional)"
MINIMUM = re.compile(r"\[([^\[\]]*)\]")
Locate: TypeAlias = Callable[[Annotation], Mapping[Span, str]]


class Slot(NamedTuple):
    alternatives: tuple[Fills, ...]
    """At least one list, which may be empty."""
    optional: bool = False

    @property
    def first(self) -> Fills:
        """All that counts in a response."""
        return self.alternatives[0]

    @property
    def fewest(self) -> int:
        return min((len(fills) for fills in self.alternatives if fills), default=0)

    @property
    def fills(self) -> list[Fill]:
        return [fill for fills in self.alternatives for fill in fills]

    @property
    def targets(self) -> list[Annotation]:
        return [fill for fills in self.alternatives for fill in fills if isinstance(fill, Annotation)]


def slots_of(annotation: Annotation) -> dict[str, Slot]:
    """By label. An empty string stands for a list with no fills, and None for a pointer that was cleared."""
    lists: dict[str, list[Fill]] = {}
    for name, value in annotation.fields:
        if value is not None:
            fills = lists.setdefault(name, [])
            if value:
                fills.append(value)
    slots: dict[str, Slot] = {}
    for name, fills in lists.items():
        label, _, remark = name.partition(" (")
        before = slots.get(label)
        if before:
            slots[label] = Slot((*before.alternatives, tuple(fills)), before.optional)
        else:
            slots[label] = Slot((tuple(fills),), remark == _OPTIONAL)
    return slots


def fields_of(slots: Mapping[str, Slot]) -> tuple[Field, ...]:
    fields: list[Field] = []
    for label, slot in slots.items():
        for number, fills in enumerate(slot.alternatives, 1):
            name = (
                f"{label} (alternative {number})" if number > 1 else label + (f" ({_OPTIONAL}" if slot.optional else "")
            )
            fields += [(name, fill) for fill in fills or ("",)]
    return tuple(fields)


def means_optional(status: object) -> bool:
    return isinstance(status, str) and status.strip().upper() in ("OPT", "OPTIONAL")


@dataclass(slots=True, eq=False, repr=False)
class TemplateObject(Annotation):
    """It has anchors but no spans, so its fingerprint is the same with and without the texts."""

    locate: Final[Locate | None] = None
    _found: Mapping[Span, str] | None = field(default=None, init=False)

    @property
    def found(self) -> Mapping[Span, str]:
        """The fill at each of its anchors."""
        if self._found is None:
            self._found = self.locate(self) if self.locate else {}
        return self._found

    @property
    def anchors(self) -> tuple[Span, ...]:
        return tuple(self.found)
