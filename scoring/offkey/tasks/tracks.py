"""Tasks that score the same files in different ways, so that a front end can switch among them."""

from collections.abc import Mapping
from typing import Protocol, runtime_checkable

from offkey.model import Evaluation
from offkey.tasks.registry import all_tasks


@runtime_checkable
class HasTracks(Protocol):
    def tracks(self, evaluation: Evaluation) -> Mapping[str, str]:
        """The title of each task that could score what is open, by its name. Empty if this task could not."""


def tracks_of(evaluation: Evaluation) -> Mapping[str, str]:
    offers = (task.tracks(evaluation) for task in all_tasks().values() if isinstance(task, HasTracks))
    return next((tracks for tracks in offers if evaluation.task in tracks), {})
