import random
from datetime import UTC, date, datetime

import pytest

from offkey.model.timeline import DAY, Interval, calendar_fields, common_parts, moment, moment_text, whole_day


def test_moments_agree_with_datetime():
    chance = random.Random(1)
    for _ in range(500):
        seconds = chance.randrange(-62_000_000_000, 250_000_000_000)
        fields = datetime.fromtimestamp(seconds, UTC).timetuple()[:6]
        assert calendar_fields(seconds) == fields
        assert moment(*fields) == seconds


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ((0, 2, 29), "0000-02-29"),
        ((-44, 3, 15, 11), "-0044-03-15 11:00"),
        ((12000, 1, 1, 0, 0, 5), "12000-01-01 00:00:05"),
    ],
)
def test_years_beyond_datetime(fields, text):
    assert moment_text(moment(*fields)) == text


def test_a_day_ends_as_the_next_begins():
    assert whole_day(date(1970, 1, 2)) == (DAY, 2 * DAY)


def test_common_parts_count_nothing_twice():
    others = [Interval(-5, 3), Interval(2, 4), Interval(8, 20), Interval(7, 6)]
    assert common_parts([Interval(0, 10)], others) == [(0, 4), (8, 10)]
