"""From inputs to an Evaluation: recognise the task, read, and choose what to score."""

import gc
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from offkey.files.source import open_source
from offkey.files.text import check_encoding
from offkey.model import (
    Evaluation,
    Inputs,
    OffkeyError,
    Option,
    Options,
    Problem,
    Progress,
    ScoredRun,
    Side,
    no_progress,
)
from offkey.model.version import __version__
from offkey.tasks.coverage import choose_units
from offkey.tasks.naming import distinct_names
from offkey.tasks.presuming import with_presumptions_checked
from offkey.tasks.registry import recognise, task_named
from offkey.tasks.swapping import swap_warning
from offkey.tasks.task import Reading, Request, Task
from offkey.tasks.unjudged import Unjudged


def evaluate(
    key: Any,
    *runs: Any,
    task: str | None = None,
    text: Any = None,
    measure: str | None = None,
    documents: str | Iterable[str] = (),
    encoding: str | None = None,
    **options: Any,
) -> Evaluation:
    """Score runs against a key.

    Each is the path of a file, folder or archive. The keywords are the options of `offkey score`, with `_` for `-`;
    one that Python reserves takes a final `_`. Raises OffkeyError when nothing can be scored. Lesser faults are in
    the result's `problems`.
    """
    units = Option("documents", "texts", "").parse(documents)
    named = {name.removesuffix("_"): value for name, value in options.items()}
    evaluation = load(Inputs(key, runs, text, task, measure, units, encoding, named))

    @cache
    def offset_problems() -> list[Problem]:
        from offkey.offsets.checking import with_offsets_checked

        return with_offsets_checked(evaluation).problems

    return replace(evaluation, further_problems=offset_problems)


def load(inputs: Inputs, progress: Progress = no_progress) -> Evaluation:
    task, request = prepare(inputs, progress)
    with collector_paused():
        return assemble(task, inputs, request, task.read(request))


def with_lone_input_placed(inputs: Inputs) -> Inputs:
    """One input given by itself is the key if it holds both sides, and otherwise a run with no key."""
    if inputs.key is None or inputs.runs:
        return inputs
    as_run = inputs._replace(key=None, runs=(inputs.key,))
    task, request = prepare(as_run)
    return inputs if task.holds_both_sides(request.runs[0]) else as_run


def prepare(inputs: Inputs, progress: Progress = no_progress) -> tuple[Task, Request]:
    """Open the inputs and settle the task and its options, without reading the annotations."""
    if inputs.encoding:
        check_encoding(inputs.encoding)
    has_key = inputs.key is not None
    given = [inputs.key] * has_key + list(inputs.runs)
    if not given:
        raise OffkeyError("Give a key and a run.")
    names = distinct_names(given, ["key"] * has_key + ["run"] * len(inputs.runs))
    sources = [open_source(each, name, inputs.encoding) for each, name in zip(given, names, strict=True)]
    task = task_named(inputs.task) if inputs.task else recognise(sources)
    key = sources[0] if has_key else None
    if key and not inputs.runs and not task.holds_both_sides(key):
        raise OffkeyError("This holds only one side. Give a run after the key.", key.label)
    text = None if inputs.text is None else open_source(inputs.text, "text", inputs.encoding)
    return task, Request(key, sources[has_key:], text, _options(task, inputs.options), inputs.encoding, progress)


def assemble(task: Task, inputs: Inputs, request: Request, reading: Reading) -> Evaluation:
    options, files = request.options, [file for source in request.sources for file in source.files]
    key = reading.key and with_presumptions_checked(reading.key, files)
    rules = reading.rules if key else Unjudged(reading.rules)
    measure = rules.measure(inputs.measure) if inputs.measure and key else rules.measures[0]
    runs = []
    for side in (with_presumptions_checked(each, files) for each in reading.runs):
        units, problems = choose_units(key or side, side, rules, inputs.documents)
        covered = replace(side, problems=[*side.problems, *(swap_warning(key, side) if key else ()), *problems])
        runs.append(ScoredRun(key or Side("", {}), covered, rules, measure, units, reading.documents))
    settings = {"task": task.name, "measure": measure.name, **options, "documents": inputs.documents}
    signature = _signature(task, {**settings, "encoding": inputs.encoding, "version": __version__})
    return Evaluation(task.name, inputs, options, signature, key, runs, reading.documents, rules)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Reading and judging make millions of objects and no garbage, and the collector would double their time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _options(task: Task, given: Mapping[str, Any]) -> Options:
    if unknown := sorted(given.keys() - {option.name for option in task.options}):
        flags = ", ".join(option.flag for option in task.options) or "none"
        raise OffkeyError(f"--{unknown[0].replace('_', '-')} is not an option of {task.title}. Its options: {flags}.")
    return {option.name: option.parse(given.get(option.name)) for option in task.options}


def _signature(task: Task, settings: Mapping[str, Any]) -> str:
    paths = {option.name for option in task.options if option.kind == "path"}
    parts = []
    for name, value in settings.items():
        if value is None or value is False or value == ():
            continue
        if isinstance(value, tuple):
            value = ",".join(value)
        parts.append(f"{name}:{'yes' if value is True else Path(value).name if name in paths else value}")
    return "|".join(parts)
