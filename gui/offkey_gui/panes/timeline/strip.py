"""The selected judgment's bars, under the inspector, so that they can be seen beside the text."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from offkey.analysis.timeline.rows import Row, fitting, rows_of
from offkey.analysis.timeline.ticks import ticks
from offkey_gui.panes.timeline.painting import LEFT, Scale, paint_row, paint_sides, row_height
from offkey_gui.widgets.basic import tooltip
from offkey_gui.window import Window

_MOST_ROWS = 2
_MARGIN = 8


class Strip(QWidget):
    """It needs no pyqtgraph, which the first paint must not wait for."""

    def __init__(self, window: Window, tab: str) -> None:
        super().__init__()
        self._window, self._tab = window, tab
        self._rows: list[Row] = []
        self.setAccessibleName("The selected judgment on the timeline")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        window.state.moved.connect(self._follow)
        window.tabs.currentChanged.connect(self._follow)
        window.theme.changed.connect(self.update)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._window.tabs.show_tab(self._tab).setFocus()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, metrics = self._window.theme.colours, self.fontMetrics()
        left, height = metrics.horizontalAdvance("key") + 2 * _MARGIN, row_height(metrics)
        scale = Scale(*fitting(self._rows), QRectF(left, 0, self.width() - left - _MARGIN, self.height()))
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.paper))
            painter.fillRect(0, 0, self.width(), 1, QColor(colours.line))
            top = 4
            for row in self._rows:
                if row.label:
                    painter.setPen(QColor(colours.text))
                    painter.drawText(QRectF(_MARGIN, top, self.width(), metrics.height()), LEFT, row.label)
                    top += metrics.height()
                paint_sides(painter, QRectF(0, top, left - _MARGIN, height), colours)
                box = QRectF(left, top, scale.box.width(), height)
                painter.setClipRect(box)
                paint_row(painter, row, scale._replace(box=box), colours)
                painter.setClipping(False)
                top += height
            self._paint_axis(painter, scale, top + 2)

    def _paint_axis(self, painter: QPainter, scale: Scale, top: float) -> None:
        metrics, free = self.fontMetrics(), 0.0
        painter.setPen(QColor(self._window.theme.colours.faint))
        painter.drawLine(QPointF(scale.box.left(), top), QPointF(scale.box.right(), top))
        for when, lines in ticks(scale.first, scale.last, self.width() // 60):
            x, text = scale.x(when), lines.replace("\n", " ")
            width = metrics.horizontalAdvance(text)
            start = max(x - width / 2, 2)
            painter.drawLine(QPointF(x, top), QPointF(x, top + 3))
            if free <= start <= self.width() - width:
                painter.drawText(QPointF(start, top + 4 + metrics.ascent()), text)
                free = start + width + _MARGIN

    def _follow(self) -> None:
        run, judgment = self._window.state.run, self._window.state.place.judgment
        self._rows = list(rows_of(run, [judgment]))[:_MOST_ROWS] if run and judgment else []
        words, metrics = "\n".join(row.in_words() for row in self._rows), self.fontMetrics()
        self.setAccessibleDescription(words)
        self.setToolTip(tooltip(f"{words}\nClick for the whole timeline."))
        lines = 1 + sum(bool(row.label) for row in self._rows)
        self.setFixedHeight(len(self._rows) * row_height(metrics) + lines * metrics.height() + 14)
        self.setVisible(bool(self._rows) and self._window.tabs.current_title != self._tab)
        self.update()
