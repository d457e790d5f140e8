"""The text view's answers to mouse and keyboard."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QGuiApplication, QHelpEvent, QKeyEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from offkey.model import Span
from offkey.offsets.words import kinds_of, widened
from offkey_gui.panes.text.canvas import Canvas
from offkey_gui.panes.text.marks import Column, Mark
from offkey_gui.panes.text.painting import Brushes, Painting, Shown, label_box
from offkey_gui.panes.text.scene import Scene
from offkey_gui.theme import Theme
from offkey_gui.widgets.basic import tooltip

_WORD = re.compile(r"[\w\u0300-\u036f]+|\S")
_NEAR = 200
_BY_CHARACTERS = Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ControlModifier


class TextView(Canvas):
    mark_chosen = Signal(object)
    selection_changed = Signal()
    zoomed = Signal(int)
    pointed_at = Signal(int)
    """The offset of a character that was clicked, while something is `pointable`."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.pattern: re.Pattern[str] | None = None
        """Its matches are shaded."""
        self.pointable: Sequence[Span] = ()
        """In order. While there are any, a click points at one of them, and selects no judgment."""
        self.caret = 0
        self._visit: tuple[int, tuple[int, float]] | None = None
        """Which end of the selected arrows was last gone to, and the scroll position before the first such visit."""
        self._pressed_offset = 0
        self._anchor = 0
        self._pressed_at: QPointF | None = None
        self._shows_caret = False
        self.setAccessibleName("Source text")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)

    @property
    def selection(self) -> Span | None:
        start, end = sorted((self._anchor, self.caret))
        return Span(start, end) if start < end else None

    def select(self, anchor: int, caret: int) -> None:
        self._anchor, self.caret = (max(min(offset, len(self.text)), 0) for offset in (anchor, caret))
        self.viewport().update()
        self.selection_changed.emit()

    def marks_at(self, point: QPointF) -> list[Mark]:
        """The one whose label is there, or else all on the words there, narrowest first."""
        index, x, shown = self._locate(point)
        placed = shown.row.cells[index].placed if shown.row.cells else []
        here = QPointF(x, point.y())
        for leg in shown.legs(index, self.rows.level_height) if shown.row.cells else ():
            if leg.label_box(self.rows.level_height).contains(here):
                return [leg.leg.mark]
        for each in placed:
            if each.lane is not None and label_box(shown, each, self.rows.lane_height).contains(here):
                return [each.mark]
        under = [each for each in placed if any(shown.box(*stretch).contains(here) for stretch in each.stretches)]
        under.sort(key=lambda each: (each.lane is None, each.stretches[-1][1] - each.stretches[0][0]))
        line = shown.row.line
        if not (shown.row.cells and self.scene.has_arrows and shown.text_top <= point.y() <= shown.text_bottom):
            return [each.mark for each in under]
        offset = line.offset_at(x, between_characters=False) if x <= self.rows.width else -1
        return [*(each.mark for each in under), *self._relations_at(self.scene.columns[index], offset)]

    def _relations_at(self, column: Column, offset: int) -> list[Mark]:
        """The listed ones with an end there."""
        return [
            mark
            for mark, arrow in column.arrows_between(offset - _NEAR, offset + 1)
            if not mark.spans
            and self.scene.is_listed(mark.judgment)
            and any(end.start <= offset < end.end for end in arrow[1:])
        ]

    def set_scene(self, scene: Scene) -> None:
        if scene.selected is not self.scene.selected:
            self._visit = None
        super().set_scene(scene)

    def visit_far_end(self) -> bool:
        """Goes to each end of the selected arrows that is out of sight, and then back. Says whether there was one."""
        hidden = {inset.end for inset in self.insets(self.shown())}
        last, home = self._visit or (-1, self.scroll_position)
        ends = self.scene.ends
        # The first end is where the judgment is, so going there is going back.
        later = [number for number, end in enumerate(ends) if number > last and end in hidden]
        if later and not (self._visit and later[0] == 0):
            self._visit = later[0], home
            self.scroll_to(ends[later[0]].start, self.viewport().height() * 0.35)
        elif self._visit:
            self._visit = None
            self.scroll_to(*home)
        else:
            return False
        return True

    def paint_under_text(self, painting: Painting, brushes: Brushes, shown: Sequence[Shown]) -> None:
        if self.pattern:
            matches = self.pattern.finditer(
                self.text, max(shown[0].row.line.start - _NEAR, 0), shown[-1].row.line.end + _NEAR
            )
            painting.shade([Span(*match.span()) for match in matches], brushes.match)
        if self.pointable:
            first, last = (
                bisect_left(self.pointable, (each,)) for each in (shown[0].row.line.start, shown[-1].row.line.end)
            )
            painting.shade(self.pointable[first:last], brushes.pointable)
        if self.selection:
            painting.shade([self.selection], brushes.selection)
        elif self._shows_caret and self.hasFocus():
            painting.caret(self.caret)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if inset := next(
            (each for each in self.insets(self.shown()) if each.box.contains(event.position().toPoint())), None
        ):
            self._visit = self.scene.ends.index(inset.end), self._visit[1] if self._visit else self.scroll_position
            self.scroll_to(inset.end.start, self.viewport().height() * 0.35)
        elif event.button() == Qt.MouseButton.LeftButton:
            self._pressed_at, self._shows_caret = event.position(), False
            offset = self._offset_at(event.position())
            self.select(self._anchor if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else offset, offset)
            self._pressed_offset = self._anchor

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._pressed_at is None:
            is_on_mark = bool(self.marks_at(point))
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_on_mark else Qt.CursorShape.IBeamCursor)
        elif self.selection or (point - self._pressed_at).manhattanLength() > 4:
            if beyond := min(point.y(), 0) + max(point.y() - self.viewport().height(), 0):
                self.scroll_by(beyond)
            ends = self._pressed_offset, self._offset_at(point, self._locate(self._pressed_at)[0])
            self.select(*(ends if event.modifiers() & _BY_CHARACTERS else self._snapped(*ends)))

    def _snapped(self, anchor: int, caret: int) -> tuple[int, int]:
        """Out to the edges of the words that they cut, and in past any blank space."""
        start, end = sorted((anchor, caret))
        words = self.text[start:end]
        if not words.strip():
            return anchor, caret
        start, end = end - len(words.lstrip()), start + len(words.rstrip())
        edge = max(start - _NEAR, 0)
        start, end = (
            edge + each for each in widened(kinds_of(self.text[edge : end + _NEAR]), (start - edge, end - edge))
        )
        return (start, end) if anchor <= caret else (end, start)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click, self._pressed_at = self._pressed_at is not None and not self.selection, None
        if was_click and self.pointable:
            _, x, shown = self._locate(event.position())
            self.pointed_at.emit(shown.row.line.offset_at(x, between_characters=False))
        elif was_click:
            self._choose_among(self.marks_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        _, x, shown = self._locate(event.position())
        offset = shown.row.line.offset_at(x, between_characters=False)
        for word in _WORD.finditer(self.text, max(offset - _NEAR, 0), offset + _NEAR):
            if word.start() <= offset < word.end():
                self.select(*word.span())

    def wheelEvent(self, event: QWheelEvent) -> None:
        turned = event.angleDelta().y()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            if turned:
                self.zoomed.emit(1 if turned > 0 else -1)
        else:
            self.scroll_by(-(event.pixelDelta().y() or turned * 0.6))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            lines = map(self.scene.describe, self.marks_at(QPointF(event.pos()))[:12])
            QToolTip.showText(event.globalPos(), tooltip("\n".join(lines)), self)
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, page = event.key(), self.viewport().height() - 40
        if event.matches(QKeySequence.StandardKey.Copy):
            if selection := self.selection:
                QGuiApplication.clipboard().setText(self.text[selection.start : selection.end])
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.select(0, len(self.text))
        elif key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
            self.scroll_by(page if key == Qt.Key.Key_PageDown else -page)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            here = (each.between(self.caret, self.caret + 1) for each in self.scene.columns)
            relations = [mark for column in self.scene.columns for mark in self._relations_at(column, self.caret)]
            self._choose_among([*(mark for found in here for mark, _ in found), *relations])
        elif key == Qt.Key.Key_Space and self.pointable:
            self.pointed_at.emit(self.caret)
        elif (target := self._caret_target(event)) is not None:
            self._shows_caret = True
            self.select(self._anchor if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else target, target)
            self._follow_caret()
        else:
            event.ignore()

    def _caret_target(self, event: QKeyEvent) -> int | None:
        key, lines = event.key(), self.rows.lines
        is_far = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        line = lines.at(self.caret)
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            step = 1 if key == Qt.Key.Key_Right else -1
            return self._next_word_edge(step) if is_far else self._next_character(step)
        if key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            other = lines.after(line) if key == Qt.Key.Key_Down else lines.before(line)
            return min(other.offset_at(line.x_at(self.caret)), other.end - 1) if other else self.caret
        if key == Qt.Key.Key_Home:
            return 0 if is_far else line.start
        if key == Qt.Key.Key_End:
            return len(self.text) if is_far else line.visible_end
        return None

    def _next_character(self, step: int) -> int:
        offset, text = self.caret + step, self.text
        while 0 < offset < len(text) and (
            unicodedata.combining(text[offset]) or text[offset - 1 : offset + 1] == "\r\n"
        ):
            offset += step
        return offset

    def _next_word_edge(self, step: int) -> int:
        words = _WORD.finditer(self.text, max(self.caret - _NEAR, 0), self.caret + _NEAR)
        edges = [edge for word in words for edge in word.span() if (edge - self.caret) * step > 0]
        return min(edges, key=lambda edge: edge * step, default=self.caret + step * _NEAR)

    def _follow_caret(self) -> None:
        row, height = self.rows.at(self.caret), self.viewport().height()
        top = next((each.top for each in self.shown() if each.row.line.start == row.line.start), None)
        if top is None or not 0 <= top <= height - row.height:
            is_above = row.line.start <= self.shown()[0].row.line.start
            self.scroll_to(self.caret, 0 if is_above else height - row.height - 4)

    def _choose_among(self, marks: Sequence[Mark]) -> None:
        """Choosing the same place again goes on to the next judgment there."""
        distinct = list({mark.judgment: mark for mark in marks}.values())
        current = next((index for index, mark in enumerate(distinct) if mark.judgment is self.scene.selected), -1)
        if distinct:
            self.mark_chosen.emit(distinct[(current + 1) % len(distinct)])

    def _locate(self, point: QPointF, index: int | None = None) -> tuple[int, float, Shown]:
        """The column, the x within it, and the row."""
        shown = self.shown()
        if index is None:
            index = max(min(int((point.x() - self.gutter) // self.column_width), len(self.scene.columns) - 1), 0)
        row = next((each for each in shown if point.y() < each.top + each.row.height), shown[-1])
        return index, point.x() - self.column_left(index), row

    def _offset_at(self, point: QPointF, index: int | None = None) -> int:
        _, x, shown = self._locate(point, index)
        return shown.row.line.offset_at(x)
