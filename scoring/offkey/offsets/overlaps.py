"""Finding the spans that overlap, without trying every pair."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import TypeAlias, TypeVar

from offkey.model import Span

Item = TypeVar("Item")
Place: TypeAlias = tuple[Span, ...]


def overlap(first: Span, second: Span) -> bool:
    return first.start < second.end and second.start < first.end


def any_overlap(first: Sequence[Span], second: Sequence[Span]) -> bool:
    if len(first) == 1 == len(second):
        return overlap(first[0], second[0])
    return any(overlap(one, other) for one in first for other in second)


def overlapping_pairs(left: Sequence[Sequence[Span]], right: Sequence[Sequence[Span]]) -> Iterator[tuple[int, int]]:
    """The indexes of each left and right span list that overlap in some piece, once each."""
    pieces = [
        (start if start < end else end, side, index, start, end)
        for side, items in enumerate((left, right))
        for index, spans in enumerate(items)
        for start, end, _ in spans
    ]
    pieces.sort()
    still_open: list[list[tuple[int, int, int]]] = [[], []]
    given: set[tuple[int, int]] = set()
    for first, side, index, start, end in pieces:
        if others := still_open[1 - side]:
            others[:] = [other for other in others if other[2] > first]
            for other, other_start, other_end in others:
                pair = (other, index) if side else (index, other)
                if start < other_end and other_start < end and pair not in given:
                    # Only what is in several pieces can meet twice.
                    if len(left[pair[0]]) + len(right[pair[1]]) > 2:
                        given.add(pair)
                    yield pair
        still_open[side].append((index, start, end))


class SpanIndex:
    """Numbered places, to which more are added between searches."""

    def __init__(self) -> None:
        self._by_reach: defaultdict[int, list[tuple[int, int, int]]] = defaultdict(list)
        """By a power of two above their length, so that one long span does not widen every search."""

    def add(self, place: Place, number: int) -> None:
        for start, end, _ in place:
            insort(self._by_reach[1 << max(end - start, 0).bit_length()], (start, end, number))

    def overlapping(self, place: Place) -> list[int]:
        found = {
            number
            for start, end, _ in place
            for reach, spans in self._by_reach.items()
            for _, other_end, number in spans[bisect_left(spans, (start - reach,)) : bisect_left(spans, (end,))]
            if start < other_end
        }
        return sorted(found)


def piled(items: Iterable[Item], place_of: Callable[[Item], Place]) -> dict[Place, list[Item]]:
    """Items by their place. A word has few places, however many items lie on it, so compare those instead."""
    piles: dict[Place, list[Item]] = {}
    for item in items:
        piles.setdefault(place_of(item), []).append(item)
    return piles


def overlapping_places(left: Collection[Place], right: Collection[Place]) -> Iterator[tuple[Place, Place]]:
    ours, theirs = list(left), list(right)
    return ((ours[one], theirs[other]) for one, other in overlapping_pairs(ours, theirs))
