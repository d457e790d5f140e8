"""The differences as a table, for a colleague to fill in."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from offkey.files.output import tsv_text, write_file
from offkey.files.reviews import FILLED_IN, TABLE_COLUMNS
from offkey.files.workbook import LONGEST_CELL, put_text, saved
from offkey.measures.verdicts import Verdict
from offkey.model import Annotation, Code, Judgment, OffkeyError, Problem, Progress, ScoredRun, no_progress
from offkey.review.adjudication import Adjudication
from offkey.review.decision import UNDECIDED, Decision
from offkey.review.describing import EVERYTHING, Describer, Disclosure
from offkey.review.unit_adjudication import OPEN, UnitAdjudication

SETTLED, IN_CONFLICT = "Settled as ", "In conflict: "
"""How the table's own remarks begin."""

_WIDTHS = (18, 20, 12, 9, 18, 18, 50, 36, 36, 12, 30, 16, 17, 20, 12, 22, 36)

Cells = Mapping[str, str]


def table_rows(
    adjudication: Adjudication, disclosure: Disclosure = EVERYTHING, progress: Progress = no_progress
) -> list[Cells]:
    """Every difference of every run, each hit that has a verdict, and what both sides missed."""
    rows: dict[str, Cells] = {}
    for run in [adjudication.hearing] if adjudication.hearing else adjudication.runs:
        describer = Describer(run, disclosure)
        for done, unit in enumerate(run.units):
            progress("Exporting", done, len(run.units))
            for judgment in run.judgments(unit):
                standing = adjudication.standing(run, judgment)
                if (judgment.differs or standing.decisions) and run.id_of(judgment) not in rows:
                    rows[run.id_of(judgment)] = _judgment_cells(run, judgment, adjudication.unit(unit), describer)
    describer = Describer(adjudication.runs[0], disclosure)
    for decision in adjudication.additions():
        if added := added_annotation(adjudication, decision):
            rows[decision.subject.id] = {
                "id": decision.subject.id,
                "document": decision.document,
                "offsets": decision.offsets,
                "label": decision.label,
                "cause": "both missed it",
                "context": describer.context(added),
                **decision_cells(decision, [added], adjudication.unit(decision.subject.unit), describer),
            }
    return list(rows.values())


def added_annotation(adjudication: Adjudication, decision: Decision) -> Annotation | None:
    ruling = adjudication.unit(decision.subject.unit).rulings.get(decision.subject)
    return ruling.corrected if ruling else None


def decision_cells(
    decision: Decision, about: Sequence[Annotation], unit: UnitAdjudication, describer: Describer
) -> Cells:
    details = describer.details(decision, about, unit)
    return {
        "verdict": decision.verdict or "",
        "note": describer.note(decision.note),
        **dict(zip(FILLED_IN[2:], details, strict=True)),
        "who": decision.who,
        "time": time_cell(decision),
    }


def time_cell(decision: Decision) -> str:
    return decision.time.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def place_cells(judgment: Judgment) -> Cells:
    first = judgment.first
    return {"document": judgment.unit, "offsets": first.offsets, "outcome": judgment.outcome, "label": first.label}


def write_table(rows: Sequence[Cells], target: Path) -> list[Problem]:
    """A workbook for .xlsx, commas for .csv, and otherwise tabs."""
    lines = [[row.get(name, "") for name in TABLE_COLUMNS] for row in rows]
    ending = target.suffix.lower()
    if ending in (".xls", ".ods", ".xlsm"):
        raise OffkeyError("This kind of workbook cannot be written. Choose .xlsx, .tsv or .csv.", str(target))
    if ending == ".xlsx":
        return _write_workbook([TABLE_COLUMNS, *lines], target)
    # Spreadsheets take a file for UTF-8 only if it starts with a byte order mark.
    write_file(target, "\ufeff" + tsv_text(TABLE_COLUMNS, lines, "," if ending == ".csv" else "\t"))
    return []


def _judgment_cells(run: ScoredRun, judgment: Judgment, unit: UnitAdjudication, describer: Describer) -> Cells:
    standing = unit.standing(run, judgment) if unit.decisions else OPEN
    cells = {
        "id": run.id_of(judgment),
        **place_cells(judgment),
        "cause": describer.cause(judgment),
        "context": describer.context(judgment.first),
        "key": describer.several(judgment.key) if judgment.key else "",
        "run": describer.several(judgment.run) if judgment.run else "",
    }
    if standing.through:
        cells["remark"] = f"{SETTLED}{standing.verdict} through {describer.brief(standing.through)}."
    for decision in standing.decisions[:1]:
        cells.update(
            decision_cells(decision._replace(verdict=standing.verdict), judgment.key + judgment.run, unit, describer)
        )
        if decision.rivals:
            cells["remark"] = f"{IN_CONFLICT}{', '.join(f'{each.verdict} by {each.who}' for each in decision.rivals)}."
    return cells


def _write_workbook(lines: Sequence[Sequence[str]], target: Path) -> list[Problem]:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook, problems = Workbook(), []
    sheet = workbook.worksheets[0]
    sheet.title = "Review"
    wrapped, shaded = Alignment(wrap_text=True, vertical="top"), PatternFill("solid", fgColor="FFF8DC")
    for number, line in enumerate(lines, 1):
        for column, (name, text) in enumerate(zip(TABLE_COLUMNS, line, strict=True), 1):
            cell = sheet.cell(number, column)
            if text and not put_text(cell, text):
                message = (
                    f"The {name} is cut off at {LONGEST_CELL:,} characters, all that a cell holds. A .tsv has it all."
                )
                problems.append(Code.CELL_CUT.problem(message, str(target), number))
            # As text, so that 10-12 typed for offsets does not turn into a date.
            cell.number_format, cell.alignment = "@", wrapped
            if name in FILLED_IN:
                cell.fill = shaded
    for column, width in enumerate(_WIDTHS, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
        sheet.cell(1, column).font = Font(bold=True)
    verdicts = get_column_letter(TABLE_COLUMNS.index("verdict") + 1)
    choices = DataValidation(type="list", formula1=f'"{",".join([*Verdict, UNDECIDED])}"', allow_blank=True)
    choices.add(f"{verdicts}2:{verdicts}{len(lines) + 1}")
    sheet.add_data_validation(choices)
    sheet.freeze_panes, sheet.auto_filter.ref = "A2", sheet.dimensions
    write_file(target, saved(workbook))
    return problems
