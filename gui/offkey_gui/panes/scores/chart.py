"""A bar for each label, those with the most errors first."""

from collections.abc import Callable, Mapping

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QResizeEvent

from offkey.model import Counts, Outcome
from offkey.model.judgment import DIFFERENCES
from offkey.model.wording import counted
from offkey_gui.state.filtering import FALSE_ALARMS, HITS, MISSES
from offkey_gui.theme import GLYPHS, Theme, tinted
from offkey_gui.widgets.plots import Plot

_SEGMENTS = (
    (Outcome.FN, MISSES, Qt.BrushStyle.BDiagPattern),
    (Outcome.FP, FALSE_ALARMS, Qt.BrushStyle.Dense6Pattern),
    (Outcome.TP, HITS, Qt.BrushStyle.NoBrush),
)


class LabelChart(Plot):
    def __init__(self, theme: Theme, follow: Callable[[str, frozenset[Outcome]], object]) -> None:
        super().__init__("Misses, false alarms and hits by label", theme)
        self._follow = follow
        self._noun = ""
        self._counts: list[tuple[str, Counts]] = []
        self._shown: list[tuple[str, Counts]] = []
        self.plot.invertY(True)
        # Above the bars alone, the legend would push them out of a narrow pane.
        self.plot.layout.removeItem(self.plot.titleLabel)
        self.plot.layout.addItem(self.plot.titleLabel, 0, 0, 1, 2)
        self.plot.getAxis("left").setStyle(tickLength=0, hideOverlappingLabels=False)
        self.follow_clicks(self._clicked)

    def show_counts(self, by_label: Mapping[str, Counts], noun: str) -> None:
        self._noun = noun
        self._counts = sorted(by_label.items(), key=lambda item: (-item[1].fp - item[1].fn, item[0]))
        self.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def redraw(self) -> None:
        colours, metrics = self.theme.colours, self.fontMetrics()
        room = max((self.height() - 70) // (metrics.height() + 5), 1)
        shown = self._shown = self._counts[:room]
        self.plot.clear()
        lefts = [0.0] * len(shown)
        for outcome, _, pattern in _SEGMENTS:
            widths = [_size(counts, outcome) for _, counts in shown]
            colour = colours.of(outcome)
            fill = tinted(colour, 0.3 if outcome is Outcome.TP else 0.85)
            for brush in (QBrush(fill), QBrush(QColor(colours.paper), pattern)) if shown else ():
                bars = pg.BarGraphItem(
                    x0=lefts, width=widths, y=range(len(shown)), height=0.7, brush=brush, pen=pg.mkPen(None)
                )
                self.plot.addItem(bars)
            lefts = [left + width for left, width in zip(lefts, widths, strict=True)]
        names = [metrics.elidedText(name, Qt.TextElideMode.ElideRight, self.width() * 2 // 5) for name, _ in shown]
        axis = self.plot.getAxis("left")
        axis.setTicks([list(enumerate(names))])
        axis.setWidth(max(map(metrics.horizontalAdvance, names), default=0) + 12)
        legend = " &nbsp; ".join(
            f"<b style='color: {colours.of(each)}'>{GLYPHS[each]} {each}</b>" for each, *_ in _SEGMENTS
        )
        self.set_title(legend)
        share = f"{len(shown)} of {counted(len(self._counts), self._noun)}"
        self.plot.setLabel("bottom", share if len(shown) < len(self._counts) else "")
        self.plot.setRange(xRange=(0, max([1, *lefts])), yRange=(-0.6, max(len(shown), min(room, 8)) - 0.4), padding=0)

    def _clicked(self, point: QPointF) -> None:
        if not 0 <= (index := round(point.y())) < len(self._shown):
            return
        label, counts = self._shown[index]
        edge = 0.0
        for outcome, outcomes, _ in _SEGMENTS:
            edge += _size(counts, outcome)
            if 0 <= point.x() < edge:
                self._follow(label, outcomes)
                return
        self._follow(label, DIFFERENCES)


def _size(counts: Counts, outcome: Outcome) -> float:
    return max({Outcome.FN: counts.fn, Outcome.FP: counts.fp}.get(outcome, counts.tp), 0)
