"""The four dates of a relation, and how near two sets of them are."""

import re
from collections.abc import Iterable
from datetime import date
from typing import TypeAlias

from offkey.tasks.kbp.java import single
from offkey.tasks.kbp.rows import CONSTRAINTS, Row

Dates: TypeAlias = tuple[int, ...]
"""T1 to T4, each as the number YYYYMMDD."""

UNBOUNDED = 1_000_000_000
UNDATED: Dates = (-UNBOUNDED, UNBOUNDED, -UNBOUNDED, UNBOUNDED)
SPELLING = "Write YYYY-MM-DD or YYYYMMDD, with XX for a month or day that is not known."

_DATE = re.compile(r"([0-9]{4}|XXXX)(-?)([0-9]{2}|XX)\2([0-9]{2}|XX)", re.IGNORECASE)


def parse_date(text: str, constraint: str) -> int | None:
    """XX is the earliest value for T1 and T3, and the latest for T2 and T4. None if it is no date."""
    match = _DATE.fullmatch(text)
    if not match:
        return None
    is_latest = constraint in ("T2", "T4")
    year, month, day = (int(part) if part.isdigit() else None for part in match.group(1, 3, 4))
    month = (12 if is_latest else 1) if month is None else month
    days = ((31, 30, 29, 28) if is_latest else (1,)) if day is None else (day,)
    for each in days:
        try:
            date(2000 if year is None else year, month, each)
        except ValueError:
            continue
        return UNDATED[is_latest] if year is None else year * 10_000 + month * 100 + each
    return None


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
