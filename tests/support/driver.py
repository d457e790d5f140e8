"""Using the real window as a person would."""

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QTextBrowser, QWidget

from offkey.model import Inputs
from offkey_gui.application import settle
from offkey_gui.preferences import Preferences
from offkey_gui.samples import samples
from offkey_gui.window import Window


class Driver:
    """Every action waits for the window to finish answering it."""

    def __init__(self, size=(1400, 900)):
        self.window = Window(Preferences())
        self.state = self.window.state
        self.window.showNormal()
        self.window.resize(*size)
        self.window.activateWindow()
        self.settle()

    def settle(self):
        settle(self.window, seconds=60)

    def open(self, key, *runs, text=None, task=None, **options):
        self.window.open(Inputs(key and str(key), tuple(map(str, runs)), text and str(text), task, options=options))
        self.settle()
        return self

    def open_sample(self, name="anafora"):
        self.window.open(samples()[name].inputs)
        self.settle()
        return self

    def find(self, name):
        """The visible widget with this accessible name, or the button with this text."""
        found = [
            widget
            for widget in self.window.findChildren(QWidget)
            if widget.isVisible()
            and (widget.accessibleName() == name or (isinstance(widget, QAbstractButton) and widget.text() == name))
        ]
        assert found, f"nothing on screen is called {name!r}"
        return found[0]

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(key))
            self.settle()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)
        self.settle()

    def fill(self, name, text):
        field = self.find(name)
        field.setFocus()
        field.clear()
        self.type(text)

    def click(self, target, point=None):
        widget = self.find(target) if isinstance(target, str) else target
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=point or widget.rect().center())
        self.settle()

    def click_cell(self, name, row, column=0):
        table = self.find(name)
        index = table.model().index(row, column)
        table.scrollTo(index)
        self.click(table.viewport(), table.visualRect(index).center())

    def click_link(self, name, text):
        browser: QTextBrowser = self.find(name)
        cursor = browser.document().find(text)
        while not cursor.isNull() and not cursor.charFormat().isAnchor():
            cursor = browser.document().find(text, cursor)
        assert not cursor.isNull(), f"no link {text!r} in {browser.toPlainText()!r}"
        cursor.setPosition(cursor.selectionStart() + 1)
        browser.setTextCursor(cursor)
        self.click(browser.viewport(), browser.cursorRect(cursor).center() + QPoint(1, 0))

    def choose(self, name, text):
        """Pick the first entry of a drop-down list that starts with `text`."""
        chooser = self.find(name)
        index = chooser.findText(text, Qt.MatchFlag.MatchStartsWith)
        assert index >= 0, f"{name} offers {[chooser.itemText(each) for each in range(chooser.count())]}"
        chooser.setCurrentIndex(index)
        chooser.activated.emit(index)
        self.settle()

    def menu(self, title):
        command = next(
            command for _, command in self.window.menus.commands() if command.iconText().rstrip("…") == title
        )
        assert command.isEnabled(), f"{title} is disabled"
        command.trigger()
        self.settle()

    def export(self, table, entry):
        """Choose from the menu of a table, as a right click opens it."""
        widget = self.find(table).viewport()
        QApplication.sendEvent(widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(5, 5), QPoint(5, 5)))
        self.pick(entry)

    def pick(self, entry):
        """The first entry of the open menu that starts with these words."""
        menu = QApplication.activePopupWidget()
        command = next(each for each in menu.actions() if each.text().startswith(entry))
        menu.hide()
        command.trigger()
        self.window.activateWindow()
        self.settle()

    def tab(self, title):
        tabs = next(tabs for tabs in (self.window.tabs, self.window.side_tabs) if title in tabs.shown_titles)
        tabs.show_tab(title)
        self.settle()
        return tabs.show_tab(title)

    def cells(self, name="Judgments"):
        """A table's rows, each a dictionary from heading to text."""
        model = self.find(name).model()
        headings = [model.headerData(column, Qt.Orientation.Horizontal) for column in range(model.columnCount())]
        return [
            {heading: model.index(row, column).data() for column, heading in enumerate(headings)}
            for row in range(model.rowCount())
        ]

    @property
    def inspector(self):
        return self.find("The selected judgment").toPlainText()

    @property
    def notices(self):
        return " ".join(self.window.notices.texts.values())

    def close(self):
        self.window.close()
        self.window.deleteLater()
        # Only an event loop would do this, and windows that linger make every later test slower.
        QApplication.sendPostedEvents(self.window, QEvent.Type.DeferredDelete)
