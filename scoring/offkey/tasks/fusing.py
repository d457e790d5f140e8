"""Fusing subsystems, for a campaign that has a way to."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol, runtime_checkable

from offkey.model import Inputs, OffkeyError, Progress, no_progress
from offkey.model.fusion import Fusion
from offkey.tasks.loading import collector_paused, prepare
from offkey.tasks.registry import all_tasks
from offkey.tasks.task import Request


@runtime_checkable
class Fusing(Protocol):
    def fuse(self, request: Request, folder: Path) -> Fusion:
        """The request's runs are the subsystems' bundles. Files are written only if all goes well."""


def fuse(
    bundles: Sequence[str], key: str, folder: Path, encoding: str | None = None, progress: Progress = no_progress
) -> Fusion:
    if not bundles:
        raise OffkeyError("Give at least one score bundle.")
    name, task = next((name, task) for name, task in all_tasks().items() if isinstance(task, Fusing))
    _, request = prepare(Inputs(key, tuple(bundles), task=name, encoding=encoding), progress)
    with collector_paused():
        return task.fuse(request, folder)
