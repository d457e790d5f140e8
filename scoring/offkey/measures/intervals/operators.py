"""The arithmetic of the operators that make intervals. Each may raise Undefined."""

from collections.abc import Iterator
from itertools import islice, takewhile

from offkey.measures.intervals.context import Context, Undefined
from offkey.measures.intervals.parts import Period
from offkey.measures.intervals.repeating import FORWARDS, Repeating
from offkey.model.timeline import Interval


def within(anchor: Interval, repeating: Repeating, context: Context) -> Iterator[Interval]:
    """The occurrences in the cycles that the anchor touches."""
    end = repeating.range.add(context.floor(anchor.end - 1, repeating.range))
    occurrences = repeating.occurrences(context.floor(anchor.start, repeating.range), FORWARDS, context)
    return takewhile(lambda each: each.start < end, occurrences)


def only_one_within(anchor: Interval, repeating: Repeating, context: Context) -> Interval:
    found = list(islice(within(anchor, repeating, context), 2))
    if len(found) != 1:
        raise Undefined(f"its repeating interval {'occurs more than once' if found else 'does not occur'} there")
    return found[0]


def centred(anchor: Interval, period: Period) -> Interval:
    length = anchor.start - period.add(anchor.start, -1)
    start = (anchor.start + anchor.end - length) // 2
    return Interval(start, period.add(start))


def adjoining(anchor: Interval, period: Period, way: int) -> Interval:
    if way == FORWARDS:
        return Interval(anchor.end, period.add(anchor.end))
    return Interval(period.add(anchor.start, way), anchor.start)


def shifted(anchor: Interval, period: Period, way: int) -> Interval:
    """Widened to the period's largest unit: a year before today is a year long."""
    moved = Interval(period.add(anchor.start, way), period.add(anchor.end, way))
    unit = max(unit for unit, _ in period.amounts)
    return centred(moved, Period(((unit, 1),))) if moved.end < unit.add(moved.start) else moved


def nth_period(anchor: Interval, period: Period, position: int, context: Context) -> Interval:
    start = anchor.start
    for _ in range(position - 1):
        context.step()
        start = period.add(start)
    return Interval(start, period.add(start))


def nth_group(occurrences: Iterator[Interval], position: int, size: int = 1) -> tuple[Interval, ...]:
    if position < 1 or size < 1:
        raise Undefined("it counts no occurrence")
    return tuple(islice(occurrences, (position - 1) * size, position * size))


def nth_inside(
    anchor: Interval, repeating: Repeating, position: int, size: int, context: Context
) -> tuple[Interval, ...]:
    group = nth_group(repeating.occurrences(anchor.start, FORWARDS, context), position, size)
    if not all(anchor.start <= each.start and each.end <= anchor.end for each in group):
        raise Undefined("the occurrence that it counts to is not inside its anchor")
    return group
