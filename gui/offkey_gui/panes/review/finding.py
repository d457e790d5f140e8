"""Finding the review that goes with a key and its runs: their draft, or the one last given a name."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from offkey.campaigns.registry import CAMPAIGNS
from offkey.corpus.request import ANNOTATORS
from offkey.files.folders import user_folder
from offkey.files.reviews import ENDING
from offkey.files.source import bare_name
from offkey.model import Inputs, OffkeyError
from offkey.model.annotation import digest
from offkey.review.sources import ANNOTATORS as TEAM
from offkey.review.sources import KEY, REQUESTS, RUN, Sources
from offkey_gui.preferences import Preferences
from offkey_gui.recent import remember_inputs

_NAMED = "reviews"
_MOST_NAMED = 50


def work_name(sources: Sources) -> str:
    """What tells one piece of work from another. Each pair of annotators in a folder is a piece of its own."""
    if sources.is_among:
        return digest([sources.task, sorted(sources.paths(TEAM)), TEAM])
    if sources.paths(REQUESTS):
        # An organiser's work goes on as more requests and runs come in.
        return digest([sources.task, sources.paths(KEY), REQUESTS])
    return digest([sources.task, sources.paths(KEY), sources.paths(RUN), sources.options.get(ANNOTATORS.name) or None])


def drafts_folder() -> Path:
    return user_folder("data") / "reviews"


def draft_path(sources: Sources) -> Path:
    return drafts_folder() / f"{work_name(sources)}{ENDING}"


def has_draft(inputs: Inputs) -> bool:
    """Without reading them, so under any campaign if they name none."""
    annotators = ANNOTATORS.parse(inputs.options.get(ANNOTATORS.name))
    works = (Sources((), task, None, (), None, {ANNOTATORS.name: annotators}).at(inputs) for task in CAMPAIGNS.names())
    return any(draft_path(work).is_file() for work in works if inputs.task in (None, work.task))


class OtherDraft(NamedTuple):
    path: Path
    runs: list[str]
    verdicts: int


def draft_on_same_key(sources: Sources) -> OtherDraft | None:
    """Of the drafts with verdicts on this key, the one last worked on."""
    from offkey.review.review_file import ReviewFile

    def work_on_key(each: Sources) -> str:
        return work_name(each._replace(inputs=tuple(given for given in each.inputs if given.role == KEY)))

    for path in sorted(drafts_folder().glob(f"*{ENDING}"), key=lambda path: -path.stat().st_mtime):
        with suppress(OffkeyError):
            if work_on_key(theirs := ReviewFile.sources_of(path)) != work_on_key(sources) or theirs.missing():
                continue
            with ReviewFile(path) as review:
                if verdicts := len(review.current()):
                    return OtherDraft(path, [bare_name(Path(run).name) for run in theirs.paths(RUN)], verdicts)
    return None


def named_review(preferences: Preferences, sources: Sources) -> str | None:
    path = preferences.get(_NAMED, dict[str, object]()).get(work_name(sources))
    return path if isinstance(path, str) and Path(path).is_file() else None


def remember_review(preferences: Preferences, sources: Sources, path: Path) -> None:
    named = list(preferences.get(_NAMED, dict[str, object]()).items())[-_MOST_NAMED:]
    preferences.set(_NAMED, {**dict(named), work_name(sources): str(path.resolve())})
    remember_inputs(preferences, f"Review: {path.name}", Inputs(str(path.resolve())))
