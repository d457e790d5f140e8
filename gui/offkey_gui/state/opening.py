"""Opening inputs, in the background: a first look at a few documents of very many, and the whole."""

import os
import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from offkey.analysis.runs.thresholds import has_confidences
from offkey.campaigns.loading import load, with_lone_input_placed
from offkey.corpus.request import Plan
from offkey.files.reviews import is_requests
from offkey.files.source import crowds_in
from offkey.model import Cancelled, Evaluation, Inputs, OffkeyError, Progress, ScoredRun, no_progress
from offkey.model.workers import workers_named
from offkey_gui.state.filtering import EVERYTHING, Filter
from offkey_gui.state.listing import Listing, browsed
from offkey_gui.state.view import View
from offkey_gui.state.watching import stamp_of

_LOOKED_AT = 20


class Choice(NamedTuple):
    """What was on screen, and should be again."""

    run: ScoredRun | None
    measure: str | None
    """None for the headline's."""
    filter: Filter | None


class Opened(NamedTuple):
    evaluation: Evaluation
    view: View
    stamp: int = 0


class HeadStart:
    """Reading that begins before there is a window to ask for it."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self._progress: Progress = no_progress
        self._outcome: Opened | Exception | None = None
        self._thread = threading.Thread(target=self._read, daemon=True)
        self._thread.start()

    def result(self, progress: Progress) -> Opened:
        self._progress = progress
        self._thread.join()
        if not isinstance(self._outcome, Opened):
            raise self._outcome or Cancelled()
        return self._outcome

    def _read(self) -> None:
        try:
            self._outcome = afresh(self.inputs, lambda doing, done, steps: self._progress(doing, done, steps))
        except Exception as error:
            self._outcome = error


def afresh(inputs: Inputs, progress: Progress) -> Opened:
    choice = Choice(None, None, None)
    return first_look(inputs, (), choice, progress) or whole(inputs, choice, None, progress)


def whole(inputs: Inputs, choice: Choice, earlier: Any, progress: Progress) -> Opened:
    """`earlier` is the survey of what was open before."""
    stamp = stamp_of(inputs)
    plan = Plan(workers_named(), browsed, keeps_survey=True, earlier=earlier)
    if _has_requests(inputs):
        from offkey.review.hearing import load_with_requests

        evaluation = load_with_requests(inputs, progress, plan)
    else:
        evaluation = load(with_lone_input_placed(inputs), progress, plan)
    return Opened(evaluation, _view(evaluation, choice, progress), stamp)


def first_look(inputs: Inputs, wanted: Sequence[str], choice: Choice, progress: Progress) -> Opened | None:
    """At a few documents, from the one that is wanted or from the first.

    None where the key has not a file or a folder for each of very many, or where anything is amiss. Reading the whole
    then says what.
    """
    if not (isinstance(inputs.key, str | os.PathLike) and inputs.runs) or inputs.documents or _has_requests(inputs):
        return None
    entries = crowds_in(os.fspath(inputs.key))
    try:
        # Only reading some shows what an entry's name has after its document's.
        evaluation = _look(inputs, [entry.partition(".")[0] for entry in entries[:2]], progress) if entries else None
        names = _names(entries, evaluation.runs[0].units) if evaluation else []
        if not names:
            return None
        start = next((names.index(name) for name in wanted if name in names), 0)
        evaluation = _look(inputs, names[start : start + _LOOKED_AT], progress)
    except OffkeyError:
        return None
    read = set(evaluation.runs[0].units)
    evaluation = replace(evaluation, pending=[name for name in names if name not in read])
    return Opened(evaluation, _view(evaluation, choice, progress)) if evaluation.pending else None


def _look(inputs: Inputs, names: Sequence[str], progress: Progress) -> Evaluation:
    return load(inputs, progress, Plan(only=frozenset(names)))


def _names(entries: Sequence[str], known: Sequence[str]) -> list[str]:
    endings = (entry[len(unit) :] for entry in entries[:2] for unit in known if f"{entry}.".startswith(f"{unit}."))
    ending = next(endings, None)
    return [] if ending is None else [entry.removesuffix(ending) for entry in entries if entry.endswith(ending)]


def _has_requests(inputs: Inputs) -> bool:
    return bool(inputs.requests) or any(map(is_requests, inputs.runs))


def _view(evaluation: Evaluation, choice: Choice, progress: Progress) -> View:
    runs = [*filter(None, [evaluation.hearing]), *evaluation.runs]
    run = next((run for run in runs if choice.run and run.name == choice.run.name), runs[0])
    if any(each.name == choice.measure != run.measure.name for each in run.rules.measures):
        run = run.but(measure=choice.measure)
    # Asked here so that the answers are known, since the window needs them before it draws.
    any(map(has_confidences, evaluation.runs))
    chosen = choice.filter._replace(shortlist=None) if choice.filter else Filter()
    return View.of(Listing(run, progress), chosen if evaluation.key else chosen._replace(outcomes=EVERYTHING), progress)
