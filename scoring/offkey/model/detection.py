"""What a campaign that scores detection trials gives to the plots."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

from offkey.model.judgment import Judgment
from offkey.model.scoring import ScoredRun

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Trial(NamedTuple):
    """The question whether a unit is of the target class, and the run's answer."""

    target: str
    truth: str
    score: float | None
    """Higher favours the target. None if the run gave no answer."""
    accepted: bool
    judgment: Judgment


class OperatingPoint(NamedTuple):
    false_alarms: float
    misses: float

    @property
    def cost(self) -> float:
        return (self.false_alarms + self.misses) / 2


class DetCurve(NamedTuple):
    """Error rates as a threshold rises: first with every trial accepted, then with each score in turn rejected."""

    false_alarms: NDArray[np.float64]
    misses: NDArray[np.float64]
    actual: OperatingPoint
    """That of the run's own decisions, which need not lie on the curve."""
    best: OperatingPoint


class Confusions(NamedTuple):
    targets: Sequence[str]
    truths: Sequence[str]
    cells: Mapping[tuple[str, str], Sequence[Trial]]
    """The trials of each (truth, target)."""


@runtime_checkable
class Detecting(Protocol):
    """Rules whose judgments are trials."""

    def trials(self, run: ScoredRun, unit: str) -> Sequence[Trial]: ...

    def det_curve(self, run: ScoredRun) -> DetCurve: ...

    def confusions(self, run: ScoredRun) -> Confusions: ...
