"""Starting Qt, and running the window or taking its picture."""

import math
import signal
import sys
import time
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QBuffer, QEvent, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from offkey.campaigns.protecting import refuse_replacing
from offkey.files.output import write_file
from offkey.files.reviews import is_review
from offkey.model import Evaluation, Inputs, OffkeyError
from offkey_gui.collector import Collector
from offkey_gui.panes.annotators import is_lone_project
from offkey_gui.preferences import Preferences
from offkey_gui.state.opening import HeadStart
from offkey_gui.window import Window

PICTURE_SIZE = (1440, 900)


def application() -> QApplication:
    existing = QApplication.instance()
    if isinstance(existing, QApplication):
        return existing
    configure()
    return QApplication(["offkey"])


def configure() -> None:
    # Otherwise, while work runs in the background, each call from Qt into Python waits 5 ms for its turn.
    sys.setswitchinterval(0.0002)
    QApplication.setApplicationName("offkey")
    QApplication.setStyle("Fusion")


def run_window(inputs: Inputs | None, document: str | None = None) -> None:
    configure()
    head_start = HeadStart(inputs) if inputs and not inputs.team and not any(map(is_review, inputs.paths)) else None
    app = application()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window(Preferences())
    window.state.head_start = head_start
    window.setWindowIcon(window.theme.icon("offkey", 128))
    sys.excepthook = lambda kind, error, trace: _survive(window, error, trace)
    Collector(window)
    if inputs:
        window.open(inputs, lambda: _go_to(window, document))
    window.show()
    app.exec()


def save_picture(inputs: Inputs | None, target: Path, document: str | None = None) -> Evaluation | None:
    application()
    # With no screen, Qt remarks on each window manager feature that it lacks.
    qInstallMessageHandler(lambda kind, context, message: None)
    window = Window(Preferences(keep_changes=False))
    errors: list[OffkeyError] = []
    window.state.open_failed.connect(lambda error, _: errors.append(error))
    window.state.background.failed.connect(errors.append)
    window.showNormal()
    window.resize(*PICTURE_SIZE)
    try:
        if inputs:
            window.open(inputs)
        settle(window)
        # A project that is given alone is refused as a run, and then opens as its annotators' work.
        if errors := [each for each in errors if not (inputs and is_lone_project(each, inputs))]:
            raise errors[0]
        _go_to(window, document)
        settle(window)
        if window.state.evaluation:
            refuse_replacing(target, window.state.evaluation)
        _save(window, target)
        return window.state.evaluation
    finally:
        window.close()
        window.deleteLater()
        QApplication.sendPostedEvents(window, QEvent.Type.DeferredDelete)


def settle(window: Window, seconds: float = math.inf) -> None:
    """Run until no work is left in the background and the layout has caught up."""
    calm_turns, deadline = 0, time.monotonic() + seconds
    while calm_turns < 3:
        if time.monotonic() > deadline:
            raise TimeoutError(f"The window is still at work after {seconds:g} s.")
        QApplication.processEvents()
        calm_turns = calm_turns + 1 if window.state.background.idle else 0
        time.sleep(0.002)


def _go_to(window: Window, document: str | None) -> None:
    if document and not window.state.show_document(document):
        raise OffkeyError(f"--document names “{document}”, which is not among those scored.")


def _save(window: Window, target: Path) -> None:
    picture = QBuffer()
    if not window.grab().save(picture, target.suffix[1:] or "png"):
        raise OffkeyError("A picture cannot be saved under this ending. Use .png.", str(target))
    write_file(target, bytes(picture.data().data()))


def _survive(window: Window, error: BaseException, trace: TracebackType | None) -> None:
    if isinstance(error, OffkeyError):
        window.tell(error)
        return
    traceback.print_exception(type(error), error, trace)
    window.tell(OffkeyError(f"This is a fault in offkey, not in your files: {type(error).__name__}: {error}"))
