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


def test_common_parts_agree_with_counting_seconds():
    chance = random.Random(2)
    for _ in range(300):
        sides = [[Interval(chance.randrange(30), chance.randrange(30)) for _ in range(4)] for _ in range(2)]
        ours, theirs = ({second for each in side for second in range(*each)} for side in sides)
        assert [second for each in common_parts(*sides) for second in range(*each)] == sorted(ours & theirs)


@pytest.mark.parametrize(
    ("start", "end", "text"),
    [
        ((1998,), (1999,), "1998"),
        ((1998, 12), (1999, 1), "1998-12"),
        ((1998, 1), (1998, 2), "1998-01"),
        ((1998, 1, 1), (1998, 1, 2), "1998-01-01"),
        ((1998, 1, 1, 12), (1998, 1, 2, 12), "1998-01-01 12:00 to 1998-01-02 12:00"),
        ((1990,), (2000,), "1990-01-01 to 2000-01-01"),
    ],
)
def test_a_whole_unit_is_named_as_such(start, end, text):
    assert str(Interval(moment(*start), moment(*end))) == text
