"""Figures of runs: their ranking, their curves, and a detector's scores."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import isfinite
from typing import TYPE_CHECKING, Any

from offkey.analysis.runs.comparison import Comparison
from offkey.analysis.runs.geometry import (
    DET_PERCENTS,
    RUN_COLOURS,
    equal_f_lines,
    extent_round,
    probit,
    trade_off_extents,
)
from offkey.analysis.runs.ranking import CONFIDENCE, Ranking
from offkey.model import ScoredRun
from offkey.model.detection import DetCurve, Detecting
from offkey.model.measure import score_title
from offkey.report.figures.paper import (
    COLOURS,
    GREY,
    INK,
    RULE,
    SMALL,
    Drawing,
    beside_rows,
    legend_below,
    named_rows,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from offkey.analysis.runs.curves import Curve

_MARKERS = "osD^v<>PX"
_LINES = ("-", "--", ":", "-.")


def look_of(index: int, **changes: Any) -> dict[str, Any]:
    """Runs differ in mark, fill and line, so that colour is never needed."""
    colour = RUN_COLOURS[index % len(RUN_COLOURS)]
    return {
        "color": colour,
        "marker": _MARKERS[index % len(_MARKERS)],
        "markerfacecolor": "white" if index % 2 else colour,
        "markeredgewidth": 0.8,
        "linestyle": _LINES[index % len(_LINES)],
        **changes,
    }


def draw_intervals(
    axes: Axes, middles: Sequence[float], scores: Sequence[tuple[float, tuple[float, float] | None]]
) -> None:
    for middle, (score, ends) in zip(middles, scores, strict=True):
        if ends and all(map(isfinite, ends)):
            axes.plot(ends, [middle, middle], color=INK, marker="|", markeredgewidth=0.8, clip_on=False)
        axes.plot([score], [middle], color=INK, marker="o", clip_on=False)
    axes.set_xlim(*extent_round(value for score, ends in scores for value in (score, *(ends or ()))))
    axes.locator_params(axis="x", nbins=4)


def ranking_figure(ranking: Ranking) -> Drawing:
    name, standings = ranking.statistic, ranking.standings
    title = f"{score_title(name)}, with its {CONFIDENCE:.0%} interval"

    def draw(figure: Figure) -> None:
        axes, middles = named_rows(figure, [each.run.name for each in standings], "Run", least=1.2)
        draw_intervals(axes, middles, [(each.run.headline.scores[name], each.intervals[name]) for each in standings])
        axes.set_xlabel(title)
        if ranking.pairs:
            beside_rows(axes, middles, [" ".join(each.groups) for each in standings], "Group")

    return Drawing(title, draw, ranking.method)


def curve_figure(comparison: Comparison) -> Drawing:
    rules = comparison.runs[0].rules
    if isinstance(rules, Detecting):
        return det_figure({run.name: rules.det_curve(run) for run in comparison.runs}, len(comparison.given))
    return trade_off_figure(comparison.runs, comparison.curves)


def trade_off_figure(runs: Sequence[ScoredRun], curves: Mapping[ScoredRun, Curve]) -> Drawing:
    def draw(figure: Figure) -> None:
        axes = _square(figure, "Recall", "Precision")
        across, down = trade_off_extents(runs, curves.values())
        for f, recalls, precisions in equal_f_lines(across, down):
            axes.plot(recalls, precisions, color=RULE, linewidth=0.5, zorder=0)
            end = recalls[-1], precisions[-1]
            axes.annotate(
                f"F {f:g}",
                end,
                (-2, 3),
                textcoords="offset points",
                ha="right",
                color=GREY,
                size=SMALL,
                annotation_clip=False,
            )
        handles = []
        for index, run in enumerate(runs):
            look, curve = look_of(index), curves.get(run)
            if curve:
                outline = curve.outline()
                axes.plot(curve.recall[outline], curve.precision[outline], **look_of(index, marker=""))
            look |= {"clip_on": False} if curve else {"clip_on": False, "linestyle": "none"}
            handles += axes.plot([run.headline.recall], [run.headline.precision], zorder=3, **look)
        axes.set(xlim=across, ylim=down)
        legend_below(figure, handles, [run.name for run in runs])

    lines = ", and a line is that run at each threshold of confidence" if curves else ""
    caption = f"A mark is a run as it was given{lines}. The grey lines are of equal F."
    return Drawing("Precision and recall", draw, caption)


def det_figure(curves: Mapping[str, DetCurve], given: int) -> Drawing:
    """Those after the first `given` are ensembles, which have decisions but no scores of their own."""

    def draw(figure: Figure) -> None:
        axes = _square(figure, "False alarms (%)", "Misses (%)")
        handles = []
        for index, curve in enumerate(curves.values()):
            look = look_of(index)
            if index < given:
                x, y = ([probit(rate, 1e-9) for rate in rates.tolist()] for rates in curve[:2])
                axes.plot(x, y, **look_of(index, marker=""))
            look |= {"clip_on": False} if index < given else {"clip_on": False, "linestyle": "none"}
            handles += axes.plot(*([probit(rate)] for rate in curve.actual), zorder=3, **look)
        ends = probit(0), probit(max([0.5, *(rate for curve in curves.values() for rate in curve.actual)])) + 0.1
        ticks, names = [probit(each / 100) for each in DET_PERCENTS], [f"{each:g}" for each in DET_PERCENTS]
        axes.set_xticks(ticks, names)
        axes.set_yticks(ticks, names)
        axes.set(xlim=ends, ylim=ends)
        axes.grid()
        legend_below(figure, handles, list(curves))

    caption = "A line is a run at each threshold of its scores, and a mark is its own decisions. The axes are probit."
    return Drawing("DET curves", draw, caption)


def histogram_figure(edges: Sequence[float], shares: Mapping[str, Sequence[float]]) -> Drawing:
    """`shares` has the per cent of target trials in each bar, and then of the others."""

    def draw(figure: Figure) -> None:
        axes = _square(figure, "Score", "Trials of each kind (%)", 0.6)
        looks = zip(shares.values(), (COLOURS["tp"], GREY), _LINES, strict=False)
        handles = [axes.stairs(own, edges, color=colour, linestyle=line) for own, colour, line in looks]
        legend_below(figure, handles, list(shares))

    return Drawing("Scores of target and non-target trials", draw)


def _square(figure: Figure, across: str, down: str, shape: float = 0.85) -> Axes:
    figure.set_figheight(figure.get_figwidth() * shape)
    axes = figure.subplots()
    axes.set(xlabel=across, ylabel=down)
    axes.spines[:].set_visible(True)
    return axes
