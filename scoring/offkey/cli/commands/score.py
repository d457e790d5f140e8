"""`offkey score`."""

from typing import Any

import click

from offkey.cli.options import format_option, input_options, inputs_from, load_with_progress
from offkey.cli.printing import print_json, print_line, print_tsv, report
from offkey.cli.score_output import print_scores, run_record, scores_record
from offkey.model.records import score_records
from offkey.offsets.checking import with_offsets_checked


@click.command("score")
@click.argument("key")
@click.argument("runs", metavar="RUN...", nargs=-1)
@click.option("--per-document", is_flag=True, help="Also score each document.")
@format_option
@input_options
def command(key: str, runs: tuple[str, ...], per_document: bool, output_format: str, **given: Any) -> int:
    """Score runs against a key.

    Each is a file, a folder or an archive. One file is enough if it holds both sides.
    """
    evaluation = with_offsets_checked(load_with_progress(inputs_from(key, runs, given)))
    if output_format == "json":
        print_json(scores_record(evaluation, [run_record(run, per_document) for run in evaluation.runs]))
    elif output_format == "tsv":
        print_tsv([record for run in evaluation.runs for record in score_records(run, per_document)])
    else:
        for run in evaluation.runs:
            print_scores(run, per_document)
            print_line()
        print_line(evaluation.signature)
    return report(evaluation.problems)
