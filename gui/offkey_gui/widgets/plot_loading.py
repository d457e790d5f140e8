"""Importing pyqtgraph in short steps, since doing so at once would stall the window."""

import importlib
import sys
from collections.abc import Callable
from functools import partial

from offkey_gui.background import Background

_WITHOUT_QT = ("numpy", "numpy.typing", "cProfile", "decimal", "multiprocessing.connection", "pydoc", "subprocess")
_QT = ("PySide6.QtCore", "PySide6.QtGui", "PySide6.QtWidgets")


def load_plots(background: Background, then: Callable[[], object]) -> None:
    """What touches Qt is done on the main thread, where alone it is safe."""
    if "pyqtgraph" in sys.modules:
        then()
        return
    steps: list[Callable[[], object]] = [partial(_build_classes, name) for name in _QT]
    steps.append(partial(importlib.import_module, "pyqtgraph"))

    def go_on(_: object) -> None:
        if steps:
            steps.pop(0)()
            background.submit("plots", lambda progress: None, go_on)
        else:
            then()

    background.submit("plots", lambda progress: list(map(importlib.import_module, _WITHOUT_QT)), go_on)


def _build_classes(name: str) -> None:
    """PySide builds each on first use, and pyqtgraph asks for them all."""
    module = importlib.import_module(name)
    for each in dir(module):
        getattr(module, each)
