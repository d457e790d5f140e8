"""Wrapping a text into lines, only where someone looks.

Everything here speaks in offsets. Qt's own positions count UTF-16 units and never leave this module.
"""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QTextLayout, QTextLine, QTextOption

from offkey.model import Span
from offkey.offsets.characters import runs_right_to_left
from offkey.offsets.conventions import Convention, Ruler

# A paragraph is laid out in pieces of about this size, cut at places that do not depend on where it starts.
_PIECE = 4096
_CACHED_PIECES = 400

_UTF16 = Convention("utf16")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\u200f\u202b\u202e\u2067\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U0001efff]")
_LINE_END = re.compile(r"\r\n?|\n")
_BLANK = re.compile(r"[ \t]")
# One character for one, so that offsets hold.
_VISIBLE = {
    **{code: 0x2400 + code for code in range(0x20) if code != 9},
    **dict.fromkeys([*range(0x7F, 0xA0), *range(0xD800, 0xE000), 0x2028, 0x2029, 0xFFFC], 0xFFFD),
}


@dataclass(frozen=True, eq=False)
class _Piece:
    start: int
    layout: QTextLayout
    ruler: Ruler
    mixes_directions: bool

    def position(self, offset: int) -> int:
        inside = offset - self.start
        return inside if self.ruler.is_plain else self.ruler.to_written(Span(inside, inside)).start

    def offset(self, position: int) -> int:
        return self.start + self.ruler.to_plain(Span(position, position)).start


@dataclass(frozen=True, eq=False)
class Line:
    start: int
    visible_end: int
    end: int
    """Past any line end, and so the next line's start."""
    height: float
    _piece: _Piece
    _line: QTextLine
    _line_end_width: float

    def stretches(self, start: int, end: int) -> list[tuple[float, float]]:
        """The left and right edges of what some offsets cover here: several, where directions mix."""
        first, last = (self._piece.position(min(max(each, self.start), self.visible_end)) for each in (start, end))
        if self._piece.mixes_directions and first < last:
            boxes = [run.boundingRect() for run in self._line.glyphRuns(first, last - first)]
            found = _merged(sorted((box.left(), box.right()) for box in boxes))
        else:
            found = [(self._x(first), self._x(last))] if first < last else []
        if end > self.visible_end < self.end:
            edge = self._x(self._piece.position(self.visible_end))
            left = edge - self._line_end_width * self._piece.layout.textOption().textDirection().value
            found = _merged(sorted([*found, (left, left + self._line_end_width)]))
        # What has no width, such as an empty span or half of a letter with its accent, still gets a sliver.
        return [(left, max(right, left + 3)) for left, right in found or [(self._x(first),) * 2]]

    def offset_at(self, x: float, between_characters: bool = True) -> int:
        rounding = QTextLine.CursorPosition.CursorBetweenCharacters
        if not between_characters:
            rounding = QTextLine.CursorPosition.CursorOnCharacter
        return self._piece.offset(self._line.xToCursor(x, rounding))

    def x_at(self, offset: int) -> float:
        return self._x(self._piece.position(min(offset, self.visible_end)))

    def draw(self, painter: QPainter, x: float, y: float) -> None:
        self._line.draw(painter, QPointF(x, y))

    def _x(self, position: int) -> float:
        x: float = self._line.cursorToX(position)[0]  # type: ignore[index]  # The stubs lose the tuple.
        return x


def _merged(stretches: list[tuple[float, float]]) -> list[tuple[float, float]]:
    merged: list[tuple[float, float]] = []
    for left, right in stretches:
        if merged and left <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(right, merged[-1][1])
        else:
            merged.append((left, right))
    return merged


class Lines:
    def __init__(self, text: str, font: QFont, width: float) -> None:
        self.text = text
        self._font = font
        self._width = width
        self._space = QFontMetricsF(font).horizontalAdvance("n")
        self._pieces: dict[int, list[Line]] = {}

    def at(self, offset: int) -> Line:
        offset = max(min(offset, len(self.text) - 1), 0)
        start = self._piece_start(offset)
        if start not in self._pieces:
            if len(self._pieces) > _CACHED_PIECES:
                self._pieces.clear()
            self._pieces[start] = self._lay_out(start)
        lines = self._pieces[start]
        return lines[bisect_right(lines, offset, key=lambda line: line.start) - 1]

    def after(self, line: Line) -> Line | None:
        return self.at(line.end) if line.end < len(self.text) else None

    def before(self, line: Line) -> Line | None:
        return self.at(line.start - 1) if line.start else None

    def _cut(self, number: int) -> int | None:
        """Where to cut near a multiple of the piece size, unless a line ends near there anyway."""
        text, middle = self.text, number * _PIECE
        if number <= 0 or middle + _PIECE // 2 > len(text):
            return None
        if _LINE_END.search(text, middle - _PIECE // 2, middle + _PIECE // 2):
            return None
        if blank := _BLANK.search(text, middle, middle + 200):
            return blank.end()
        return next((at for at in range(middle, middle + 200) if not unicodedata.combining(text[at])), middle)

    def _piece_start(self, offset: int) -> int:
        text = self.text
        if offset and text[offset - 1 : offset + 1] == "\r\n":
            offset -= 1
        low = max(offset - 3 * _PIECE, 0)
        start = max(text.rfind("\n", low, offset), text.rfind("\r", low, offset)) + 1
        for number in range(offset // _PIECE, max(start, low) // _PIECE, -1):
            if (cut := self._cut(number)) and cut <= offset:
                return cut
        return start

    def _piece_end(self, start: int) -> tuple[int, int]:
        """Without and with its line end."""
        line_end = _LINE_END.search(self.text, start, start + 3 * _PIECE)
        visible_end, end = line_end.span() if line_end else (len(self.text),) * 2
        for number in range(start // _PIECE + 1, visible_end // _PIECE + 1):
            if cut := self._cut(number):
                return cut, cut
        return visible_end, end

    def _lay_out(self, start: int) -> list[Line]:
        visible_end, end = self._piece_end(start)
        shown = self.text[start:visible_end].translate(_VISIBLE)
        mixes_directions = bool(_RIGHT_TO_LEFT.search(shown))
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setTabStopDistance(self._space * 4)
        is_backwards = mixes_directions and runs_right_to_left(shown)
        option.setTextDirection(Qt.LayoutDirection.RightToLeft if is_backwards else Qt.LayoutDirection.LeftToRight)
        layout = QTextLayout(shown, self._font)
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        piece = _Piece(start, layout, Ruler(_UTF16, shown), mixes_directions)
        laid_out = []
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(self._width)
            laid_out.append(line)
        layout.endLayout()
        starts = [piece.offset(line.textStart()) for line in laid_out]
        ends = [*zip(starts[1:], starts[1:], strict=True), (visible_end, end)]
        return [
            Line(first, *last, line.height(), piece, line, self._space)
            for first, last, line in zip(starts, ends, laid_out, strict=True)
        ]
