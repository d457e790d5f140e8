"""Scores as a table for people, and as records for programs."""

from collections.abc import Iterable, Sequence

from offkey.cli.printing import print_line, print_sheet, print_table
from offkey.model import Evaluation, Row, ScoredRun, Side
from offkey.model.grounding import Finding
from offkey.model.measure import Grid, headline_text, score_text, score_title
from offkey.model.records import Record, account_record, problem_record, row_record
from offkey.model.wording import amount, counted, listed


def run_record(run: ScoredRun, per_document: bool = False) -> Record:
    rows = list(map(row_record, run.rows))
    record = {
        "name": run.name,
        "headline": row_record(run.headline),
        "official": bool(run.scorer),
        "scorer": run.scorer or None,
        "account": account_record(run.side.account),
        "unjudged": run.unjudged,
        "asides": run.asides,
        "incomplete": run.incomplete,
        "rows": rows,
        "problems": list(map(problem_record, run.problems)),
    }
    if run.side.replies or run.side.findings:
        record["grounding"] = {finding.value: run.side.findings.get(finding, 0) for finding in Finding}
    if run.groups:
        record["groups"] = [_part_record(run, "group", name, units) for name, units in run.groups.items()]
    if grids := run.rules.grids(run):
        record["tables"] = {
            grid.name: {name: dict(zip(grid.columns, cells, strict=True)) for name, cells in grid.rows.items()}
            for grid in grids
        }
    if per_document:
        record["documents"] = [_part_record(run, "document", unit, [unit]) for unit in run.units]
    return record


def _part_record(run: ScoredRun, kind: str, name: str, units: Sequence[str]) -> Record:
    rows = list(map(row_record, run.rows_of(units)))
    return {kind: name, "headline": row_record(run.headline_of(units)), "rows": rows}


def scores_record(evaluation: Evaluation, runs: Sequence[Record]) -> Record:
    key = evaluation.key and account_record(evaluation.key.account)
    return {"task": evaluation.task, "signature": evaluation.signature, "key": key, "runs": runs}


def print_account(role: str, side: Side) -> None:
    facts = side.account.facts()
    print_line(
        f"{role} {side.name}: {facts['Format']}, {counted(side.account.documents, 'document')}, {facts['Holds']}."
    )


def print_rows(rows: Iterable[tuple[str, Row]], heading: str = "Measure") -> None:
    named = list(rows)
    scores = list(dict.fromkeys(name for _, row in named for name in row.scores))
    columns = list(dict.fromkeys(name for _, row in named for name in row.columns))
    print_table(
        [heading, *columns, *map(score_title, scores)],
        (
            [
                name,
                *(amount(row.columns.get(each, 0)) if row.has_hits else "–" for each in columns),
                *(score_text(score, row.shown(score)) if score in row.scores else "" for score in scores),
            ]
            for name, row in named
        ),
        "<" + ">" * (len(columns) + len(scores)),
    )


def print_grid(grid: Grid) -> None:
    print_line(grid.title)
    rows = ([name, *("--" if cell is None else f"{cell:.4f}" for cell in cells)] for name, cells in grid.rows.items())
    print_table(["", *grid.columns], rows, "<" + ">" * len(grid.columns))


def print_headline(run: ScoredRun) -> None:
    standing = f"{run.standing}, incomplete: see the errors" if run.incomplete else run.standing
    scorer = f", by {run.scorer}" if run.scorer else ""
    print_line(
        f"{run.name}: {headline_text(run.headline, run.measure.places)}  {run.measure.title} ({standing}){scorer}"
    )


def print_markdown(run: ScoredRun, what_if: Row | None, all_rows: bool) -> None:
    """For a pull request. The caption has all that must stand beside the headline."""
    from offkey.report.tables import main_scores_sheet, scores_sheet

    standing = f"{run.full_standing}, incomplete" if run.incomplete else run.full_standing
    headline = f"{run.name}: {headline_text(run.headline, run.measure.places)}. {run.measure.title} ({standing})."
    amended = [f"Against the key as amended: {headline_text(what_if, run.measure.places)}."] if what_if else []
    sheet = scores_sheet(run, with_text=True) if all_rows else main_scores_sheet(run)
    print_sheet(sheet._replace(caption=" ".join([headline, *amended, *run.asides])), "markdown")
    print_line()


def print_what_if(run: ScoredRun, row: Row) -> None:
    print_line(f"{run.name}: {headline_text(row, run.measure.places)}  What if: against the key as amended")


def print_scores(run: ScoredRun, per_document: bool = False, all_rows: bool = False) -> None:
    """The headline comes last, where a long table leaves it on screen."""
    grids = run.rules.grids(run)
    for grid in grids if all_rows else ():
        print_grid(grid)
        print_line()
    shown = run.rows if all_rows else run.main_rows
    print_rows((row.measure, row) for row in shown)
    hidden = [
        counted(n, noun) for n, noun in ((len(run.rows) - len(shown), "more row"), (len(grids), "more table")) if n
    ]
    if hidden and not all_rows:
        print_line(f"… and {listed(hidden)}, with --all-rows.")
    if per_document:
        print_line()
        print_rows(
            ((run.rules.unit_title(unit), run.headline_of([unit])) for unit in run.units),
            run.rules.unit_noun.capitalize(),
        )
    if run.groups:
        print_line()
        print_rows(((name, run.headline_of(units)) for name, units in run.groups.items()), "Part")
    print_line()
    print_account("Key", run.key)
    print_account("Run", run.side)
    print_headline(run)
