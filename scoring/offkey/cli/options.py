"""The options that commands share, and those that tasks declare."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from offkey.cli.printing import progress_line
from offkey.files.source import file_at
from offkey.files.text import split_lines
from offkey.model import Evaluation, Inputs, Option
from offkey.tasks.loading import load
from offkey.tasks.registry import all_options, all_tasks
from offkey.tasks.task import Task

Command = TypeVar("Command", bound=Callable[..., Any])

_TASK_OPTION = "task_option_"

format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "json", "tsv"], case_sensitive=False),
    default="table",
    help="How to print the results.",
)


def input_options(command: Command) -> Command:
    """Add the options that say how to read and score. The command passes them on to `inputs_from` as keywords."""
    shared = [
        click.option("--task", metavar="NAME", help=f"One of {', '.join(all_tasks())}. Else recognised from content."),
        click.option("--text", metavar="PATH", help="The source texts. Else found beside the key."),
        click.option("--measure", metavar="NAME", help="The measure for the headline and the judgments."),
        click.option(
            "--documents",
            metavar="LIST",
            help="Score only these: names joined by commas, a file of names, or `run` for those that the run covers.",
        ),
        click.option("--encoding", metavar="NAME", help="Else UTF-8, UTF-16 or Windows-1252, as the bytes show."),
    ]
    for option in reversed([*shared, *map(_task_option, all_options().values())]):
        command = option(command)
    return command


def inputs_from(key: str | None, runs: Sequence[str], given: Mapping[str, Any]) -> Inputs:
    options = {
        name.removeprefix(_TASK_OPTION): ",".join(value) if isinstance(value, tuple) else value
        for name, value in given.items()
        if name.startswith(_TASK_OPTION) and value
    }
    documents = _documents(given["documents"] or "")
    return Inputs(
        key, tuple(runs), given["text"], given["task"], given["measure"], documents, given["encoding"], options
    )


def load_with_progress(inputs: Inputs) -> Evaluation:
    with progress_line() as progress:
        evaluation = load(inputs, progress)
    # A cycle leaves it to the collector, which the script never runs: freeing it would add an eighth to the time.
    cycle: list[object] = [evaluation]
    cycle.append(cycle)
    return evaluation


def _documents(given: str) -> tuple[str, ...]:
    is_file = given != "run" and len(given) < 250 and Path(given).is_file()
    names = split_lines(file_at(given).text()) if is_file else given.split(",")
    return tuple(filter(None, map(str.strip, names)))


def _task_option(declared: Sequence[tuple[Task, Option]]) -> Callable[[Command], Command]:
    """Values stay as typed until the task is known, as tasks may give one name different meanings."""
    option = declared[0][1]
    tasks_by_help: dict[str, list[str]] = {}
    for task, each in declared:
        default = "" if each.default in (None, False, ()) else f" Default: {each.default}."
        tasks_by_help.setdefault(each.help + default, []).append(task.name)
    return click.option(
        option.flag,
        _TASK_OPTION + option.name,
        # With False rather than None, Click makes the value optional and takes -100 for another option.
        is_flag=option.kind == "flag" or None,
        multiple=option.kind == "texts",
        metavar="|".join(option.choices) or {"texts": "LIST"}.get(option.kind, option.kind.upper()),
        help=" ".join(f"[{', '.join(names)}] {text}" for text, names in tasks_by_help.items()),
    )
