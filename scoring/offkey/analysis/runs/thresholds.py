"""A run without its less confident predictions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from offkey.model import Annotation, ScoredRun


def has_confidences(run: ScoredRun) -> bool:
    """Whether a threshold trades precision for recall. A measure that is led by a cost has curves of its own."""
    return run.measure.lead == "f1" and run.side.has_confidences


def kept(annotations: Sequence[Annotation], threshold: float) -> list[Annotation]:
    """Those with no confidence are always kept."""
    return [each for each in annotations if each.confidence is None or each.confidence >= threshold]


def at_threshold(run: ScoredRun, threshold: float) -> ScoredRun:
    """It costs nothing until a unit is judged, so one can be made at every step of a drag."""
    name = f"{run.name} ≥ {threshold:.6g}"
    return run.but(side=replace(run.side, name=name, units=_Kept(run.side.units, threshold)))


class _Kept(Mapping[str, Sequence[Annotation]]):
    def __init__(self, units: Mapping[str, Sequence[Annotation]], threshold: float) -> None:
        self._units = units
        self._threshold = threshold

    def __getitem__(self, unit: str) -> Sequence[Annotation]:
        return kept(self._units[unit], self._threshold)

    def __contains__(self, unit: object) -> bool:
        return unit in self._units

    def __iter__(self) -> Iterator[str]:
        return iter(self._units)

    def __len__(self) -> int:
        return len(self._units)
