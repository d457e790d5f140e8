"""Drawing rows in pixels, so that a minute stays visible among centuries."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from offkey.analysis.timeline.rows import ENDLESS, Row
from offkey.model import Outcome
from offkey.model.timeline import Interval, moment_text
from offkey_gui.theme import LINES, Colours, tinted

LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight

_THINNEST = 3


class Scale(NamedTuple):
    """The stretch of time that fills a box from side to side."""

    first: float
    last: float
    box: QRectF

    def x(self, when: float) -> float:
        """Kept near the box, since Qt draws far-off shapes slowly or not at all."""
        x = self.box.left() + (when - self.first) / (self.last - self.first) * self.box.width()
        return min(max(x, self.box.left() - 10), self.box.right() + 10)

    def rectangle(self, interval: Interval, top: float, height: float) -> QRectF:
        left, right = sorted(map(self.x, interval))
        width = max(right - left, _THINNEST)
        return QRectF((left + right - width) / 2, top, width, height)

    def shows(self, interval: Interval) -> bool:
        return min(interval) <= self.last and self.first <= max(interval)


def row_height(metrics: QFontMetrics) -> int:
    return 2 * metrics.height() + 6


def paint_row(painter: QPainter, row: Row, scale: Scale, colours: Colours) -> None:
    """The key above and the run below. What they share is solid, and reaches across both."""
    box = scale.box
    lane = (box.height() - 8) / 2
    if row.document_time and scale.shows(row.document_time):
        band = scale.rectangle(row.document_time, box.top(), box.height())
        painter.fillRect(band, tinted(colours.accent, 0.16))
        painter.setPen(QPen(QColor(colours.accent), 1))
        painter.drawLine(band.topLeft(), band.bottomLeft())
    for interval in filter(scale.shows, row.shared):
        painter.fillRect(scale.rectangle(interval, box.top() + 3, box.height() - 6), tinted(colours.tp, 0.8))
    lanes = ((row.key, Outcome.FN, box.top() + 3), (row.run, Outcome.FP, box.top() + 5 + lane))
    for intervals, outcome, top in lanes:
        colour = colours.of(Outcome.IGNORED if row.judgment.outcome is Outcome.IGNORED else outcome)
        if row.key == row.run or row.judgment.outcome is Outcome.TP:
            colour, outcome = colours.tp, Outcome.TP
        painter.setPen(QPen(QColor(colour), 1.4, LINES[outcome]))
        painter.setBrush(tinted(colour, 0.18))
        painter.drawRects([scale.rectangle(each, top + 1, lane - 2) for each in intervals if scale.shows(each)])
        _point_beyond(painter, intervals, scale._replace(box=QRectF(box.left(), top, box.width(), lane)), colours.text)


def paint_sides(painter: QPainter, box: QRectF, colours: Colours) -> None:
    """Which lane is whose."""
    painter.setPen(QColor(colours.faint))
    for index, side in enumerate(("key", "run")):
        lane = QRectF(box.left(), box.top() + 2 + index * (box.height() - 4) / 2, box.width(), (box.height() - 4) / 2)
        painter.drawText(lane, RIGHT, side)


def _point_beyond(painter: QPainter, intervals: Sequence[Interval], scale: Scale, colour: str) -> None:
    """An arrow at the edge where a bar goes on, with its date if all of the side is out of sight."""
    ends, box = [end for interval in intervals for end in interval], scale.box
    before, after = [end for end in ends if end < scale.first], [end for end in ends if end > scale.last]
    is_hidden = not any(map(scale.shows, intervals))
    for beyond, tip, way, side in ((before, box.left() + 2, 1, LEFT), (after, box.right() - 2, -1, RIGHT)):
        if beyond:
            middle = box.center().y()
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour))
            painter.drawPolygon([QPointF(tip, middle), *(QPointF(tip + 6 * way, middle + dy) for dy in (-4, 4))])
        if beyond and is_hidden:
            painter.setPen(QColor(colour))
            date = next(end for end in sorted(beyond) if abs(end) < ENDLESS)
            painter.drawText(box.adjusted(12, 0, -12, 0), side, moment_text(date))
