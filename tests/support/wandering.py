"""A seeded random walk through whatever the window offers: commands, clicks, choices, links and keys."""

import random

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QHeaderView,
    QInputDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QSlider,
    QTabBar,
    QTextBrowser,
    QWidget,
)

KEYS = ("Up", "Down", "Left", "Right", "Home", "End", "Return", "Esc", "Tab", "Space", "PgDown", "Shift+Right", "+")
WORDS = ("", "the", "run", "0", "3-9", "9-3", "0.5", "-1", "<b>&", "a, b", "(", "99999999-999999999")
CONTROLS = (QAbstractButton, QComboBox, QLineEdit, QSlider, QTabBar, QAbstractScrollArea)


class Wanderer:
    """With `haste`, that share of the steps is taken without waiting for the one before."""

    def __init__(self, ui, seed, folder, monkeypatch, haste=0.0):
        self.ui, self.random, self.haste = ui, random.Random(seed), haste
        self.trail = []
        self._folder = folder
        self._inputs = ui.state.evaluation.inputs
        monkeypatch.setattr(QFileDialog, "getSaveFileName", self._new_file)
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (self._old_file(), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([self._old_file()], ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: "")
        monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: (self.random.choice(WORDS), True))
        monkeypatch.setattr(QMessageBox, "about", lambda *_: None)
        monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.No)

    def step(self):
        window, chance = self.ui.window, self.random.random()
        dialogs = [each for each in window.findChildren(QDialog) if each.isVisible()]
        if isinstance(popup := QApplication.activePopupWidget(), QMenu):
            self._choose_from(popup)
        elif dialogs and chance < 0.25:
            self._do("close the dialog", dialogs[-1].close)
        elif dialogs:
            self._use_something_in(dialogs[-1])
        elif not window.tabs.isVisible() and chance < 0.5:
            self._do("open again", window.open, self._inputs)
        elif chance < 0.35:
            commands = [each for _, each in window.menus.commands() if each.isEnabled() and each.iconText() != "Quit"]
            command = self.random.choice(commands)
            self._do(command.iconText(), command.trigger)
        elif chance < 0.45:
            key = self.random.choice(KEYS)
            self._do(key, QTest.keySequence, window.focusWidget() or window, QKeySequence(key))
        else:
            self._use_something_in(window.tabs if chance < 0.7 and window.tabs.isVisible() else window)
        if self.random.random() < self.haste:
            QApplication.processEvents()
        else:
            self.ui.settle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _do(self, description, action, *arguments):
        self.trail.append(description)
        action(*arguments)

    def _new_file(self, parent, title, name, *_, **__):
        return str(self._folder / f"{len(self.trail)}-{name.replace(chr(92), '/').split('/')[-1]}"), ""

    def _old_file(self):
        return str(self.random.choice(["", *sorted(self._folder.iterdir())]))

    def _choose_from(self, menu):
        menu.close()
        while menu:
            menu.aboutToShow.emit()
            entry = self.random.choice([each for each in menu.actions() if each.text()])
            menu = entry.menu()
        self._do(entry.text(), entry.trigger)

    def _use_something_in(self, area):
        widgets = [each for each in area.findChildren(QWidget) if isinstance(each, CONTROLS)]
        widget = self.random.choice([each for each in widgets if each.isVisible() and each.isEnabled()])
        name = widget.accessibleName() or (
            widget.text() if isinstance(widget, QAbstractButton) else type(widget).__name__
        )
        if isinstance(widget, QComboBox) and widget.count():
            widget.setCurrentIndex(self.random.randrange(widget.count()))
            self._do(f"{name}: {widget.currentText()}", widget.activated.emit, widget.currentIndex())
        elif isinstance(widget, QLineEdit):
            # A path typed here would be relative to the working folder, and might be written to.
            word = "" if "folder" in name else self.random.choice(WORDS)
            widget.setFocus()
            widget.selectAll()
            self._do(f"{name}: {word}", QTest.keyClicks, widget, word + "\r")
        elif isinstance(widget, QAbstractButton):
            menu = getattr(widget, "menu", lambda: None)()
            self._do(name, *((self._choose_from, menu) if menu else (widget.click,)))
        elif isinstance(widget, QTextBrowser) and (links := widget.toHtml().split('href="')[1:]):
            link = self.random.choice(links).partition('"')[0]
            self._do(f"{name}: {link}", widget.anchorClicked.emit, link)
        else:
            self._click(name, widget)

    def _click(self, name, widget):
        target = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        height = target.height()
        if isinstance(widget, QAbstractItemView) and not isinstance(widget, QHeaderView):
            height = min(height, widget.model().rowCount() * 22)
        point = QPoint(self.random.randint(0, target.width()), self.random.randint(0, height))
        click = self.random.choice([QTest.mouseClick] * 4 + [QTest.mouseDClick])
        plain = Qt.KeyboardModifier.NoModifier
        self._do(f"{name} at {point.toTuple()}", click, target, Qt.MouseButton.LeftButton, plain, point)
