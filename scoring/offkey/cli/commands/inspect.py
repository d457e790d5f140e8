"""`offkey inspect`."""

from typing import Any

import click

from offkey.campaigns.loading import inspect
from offkey.cli.options import format_option, input_options, inputs_from
from offkey.cli.printing import print_json, print_line, print_table, print_tsv, progress_line, report_briefly
from offkey.model.records import account_record, count_records, problem_record


@click.command("inspect")
@click.argument("path")
@format_option
@input_options
def command(path: str, output_format: str, **given: Any) -> int:
    """Say what a file, folder or archive holds, and what of it is not read."""
    with progress_line() as progress:
        side, labels = inspect(inputs_from(path, [], given), progress)
    account = side.account
    if output_format == "json":
        print_json({**account_record(account), "labels": labels, "problems": list(map(problem_record, side.problems))})
    elif output_format == "tsv":
        print_tsv(count_records(account, labels), ("kind", "what", "count"))
    else:
        for heading, fact in account.facts().items():
            print_line(f"{heading + ':':14}{fact}")
        print_line()
        print_table(["Label", "Count"], ([label, f"{number:,}"] for label, number in labels.items()), "<>")
    return report_briefly(side.problems, "inspect")
