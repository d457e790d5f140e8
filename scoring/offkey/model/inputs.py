"""What to open."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple


class Inputs(NamedTuple):
    """Everything that an evaluation is made from, so that it can be made again.

    Key, runs and text are paths or, for tasks that take them, data in memory.
    """

    key: Any = None
    runs: tuple[Any, ...] = ()
    text: Any = None
    task: str | None = None
    measure: str | None = None
    documents: tuple[str, ...] = ()
    """Score only these units. `("run",)` stands for those that each run covers."""
    encoding: str | None = None
    options: Mapping[str, Any] = MappingProxyType({})
