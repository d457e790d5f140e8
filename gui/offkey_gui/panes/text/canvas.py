"""A scrolling view that lays out and paints only the rows on screen."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QAbstractSlider, QFrame

from offkey.model import Span
from offkey_gui.panes.text.arrows import RAIL_ROOM
from offkey_gui.panes.text.insets import Inset, draw_inset, inset_height, insets_for
from offkey_gui.panes.text.lines import Lines
from offkey_gui.panes.text.painting import Brushes, Painting, Shown
from offkey_gui.panes.text.rows import Row, Rows
from offkey_gui.panes.text.scene import Scene
from offkey_gui.theme import Theme

PADDING = 12


class Canvas(QAbstractScrollArea):
    """The text's height is never known, so the scroll position is a row and the scroll bar counts characters."""

    scrolled = Signal()
    laid_out = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.text = ""
        self.scene = Scene()
        self.gutter = 0.0
        self._theme = theme
        self._brushes = Brushes(theme.colours)
        self.text_font = self._label_font = self.font()
        self._top_offset = 0
        self._top_hidden = 0.0
        """How many pixels of the top row are scrolled away."""
        self._rows: Rows | None = None
        self._lines: Lines | None = None
        self._to_reveal: Sequence[Span] = ()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.verticalScrollBar().actionTriggered.connect(self._scroll_bar_used)
        theme.changed.connect(self._recolour)

    def set_text(self, text: str, keep_scroll: bool = False) -> None:
        self.text = text
        if not keep_scroll:
            self._top_offset, self._top_hidden = 0, 0
        self._forget_layout()

    def set_scene(self, scene: Scene) -> None:
        if (len(scene.columns), scene.has_arrows) != (len(self.scene.columns), self.scene.has_arrows):
            self._lines = None
        self.scene, self._rows = scene, None
        self.viewport().update()

    def set_text_size(self, points: float) -> None:
        self.text_font, self._label_font = QFont(self.font()), QFont(self.font())
        self.text_font.setPointSizeF(points)
        self._label_font.setPointSizeF(points * 0.8)
        # Offsets may fall between the letters that a ligature would join.
        self.text_font.setFeature(QFont.Tag.fromString("liga"), 0)
        self._forget_layout()

    @property
    def column_width(self) -> float:
        return (self.viewport().width() - self.gutter) / max(len(self.scene.columns), 1)

    def column_left(self, index: int) -> float:
        """Where its text starts."""
        return round(self.gutter + index * self.column_width + PADDING)

    @property
    def rows(self) -> Rows:
        if self._lines is None:
            digits = "0" * max(len(str(len(self.text))), 4)
            self.gutter = round(QFontMetricsF(self._label_font).horizontalAdvance(digits)) + 16
            self._lines, self._rows = Lines(self.text, self.text_font, self._text_width), None
            self.laid_out.emit()
        if self._rows is None:
            self._rows = Rows(self._lines, self.scene, self._label_font, self._text_width)
        return self._rows

    @property
    def _text_width(self) -> float:
        return max(self.column_width - 2 * PADDING - (RAIL_ROOM - 4 if self.scene.has_arrows else 0), 40)

    def shown(self) -> list[Shown]:
        row: Row | None = self.rows.at(self._top_offset)
        found: list[Shown] = []
        top = 4 - self._top_hidden
        while row and (top < self.viewport().height() or not found):
            found.append(Shown(row, round(top)))
            top += row.height
            row = self.rows.after(row)
        return found

    def insets(self, shown: Sequence[Shown]) -> list[Inset]:
        ends, view = self.scene.ends, self.viewport().rect()
        if not ends:
            return []
        margin = inset_height(self.font())
        legible = [each.row.line for each in shown if _is_legible(each, margin, view.height() - margin)]
        hidden = [end for end in ends if not any(line.start <= end.start < line.end for line in legible)]
        # At the very start or end of the text, nothing covers an end unless there is an inset for another.
        clear = [each.row.line for each in shown if _is_legible(each, 0, view.height())]
        if all(any(line.start <= end.start < line.end for line in clear) for end in hidden):
            return []
        first_shown = (legible or [shown[0].row.line])[0].start
        return insets_for([end for end in hidden if 0 <= end.start < len(self.text)], first_shown, view, self.font())

    @property
    def scroll_position(self) -> tuple[int, float]:
        """As `scroll_to` takes it."""
        return self._top_offset, -self._top_hidden

    def scroll_by(self, pixels: float) -> None:
        self._to_reveal = ()
        self._set_top(self.rows.at(self._top_offset), self._top_hidden + pixels)

    def scroll_to(self, offset: int, margin: float = 0) -> None:
        """Put an offset's row this many pixels from the top."""
        self._to_reveal = ()
        self._set_top(self.rows.at(offset), -margin)

    def reveal(self, spans: Sequence[Span]) -> None:
        """Scroll, if need be, to show the first span, and as many of the others as fit with it."""
        height = self.viewport().height()
        if spans and self.isVisible():
            margin = inset_height(self.font()) if self.scene.ends else 0
            whole = [each.row.line for each in self.shown() if _fits(each, margin, height - margin)]

            def in_view(span: Span) -> bool:
                return any(line.start <= span.start < line.end for line in whole)

            if not all(map(in_view, spans)):
                self.scroll_to(spans[0].start, self._room_above(spans, height))
        # Until the user scrolls, a change of size must not push it out of view.
        self._to_reveal = spans

    def _room_above(self, spans: Sequence[Span], height: float) -> float:
        first = self.rows.at(spans[0].start)
        room = max(height - first.height, 0)
        above, row = 0.0, first
        while row.line.start > min(span.start for span in spans) and above <= room:
            row = self.rows.before(row) or row
            above += row.height
            if not row.line.start:
                break
        return max(room * 0.35, above + 4 if above + 4 <= room else 0)

    def _set_top(self, row: Row, hidden: float) -> None:
        last = self._normalised(self.rows.at(len(self.text)), 0)[0]
        end = self._normalised(last, last.height + 12 - self.viewport().height())
        row, hidden = min(self._normalised(row, hidden), end, key=lambda top: (top[0].line.start, top[1]))
        self._top_offset, self._top_hidden = row.line.start, hidden
        bar = self.verticalScrollBar()
        bar.setRange(0, _scroll_value(*end))
        bar.setPageStep(max(len(self.text) - bar.maximum(), 1))
        if not bar.isSliderDown():
            bar.setValue(_scroll_value(row, hidden))
        self.viewport().update()
        self.scrolled.emit()

    def _normalised(self, row: Row, hidden: float) -> tuple[Row, float]:
        while hidden < 0 and (earlier := self.rows.before(row)):
            row, hidden = earlier, hidden + earlier.height
        while hidden >= row.height and (later := self.rows.after(row)):
            row, hidden = later, hidden - row.height
        return row, max(hidden, 0)

    def _scroll_bar_used(self, action: int) -> None:
        bar, actions = self.verticalScrollBar(), QAbstractSlider.SliderAction
        page = self.viewport().height() - 40
        steps = {
            actions.SliderSingleStepAdd.value: 40,
            actions.SliderSingleStepSub.value: -40,
            actions.SliderPageStepAdd.value: page,
            actions.SliderPageStepSub.value: -page,
        }
        if action in steps:
            self.scroll_by(steps[action])
        elif bar.sliderPosition() == bar.maximum():
            self.scroll_to(len(self.text))
        else:
            line = (row := self.rows.at(bar.sliderPosition())).line
            self.scroll_to(
                line.start, -row.height * (bar.sliderPosition() - line.start) / max(line.end - line.start, 1)
            )

    def _forget_layout(self) -> None:
        self._lines = None
        self.viewport().update()

    def _recolour(self) -> None:
        self._brushes = Brushes(self._theme.colours)
        self.viewport().update()

    def settle(self) -> None:
        """Bring the scroll position and its bar up to date with the layout."""
        spans = self._to_reveal
        self.scroll_by(0)
        self.reveal(spans)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._lines = None
        self.settle()

    def showEvent(self, event: object) -> None:
        self.settle()

    def paint_under_text(self, painting: Painting, brushes: Brushes, shown: Sequence[Shown]) -> None:
        """For what a subclass shows in every column."""

    def paintEvent(self, event: QPaintEvent) -> None:
        shown, brushes, height = self.shown(), self._brushes, self.viewport().height()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), brushes.paper)
            painter.fillRect(QRectF(0, 0, self.gutter, height), brushes.margin)
            painting = Painting(painter, self.rows, brushes, shown)
            painting.offsets(self.gutter - 8)
            for index in range(len(self.scene.columns)):
                painter.resetTransform()
                painter.translate(self.column_left(index), 0)
                if index:
                    painter.setPen(brushes.rule)
                    painter.drawLine(QLineF(-PADDING, 0, -PADDING, height))
                self.paint_under_text(painting, brushes, shown)
                painting.column(index)
                painting.arrows(index, height)
            painter.resetTransform()
            for inset in self.insets(shown):
                offset = self.scene.written_offset(inset.end.start)
                draw_inset(painter, inset, self.text, offset, self.font(), self._theme.colours)


def _fits(shown: Shown, top: float, bottom: float) -> bool:
    return (top <= shown.top or not shown.row.line.start) and shown.top >= 0 and shown.top + shown.row.height <= bottom


def _is_legible(shown: Shown, top: float, bottom: float) -> bool:
    return top - 3 <= shown.text_top and shown.text_bottom <= bottom + 3


def _scroll_value(row: Row, hidden: float) -> int:
    line = row.line
    return line.start + int((line.end - line.start) * hidden / row.height + 0.99)
