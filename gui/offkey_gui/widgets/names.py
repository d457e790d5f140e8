"""Shortening names where they are alike, and never where they differ."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from string import digits

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from offkey_gui.widgets.tables import Index

_PADDING = 8
_HEAD = 3
"""The first letters say what kind of name it is."""


class Names:
    def __init__(self, names: Iterable[str] = ()) -> None:
        self._sorted = sorted(names)

    def shortened(self, name: str, fits: Callable[[str], bool]) -> str:
        if fits(name):
            return name
        at = bisect_left(self._sorted, name)
        others = (each for each in self._sorted[max(at - 1, 0) : at + 2] if each != name)
        telling = {_first_difference(name, each) for each in others} or {len(name) - 1}
        telling |= {len(name[:index].rstrip(digits)) for index in telling}
        sizes = range(_HEAD + 1, len(name))
        too_long = bisect_right(sizes, False, key=lambda size: not fits(_keeping(name, size, telling)))
        return _keeping(name, sizes.start + max(too_long - 1, 0), telling)


def _keeping(name: str, size: int, telling: set[int]) -> str:
    """So many letters: a head, and one stretch that holds the last place where it differs from its neighbours."""
    head = min(_HEAD, size // 3)
    later = [index for index in telling if index >= head] or [len(name) - 1]
    start = min(max(min(later) - 1, max(later) + 1 - (size - head)), len(name) - (size - head))
    if start <= head + 1:
        return name[:size] + "…" if max(later) < size else "…" + name[start : start + size] + "…"
    end = start + size - head
    return f"{name[:head]}…{name[start:end]}{'…' if name[end:] else ''}"


def _first_difference(name: str, other: str) -> int:
    """Or its last letter, if it is only the beginning of the other."""
    return next((index for index, letter in enumerate(name) if other[index : index + 1] != letter), len(name) - 1)


class NameDelegate(QStyledItemDelegate):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.names = Names()

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        width, room = option.fontMetrics.horizontalAdvance, option.rect.width() - _PADDING
        if room > 0:
            option.text = self.names.shortened(option.text, lambda text: width(text) <= room)
