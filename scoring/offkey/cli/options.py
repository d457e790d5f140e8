"""The options that commands share, and those that campaigns declare."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from glob import glob
from typing import Any, TypeVar

import click

from offkey.campaigns.campaign import Campaign
from offkey.campaigns.loading import load
from offkey.campaigns.registry import CAMPAIGNS
from offkey.cli.helping import show_help
from offkey.cli.printing import progress_line
from offkey.corpus.request import Plan
from offkey.files.reviews import is_review
from offkey.files.sheets import FORMATS
from offkey.model import Evaluation, Inputs, OffkeyError, Option, Progress
from offkey.model.scoring import Digest
from offkey.model.workers import workers_named

Command = TypeVar("Command", bound=Callable[..., Any])

_TASK_OPTION = "task_option_"


def formats_option(*names: str) -> Callable[[Command], Command]:
    choice = click.Choice(names, case_sensitive=False)
    return click.option("--format", "output_format", type=choice, default="table", help="How to print the results.")


def format_option(command: Command) -> Command:
    return formats_option("table", "json", "tsv")(command)


def sheet_format_option(command: Command) -> Command:
    return formats_option("table", "json", *FORMATS)(command)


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
        click.option("--key-format", metavar="NAME", help="The key's format. Else recognised from content."),
        click.option(
            "--run-format", metavar="NAME", help="The same for the runs, or for an input that is given alone."
        ),
        click.help_option("-h", "--help", is_eager=False, callback=show_help),
    ]
    for option in reversed([*shared, *map(_task_option, _distinct_options([*CAMPAIGNS.ours()]))]):
        command = option(command)
    return command


def add_installed_options(command: click.Command) -> None:
    """Those of the campaigns that other packages add."""
    known = {flag for parameter in command.params for flag in parameter.opts}
    for option in _distinct_options(CAMPAIGNS.installed()) if "--task" in known else ():
        if option.flag not in known:
            _task_option(option)(command)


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
    inputs = Inputs(
        key,
        tuple(runs),
        given["text"],
        task=given["task"],
        measure=given["measure"],
        documents=Option("documents", "texts", "").parse(given["documents"]),
        encoding=given["encoding"],
        options=options,
        key_format=given["key_format"],
    )
    # With no run, the one input is both sides or will be placed as a run.
    return (
        inputs._replace(run_formats=dict.fromkeys(runs or inputs.paths[:1], given["run_format"]))
        if given["run_format"]
        else inputs
    )


def team_from(paths: Sequence[str], given: Mapping[str, Any]) -> Inputs:
    inputs = inputs_from(None, [], given)._replace(team=tuple(paths))
    return inputs._replace(key_format=given["key_format"] or given["run_format"])


def load_with_progress(
    inputs: Inputs,
    review: str | None = None,
    loader: Callable[[Inputs, Progress, Plan], Evaluation] = load,
    digests: Sequence[Digest[Any]] = (),
) -> Evaluation:
    """With a glance at the offsets, since wrong ones make any other result meaningless.

    `digests` are what the command will ask of every unit.
    """
    from offkey.offsets.checking import GLANCE, with_offsets_checked

    if review:
        from offkey.review.opening import read_as_reviewed

        inputs = read_as_reviewed(inputs, review)
    if review := next(filter(is_review, inputs.paths), None):
        message = "This is a review, not a key or a run. `offkey review show` gives its scores, and `view` opens it."
        raise OffkeyError(message, review)
    with progress_line() as progress:
        evaluation = with_offsets_checked(
            loader(inputs, progress, Plan(workers_named(), lambda: [*digests, GLANCE])), progress
        )
        for run in evaluation.runs if digests else ():
            run.prepare(digests, progress, f"Scoring {run.name}")
    # A cycle leaves it to the collector, which the script never runs: freeing it would add an eighth to the time.
    cycle: list[object] = [evaluation]
    cycle.append(cycle)
    return evaluation


def load_one_run(key: str, run: str | None, given: Mapping[str, Any], *digests: Digest[Any]) -> Evaluation:
    return load_with_progress(inputs_from(key, [run] if run else [], given), digests=digests)


def _distinct_options(campaigns: Sequence[Campaign]) -> Iterable[Option]:
    return {option.name: option for campaign in reversed(campaigns) for option in campaign.options}.values()


def _task_option(option: Option) -> Callable[[Command], Command]:
    """Values stay as typed until the campaign is known, as campaigns may give one name different meanings."""
    return click.option(
        option.flag,
        _TASK_OPTION + option.name,
        # With False rather than None, Click makes the value optional and takes -100 for another option.
        is_flag=option.kind == "flag" or None,
        multiple=option.kind == "texts",
        hidden=True,
    )
