"""Calendar units, and adding them to moments."""

from typing import NamedTuple

from offkey.model.timeline import DAY, Interval, Moment, calendar_fields, moment

_FIRST_MONDAY = 4 * DAY


class Unit(NamedTuple):
    """A whole number of months or of seconds. Units sort by length."""

    months: int = 0
    seconds: int = 0

    def add(self, when: Moment, times: int = 1) -> Moment:
        """Adding months clips the day."""
        if not self.months:
            return when + self.seconds * times
        year, month, day, *time = calendar_fields(when)
        year, month = divmod(year * 12 + month - 1 + self.months * times, 12)
        return moment(year, month + 1, min(day, days_in(year, month + 1)), *time)

    def floor(self, when: Moment) -> Moment:
        """The start of the unit that holds a moment. Weeks start on Monday."""
        if not self.months:
            return when - (when - _FIRST_MONDAY) % self.seconds
        year, month, *_ = calendar_fields(when)
        year, month = divmod((year * 12 + month - 1) // self.months * self.months, 12)
        return moment(year, month + 1)

    def starting(self, when: Moment) -> Interval:
        return Interval(when, self.add(when))


SECOND, MINUTE, HOUR = Unit(seconds=1), Unit(seconds=60), Unit(seconds=3600)
HALF_DAY, WHOLE_DAY, WEEK = Unit(seconds=DAY // 2), Unit(seconds=DAY), Unit(seconds=7 * DAY)
MONTH, QUARTER, YEAR, DECADE, CENTURY = Unit(1), Unit(3), Unit(12), Unit(120), Unit(1200)

BY_FIELD = (YEAR, MONTH, WHOLE_DAY, HOUR, MINUTE, SECOND)
"""The unit of each field of a date and time."""


def days_in(year: int, month: int) -> int:
    return (moment(year + month // 12, month % 12 + 1) - moment(year, month)) // DAY


def last_written_unit(*fields: int) -> Interval:
    """1998, 2 is all of that February. Raises ValueError for a date that does not exist."""
    return BY_FIELD[len(fields) - 1].starting(moment(*fields))
