"""What the window's plots and the printed figures have in common."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from math import ceil, floor, isfinite, log10
from statistics import NormalDist
from typing import TYPE_CHECKING, NamedTuple

from offkey.model import ScoredRun

if TYPE_CHECKING:
    from offkey.analysis.runs.curves import Curve

RUN_COLOURS = ("#5b3fc4", "#b8860b", "#c2347a", "#0b8a9a", "#6b7d1f", "#8c564b", "#5f6b7a")
"""None is the colour of an outcome. Runs also differ in shape, and seven colours by five shapes tell 35 apart."""

SHAPES = (
    ((0, -0.6), (0.6, 0), (0, 0.6), (-0.6, 0)),
    ((-0.45, -0.45), (0.45, -0.45), (0.45, 0.45), (-0.45, 0.45)),
    ((0, -0.6), (0.55, 0.45), (-0.55, 0.45)),
    ((0, 0.6), (0.55, -0.45), (-0.55, -0.45)),
    ((-0.55, 0), (-0.28, -0.48), (0.28, -0.48), (0.55, 0), (0.28, 0.48), (-0.28, 0.48)),
)

DET_PERCENTS = (0.1, 0.5, 1, 2, 5, 10, 20, 40, 60, 80, 95)
LEAST_RATE = 0.0005
"""A rate of 0 is infinitely far on a probit axis, so it is drawn as this."""


class Extent(NamedTuple):
    low: float
    high: float

    @property
    def ticks(self) -> list[float]:
        rough = (self.high - self.low) / 8
        step = next(size for factor in (1, 2, 5, 10) if (size := factor * 10.0 ** floor(log10(rough))) >= rough)
        return [round(n * step, 9) for n in range(ceil(self.low / step - 1e-9), floor(self.high / step + 1e-9) + 1)]


def extent_round(values: Iterable[float], least_margin: float = 0.01) -> Extent:
    """Room for some scores, which goes below 0 or above 1 only if they do."""
    finite = [value for value in values if isfinite(value)] or [0.0]
    low, high = min(finite), max(finite)
    margin = max((high - low) * 0.1, least_margin)
    return Extent(
        low - margin if low < 0 else max(low - margin, 0), high + margin if high > 1 else min(high + margin, 1)
    )


def trade_off_extents(runs: Sequence[ScoredRun], curves: Collection["Curve"]) -> tuple[Extent, Extent]:
    """Of recall and precision, round all that is drawn."""
    recalls, precisions = [run.headline.recall for run in runs], [run.headline.precision for run in runs]
    for curve in curves:
        recalls += 0, float(curve.recall.max())
        precisions += float(curve.precision.min()), float(curve.precision.max())
    return extent_round(recalls, 0.05), extent_round(precisions, 0.05)


def equal_f_lines(recall: Extent, precision: Extent) -> Iterator[tuple[float, list[float], list[float]]]:
    """Each round F that crosses the plot, with recalls and precisions along it from top left to bottom right."""

    def other(f: float, one: float) -> float:
        return f * one / (2 * one - f)

    lowest = 2 * recall.low * precision.low / (recall.low + precision.low or 1)
    highest = 2 * recall.high * precision.high / (recall.high + precision.high)
    for f in Extent(lowest, highest).ticks:
        if lowest < f < highest:
            start, end = max(other(f, precision.high), recall.low), recall.high
            if 2 * precision.low > f:
                end = min(end, other(f, precision.low))
            recalls = [start + (end - start) * (step / 40) ** 2 for step in range(41)]
            yield f, recalls, [other(f, each) for each in recalls]


def probit(rate: float, least: float = LEAST_RATE) -> float:
    return NormalDist().inv_cdf(min(max(rate, least), 1 - least))
