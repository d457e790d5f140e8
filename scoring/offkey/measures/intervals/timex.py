"""From the value of a TIMEX3 to an interval."""

import re

from offkey.measures.intervals.expression import Expression, Status
from offkey.measures.intervals.repeating import first_week
from offkey.measures.intervals.units import QUARTER, WEEK, YEAR, last_written_unit
from offkey.measures.intervals.vocabulary import PARTS_OF_DAY, SEASONS, WEEKEND
from offkey.model import Annotation
from offkey.model.timeline import Interval, calendar_fields, moment

LABELS = ("TIMEX3", "DCT")

DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d)(?:T(\d\d)(?::(\d\d)(?::(\d\d))?)?)?)?)?", re.ASCII)
_ZONE = re.compile(r"(?<=:\d\d)[-+]\d{4}$")
_PART_OF_YEAR = re.compile(r"(\d{4})-(?:Q([1-4])|(SP|SU|FA|WI)|W(\d\d?)(-WE)?)", re.ASCII)
_PART_OF_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)T(MO|AF|EV|NI)", re.ASCII)
_NAMES = {
    name[:2].upper(): name
    for name in ("Spring", "Summer", "Fall", "Winter", "Morning", "Afternoon", "Evening", "Night")
}


def timex_expression(annotation: Annotation) -> Expression:
    value = str(annotation.get("value") or "")
    if value.startswith(("P", "T")) and not value.endswith("_REF"):
        return Expression(annotation, Status.NOT_AN_INTERVAL, reason="its value is a duration or a bare time of day")
    if annotation.get("mod"):
        return Expression(annotation, Status.UNDEFINED, reason="it has a mod")
    if "X" in value or value.endswith("_REF"):
        return Expression(annotation, Status.UNDEFINED, reason="its value is not fully known")
    try:
        interval = _interval(_ZONE.sub("", value))
    except ValueError:
        return Expression(annotation, Status.ERROR, reason="its value is a date or time that does not exist")
    if interval is None:
        return Expression(annotation, Status.ERROR, reason="there is no rule for a value of this form")
    return Expression(annotation, Status.SCORED, (interval,))


def _interval(value: str) -> Interval | None:
    if re.fullmatch(r"[0-9]{2,3}", value):
        years = 10 ** (4 - len(value))
        return Interval(moment(int(value) * years), moment((int(value) + 1) * years))
    if match := DATE.fullmatch(value):
        return last_written_unit(*map(int, filter(None, match.groups())))
    if match := _PART_OF_DAY.fullmatch(value):
        return PARTS_OF_DAY[_NAMES[match[4]]].starting_in(moment(*map(int, match.groups()[:3])))
    if not (match := _PART_OF_YEAR.fullmatch(value)):
        return None
    year, (quarter, season, week, weekend) = int(match[1]), match.groups()[1:]
    if quarter:
        return QUARTER.starting(moment(year, 3 * int(quarter) - 2))
    if season:
        return SEASONS[_NAMES[season]].starting_in(year)
    if int(week) > 53:
        raise ValueError(week)
    start = WEEK.add(first_week(year), int(week) - 1)
    start = start if calendar_fields(start)[0] == year else YEAR.add(start)
    return WEEKEND.starting_in(start) if weekend else WEEK.starting(start)
