"""What stands behind a figure, wherever it is shown."""

from offkey.model import Evaluation, Outcome, ScoredRun
from offkey.model.judgment import DIFFERENCES
from offkey.model.wording import counted
from offkey_gui.state.filtering import FALSE_ALARMS, HITS, MISSES

_BEHIND = {
    "Key": HITS | MISSES,
    "R": HITS | MISSES,
    "Run": HITS | FALSE_ALARMS,
    "P": HITS | FALSE_ALARMS,
    "TP": HITS,
    "FP": FALSE_ALARMS,
    "FN": MISSES,
    "TN": frozenset({Outcome.TN}),
}


def outcomes_behind(heading: str) -> frozenset[Outcome]:
    """Any other score leads to the differences, since they are what it is lost on."""
    return _BEHIND.get(heading, DIFFERENCES)


def standing_of(run: ScoredRun, evaluation: Evaluation) -> str:
    """Only a key and a run as they were given can have an official score."""
    if evaluation.pending:
        return (
            f"partial: {len(run.units):,} of {counted(len(run.units) + len(evaluation.pending), run.rules.unit_noun)}"
        )
    is_as_given = any(each.side is run.side and each.key is run.key for each in evaluation.runs)
    return (run.full_standing if is_as_given else "preview") + (", incomplete" if run.incomplete else "")
