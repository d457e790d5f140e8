"""What a campaign that places annotations in time gives the Timeline pane."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Literal, NamedTuple, Protocol, TypeAlias, runtime_checkable

from offkey.model.judgment import Judgment

Moment: TypeAlias = int
"""Seconds since the start of 1970, with no time zone. Unlike a datetime, it can fall in any year."""

DAY = 24 * 60 * 60
_EPOCH = datetime(1970, 1, 1)
# The calendar repeats every 400 years, which brings any year within reach of datetime.
_CYCLE = 146_097 * DAY


class Interval(NamedTuple):
    """End exclusive."""

    start: Moment
    end: Moment

    def __str__(self) -> str:
        """A whole year, month or day is named as such."""
        first, (year, month, *_) = moment_text(self.start), calendar_fields(self.start)
        if self == (moment(year), moment(year + 1)):
            return first.removesuffix("-01-01")
        if self == (moment(year, month), moment(year + month // 12, month % 12 + 1)):
            return first.removesuffix("-01")
        is_day = self.start % DAY == 0 and self.end - self.start == DAY
        return first if is_day else f"{first} to {moment_text(self.end)}"


class Bar(NamedTuple):
    side: Literal["key", "run"]
    start: Moment | None
    """None for an open end."""
    end: Moment | None
    """Exclusive: the bar for one day ends as the next begins."""
    label: str = ""
    """Which bar of an annotation this is, such as "T1 to T2". Key and run are intersected where the labels agree."""


@runtime_checkable
class HasTimeline(Protocol):
    """Rules that implement this get a Timeline pane, with a row for each judgment of a unit that has bars."""

    def bars(self, judgment: Judgment) -> Sequence[Bar]: ...

    def document_time(self, judgment: Judgment) -> Interval | None:
        """When the judgment's document was written, if that is known."""


@lru_cache(maxsize=8192)
def moment(year: int, month: int = 1, day: int = 1, hour: int = 0, minute: int = 0, second: int = 0) -> Moment:
    """Raises ValueError for a date that does not exist."""
    cycles, rest = divmod(year - 2000, 400)
    since = datetime(2000 + rest, month, day, hour, minute, second) - _EPOCH
    return cycles * _CYCLE + since.days * DAY + since.seconds


def whole_day(day: date) -> Interval:
    start = moment(day.year, day.month, day.day)
    return Interval(start, start + DAY)


@lru_cache(maxsize=8192)
def calendar_fields(when: Moment) -> tuple[int, int, int, int, int, int]:
    """Year, month, day, hour, minute and second."""
    cycles, rest = divmod(when, _CYCLE)
    near = _EPOCH + timedelta(0, rest)
    return near.year + 400 * cycles, near.month, near.day, near.hour, near.minute, near.second


def moment_text(when: Moment) -> str:
    """As in ISO 8601, without the seconds or the time of day where they are zero."""
    year, month, day, hour, minute, second = calendar_fields(when)
    time = f" {hour:02}:{minute:02}" + (f":{second:02}" if second else "")
    sign = "-" if year < 0 else ""
    date = f"{sign}{abs(year):04}-{month:02}-{day:02}"
    return date + time if when % DAY else date


def common_parts(first: Iterable[Interval], second: Iterable[Interval]) -> list[Interval]:
    """What lies in both, in order and without overlaps."""
    ours, theirs, common = _merged(first), _merged(second), []
    while ours and theirs:
        piece = Interval(max(ours[-1].start, theirs[-1].start), min(ours[-1].end, theirs[-1].end))
        if piece.start < piece.end:
            common.append(piece)
        (ours if ours[-1].start > theirs[-1].start else theirs).pop()
    return common[::-1]


def _merged(intervals: Iterable[Interval]) -> list[Interval]:
    merged: list[Interval] = []
    for interval in sorted(set(intervals)):
        if merged and interval.start <= merged[-1].end:
            merged[-1] = Interval(merged[-1].start, max(merged[-1].end, interval.end))
        elif interval.start < interval.end:
            merged.append(interval)
    return merged
