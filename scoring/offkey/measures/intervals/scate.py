"""From SCATE annotations to intervals, by the rules of the official interpreter."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from offkey.measures.intervals import operators
from offkey.measures.intervals.context import Context, Malformed, Quirk, Undefined
from offkey.measures.intervals.expression import Expression, Status, Step
from offkey.measures.intervals.intersection import Intersection
from offkey.measures.intervals.parts import (
    FRACTION,
    NO_TIME,
    Meaning,
    Parts,
    Period,
    chosen,
    doubt_of,
    is_repeating,
    needed,
    target,
    targets,
    whole_number,
    word,
)
from offkey.measures.intervals.repeating import BACKWARDS, FORWARDS, Repeating
from offkey.measures.intervals.timex import LABELS, timex_expression
from offkey.measures.intervals.units import YEAR
from offkey.model import Annotation
from offkey.model.timeline import Interval, calendar_fields, moment

Time: TypeAlias = Meaning[Interval]

_NEVER_READ = ("Frequency", "NotNormalizable", "PreAnnotation")
_WAYS = {"Last": BACKWARDS, "Before": BACKWARDS, "Next": FORWARDS, "After": FORWARDS}
_ANCHORS = {
    "DocTime": "the document time",
    "DocTime-Year": "the document's year",
    "DocTime-Era": "the era",
    "Unknown": "an unknown time",
    "Link": "its anchor",
}
_ERA = Interval(moment(0), moment(999_999_999))
_YEAR = re.compile(r"([0-9]{1,9})(\?{0,8})")


class _Plan(NamedTuple):
    """How one annotation is worked out from its parts, which have been checked by now."""

    rule: str
    compute: Callable[[], Interval | Iterable[Interval]]
    doubt: str = ""
    is_list: bool = False


class _Result(NamedTuple):
    meaning: Meaning[tuple[Interval, ...]]
    is_list: bool


def top_level(annotations: Sequence[Annotation]) -> list[Annotation]:
    """Those that nothing links to, and that can be time expressions."""
    linked = {value for annotation in annotations for _, value in annotation.fields if isinstance(value, Annotation)}
    return [each for each in annotations if each.spans and each not in linked and each.label not in _NEVER_READ]


class Interpreter:
    def __init__(self, document_time: Interval | None, context: Context) -> None:
        self.steps: list[Step] = []
        """Parts before wholes."""
        self._document_time = document_time
        self._context = context
        self._parts = Parts(context)
        self._results: dict[Annotation, _Result] = {}

    def expression(self, annotation: Annotation) -> Expression:
        if annotation.label in LABELS:
            return timex_expression(annotation)
        self._context.begin(annotation)
        try:
            if kind := self._other_kind(annotation):
                return Expression(
                    annotation, Status.NOT_AN_INTERVAL, reason=f"it is {kind} that nothing places in time"
                )
            (intervals, doubt), is_list = self._result(annotation)
        except Malformed as error:
            return Expression(annotation, Status.ERROR, reason=str(error))
        if intervals and (is_list or not doubt):
            scored = Expression(annotation, Status.SCORED, intervals)
            is_kept = scored.size > 0 or self._context.choose(Quirk.EMPTY, True, False)
            return scored if is_kept else Expression(annotation, Status.UNDEFINED)
        if doubt == FRACTION:
            self._context.readings.add("The official scorer fails on a fractional number. Here it is undefined.")
        status = Status.NO_DOCUMENT_TIME if doubt == NO_TIME else Status.UNDEFINED
        return Expression(annotation, status, reason=doubt or "it holds no occurrence")

    def _other_kind(self, annotation: Annotation) -> str:
        """What it is, if no interval. It is read all the same, since it may be malformed."""
        if annotation.label in ("Period", "Sum"):
            self._parts.period(annotation)
            return "a period"
        if is_repeating(annotation):
            self._parts.repeating(annotation)
            return "a repeating interval"
        return f"a {annotation.label}" if annotation.label in ("Number", "Modifier", "Time-Zone") else ""

    def _result(self, annotation: Annotation) -> _Result:
        if annotation not in self._results:
            plan = self._plan(annotation)
            meaning = self._carry_out(annotation, plan)
            if (part := target(annotation, "Sub-Interval")) and not plan.is_list:
                whole, repeating = _single(meaning), self._parts.repeating(part)
                narrowing = _Plan(
                    "narrowed to its Sub-Interval",
                    lambda: operators.only_one_within(whole.sure(), repeating.sure(), self._context),
                    doubt_of(whole, repeating),
                )
                meaning = self._carry_out(annotation, narrowing)
            self._results[annotation] = _Result(meaning, plan.is_list)
        return self._results[annotation]

    def _carry_out(self, annotation: Annotation, plan: _Plan) -> Meaning[tuple[Interval, ...]]:
        try:
            found = plan.compute()
            meaning = Meaning((found,) if isinstance(found, Interval) else tuple(found), plan.doubt)
        except Undefined as error:
            meaning = Meaning(None, plan.doubt or str(error))
        self.steps.append(
            Step(annotation, plan.rule, () if meaning.doubt and not plan.is_list else meaning.value or ())
        )
        return meaning

    def _interval(self, annotation: Annotation) -> Time:
        meaning, is_list = self._result(annotation)
        if is_list:
            raise Malformed(f"a list of intervals, {annotation.label}, stands where one interval is needed")
        return _single(meaning)

    def _anchor(self, annotation: Annotation, prefix: str = "") -> tuple[Time, str]:
        name, kind = (
            chosen(annotation, f"{prefix}Interval-Type", _ANCHORS),
            word(annotation, f"{prefix}Interval-Type"),
        )
        if kind == "Link":
            if (linked := target(annotation, f"{prefix}Interval")) is None:
                raise Malformed(f"{annotation.label} has no {prefix}Interval to link to")
            return self._interval(linked), name
        if kind in ("Unknown", "DocTime-Era"):
            return Meaning(None, "its anchor is Unknown") if kind == "Unknown" else Meaning(_ERA), name
        if (time := self._document_time) is None:
            return Meaning(None, NO_TIME), name
        return Meaning(time if kind == "DocTime" else YEAR.starting(YEAR.floor(time.start))), name

    def _plan(self, annotation: Annotation) -> _Plan:
        label = annotation.label
        if label not in ("Year", "Two-Digit-Year", "NthFromStart", "NthFromEnd") and word(annotation, "Value"):
            raise Malformed(f"there is no rule for {label} with a Value as an interval")
        if label not in _WAYS and word(annotation, "Semantics"):
            raise Malformed(f"there is no rule for {label} with Semantics")
        if label == "Event":
            return _Plan("an event, whose time is not known", Meaning(None).sure, "it rests on an Event")
        if label in ("Year", "Two-Digit-Year"):
            return self._year(annotation)
        if label == "Between":
            return self._between(annotation)
        if label == "Intersection":
            return self._intersection(annotation)
        if label in _WAYS or label in ("This", "NthFromStart"):
            return self._operator(annotation)
        raise Malformed(f"there is no rule for {label} as an interval")

    def _year(self, annotation: Annotation) -> _Plan:
        if not (match := _YEAR.fullmatch(needed(annotation, "Value"))):
            raise Malformed(f"the Value of {annotation.label} is not a year")
        length, replaced = 10 ** len(match[2]), 10 ** len(match[0])
        first = int(match[1]) * length
        if annotation.label == "Year":
            return _Plan("as written", lambda: Interval(moment(first), moment(first + length)))
        anchor, name = self._anchor(annotation)

        def compute() -> Interval:
            around = calendar_fields(anchor.sure().start)[0]
            year = around - around % replaced + first
            nearest = min(year, year - replaced, year + replaced, key=lambda each: abs(each - around))
            year = self._context.choose(Quirk.CENTURY, year, nearest)
            return Interval(moment(year), moment(year + length))

        return _Plan(f"the year of {name}, with its last digits replaced", compute, anchor.doubt)

    def _between(self, annotation: Annotation) -> _Plan:
        (first, first_name), (last, last_name) = self._anchor(annotation, "Start-"), self._anchor(annotation, "End-")
        from_start, to_end = (word(annotation, f"{side}-Included") == "Included" for side in ("Start", "End"))
        return _Plan(
            f"from the {'start' if from_start else 'end'} of {first_name} "
            f"to the {'end' if to_end else 'start'} of {'the other' if first_name == last_name else last_name}",
            lambda: Interval(first.sure()[not from_start], last.sure()[to_end]),
            doubt_of(first, last),
        )

    def _intersection(self, annotation: Annotation) -> _Plan:
        times = list(map(self._interval, targets(annotation, "Intervals")))
        linked = targets(annotation, "Repeating-Intervals")
        parts = list(map(self._parts.repeating, linked))
        if len(times) > 1 and not parts:
            return _Plan("what its intervals have in common", lambda: _common(times), doubt_of(*times))
        if len(times) != 1 or not parts or any(each.values("Number") for each in linked):
            raise Malformed("there is no rule for an Intersection of these parts")

        def compute() -> Iterable[Interval]:
            members = tuple(dict.fromkeys(part.sure() for part in parts))
            repeating = members[0] if len(members) == 1 else Intersection(members)
            return operators.within(times[0].sure(), repeating, self._context)

        return _Plan("every occurrence within its interval", compute, doubt_of(*times, *parts), is_list=True)

    def _operator(self, annotation: Annotation) -> _Plan:
        label, (anchor, name) = annotation.label, self._anchor(annotation)
        period, repeating = target(annotation, "Period"), target(annotation, "Repeating-Interval")
        position = whole_number(annotation, needed(annotation, "Value")) if label == "NthFromStart" else 1
        if period and repeating:
            raise Malformed(f"{label} has both a Period and a Repeating-Interval")
        if repeating is None:
            length = self._parts.period(period) if period else Meaning(None, "it has no period or repeating interval")
            return self._with_period(label, anchor, name, length, position)
        number = target(repeating, "Number")
        sequence, n = self._parts.repeating(repeating), self._parts.number(number) if number else None
        if label in _WAYS:
            return self._search(annotation, anchor, name, sequence, n)
        return self._inside(label, anchor, name, sequence, n, position)

    def _with_period(self, label: str, anchor: Time, name: str, period: Meaning[Period], position: int) -> _Plan:
        def compute() -> Interval:
            time, length = anchor.sure(), period.sure()
            if label == "This":
                return operators.centred(time, length)
            if label == "NthFromStart":
                return operators.nth_period(time, length, position, self._context)
            return (operators.adjoining if label in ("Last", "Next") else operators.shifted)(time, length, _WAYS[label])

        rules = {
            "This": f"the period, centred on {name}",
            "NthFromStart": f"period number {position} from the start of {name}",
            "Last": f"the period up to the start of {name}",
            "Next": f"the period from the end of {name}",
            "Before": f"{name}, moved back by the period and widened to its unit",
            "After": f"{name}, moved on by the period and widened to its unit",
        }
        return _Plan(rules[label], compute, doubt_of(anchor, period))

    def _search(
        self, annotation: Annotation, anchor: Time, name: str, repeating: Meaning[Repeating], n: Meaning[int] | None
    ) -> _Plan:
        way, is_list = _WAYS[annotation.label], n is not None and annotation.label in ("Last", "Next")
        semantics = {"Interval-Included": True, "Interval-Not-Included": False}
        from_end = (way == FORWARDS) != (not is_list and chosen(annotation, "Semantics", semantics))

        def compute() -> Iterable[Interval]:
            occurrences = repeating.sure().occurrences(anchor.sure()[from_end], way, self._context)
            number = n.sure() if n else 1
            return operators.nth_group(occurrences, *((1, number) if is_list else (number, 1)))

        amount = (n and n.value) or "n"
        which = (
            f"the first {amount} occurrences" if is_list else f"occurrence {amount}" if n else "the first occurrence"
        )
        rule = f"{which} {'after' if way == FORWARDS else 'before'} the {'end' if from_end else 'start'} of {name}"
        return _Plan(rule, compute, doubt_of(anchor, repeating, n), is_list)

    def _inside(
        self, label: str, anchor: Time, name: str, repeating: Meaning[Repeating], n: Meaning[int] | None, position: int
    ) -> _Plan:
        context, doubt = self._context, doubt_of(anchor, repeating, n)
        if label == "NthFromStart":
            return _Plan(
                f"{'group' if n else 'occurrence'} {position} from the start of {name}",
                lambda: operators.nth_inside(anchor.sure(), repeating.sure(), position, n.sure() if n else 1, context),
                doubt,
                is_list=n is not None,
            )
        if n:
            raise Malformed("there is no rule for This with a Number on its repeating interval")
        rule = f"the one occurrence in the cycle that holds {name}"
        return _Plan(rule, lambda: operators.only_one_within(anchor.sure(), repeating.sure(), context), doubt)


def _single(meaning: Meaning[tuple[Interval, ...]]) -> Time:
    return Meaning(meaning.value[0] if meaning.value else None, meaning.doubt)


def _common(times: Sequence[Time]) -> Interval:
    common = Interval(max(time.sure().start for time in times), min(time.sure().end for time in times))
    if common.start >= common.end:
        raise Undefined("its intervals have nothing in common")
    return common
