"""Noticing that a run has changed on disk."""

import os
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from offkey.model import Inputs, Progress, no_progress
from offkey_gui.background import Background

_SHORTEST_PAUSE = 1.0


class RunWatcher(QObject):
    """Polls, since file system watches run out on a large corpus and miss changes on network drives."""

    def __init__(self, background: Background, reload: Callable[[], bool]) -> None:
        """`reload` says whether it has begun. If not, it is asked again."""
        super().__init__(background)
        self._background = background
        self._reload = reload
        self._inputs = Inputs()
        self._read = self._seen = 0
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._look)

    def watch(self, inputs: Inputs, stamp: int) -> None:
        """`stamp` is from before the files were read, so that a change while they were is seen too."""
        self.stop()
        self._inputs, self._read, self._seen = inputs, stamp, stamp
        self._timer.start(round(_SHORTEST_PAUSE * 1000))

    def stop(self) -> None:
        self._timer.stop()
        self._background.cancel("watch")

    def _look(self) -> None:
        inputs = self._inputs

        def work(progress: Progress) -> tuple[int, float]:
            started = time.thread_time()
            return stamp_of(inputs, progress), time.thread_time() - started

        if not self._background.is_running("watch"):
            self._background.submit("watch", work, self._compare, quiet=True)

    def _compare(self, result: tuple[int, float]) -> None:
        stamp, seconds = result
        self._timer.start(round(max(_SHORTEST_PAUSE, 20 * seconds) * 1000))
        # A system writes its files one by one, so wait for it to finish.
        if self._read != stamp == self._seen and self._reload():
            self._read = stamp
        self._seen = stamp


def stamp_of(inputs: Inputs, progress: Progress = no_progress) -> int:
    stamp = 0
    for path in (Path(each) for each in inputs.runs or (inputs.key,) if isinstance(each, str | os.PathLike)):
        for folder, _, names in os.walk(path) if os.path.isdir(path) else [(str(path.parent), [], [path.name])]:  # noqa: PTH112
            progress("", 0, 0)
            for name in names:
                try:
                    status = Path(folder, name).stat()
                except OSError:
                    continue
                if not name.startswith("."):
                    stamp += hash((folder, name, status.st_mtime_ns, status.st_size))
    return stamp
