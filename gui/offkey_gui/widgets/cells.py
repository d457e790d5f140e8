"""Cells whose text has several colours and weights, drawn without markup."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from offkey_gui.widgets.tables import LEFT, Index


class Piece(NamedTuple):
    text: str
    colour: str
    bold: bool = False
    yields: bool = False
    """It is cut from the left, so that the next piece starts at the same place in every row."""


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
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, option.palette.highlight())
        box = option.rect.adjusted(4, 0, -2, 0)
        for piece in filter(lambda piece: piece.text, pieces):
            font = QFont(option.font)
            font.setBold(piece.bold)
            metrics = QFontMetrics(font)
            room = box.width() * 3 // 10 if piece.yields else box.width()
            side = Qt.TextElideMode.ElideLeft if piece.yields else Qt.TextElideMode.ElideRight
            text = metrics.elidedText(piece.text, side, room)
            width = metrics.horizontalAdvance(text)
            if piece.yields:
                box.setLeft(box.left() + room - width)
            painter.setFont(font)
            painter.setPen(QColor(piece.colour))
            painter.drawText(box, LEFT, text)
            box.setLeft(box.left() + width)
        painter.restore()
