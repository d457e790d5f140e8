"""Telling the user when a quirk of an official scorer changed their number."""

from collections.abc import Callable, Iterable, Sequence

from offkey.model import Annotation, Code, Counts, Measure, Problem, ScoredRun, rewrite, total
from offkey.model.measure import score_title


def quirk_note(run: ScoredRun, quirk: str, without: Counts, otherwise: str = "Without that") -> list[Problem]:
    """A note if the headline would be another with the counts `without`, else nothing."""
    lead = run.measure.lead
    now, then = run.headline.scores[lead], run.measure.score(without)[lead]
    if abs(now - then) < 1e-9:
        return []
    digits = 3 if abs(now - then) >= 0.001 else 6
    message = f"{quirk} {otherwise}, {score_title(lead)} would be {then:.{digits}f} instead of {now:.{digits}f}."
    return [Code.QUIRK.problem(message, run.side.path)]


def counts_if_changed(
    run: ScoredRun, units: Iterable[str], change: Callable[[Annotation], Annotation], measure: Measure | None = None
) -> Counts:
    """The run's counts, had the annotations of both sides in some units been changed."""

    def changed(annotations: Sequence[Annotation]) -> list[Annotation]:
        return list(filter(None, rewrite(annotations, change).values()))

    again = {unit: (measure or run.measure).counts(unit, *map(changed, run.annotations(unit))) for unit in units}
    return total(again[unit] if unit in again else run.counts(unit) for unit in run.units)
