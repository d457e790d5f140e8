"""Finding string fills in the text. Templates give no offsets, so this is only ever shown, and never scored."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Final, TypeAlias

from offkey.model import Annotation, Span
from offkey.tasks.muc.comparing import MINIMUM
from offkey.tasks.muc.settings import SET, Settings
from offkey.tasks.muc.slots import slots_of
from offkey.tasks.overlaps import any_overlap

_TAG_OR_WORD = re.compile(r"<[^<>\n]*>|\n@|(\w+|\S)")
_KIND_OF_PLACE = re.compile(r"\s(?:CITY|PROVINCE|COUNTRY|REGION|UNK)$")

Locate: TypeAlias = Callable[[Annotation], tuple[Span, ...]]


@dataclass(slots=True, eq=False, repr=False)
class TemplateObject(Annotation):
    """It has anchors but no spans, so its fingerprint is the same with and without the texts."""

    locate: Final[Locate | None] = None
    _found: tuple[Span, ...] | None = field(default=None, init=False)

    @property
    def anchors(self) -> tuple[Span, ...]:
        if self._found is None:
            self._found = self.locate(self) if self.locate else ()
        return self._found


def searched_slots(settings: Settings, label: str) -> list[str]:
    not_strings = {SET, *(each.name for each in settings.classes)}
    owner = settings.by_label.get(label)
    return [slot.label for slot in owner.slots if slot.scored and slot.holds not in not_strings] if owner else []


class Search:
    """Each span's role is the slot whose fill it shows."""

    def __init__(self, settings: Settings, text_of: Callable[[str], str | None]) -> None:
        self._labels = {each.label: searched_slots(settings, each.label) for each in settings.classes}
        self._words = lru_cache(maxsize=8)(lambda document: _Words(text_of(document) or ""))

    def __call__(self, annotation: Annotation) -> tuple[Span, ...]:
        labels = self._labels.get(annotation.label)
        if not labels:
            # An object with no strings of its own is shown where the first that it points to is.
            return tuple(span._replace(role="") for _, target in annotation.links[:1] for span in target.anchors[:1])
        slots, words = slots_of(annotation), self._words(annotation.document)
        found: list[Span] = []
        for label in labels:
            for fill in slots[label].fills if label in slots else ():
                places = words.places(fill, label) if isinstance(fill, str) else []
                if places:
                    found.append(min(places, key=lambda place: _remoteness(place, found)))
        return tuple(dict.fromkeys(found))


def _remoteness(place: Span, found: Sequence[Span]) -> tuple[bool, int]:
    """An alias is better shown by itself than as a part of the name, and a title next to its bearer."""
    return any_overlap([place], found), min((abs(place.start - each.start) for each in found), default=0)


class _Words:
    def __init__(self, text: str) -> None:
        self._matches = [match for match in _TAG_OR_WORD.finditer(text) if match[1]]
        self._words = [match[1].casefold() for match in self._matches]
        self._starts = defaultdict(list)
        for index, word in enumerate(self._words):
            self._starts[word].append(index)

    def places(self, fill: str, role: str) -> list[Span]:
        plain = _KIND_OF_PLACE.sub("", MINIMUM.sub(r"\1", fill))
        wanted = [word.casefold() for word in _TAG_OR_WORD.findall(plain) if word]
        return [
            Span(self._matches[index].start(), self._matches[index + len(wanted) - 1].end(), role)
            for index in (self._starts.get(wanted[0], ()) if wanted else ())
            if self._words[index : index + len(wanted)] == wanted
        ]
