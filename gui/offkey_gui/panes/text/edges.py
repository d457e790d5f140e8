"""The strips along the text view: column titles above, and a map of the whole document at the side."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from offkey.model import Outcome
from offkey.model.wording import counted
from offkey_gui.panes.text.canvas import PADDING, Canvas
from offkey_gui.panes.text.marks import Column
from offkey_gui.theme import Theme, tinted

_MAP_STEPS = 400


class Titles(QWidget):
    def __init__(self, view: Canvas, theme: Theme) -> None:
        super().__init__()
        self._view = view
        self._theme = theme
        self.setFixedHeight(self.fontMetrics().height() + 8)
        view.laid_out.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._theme.colours.stripe))
            font = self.font()
            font.setBold(True)
            painter.setFont(font)
            for index, column in enumerate(self._view.scene.columns):
                note = f"  ({counted(column.unplaced, 'span')} reversed or outside the text)" if column.unplaced else ""
                box = QRectF(self._view.column_left(index), 0, self._view.column_width - PADDING, self.height())
                title = painter.fontMetrics().elidedText(
                    column.title + note, Qt.TextElideMode.ElideRight, int(box.width())
                )
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, title)


class DocumentMap(QWidget):
    """Misses on the left, false alarms on the right. A click scrolls there."""

    def __init__(self, view: Canvas, theme: Theme) -> None:
        super().__init__()
        self._view = view
        self._theme = theme
        self._ticks: set[tuple[int, Outcome]] = set()
        self.setFixedWidth(13)
        self.setToolTip("Where the differences are: FN on the left, FP on the right")
        view.scrolled.connect(self.update)

    def set_ticks(self, ticks: set[tuple[int, Outcome]]) -> None:
        self._ticks = ticks
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        offset = round(len(self._view.text) * event.position().y() / self.height())
        self._view.scroll_to(offset, self._view.viewport().height() / 3)

    mouseMoveEvent = mousePressEvent

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, shown = self._theme.colours, self._view.shown()
        scale = self.height() / max(len(self._view.text), 1)
        inks = {outcome: QColor(colours.of(outcome)) for outcome in (Outcome.FN, Outcome.FP)}
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.stripe))
            top, bottom = shown[0].row.line.start * scale, shown[-1].row.line.end * scale
            painter.fillRect(QRectF(0, top, self.width(), max(bottom - top, 2)), tinted(colours.faint, 0.18))
            for step, outcome in self._ticks:
                y = (self.height() - 3) * step // _MAP_STEPS
                painter.fillRect(1 if outcome is Outcome.FN else 7, y, 5, 3, inks[outcome])


def ticks_of(columns: list[Column], length: int) -> set[tuple[int, Outcome]]:
    return {
        (mark.start * _MAP_STEPS // max(length, 1), mark.outcome)
        for column in columns
        for mark in column.marks
        if mark.outcome in (Outcome.FN, Outcome.FP)
    }
