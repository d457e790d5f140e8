"""Working on several corpus files at once. Threads serve, since unpacking releases Python's lock."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from offkey.model import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 4


def each_result(
    work: Callable[[Item], Result], items: Sequence[Item], doing: str, progress: Progress
) -> Iterator[Result]:
    """In order, and never far ahead of the caller. Progress is reported on the caller's thread."""
    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    pool = ThreadPoolExecutor(threads)
    try:
        pending = deque(pool.submit(work, item) for item in items[: 2 * threads])
        for done in range(len(items)):
            progress(doing, done, len(items))
            while not wait([pending[0]], timeout=0.1).done:
                progress(doing, done, len(items))
            pending.extend(pool.submit(work, item) for item in items[done + 2 * threads : done + 2 * threads + 1])
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
