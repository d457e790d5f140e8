"""PPLRE's tables of curated examples, predictions and sentences."""

from offkey.files.source import SourceFile
from offkey.files.table import decimal_number, sample_tables, whole_number
from offkey.formats.format import Format, later

LIKE_A_KEY, LIKE_A_REPORT, LIKE_PREDICTIONS = 1, 0.97, 0.95


def _rate(file: SourceFile) -> float:
    rows = [row for table in sample_tables(file)[:1] for row in table.rows[:30]]
    for cells in ([cell.strip(' "').lower() for cell in row.cells] for row in rows):
        if {"p.protein", "a.protein", "a.psid", "outcome"} <= set(cells):
            return LIKE_A_REPORT
        if {"psid", "protein"} <= set(cells):
            return LIKE_A_KEY if cells.count("psid") == 1 else LIKE_PREDICTIONS
    predictions = sum(
        bool(row.cell(2))
        and row.cell(2) == row.cell(5)
        and None not in (whole_number(row.cell(3)), whole_number(row.cell(6)), decimal_number(row.cell(7)))
        and decimal_number(row.cell(4)) is None
        for row in rows
    )
    return LIKE_PREDICTIONS if 2 * predictions >= len(rows) > 0 else 0


FORMAT = Format(
    "pplre",
    "PPLRE",
    _rate,
    later("offkey.formats.pplre.reader:open_tables"),
    campaign="pplre",
    holds_spans=False,
    most_files=6,
    holds_both_sides=lambda file: _rate(file) == LIKE_A_REPORT,
    is_key=lambda source: any(_rate(file) == LIKE_A_KEY for file in source.files),
)
