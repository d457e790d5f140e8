"""Drawing rows, highlights and link arcs."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF

from offkey.model import Outcome, Span
from offkey_gui.panes.text.rows import Cell, Placed, Row, Rows
from offkey_gui.theme import GLYPHS, LINES, Colours, tinted

_CENTRED = Qt.AlignmentFlag.AlignCenter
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
        self.match = tinted("#f5c400", 0.45)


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
            self._painter.setPen(self._brushes.text)
            each.row.line.draw(self._painter, 0, each.text_top)
            for placed in cell.placed:
                self._underline(each, placed)
            if cell.crowded_out:
                self._painter.setPen(self._brushes.faint)
                baseline = each.text_bottom + cell.lanes * self._rows.lane_height + self._metrics.ascent() + 2
                self._painter.drawText(QPointF(0, baseline), f"{cell.crowded_out:,} more on this line: see the table")

    def _tints(self, shown: Shown, cell: Cell) -> None:
        tinted_already = set()
        for placed in cell.placed:
            ink = self._brushes.inks[placed.mark.outcome]
            colour = ink.tint if placed.lane is not None else ink.faint
            if placed.is_selected:
                colour = ink.faint if placed.support else ink.strong
            for stretch in placed.stretches:
                if placed.support == "box":
                    self._painter.setPen(QPen(ink.colour, 1.5))
                    self._painter.drawRect(shown.box(*stretch))
                # Tint upon tint would blot the words out.
                elif placed.is_selected or (placed.mark.annotation.spans and stretch not in tinted_already):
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

    def arcs(self, index: int, height: float) -> None:
        """Each rises from its source into the room kept above the line. One that leaves the screen points the way."""
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        levels: Counter[float] = Counter()
        for mark, arc in self._rows.arcs[index]:
            source, target = self._point(arc.source, height), self._point(arc.target, height)
            if source.x() < 0 and target.x() < 0:
                continue
            levels.update({source.y(), target.y()})
            rises = [end.y() - levels[end.y()] * self._rows.lane_height + 4 for end in (source, target)]
            for end, other in ((source, target), (target, source)):
                if end.x() < 0:
                    end.setX(min(other.x() + 24, self._rows.width))
            if arc.source == arc.target:
                source, target = source - QPointF(6, 0), target + QPointF(6, 0)
            self._arc(source, target, rises, arc.name, self._brushes.inks[mark.outcome].colour)
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)

    def _arc(self, source: QPointF, target: QPointF, rises: list[float], name: str, colour: QColor) -> None:
        painter = self._painter
        path = QPainterPath(source)
        if source.y() == target.y():
            crest = rises[0] - (source.y() - rises[0]) / 3
            path.cubicTo(QPointF(source.x(), crest), QPointF(target.x(), crest), target)
        else:
            path.cubicTo(QPointF(source.x(), rises[0] - 14), QPointF(target.x(), rises[1] - 14), target)
        painter.strokePath(path, QPen(colour, 1.5))
        head = QPainterPath()
        head.addPolygon(QPolygonF([target + QPointF(0, 2), target + QPointF(-4, -5), target + QPointF(4, -5)]))
        painter.fillPath(head, colour)
        if name:
            width = self._metrics.horizontalAdvance(name) + 8
            beyond = max(source.x(), target.x()) if source.y() == target.y() else source.x()
            left = beyond + 6 if beyond + 6 + width < self._rows.width else min(source.x(), target.x()) - 6 - width
            box = QRectF(max(left, 0), rises[0] - 6, width, self._metrics.height())
            painter.fillRect(box, self._brushes.paper)
            painter.setPen(colour)
            painter.drawText(box, _CENTRED, name)

    def _point(self, span: Span, height: float) -> QPointF:
        """The top middle of a span; x is negative if that is off screen."""
        for each in self._shown:
            line = each.row.line
            if line.start <= span.start < line.end:
                left, right = line.stretches(span.start, span.end)[0]
                return QPointF((left + right) / 2, each.text_top)
        return QPointF(-1, 0 if span.start < self._shown[0].row.line.start else height - 3)


def label_box(shown: Shown, placed: Placed, lane_height: float) -> QRectF:
    top = shown.text_bottom + 3 + (placed.lane or 0) * lane_height
    return QRectF(placed.label_left, top, placed.label_width, lane_height - 3)
