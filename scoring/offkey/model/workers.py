"""Sharing work among processes. None outlives the work, nor the process that started it."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from offkey.model.problem import OffkeyError
from offkey.model.progress import Progress

Job = TypeVar("Job")
Result = TypeVar("Result")

VARIABLE = "OFFKEY_WORKERS"
MOST_WORKERS = 32

_USUAL_MOST = 8
_LARGEST_BATCH = 64
_BATCHES_FOR_EACH = 12


def workers_named() -> int | None:
    """By the environment."""
    named = os.environ.get(VARIABLE, "").strip()
    if named and not (named.isdecimal() and 1 <= int(named) <= MOST_WORKERS):
        raise OffkeyError(f"{VARIABLE} takes a number from 1 to {MOST_WORKERS}, not “{named}”.")
    return int(named) if named else None


def usual_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _USUAL_MOST)


def shared_out(
    work: Callable[[Sequence[Job]], list[Result]], jobs: Sequence[Job], workers: int, progress: Progress, doing: str
) -> list[Result]:
    """`work` is given batches of the jobs. Results, and the first error, come as they would with no workers."""
    size = max(min(len(jobs) // (workers * _BATCHES_FOR_EACH), _LARGEST_BATCH), 1) if workers > 1 else 1
    batches = (jobs[start : start + size] for start in range(0, len(jobs), size))
    results: list[Result] = []

    def report() -> None:
        progress(doing, len(results), len(jobs))

    if workers > 1 and len(jobs) > 1:
        _in_pool(work, batches, min(workers, len(jobs)), results, report)
    for batch in batches:
        report()
        results += work(batch)
    return results


def _in_pool(
    work: Callable[[Sequence[Job]], list[Result]],
    batches: Iterator[Sequence[Job]],
    workers: int,
    results: list[Result],
    report: Callable[[], object],
) -> None:
    """It takes no batch where the system gives no processes."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor, wait
    from concurrent.futures.process import BrokenProcessPool

    # Forking saves each worker its imports, but is safe only on Linux, and only with no other thread.
    may_fork = sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1  # noqa: PTH208
    try:
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork" if may_fork else "spawn"), _begin)
    except (OSError, NotImplementedError):
        return
    try:
        waiting = deque(pool.submit(work, batch) for batch in islice(batches, 3 * workers))
        while waiting:
            report()
            if wait([waiting[0]], timeout=0.1).done:
                results += waiting.popleft().result()
                waiting.extend(pool.submit(work, batch) for batch in islice(batches, 1))
    except BrokenProcessPool:
        raise OffkeyError(f"A worker was stopped, perhaps for lack of memory. Try again with {VARIABLE}=1.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _begin() -> None:
    import multiprocessing

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    # Ctrl-C reaches every process of the terminal, and the parent answers for all.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    gc.freeze()
    gc.enable()
    gc.set_threshold(200_000)
