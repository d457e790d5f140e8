"""Which outcomes stand behind a figure, wherever it is shown."""

from offkey.model import Outcome
from offkey.model.judgment import DIFFERENCES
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
