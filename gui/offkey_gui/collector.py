"""Running Python's collector only when it can do no harm.

Left to itself it may destroy a Qt object on a worker thread, which crashes, and it would stall the window for seconds
to walk a large corpus.
"""

import gc

from PySide6.QtCore import QObject, QTimer

from offkey_gui.window import Window

# How many objects can be walked without the user noticing.
_QUICK_OBJECTS = 300_000


class Collector(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._set_aside = 0
        self._openings = 0
        gc.disable()
        gc.freeze()
        window.state.opened.connect(self._count_opening)
        timer = QTimer(self)
        timer.timeout.connect(self.collect)
        timer.start(5000)

    def collect(self) -> None:
        new = gc.get_count()[0]
        if new > _QUICK_OBJECTS // 6 or not self._window.state.background.idle:
            self._set_aside += new
            gc.freeze()
        elif self._openings > 1 and (self._set_aside < _QUICK_OBJECTS or not self._window.isActiveWindow()):
            # What was open before lies among the objects set aside, and would otherwise stay for good.
            gc.unfreeze()
            gc.collect()
            gc.freeze()
            self._set_aside, self._openings = gc.get_freeze_count(), 1
        else:
            gc.collect()

    def _count_opening(self) -> None:
        self._openings += 1
