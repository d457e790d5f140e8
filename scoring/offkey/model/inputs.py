"""What to open."""

import os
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

    @property
    def paths(self) -> list[str]:
        """Key, runs and text, where they are on disk."""
        return [os.fspath(each) for each in (self.key, *self.runs, self.text) if isinstance(each, str | os.PathLike)]
