"""How well annotators agree, pair by pair: one is scored against the other as a run is against a key."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from offkey.campaigns.campaign import Campaign
from offkey.campaigns.loading import assemble, collector_paused, prepare
from offkey.corpus.coverage import RUN_ONLY, named_units
from offkey.corpus.request import ANNOTATORS, NothingShared
from offkey.files.source import Source, open_source
from offkey.formats.registry import FORMATS, rating
from offkey.model import Code, Evaluation, Inputs, Measure, OffkeyError, Problem, Progress, Row, no_progress
from offkey.model.scoring import counts_by_label
from offkey.model.wording import amount, counted, listed

MOST_ANNOTATORS = 40


class Pair(NamedTuple):
    first: str
    """In the place of the key."""
    second: str
    inputs: Inputs
    """Opens the two as key and run."""
    documents: int
    overall: Row
    by_label: Mapping[str, Row]


def figures(row: Row) -> list[str]:
    """How many annotations each made, on how many they agree, and F1."""
    return [*map(amount, (row.counts.key, row.counts.run, row.counts.tp)), f"{row.f1:.3f}"]


class Agreement(NamedTuple):
    task: str
    measure: Measure
    measures: Sequence[Measure]
    """Those that could have been chosen."""
    pairs: Sequence[Pair]
    problems: Sequence[Problem]


def measure_agreement(paths: Sequence[str], settings: Inputs, progress: Progress = no_progress) -> Agreement:
    """`paths` has a file or folder for each annotator, or one folder that holds them all.

    Of `settings`, all but the key and the runs apply to every pair.
    """
    candidates, problems = _pairings(paths, settings)
    pairs, last = [], None
    for done, inputs in enumerate(candidates):
        progress("Comparing annotators", done, len(candidates))
        with suppress(NothingShared), collector_paused():
            last = _evaluate(inputs, problems)
            pairs.append(_pair(last))
    if last is None:
        raise OffkeyError("No two annotators have a document in common.", paths[0] if len(paths) == 1 else "")
    if apart := len(candidates) - len(pairs):
        message = f"Left out for having no document in common: {apart:,} of {counted(len(candidates), 'pair')}."
        problems.append(Code.NOT_SHARED.problem(message))
    return Agreement(last.task, last.runs[0].measure, last.rules.measures, pairs, list(dict.fromkeys(problems)))


def among_annotators(inputs: Inputs) -> tuple[list[str], Inputs]:
    """The paths and settings that take a key and its runs for annotators, or a pair's whole project."""
    paths = list(dict.fromkeys(inputs._replace(text=None).paths))
    options = {name: value for name, value in inputs.options.items() if name != ANNOTATORS.name}
    documents = () if len(paths) == 1 else inputs.documents
    return paths, inputs._replace(key=None, runs=(), documents=documents, options=options)


def annotators_in_project(inputs: Inputs) -> Sequence[str]:
    """The names in a folder that was opened alone, if its campaign can tell them."""
    task, request = prepare(inputs._replace(key=None, runs=(inputs.paths[0],)))
    return task.annotators(request.runs[0], request.options)[0] if task.annotators else ()


def _pairings(paths: Sequence[str], settings: Inputs) -> tuple[list[Inputs], list[Problem]]:
    if len(paths) == 1:
        folder = paths[0]
        task, request = prepare(settings._replace(key=None, runs=(folder,)))
        settings = settings._replace(task=task.name)
        if task.annotators:
            names, problems = task.annotators(request.runs[0], request.options)
            names = request.options[ANNOTATORS.name] or names
            if len(names) > 1:
                both = settings._replace(key=folder, runs=(folder,))
                options = ({**settings.options, ANNOTATORS.name: pair} for pair in _pairs_of(names))
                return [both._replace(options=each) for each in options], list(problems)
        paths = _annotators_in(request.runs[0], task)
        settings = settings._replace(text=settings.text or _texts_in(request.runs[0]))
    pairs = (settings._replace(key=first, runs=(second,)) for first, second in _pairs_of(paths))
    return [each.with_run_format(settings.key_format) for each in pairs], []


def _pairs_of(annotators: Sequence[str]) -> list[tuple[str, str]]:
    if len(annotators) > MOST_ANNOTATORS:
        raise OffkeyError(
            f"That makes {len(annotators):,} annotators, and the limit is {MOST_ANNOTATORS}. "
            "Give a file or a folder for each annotator, not for each document."
        )
    return list(combinations(annotators, 2))


def _annotators_in(source: Source, task: Campaign) -> list[str]:
    """Each file or folder directly inside that holds annotations."""
    found, formats = [], [each for each in FORMATS.ours() if each.campaign == task.name or each.name in task.formats]
    if source.path and source.path.is_dir():
        entries = (file.label if len(file.parts) == 1 else str(source.path / file.parts[0]) for file in source.files)
        found = [entry for entry in dict.fromkeys(entries) if any(rating(open_source(entry), each) for each in formats)]
    if len(found) < 2:
        raise OffkeyError(
            "It holds the work of fewer than two annotators. Give a file or a folder for each.", source.label
        )
    return found


def _texts_in(source: Source) -> str | None:
    return source.label if any(file.suffix == ".txt" for file in source.files) else None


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


def _pair(evaluation: Evaluation) -> Pair:
    run = evaluation.runs[0]
    counts = sorted(counts_by_label(run.judgments()).items())
    by_label = {label: run.measure.row(own, label) for label, own in counts if own.key or own.run}
    return Pair(run.key.name, run.name, evaluation.inputs, len(run.units), run.headline, by_label)
