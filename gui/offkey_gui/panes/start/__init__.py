"""The start page: choose or drop files, or go back to recent work, or open a sample."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from offkey.model import Inputs, OffkeyError
from offkey_gui.panes.start.page import StartPage
from offkey_gui.recent import remember
from offkey_gui.widgets.basic import column
from offkey_gui.widgets.paths import dropped_paths
from offkey_gui.window import Window

_PATIENCE_MS = 500


class Start(QWidget):
    """Holds the page, which is not built for files that open quickly from the command line."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self._page: StartPage | None = None
        self._is_behind = False
        """Whether the page has yet to be given the files in view."""
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._build_if_wanted)
        self.setObjectName("start")
        window.setAcceptDrops(True)
        window.installEventFilter(self)
        window.state.opened.connect(self._opened)
        window.state.open_failed.connect(self._failed)
        window.state.background.busy_changed.connect(self._build_if_wanted, Qt.ConnectionType.QueuedConnection)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QDropEvent) and (paths := dropped_paths(event.mimeData())):
            event.acceptProposedAction()
            if event.type() == QEvent.Type.Drop:
                self._take(paths)
            return True
        return False

    def showEvent(self, event: object) -> None:
        evaluation = self._window.state.evaluation
        if evaluation and self._is_behind:
            self._is_behind = False
            self.page().fill(evaluation.inputs)
        if self._page:
            self._page.refresh()
        self._patience.start()
        self._build_if_wanted()

    def page(self) -> StartPage:
        if self._page is None:
            self._page = StartPage(self._window)
            self.setLayout(column(self._page))
            self._page.refresh()
        return self._page

    def _take(self, paths: list[str]) -> None:
        """One path dropped on what is open joins it, and several take its place."""
        evaluation = self._window.state.evaluation
        if evaluation and not self.isVisible():
            self.page().fill(evaluation.inputs if len(paths) == 1 else Inputs())
            self._is_behind = False
        self._window.show_start_page()
        self.page().take(paths)

    def _build_if_wanted(self) -> None:
        if self.isVisible() and not (self._window.state.background.is_running("open") and self._patience.isActive()):
            self.page()

    def _opened(self) -> None:
        self._is_behind = True
        if evaluation := self._window.state.evaluation:
            remember(self._window.preferences, evaluation)

    def _failed(self, error: OffkeyError, inputs: Inputs) -> None:
        if self.isVisible() or self._window.state.evaluation is None:
            self.page().show_failure(error, inputs)
        else:
            self._window.notices.post("error", f"{error} The scores on screen are those from before.")


def install(window: Window) -> None:
    window.start_page.addWidget(Start(window))
