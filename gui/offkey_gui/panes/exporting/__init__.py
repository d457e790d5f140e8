"""The one menu by which every table is copied or saved."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from offkey.files.sheets import FORMATS, KINDS, as_html, content_for
from offkey.model import Progress
from offkey.model.wording import counted
from offkey_gui.widgets.exportable import Exportable
from offkey_gui.widgets.saving import save_as
from offkey_gui.window import Window

_QUICK_ROWS = 300
_MOST_ROWS_AS_A_TABLE = 5_000


def install(window: Window) -> None:
    window.export_asked.connect(partial(_show_menu, window))
    window.menus.add("File", "Export the Table…", partial(_offer_for_focus, window), "Ctrl+E", section=30)


def _offer_for_focus(window: Window) -> None:
    """For the table that has the focus, or else the judgments."""
    if not isinstance(window.focusWidget(), Exportable):
        window.focus_judgments.emit()
    widget: QWidget = window.focusWidget()
    if isinstance(widget, Exportable):
        widget.offer_export(widget.mapToGlobal(QPoint(20, 20)))


def _show_menu(window: Window, table: Exportable, place: QPoint) -> None:
    owner = table if isinstance(table, QWidget) else window
    menu = QMenu(owner)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.setAccessibleName("Export the table")
    for name in ("TSV", "Markdown", "LaTeX"):
        menu.addAction(f"Copy as {name}", partial(_copy, window, table, name))
    menu.addSeparator()
    for ending in (".tsv", ".xlsx", ".md", ".tex"):
        menu.addAction(f"Save as {KINDS[ending]}…", partial(_save, window, table, ending, owner))
    menu.addSeparator()
    menu.addActions(owner.actions())
    menu.popup(place)


def _copy(window: Window, table: Exportable, kind: str) -> None:
    sheet = table.sheet()

    def work(progress: Progress) -> tuple[str, str]:
        progress("Copying the table", 0, 0)
        has_table = kind == "TSV" and len(sheet.items) <= _MOST_ROWS_AS_A_TABLE
        return FORMATS[kind.lower()](sheet), as_html(sheet) if has_table else ""

    def done(forms: tuple[str, str]) -> None:
        data = QMimeData()
        data.setText(forms[0])
        if forms[1]:
            data.setHtml(forms[1])
        QGuiApplication.clipboard().setMimeData(data)
        window.say(f"Copied {counted(len(sheet.items), 'row')} as {kind}.")

    window.state.background.submit("copy", work, done, inline=len(sheet.items) <= _QUICK_ROWS)


def _save(window: Window, table: Exportable, ending: str, owner: QWidget) -> None:
    sheet = table.sheet()

    def make(target: Path, progress: Progress) -> tuple[bytes | str, str]:
        progress("Saving the table", 0, 0)
        return content_for(sheet, target), f"It has {counted(len(sheet.items), 'row')}."

    name = "-".join("".join(filter(str.isalnum, word)) for word in sheet.title.lower().split())
    save_as(window, "Save the table", name + ending, {ending: KINDS[ending]} | KINDS, make, owner.window())
