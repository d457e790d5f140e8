"""A pane that does no work while it is hidden."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget


class RefreshedWhenShown(QWidget):
    """Connect signals to `invalidate`, and do the work in `refresh`."""

    _is_stale = True

    def refresh(self) -> None:
        raise NotImplementedError

    def invalidate(self) -> None:
        self._is_stale = not self.isVisible()
        if not self._is_stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._is_stale:
            self.invalidate()
