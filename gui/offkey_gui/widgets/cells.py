"""Lines whose text has several colours and weights, drawn without markup."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QObject, QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from offkey.offsets.characters import runs_right_to_left
from offkey_gui.widgets.tables import LEFT, Index

_SHORTEST_CUT = 70
"""In pixels."""


class Piece(NamedTuple):
    text: str
    colour: str
    bold: bool = False
    yields: bool = False
    """It is cut from its start, so that the next piece begins at the same place in every row."""
    shrinks: bool = False
    """It is cut in the middle, so that the pieces after it stay whole."""
    is_spare: bool = False
    """Nothing shrinks to make room for it."""


def draw_pieces(painter: QPainter, box: QRect, base: QFont, pieces: Sequence[Piece], backwards: bool = False) -> None:
    """`backwards` lays them out from the right, for a text that is read that way."""
    pieces = [piece for piece in pieces if piece.text]
    fonts = {bold: QFont(base) for bold in (False, True)}
    fonts[True].setBold(True)
    metrics = {bold: QFontMetrics(font) for bold, font in fonts.items()}
    needed = [each for each in pieces if not each.is_spare]
    longest = _longest_cut(needed, [metrics[each.bold].horizontalAdvance(each.text) for each in needed], box.width())
    flags = LEFT | Qt.AlignmentFlag.AlignAbsolute | Qt.TextFlag.TextDontClip
    painter.setLayoutDirection(Qt.LayoutDirection.RightToLeft if backwards else Qt.LayoutDirection.LeftToRight)
    used, cuts = 0, Qt.TextElideMode
    for piece in pieces:
        room, side = box.width() - used, cuts.ElideRight
        if piece.yields:
            room, side = room * 3 // 10, cuts.ElideLeft
        elif piece.shrinks and longest < room:
            room, side = longest, cuts.ElideMiddle
        text = metrics[piece.bold].elidedText(piece.text, side, room + 1)
        width = metrics[piece.bold].horizontalAdvance(text)
        used += room if piece.yields else width
        left = box.right() - used if backwards else box.left() + used - width
        painter.setFont(fonts[piece.bold])
        painter.setPen(QColor(piece.colour))
        painter.drawText(QRect(left, box.top(), width, box.height()), flags, text)
        if text != piece.text and side == cuts.ElideRight:
            break
    painter.setLayoutDirection(Qt.LayoutDirection.LayoutDirectionAuto)


def _longest_cut(pieces: Sequence[Piece], widths: Sequence[int], room: int) -> int:
    """How wide the pieces that shrink may be, for all to fit."""
    soft = sorted(width for piece, width in zip(pieces, widths, strict=True) if piece.shrinks)
    room -= sum(widths) - sum(soft)
    for done, width in enumerate(soft):
        if width * (len(soft) - done) > room:
            return max(room // (len(soft) - done), _SHORTEST_CUT)
        room -= width
    return max(widths, default=0)


class PiecesDelegate(QStyledItemDelegate):
    def __init__(self, pieces_at: Callable[[int, int], list[Piece] | None], parent: QObject) -> None:
        super().__init__(parent)
        self._pieces_at = pieces_at

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        pieces = self._pieces_at(index.row(), index.column())
        if pieces is None:
            super().paint(painter, option, index)
            return
        painter.save()
        painter.setClipRect(option.rect)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, option.palette.highlight())
        # Only a passage follows its text's direction. A statement has words of ours between the quotations.
        backwards = any(each.yields for each in pieces) and runs_right_to_left("".join(each.text for each in pieces))
        draw_pieces(painter, option.rect.adjusted(4, 0, -2, 0), option.font, pieces, backwards)
        painter.restore()
