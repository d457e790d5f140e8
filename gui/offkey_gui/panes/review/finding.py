"""Finding the review that goes with a key and its runs: their draft, or the one last given a name."""

from pathlib import Path

from offkey.files.folders import user_folder
from offkey.files.reviews import ENDING
from offkey.model import Inputs
from offkey.model.annotation import digest
from offkey.review.sources import KEY, RUN, Sources
from offkey.tasks.annotators import ANNOTATORS
from offkey_gui.panes.start.recent import remember_inputs
from offkey_gui.preferences import Preferences

_NAMED = "reviews"
_MOST_NAMED = 50


def work_name(sources: Sources) -> str:
    """What tells one piece of work from another. Each pair of annotators in a folder is a piece of its own."""
    return digest([sources.task, sources.paths(KEY), sources.paths(RUN), sources.options.get(ANNOTATORS.name) or None])


def drafts_folder() -> Path:
    return user_folder("data") / "reviews"


def draft_path(sources: Sources) -> Path:
    return drafts_folder() / f"{work_name(sources)}{ENDING}"


def named_review(preferences: Preferences, sources: Sources) -> str | None:
    path = preferences.get(_NAMED, dict[str, object]()).get(work_name(sources))
    return path if isinstance(path, str) and Path(path).is_file() else None


def remember_review(preferences: Preferences, sources: Sources, path: Path) -> None:
    named = list(preferences.get(_NAMED, dict[str, object]()).items())[-_MOST_NAMED:]
    preferences.set(_NAMED, {**dict(named), work_name(sources): str(path.resolve())})
    remember_inputs(preferences, f"Review: {path.name}", Inputs(str(path.resolve())))
