"""`offkey score`."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from offkey.cli.options import formats_option, input_options, inputs_from, load_with_progress
from offkey.cli.printing import gated, print_json, print_line, print_tsv, report_briefly
from offkey.cli.score_output import print_markdown, print_scores, print_what_if, run_record, scores_record
from offkey.model import Evaluation, OffkeyError, Problem, Row, ScoredRun
from offkey.model.records import problem_record, row_record, score_records
from offkey.model.scoring import BESIDE_THE_SCORE, TALLY


@click.command("score")
@click.argument("key")
@click.argument("runs", metavar="RUN...", nargs=-1)
@click.option("--per-document", is_flag=True, help="Also score each document.")
@click.option("--all-rows", is_flag=True, help="Print every row of the score table, and the campaign's other tables.")
@click.option("--review", metavar="REVIEW", help="Also give the score against the key as this review amends it.")
@click.option("--fail-under", type=float, metavar="F1", help="Exit with status 3 if a run's F1 is lower, as in 0.85.")
@formats_option("table", "json", "tsv", "markdown")
@input_options
def command(
    key: str,
    runs: tuple[str, ...],
    per_document: bool,
    all_rows: bool,
    review: str | None,
    fail_under: float | None,
    output_format: str,
    **given: Any,
) -> int:
    """Score runs against a key.

    Each is a file, a folder or an archive. One file is enough if it holds both sides.
    """
    if fail_under is not None and not 0 <= fail_under <= 1:
        raise OffkeyError("--fail-under takes an F1 from 0 to 1, such as 0.85.")
    evaluation = load_with_progress(inputs_from(key, runs, given), review, digests=[TALLY])
    what_ifs, problems = _what_ifs(review, evaluation) if review else ({}, ())
    if output_format == "json":
        records = {run: run_record(run, per_document) for run in evaluation.runs}
        for run, row in what_ifs.items():
            records[run]["what_if"] = row_record(row)
            records[run]["problems"] += map(problem_record, problems)
        print_json(scores_record(evaluation, list(records.values())))
    elif output_format == "tsv":
        amended = [{"name": run.name, **row_record(row), "measure": "what-if"} for run, row in what_ifs.items()]
        print_tsv([*(record for run in evaluation.runs for record in score_records(run, per_document)), *amended])
    elif output_format == "markdown":
        for run in evaluation.runs:
            print_markdown(run, what_ifs.get(run), all_rows)
        print_line(f"`{evaluation.signature.replace('`', ' ')}`")
    else:
        for run in evaluation.runs:
            print_scores(run, per_document, all_rows)
            if run in what_ifs:
                print_what_if(run, what_ifs[run])
            for aside in run.asides:
                print_line(f"  {aside}")
            print_line()
        print_line(evaluation.signature)
    said = BESIDE_THE_SCORE if output_format in ("table", "markdown") else ()
    status = report_briefly([each for each in (*evaluation.problems, *problems) if each.code not in said])
    # Arithmetic may leave an F1 of just the threshold a hair below it.
    low = [run for run in evaluation.runs if round(run.headline.f1, 12) < (fail_under or 0)]
    return gated(status, [f"{run.name} has F1 {run.headline.f1:.6f}, which is under {fail_under:g}." for run in low])


def _what_ifs(review: str, evaluation: Evaluation) -> tuple[Mapping[ScoredRun, Row], Sequence[Problem]]:
    from offkey.review.opening import apply_review

    adjudication, problems = apply_review(review, evaluation)
    return {run: adjudication.what_if(run) for run in evaluation.runs}, problems
