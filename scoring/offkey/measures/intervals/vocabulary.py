"""What the names in time annotations stand for."""

from collections.abc import Callable, Mapping

from offkey.measures.intervals.repeating import (
    DayOfMonth,
    EveryUnit,
    FixedPart,
    PartOfYear,
    Repeating,
    Weekdays,
    WeekOfYear,
)
from offkey.measures.intervals.units import (
    CENTURY,
    DECADE,
    HALF_DAY,
    HOUR,
    MINUTE,
    MONTH,
    QUARTER,
    SECOND,
    WEEK,
    WHOLE_DAY,
    YEAR,
    Unit,
)
from offkey.model.timeline import DAY

_UNITS = {
    "Second": SECOND,
    "Minute": MINUTE,
    "Hour": HOUR,
    "Day": WHOLE_DAY,
    "Week": WEEK,
    "Month": MONTH,
    "Year": YEAR,
    "Decade": DECADE,
}
PERIODS = {f"{name}s": unit for name, unit in _UNITS.items()} | {"Centuries": CENTURY, "Millennia": Unit(12_000)}
_CALENDAR_UNITS = _UNITS | {"Quarter-Year": QUARTER, "Quarter-Century": Unit(300), "Century": CENTURY}

_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"


def _hours(start: int, length: int | Unit) -> FixedPart:
    return FixedPart(start * 3600, Unit(seconds=length * 3600) if isinstance(length, int) else length, WHOLE_DAY)


PARTS_OF_DAY = {
    "Morning": _hours(0, 12),
    "Afternoon": _hours(12, 6),
    "Evening": _hours(17, 7),
    "Night": _hours(21, 7),
    "Noon": _hours(12, MINUTE),
    "Midnight": _hours(0, SECOND),
    "Dawn": _hours(5, SECOND),
    "Dusk": _hours(19, SECOND),
}
SEASONS = {
    "Spring": PartOfYear((3, 20), (6, 21), QUARTER),
    "Summer": PartOfYear((6, 21), (9, 22), QUARTER),
    "Fall": PartOfYear((9, 22), (12, 21), QUARTER),
    "Winter": PartOfYear((12, 21), (3, 20), QUARTER),
}
WEEKEND = FixedPart(5 * DAY, Unit(seconds=2 * DAY), WEEK)

BY_TYPE: Mapping[str, Mapping[str, Repeating]] = {
    "Calendar-Interval": {name: EveryUnit(unit, unit) for name, unit in _CALENDAR_UNITS.items()},
    "Month-Of-Year": {
        name: PartOfYear((month, 1), (month % 12 + 1, 1), MONTH) for month, name in enumerate(_MONTHS.split(), 1)
    },
    "Day-Of-Week": {name: FixedPart(day * DAY, WHOLE_DAY, WEEK) for day, name in enumerate(_DAYS.split())},
    "AMPM-Of-Day": {"AM": _hours(0, 12), "PM": _hours(12, 12)},
    "Part-Of-Day": PARTS_OF_DAY,
    "Part-Of-Week": {"Weekend": WEEKEND, "Weekdays": Weekdays(0, Unit(seconds=5 * DAY), WEEK)},
    "Season-Of-Year": SEASONS,
}
"""For each label, the repeating interval of each Type."""

BY_VALUE: Mapping[str, tuple[range, Callable[[int], Repeating]]] = {
    "Week-Of-Year": (range(55), WeekOfYear),
    "Day-Of-Month": (range(1, 32), DayOfMonth),
    "Hour-Of-Day": (range(1, 25), lambda hour: _hours(hour % 24, 1)),
    "Minute-Of-Hour": (range(60), lambda minute: FixedPart(minute * 60, MINUTE, HOUR)),
    "Second-Of-Minute": (range(60), lambda second: FixedPart(second, SECOND, MINUTE)),
}
"""For each label, the Values that it takes, and the repeating interval of one."""
HOUR_OF_HALF_DAY = (range(1, 13), lambda hour: FixedPart(hour % 12 * 3600, HOUR, HALF_DAY))
