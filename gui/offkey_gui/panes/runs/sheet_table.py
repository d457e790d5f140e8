"""A Sheet on screen, whose cells lead somewhere and which can be copied and saved."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMenu, QPushButton

from offkey.files.output import refuse_overwriting, write_file
from offkey.files.sheets import FORMATS, Heading, Sheet
from offkey.model import OffkeyError
from offkey_gui.widgets.basic import button
from offkey_gui.widgets.tables import Column, ItemTable
from offkey_gui.window import Window

Item = TypeVar("Item")

_KINDS = {"TSV": ".tsv", "Markdown": ".md", "LaTeX": ".tex"}
_WIDEST = 34
_ROWS_MEASURED = 60


class SheetTable(ItemTable[Item]):
    """`follow` is called with the item and the column's title, on a click or Enter."""

    def __init__(self, name: str, window: Window, follow: Callable[[Item, str], object]) -> None:
        super().__init__(name)
        self._window = window
        self._follow = follow
        self._sheet: Sheet[Item] = Sheet(name, (), ())
        self.export_menu = QMenu(self)
        for kind in _KINDS:
            self.export_menu.addAction(f"Copy as {kind}", partial(self._copy, kind))
        self.export_menu.addAction("Save…", self._save)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._follow_cell)
        self.activated.connect(self._follow_cell)

    def show_sheet(self, sheet: Sheet[Item]) -> None:
        self._sheet = sheet
        self.set_items(())
        self.set_columns([Column(each.title, each.text, 1, bool(each.number), _order(each)) for each in sheet.headings])
        self.set_items(sheet.items)
        width = self.fontMetrics().horizontalAdvance
        for index, heading in enumerate(sheet.headings):
            texts = [heading.title, *map(heading.text, sheet.items[:_ROWS_MEASURED])]
            self.setColumnWidth(index, min(max(map(width, texts)), width("0") * _WIDEST) + 16)

    def export_button(self) -> QPushButton:
        menu = self.export_menu
        opener: QPushButton = button(
            "Export the table…", lambda: menu.popup(opener.mapToGlobal(opener.rect().bottomLeft())), "link"
        )
        return opener

    def _text(self, kind: str) -> str:
        return FORMATS[kind.lower()](self._sheet._replace(items=self.items))

    def _copy(self, kind: str) -> None:
        QGuiApplication.clipboard().setText(self._text(kind))
        self._window.say(f"Copied the table as {kind}.")

    def _save(self) -> None:
        filters = {f"{kind} (*{ending})": ending for kind, ending in _KINDS.items()}
        name = self._sheet.title.lower().replace(" ", "-")
        path, chosen = QFileDialog.getSaveFileName(self, "Save the table", name, ";;".join(filters))
        if not path:
            return
        ending = filters.get(chosen, ".tsv")
        target = Path(path if Path(path).suffix else path + ending)
        kinds = {each: kind for kind, each in _KINDS.items()}
        evaluation = self._window.state.evaluation
        try:
            refuse_overwriting(target, evaluation.inputs.paths if evaluation else ())
            write_file(target, self._text(kinds.get(target.suffix.lower(), kinds[ending])))
        except OffkeyError as error:
            self._window.tell(error)
        else:
            self._window.say(f"Saved {target}.")

    def _follow_cell(self, index: QModelIndex) -> None:
        self._follow(self.items[index.row()], self._sheet.headings[index.column()].title)


def _order(heading: Heading[Item]) -> Callable[[Item], Any]:
    return lambda item: (heading.value(item) is not None, heading.value(item))
