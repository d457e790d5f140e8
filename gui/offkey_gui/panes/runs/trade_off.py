"""The plot of precision against recall."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import ceil, dist

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainterPath, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from offkey.analysis.runs.curves import Curve
from offkey.analysis.runs.geometry import RUN_COLOURS, SHAPES, Extent, equal_f_lines, trade_off_extents
from offkey.model import ScoredRun
from offkey.report.figures.paper import Drawing
from offkey.report.figures.runs import trade_off_figure
from offkey_gui.panes.runs.threshold import ThresholdBar
from offkey_gui.theme import DARK, Theme
from offkey_gui.widgets.plots import Plot, escaped

_REACH = 14
"""How many pixels from a point or a curve a press still takes hold of it."""
_LEGEND_SHARE = 0.45
"""The most of the width that the legend may take."""
_MARKER_ROOM = 45


class TradeOffPlot(Plot):
    def __init__(self, theme: Theme, threshold: ThresholdBar, follow: Callable[[ScoredRun], object]) -> None:
        super().__init__("Precision against recall", theme)
        self._threshold = threshold
        self._follow = follow
        self._runs: Sequence[ScoredRun] = ()
        self._curves: Mapping[ScoredRun, Curve] = {}
        self._held: Curve | None = None
        self._handle = pg.ScatterPlotItem(size=19, brush=None)
        self._legend = pg.LegendItem(verSpacing=-6)
        self._legend_shape = 0, 0
        self._legend.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.plot.layout.addItem(self._legend, 2, 3, Qt.AlignmentFlag.AlignTop)
        self.view.viewport().installEventFilter(self)
        self.view.setCursor(Qt.CursorShape.PointingHandCursor)
        self._legend.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Maximum)
        threshold.moved.connect(self._place_handle)

    def show_runs(self, runs: Sequence[ScoredRun], curves: Mapping[ScoredRun, Curve]) -> None:
        self._runs, self._curves, self._held = runs, curves, None
        self.redraw()

    def figure(self) -> Callable[[], Drawing] | None:
        return partial(trade_off_figure, self._runs, self._curves) if self._runs else None

    def redraw(self) -> None:
        colours, rows = self.theme.colours, [run.headline for run in self._runs]
        self.plot.clear()
        self._legend.clear()
        columns, room = self._legend_shape = self._fitting_legend()
        self._legend.setColumnCount(columns)
        self._legend.setLabelTextColor(colours.text)
        self._draw_frame(*trade_off_extents(self._runs, self._curves.values()))
        for index, run in enumerate(self._runs):
            colour = QColor(RUN_COLOURS[index % len(RUN_COLOURS)]).lighter(150 if colours is DARK else 100)
            if curve := self._curves.get(run):
                outline = curve.outline()
                self.plot.plot(curve.recall[outline], curve.precision[outline], pen=pg.mkPen(colour, width=2))
            shape = QPainterPath()
            shape.addPolygon(QPolygonF([QPointF(*corner) for corner in SHAPES[index % len(SHAPES)]]))
            shape.closeSubpath()
            point = pg.ScatterPlotItem(
                [rows[index].recall], [rows[index].precision], symbol=shape, size=12, brush=colour, pen=colours.paper
            )
            point.setZValue(1)
            self.plot.addItem(point)
            self._legend.addItem(
                point, escaped(self.fontMetrics().elidedText(run.name, Qt.TextElideMode.ElideMiddle, room))
            )
        self._handle.setPen(pg.mkPen(colours.text, width=2))
        self.plot.addItem(self._handle)
        self._place_handle()

    def position_of(self, recall: float, precision: float) -> QPointF:
        """In the viewport."""
        return QPointF(self.view.mapFromScene(self.plot.getViewBox().mapViewToScene(QPointF(recall, precision))))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._runs and self._fitting_legend() != self._legend_shape:
            self.redraw()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        if event.type() == QEvent.Type.MouseButtonPress and event.button() == Qt.MouseButton.LeftButton:
            self._press(event.position())
        elif self._held and event.type() == QEvent.Type.MouseMove:
            self._threshold.drag(self._held, self._nearest(self._held, event.position()))
        elif self._held and event.type() == QEvent.Type.MouseButtonRelease:
            self._held = None
            self._threshold.settle()
        return True

    def _fitting_legend(self) -> tuple[int, int]:
        """Enough columns that it is no taller than the plot, and the room for a name in each."""
        line = max(self.fontMetrics().height() + 2, 19)
        columns = ceil(len(self._runs) / max((self.height() - 70) // line, 1)) or 1
        return columns, min(max(int(self.width() * _LEGEND_SHARE / columns) - _MARKER_ROOM, 40), 150) // 10 * 10

    def _draw_frame(self, recall: Extent, precision: Extent) -> None:
        colours = self.theme.colours
        for f, recalls, precisions in equal_f_lines(recall, precision):
            self.plot.plot(recalls, precisions, pen=pg.mkPen(colours.line))
            name = pg.TextItem(f"F {f:g}", colours.faint, anchor=(1, 0.9))
            name.setPos(recalls[-1], precisions[-1])
            self.plot.addItem(name)
        for side, title, extent in (("bottom", "Recall", recall), ("left", "Precision", precision)):
            axis = self.plot.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setLabel(title)
            axis.setTicks([[(tick, f"{tick:g}") for tick in extent.ticks]])
        self.plot.setRange(xRange=recall, yRange=precision, padding=0.04)

    def _press(self, position: QPointF) -> None:
        def distance(run: ScoredRun) -> float:
            curve = self._curves.get(run)
            row = curve.point(self._nearest(curve, position)).row if curve else run.headline
            point = self.position_of(row.recall, row.precision)
            return dist((point.x(), point.y()), (position.x(), position.y()))

        if run := min(self._runs, key=distance, default=None):
            # A curve through few thresholds has long stretches with no point in reach.
            self._held = self._curves.get(run)
            if self._held:
                self._threshold.drag(self._held, self._nearest(self._held, position))
            elif distance(run) <= _REACH:
                self._follow(run)

    def _nearest(self, curve: Curve, position: QPointF) -> int:
        box = self.plot.getViewBox()
        point = box.mapSceneToView(self.view.mapToScene(position.toPoint()))
        return curve.nearest(point.x(), point.y(), box.width() / max(box.height(), 1))

    def _place_handle(self) -> None:
        curve, index = self._threshold.curve, self._threshold.index
        self._handle.setData(pos=[(curve.recall[index], curve.precision[index])] if curve and self._curves else [])
