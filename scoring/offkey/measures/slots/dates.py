"""The four dates of a relation, and how near two sets of them are."""

from collections.abc import Iterable
from datetime import date

from offkey.measures.slots.java import single
from offkey.model.schemes.kbp import CONSTRAINTS, UNBOUNDED, UNDATED, Dates, Row, parse_date


def dates_of(rows: Iterable[Row]) -> Dates:
    """A constraint that is given again overwrites the earlier one."""
    given = {row.constraint: parse_date(row.date, row.constraint) for row in rows}
    return tuple(given.get(name) or missing for name, missing in zip(CONSTRAINTS, UNDATED, strict=True))


def is_consistent(dates: Dates) -> bool:
    return dates[0] <= dates[1] and dates[2] <= dates[3] and dates[0] <= dates[3]


def calendar_date(number: int) -> date | None:
    return None if abs(number) == UNBOUNDED else date(number // 10_000, number // 100 % 100, number % 100)


def shares(key: Dates, run: Dates) -> list[float]:
    """What each constraint earns, of 0.25."""
    gaps = (abs(single(_years(theirs) - _years(ours))) for ours, theirs in zip(key, run, strict=True))
    return [0.25 * single(1 / single(1 + gap)) for gap in gaps]


def tuple_score(key: Dates, run: Dates) -> float:
    return single_sum(shares(key, run))


def single_sum(numbers: Iterable[float]) -> float:
    result = 0.0
    for number in numbers:
        result = single(result + number)
    return result


def _years(number: int) -> float:
    return single_sum([number // 10_000, single(number // 100 % 100 / 12), single(number % 100 / 365)])
