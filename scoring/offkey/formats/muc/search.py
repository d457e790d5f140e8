"""Finding string fills in the text. Templates give no offsets, so this is only ever shown, and never scored."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from offkey.formats.muc.sgml import DOCNO
from offkey.model import Annotation, Span
from offkey.model.schemes.muc_settings import SET, TEMPLATE, Settings
from offkey.model.schemes.muc_slots import MINIMUM, Slot, slots_of
from offkey.offsets.overlaps import any_overlap

_TAG_OR_WORD = re.compile(r"<[^<>\n]*>|\n@|(\w+|\S)")
_KIND_OF_PLACE = re.compile(r"\s(?:CITY|PROVINCE|COUNTRY|REGION|UNK)$")


class Search:
    """An object's first anchor stands for the whole of it. The role of each other is the slot whose fill it shows."""

    def __init__(self, settings: Settings, text_of: Callable[[str], str]) -> None:
        not_strings = {SET, *(each.name for each in settings.classes)}
        self.string_slots = {
            each.label: [slot.label for slot in each.slots if slot.scored and slot.holds not in not_strings]
            for each in settings.classes
        }
        self._templates = {each.label for each in settings.classes if each.name == TEMPLATE}
        self._text_of = text_of
        self._words = lru_cache(maxsize=8)(lambda document: _Words(text_of(document)))

    def title(self, label: str, slots: Mapping[str, Slot]) -> str | None:
        """What to call an object: its first string or, with none, that of what it points to."""
        for name in self.string_slots.get(label, ()):
            for fill in slots[name].first if name in slots else ():
                return fill if isinstance(fill, str) else fill.text
        targets = (target.text for slot in slots.values() for target in slot.targets)
        return None if label in self._templates else next(targets, None)

    def __call__(self, annotation: Annotation) -> Mapping[Span, str]:
        if annotation.label in self._templates:
            number = DOCNO.search(self._text_of(annotation.document))
            return {Span(*number.span(1)): ""} if number else {}
        labels = self.string_slots.get(annotation.label)
        if not labels:
            # An object with no strings of its own is shown where the first that it points to is.
            return {span: "" for _, target in annotation.links[:1] for span in target.anchors[:1]}
        slots, words = slots_of(annotation), self._words(annotation.document)
        found: dict[Span, str] = {}
        for label in labels:
            for fill in slots[label].fills if label in slots else ():
                if isinstance(fill, str) and (places := words.places(fill, label)):
                    found[min(places, key=lambda place: _remoteness(place, places[place], list(found)))] = fill
        return {**{span._replace(role=""): "" for span in list(found)[:1]}, **found}


def _remoteness(place: Span, is_exact: bool, found: Sequence[Span]) -> tuple[bool, bool, int]:
    """An alias is better shown by itself than as a part of the name, and a title next to its bearer."""
    return any_overlap([place], found), not is_exact, min((abs(place.start - each.start) for each in found), default=0)


class _Words:
    def __init__(self, text: str) -> None:
        self._matches = [match for match in _TAG_OR_WORD.finditer(text) if match[1]]
        self._words = [match[1].casefold() for match in self._matches]
        self._starts = defaultdict(list)
        for index, word in enumerate(self._words):
            self._starts[word].append(index)

    def places(self, fill: str, role: str) -> dict[Span, bool]:
        """Each with whether its capitals agree too."""
        plain = _KIND_OF_PLACE.sub("", MINIMUM.sub(r"\1", fill))
        exact = list(filter(None, _TAG_OR_WORD.findall(plain)))
        wanted = [word.casefold() for word in exact]
        places = {}
        for index in self._starts.get(wanted[0], ()) if wanted else ():
            if self._words[index : index + len(wanted)] == wanted:
                matches = self._matches[index : index + len(wanted)]
                places[Span(matches[0].start(), matches[-1].end(), role)] = [each[1] for each in matches] == exact
        return places
