"""Telling a key that is held down from one that is pressed again."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QKeyEvent


class HeldKeys(QObject):
    """An event filter for a QWindow.

    X11 repeats a key as a release and a press with the same time. On a busy machine Qt may see the release before the
    press has arrived, and then does not mark the press as a repeat.
    """

    is_repeating = False
    _released: tuple[int, int] | None = None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            stroke = event.key(), event.timestamp()
            if event.type() == QEvent.Type.KeyRelease:
                self._released = stroke
            elif event.type() == QEvent.Type.ShortcutOverride:
                self.is_repeating = event.isAutoRepeat() or (event.timestamp() > 0 and stroke == self._released)
                QTimer.singleShot(0, self, self._forget)
        return False

    def _forget(self) -> None:
        self.is_repeating = False
