"""`offkey patterns`."""

from typing import Any, get_args

import click

from offkey.analysis.patterns import Grouping, find_patterns, pattern_record, patterns_sheet
from offkey.analysis.traits import DIFFERENCES, KEY_WORDS
from offkey.cli.options import input_options, load_one_run, sheet_format_option
from offkey.cli.printing import print_json, print_line, print_paragraph, print_sheet, progress_line, report_briefly
from offkey.model.records import problem_record
from offkey.model.scoring import COUNTS

_USUAL = 25

grouping_option = click.option(
    "--group-by",
    type=click.Choice(get_args(Grouping), case_sensitive=False),
    default="wording",
    help="How finely to group the differences. Only the default, wording, quotes the texts.",
)


@click.command("patterns")
@click.argument("key")
@click.argument("run_path", metavar="RUN", required=False)
@grouping_option
@click.option("--top", type=click.IntRange(1), metavar="N", help=f"Only the first N. Default: {_USUAL} in a table.")
@sheet_format_option
@input_options
def command(
    key: str, run_path: str | None, group_by: Grouping, top: int | None, output_format: str, **given: Any
) -> int:
    """List the groups of differences, costliest first."""
    evaluation = load_one_run(key, run_path, given, COUNTS, DIFFERENCES, KEY_WORDS)
    with progress_line() as progress:
        every = find_patterns(evaluation.runs[0], group_by, progress)
    patterns = every[: top or (_USUAL if output_format == "table" else None)]
    if output_format == "json":
        about = {"task": evaluation.task, "signature": evaluation.signature}
        problems = list(map(problem_record, evaluation.problems))
        print_json({**about, "patterns": list(map(pattern_record, patterns)), "problems": problems})
    elif output_format != "table":
        print_sheet(patterns_sheet(patterns), output_format)
    elif patterns:
        print_sheet(sheet := patterns_sheet(patterns))
        if len(patterns) < len(every):
            print_line(f"… and {len(every) - len(patterns):,} more, which --top {len(every)} lists.")
        print_paragraph(sheet.caption)
    else:
        print_line("Key and run do not differ.")
    return report_briefly(evaluation.problems)
