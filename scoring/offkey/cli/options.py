"""The options that commands share, and those that tasks declare."""

import os
from collections.abc import Callable, Mapping, Sequence
from glob import glob
from pathlib import Path
from typing import Any, TypeVar

import click

from offkey.cli.helping import show_help
from offkey.cli.printing import progress_line
from offkey.files.reviews import is_review
from offkey.files.source import file_at
from offkey.files.text import split_lines
from offkey.model import Evaluation, Inputs, OffkeyError, Option
from offkey.tasks.loading import load
from offkey.tasks.registry import all_options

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
        click.option("--task", metavar="NAME", is_eager=True, help="The campaign. Else recognised from content."),
        click.option("--text", metavar="PATH", help="The source texts. Else found beside the key."),
        click.option("--measure", metavar="NAME", help="The measure for the headline and the judgments."),
        click.option(
            "--documents",
            metavar="LIST",
            help="Score only these: names joined by commas, a file of names, or `run` for those that the run covers.",
        ),
        click.option("--encoding", metavar="NAME", help="That of the files that are not Unicode."),
        click.help_option("-h", "--help", is_eager=False, callback=show_help),
    ]
    for option in reversed([*shared, *(_task_option(declared[0][1]) for declared in all_options().values())]):
        command = option(command)
    return command


def with_wildcards_expanded(context: object, parameter: object, paths: Sequence[str]) -> tuple[str, ...]:
    """Windows' shells leave this to the program. Click's way would also expand the `*` of `--measure *`."""
    matches = ([] if os.path.lexists(path) else sorted(glob(path)) for path in paths)  # noqa: PTH207
    return tuple(found for path, own in zip(paths, matches, strict=True) for found in own or [path])


def inputs_from(key: str | None, runs: Sequence[str], given: Mapping[str, Any]) -> Inputs:
    if key is not None:
        key, *runs = with_wildcards_expanded(None, None, [key, *runs])
    options = {
        name.removeprefix(_TASK_OPTION): ",".join(value) if isinstance(value, tuple) else value
        for name, value in given.items()
        if name.startswith(_TASK_OPTION) and value
    }
    documents = _documents(given["documents"] or "", given["encoding"])
    return Inputs(
        key, tuple(runs), given["text"], given["task"], given["measure"], documents, given["encoding"], options
    )


def load_with_progress(inputs: Inputs, review: str | None = None) -> Evaluation:
    """With a glance at the offsets, since wrong ones make any other result meaningless."""
    from offkey.offsets.checking import with_offsets_checked

    if review:
        from offkey.review.opening import read_as_reviewed

        inputs = read_as_reviewed(inputs, review)
    if review := next(filter(is_review, inputs.paths), None):
        message = "This is a review, not a key or a run. `offkey review show` gives its scores, and `view` opens it."
        raise OffkeyError(message, review)
    with progress_line() as progress:
        evaluation = with_offsets_checked(load(inputs, progress))
    # A cycle leaves it to the collector, which the script never runs: freeing it would add an eighth to the time.
    cycle: list[object] = [evaluation]
    cycle.append(cycle)
    return evaluation


def _documents(given: str, encoding: str | None) -> tuple[str, ...]:
    is_file = given != "run" and len(given) < 250 and Path(given).is_file()
    names = split_lines(file_at(given, encoding).text()) if is_file else given.split(",")
    return tuple(filter(None, map(str.strip, names)))


def _task_option(option: Option) -> Callable[[Command], Command]:
    """Values stay as typed until the task is known, as tasks may give one name different meanings."""
    return click.option(
        option.flag,
        _TASK_OPTION + option.name,
        # With False rather than None, Click makes the value optional and takes -100 for another option.
        is_flag=option.kind == "flag" or None,
        multiple=option.kind == "texts",
        hidden=True,
    )
