"""Where a date axis has its marks, from seconds to millennia and in any year."""

import math
from itertools import count, takewhile

from offkey.model.timeline import DAY, Moment, calendar_fields, moment

_MONTH = 30 * DAY
_SECONDS = (1, 5, 15, 30, 60, 300, 900, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600, DAY, 2 * DAY, 7 * DAY, 14 * DAY)
_MONTHS = (1, 3, 6, *(12 * step * 10**power for power in range(13) for step in (1, 2, 5)))
_NAMES = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_A_MONDAY = 4 * DAY


def ticks(first: float, last: float, most: int) -> list[tuple[Moment, str]]:
    """About `most` marks at most. The first says in full where the axis is; the others say only what has changed."""
    least = (last - first) / max(most, 1)
    if seconds := next((step for step in _SECONDS if step >= least), 0):
        start = math.ceil((first - _A_MONDAY) / seconds) * seconds + _A_MONDAY
        moments = list(range(start, math.floor(last) + 1, seconds))
        detail = 6 if seconds < 60 else 5 if seconds < DAY else 3
    else:
        months = next((step for step in _MONTHS if step * _MONTH >= least), _MONTHS[-1])
        year, month, *_ = calendar_fields(math.floor(first))
        starts = (moment(n // 12, n % 12 + 1) for n in count((year * 12 + month - 1) // months * months, months))
        moments = [when for when in takewhile(lambda when: when <= last, starts) if when >= first]
        detail = 2 if months < 12 else 1
    return [(when, _text(when, before, detail)) for before, when in zip([None, *moments], moments, strict=False)]


def _text(when: Moment, before: Moment | None, detail: int) -> str:
    """`detail` is how many fields of the date and time matter."""
    year, month, day, hour, minute, second = fields = calendar_fields(when)
    earlier = () if before is None else calendar_fields(before)
    date = (
        ([str(day)] if detail > 2 else [])
        + ([_NAMES[month - 1]] if detail > 1 else [])
        + ([str(year)] if earlier[:1] != fields[:1] else [])
    )
    if detail <= 3:
        return " ".join(date)
    time = f"{hour:02}:{minute:02}" + (f":{second:02}" if detail > 5 else "")
    return time if earlier[:3] == fields[:3] else f"{' '.join(date)}\n{time}"
