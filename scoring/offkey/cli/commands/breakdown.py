"""`offkey breakdown`."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from offkey.analysis.aspects import aspect_named, read_metadata
from offkey.analysis.breakdowns import Breakdown, break_down, breakdown_record, breakdown_sheet
from offkey.cli.options import Command, input_options, load_one_run, sheet_format_option
from offkey.cli.printing import print_json, print_line, print_paragraph, print_sheet, progress_line, report_briefly
from offkey.files.source import open_source
from offkey.model import Evaluation
from offkey.model.records import problem_record


def breakdown_options(command: Command) -> Command:
    """The command passes them on to `breakdowns_from` as keywords."""
    by = click.option(
        "--by",
        metavar="WHAT",
        multiple=True,
        help="label, length, position, confidence, seen:FILE, property:NAME, name:PATTERN or a column of the metadata. "
        "May be repeated.",
    )
    metadata = click.option("--metadata", metavar="TABLE", help="A table with a row for each document.")
    return by(metadata(command))


def breakdowns_from(evaluation: Evaluation, given: Mapping[str, Any]) -> Sequence[Breakdown]:
    run, path = evaluation.runs[0], given["metadata"]
    metadata = read_metadata(open_source(path, encoding=given["encoding"]).only_file(), run) if path else None
    names = given["by"] or (metadata and list(metadata.columns)) or ["length", "position"]
    aspects = [aspect_named(name, run, metadata) for name in names]
    with progress_line() as progress:
        return [break_down(run, aspect, progress) for aspect in aspects]


@click.command("breakdown")
@click.argument("key")
@click.argument("run_path", metavar="RUN", required=False)
@breakdown_options
@sheet_format_option
@input_options
def command(key: str, run_path: str | None, output_format: str, **given: Any) -> int:
    """Give the score in parts, with intervals.

    With no --by, it goes by each column of the metadata or else by length and by position.
    """
    evaluation = load_one_run(key, run_path, given)
    breakdowns = breakdowns_from(evaluation, given)
    if output_format == "json":
        about = {"task": evaluation.task, "signature": evaluation.signature}
        problems = list(map(problem_record, evaluation.problems))
        print_json({**about, "breakdowns": list(map(breakdown_record, breakdowns)), "problems": problems})
        return report_briefly(evaluation.problems)
    for number, sheet in enumerate(map(breakdown_sheet, breakdowns)):
        if number:
            print_line()
        print_sheet(sheet, output_format)
        if output_format == "table":
            print_paragraph(sheet.caption)
    return report_briefly(evaluation.problems)
