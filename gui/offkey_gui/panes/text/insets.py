"""The far end of the selected arrow, in its context, at the edge of the view that it lies beyond."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from offkey.model import Span
from offkey.offsets.characters import runs_right_to_left
from offkey.offsets.snippets import passage
from offkey_gui.theme import Colours
from offkey_gui.widgets.cells import Piece, draw_pieces

KEY = "F"
_CONTEXT = 90


class Inset(NamedTuple):
    end: Span
    box: QRect
    is_above: bool


def inset_height(font: QFont) -> int:
    return QFontMetrics(font).height() + 8


def insets_for(hidden: Sequence[Span], first_shown: int, view: QRect, font: QFont) -> list[Inset]:
    """Of the ends that are out of sight, the nearest above and the nearest below."""
    height = inset_height(font)
    above = max((end for end in hidden if end.start <= first_shown), default=None)
    below = min((end for end in hidden if end.start > first_shown), default=None)
    boxes = QRect(0, 0, view.width(), height), QRect(0, view.height() - height, view.width(), height)
    return [Inset(end, box, end is above) for end, box in zip((above, below), boxes, strict=True) if end]


def draw_inset(painter: QPainter, inset: Inset, text: str, offset: int, font: QFont, colours: Colours) -> None:
    box, metrics = inset.box, QFontMetrics(font)
    painter.fillRect(box, QColor(colours.window))
    painter.fillRect(QRect(0, box.bottom() if inset.is_above else box.top(), box.width(), 1), QColor(colours.faint))
    painter.setFont(font)
    place, hint = f"{'↑' if inset.is_above else '↓'} {offset}", f"{KEY}: go there"
    painter.setPen(QColor(colours.faint))
    painter.drawText(box.adjusted(6, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, place)
    painter.setPen(QColor(colours.accent))
    painter.drawText(box.adjusted(0, 0, -8, 0), Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, hint)
    before, words, after = (each.text for each in passage([inset.end], text, _CONTEXT))
    pieces = [Piece(before, colours.faint, yields=True), Piece(words, colours.text, True), Piece(after, colours.faint)]
    room = box.adjusted(metrics.horizontalAdvance(place) + 16, 0, -metrics.horizontalAdvance(hint) - 20, 0)
    draw_pieces(painter, room, font, pieces, runs_right_to_left(before + words))
