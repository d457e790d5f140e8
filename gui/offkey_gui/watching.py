"""Reloading when a run changes on disk."""

import os
import time
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from offkey.model import Progress
from offkey_gui.state import State

_SHORTEST_PAUSE = 1.0


class RunWatcher(QObject):
    """Polls, since file system watches run out on a large corpus and miss changes on network drives."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._state = state
        self._seen: int | None = None
        self._is_changing = False
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._look)
        state.opened.connect(self._restart)

    def _restart(self) -> None:
        self._state.background.cancel("watch")
        self._seen, self._is_changing = None, False
        self._timer.start(0)

    def _look(self) -> None:
        evaluation = self._state.evaluation
        if evaluation is None:
            self._timer.stop()
            return
        self._timer.start(round(_SHORTEST_PAUSE * 1000))
        if self._state.background.is_running("watch"):
            return
        inputs = evaluation.inputs
        paths = [Path(each) for each in inputs.runs or (inputs.key,) if isinstance(each, str | os.PathLike)]
        self._state.background.submit("watch", lambda progress: _stamp(paths, progress), self._compare, quiet=True)

    def _compare(self, result: tuple[int, float]) -> None:
        stamp, seconds = result
        self._timer.start(round(max(_SHORTEST_PAUSE, 20 * seconds) * 1000))
        is_changed = self._seen not in (None, stamp)
        # A system writes its files one by one, so wait for it to finish.
        if self._is_changing and not is_changed:
            self._state.reopen()
        self._seen, self._is_changing = stamp, is_changed


def _stamp(paths: Iterable[Path], progress: Progress) -> tuple[int, float]:
    started, stamp = time.thread_time(), 0
    for path in paths:
        for folder, _, names in os.walk(path) if path.is_dir() else [(str(path.parent), [], [path.name])]:
            progress("", 0, 0)
            for name in names:
                try:
                    status = Path(folder, name).stat()
                except OSError:
                    continue
                stamp ^= 0 if name.startswith(".") else hash((folder, name, status.st_mtime_ns, status.st_size))
    return stamp, time.thread_time() - started
