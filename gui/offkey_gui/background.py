"""The one route to the background."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Qt, QTimer, Signal

from offkey.model import Cancelled, OffkeyError, Progress, no_progress

Result = TypeVar("Result")

_HUSH_MS = 80


@dataclass(eq=False)
class _Job:
    topic: str
    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    failed: Callable[[OffkeyError], object] | None
    quiet: bool
    is_long: bool
    """Among jobs that were held back, it goes last."""
    writes: bool = False
    cancelled: bool = False
    reported_at: float = 0


class Background(QObject):
    """Callbacks run on the main thread.

    Work must not touch Qt objects, nor import a module that uses Qt: PySide builds each type when it is first used,
    and crashes if two threads do so at once.
    """

    progressed = Signal(str, int, int)
    busy_changed = Signal()
    failed = Signal(object)
    """An OffkeyError that its job had no handler for."""

    writing = Signal(object)
    """The Path that a job is about to write."""
    _finished = Signal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: dict[str, _Job] = {}
        self._failed_writes = 0
        self._held: deque[_Job] = deque()
        self._hush = QTimer(self, singleShot=True, interval=_HUSH_MS)
        self._hush.timeout.connect(self._release)
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        """Whether the user is waiting for something."""
        return any(not job.quiet for job in self._jobs.values())

    @property
    def idle(self) -> bool:
        return not self._jobs

    def is_running(self, topic: str) -> bool:
        return topic in self._jobs

    def submit(
        self,
        topic: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[OffkeyError], object] | None = None,
        *,
        quiet: bool = False,
        inline: bool = False,
        is_long: bool = False,
    ) -> None:
        """A job displaces any earlier one on its topic. A quiet one shows no progress; an inline one is done now."""
        self.cancel(topic)
        job = self._jobs[topic] = _Job(topic, work, done, failed, quiet, is_long)
        if inline:
            self._deliver(job, *_attempt(work, no_progress))
            return
        if self._hush.isActive():
            (self._held.append if quiet else self._held.appendleft)(job)
        elif quiet:
            QTimer.singleShot(0, self, lambda: self._start(deque([job])))
        else:
            self._start(deque([job]))
        self.busy_changed.emit()

    def write(
        self,
        target: Path,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[OffkeyError], object] | None = None,
        topic: str = "",
    ) -> None:
        """A job that only the user's Cancel, or another on the same target, may stop."""

        def report(error: OffkeyError) -> None:
            self._failed_writes += 1
            (failed or self.failed.emit)(error)

        self.writing.emit(target)
        self.submit(topic := topic or f"write {target}", work, done, report)
        self._jobs[topic].writes = True

    def finish_writes(self) -> bool:
        """Wait for them, and say whether all went well."""
        before = self._failed_writes
        while any(job.writes for job in self._jobs.values()):
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
            time.sleep(0.01)
        return self._failed_writes == before

    def cancel_all_but_writes(self) -> None:
        for topic in [topic for topic, job in self._jobs.items() if not job.writes]:
            self.cancel(topic)

    @contextmanager
    def hushed(self) -> Iterator[None]:
        """Hold jobs back until a moment after this, then do them one by one. Every thread slows the window."""
        self._hush.start()
        yield
        self._hush.start()

    def cancel(self, topic: str | None = None) -> None:
        """One job, or all. Each stops when it next reports progress, and its callbacks are not called."""
        for each in [topic] if topic else list(self._jobs):
            if job := self._jobs.pop(each, None):
                job.cancelled = True
                self.busy_changed.emit()

    def _release(self) -> None:
        held, self._held = self._held, deque()
        self._start(deque(sorted(held, key=attrgetter("is_long"))))

    def _start(self, jobs: deque[_Job]) -> None:
        def run_in_turn() -> None:
            while jobs:
                if not (job := jobs.popleft()).cancelled:
                    self._run(job)

        threading.Thread(target=run_in_turn, daemon=True).start()

    def _run(self, job: _Job) -> None:
        def progress(doing: str, done: int, steps: int) -> None:
            if job.cancelled:
                raise Cancelled
            if not job.quiet and time.monotonic() > job.reported_at + 0.05:
                job.reported_at = time.monotonic()
                self.progressed.emit(doing, done, steps)

        result, error = _attempt(job.work, progress)
        if not job.cancelled:
            self._finished.emit(job, result, error)

    def _deliver(self, job: _Job, result: Any, error: Exception | None) -> None:
        if job.cancelled:
            return
        del self._jobs[job.topic]
        try:
            if isinstance(error, OffkeyError):
                (job.failed or self.failed.emit)(error)
            elif error:
                raise error
            else:
                job.done(result[0])
        finally:
            self.busy_changed.emit()


def _attempt(work: Callable[[Progress], Any], progress: Progress) -> tuple[Any, Exception | None]:
    try:
        return (work(progress),), None
    except MemoryError:
        return None, OffkeyError("There is not enough memory for this. Try a part of the corpus.")
    except Exception as error:
        return None, error
