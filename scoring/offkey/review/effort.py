"""What it costs to check a run's predictions by hand: reviewing time for each true positive."""

from collections.abc import Iterable
from typing import NamedTuple

from offkey.measures.verdicts import Verdict
from offkey.model import Judgment, Outcome, ScoredRun
from offkey.model.wording import counted
from offkey.review.adjudication import Adjudication
from offkey.review.log import History

LONGEST_LOOK = 300.0
"""In seconds. Whoever takes longer over one verdict has probably been away, so no more than this is counted."""


class Effort(NamedTuple):
    predictions: int
    """Those with a verdict that was given in the window, which alone are timed."""
    true_positives: int
    seconds: float

    def __str__(self) -> str:
        spent = f"{counted(self.predictions, 'prediction')} reviewed in {_duration(self.seconds)}"
        if not self.true_positives:
            return f"{spent}, none of them true"
        each = _duration(self.seconds / self.true_positives)
        return f"{spent}, {self.true_positives:,} true: {each} for each true positive"


def by_confidence(judgments: Iterable[Judgment]) -> list[Judgment]:
    """Those of the run's predictions that have a confidence, the most confident first."""
    rated = {
        judgment: max(confidences)
        for judgment in judgments
        if judgment.outcome is not Outcome.TN
        and (confidences := [each.confidence for each in judgment.run if each.confidence is not None])
    }
    return sorted(rated, key=rated.__getitem__, reverse=True)


def effort_on(run: ScoredRun, history: History, adjudication: Adjudication) -> Effort:
    """Time spent on a verdict that was later changed counts too."""
    predictions = true_positives = 0
    seconds = 0.0
    for judgment, standing in adjudication.standings(run).items():
        past = (each for decision in standing.decisions for each in history.get(decision.subject, ()))
        # Undo and redo repeat a decision, with its time.
        timed = {each.time: each.seconds for each in past if each.seconds is not None}
        if timed and judgment.run and judgment.outcome is not Outcome.TN:
            predictions += 1
            seconds += sum(timed.values())
            true_positives += standing.verdict in (Verdict.RUN_RIGHT, Verdict.BOTH) or (
                standing.verdict is Verdict.KEY_RIGHT and judgment.outcome is Outcome.TP
            )
    return Effort(predictions, true_positives, seconds)


def _duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:,.0f} min"
