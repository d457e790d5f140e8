"""Finding the expressions on which the official scorer gives no result at all."""

from collections.abc import Iterator, Mapping

from offkey.model import Annotation, Problem, Severity, Side
from offkey.model.problem import OUR_READING
from offkey.model.timeline import Interval
from offkey.tasks.composition import parts_of
from offkey.tasks.intervals.context import Context
from offkey.tasks.intervals.scate import Interpreter, top_level


def own_readings(side: Side, times: Mapping[str, Interval]) -> Iterator[Problem]:
    for unit, annotations in side.units.items():
        suspects = set(filter(_may_stop_the_scorer, annotations))
        for top in top_level(annotations) if suspects else ():
            if not suspects.isdisjoint(parts_of(top)):
                Interpreter(times.get(unit), context := Context()).expression(top)
                for reading in sorted(context.readings):
                    yield Problem(Severity.WARNING, f"{reading} So {OUR_READING}.", top.file, top.line, unit)


def _may_stop_the_scorer(annotation: Annotation) -> bool:
    """A quick test that spares interpreting the rest."""
    if annotation.label == "Number":
        return "." in str(annotation.get("Value"))
    return annotation.label == "Part-Of-Week" and annotation.get("Type") == "Weekdays"
