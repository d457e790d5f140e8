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
    key_format: str | None = None
    run_formats: Mapping[str, str] = MappingProxyType({})
    """By path. A format that is not named is recognised."""
    requests: tuple[str, ...] = ()
    """Sites' requests for adjudication."""
    team: tuple[str, ...] = ()
    """In place of key and runs: a project that holds several annotators' work, or a path for each."""
    names: tuple[str, ...] = ()
    """Of the runs, if they are not to go by their paths."""

    @property
    def run_format(self) -> str | None:
        """That of all the runs, if one was named for all."""
        named = {self.run_formats.get(run) if isinstance(run, str) else None for run in self.runs}
        return named.pop() if len(named) == 1 else None

    def with_run_format(self, name: str | None) -> "Inputs":
        paths = (os.fspath(run) for run in self.runs if isinstance(run, str | os.PathLike))
        return (
            self if name == self.run_format else self._replace(run_formats=dict.fromkeys(paths, name) if name else {})
        )

    def swapped_with(self, run: str) -> "Inputs":
        """With that run as the key, and the key in its place."""
        runs = tuple(self.key if os.path.normpath(each) == os.path.normpath(run) else each for each in self.runs)
        formats = {**self.run_formats, os.fspath(self.key): self.key_format} if self.key_format else self.run_formats
        return self._replace(key=run, runs=runs, key_format=self.run_formats.get(run), run_formats=formats)

    @property
    def paths(self) -> list[str]:
        """Of all that is on disk."""
        given = (self.key, *self.runs, self.text, *self.requests, *self.team)
        return [os.fspath(each) for each in given if isinstance(each, str | os.PathLike)]
