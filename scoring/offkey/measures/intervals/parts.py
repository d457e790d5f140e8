"""The SCATE annotations that are not intervals themselves: numbers, periods and repeating intervals."""

import re
from collections.abc import Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from offkey.measures.intervals.context import Context, Malformed, Quirk, Undefined
from offkey.measures.intervals.intersection import intersect
from offkey.measures.intervals.repeating import Repeating, Union
from offkey.measures.intervals.units import Unit
from offkey.measures.intervals.vocabulary import BY_TYPE, BY_VALUE, HOUR_OF_HALF_DAY, PERIODS
from offkey.model import Annotation
from offkey.model.timeline import Moment

Value = TypeVar("Value", covariant=True)
Choice = TypeVar("Choice")

FRACTION = "it rests on a fractional number"
NO_TIME = "it rests on the document time, which was not found"

_MODIFIERS = ("Approx", "Less-Than", "More-Than", "Start", "Mid", "End", "Fiscal")
_WHOLE = re.compile(r"[0-9]+")
_LARGEST = 2**31 - 1


class Meaning(NamedTuple, Generic[Value]):
    value: Value | None
    """None if it cannot be computed."""
    doubt: str = ""
    """Why it is undefined. One that is only inexact still has a value, which a list may use."""

    def sure(self) -> Value:
        if self.value is None:
            raise Undefined(self.doubt)
        return self.value


class Period(NamedTuple):
    amounts: tuple[tuple[Unit, int], ...]

    def add(self, when: Moment, sign: int = 1) -> Moment:
        for unit, amount in self.amounts:
            when = unit.add(when, sign * amount)
        return when


def doubt_of(*meanings: Meaning[object] | None) -> str:
    """Any other doubt comes before those that the official scorer does not have."""
    doubts = (meaning.doubt for meaning in meanings if meaning and meaning.doubt)
    return min(doubts, key=(FRACTION, NO_TIME).__contains__, default="")


def word(annotation: Annotation, name: str) -> str | None:
    value = _only(annotation, name)
    # A Value that happens to equal an id was read as a link.
    return value.id if isinstance(value, Annotation) else value


def needed(annotation: Annotation, name: str) -> str:
    if (value := word(annotation, name)) is None:
        raise Malformed(f"{annotation.label} has no {name}")
    return value


def chosen(annotation: Annotation, name: str, choices: Mapping[str, Choice]) -> Choice:
    if (value := needed(annotation, name)) not in choices:
        raise Malformed(f"there is no rule for {annotation.label} with the {name} {value[:40]}")
    return choices[value]


def whole_number(annotation: Annotation, digits: str) -> int:
    if not _WHOLE.fullmatch(digits) or len(digits) > 20 or int(digits) > _LARGEST:
        raise Malformed(f"the Value of {annotation.label} is not a whole number")
    return int(digits)


def targets(annotation: Annotation, *names: str) -> list[Annotation]:
    found = []
    for name in names:
        for value in annotation.values(name):
            if not isinstance(value, Annotation):
                raise Malformed(f"the {name} of {annotation.label} links to nothing")
            found.append(value)
    return found


def target(annotation: Annotation, name: str) -> Annotation | None:
    if isinstance(value := _only(annotation, name), str):
        raise Malformed(f"the {name} of {annotation.label} links to nothing")
    return value


def _only(annotation: Annotation, name: str) -> str | Annotation | None:
    found = None
    for field, value in annotation.fields:
        if field == name and value is not None:
            if found is not None:
                raise Malformed(f"{annotation.label} has more than one {name}")
            found = value
    return found


def is_repeating(annotation: Annotation) -> bool:
    if annotation.label == "Intersection":
        return not annotation.values("Intervals")
    return annotation.label in BY_TYPE or annotation.label in BY_VALUE or annotation.label == "Union"


class Parts:
    """Each method raises Malformed. Results are kept, since annotations may share parts at any depth."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._periods: dict[Annotation, Meaning[Period]] = {}
        self._repeating: dict[Annotation, Meaning[Repeating]] = {}

    def number(self, annotation: Annotation) -> Meaning[int]:
        value = needed(annotation, "Value")
        if "." in value:
            return Meaning(None, FRACTION)
        if _WHOLE.fullmatch(value):
            return Meaning(whole_number(annotation, value))
        return Meaning(None, "it rests on a vague number")

    def modifier(self, annotation: Annotation) -> str:
        """The doubt that an annotation's Modifier casts on it."""
        modifier = target(annotation, "Modifier")
        if modifier is None:
            return ""
        chosen(modifier, "Type", dict.fromkeys(_MODIFIERS))
        return f"its {annotation.label} has a Modifier"

    def period(self, annotation: Annotation) -> Meaning[Period]:
        if annotation not in self._periods:
            self._periods[annotation] = self._period(annotation)
        return self._periods[annotation]

    def repeating(self, annotation: Annotation) -> Meaning[Repeating]:
        if annotation not in self._repeating:
            own = self._repeating_alone(annotation)
            parts = [own, *map(self.repeating, targets(annotation, "Sub-Interval")[:1])]
            whole = _combined(parts) if len(parts) > 1 else own
            self._repeating[annotation] = Meaning(whole.value, self.modifier(annotation) or whole.doubt)
        return self._repeating[annotation]

    def _period(self, annotation: Annotation) -> Meaning[Period]:
        doubt = self.modifier(annotation)
        if annotation.label == "Sum":
            parts = list(dict.fromkeys(map(self.period, targets(annotation, "Periods"))))
            amounts: dict[Unit, int] = {}
            for unit, amount in (each for part in parts if part.value for each in part.value.amounts):
                amounts[unit] = amounts.get(unit, 0) + amount
            if not parts:
                raise Malformed("Sum has no Periods")
            is_known = all(part.value for part in parts)
            return Meaning(Period(tuple(amounts.items())) if is_known else None, doubt or doubt_of(*parts))
        if annotation.label != "Period":
            raise Malformed(f"there is no rule for {annotation.label} as a period")
        number = target(annotation, "Number")
        if needed(annotation, "Type") == "Unknown":
            if number or doubt:
                raise Malformed("a Period of Type Unknown has a Number or a Modifier")
            return Meaning(None, "its period is Unknown")
        unit = chosen(annotation, "Type", PERIODS)
        if number is None and self._context.choose(Quirk.NUMBERLESS, True, False):
            raise Malformed("a Period has no Number")
        times = self.number(number) if number else Meaning(1)
        return Meaning(None if times.value is None else Period(((unit, times.value),)), doubt or times.doubt)

    def _repeating_alone(self, annotation: Annotation) -> Meaning[Repeating]:
        label = annotation.label
        if not is_repeating(annotation):
            raise Malformed(f"there is no rule for {label} as a repeating interval")
        if label in BY_TYPE:
            found, kind = chosen(annotation, "Type", BY_TYPE[label]), word(annotation, "Type")
            return Meaning(found, f"{kind} has no exact time" if kind in ("Dawn", "Dusk") else "")
        if label in BY_VALUE:
            half = target(annotation, "AMPM-Of-Day") if label == "Hour-Of-Day" else None
            allowed, build = HOUR_OF_HALF_DAY if half else BY_VALUE[label]
            value = whole_number(annotation, needed(annotation, "Value"))
            own = Meaning(build(value)) if value in allowed else Meaning(None, f"its {label} is out of range")
            return _combined([own, self.repeating(half)]) if half else own
        members = list(map(self.repeating, targets(annotation, "Repeating-Intervals")))
        if not members:
            raise Malformed(f"{label} has no Repeating-Intervals")
        return _combined(members, as_union=label == "Union")


def _combined(parts: Sequence[Meaning[Repeating]], as_union: bool = False) -> Meaning[Repeating]:
    members = [part.value for part in parts if part.value]
    if len(members) < len(parts):
        return Meaning(None, doubt_of(*parts))
    return Meaning(Union(tuple(dict.fromkeys(members))) if as_union else intersect(members), doubt_of(*parts))
