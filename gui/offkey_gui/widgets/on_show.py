"""A pane that does no work while it is hidden."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from offkey_gui.state import State

Result = TypeVar("Result")


class RefreshedWhenShown(QWidget):
    """Connect signals to `invalidate`, and do the work in `refresh`."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._is_stale = True
        self._changes = 0
        state.opened.connect(self.forget)

    def refresh(self) -> None:
        raise NotImplementedError

    def forget(self) -> None:
        """Drop what was worked out, or a hidden pane would keep a whole corpus in memory after it is closed."""

    def invalidate(self) -> None:
        self._changes += 1
        self._is_stale = not self.isVisible()
        if not self._is_stale:
            self.refresh()

    def awaiting(self, done: Callable[[Result], object]) -> Callable[[Result], None]:
        """The callback for background work. If that is cancelled, it starts again when the pane is next shown."""
        self._is_stale, changes, evaluation = True, self._changes, self._state.evaluation

        def finish(result: Result) -> None:
            if self._state.evaluation is evaluation:
                self._is_stale = self._changes != changes
                done(result)

        return finish

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._is_stale:
            self.invalidate()
