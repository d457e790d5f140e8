"""Notes on the official scorer's quirks, given only when one changed the headline."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from operator import attrgetter

from offkey.campaigns.quirks import quirk_note
from offkey.measures.properties.settings import ANY, RowName, Settings, names_property
from offkey.measures.properties.table import judge_row
from offkey.model import Annotation, Code, Counts, Field, Measure, Problem, ScoredRun, rewrite, total
from offkey.model.scoring import Digest


def quirk_notes(run: ScoredRun, row: RowName | None, settings: Settings) -> Iterator[Problem]:
    def note(
        touches: Callable[[Annotation], object], change: Callable[[Annotation], Annotation], quirk: str, otherwise: str
    ) -> list[Problem]:
        candidates = (unit for unit in run.units if touches not in _USUAL or touches in run.digest(QUIRKS, unit))
        units = [unit for unit in candidates if any(any(map(touches, side)) for side in run.annotations(unit))]
        return quirk_note(run, quirk, _counts_if_changed(run, units, change, run.measure), otherwise) if units else []

    if row is None or len(row) == 1:
        quirk = "Where a property is repeated, the official scorer compares only its last value."
        yield from note(_repeats_property, _with_repeats_numbered, quirk, "If all counted")
    quirk = "The official scorer takes a Value that equals an annotation's id for a link to it."
    yield from note(_has_number_for_link, _with_numbers_as_text, quirk, "With such values read as numbers")
    if settings.closure:
        quirk = "The official scorer orders a link's ends by property name, so it reads links from a timeID backwards."
        yield from note(lambda one: one.get("timeID"), _with_time_first, quirk, "With them read forwards")
    properties = [":".join(each) for each in settings.exclude if names_property(each) and each[2:] != (ANY,)]
    if row == (ANY,) and properties:
        quirk = "In the official scorer, excluding a property changes its type's row but never the total, row *."
        excluded = partial(_without_excluded, Settings(exclude=properties))
        yield from note(lambda one: excluded(one) is not one, excluded, quirk, "If it did")
    yield from _value_rows_note(run, row, settings)
    if row and not (run.headline.counts.key or run.headline.counts.run):
        message = (
            f"Nothing in key or run enters the row {run.measure.name}, which officially scores 1. Check its spelling."
        )
        yield Code.EMPTY_MEASURE.problem(message, run.side.path)


def _value_rows_note(run: ScoredRun, row: RowName | None, settings: Settings) -> list[Problem]:
    kept = [":".join(pattern) for pattern in settings.exclude if pattern[2:] != (ANY,)]
    if len(kept) == len(settings.exclude):
        return []
    quirk = "In the official scorer, excluding every value makes the rows of types and properties compare spans only."
    if row is None or row[0] == ANY:
        return [Code.QUIRK.problem(quirk, run.side.path)]
    plain = Settings(map(":".join, settings.include), kept, settings.overlap, settings.closure)
    measure = run.measure._replace(judge=partial(judge_row, plain, row), tally=None)
    return quirk_note(run, quirk, _counts_if_changed(run, run.units, lambda annotation: annotation, measure))


def _repeats_property(annotation: Annotation) -> bool:
    return len(dict(annotation.fields)) < len(annotation.fields)


def _with_repeats_numbered(annotation: Annotation) -> Annotation:
    """The file means a list in no particular order."""
    if not _repeats_property(annotation):
        return annotation
    fields: list[Field] = []
    for name in dict(annotation.fields):
        values = sorted(annotation.values(name), key=lambda one: one if isinstance(one, str) else repr(one))
        fields += [(f"{name} {index}" if index else name, value) for index, value in enumerate(values)]
    return replace(annotation, fields=tuple(fields))


def _has_number_for_link(annotation: Annotation) -> bool:
    return annotation.id.isdecimal() and isinstance(annotation.get("Value"), Annotation)


_USUAL = (_repeats_property, _has_number_for_link)


def _usual_quirks(run: ScoredRun, unit: str) -> tuple[object, ...]:
    annotations = [each for side in run.annotations(unit) for each in side]
    fields = list(map(attrgetter("fields"), annotations))
    has_repeats = list(map(len, map(dict, fields))) != list(map(len, fields))
    numbered = (each for each in annotations if each.id.isdecimal())
    return tuple(compress(_USUAL, (has_repeats, any(map(_has_number_for_link, numbered)))))


QUIRKS = Digest(_usual_quirks, follows_measure=False)


def _with_numbers_as_text(annotation: Annotation) -> Annotation:
    fields = [(n, v.id if n == "Value" and isinstance(v, Annotation) else v) for n, v in annotation.fields]
    return replace(annotation, fields=tuple(fields)) if _has_number_for_link(annotation) else annotation


def _with_time_first(annotation: Annotation) -> Annotation:
    if "timeID" not in dict(annotation.fields):
        return annotation
    return replace(annotation, fields=tuple(("" if n == "timeID" else n, v) for n, v in annotation.fields))


def _without_excluded(settings: Settings, annotation: Annotation) -> Annotation:
    fields = tuple((n, v) for n, v in annotation.fields if not settings.excludes(annotation.label, n, v))
    return annotation if len(fields) == len(annotation.fields) else replace(annotation, fields=fields)


def _counts_if_changed(
    run: ScoredRun, units: Iterable[str], change: Callable[[Annotation], Annotation], measure: Measure
) -> Counts:
    """The run's counts, had the annotations of both sides in some units been changed."""

    def changed(annotations: Sequence[Annotation]) -> list[Annotation]:
        return list(filter(None, rewrite(annotations, change).values()))

    again = {unit: measure.counts(unit, *map(changed, run.annotations(unit))) for unit in units}
    return total(again[unit] if unit in again else run.counts(unit) for unit in run.units)
