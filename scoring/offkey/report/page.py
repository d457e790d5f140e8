"""Gathering what a report shows, and filling the template with it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from offkey.analysis.patterns import Pattern, find_patterns, patterns_sheet
from offkey.analysis.runs.comparison import Comparison
from offkey.analysis.runs.tables import curves_sheet, key_errors_sheet, pairs_sheet, ranking_sheet
from offkey.files.sheets import Sheet
from offkey.model import Evaluation, Judgment, Problem, Row, ScoredRun, Severity
from offkey.report import tables
from offkey.report.documents import Excerpts, excerpts
from offkey.report.figures.paper import inline_svg
from offkey.report.figures.parts import labels_figure
from offkey.report.figures.runs import curve_figure, ranking_figure
from offkey.report.templates import template
from offkey.review.adjudication import Adjudication

ENDINGS = (".html", ".htm")

_FIGURE_WIDTH = 12
_MOST_LABELS, _MOST_RUNS_BY_LABEL = 40, 4


class _Section(NamedTuple):
    run: ScoredRun
    what_if: Row | None
    patterns: Sheet[Pattern]
    scores: Sequence[Sheet[Any]]
    verdicts: Sheet[Judgment] | None
    documents: Excerpts


def report_html(
    evaluation: Evaluation,
    comparison: Comparison,
    adjudication: Adjudication | None = None,
    problems: Sequence[Problem] = (),
    with_text: bool = True,
) -> str:
    """The page has no script and fetches nothing. `problems` are any besides the evaluation's own."""
    ranking, has_several = comparison.ranking, len(comparison.given) > 1
    sections = [_section(each.run, comparison, adjudication, with_text) for each in ranking.standings]
    curve = curve_figure(comparison)
    labels = labels_figure(comparison.given, _MOST_LABELS) if len(comparison.given) <= _MOST_RUNS_BY_LABEL else None
    return template("report.html").render(
        title=evaluation.title,
        signature=comparison.signature(evaluation),
        quotes_text=with_text and evaluation.rules.has_text,
        is_incomplete=any(run.incomplete for run in comparison.runs),
        warnings=sum(each.severity is Severity.WARNING for each in evaluation.problems),
        ranking=ranking_sheet(ranking),
        caveats=ranking.problems,
        intervals=inline_svg(ranking_figure(ranking), _FIGURE_WIDTH) if len(ranking.standings) > 1 else "",
        pairs=pairs_sheet(comparison) if has_several else None,
        trade_off=curve,
        trade_off_svg=inline_svg(curve, _FIGURE_WIDTH),
        labels=inline_svg(labels, _FIGURE_WIDTH) if labels else "",
        thresholds=curves_sheet(list(comparison.curves.values())),
        key_errors=key_errors_sheet(comparison.key_errors, with_text) if has_several else None,
        sections=sections,
        problems=tables.problems_sheet([*evaluation.problems, *problems], with_text),
    )


def _section(run: ScoredRun, comparison: Comparison, adjudication: Adjudication | None, with_text: bool) -> _Section:
    def verdict_of(judgment: Judgment) -> str:
        return (adjudication.standing(run, judgment).verdict or "") if adjudication else ""

    progress = comparison.progress
    scores: list[Sheet[Any]] = [tables.scores_sheet(run, with_text), tables.parts_sheet(run)]
    scores += map(tables.grid_sheet, run.rules.grids(run))
    return _Section(
        run,
        adjudication.what_if(run, progress) if adjudication else None,
        patterns_sheet(find_patterns(run, "wording" if with_text else "kind", progress)),
        [sheet for sheet in scores if sheet.items],
        tables.verdicts_sheet(run, adjudication, with_text) if adjudication else None,
        excerpts(run, with_text, verdict_of, len(comparison.runs), progress),
    )
