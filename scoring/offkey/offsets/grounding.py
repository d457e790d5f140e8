"""Giving a model's strings their places in a text. Nothing here sees a key."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from offkey.model.grounding import Finding, Item
from offkey.offsets.finding import Finder
from offkey.offsets.words import Place


class Grounded(NamedTuple):
    item: Item
    place: Place | None
    findings: tuple[Finding, ...] = ()


def ground_list(items: Sequence[Item], text: str, every_occurrence: bool = False) -> list[Grounded]:
    """Those with right offsets and those with one candidate are placed first, and then the rest in order."""
    finder = Finder(text)
    found = {string: finder.candidates(string) for string in {each.string.strip() for each in items}}
    choices = {places: _Choices(places) for places in {own for own, _ in found.values()}}
    choices_of = {string: choices[places] for string, (places, _) in found.items()}
    own = [choices_of[each.string.strip()] for each in items]
    given = [_as_given(each, text) for each in items]
    places = [
        place or (each.every[0] if len(each.every) == 1 else None) for place, each in zip(given, own, strict=True)
    ]
    taken = _Taken(len(text))
    for place in filter(None, places):
        taken.add(place)
    sharing, earlier, grounded = Counter(own), 0, []
    for item, each, settled, kept in zip(items, own, places, given, strict=True):
        if not (settled or each.every):
            grounded.append(Grounded(item, None, (Finding.NOT_IN_TEXT,)))
            continue
        place = settled or each.chosen(taken, item.start, earlier)
        taken.add(place)
        earlier = place[1]
        findings = {
            Finding.APPROXIMATE: not found[item.string.strip()][1],
            Finding.AMBIGUOUS: len(each.every) > sharing[each] and not every_occurrence,
            Finding.MOVED: item.start is not None,
        }
        grounded.append(Grounded(item, place, tuple(name for name, holds in findings.items() if holds and not kept)))
    grounded = with_repeats_marked(grounded)
    if every_occurrence:
        marked = {(each.place, each.item.label) for each in grounded}
        for (each, label), item in {(each, item.label): item for each, item in zip(own, items, strict=True)}.items():
            grounded += [
                Grounded(item, place, (Finding.FURTHER,)) for place in each.every if (place, label) not in marked
            ]
    return grounded


def with_repeats_marked(grounded: Sequence[Grounded]) -> list[Grounded]:
    firsts = {(each.place, each.item.label): number for number, each in reversed(list(enumerate(grounded)))}
    return [
        each._replace(findings=(Finding.REPEAT,))
        if each.place and firsts[each.place, each.item.label] != number
        else each
        for number, each in enumerate(grounded)
    ]


def _as_given(item: Item, text: str) -> Place | None:
    if item.start is None or not item.string.strip():
        return None
    end = item.start + len(item.string) if item.end is None else item.end
    return (item.start, end) if 0 <= item.start < end <= len(text) and text[item.start : end] == item.string else None


class _Taken:
    def __init__(self, length: int) -> None:
        self._characters = bytearray(length)
        self._places: set[Place] = set()

    def add(self, place: Place) -> None:
        self._places.add(place)
        self._characters[place[0] : place[1]] = b"\1" * (place[1] - place[0])

    def has(self, place: Place) -> bool:
        return place in self._places

    def overlaps(self, place: Place) -> bool:
        return self._characters.find(1, *place) >= 0


class _Choices:
    """The candidates of one string. What is taken stays taken, so each is struck off once."""

    def __init__(self, places: Sequence[Place]) -> None:
        self.every = places
        self._clear, self._untaken = list(places), list(places)

    def chosen(self, taken: _Taken, hint: int | None, earlier: int) -> Place:
        return (
            _choose(self._clear, taken.overlaps, hint, earlier)
            or _choose(self._untaken, taken.has, hint, earlier)
            or _nearest(self.every, hint, earlier)
        )


def _choose(places: list[Place], is_gone: Callable[[Place], bool], hint: int | None, earlier: int) -> Place | None:
    while places:
        if not is_gone(place := _nearest(places, hint, earlier)):
            return place
        del places[bisect_left(places, place)]
    return None


def _nearest(places: Sequence[Place], hint: int | None, earlier: int) -> Place:
    """To the hint or, with none, the first after the item before. Failing that, the first."""
    at = bisect_left(places, (earlier if hint is None else hint, 0))
    if hint is None:
        return places[at if at < len(places) else 0]
    return min(places[max(at - 1, 0) : at + 1], key=lambda place: abs(place[0] - hint))
