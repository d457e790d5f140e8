"""Searching the text on screen."""

from bisect import bisect_left
from itertools import islice

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from offkey.analysis.concordance import pattern_for
from offkey.model import Span
from offkey_gui.panes.text.view import TextView
from offkey_gui.widgets.basic import button, label, row

_MOST_MATCHES = 100_000


class Finder(QWidget):
    everywhere_changed = Signal()
    """What is to be found in all the texts has changed, or whether anything is."""

    def __init__(self, view: TextView) -> None:
        super().__init__()
        self._view = view
        self._field = QLineEdit()
        self._field.setAccessibleName("Find in the text")
        self._field.setPlaceholderText("Find in the text")
        self._field.textChanged.connect(self._search)
        self._count = label(faint=True)
        self.everywhere = QCheckBox("In all texts")
        self.everywhere.toggled.connect(self.everywhere_changed)
        self._typing = QTimer(self, singleShot=True, interval=250)
        self._typing.timeout.connect(self.everywhere_changed)
        buttons = [
            button("Previous", lambda: self.step(False), "link"),
            button("Next", lambda: self.step(True), "link"),
            button("Close", self._finish, "link"),
        ]
        self.setLayout(row(self._field, self._count, self.everywhere, *buttons, margins=(8, 3)))
        self.hide()

    def start(self, words: str = "") -> None:
        self.show()
        if words:
            self._field.setText(words)
        self._field.setFocus()
        self._field.selectAll()
        self._search()

    def step(self, forwards: bool, may_stay: bool = False) -> None:
        view = self._view
        matches = (
            [each.span() for each in islice(view.pattern.finditer(view.text), _MOST_MATCHES)] if view.pattern else []
        )
        self._count.setText("No match" if view.pattern and not self.everywhere.isChecked() else "")
        if matches:
            here = view.selection.start + (forwards and not may_stay) if view.selection else view.caret
            index = (bisect_left(matches, (here, 0)) - (not forwards)) % len(matches)
            view.select(*matches[index])
            view.reveal([Span(*matches[index])])
            self._count.setText(f"{index + 1:,} of {len(matches):,}")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._finish()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.step(not event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        else:
            event.ignore()

    def _search(self) -> None:
        self._view.pattern = pattern_for(self._field.text())
        if self.everywhere.isChecked():
            self._typing.start()
        self._view.viewport().update()
        self.step(True, may_stay=True)

    def _finish(self) -> None:
        self.hide()
        self._view.pattern = None
        self.everywhere.setChecked(False)
        self._view.viewport().update()
        self._view.setFocus()
