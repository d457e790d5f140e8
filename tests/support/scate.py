"""Writing SCATE expressions as nested calls."""

from itertools import count

from tests.support.anafora import entity


def node(label, span="0,5", **properties):
    """A property may be another node, or a list of them. `_` in a name stands for `-`."""
    return label, span, properties


def entities(*tops):
    numbers, lines = count(), []

    def add(label, span, properties):
        pairs = [
            (name.replace("_", "-"), add(*each) if isinstance(each, tuple) else str(each))
            for name, value in properties.items()
            for each in (value if isinstance(value, list) else [value])
        ]
        lines.append(entity(name := f"n{next(numbers)}", span, label, *pairs))
        return name

    for top in tops:
        add(*top)
    return lines


def operator(label, part=None, span="0,5", anchor=None, **more):
    properties = {"Interval_Type": "Link", "Interval": anchor} if anchor else {"Interval_Type": "DocTime"}
    if label in ("Last", "Next", "Before", "After"):
        properties["Semantics"] = "Interval-Not-Included"
    if part:
        properties["Period" if part[0] in ("Period", "Sum") else "Repeating_Interval"] = part
    return node(label, span, **properties | more)


def year(value, span="0,5", **more):
    return node("Year", span, Value=value, **more)


def month(name, **more):
    return node("Month-Of-Year", Type=name, **more)


def day(value, **more):
    return (
        node("Day-Of-Week", Type=value, **more) if isinstance(value, str) else node("Day-Of-Month", Value=value, **more)
    )


def unit(name, **more):
    return node("Calendar-Interval", Type=name, **more)


def number(value):
    return node("Number", Value=value)


def period(amount, name, **more):
    return node("Period", Type=name, Number=number(amount), **more)
