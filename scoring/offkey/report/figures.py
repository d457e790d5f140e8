"""Where things go in the report's plots, which the template draws as SVG."""

from collections.abc import Iterable, Mapping, Sequence
from math import isfinite
from typing import NamedTuple, TypeAlias

from offkey.analysis.runs.curves import Curve
from offkey.analysis.runs.geometry import RUN_COLOURS, SHAPES, Extent, equal_f_lines, extent_round, trade_off_extents
from offkey.analysis.runs.ranking import Ranking
from offkey.model import ScoredRun

Tick: TypeAlias = tuple[float, str]

WIDTH, HEIGHT, LINE = 480, 360, 26
"""Of the area inside the axes, and of one run's line among the intervals."""
_MARKER = 12


class Bar(NamedTuple):
    name: str
    letters: str
    y: float
    low: float
    score: float
    high: float


class Intervals(NamedTuple):
    bars: Sequence[Bar]
    ticks: Sequence[Tick]
    width: float
    height: float


class Trace(NamedTuple):
    name: str
    colour: str
    shape: str
    at: str
    line: str


class TradeOff(NamedTuple):
    traces: Sequence[Trace]
    equal_f: Sequence[tuple[str, str, float, float]]
    """Each line's name and points, and where it ends."""
    x_ticks: Sequence[Tick]
    y_ticks: Sequence[Tick]
    width: float = WIDTH
    height: float = HEIGHT


def intervals_figure(ranking: Ranking) -> Intervals:
    name = ranking.statistic
    values = [
        (each.intervals[name][0], each.run.headline.scores[name], each.intervals[name][1]) for each in ranking.standings
    ]
    extent = extent_round(value for three in values for value in three)
    bars = [
        Bar(each.run.name, " ".join(each.groups), LINE * (index + 0.5), *(_across(extent, value) for value in three))
        for index, (each, three) in enumerate(zip(ranking.standings, values, strict=True))
        if all(map(isfinite, three))
    ]
    return Intervals(bars, [(_across(extent, tick), f"{tick:g}") for tick in extent.ticks], WIDTH, LINE * len(values))


def trade_off_figure(runs: Sequence[ScoredRun], curves: Mapping[ScoredRun, Curve]) -> TradeOff:
    recall, precision = trade_off_extents(runs, curves.values())

    def placed(recalls: Iterable[float], precisions: Iterable[float]) -> str:
        return _points((_across(recall, r), _down(precision, p)) for r, p in zip(recalls, precisions, strict=True))

    traces = []
    for index, run in enumerate(runs):
        curve = curves.get(run)
        line = placed(curve.recall[outline := curve.outline()], curve.precision[outline]) if curve else ""
        shape = _points((x * _MARKER, y * _MARKER) for x, y in SHAPES[index % len(SHAPES)])
        at = placed([run.headline.recall], [run.headline.precision])
        traces.append(Trace(run.name, RUN_COLOURS[index % len(RUN_COLOURS)], shape, at, line))
    equal_f = [
        (f"F {f:g}", placed(recalls, precisions), _across(recall, recalls[-1]), _down(precision, precisions[-1]))
        for f, recalls, precisions in equal_f_lines(recall, precision)
    ]
    x_ticks = [(_across(recall, tick), f"{tick:g}") for tick in recall.ticks]
    return TradeOff(traces, equal_f, x_ticks, [(_down(precision, tick), f"{tick:g}") for tick in precision.ticks])


def _across(extent: Extent, value: float) -> float:
    return round(extent.share(value) * WIDTH, 1)


def _down(extent: Extent, value: float) -> float:
    return round((1 - extent.share(value)) * HEIGHT, 1)


def _points(points: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
