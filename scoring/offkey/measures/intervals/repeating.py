"""Repeating intervals: endless sequences of occurrences, forwards and backwards from a moment."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import merge
from itertools import count

from offkey.measures.intervals.context import Context
from offkey.measures.intervals.units import MONTH, WEEK, WHOLE_DAY, YEAR, Unit, days_in
from offkey.model.timeline import DAY, Interval, Moment, calendar_fields, moment

FORWARDS, BACKWARDS = 1, -1


class Repeating(ABC):
    base: Unit
    """The length of an occurrence."""
    range: Unit
    """The cycle."""

    @abstractmethod
    def occurrences(self, origin: Moment, way: int, context: Context) -> Iterator[Interval]:
        """Nearest first."""

    @property
    def stride(self) -> int:
        """The seconds from one occurrence to the next if they never vary, or else 0."""
        return 0


@dataclass(unsafe_hash=True)
class EveryUnit(Repeating):
    base: Unit
    range: Unit

    @property
    def stride(self) -> int:
        return self.range.seconds

    def occurrences(self, origin: Moment, way: int, context: Context) -> Iterator[Interval]:
        floor = context.floor(origin, self.base)
        for number in count(-1 if way == BACKWARDS else int(floor < origin), way):
            context.step()
            yield self.base.starting(self.base.add(floor, number))


class _OncePerCycle(Repeating):
    def occurrences(self, origin: Moment, way: int, context: Context) -> Iterator[Interval]:
        in_cycle = self._cycles(origin, context)
        own = in_cycle(0)
        is_ahead = own is not None and (own.start >= origin if way == FORWARDS else own.end <= origin)
        for number in count(0 if is_ahead else way, way):
            context.step()
            if occurrence := in_cycle(number):
                yield occurrence

    @abstractmethod
    def _cycles(self, origin: Moment, context: Context) -> Callable[[int], Interval | None]:
        """Gives the occurrence, if there is one, so many cycles from that which holds the origin."""


@dataclass(unsafe_hash=True)
class FixedPart(_OncePerCycle):
    """A stretch of a week or of something shorter."""

    offset: int
    base: Unit
    range: Unit

    @property
    def stride(self) -> int:
        return self.range.seconds

    def starting_in(self, when: Moment) -> Interval:
        return self.base.starting(self.range.floor(when) + self.offset)

    def _cycles(self, origin: Moment, context: Context) -> Callable[[int], Interval | None]:
        return lambda number: self.starting_in(self.range.add(origin, number))


class Weekdays(FixedPart):
    def _cycles(self, origin: Moment, context: Context) -> Callable[[int], Interval | None]:
        context.readings.add("The official scorer hangs on Weekdays. Here they are Monday to Friday.")
        return super()._cycles(origin, context)


@dataclass(unsafe_hash=True)
class PartOfYear(_OncePerCycle):
    first: tuple[int, int]
    """Month and day."""
    following: tuple[int, int]
    base: Unit
    range: Unit = YEAR

    def starting_in(self, year: int) -> Interval:
        return Interval(moment(year, *self.first), moment(year + (self.following < self.first), *self.following))

    def _cycles(self, origin: Moment, context: Context) -> Callable[[int], Interval | None]:
        year = calendar_fields(origin)[0]
        return lambda number: self.starting_in(year + number)


@dataclass(unsafe_hash=True)
class DayOfMonth(_OncePerCycle):
    day: int
    base: Unit = WHOLE_DAY
    range: Unit = MONTH

    def _cycles(self, origin: Moment, context: Context) -> Callable[[int], Interval | None]:
        year, month, *_ = calendar_fields(origin)
        return lambda number: _day_in_month(year * 12 + month - 1 + number, self.day)


@lru_cache(maxsize=8192)
def _day_in_month(months: int, day: int) -> Interval | None:
    """`months` counts from the start of the year 0."""
    year, month = divmod(months, 12)
    return WHOLE_DAY.starting(moment(year, month + 1, day)) if day <= days_in(year, month + 1) else None


@dataclass(unsafe_hash=True)
class WeekOfYear(_OncePerCycle):
    week: int
    base: Unit = WEEK
    range: Unit = YEAR

    def _cycles(self, origin: Moment, context: Context) -> Callable[[int], Interval | None]:
        own = context.floor(WEEK.add(origin, self.week - week_number(origin)), WEEK)

        def in_year(number: int) -> Interval | None:
            start = YEAR.add(own, number)
            return WEEK.starting(start) if number == 0 or week_number(start) == self.week else None

        return in_year


@dataclass(eq=False)
class Union(Repeating):
    members: tuple[Repeating, ...]

    def __post_init__(self) -> None:
        self.base, self.range = extent(self.members)

    def occurrences(self, origin: Moment, way: int, context: Context) -> Iterator[Interval]:
        context.step(len(self.members))
        streams = [member.occurrences(origin, way, context) for member in self.members]
        return merge(*streams, key=lambda each: each if way == FORWARDS else (-each.end, each.start))


def extent(members: Sequence[Repeating]) -> tuple[Unit, Unit]:
    """The base and range of a combination."""
    return min(member.base for member in members), max(member.range for member in members)


def first_week(year: int) -> Moment:
    """The start of ISO 8601's week 1."""
    return WEEK.floor(moment(year, 1, 4))


def week_number(when: Moment) -> int:
    """As in ISO 8601, but within the calendar year, so that the days before week 1 are week 0."""
    return (when - first_week(calendar_fields(when)[0])) // (7 * DAY) + 1
