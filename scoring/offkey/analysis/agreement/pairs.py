"""One annotator scored against another, by a campaign's own measure, as a run is against a key."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from offkey.analysis.agreement.figures import Figure
from offkey.campaigns.campaign import Campaign
from offkey.campaigns.loading import assemble, collector_paused, prepare
from offkey.corpus.coverage import RUN_ONLY, named_units
from offkey.corpus.request import NothingShared, Request
from offkey.corpus.team import check_size, parts_of
from offkey.model import Code, Evaluation, Inputs, OffkeyError, Problem, Progress, Row, ScoredRun
from offkey.model.rules import counts_by_label
from offkey.model.wording import counted, listed


class Pair(NamedTuple):
    first: str
    """In the place of the key."""
    second: str
    inputs: Inputs | None
    """Opens the two as key and run."""
    documents: int
    overall: Row
    by_label: Mapping[str, Row]
    f1: Figure = Figure(None)
    overlap_f1: Figure = Figure(None)
    kappa: Figure = Figure(None)
    kappa_by_label: Mapping[str, float | None] = {}


def pair_of(run: ScoredRun, inputs: Inputs | None) -> Pair:
    counts = sorted(counts_by_label(run.judgments()).items())
    by_label = {label: run.measure.row(own, label) for label, own in counts if own.key or own.run}
    f1 = Figure(run.headline.f1 if run.headline.counts.key + run.headline.counts.run else None)
    return Pair(run.key.name, run.name, inputs, len(run.units), run.headline, by_label, f1)


def scored_in_turn(
    campaign: Campaign, request: Request, inputs: Inputs, problems: list[Problem], progress: Progress
) -> list[Evaluation]:
    """For a campaign that reads a key otherwise than a run, and so must read each pair afresh."""
    paths, whole = list(inputs.team), request.runs[0]
    if len(paths) == 1:
        parts = parts_of(whole, campaign.formats) if whole.path and whole.path.is_dir() else []
        paths = [part.label for part in parts]
        has_texts = any(file.suffix == ".txt" for file in whole.files)
        inputs = inputs._replace(text=inputs.text or (whole.label if has_texts else None))
    check_size(paths, whole.label)
    pairs, evaluations = list(combinations(paths, 2)), []
    for done, (first, second) in enumerate(pairs):
        progress("Comparing annotators", done, len(pairs))
        both = inputs._replace(key=first, runs=(second,), team=(), task=campaign.name)
        with suppress(NothingShared), collector_paused():
            evaluations.append(_evaluate(both.with_run_format(inputs.key_format), problems))
    problems += apart(len(evaluations), len(pairs), inputs.team)
    return evaluations


def apart(compared: int, pairs: int, paths: Sequence[str]) -> list[Problem]:
    if not compared:
        raise OffkeyError("No two annotators have a document in common.", paths[0] if len(paths) == 1 else "")
    message = f"Left out for having no document in common: {pairs - compared:,} of {counted(pairs, 'pair')}."
    return [Code.NOT_SHARED.problem(message)] if compared < pairs else []


def _evaluate(inputs: Inputs, problems: list[Problem]) -> Evaluation:
    """Of the documents that both annotators did. What is wrong with their files is added to `problems`."""
    task, request = prepare(inputs)
    reading = task.read(request)
    if reading.key is None or len(reading.runs) != 1:
        raise OffkeyError("Each annotator's file must hold one set of annotations.", str(inputs.key))
    first, second = reading.key, reading.runs[0]
    problems += [*first.problems, *second.problems]
    inputs = inputs._replace(documents=named_units(inputs, first.units))
    wanted = first.units if inputs.documents in ((), RUN_ONLY) else set(inputs.documents)
    shared = tuple(unit for unit in first.units if unit in second.units and unit in wanted)
    if not shared:
        raise NothingShared(f"{first.name} and {second.name} have no document in common.")
    if inputs.documents:
        inputs = inputs._replace(documents=shared)
    elif apart := sorted(first.units.keys() ^ second.units.keys()):
        # A folder shows which documents its annotator did. A table cannot tell undone from done with nothing found.
        effect = "Their annotations count as disagreements; --documents can leave them out"
        if not all(source.is_file for source in request.sources):
            inputs, effect = inputs._replace(documents=shared), "They are left out"
        which = f"{counted(len(apart), 'document')}: {listed(apart)}"
        problems.append(Code.NOT_SHARED.problem(f"Only one of {first.name} and {second.name} has {which}. {effect}."))
    return assemble(task, inputs, request, reading)
