"""The DET curve, with each language weighted as in Cavg."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from offkey.measures.detection.cost import OUT_OF_SET_SHARE
from offkey.model.detection import DetCurve, OperatingPoint, Trial
from offkey.model.schemes.lre import OUT_OF_SET


def language_weights(trials: Sequence[Trial]) -> list[float]:
    """The target trials' add up to 1, and so do the others'."""
    kinds = [(trial.truth, trial.truth == trial.target) for trial in trials]
    sizes = Counter(kinds)
    in_set = Counter(is_target for truth, is_target in sizes if truth != OUT_OF_SET)
    outside = OUT_OF_SET_SHARE if (OUT_OF_SET, False) in sizes else 0

    def share(truth: str, is_target: bool) -> float:
        return outside if truth == OUT_OF_SET else (1 if is_target else 1 - outside) / in_set[is_target]

    weights = {kind: share(*kind) / size for kind, size in sizes.items()}
    return [weights[kind] for kind in kinds]


def det_curve(trials: Sequence[Trial], weights: Sequence[float]) -> DetCurve:
    """A threshold cannot part equal scores, so each run of them gives one point."""
    scores = np.array([-np.inf if trial.score is None else trial.score for trial in trials])
    accepted = np.array([trial.accepted for trial in trials], bool)
    is_target = np.array([trial.truth == trial.target for trial in trials], bool)
    of_targets, of_others = np.array(weights) * is_target, np.array(weights) * ~is_target
    levels, level_of = np.unique(scores, return_inverse=True)
    misses = np.concatenate([[0.0], np.bincount(level_of, of_targets, len(levels)).cumsum()])
    false_alarms = np.concatenate([np.bincount(level_of, of_others, len(levels))[::-1].cumsum()[::-1], [0.0]])
    # A trial with no score cannot be accepted at any threshold.
    first = int(np.isinf(scores).any())
    misses, false_alarms = misses[first:], false_alarms[first:]
    best = (misses + false_alarms).round(12).argmin()
    return DetCurve(
        false_alarms,
        misses,
        OperatingPoint(float(of_others[accepted].sum()), float(of_targets[~accepted].sum())),
        OperatingPoint(float(false_alarms[best]), float(misses[best])),
    )
