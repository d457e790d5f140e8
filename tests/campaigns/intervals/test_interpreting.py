"""What expressions come to, worked out from a calendar. The document time is Friday 13 February 1998."""

import random

import pytest

from offkey.files.source import SourceFile
from offkey.formats.anafora.read import read_annotations
from offkey.measures.intervals.context import Context, Quirk
from offkey.measures.intervals.scate import Interpreter
from offkey.measures.intervals.vocabulary import BY_TYPE, BY_VALUE, PERIODS
from offkey.model import Annotation
from offkey.model.timeline import DAY, Interval, moment
from tests.support.scate import day, entities, month, node, number, operator, period, unit, year

TODAY = Interval(moment(1998, 2, 13), moment(1998, 2, 13) + DAY)


def interpreted(top, mended=()):
    content = f"<data><annotations>{''.join(entities(top))}</annotations></data>".encode()
    return in_words(read_annotations(SourceFile(("a.xml",), "a.xml", None, content), "a")[-1], mended)


def in_words(annotation, mended=()):
    expression = Interpreter(TODAY, Context(mended)).expression(annotation)
    return "; ".join(map(str, expression.intervals)) or f"{expression.status}: {expression.reason}"


def between(first, last, **more):
    ends = {"Start_Interval_Type": "Link", "Start_Interval": first, "End_Interval_Type": "Link", "End_Interval": last}
    return node("Between", **ends, **more)


HALF_PAST_NINE = node(
    "Hour-Of-Day", Value=9, AMPM_Of_Day=node("AMPM-Of-Day", Type="PM"), Sub_Interval=node("Minute-Of-Hour", Value=30)
)
CASES = [
    (year("199?"), "1990-01-01 to 2000-01-01"),
    (year(1990, Modifier=node("Modifier", Type="Start")), "1990"),
    (year(1996, Sub_Interval=month("February", Sub_Interval=day(29))), "1996-02-29"),
    (operator("Last", day("Friday")), "1998-02-06"),
    (operator("Last", day("Friday"), Semantics="Interval-Included"), "1998-02-13"),
    (operator("Next", unit("Week")), "1998-02-16 to 1998-02-23"),
    (operator("Next", day(30)), "1998-03-30"),
    (operator("Next", day("Monday", Sub_Interval=HALF_PAST_NINE)), "1998-02-16 21:30 to 1998-02-16 21:31"),
    (operator("This", node("Part-Of-Day", Type="Night")), "1998-02-13 21:00 to 1998-02-14 04:00"),
    (operator("This", node("Part-Of-Week", Type="Weekdays")), "1998-02-09 to 1998-02-14"),
    (operator("This", node("Week-Of-Year", Value=10)), "1998-03-02 to 1998-03-09"),
    (operator("Last", node("Season-Of-Year", Type="Summer")), "1997-06-21 to 1997-09-22"),
    (operator("Last", unit("Year", Number=number(2))), "1997; 1996"),
    (operator("Before", day("Monday", Number=number(2))), "1998-02-02"),
    (operator("Next", node("Union", Repeating_Intervals=[day("Tuesday"), day("Sunday")])), "1998-02-15"),
    (operator("Last", period(1, "Months")), "1998-01-13 to 1998-02-13"),
    (operator("Next", node("Sum", Periods=[period(1, "Years"), period(2, "Days")])), "1998-02-14 to 1999-02-16"),
    (operator("Before", period(2, "Weeks")), "1998-01-27 to 1998-02-03"),
    (operator("This", period(3, "Days")), "1998-02-12 to 1998-02-15"),
    (operator("NthFromStart", period(6, "Months"), anchor=year(1997), Value=2), "1997-07-01 to 1998-01-01"),
    (operator("NthFromStart", day("Monday"), anchor=year(1998), Value=2), "1998-01-12"),
    (between(year(1990), year(1995)), "1991-01-01 to 1995-01-01"),
    (between(year(1990), year(1995), Start_Included="Included", End_Included="Included"), "1990-01-01 to 1996-01-01"),
    (node("Intersection", Intervals=[year("199?"), year(1995)]), "1995"),
    (node("Intersection", Intervals=year(1998), Repeating_Intervals=month("May")), "1998-05"),
    (month("March"), "not an interval: it is a repeating interval that nothing places in time"),
    (operator("Last"), "undefined: it has no period or repeating interval"),
    (operator("After", period(1, "Days"), anchor=node("Event")), "undefined: it rests on an Event"),
    (operator("Last", period("?", "Days")), "undefined: it rests on a vague number"),
    (operator("Last", period("2.5", "Days")), "undefined: it rests on a fractional number"),
    (operator("This", node("Hour-Of-Day", Value=0)), "undefined: its Hour-Of-Day is out of range"),
    (
        operator("Next", month("February", Sub_Interval=day(30))),
        "undefined: it never occurs, or takes too long a search",
    ),
    (operator("Last", unit("Second", Number=number(10**9))), "undefined: it never occurs, or takes too long a search"),
    (operator("Last", Period="gone"), "error: the Period of Last links to nothing"),
    (year("nineteen"), "error: the Value of Year is not a year"),
    (node("Every-Nth"), "error: there is no rule for Every-Nth as an interval"),
]


@pytest.mark.parametrize(("top", "meaning"), CASES, ids=[meaning for _, meaning in CASES])
def test_scate(top, meaning):
    assert interpreted(top) == meaning


@pytest.mark.parametrize(
    ("quirk", "top", "official", "mended"),
    [
        (Quirk.CENTURY, operator("Two-Digit-Year", Value="05"), "1905", "2005"),
        (
            Quirk.NUMBERLESS,
            operator("Next", node("Period", Type="Days")),
            "error: a Period has no Number",
            "1998-02-14",
        ),
        (
            Quirk.QUARTER,
            operator("Last", unit("Quarter-Year"), anchor=year(1997, Sub_Interval=month("July"))),
            "1996-11-01 to 1997-02-01",
            "1997-04-01 to 1997-07-01",
        ),
        (
            Quirk.WEEK,
            operator("Last", unit("Week"), anchor=year(1998)),
            "1997-12-25 to 1998-01-01",
            "1997-12-22 to 1997-12-29",
        ),
    ],
)
def test_quirks_are_kept_and_can_be_mended(quirk, top, official, mended):
    assert (interpreted(top), interpreted(top, [quirk])) == (official, mended)


@pytest.mark.parametrize(
    ("value", "meaning"),
    [
        ("19", "1900-01-01 to 2000-01-01"),
        ("1998-02", "1998-02"),
        ("1998-02-13T14:26-0500", "1998-02-13 14:26 to 1998-02-13 14:27"),
        ("1998-Q3", "1998-07-01 to 1998-10-01"),
        ("1998-WI", "1998-12-21 to 1999-03-20"),
        ("1998-02-13TEV", "1998-02-13 17:00 to 1998-02-14"),
        ("1998-W07-WE", "1998-02-14 to 1998-02-16"),
        ("P3D", "not an interval: its value is a duration or a bare time of day"),
        ("199X", "undefined: its value is not fully known"),
        ("1998-02-30", "error: its value is a date or time that does not exist"),
        ("1998-H1", "error: there is no rule for a value of this form"),
    ],
)
def test_timex_values(value, meaning):
    assert in_words(Annotation("a", "TIMEX3", fields=(("value", value),))) == meaning


def test_links_as_deep_as_the_limit():
    top = year(1900)
    for _ in range(98):
        top = operator("Next", unit("Year"), anchor=top)
    assert interpreted(top) == "1998"


def random_node(rng, kind, depth=3):
    """Mostly well formed."""
    if rng.random() < 0.04:
        kind = rng.choice(["interval", "repeating", "period"])
    value = rng.choice([0, 1, 2, 12, 29, 31, 53, 1998, 2**31 - 1, "?", "1.5"])
    if kind == "period":
        return period(value, rng.choice([*PERIODS, "Unknown"]))
    if kind == "repeating":
        members = [random_node(rng, kind, depth - 1) for _ in range(2 * (depth > 0))]
        label = rng.choice([*BY_TYPE, *BY_VALUE, "Union", "Intersection"])
        more = rng.choice([{}, {}, {"Sub_Interval": members[:1]}, {"Number": number(rng.randrange(4))}])
        own = {"Type": rng.choice(list(BY_TYPE[label]))} if label in BY_TYPE else {"Value": value}
        return node(label, **({"Repeating_Intervals": members} if label in ("Union", "Intersection") else own), **more)
    anchor = random_node(rng, kind, depth - 1) if depth > 0 and rng.random() < 0.6 else None
    label = rng.choice(["Last", "Next", "Before", "After", "This", "NthFromStart", "Two-Digit-Year", "Year", "Between"])
    if label == "Between":
        return between(anchor or year(value), year(1998))
    part = random_node(rng, rng.choice(["repeating", "period"]), 2)
    more = {"Value": value} if label in ("NthFromStart", "Two-Digit-Year", "Year") else {}
    return operator(label, part, anchor=anchor, **more)


def test_any_expression_gets_a_status():
    rng = random.Random(0)
    found = {interpreted(random_node(rng, "interval")).partition(": ")[0] for _ in range(150)}
    assert {"undefined", "error", "not an interval"} < found
