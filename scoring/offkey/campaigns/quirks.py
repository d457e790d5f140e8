"""Telling the user when a quirk of an official scorer changed their number."""

from offkey.model import Code, Counts, Problem, ScoredRun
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
