"""Noticing that a run has changed on disk."""

import os
import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from offkey.model import Inputs, Progress, no_progress
from offkey_gui.background import Background

_SHORTEST_PAUSE, _SETTLING = 1.0, 0.5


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
        is_changing = stamp not in (self._read, self._seen)
        self._timer.start(round((_SETTLING if is_changing else max(_SHORTEST_PAUSE, 10 * seconds)) * 1000))
        # A system writes its files one by one, so wait for it to finish.
        if self._read != stamp == self._seen and self._reload():
            self._read = stamp
        self._seen = stamp


def stamp_of(inputs: Inputs, progress: Progress = no_progress) -> int:
    paths = (os.fspath(each) for each in inputs.runs or (inputs.key,) if isinstance(each, str | os.PathLike))
    return sum(_stamp(path, progress) for path in paths)


def _stamp(path: str, progress: Progress) -> int:
    """With strings for paths, which is three times as fast."""
    progress("", 0, 0)
    try:
        if not os.path.isdir(path):  # noqa: PTH112
            return _stamp_of_file(path)
        with os.scandir(path) as listing:
            entries = [entry for entry in listing if not entry.name.startswith(".")]
    except OSError:
        return 0
    return sum(
        _stamp(each.path, progress) if each.is_dir(follow_symlinks=False) else _stamp_of_file(each.path)
        for each in entries
    )


def _stamp_of_file(path: str) -> int:
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return 0
    return hash((path, status.st_mtime_ns, status.st_size))
