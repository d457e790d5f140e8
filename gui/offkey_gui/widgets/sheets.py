"""A Sheet on screen."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QResizeEvent

from offkey.files.sheets import Heading, Sheet
from offkey_gui.widgets.tables import Column, ItemTable

Item = TypeVar("Item")

_WIDEST = 34
_ROWS_MEASURED = 60


class SheetTable(ItemTable[Item]):
    """`follow` is called with the item and the column's title, on a click or Enter."""

    def __init__(self, name: str, follow: Callable[[Item, str], object] | None = None) -> None:
        super().__init__(name)
        self._sheet: Sheet[Item] = Sheet(name, (), ())
        self._widths: list[int] = []
        if follow:

            def follow_cell(index: QModelIndex) -> None:
                follow(self.items[index.row()], self._sheet.headings[index.column()].title)

            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
            self.clicked.connect(follow_cell)
            self.activated.connect(follow_cell)

    def sheet(self) -> Sheet[Item]:
        """In the order on screen."""
        return self._sheet._replace(items=self.items)

    def forget(self) -> None:
        self.show_sheet(Sheet(self._sheet.title, (), ()))

    def show_sheet(self, sheet: Sheet[Item]) -> None:
        self._sheet = sheet
        self.set_items(())
        self.set_columns([Column(each.title, each.text, 1, bool(each.number), _order(each)) for each in sheet.headings])
        self.set_items(sheet.items)
        width = self.fontMetrics().horizontalAdvance
        measured = sheet.items[:_ROWS_MEASURED]
        self._widths = [max(map(width, [each.title, *map(each.text, measured)])) + 16 for each in sheet.headings]
        self._share_room()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._share_room()

    def _share_room(self) -> None:
        """Long texts are cut short only as far as they must be."""
        most = self.fontMetrics().horizontalAdvance("0") * _WIDEST + 16
        spare = max(self.viewport().width() - sum(min(each, most) for each in self._widths), 0)
        for index, wanted in enumerate(self._widths):
            self.setColumnWidth(index, given := min(wanted, most + spare))
            spare -= max(given - most, 0)


def _order(heading: Heading[Item]) -> Callable[[Item], Any]:
    return lambda item: (heading.value(item) is not None, heading.value(item))
