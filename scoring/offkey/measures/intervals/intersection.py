"""The intersection of repeating intervals, found cycle by cycle as the official scorer finds it.

A backward search is a forward one in a mirror, so inside this module time runs the way of the search.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from offkey.measures.intervals.context import Context, Quirk
from offkey.measures.intervals.repeating import FORWARDS, Repeating, extent
from offkey.model.timeline import Interval, Moment


@dataclass(eq=False)
class Intersection(Repeating):
    members: tuple[Repeating, ...]

    def __post_init__(self) -> None:
        self.base, self.range = extent(self.members)

    def occurrences(self, origin: Moment, way: int, context: Context) -> Iterator[Interval]:
        head, *others = sorted(self.members, key=lambda member: (member.range, member.base), reverse=True)
        first = _seen(next(head.occurrences(origin, way, context)), way)
        edge = way * first.start
        if way * head.range.add(way * first.end, -way) > way * origin:
            edge = head.range.add(edge, -way)
        leading = head.occurrences(edge, way, context)
        streams = [(_EvenStream if each.stride else _Stream)(each, edge, way, context) for each in others]
        while True:
            edge = head.range.add(edge, way)
            kept = [_seen(next(leading), way)]
            for stream in streams:
                kept = stream.draw(way * edge, kept)
            yield from (_seen(each, way) for each in kept)


def intersect(members: Iterable[Repeating]) -> Intersection:
    """With nested intersections spliced in."""
    spliced = (part for each in members for part in (each.members if isinstance(each, Intersection) else [each]))
    return Intersection(tuple(dict.fromkeys(spliced)))


def _seen(interval: Interval, way: int) -> Interval:
    return interval if way == FORWARDS else Interval(-interval.end, -interval.start)


class _Stream:
    def __init__(self, member: Repeating, origin: Moment, way: int, context: Context) -> None:
        self._context = context
        self._stride = member.stride
        self._rest = (_seen(each, way) for each in member.occurrences(origin, way, context))
        self._next = next(self._rest)

    def draw(self, edge: Moment, above: Sequence[Interval]) -> list[Interval]:
        """This round's occurrences that overlap one of the member above."""
        drawn = self._drawn(edge, above)
        latest_ends = list(accumulate((each.end for each in above), max))
        kept = []
        for occurrence, is_last in drawn:
            index = bisect_right(latest_ends, occurrence.start)
            overlaps = index < len(above) and above[index].start < occurrence.end
            if overlaps and (not is_last or self._context.choose(Quirk.DISCARD, False, True)):
                kept.append(occurrence)
        return kept

    def _drawn(self, edge: Moment, above: Sequence[Interval]) -> Iterator[tuple[Interval, bool]]:
        """Each with whether it is the round's last."""
        is_last = False
        while not is_last:
            occurrence, self._next = self._next, next(self._rest)
            is_last = self._next.end >= edge
            yield occurrence, is_last


class _EvenStream(_Stream):
    """Skips to what can overlap, since a year holds half a million seconds-of-a-minute."""

    def _drawn(self, edge: Moment, above: Sequence[Interval]) -> Iterator[tuple[Interval, bool]]:
        (start, end), stride = self._next, self._stride
        last = max((edge - end - 1) // stride, 0)
        self._next = Interval(start + (last + 1) * stride, end + (last + 1) * stride)
        number = 0
        for other in above:
            number = max(number, (other.start - end) // stride + 1)
            while number <= last and start + number * stride < other.end:
                self._context.step()
                yield Interval(start + number * stride, end + number * stride), number == last
                number += 1
