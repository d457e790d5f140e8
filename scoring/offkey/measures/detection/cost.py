"""Cavg and Cllr-avg from counts.

Both average rates over the segments' classes, so the counts are kept by class: `misses:thai` is the misses on Thai
segments, and `false_alarms:thai` is the false alarms on them, whatever the target.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from offkey.model import Counts, Scores, precision_recall, ratio
from offkey.model.schemes.lre import OUT_OF_SET

OUT_OF_SET_SHARE = 0.4
"""Of the false alarms' weight: the prior of 0.2, against 0.5 for all non-targets."""


class Names(NamedTuple):
    """Of the counts for one kind of trial on one class of segment."""

    trials: str
    errors: str
    bits: str


@cache
def names(truth: str, is_target: bool) -> Names:
    if is_target:
        return Names(f"targets:{truth}", f"misses:{truth}", f"target_bits:{truth}")
    return Names(f"non_targets:{truth}", f"false_alarms:{truth}", f"non_target_bits:{truth}")


def bits(score: float, is_target: bool) -> float:
    """What Cllr charges for a score that is taken as a log-likelihood ratio."""
    against = -score if is_target else score
    return (max(against, 0) + math.log1p(math.exp(-abs(against)))) / math.log(2)


def mean_rate(extra: Mapping[str, float], truths: Sequence[str], is_target: bool, of: str = "errors") -> float:
    """The mean over those classes that have trials."""
    rates: float = 0
    present: float = 0
    for truth in truths:
        named = names(truth, is_target)
        if named.trials in extra:
            rates = rates + ratio(extra.get(getattr(named, of), 0), extra[named.trials])
            present = present + (extra[named.trials] > 0)
    return ratio(rates, present)


def error_rates(extra: Mapping[str, float], targets: Sequence[str], of: str = "errors") -> tuple[float, float]:
    """Pmiss and Pfa. As in NIST's scorer, it is the presence of out-of-set trials that brings the open-set weights."""
    share = OUT_OF_SET_SHARE * (extra.get(names(OUT_OF_SET, False).trials, 0) > 0)
    inside, outside = mean_rate(extra, targets, False, of), mean_rate(extra, [OUT_OF_SET], False, of)
    return mean_rate(extra, targets, True, of), (1 - share) * inside + share * outside


def score(targets: Sequence[str], counts: Counts) -> Scores:
    """For all trials this gives Cavg; for those of one target, that target's cost."""
    misses, false_alarms = error_rates(counts.extra, targets)
    return {
        **precision_recall(counts),
        "pmiss": misses,
        "pfa": false_alarms,
        "cllr_avg": sum(error_rates(counts.extra, targets, "bits")) / 2,
        "cavg": (misses + false_alarms) / 2,
    }
