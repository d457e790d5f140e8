"""`offkey agree`."""

from typing import Any

import click

from offkey.analysis.agreement import Agreement, Pair, figures, measure_agreement
from offkey.cli.options import format_option, input_options, inputs_from, with_wildcards_expanded
from offkey.cli.printing import print_json, print_line, print_table, print_tsv, progress_line, report_briefly
from offkey.model.records import Record, problem_record, row_record


@click.command("agree")
@click.argument("paths", metavar="FOLDER | FILE FILE...", nargs=-1, required=True, callback=with_wildcards_expanded)
@format_option
@input_options
def command(paths: tuple[str, ...], output_format: str, **given: Any) -> int:
    """Measure how well annotators agree, pair by pair.

    Give a folder that holds everyone's work, or a file or a folder for each annotator.
    """
    with progress_line() as progress:
        agreement = measure_agreement(paths, inputs_from(None, [], given), progress)
    if output_format == "json":
        pairs = list(map(_pair_record, agreement.pairs))
        print_json({"task": agreement.task, "pairs": pairs, "problems": list(map(problem_record, agreement.problems))})
    elif output_format == "tsv":
        rows = (
            (pair, label, row)
            for pair in agreement.pairs
            for label, row in [(None, pair.overall), *pair.by_label.items()]
        )
        print_tsv(
            [
                {**_names(pair), "label": label, **row_record(row), "measure": pair.overall.measure}
                for pair, label, row in rows
            ]
        )
    else:
        _print_tables(agreement)
    return report_briefly(agreement.problems, "agree")


def _names(pair: Pair) -> Record:
    return {"a": pair.first, "b": pair.second, "documents": pair.documents}


def _pair_record(pair: Pair) -> Record:
    return {**_names(pair), "headline": row_record(pair.overall), "rows": list(map(row_record, pair.by_label.values()))}


def _print_tables(agreement: Agreement) -> None:
    """The overall figures come last, where long tables leave them on screen."""
    for pair in agreement.pairs:
        rows = ([label, *figures(row)] for label, row in pair.by_label.items())
        print_table(["Label", pair.first, pair.second, "Agreed", "F1"], rows, "<>>>>")
        print_line()
    overall = ([pair.first, pair.second, f"{pair.documents:,}", *figures(pair.overall)] for pair in agreement.pairs)
    print_table(["A", "B", "Documents", "By A", "By B", "Agreed", "F1"], overall, "<<>>>>>")
    print_line()
    print_line(f"Measure: {agreement.measure.title}")
