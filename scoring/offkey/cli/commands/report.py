"""`offkey report`."""

from pathlib import Path
from typing import Any

import click

from offkey.campaigns.loading import collector_paused
from offkey.campaigns.protecting import refuse_replacing
from offkey.cli.comparing import comparison_from, comparison_options
from offkey.cli.options import input_options, inputs_from, load_with_progress
from offkey.cli.printing import print_line, progress_line, report_briefly
from offkey.files.output import write_file
from offkey.model import OffkeyError


@click.command("report")
@click.argument("key")
@click.argument("runs", metavar="RUN...", nargs=-1)
@click.option("-o", "--output", required=True, metavar="FILE.html", help="Where to write it.")
@click.option(
    "--no-text", is_flag=True, help="Leave out all source text, and the notes and messages that may quote it."
)
@click.option("--review", metavar="REVIEW", help="Add this review's verdicts, and the scores that follow from them.")
@comparison_options
@input_options
def command(key: str, runs: tuple[str, ...], output: str, no_text: bool, review: str | None, **given: Any) -> int:
    """Write one HTML file for someone who does not have offkey.

    It has the scores, ranking, plots, error patterns, verdicts and highlighted documents.
    """
    from offkey.report.page import ENDINGS, report_html
    from offkey.review.opening import apply_review

    target = Path(output)
    if target.suffix.lower() not in ENDINGS:
        raise OffkeyError("A report is a web page. End its name with .html, so that a browser opens it.", output)
    evaluation = load_with_progress(inputs_from(key, runs, given), review)
    refuse_replacing(target, evaluation)
    with progress_line() as progress, collector_paused():
        adjudication, problems = apply_review(review, evaluation, progress) if review else (None, ())
        comparison = comparison_from(evaluation, given, progress)
        write_file(target, report_html(evaluation, comparison, adjudication, problems, with_text=not no_text))
    quotes_text = not no_text and any(document.has_text for document in evaluation.documents.values())
    print_line(f"Wrote {output}." + (" It quotes the source texts; --no-text leaves them out." if quotes_text else ""))
    return report_briefly([*evaluation.problems, *problems, *comparison.ranking.problems])
