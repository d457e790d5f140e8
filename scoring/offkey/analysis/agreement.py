"""How well annotators agree, pair by pair: one is scored against the other as a run is against a key."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from offkey.files.source import Source, open_source
from offkey.model import Inputs, OffkeyError, Problem, Progress, Row, Severity, no_progress
from offkey.model.rules import counts_by_label
from offkey.model.wording import counted, listed
from offkey.tasks.annotators import ANNOTATORS, NamesAnnotators, NothingShared
from offkey.tasks.coverage import RUN_ONLY
from offkey.tasks.loading import assemble, collector_paused, prepare
from offkey.tasks.task import Task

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


class Agreement(NamedTuple):
    task: str
    measure: str
    """Its title."""
    pairs: Sequence[Pair]
    problems: Sequence[Problem]


def measure_agreement(paths: Sequence[str], settings: Inputs, progress: Progress = no_progress) -> Agreement:
    """`paths` has a file or folder for each annotator, or one folder that holds them all.

    Of `settings`, all but the key and the runs apply to every pair.
    """
    candidates, problems = _pairings(paths, settings)
    pairs, task, measure = [], "", ""
    for done, inputs in enumerate(candidates):
        progress("Comparing annotators", done, len(candidates))
        try:
            with collector_paused():
                pair, task, measure = _compare(inputs, problems)
            pairs.append(pair)
        except NothingShared as error:
            problems.append(error.problem._replace(severity=Severity.NOTE))
    if not pairs:
        raise OffkeyError("No two annotators have a document in common.", paths[0] if len(paths) == 1 else "")
    return Agreement(task, measure, pairs, list(dict.fromkeys(problems)))


def project_of(inputs: Inputs) -> str | None:
    """The folder of annotators' files that these inputs open a pair from, if they do."""
    return str(inputs.key) if inputs.options.get(ANNOTATORS.name) and inputs.runs == (inputs.key,) else None


def _pairings(paths: Sequence[str], settings: Inputs) -> tuple[list[Inputs], list[Problem]]:
    if len(paths) == 1:
        folder = paths[0]
        task, request = prepare(settings._replace(key=None, runs=(folder,)))
        settings = settings._replace(task=task.name)
        if isinstance(task, NamesAnnotators):
            names, problems = task.annotators(request.runs[0], request.options)
            names = request.options[ANNOTATORS.name] or names
            if len(names) > 1:
                both = settings._replace(key=folder, runs=(folder,))
                options = ({**settings.options, ANNOTATORS.name: pair} for pair in _pairs_of(names))
                return [both._replace(options=each) for each in options], list(problems)
        paths = _annotators_in(request.runs[0], task)
        settings = settings._replace(text=settings.text or _texts_in(request.runs[0]))
    return [settings._replace(key=first, runs=(second,)) for first, second in _pairs_of(paths)], []


def _pairs_of(annotators: Sequence[str]) -> list[tuple[str, str]]:
    if len(annotators) > MOST_ANNOTATORS:
        raise OffkeyError(
            f"That makes {len(annotators):,} annotators, and the limit is {MOST_ANNOTATORS}. "
            "Give a file or a folder for each annotator, not for each document."
        )
    return list(combinations(annotators, 2))


def _annotators_in(source: Source, task: Task) -> list[str]:
    """Each file or folder directly inside that holds annotations."""
    found = []
    if source.path and source.path.is_dir():
        entries = (file.label if len(file.parts) == 1 else str(source.path / file.parts[0]) for file in source.files)
        found = [entry for entry in dict.fromkeys(entries) if task.recognise(open_source(entry))]
    if len(found) < 2:
        raise OffkeyError(
            "It holds the work of fewer than two annotators. Give a file or a folder for each.", source.label
        )
    return found


def _texts_in(source: Source) -> str | None:
    return source.label if any(file.suffix == ".txt" for file in source.files) else None


def _compare(inputs: Inputs, problems: list[Problem]) -> tuple[Pair, str, str]:
    task, request = prepare(inputs)
    reading = task.read(request)
    if reading.key is None or len(reading.runs) != 1:
        raise OffkeyError("Each annotator's file must hold one set of annotations.", str(inputs.key))
    first, second = reading.key, reading.runs[0]
    problems += [*first.problems, *second.problems]
    wanted = first.units if inputs.documents in ((), RUN_ONLY) else set(inputs.documents)
    shared = [unit for unit in first.units if unit in second.units and unit in wanted]
    if not shared:
        raise NothingShared(f"{first.name} and {second.name} have no document in common.")
    apart = sorted(first.units.keys() ^ second.units.keys())
    if inputs.documents:
        inputs = inputs._replace(documents=tuple(shared))
    elif apart:
        # A folder shows which documents its annotator did. A table cannot tell undone from done with nothing found.
        are_tables = all(source.is_file for source in request.sources)
        effect = (
            "Their annotations count as disagreements; --documents can leave them out"
            if are_tables
            else "They are left out"
        )
        which = f"{counted(len(apart), 'document')}: {listed(apart)}"
        problems.append(Problem(Severity.NOTE, f"Only one of {first.name} and {second.name} has {which}. {effect}."))
        inputs = inputs if are_tables else inputs._replace(documents=tuple(shared))
    run = assemble(task, inputs, request.options, reading).runs[0]
    by_label = {
        label: run.measure.row(counts, label) for label, counts in sorted(counts_by_label(run.judgments()).items())
    }
    return Pair(first.name, second.name, inputs, len(run.units), run.headline, by_label), task.name, run.measure.title
