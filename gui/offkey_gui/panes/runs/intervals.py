"""Each run's score with its interval, and the groups that do not differ."""

from collections.abc import Callable
from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt

from offkey.analysis.runs.geometry import extent_round
from offkey.analysis.runs.ranking import CONFIDENCE, Ranking
from offkey.model import ScoredRun
from offkey.model.measure import score_title
from offkey.report.figures.paper import Drawing
from offkey.report.figures.runs import ranking_figure
from offkey_gui.theme import Theme
from offkey_gui.widgets.plots import Plot

_WIDEST_NAME = 190


class IntervalPlot(Plot):
    def __init__(self, theme: Theme, follow: Callable[[ScoredRun], object]) -> None:
        super().__init__("Scores with their intervals", theme)
        self._follow = follow
        self._ranking: Ranking | None = None
        self.plot.invertY(True)
        self.plot.showAxis("right")
        for side in ("left", "right"):
            self.plot.getAxis(side).setStyle(tickLength=0)
        self.plot.getAxis("bottom").enableAutoSIPrefix(False)
        self.follow_clicks(self._clicked)

    def show_ranking(self, ranking: Ranking | None) -> None:
        self._ranking = ranking
        # Two lines more, for the axis and its title.
        self.setMinimumHeight((len(ranking.standings) + 2) * self.fontMetrics().height() + 16 if ranking else 0)
        self.redraw()

    def figure(self) -> Callable[[], Drawing] | None:
        return self._ranking and partial(ranking_figure, self._ranking)

    def redraw(self) -> None:
        self.plot.clear()
        if self._ranking is None:
            return
        colours, metrics = self.theme.colours, self.fontMetrics()
        standings, statistic = self._ranking.standings, self._ranking.statistic
        scores = [standing.run.headline.scores[statistic] for standing in standings]
        ends = [end for standing in standings for end in standing.intervals[statistic]]
        rows = list(range(len(standings)))
        self.plot.plot(ends, sorted(rows * 2), connect="pairs", pen=pg.mkPen(colours.accent, width=2))
        self.plot.addItem(pg.ScatterPlotItem(scores, rows, size=9, brush=colours.accent, pen=colours.paper))
        names = [metrics.elidedText(each.run.name, Qt.TextElideMode.ElideRight, _WIDEST_NAME) for each in standings]
        for side, texts in (("left", names), ("right", [" ".join(each.groups) for each in standings])):
            axis = self.plot.getAxis(side)
            axis.setTicks([list(enumerate(texts))])
            axis.setWidth(max(map(metrics.horizontalAdvance, texts)) + 12)
            axis.setPen(colours.line)
            axis.setTextPen(colours.text)
        extent = extent_round([*ends, *scores])
        self.plot.getAxis("bottom").setTicks([[(tick, f"{tick:g}") for tick in extent.ticks]])
        self.plot.setLabel("bottom", f"{score_title(statistic)}, with its {CONFIDENCE:.0%} interval")
        self.plot.setRange(xRange=extent, yRange=(-0.7, len(rows) - 0.3), padding=0.01)

    def _clicked(self, point: QPointF) -> None:
        index = round(point.y())
        if self._ranking and 0 <= index < len(self._ranking.standings):
            self._follow(self._ranking.standings[index].run)
