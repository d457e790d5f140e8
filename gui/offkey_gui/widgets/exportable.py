"""How any table reaches the one menu that exports it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QPoint, Signal
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QMainWindow, QPushButton, QWidget

from offkey.files.sheets import Sheet
from offkey_gui.widgets.basic import button


class TableHost(QMainWindow):
    export_asked = Signal(object, QPoint)
    """The Exportable, and where on the screen its menu should open."""


class Exportable:
    """Put it before the widget among the bases. The widget's own actions head the menu."""

    def sheet(self) -> Sheet[Any]:
        """What is on screen, in that order. Its cells may be worked out in the background."""
        raise NotImplementedError

    def offer_export(self, place: QPoint) -> None:
        holder: QObject | None = self if isinstance(self, QObject) else None
        while holder and not isinstance(holder, TableHost):
            holder = holder.parent()
        if isinstance(holder, TableHost):
            holder.export_asked.emit(self, place)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.offer_export(event.globalPos())


def export_button(table: Exportable | Callable[[], Exportable], title: str = "Export the table…") -> QPushButton:
    def offer() -> None:
        (table if isinstance(table, Exportable) else table()).offer_export(under(opener))

    opener: QPushButton = button(title, offer, "link", "Copy or save the table (Ctrl+E)")
    return opener


def under(widget: QWidget) -> QPoint:
    return widget.mapToGlobal(widget.rect().bottomLeft())
