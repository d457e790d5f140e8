"""A Sheet on screen, and the menu by which any sheet is copied or saved."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QPushButton

from offkey.files.sheets import FORMATS, Heading, Sheet
from offkey_gui.widgets.basic import button
from offkey_gui.widgets.saving import save_as
from offkey_gui.widgets.tables import Column, ItemTable
from offkey_gui.window import Window

Item = TypeVar("Item")

_KINDS = {".tsv": "TSV", ".md": "Markdown", ".tex": "LaTeX"}
_WIDEST = 34
_ROWS_MEASURED = 60


def sheet_export_button(window: Window, sheet: Callable[[], Sheet[Any]]) -> QPushButton:
    def text(ending: str) -> str:
        return FORMATS[_KINDS[ending].lower()](sheet())

    def copy(ending: str) -> None:
        QGuiApplication.clipboard().setText(text(ending))
        window.say(f"Copied the table as {_KINDS[ending]}.")

    def save() -> None:
        kinds = ";;".join(f"{kind} (*{ending})" for ending, kind in _KINDS.items())
        save_as(window, "Save the table", "-".join(sheet().title.lower().split()), kinds, text)

    opener: QPushButton = button(
        "Export the table…", lambda: menu.popup(opener.mapToGlobal(opener.rect().bottomLeft())), "link"
    )
    menu: QMenu = QMenu(opener)
    for ending, kind in _KINDS.items():
        menu.addAction(f"Copy as {kind}", partial(copy, ending))
    menu.addAction("Save…", save)
    return opener


class SheetTable(ItemTable[Item]):
    """`follow` is called with the item and the column's title, on a click or Enter."""

    def __init__(self, name: str, follow: Callable[[Item, str], object] | None = None) -> None:
        super().__init__(name)
        self._sheet: Sheet[Item] = Sheet(name, (), ())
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
        for index, heading in enumerate(sheet.headings):
            texts = [heading.title, *map(heading.text, sheet.items[:_ROWS_MEASURED])]
            self.setColumnWidth(index, min(max(map(width, texts)), width("0") * _WIDEST) + 16)


def _order(heading: Heading[Item]) -> Callable[[Item], Any]:
    return lambda item: (heading.value(item) is not None, heading.value(item))
