"""`offkey compare`."""

from math import isfinite
from typing import Any

import click

from offkey.analysis.runs.comparison import Comparison
from offkey.analysis.runs.ranking import Pair, Standing
from offkey.analysis.runs.tables import SHEETS, changes_sheet, p_text
from offkey.campaigns.loading import collector_paused
from offkey.cli.comparing import comparison_from, comparison_options
from offkey.cli.options import input_options, inputs_from, load_with_progress, sheet_format_option
from offkey.cli.printing import (
    gated,
    print_json,
    print_line,
    print_paragraph,
    print_sheet,
    progress_line,
    report_briefly,
)
from offkey.cli.score_output import run_record, scores_record
from offkey.files.sheets import Sheet
from offkey.model import Evaluation, OffkeyError
from offkey.model.records import Record, judgment_record, row_record
from offkey.model.scoring import COUNTS

_MOST_ROWS = {"pairs": 28, "key-errors": 5}
"""When all the tables are printed together."""


@click.command("compare")
@click.argument("key")
@click.argument("runs", metavar="RUN RUN...", nargs=-1)
@comparison_options
@click.option(
    "--table",
    type=click.Choice(list(SHEETS), case_sensitive=False),
    multiple=True,
    help="Print only this table, and whole. May be repeated. Else TSV, Markdown and LaTeX give the ranking.",
)
@click.option(
    "--fail-if-worse", is_flag=True, help="Exit with status 3 if a later run is significantly worse than the first."
)
@sheet_format_option
@input_options
def command(
    key: str, runs: tuple[str, ...], table: tuple[str, ...], fail_if_worse: bool, output_format: str, **given: Any
) -> int:
    """Rank runs, test their differences, and count what each fixed and broke."""
    evaluation = load_with_progress(inputs_from(key, runs, given), digests=[COUNTS])
    if len(evaluation.runs) < 2:
        raise OffkeyError("Give a key and two runs or more. For one run, use `offkey score`.")
    names = table or ([name for name in SHEETS if name != "changes"] if output_format == "table" else ["ranking"])
    with progress_line() as progress, collector_paused():
        comparison = comparison_from(evaluation, given, progress)
        ranking = comparison.ranking
        record = _record(evaluation, comparison) if output_format == "json" else None
        if record and "changes" in table:
            record["changes"] = [
                {"name": each.run.name, "change": each.kind, **judgment_record(each.shown_by, each.judgment)}
                for each in changes_sheet(comparison).items
            ]
        sheets = {} if record else {name: SHEETS[name](comparison) for name in names}
    if record:
        print_json(record)
    elif output_format == "table":
        for name, sheet in sheets.items():
            if sheet.items or table:
                _print_first_rows(sheet, name, None if table else _MOST_ROWS.get(name))
        for run in evaluation.runs:
            for aside in run.asides:
                print_line(f"{run.name}: {aside}")
        print_line(comparison.signature(evaluation))
    else:
        for number, sheet in enumerate(sheets.values()):
            if number:
                print_line()
            print_sheet(sheet, output_format)
    status = report_briefly([*evaluation.problems, *ranking.problems])
    return gated(status, _worse_than_first(comparison) if fail_if_worse else [])


def _worse_than_first(comparison: Comparison) -> list[str]:
    ranking, first = comparison.ranking, comparison.given[0]
    ranks = {each.run: each.rank for each in ranking.standings}
    return [
        f"{pair.b.name} is significantly worse than {first.name} (corrected p: {p_text(pair.corrected)})."
        for pair in ranking.pairs
        if pair.a is first and pair.b in comparison.given and pair.differs and ranks[pair.b] > ranks[first]
    ]


def _print_first_rows(sheet: Sheet[Any], name: str, most: int | None) -> None:
    shown = sheet._replace(items=sheet.items[:most])
    print_line(sheet.title)
    print_sheet(shown)
    if len(shown.items) < len(sheet.items):
        print_line(f"… and {len(sheet.items) - len(shown.items):,} more, which --table {name} lists.")
    print_paragraph(sheet.caption)
    print_line()


def _record(evaluation: Evaluation, comparison: Comparison) -> Record:
    ranking, errors = comparison.ranking, comparison.key_errors
    standings = {standing.run: standing for standing in ranking.standings}
    return {
        **scores_record(evaluation, [_run_record(standings[run], comparison) for run in comparison.runs]),
        "signature": comparison.signature(evaluation),
        "statistic": ranking.statistic,
        "ranking": [run.name for run in standings],
        "pairs": [_pair_record(pair, comparison) for pair in ranking.pairs],
        "key_errors": [
            {"runs": suspect.votes, **judgment_record(errors.majority, suspect.judgment)} for suspect in errors.suspects
        ],
    }


def _run_record(standing: Standing, comparison: Comparison) -> Record:
    from offkey.analysis.runs.curves import CUT_OFFS

    record = run_record(standing.run) | {
        "rank": standing.rank,
        "letters": standing.groups,
        "intervals": {
            name: [end if isfinite(end) else None for end in ends] for name, ends in standing.intervals.items()
        },
    }
    if curve := comparison.curves.get(standing.run):
        threshold, row = curve.point(curve.best)
        record["best"] = {"threshold": threshold, "cut": curve.cut(curve.best), **row_record(row)}
        record["precision_at"] = {str(k): curve.precision_at(k) for k in CUT_OFFS}
    return record


def _pair_record(pair: Pair, comparison: Comparison) -> Record:
    amounts = {name: change.amount for name, change in comparison.changes(pair)._asdict().items()}
    return {"a": pair.a.name, "b": pair.b.name, "p": pair.p, "p_corrected": pair.corrected, **amounts}
