"""Where things go in the report's plots, which the template draws as SVG."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from math import isfinite
from typing import NamedTuple, TypeAlias

from offkey.analysis.runs.comparison import Comparison
from offkey.analysis.runs.geometry import (
    DET_PERCENTS,
    RUN_COLOURS,
    SHAPES,
    Extent,
    equal_f_lines,
    extent_round,
    probit,
    trade_off_extents,
)
from offkey.analysis.runs.ranking import Ranking
from offkey.model.detection import DetCurve, Detecting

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


class Axis(NamedTuple):
    title: str
    ticks: Sequence[Tick]


class TradeOff(NamedTuple):
    title: str
    caption: str
    traces: Sequence[Trace]
    x: Axis
    y: Axis
    equal_f: Sequence[tuple[str, str, float, float]] = ()
    """Each line's name and points, and where it ends."""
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


def trade_off_figure(comparison: Comparison) -> TradeOff:
    runs, curves, rules = comparison.runs, comparison.curves, comparison.runs[0].rules
    if isinstance(rules, Detecting):
        return _det_figure({run.name: rules.det_curve(run) for run in runs}, len(comparison.given))
    frame = _Frame(*trade_off_extents(runs, curves.values()))
    traces = []
    for index, run in enumerate(runs):
        curve = curves.get(run)
        line = frame.placed(curve.recall[outline := curve.outline()], curve.precision[outline]) if curve else ""
        traces.append(_trace(index, run.name, frame.placed([run.headline.recall], [run.headline.precision]), line))
    equal_f = [
        (f"F {f:g}", frame.placed(recalls, precisions), _across(frame.x, recalls[-1]), _down(frame.y, precisions[-1]))
        for f, recalls, precisions in equal_f_lines(*frame)
    ]
    lines = ", and a line is that run at each threshold of confidence" if curves else ""
    return TradeOff(
        "Precision and recall",
        f"A mark is a run as it was given{lines}. The grey lines are of equal F.",
        traces,
        Axis("Recall", [(_across(frame.x, tick), f"{tick:g}") for tick in frame.x.ticks]),
        Axis("Precision", [(_down(frame.y, tick), f"{tick:g}") for tick in frame.y.ticks]),
        equal_f,
    )


def _det_figure(curves: Mapping[str, DetCurve], given: int) -> TradeOff:
    """Those after the first `given` are ensembles, which have decisions but no scores of their own."""
    highest = max(0.5, *(rate for curve in curves.values() for rate in curve.actual))
    extent = Extent(probit(0), probit(highest) + 0.1)
    frame, traces = _Frame(extent, extent), []
    for index, (name, curve) in enumerate(curves.items()):
        x, y = (list(map(probit, rates.tolist())) for rates in (curve.false_alarms, curve.misses))
        inside = [(one, other) for one, other in zip(x, y, strict=True) if max(one, other) <= extent.high]
        line = frame.placed((one for one, _ in inside), (other for _, other in inside))
        mark = frame.placed([probit(curve.actual.false_alarms)], [probit(curve.actual.misses)])
        traces.append(_trace(index, name, mark, line if index < given else ""))
    ticks = [(at, f"{percent:g}") for percent in DET_PERCENTS if (at := probit(percent / 100)) <= extent.high]
    return TradeOff(
        "DET curves",
        "A line is a run at each threshold of its scores, and a mark is its own decisions. The axes are probit.",
        traces,
        Axis("False alarms (%)", [(_across(extent, at), name) for at, name in ticks]),
        Axis("Misses (%)", [(_down(extent, at), name) for at, name in ticks]),
    )


class _Frame(NamedTuple):
    x: Extent
    y: Extent

    def placed(self, xs: Iterable[float], ys: Iterable[float]) -> str:
        """Points that fall on the same spot as the one before are left out."""
        spots = ((_across(self.x, x), _down(self.y, y)) for x, y in zip(xs, ys, strict=True))
        return _points(spot for spot, _ in groupby(spots))


def _trace(index: int, name: str, at: str, line: str) -> Trace:
    shape = _points((x * _MARKER, y * _MARKER) for x, y in SHAPES[index % len(SHAPES)])
    return Trace(name, RUN_COLOURS[index % len(RUN_COLOURS)], shape, at, line)


def _across(extent: Extent, value: float) -> float:
    return round(extent.share(value) * WIDTH, 1)


def _down(extent: Extent, value: float) -> float:
    return round((1 - extent.share(value)) * HEIGHT, 1)


def _points(points: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
