"""The main window: empty places that the packages under `panes` fill."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

import offkey_gui.panes
from offkey.files.staging import clear_abandoned
from offkey.model import Inputs, Judgment, OffkeyError
from offkey_gui.menus import Menus
from offkey_gui.preferences import Preferences
from offkey_gui.state import State
from offkey_gui.theme import Theme
from offkey_gui.widgets.basic import boxed, column, row, splitter
from offkey_gui.widgets.exportable import TableHost
from offkey_gui.widgets.notices import Notices
from offkey_gui.widgets.tables import Column
from offkey_gui.widgets.tabs import LazyTabs

_WRITTEN_TO = "written to"
_LOWEST_TABLE = 9
"""In lines of text, with the filters."""


class Window(TableHost):
    problems_found = Signal(object)
    """Further problems of the run on screen, to be listed but not announced. They replace the last such."""
    closing = Signal()
    dropped = Signal(str)
    """One path was dropped on an empty start page."""
    focus_judgments = Signal()
    verdict_asked = Signal(str, object)
    """Emit it with a title and some judgments of the run on screen, to have the user give them all one verdict."""

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.preferences = preferences
        self.state = State(self)
        self.theme = Theme(preferences.get("theme", "system"), self)
        self.menus = Menus(self, self.theme)
        self._restyle()

        self.notices = Notices()
        self.start_page = column()
        self.header = row()
        self.under_header = column()
        self.beside_score = row()
        """For figures that stand next to the headline."""
        self.left = column()
        self.tabs = LazyTabs("Panes")
        self.bottom = column()
        self.filter_extras = row()
        self.side_tabs = LazyTabs("Side panes")
        self.under_inspector = column()
        self.judgment_columns: list[Callable[[], Column[Judgment] | None]] = []
        """Each gives a further column for the judgments table, or None where it does not apply."""
        self.openers: list[Callable[[Inputs], bool]] = []
        """Each may take over opening inputs that it knows, such as a saved review, and says whether it did."""

        self.awaiting_words: QWidget | None = None
        """A form that takes the words selected in the text. Enter and Esc, pressed there, are meant for it."""

        # A notice takes its room from the foot of the table or of the start page, so that no control moves.
        self._feet = column(self.start_page), column(self.bottom)
        lower = boxed(self._feet[1])
        lower.setMinimumHeight(_LOWEST_TABLE * self.fontMetrics().height())
        self._centre = _splitter(Qt.Orientation.Vertical, self.tabs, lower, stretch=0)
        self._usual_heights: list[int] = []
        self._across = _splitter(Qt.Orientation.Horizontal, boxed(self.left), self._centre, self.side_tabs, stretch=1)
        self._pages = QStackedWidget()
        self._pages.addWidget(boxed(self._feet[0]))
        work = column(boxed(column(self.header, self.under_header, margins=(8, 4), spacing=0), "header"), self._across)
        work.setStretch(1, 1)
        self._pages.addWidget(boxed(work))
        self.setCentralWidget(self._pages)

        self.theme.changed.connect(self._restyle)
        self.state.opened.connect(self.notices.withdraw)
        self.state.background.failed.connect(self.tell)
        self.state.judged.connect(self._offer_tabs)
        for module in pkgutil.iter_modules(offkey_gui.panes.__path__):
            importlib.import_module(f"offkey_gui.panes.{module.name}").install(self)
        self.state.opened.connect(self._opened)
        self.state.moved.connect(self.menus.refresh)
        self.state.background.writing.connect(self._remember_writing)
        self._restore_layout()
        self._opened()
        self._clear_abandoned_writes()

    def open(self, inputs: Inputs, then: Callable[[], object] | None = None) -> None:
        if not any(opener(inputs) for opener in self.openers):
            self.state.open(inputs, then=then)
        elif then:
            self.state.opened.connect(lambda: QTimer.singleShot(0, self, then), Qt.ConnectionType.SingleShotConnection)

    def tell(self, error: OffkeyError) -> None:
        self.notices.post("error", str(error))

    def say(self, message: str) -> None:
        self.statusBar().showMessage(message, 5000)

    def show_start_page(self, shown: bool = True) -> None:
        self._pages.setCurrentIndex(0 if shown else 1)
        self._feet[not shown].addWidget(self.notices)
        self._feet[not shown].setStretch(0, 1)
        self.state.hold_reloads("start page", shown)
        self.menus.refresh(is_open=not shown)

    def show_page(self, page: QWidget) -> None:
        """One that is neither the start page nor a run. The commands for a run rest meanwhile."""
        if self._pages.indexOf(page) < 0:
            self._pages.addWidget(page)
        self._pages.setCurrentWidget(page)
        if layout := page.layout():
            layout.addWidget(self.notices)
        self.state.hold_reloads("start page", True)
        self.menus.refresh(is_open=False)

    def make_room(self, is_needed: bool) -> None:
        """For a tab that has a table of its own: the one below it shrinks meanwhile."""
        if is_needed and not self._usual_heights:
            self._usual_heights = self._centre.sizes()
            self._centre.setSizes([sum(self._usual_heights), 1])
        elif self._usual_heights and not is_needed:
            self._centre.setSizes(self._usual_heights)
            self._usual_heights = []

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.state.background.finish_writes():
            event.ignore()
            return
        self.closing.emit()
        self.make_room(False)
        self.state.stop()
        if self.state.evaluation:
            parts = (self.saveGeometry(), self._across.saveState(), self._centre.saveState())
            self.preferences.set("layout", [bytes(part.data()).hex() for part in parts])
        super().closeEvent(event)

    def _remember_writing(self, target: Path) -> None:
        folders = [*self.preferences.get(_WRITTEN_TO, list[str]()), str(target.resolve().parent)]
        self.preferences.set(_WRITTEN_TO, list(dict.fromkeys(folders))[-10:])

    def _clear_abandoned_writes(self) -> None:
        if folders := [Path(str(each)) for each in self.preferences.get(_WRITTEN_TO, list[str]())]:
            self.state.background.submit(
                "clearing", lambda progress: list(map(clear_abandoned, folders)), lambda _: None, quiet=True
            )

    def _restore_layout(self) -> None:
        room = self.screen().availableSize()
        self.resize(min(1500, room.width()), min(950, room.height()))
        if room.width() < 1540 or room.height() < 1000:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self._across.setSizes([250, self.width() - 560, 310])
        self._centre.setSizes([660, 340])
        restorers = (self.restoreGeometry, self._across.restoreState, self._centre.restoreState)
        for restore, saved in zip(restorers, self.preferences.get("layout", list[str]()), strict=False):
            restore(QByteArray.fromHex(str(saved).encode()))

    def _restyle(self) -> None:
        self.setStyleSheet(self.theme.style_sheet())

    def _offer_tabs(self) -> None:
        if self.state.evaluation and self.state.evaluation.hearing:
            self.tabs.refresh(self.state.is_scored)

    def _opened(self) -> None:
        evaluation = self.state.evaluation
        if evaluation:
            self.tabs.refresh(self.state.run is not evaluation.hearing and not evaluation.pending)
            self.side_tabs.refresh()
        self.setWindowTitle(f"{evaluation.title} – offkey" if evaluation else "offkey")
        self.show_start_page(evaluation is None)


def _splitter(direction: Qt.Orientation, *widgets: QWidget, stretch: int) -> QSplitter:
    parts = splitter(*widgets, direction=direction)
    parts.setChildrenCollapsible(False)
    for index in range(len(widgets)):
        parts.setStretchFactor(index, 2 if index == stretch else int(direction == Qt.Orientation.Vertical))
    return parts
