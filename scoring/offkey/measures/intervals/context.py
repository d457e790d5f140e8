"""What the parts of one expression share while it is interpreted."""

from collections.abc import Collection
from enum import StrEnum
from typing import TypeVar

from offkey.measures.intervals.units import QUARTER, WEEK, YEAR, Unit
from offkey.model import Annotation
from offkey.model.timeline import Moment, calendar_fields, moment

Value = TypeVar("Value")

# An intersection such as 30 February never occurs. docs/limits.md lists this.
MOST_STEPS = 20_000


class Malformed(Exception):
    """The expression fits no rule. The message says why, and quotes no source text."""


class Undefined(Exception):
    """The expression is well formed, but names no definite time."""


class Quirk(StrEnum):
    """Each is a sentence about the official scorer."""

    NUMBERLESS = "The official scorer takes a Period without a Number for an error, where it may mean one."
    QUARTER = "In the official scorer, quarters start on the first of January, February and March."
    WEEK = "In the official scorer, a week never starts before 1 January."
    DISCARD = "The official scorer's intersections skip the last occurrence in each cycle."
    CENTURY = "The official scorer puts a two-digit year in its anchor's century, even where another is nearer."
    EMPTY = "The official scorer counts an empty or reversed interval, which scores 0 even against itself."
    TWICE = "The official scorer gives a TimeML timex precision once for each key expression that it pairs with."


class Context:
    def __init__(self, mended: Collection[Quirk] = ()) -> None:
        self.met: dict[Quirk, list[Annotation]] = {}
        """The quirks that made a difference on the way, each with the expressions in which it did."""
        self.readings: set[str] = set()
        """Sentences on what was read in our own way, because the official scorer gives no result for it."""
        self._mended = mended
        self._current: list[Annotation] = []
        self._steps = 0

    def choose(self, quirk: Quirk, official: Value, mended: Value) -> Value:
        if official != mended:
            self.met.setdefault(quirk, []).extend(self._current)
        return mended if quirk in self._mended else official

    def begin(self, expression: Annotation) -> None:
        self._current, self._steps = [expression], 0

    def step(self, size: int = 1) -> None:
        self._steps += size
        if self._steps > MOST_STEPS:
            raise Undefined("it never occurs, or takes too long a search")

    def floor(self, when: Moment, unit: Unit) -> Moment:
        true = unit.floor(when)
        if unit == WEEK:
            return self.choose(Quirk.WEEK, max(true, YEAR.floor(when)), true)
        if unit == QUARTER:
            year, month, *_ = calendar_fields(when)
            return self.choose(Quirk.QUARTER, moment(year, (month - 1) // 4 + 1), true)
        return true
