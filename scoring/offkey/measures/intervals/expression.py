"""What a time expression comes to."""

from enum import StrEnum
from typing import NamedTuple

from offkey.model import Annotation
from offkey.model.timeline import Interval


class Status(StrEnum):
    SCORED = "scored"
    UNDEFINED = "undefined"
    ERROR = "error"
    NOT_AN_INTERVAL = "not an interval"
    NO_DOCUMENT_TIME = "no document time"


class Step(NamedTuple):
    annotation: Annotation
    rule: str
    """What it does to its parts, in words."""
    intervals: tuple[Interval, ...] = ()


class Expression(NamedTuple):
    annotation: Annotation
    status: Status
    intervals: tuple[Interval, ...] = ()
    reason: str = ""
    """Why it is not scored."""

    @property
    def size(self) -> int:
        return sum(each.end - each.start for each in self.intervals)
