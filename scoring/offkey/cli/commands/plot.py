"""`offkey plot`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from offkey.analysis.confusion import label_confusion
from offkey.analysis.patterns import find_patterns
from offkey.campaigns.protecting import refuse_replacing
from offkey.cli.commands.breakdown import breakdown_options, breakdowns_from
from offkey.cli.commands.patterns import grouping_option
from offkey.cli.comparing import comparison_from, comparison_options
from offkey.cli.options import input_options, inputs_from, load_with_progress
from offkey.cli.printing import print_line, print_paragraph, progress_line, report_briefly
from offkey.files.output import refuse_overwriting, write_file
from offkey.model import Evaluation, OffkeyError, Progress, ScoredRun
from offkey.report.figures import parts
from offkey.report.figures.matrix import confusion_figure
from offkey.report.figures.paper import COLUMN, Drawing, check_ending, printed
from offkey.report.figures.passage import passage_figure, passage_round
from offkey.report.figures.runs import curve_figure, ranking_figure

_OF_SEVERAL = ("labels", "documents", "ranking", "curve")
_OF_ONE = ("confusion", "patterns", "breakdown", "passage")
_NARROWEST, _WIDEST = 5, 60


@click.command("plot")
@click.argument("kind", metavar="KIND", type=click.Choice([*_OF_SEVERAL, *_OF_ONE], case_sensitive=False))
@click.argument("key")
@click.argument("runs", metavar="RUN...", nargs=-1)
@click.option(
    "-o", "--output", required=True, metavar="FILE", type=click.Path(path_type=Path), help="A .pdf, .svg or .png."
)
@click.option("--width", type=float, default=COLUMN, metavar="CM", help=f"Default: {COLUMN:g}, a journal's column.")
@click.option("--top", type=click.IntRange(1), metavar="N", help="Only the N worst labels, documents or patterns.")
@click.option("--judgment", metavar="ID", help="For a passage: the judgment whose sentences it shows.")
@grouping_option
@breakdown_options
@comparison_options
@input_options
def command(kind: str, key: str, runs: tuple[str, ...], output: Path, width: float, **given: Any) -> int:
    """Draw a figure for print.

    KIND is labels, documents, ranking or curve, of any number of runs; or confusion, patterns, breakdown or passage,
    of one.
    """
    ending = check_ending(output)
    if not _NARROWEST <= width <= _WIDEST:
        raise OffkeyError(f"--width takes centimetres, from {_NARROWEST} to {_WIDEST}.")
    evaluation = load_with_progress(inputs_from(key, runs, given))
    if kind in _OF_ONE and evaluation.runs[1:]:
        raise OffkeyError(f"A figure of {kind} is of one run, and {len(evaluation.runs)} were given.")
    refuse_replacing(output, evaluation)
    refuse_overwriting(output, [given["metadata"]])
    with progress_line() as progress:
        drawing = _drawing(kind, evaluation, given, progress)
    figure = printed(drawing, ending, width)
    write_file(output, figure.content)
    print_line(f"Wrote {output}. {figure.summary(width)}")
    if drawing.caption:
        print_paragraph(drawing.caption)
    return report_briefly(evaluation.problems)


def _drawing(kind: str, evaluation: Evaluation, given: Mapping[str, Any], progress: Progress) -> Drawing:
    run, top = evaluation.runs[0], given["top"]
    match kind:
        case "labels":
            return parts.labels_figure(evaluation.runs, top)
        case "documents":
            return parts.documents_figure(evaluation.runs, top)
        case "ranking":
            return ranking_figure(comparison_from(evaluation, given, progress).ranking)
        case "curve":
            return curve_figure(comparison_from(evaluation, given, progress))
        case "confusion":
            return confusion_figure(label_confusion(run, progress), run.rules.label_noun, top)
        case "patterns":
            return parts.patterns_figure(find_patterns(run, given["group_by"], progress), top)
        case "breakdown" if len(given["by"]) == 1:
            return parts.breakdown_figure(breakdowns_from(evaluation, given)[0])
        case "breakdown":
            raise OffkeyError("Say what to break the score down by, with one --by.")
    return _passage(run, given["judgment"])


def _passage(run: ScoredRun, name: str | None) -> Drawing:
    found = (each for each in run.judgments() if name and run.id_of(each) == name.strip().lower())
    if (judgment := next(found, None)) is None:
        raise OffkeyError("Give --judgment the id of a judgment, as `offkey judgments` lists it.")
    beside = [each for each in run.judgments(judgment.unit) if run.rules.notation.has_highlight(each.first)]
    return passage_figure(run, judgment.document, [judgment, *beside], passage_round(run, judgment), judgment)
