"""From a review file to an evaluation, and from an evaluation to its verdicts."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from offkey.campaigns.loading import load
from offkey.campaigns.registry import CAMPAIGNS
from offkey.files.text import WINDOWS
from offkey.model import Code, Evaluation, Inputs, OffkeyError, Problem, Progress, ScoredRun, no_progress
from offkey.model.wording import counted, listed
from offkey.review.adjudication import Adjudication
from offkey.review.hearing import heard, load_with_requests, with_requests_apart
from offkey.review.review_file import ReviewFile
from offkey.review.sources import KEY, REQUESTS, RUN, Sources


class MissingInputs(OffkeyError):
    def __init__(self, review: Path, sources: Sources) -> None:
        self.sources = sources
        self.summary = " ".join(f"Its {each.title} is no longer at {each.path}." for each in sources.missing())
        super().__init__(
            f"{self.summary} Say where with `offkey review {'among' if sources.is_among else 'locate'}`.", str(review)
        )


class Opened(NamedTuple):
    evaluation: Evaluation
    adjudication: Adjudication
    sources: Sources
    """As they are now."""
    problems: Sequence[Problem]
    """About the review, not about the inputs."""


class AppliedReview(NamedTuple):
    adjudication: Adjudication
    problems: Sequence[Problem]


def located(review: Path, sources: Sources) -> Sources:
    """The inputs where they are now. One that has moved is found if it lies near the review, unchanged."""
    sources = sources.found_near(_surroundings(review))
    if sources.missing():
        raise MissingInputs(review, sources)
    return _with_presumptions_stated(sources)


def _with_presumptions_stated(sources: Sources) -> Sources:
    """The verdicts were given on the files as they were read then, so that is how they are read for this review."""
    if not sources.has_presumptions:
        return sources
    try:
        evaluation = load(sources.to_load())
        texts = [each for each in evaluation.documents.values() if not each.is_slow and each.text is None]
        problems = [problem for run in evaluation.runs for problem in (*run.key.problems, *run.side.problems)]
        problems += [each.error.problem for each in texts if each.error]
    except OffkeyError as error:
        problems = [error.problem]
    codes, stated = {problem.code for problem in problems}, sources
    if not sources.encoding and codes & {Code.ENCODING, Code.PRESUMED_ENCODING}:
        stated = sources._replace(encoding=WINDOWS)
    elif Code.OTHER_TAG_COLUMN in codes:
        stated = sources._replace(options={**sources.options, "key_layer": ["-2"]})
    elif Code.UTF16_OFFSETS in codes:
        units = {name: ["characters", *(sources.options.get(name) or ())] for name in ("offsets", "key_offsets")}
        stated = sources._replace(options={**sources.options, **units})
    return sources._replace(has_presumptions=False) if stated is sources else _with_presumptions_stated(stated)


def read_as_reviewed(given: Inputs, path: str) -> Inputs:
    """With no encoding given, that of a review which is to be applied to these inputs."""
    with ReviewFile(path) as review, suppress(OffkeyError):
        return given._replace(encoding=given.encoding or located(review.path, review.sources).encoding)
    return given


def inputs_with(review: Path, sources: Sources, given: Inputs) -> Inputs:
    """The review's inputs, with the runs of `given` beside its own, and any other settings in place of its own."""
    refuse_among(review, sources)
    before = located(review, sources).to_load()
    runs = dict.fromkeys([*before.runs, *(str(Path(run).resolve()) for run in given.runs)])
    return overridden(before, given._replace(key=None, runs=tuple(runs), task=None))


def relocated(review: ReviewFile, given: Inputs) -> Inputs:
    """The review's inputs, but for what is given. Any that are still missing are looked for near the new ones."""
    refuse_among(review.path, review.sources)
    sources, given = review.sources, with_requests_apart(given)
    if given.task and given.task.lower() != sources.task and any(review.decisions.values()):
        raise OffkeyError(f"This is a review of {sources.task}, not of {given.task}.", str(review.path))
    near = [folder for path in given.paths for folder in list(Path(path).resolve().parents)[:3]]
    found = sources.found_near([*near, *_surroundings(review.path)])
    if found.has_presumptions:
        moved = overridden(found.to_load(), given._replace(encoding=None, options={}))
        found = _with_presumptions_stated(found.at(moved) if found.missing() else found)
    return overridden(found.to_load(), given)


def keep_from_present_runs(review: ReviewFile, progress: Progress = no_progress) -> None:
    """Before a review's runs are exchanged: one of format 1 has kept nothing of them."""
    if any(each.subject.run and each.scope is None for each in review.current()):
        with suppress(OffkeyError):
            review.save_kept(open_inputs(review, progress).adjudication.to_keep())


def open_inputs(review: ReviewFile, progress: Progress = no_progress) -> Opened:
    refuse_among(review.path, review.sources)
    sources = located(review.path, review.sources).hashed()
    evaluation = load_with_requests(sources.to_load(), progress)
    adjudication = Adjudication.of(evaluation, review)
    problems = [*changes(review, sources), *lapses(review, adjudication)]
    return Opened(evaluation, adjudication, sources, problems)


def apply_review(path: str | Path, evaluation: Evaluation, progress: Progress = no_progress) -> AppliedReview:
    """A review's verdicts on any runs, such as for `adjudication.standings(run)` and `adjudication.what_if(run)`.

    The review's own runs are read as well if they are not among these, since the key as amended holds what was
    accepted from them.
    """
    with ReviewFile(path) as review:
        refuse_among(review.path, review.sources)
        if review.sources.task != evaluation.task:
            raise OffkeyError(f"This is a review of {review.sources.task}, not of {evaluation.task}.", str(path))
        adjudication = Adjudication.of(evaluation, review)
        if adjudication.lapsed() and (others := _own_runs(review, evaluation, progress)):
            adjudication = Adjudication([*others, *evaluation.runs], review.decisions, review.kept)
        if adjudication.lapsed() and (
            requests := review.sources.found_near(_surroundings(review.path)).paths(REQUESTS)
        ):
            with suppress(OffkeyError):
                hearing = heard(replace(evaluation, inputs=evaluation.inputs._replace(requests=requests)))
                adjudication = Adjudication(adjudication.runs, review.decisions, review.kept, hearing)
        problems = lapses(review, adjudication)
        return AppliedReview(adjudication, problems and [*problems, *_other_options(review, evaluation)])


def changes(review: ReviewFile, sources: Sources) -> list[Problem]:
    return [
        Code.REVIEW_CHANGED.problem(
            f"Its {each.title} has changed since the last verdict: {each.path}.", str(review.path)
        )
        for each in sources.changed_from(review.sources)
    ]


def lapses(review: ReviewFile, adjudication: Adjudication) -> list[Problem]:
    number = len(adjudication.lapsed())
    message = (
        f"{counted(number, 'verdict')} no longer {'applies' if number == 1 else 'apply'} to these files. "
        "Such verdicts are kept, and `offkey review show` lists them."
    )
    return [Code.LAPSED.problem(message, str(review.path))] if number else []


def _other_options(review: ReviewFile, evaluation: Evaluation) -> list[Problem]:
    """They are the likeliest reason why verdicts on the same files do not apply."""
    flags = [
        option.flag
        for option in CAMPAIGNS[evaluation.task].options
        if option.kind != "path"
        and option.parse(review.sources.options.get(option.name)) != evaluation.options[option.name]
    ]
    message = f"The review was made with another setting of {listed(flags)}, which `offkey review show` goes by."
    return [Code.REVIEW_CHANGED.problem(message, str(review.path))] if flags else []


def refuse_among(review: Path, sources: Sources) -> None:
    if sources.is_among:
        message = "This is a review among annotators, with no key. It takes accept, settle, disputes, show and export."
        raise OffkeyError(message, str(review))


def _surroundings(review: Path) -> list[Path]:
    return [*review.resolve().parents[:2], Path.cwd()]


def overridden(before: Inputs, given: Inputs) -> Inputs:
    changed = {name: value for name, value in given._asdict().items() if value}
    changed["options"] = {**before.options, **given.options}
    # A file that is named anew may be in another format.
    changed["run_formats"] = {
        **{path: name for path, name in before.run_formats.items() if path not in given.runs},
        **given.run_formats,
    }
    if given.key:
        changed["key_format"] = given.key_format
    return before._replace(**changed)


def _own_runs(review: ReviewFile, evaluation: Evaluation, progress: Progress) -> list[ScoredRun]:
    given = {Path(path).resolve() for path in evaluation.inputs.paths}
    sources = review.sources.found_near(_surroundings(review.path))
    missing = sources.missing()
    runs = [each for each in sources.inputs if each.role == RUN and each.path not in given and each not in missing]
    if not runs:
        return []
    rest = [each for each in sources.inputs if each.role not in (KEY, RUN) and each not in missing]
    # They are read in the review's own way, as they may count offsets in another than the runs at hand.
    inputs = sources._replace(inputs=(*runs, *rest)).to_load()
    inputs = inputs._replace(key=evaluation.inputs.key, key_format=evaluation.inputs.key_format)
    try:
        loaded = load(inputs, progress).runs
    except OffkeyError:
        return []
    return [run.but(key=evaluation.key) for run in loaded]
