"""The tables that a report has besides those of a comparison."""

from collections.abc import Sequence
from pathlib import PurePath

from offkey.analysis.runs.tables import count_headings, score_heading, sides_headings
from offkey.files.sheets import Heading, Sheet
from offkey.model import Judgment, Measure, Problem, Row, ScoredRun, Severity
from offkey.model.measure import Grid
from offkey.review.adjudication import Adjudication
from offkey.review.describing import progress_text


def scores_sheet(run: ScoredRun, with_text: bool) -> Sheet[Row]:
    """The rows under a label's own may be named after a field's value, which may quote the text."""
    source = run.rules.row_source
    rows = [
        row for row in run.rows if with_text or not ((parent := source(row.measure).parent) and source(parent).parent)
    ]
    return _rows_sheet("The whole score table", "Measure", rows, run.measure)


def main_scores_sheet(run: ScoredRun) -> Sheet[Row]:
    return _rows_sheet("Scores", "Measure", run.main_rows, run.measure)


def parts_sheet(run: ScoredRun) -> Sheet[Row]:
    rows = [run.headline_of(units)._replace(measure=name) for name, units in run.groups.items()]
    return _rows_sheet("Each part of the corpus", "Part", rows, run.measure)


def grid_sheet(grid: Grid) -> Sheet[str]:
    def column(index: int, title: str) -> Heading[str]:
        return Heading(title, lambda name: grid.rows[name][index], "{:.4f}".format)

    headings: list[Heading[str]] = [Heading("", str)]
    headings += (column(index, title) for index, title in enumerate(grid.columns))
    return Sheet(grid.title, headings, list(grid.rows))


def verdicts_sheet(run: ScoredRun, adjudication: Adjudication, with_text: bool) -> Sheet[Judgment]:
    """Notes are free text, so there is no knowing that they do not quote the source."""
    standings = adjudication.standings(run)
    headings: list[Heading[Judgment]] = [
        Heading(run.rules.unit_noun.capitalize(), lambda each: each.unit),
        *sides_headings(run, "The run has", with_text),
        Heading("Verdict", lambda each: str(standings[each].status)),
        Heading("By", lambda each: ", ".join(dict.fromkeys(one.who for one in standings[each].decisions))),
    ]
    if with_text and any(standing.note for standing in standings.values()):
        headings.append(Heading("Note", lambda each: standings[each].note))
    return Sheet("Verdicts", headings, list(standings), f"{progress_text(adjudication.tally(run))}.")


def problems_sheet(problems: Sequence[Problem], with_text: bool) -> Sheet[Problem]:
    """Folders mean nothing to the reader, and say more of the sender's machine than is needed."""
    headings: list[Heading[Problem]] = [
        Heading("Severity", lambda each: each.severity.value),
        Heading("Where", lambda each: each._replace(file=PurePath(each.file).name).place),
    ]
    if with_text:
        headings.append(Heading("Problem", lambda each: each.message))
    ordered = sorted(problems, key=lambda each: list(Severity).index(each.severity))
    caption = "" if with_text else "The messages are left out, as they may quote the texts. offkey score prints them."
    return Sheet("Problems", headings, ordered, caption)


def _rows_sheet(title: str, first: str, rows: Sequence[Row], measure: Measure) -> Sheet[Row]:
    names = dict.fromkeys(name for row in rows for name in row.scores)

    def itself(row: Row) -> Row:
        return row

    scores = [score_heading(itself, name, measure) for name in names]
    return Sheet(title, [Heading(first, lambda row: row.measure), *count_headings(itself, rows), *scores], rows)
