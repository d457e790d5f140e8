"""Drawing rows, highlights and arrows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from offkey.model import Outcome, Span
from offkey_gui.panes.text.arrows import ArrowPainter, Leg, Placement, placements
from offkey_gui.panes.text.rows import Cell, Placed, Row, Rows
from offkey_gui.theme import GLYPHS, LINES, Colours, tinted

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Shown(NamedTuple):
    """A row on screen."""

    row: Row
    top: float

    @property
    def text_top(self) -> float:
        return self.top + self.row.headroom + 2

    @property
    def text_bottom(self) -> float:
        return self.text_top + round(self.row.line.height)

    def box(self, left: float, right: float) -> QRectF:
        return QRectF(left, self.text_top, right - left, self.text_bottom - self.text_top)

    def legs(self, column: int, level_height: float) -> Iterator[Placement]:
        return placements(self.row.cells[column].above.legs, self.text_top, level_height)


class _Ink(NamedTuple):
    colour: QColor
    line: QPen
    thin_line: QPen
    faint: QColor
    tint: QColor
    strong: QColor


def _ink(colour: str, outcome: Outcome) -> _Ink:
    line, thin_line = (QPen(QColor(colour), width, LINES[outcome], Qt.PenCapStyle.FlatCap) for width in (2, 1))
    return _Ink(QColor(colour), line, thin_line, tinted(colour, 0.08), tinted(colour, 0.15), tinted(colour, 0.34))


class Brushes:
    """Made once for a theme, since a frame has hundreds of marks."""

    def __init__(self, colours: Colours) -> None:
        self.inks = {outcome: _ink(colours.of(outcome), outcome) for outcome in GLYPHS}
        self.text = QColor(colours.text)
        self.faint = QColor(colours.faint)
        self.paper = QColor(colours.paper)
        self.margin = QColor(colours.stripe)
        self.rule = QColor(colours.line)
        self.accent = QColor(colours.accent)
        self.selection = tinted(colours.accent, 0.3)
        self.pointable = tinted(colours.accent, 0.16)
        self.match = tinted("#f5c400", 0.45)

    def of_group(self, group: int, is_selected: bool) -> QColor:
        """Steps of the golden angle keep neighbouring numbers' hues far apart."""
        return QColor.fromHsvF((0.75 + group * 0.381966) % 1, 0.8, 0.9, 0.38 if is_selected else 0.13)


class Painting:
    """One frame."""

    def __init__(self, painter: QPainter, rows: Rows, brushes: Brushes, shown: Sequence[Shown]) -> None:
        self._painter = painter
        self._rows = rows
        self._brushes = brushes
        self._shown = shown
        self._metrics = QFontMetricsF(rows.label_font)
        painter.setFont(rows.label_font)

    def offsets(self, width: float) -> None:
        self._painter.setPen(self._brushes.faint)
        for each in self._shown:
            line = each.row.line
            if line.visible_end > line.start:
                self._painter.drawText(each.box(0, width), _RIGHT, str(self._rows.scene.written_offset(line.start)))

    def shade(self, spans: Sequence[Span], colour: QColor) -> None:
        for each in self._shown:
            line = each.row.line
            for start, end, _ in spans:
                for stretch in line.stretches(start, end) if start < line.end and end > line.start else ():
                    self._painter.fillRect(each.box(*stretch), colour)

    def caret(self, offset: int) -> None:
        for each in self._shown:
            line = each.row.line
            if line.start <= offset < line.end or offset == line.end == len(self._rows.lines.text):
                self._painter.fillRect(each.box(line.x_at(offset), line.x_at(offset) + 1), self._brushes.text)

    def column(self, index: int) -> None:
        for each in self._shown:
            cell = each.row.cells[index]
            self._tints(each, cell)
            self._ends(each, cell)
            self._painter.setPen(self._brushes.text)
            each.row.line.draw(self._painter, 0, each.text_top)
            for placed in cell.placed:
                self._underline(each, placed)
            if cell.crowded_out:
                self._painter.setPen(self._brushes.faint)
                baseline = each.text_bottom + cell.lanes * self._rows.lane_height + self._metrics.ascent() + 2
                self._painter.drawText(QPointF(0, baseline), f"{cell.crowded_out:,} more here: see the table")

    def _tints(self, shown: Shown, cell: Cell) -> None:
        tinted_already = set()
        for placed in cell.placed:
            ink = self._brushes.inks[placed.mark.outcome]
            colour = ink.tint if placed.lane is not None else ink.faint
            if placed.is_selected:
                colour = ink.faint if placed.support else ink.strong
            if placed.mark.group is not None:
                colour = self._brushes.of_group(placed.mark.group, placed.is_selected)
            for stretch in placed.stretches:
                if placed.support == "box":
                    self._painter.setPen(QPen(ink.colour, 1.5))
                    self._painter.drawRect(shown.box(*stretch))
                # Tint upon tint would blot the words out.
                elif placed.is_selected or (placed.mark.has_own_words and stretch not in tinted_already):
                    self._painter.fillRect(shown.box(*stretch), colour)
                    tinted_already.add(stretch)
                if placed.is_related and not placed.is_selected:
                    self._painter.setPen(self._brushes.accent)
                    self._painter.drawRect(shown.box(*stretch))

    def _underline(self, shown: Shown, placed: Placed) -> None:
        painter, ink = self._painter, self._brushes.inks[placed.mark.outcome]
        y = shown.text_bottom + (0 if placed.lane is None else 2 + placed.lane * self._rows.lane_height)
        if len(placed.stretches) > 1:
            painter.setPen(ink.strong)
            painter.drawLine(QLineF(placed.stretches[0][0], y, placed.stretches[-1][1], y))
        painter.setPen(ink.thin_line if placed.lane is None or placed.support else ink.line)
        for left, right in placed.stretches:
            painter.drawLine(QLineF(left, y, right, y))
        if placed.lane is not None:
            if placed.is_selected:
                box = label_box(shown, placed, self._rows.lane_height)
                painter.fillRect(box, ink.tint if placed.support else ink.colour)
            painter.setPen(self._brushes.paper if placed.is_selected and not placed.support else ink.colour)
            painter.drawText(QPointF(placed.label_left + 3, y + 2 + self._metrics.ascent()), placed.label)

    def _ends(self, shown: Shown, cell: Cell) -> None:
        for mark, end in cell.above.ends:
            ink, is_selected = self._brushes.inks[mark.outcome], mark.judgment is self._rows.scene.selected
            for stretch in shown.row.line.stretches(end.start, end.end):
                box = shown.box(*stretch)
                self._painter.fillRect(box, ink.strong if is_selected and not mark.spans else ink.faint)
                self._painter.setPen(ink.thin_line)
                if is_selected or not mark.spans:
                    self._painter.drawRect(box)

    def arrows(self, index: int, height: float) -> None:
        def pens(leg: Leg) -> tuple[QPen, QColor]:
            ink = self._brushes.inks[leg.mark.outcome]
            return ink.line if leg.is_selected else ink.thin_line, ink.colour

        legs = [each for shown in self._shown for each in shown.legs(index, self._rows.level_height)]
        if legs:
            ArrowPainter(self._painter, pens, self._brushes.paper, self._rows.width, height).draw(legs)


def label_box(shown: Shown, placed: Placed, lane_height: float) -> QRectF:
    top = shown.text_bottom + 3 + (placed.lane or 0) * lane_height
    return QRectF(placed.label_left, top, placed.label_width, lane_height - 3)
