"""Rows of bars over a date axis that pans and zooms."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar, QToolTip

from offkey.analysis.timeline.rows import Row, fitting
from offkey.analysis.timeline.ticks import ticks
from offkey.model import Judgment, Outcome
from offkey.model.timeline import DAY
from offkey.report.figures.paper import Drawing
from offkey.report.figures.timeline import timeline_figure
from offkey_gui.panes.timeline.painting import LEFT, Scale, paint_row, paint_sides, row_height
from offkey_gui.theme import GLYPHS, Theme, tinted
from offkey_gui.widgets.basic import tooltip
from offkey_gui.widgets.plots import Plot

_MARGIN = 6
_NARROWEST = 10
_FURTHEST = 2e9 * 365 * DAY


class _DateAxis(pg.AxisItem):  # type: ignore[misc]
    """pyqtgraph's own stops at the years 1 and 9999, and goes by the machine's time zone."""

    def tickValues(self, first: float, last: float, pixels: float) -> list[tuple[float, list[int]]]:
        self.marks = dict(ticks(first, last, int(pixels // 75)))
        return [(1, list(self.marks))]

    def tickStrings(self, values: Sequence[int], scale: float, spacing: float) -> list[str]:
        return [self.marks[value] for value in values]


class _Canvas(pg.GraphicsWidget):  # type: ignore[misc]
    """Lies behind the plot, and is painted in its pixels."""

    def __init__(self, plot: Any, paint: Callable[[QPainter], None]) -> None:
        super().__init__(plot)
        self._paint = paint
        self.setZValue(-1000)
        plot.geometryChanged.connect(lambda: self.setGeometry(plot.rect()))

    def paint(self, painter: QPainter, *_: object) -> None:
        self._paint(painter)


class TimelinePlot(Plot):
    def __init__(self, theme: Theme, choose: Callable[[Judgment], object]) -> None:
        super().__init__("Timeline", theme)
        self.rows: Sequence[Row] = ()
        self.scroll_bar = QScrollBar()
        self.scroll_bar.setAccessibleName("Rows of the timeline")
        self._names: Sequence[str] = ()
        self._selected: Collection[int] = ()
        self._choose = choose
        self._box = self.plot.getViewBox()
        self._canvas = _Canvas(self.plot, self._paint)
        self.plot.setAxisItems({"bottom": _DateAxis("bottom")})
        self.plot.getAxis("bottom").setHeight(2 * self.fontMetrics().height() + 8)
        self.plot.getAxis("left").setStyle(showValues=False, tickLength=0)
        self.plot.setMouseEnabled(x=True, y=False)
        self._box.setLimits(xMin=-_FURTHEST, xMax=_FURTHEST, minXRange=_NARROWEST)
        self._box.disableAutoRange()
        self._box.sigXRangeChanged.connect(self.redraw)
        self.scroll_bar.valueChanged.connect(self.redraw)
        self.view.scene().sigMouseClicked.connect(self._clicked)
        self.view.viewport().installEventFilter(self)
        self._colour_frame()

    @property
    def stretch(self) -> tuple[float, float]:
        first, last = self._box.viewRange()[0]
        return first, last

    def figure(self) -> Callable[[], Drawing] | None:
        """Of the rows and the stretch of time that are in view."""
        shown = slice(self.scroll_bar.value(), self.scroll_bar.value() + max(self.scroll_bar.pageStep(), 1))
        return partial(timeline_figure, self.rows[shown], self._names[shown], *self.stretch) if self.rows else None

    def show_rows(self, rows: Sequence[Row], names: Sequence[str]) -> None:
        self.rows, self._names, self._selected = rows, names, ()
        self.scroll_bar.setValue(0)
        self._lay_out()

    def select(self, indexes: Sequence[int]) -> None:
        """Light these rows, and bring the first into view."""
        self._selected = set(indexes)
        if indexes:
            bar = self.scroll_bar
            bar.setValue(min(max(bar.value(), indexes[-1] + 1 - bar.pageStep()), indexes[0]))
        self.view.setAccessibleDescription("\n".join(self.rows[index].in_words() for index in indexes))
        self.redraw()

    def fit(self, rows: Sequence[Row]) -> None:
        self._box.setXRange(*fitting(rows), padding=0)

    def zoom(self, factor: float) -> None:
        self._box.scaleBy(x=1 / factor)

    def pan(self, widths: float) -> None:
        self._box.translateBy(x=widths * (self.stretch[1] - self.stretch[0]))

    def redraw(self) -> None:
        self._canvas.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The wheel zooms over the bars, and scrolls over the names."""
        if isinstance(event, QWheelEvent) and event.position().x() < self._box.geometry().left():
            QApplication.sendEvent(self.scroll_bar, event)
            return True
        if isinstance(event, QHelpEvent):
            row = self._row_at(self.view.mapToScene(event.pos()))
            QToolTip.showText(event.globalPos() + QPoint(0, 4), tooltip(row.in_words() if row else ""), self)
            return True
        return False

    def boxes(self) -> Iterator[tuple[int, QRectF]]:
        """The rows on screen, each with the room for its bars."""
        area, height, first = self._box.geometry(), row_height(self.fontMetrics()), self.scroll_bar.value()
        for index in range(first, min(first + int(area.height() // height) + 1, len(self.rows))):
            yield index, QRectF(area.left(), area.top() + (index - first) * height, area.width(), height)

    def _lay_out(self) -> None:
        metrics = self.fontMetrics()
        widest = max(map(metrics.horizontalAdvance, self._names), default=0)
        self.plot.getAxis("left").setWidth(min(widest, self.width() // 4) + metrics.horizontalAdvance("− + key") + 28)
        room = max((self.height() - 2 * metrics.height() - 22) // row_height(metrics), 1)
        self.scroll_bar.setPageStep(room)
        self.scroll_bar.setRange(0, max(len(self.rows) - room, 0))
        self.scroll_bar.setVisible(len(self.rows) > room)
        self.redraw()

    def _paint(self, painter: QPainter) -> None:
        colours, area, scale = self.theme.colours, self._box.geometry(), Scale(*self.stretch, self._box.geometry())
        painter.setFont(self.font())
        painter.setClipRect(QRectF(0, area.top(), area.right(), area.height()))
        for index, box in self.boxes():
            shade = colours.selection if index in self._selected else colours.stripe if index % 2 else colours.paper
            painter.fillRect(QRectF(0, box.top(), box.right(), box.height()), QColor(shade))
            self._paint_name(painter, index, QRectF(_MARGIN, box.top(), box.left() - 2 * _MARGIN, box.height()))
        painter.setClipRect(area)
        painter.setPen(tinted(colours.line, 0.6))
        for when, _ in ticks(scale.first, scale.last, int(area.width() // 75)):
            painter.drawLine(QPointF(scale.x(when), area.top()), QPointF(scale.x(when), area.bottom()))
        for index, box in self.boxes():
            paint_row(painter, self.rows[index], scale._replace(box=box), colours)

    def _paint_name(self, painter: QPainter, index: int, box: QRectF) -> None:
        colours, metrics, outcome = self.theme.colours, self.fontMetrics(), self.rows[index].judgment.outcome
        paint_sides(painter, box, colours)
        step = metrics.horizontalAdvance("+") + 2
        for place, each in enumerate((Outcome.FN, Outcome.FP) if outcome is Outcome.NEAR_MISS else (outcome,)):
            painter.setPen(QColor(colours.of(each)))
            painter.drawText(box.adjusted(place * step, 0, 0, 0), LEFT, GLYPHS[each])
        box = box.adjusted(2 * step + 4, 0, -metrics.horizontalAdvance("key ") - 2, 0)
        painter.setPen(QColor(colours.text))
        painter.drawText(
            box, LEFT, metrics.elidedText(self._names[index], Qt.TextElideMode.ElideRight, int(box.width()))
        )

    def _row_at(self, point: QPointF) -> Row | None:
        is_above_axis = point.y() < self._box.geometry().bottom()
        found = (self.rows[index] for index, box in self.boxes() if box.top() <= point.y() < box.bottom())
        return next(found, None) if is_above_axis else None

    def _clicked(self, event: Any) -> None:
        if row := self._row_at(event.scenePos()):
            self._choose(row.judgment)
