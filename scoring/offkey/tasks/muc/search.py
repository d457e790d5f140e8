"""Finding string fills in the text. Templates give no offsets, so this is only ever shown, and never scored."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Final, TypeAlias

from offkey.model import Annotation, Document, Span
from offkey.tasks.muc.comparing import MINIMUM
from offkey.tasks.muc.settings import SET, TEMPLATE, Settings
from offkey.tasks.muc.slots import Slot, slots_of
from offkey.tasks.overlaps import any_overlap

_TAG_OR_WORD = re.compile(r"<[^<>\n]*>|\n@|(\w+|\S)")
_DOCNO = re.compile(r"<DOCNO>\s*([^\s<]+)", re.IGNORECASE)
_KIND_OF_PLACE = re.compile(r"\s(?:CITY|PROVINCE|COUNTRY|REGION|UNK)$")

Locate: TypeAlias = Callable[[Annotation], Mapping[Span, str]]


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


def words_for(slots: Mapping[str, Slot], string_labels: Sequence[str]) -> str | None:
    """What to call an object: its first string or, with none, that of what it points to."""
    strings = (fill for label in string_labels if label in slots for fill in slots[label].first)
    targets = (target for slot in slots.values() for target in slot.targets)
    return next((each if isinstance(each, str) else each.text for each in (*strings, *targets)), None)


def searched_slots(settings: Settings, label: str) -> list[str]:
    not_strings = {SET, *(each.name for each in settings.classes)}
    owner = settings.by_label.get(label)
    return [slot.label for slot in owner.slots if slot.scored and slot.holds not in not_strings] if owner else []


class Search:
    """Each span's role is the slot whose fill it shows."""

    def __init__(self, settings: Settings, documents: Mapping[str, Document]) -> None:
        self._labels = {each.label: searched_slots(settings, each.label) for each in settings.classes}
        self._templates = {each.label for each in settings.classes if each.name == TEMPLATE}
        self._documents = documents
        self._words = lru_cache(maxsize=8)(lambda document: _Words(self._text(document)))

    def __call__(self, annotation: Annotation) -> Mapping[Span, str]:
        if annotation.label in self._templates:
            number = _DOCNO.search(self._text(annotation.document))
            return {Span(*number.span(1)): ""} if number else {}
        labels = self._labels.get(annotation.label)
        if not labels:
            # An object with no strings of its own is shown where the first that it points to is.
            return {span._replace(role=""): "" for _, target in annotation.links[:1] for span in target.anchors[:1]}
        slots, words = slots_of(annotation), self._words(annotation.document)
        found: dict[Span, str] = {}
        for label in labels:
            for fill in slots[label].fills if label in slots else ():
                if isinstance(fill, str) and (places := words.places(fill, label)):
                    found[min(places, key=lambda place: _remoteness(place, list(found)))] = fill
        return found

    def _text(self, name: str) -> str:
        return (self._documents[name].text if name in self._documents else None) or ""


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
