"""DET curves on probit axes, and histograms of the scores."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QPointF, Qt

from offkey.analysis.runs import geometry
from offkey.analysis.runs.geometry import DET_PERCENTS, LEAST_RATE
from offkey.model import Judgment
from offkey.model.detection import DetCurve, Trial
from offkey.model.wording import counted
from offkey.report.figures.paper import Drawing
from offkey.report.figures.runs import det_figure, histogram_figure
from offkey_gui.theme import Theme, tinted
from offkey_gui.widgets.basic import local_shortcut
from offkey_gui.widgets.plots import Plot, escaped

_STYLES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine)
_MOST_POINTS = 3_000
_BINS = 40


def probit(rates: ArrayLike, least: float = LEAST_RATE) -> NDArray[np.float64]:
    return np.array([geometry.probit(rate, least) for rate in np.asarray(rates)])


class DetPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__("DET curves", theme)
        self.curves: Mapping[str, DetCurve] = {}
        self._current = ""
        self._legend = self.plot.addLegend(
            offset=(-1, 1), verSpacing=-8, labelTextSize=f"{self.font().pointSize() - 1}pt"
        )
        self.plot.showGrid(True, True, 0.35)
        ticks = [(geometry.probit(percent / 100, LEAST_RATE), f"{percent:g}") for percent in DET_PERCENTS]
        for side in ("left", "bottom"):
            self.plot.getAxis(side).setTicks([ticks, []])

    def show_curves(self, curves: Mapping[str, DetCurve], current: str) -> None:
        self.curves, self._current = curves, current
        self.redraw()

    def figure(self) -> Callable[[], Drawing] | None:
        return partial(det_figure, self.curves, len(self.curves)) if self.curves else None

    def redraw(self) -> None:
        colours = self.theme.colours
        hues = (colours.accent, colours.fp, colours.tp, colours.fn, colours.faint)
        self.plot.clear()
        self._legend.setLabelTextColor(colours.text)
        ending = next(iter(endings)) if len(endings := {Path(name).suffix for name in self.curves}) == 1 else ""
        for index, (name, curve) in enumerate(self.curves.items()):
            hue = hues[index % len(hues)]
            pen = pg.mkPen(hue, width=2.4 if name == self._current else 1.4, style=_STYLES[index % len(_STYLES)])
            shown = _outline(curve)
            short = self.fontMetrics().elidedText(name.removesuffix(ending), Qt.TextElideMode.ElideMiddle, 130)
            title = escaped(f"{short}  ● {curve.actual.cost:.4f}  ◇ {curve.best.cost:.4f}")
            self.plot.plot(*(probit(rates[shown], 1e-9) for rates in curve[:2]), pen=pen, name=title)
            for point, symbol, fill in ((curve.best, "d", colours.paper), (curve.actual, "o", hue)):
                place = probit([point.false_alarms]), probit([point.misses])
                size = 13 if symbol == "d" else 8
                mark = pg.ScatterPlotItem(*place, symbol=symbol, size=size, brush=fill, pen=pg.mkPen(hue, width=1.5))
                mark.setZValue(1)
                self.plot.addItem(mark)
        worst = max([0.6, *(rate for curve in self.curves.values() for rate in (*curve.actual, *curve.best))])
        low, high = probit([LEAST_RATE, worst]) + np.array([-0.06, 0.4])
        self.plot.setRange(xRange=(low, high), yRange=(low, high), padding=0)
        self.set_title("● actual cost &nbsp; ◇ minimum cost")
        self.plot.setLabel("bottom", "False alarms (%)", color=colours.text)
        self.plot.setLabel("left", "Misses (%)", color=colours.text)


def _outline(curve: DetCurve) -> NDArray[np.intp]:
    """The corners of the staircase, thinned where there are more than could be seen."""
    steps = np.flatnonzero(np.diff(curve.misses))
    corners = np.unique([0, *steps, *(steps + 1), len(curve.misses) - 1])
    return np.unique(np.append(corners[:: len(corners) // _MOST_POINTS + 1], corners[-1]))


class Histograms(Plot):
    def __init__(self, theme: Theme, follow: Callable[[str, Sequence[Judgment]], object]) -> None:
        super().__init__("Scores of target and non-target trials", theme)
        self._follow = follow
        self._trials: Sequence[Trial] = ()
        self._name = ""
        self._scores = self._edges = np.empty(0)
        self._is_target = np.empty(0, bool)
        self._legend = self.plot.addLegend(offset=(2, 2), verSpacing=-6)
        self._bar: int | None = None
        self.follow_clicks(self._clicked)
        self.view.setToolTip("Click a bar, or press Left and Right, to list its trials")
        for key, way in (("Left", -1), ("Right", 1)):
            local_shortcut(key, self, partial(self._step, way))

    def show_trials(self, name: str, trials: Sequence[Trial]) -> None:
        """They must all have scores."""
        self._name, self._trials, self._bar = name, trials, None
        # Clipped, as some systems write a huge number for certainty, and no range could be worked out from that.
        self._scores = np.array([trial.score for trial in trials], float).clip(-1e12, 1e12)
        self._is_target = np.array([trial.target == trial.truth for trial in trials], bool)
        self._edges = np.histogram_bin_edges(self._scores, _BINS)
        self.redraw()

    def redraw(self) -> None:
        colours = self.theme.colours
        self.plot.clear()
        self._legend.setLabelTextColor(colours.text)
        tallest = 1.0
        looks = (colours.tp, Qt.PenStyle.SolidLine), (colours.neutral, Qt.PenStyle.DashLine)
        for (name, shares), (colour, style) in zip(self._shares().items(), looks, strict=False):
            tallest = max(tallest, *shares)
            look = {"pen": pg.mkPen(colour, width=1.5, style=style), "brush": tinted(colour, 0.25), "fillLevel": 0}
            self.plot.plot(self._edges, shares, stepMode="center", name=name, **look)
        if self._bar is not None:
            low, high = self._edges[self._bar : self._bar + 2]
            shade = {"brush": tinted(colours.accent, 0.25), "pen": pg.mkPen(None)}
            self.plot.addItem(pg.BarGraphItem(x0=[low], x1=[high], height=tallest * 1.3, **shade))
        self.plot.setYRange(0, tallest * 1.3, padding=0)
        short = self.fontMetrics().elidedText(self._name, Qt.TextElideMode.ElideMiddle, 160)
        self.set_title(escaped(short))
        self.plot.setLabel("bottom", "Score", color=colours.text)
        self.plot.setLabel("left", "Trials of each kind (%)", color=colours.text)

    def figure(self) -> Callable[[], Drawing] | None:
        return partial(histogram_figure, self._edges.tolist(), self._shares()) if self._trials else None

    def _shares(self) -> dict[str, list[float]]:
        kinds = (("target", self._is_target), ("non-target", ~self._is_target)) if self._trials else ()
        return {
            f"{name} ({chosen.sum():,})": (
                np.histogram(self._scores[chosen], self._edges)[0] * 100 / max(chosen.sum(), 1)
            ).tolist()
            for name, chosen in kinds
        }

    def _clicked(self, point: QPointF) -> None:
        if 0 < (index := int(np.searchsorted(self._edges, point.x()))) <= _BINS:
            self._choose(index - 1)

    def _step(self, way: int) -> None:
        """To the next bar that has trials; at first from the threshold of 0."""
        filled = np.flatnonzero(np.histogram(self._scores, self._edges)[0]).tolist() if self._trials else []
        start = float(np.searchsorted(self._edges, 0)) - 0.5 if self._bar is None else self._bar
        if beyond := [bar for bar in filled[::way] if (bar - start) * way > 0]:
            self._choose(beyond[0])

    def _choose(self, bar: int) -> None:
        low, high = self._edges[bar : bar + 2]
        inside = np.flatnonzero((self._scores >= low) & ((self._scores < high) | (bar == _BINS - 1)))
        if inside.size:
            self._bar = bar
            self.redraw()
            title = f"Scores from {low:.3g} to {high:.3g}"
            self.view.setAccessibleDescription(f"{title}: {counted(inside.size, 'trial')}")
            self._follow(title, [self._trials[each].judgment for each in inside.tolist()])
