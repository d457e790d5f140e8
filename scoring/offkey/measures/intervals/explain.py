"""How an expression was composed and what it scored, in words."""

from collections.abc import Iterator, Sequence

from offkey.measures.intervals.comparison import Comparison, Credit, shared_seconds
from offkey.measures.intervals.context import Context
from offkey.measures.intervals.expression import Expression, Status
from offkey.measures.intervals.scate import Interpreter
from offkey.measures.intervals.timex import LABELS
from offkey.model import Annotation, Explanation, Judgment, Mention, Phrase, ScoredRun, Table
from offkey.model.annotation import parts_of
from offkey.model.timeline import Interval
from offkey.offsets.overlaps import any_overlap
from offkey.offsets.snippets import quoted

_MOST_LISTED = 4


def explain(
    run: ScoredRun, judgment: Judgment, comparison: Comparison, document_time: Interval | None
) -> Iterator[Explanation]:
    sides = [
        (name, credits[annotations[0]], others)
        for name, annotations, credits, others in (
            ("key", judgment.key, comparison.key, comparison.run),
            ("run", judgment.run, comparison.run, comparison.key),
        )
        if annotations and annotations[0] in credits
    ]
    notes: list[Phrase] = []
    columns = []
    for name, credit, others in sides:
        columns.append(_figures(name, credit, [others[each].expression for each in credit.partners]))
        if credit.expression.status is Status.SCORED:
            notes += _neighbours(run, judgment, credit, list(others.values()), "run" if name == "key" else "key")
    names = list(dict.fromkeys(name for column in columns for name in column))
    rows = tuple(((name,), *((column.get(name, ""),) for column in columns)) for name in names)
    stressed = frozenset([names.index("Interval")] if judgment.differs and len(sides) > 1 else [])
    yield Explanation("", tuple(notes), Table(("", *(name.title() for name, _, _ in sides)), rows, stressed))
    for name, credit, _ in sides:
        yield _composition(run, name, credit, document_time)


def _figures(side: str, credit: Credit, partners: Sequence[Expression]) -> dict[str, str]:
    expression = credit.expression
    figures = {"Label": expression.annotation.label, "Offsets": expression.annotation.offsets}
    if expression.status is Status.SCORED:
        figures["Interval"] = _listed(expression.intervals)
        figures["Length"] = duration(expression.size)
        figures["Shared"] = duration(shared_seconds(expression, (each for one in partners for each in one.intervals)))
        figures["Recall" if side == "key" else "Precision"] = f"{credit.score:.3f}"
    return figures


def duration(seconds: int) -> str:
    units = (("year", 31_556_952, 2), ("day", 86_400, 1), ("hour", 3600, 1), ("minute", 60, 1))
    name, size, _ = next((unit for unit in units if abs(seconds) >= unit[1] * unit[2]), ("second", 1, 1))
    amount = f"{seconds / size:,.1f}".removesuffix(".0")
    unit = name if amount == "1" else f"{name}s"
    return f"{amount} {unit}" if seconds else "nothing"


def _neighbours(
    run: ScoredRun, judgment: Judgment, credit: Credit, others: Sequence[Credit], side: str
) -> Iterator[Phrase]:
    further = [partner for partner in credit.partners if partner not in (*judgment.key, *judgment.run)]
    scored = "also scored" if len(further) < len(credit.partners) else "scored"
    for partner in further[:_MOST_LISTED]:
        yield (
            f"It is {scored} against the {side}'s ",
            _mention(run, partner),
            ".",
        )
    if credit.partners:
        return
    own = [span for part in parts_of(credit.expression.annotation) for span in part.spans]
    near = (
        other.expression
        for other in others
        if any(any_overlap(own, part.spans) for part in parts_of(other.expression.annotation))
    )
    for other, _ in zip(near, range(_MOST_LISTED), strict=False):
        why = f"that is left out: {other.reason}" if other.reason else "their top annotations do not overlap"
        yield (f"The {side} has ", _mention(run, other.annotation), f" here, but {why}.")


def _composition(run: ScoredRun, side: str, credit: Credit, document_time: Interval | None) -> Explanation:
    top = credit.expression.annotation
    parts, context = parts_of(top), Context()
    interpreter = Interpreter(document_time, context)
    lines: list[Phrase] = []
    if top.label in LABELS:
        result = _listed(credit.expression.intervals) or credit.expression.reason
        lines.append((_mention(run, top), f": {top.get('value') or 'no value'} → {result}"))
    else:
        interpreter.expression(top)
        if any(value in ("DocTime", "DocTime-Year") for part in parts for _, value in part.fields):
            lines.append((f"The document time is {document_time or 'not known'}.",))
        lines += [(_mention(run, part), _account(part, interpreter)) for part in parts]
    numbered = [(f"{number}. ", *line) for number, line in enumerate(lines, 1)] if len(lines) > 1 else lines
    remarks = [(str(sentence),) for sentence in (*sorted(context.met), *sorted(context.readings))]
    return Explanation(f"How the {side} composes it", (*numbered, *remarks), related=tuple(parts[:-1]))


def _account(part: Annotation, interpreter: Interpreter) -> str:
    steps = [step for step in interpreter.steps if step.annotation is part]
    if steps:
        return ": " + "; ".join(f"{step.rule} → {_listed(step.intervals) or 'undefined'}" for step in steps)
    said = [
        value if name in ("Type", "Value") else f"{name} {value}"
        for name, value in part.fields
        if isinstance(value, str)
    ]
    return f": {', '.join(said)}" if said else ""


def _listed(intervals: Sequence[Interval]) -> str:
    more = f"; and {len(intervals) - _MOST_LISTED:,} more" if len(intervals) > _MOST_LISTED else ""
    return "; ".join(map(str, intervals[:_MOST_LISTED])) + more


def _mention(run: ScoredRun, annotation: Annotation) -> Mention:
    """By its own words, since its parts are listed beside it."""
    return Mention(f"{annotation.label} {quoted(annotation, run.text(annotation.document))}".rstrip(), annotation)
