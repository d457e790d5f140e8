"""`offkey agree`."""

from typing import Any

import click

from offkey.analysis.agreement.figures import Figure, Figures
from offkey.analysis.agreement.measuring import Agreement, Slice, measure_agreement
from offkey.analysis.agreement.pairs import Pair
from offkey.analysis.agreement.tables import SHEETS, labels_sheet, method, pairs_sheet, summary_sheet
from offkey.cli.options import input_options, sheet_format_option, team_from, with_wildcards_expanded
from offkey.cli.printing import (
    print_json,
    print_line,
    print_paragraph,
    print_sheet,
    print_tsv,
    progress_line,
    report_briefly,
)
from offkey.model import OffkeyError
from offkey.model.records import Record, problem_record, row_record

_NAMES = ("mean_pairwise_f1", "mean_overlap_f1", "fleiss_kappa", "krippendorff_alpha")


@click.command("agree")
@click.argument("paths", metavar="PROJECT | PATH PATH...", nargs=-1, required=True, callback=with_wildcards_expanded)
@click.option("--table", type=click.Choice(list(SHEETS), case_sensitive=False), help="Print only this table.")
@sheet_format_option
@input_options
def command(paths: tuple[str, ...], table: str | None, output_format: str, **given: Any) -> int:
    """Measure how well annotators agree: F1, kappa and alpha.

    Give a tool's export or a folder that holds everyone's work, or a file or a folder for each annotator.
    """
    with progress_line() as progress:
        agreement = measure_agreement(team_from(paths, given), progress)
    if table in ("documents", "annotators", "confusions") and not agreement.team:
        raise OffkeyError(f"This campaign is compared pair by pair, so it has no table of {table}. Try --task spans.")
    if output_format == "json":
        print_json(_record(agreement))
    elif output_format == "tsv" and not table:
        print_tsv([each for pair in agreement.pairs for each in _lines(pair)])
    elif output_format != "table":
        print_sheet(SHEETS[table or "summary"](agreement), output_format)
    else:
        # The overall figures come last, where long tables leave them on screen.
        usual = [labels_sheet(agreement), pairs_sheet(agreement, with_intervals=False), summary_sheet(agreement)]
        for sheet in (sheets := [SHEETS[table](agreement)] if table else usual):
            print_sheet(sheet)
            print_line()
        print_line(f"Measure: {agreement.measure.title}")
        print_paragraph(sheets[-1].caption)
    return report_briefly(agreement.problems, "agree")


def _record(agreement: Agreement) -> Record:
    return {
        "task": agreement.task,
        "annotators": list(agreement.annotators),
        **_figures(agreement.overall._replace(f1=agreement.mean_f1)),
        **agreement.sizes,
        "method": method(agreement),
        "pairs": list(map(_pair_record, agreement.pairs)),
        "by_label": [_slice_record("label", each) for each in agreement.labels],
        "by_document": [_slice_record("document", each) for each in agreement.documents],
        "by_annotator": [
            {"annotator": name, "documents": documents, "marked": own.run, "majority": own.key, "agreed": own.tp}
            for name, documents, own in agreement.standings
        ],
        "confusions": [{"labels": labels, "count": number} for *labels, number in agreement.confusions],
        "problems": list(map(problem_record, agreement.problems)),
    }


def _with_intervals(figures: dict[str, Figure]) -> Record:
    return {
        **{name: each.value for name, each in figures.items()},
        "intervals": {n: each.interval for n, each in figures.items()},
    }


def _figures(figures: Figures) -> Record:
    return _with_intervals(dict(zip(_NAMES, figures, strict=True)))


def _slice_record(noun: str, each: Slice) -> Record:
    return {noun: each.name, "spans": each.spans, **_figures(each.figures)}


def _names(pair: Pair) -> Record:
    return {"a": pair.first, "b": pair.second, "documents": pair.documents}


def _pair_record(pair: Pair) -> Record:
    return {
        **_names(pair),
        "headline": row_record(pair.overall),
        **_with_intervals({"f1": pair.f1, "overlap_f1": pair.overlap_f1, "cohen_kappa": pair.kappa}),
        "rows": [
            {**row_record(row), "cohen_kappa": pair.kappa_by_label.get(name)} for name, row in pair.by_label.items()
        ],
    }


def _lines(pair: Pair) -> list[Record]:
    kappas: dict[str | None, float | None] = {None: pair.kappa.value, **pair.kappa_by_label}  # type: ignore[dict-item]
    return [
        {
            **_names(pair),
            "label": label,
            **row_record(row),
            "measure": pair.overall.measure,
            "cohen_kappa": kappas.get(label),
        }
        for label, row in [(None, pair.overall), *pair.by_label.items()]
    ]
