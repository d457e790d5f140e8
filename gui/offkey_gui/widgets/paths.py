"""Choosing files and folders."""

import mimetypes
import re
from pathlib import Path

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox, QWidget

from offkey_gui.widgets.basic import button, row

SEPARATOR = " | "

_ENDING = re.compile(r"\*(\.\w+)")
_OTHER_KINDS = {*mimetypes.types_map, ".docx", ".xlsx", ".ods", ".md"}
"""A name that ends in one of these asks for that kind. In any other, such as `run.v2`, the dot is part of the name."""


def dropped_paths(data: QMimeData) -> list[str]:
    return [url.toLocalFile() for url in data.urls() if url.isLocalFile()]


def ask_where_to_save(parent: QWidget, title: str, name: str, kinds: str = "") -> Path | None:
    """`kinds` are Qt's name filters. A name with none of their endings gets that of the one chosen."""
    typed, kind = QFileDialog.getSaveFileName(parent, title, name, kinds)
    if not typed:
        return None
    endings = _ENDING.findall(kind + kinds)
    if not endings or Path(typed).suffix.lower() in endings:
        return Path(typed)
    if Path(typed).suffix.lower() in _OTHER_KINDS:
        advice = f"This cannot be saved as that kind of file. End the name in {' or '.join(dict.fromkeys(endings))}."
        QMessageBox.warning(parent, title, advice)
        return ask_where_to_save(parent, title, str(Path(typed).with_suffix(endings[0])), kinds)
    target = Path(typed + endings[0])
    # The dialog could ask only about the name as typed.
    if target.exists():
        question = f"There is a file of this name with the ending {endings[0]} already. Replace it?"
        if QMessageBox.question(parent, title, question) != QMessageBox.StandardButton.Yes:
            return None
    return target


class PathField(QWidget):
    """A path that can be typed, dropped or browsed for; or several, if `many`."""

    changed = Signal()
    committed = Signal()
    """The user has finished typing, or has chosen something."""

    def __init__(self, name: str, hint: str = "", many: bool = False) -> None:
        super().__init__()
        self._name = name
        self._many = many
        self.edit = QLineEdit()
        self.edit.setAccessibleName(name)
        self.edit.setPlaceholderText(hint)
        self.edit.setClearButtonEnabled(True)
        self.edit.setAcceptDrops(False)
        self.edit.textChanged.connect(self.changed)
        self.edit.editingFinished.connect(self.committed)
        browsers = [button("File…", self._browse_files), button("Folder…", self._browse_folder)]
        for browser, kind in zip(browsers, ("file", "folder"), strict=True):
            browser.setAccessibleName(f"Choose a {kind} for {name}")
            browser.setFixedWidth(browser.fontMetrics().horizontalAdvance(browser.text()) + 18)
        self.setLayout(row(self.edit, *browsers, spacing=4))
        self.setFocusProxy(self.edit)
        self.setAcceptDrops(True)

    @property
    def paths(self) -> list[str]:
        # Windows puts quotation marks round a path that is copied.
        typed = (part.strip().strip('"') for part in self.edit.text().split(SEPARATOR))
        return [str(Path.home() / path[2:]) if path.startswith("~/") else path for path in typed if path]

    @property
    def path(self) -> str | None:
        return next(iter(self.paths), None)

    def set_paths(self, paths: list[str]) -> None:
        self.edit.setText(SEPARATOR.join(paths))

    def add_paths(self, paths: list[str]) -> None:
        if paths:
            self.set_paths(list(dict.fromkeys(self.paths + paths)) if self._many else paths[:1])
            self.committed.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        self.add_paths(dropped_paths(event.mimeData()))

    def _browse_files(self) -> None:
        self.add_paths(QFileDialog.getOpenFileNames(self, self._name, self.path or "")[0])

    def _browse_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, self._name, self.path or ""):
            self.add_paths([folder])
