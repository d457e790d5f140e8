"""How long work reports its progress and is stopped."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, int, int], None]
"""Called with (what is being done, steps done, steps in all). It may raise Cancelled."""


class Cancelled(Exception):
    """The result is no longer wanted."""


def no_progress(doing: str, done: int, steps: int) -> None:
    """For callers who do not watch."""
