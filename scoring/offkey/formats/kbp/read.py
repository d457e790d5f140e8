"""From lines of cells to rows."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from offkey.files.table import TableRow, decimal_number, whole_number
from offkey.formats.kbp.respelling import respelt_dates
from offkey.formats.kbp.sheet import Sheet
from offkey.model import Code, OffkeyError, Problem
from offkey.model.schemes.kbp import (
    CONSTRAINTS,
    NIL,
    PRECEDENCE,
    ROLES,
    SPELLING,
    Kind,
    Row,
    is_well_formed,
    needs_justification,
    parse_date,
)
from offkey.model.wording import counted, listed


def read_rows(sheet: Sheet, kind: Kind, needs_offsets: bool = True) -> tuple[list[Row], list[Problem]]:
    readers: dict[Kind, Callable[[TableRow], Row | None]] = {
        Kind.ASSESSMENTS: _assessment,
        Kind.RESPONSES: lambda line: _response(line, needs_offsets),
        Kind.TEMPORAL: _constraint,
        Kind.TEMPORAL_2011: _constraint_of_2011,
    }
    read, rows = readers[kind], []
    problems = sheet.table.problems
    problems += [sheet.problem(row.line, "This is taken for a heading.", Code.HEADING) for row in sheet.headings]
    for line in sheet.lines:
        try:
            if row := read(line):
                rows.append(row)
        except OffkeyError as error:
            problems.append(sheet.problem(line.line, f"{error} The line is left out."))
    problems += respelt_dates(sheet, rows)
    if kind is not Kind.ASSESSMENTS:
        problems += _malformed_offsets(sheet, rows)
    return rows, problems


def _assessment(line: TableRow) -> Row | None:
    cells = line.cells
    if len(cells) < 12 or not cells[11].strip() or (len(cells) > 12 and "".join(cells[12:]).strip()):
        raise _width(line, "An assessment", "12")
    if (document := cells[2].strip()) == NIL:
        return None
    query, slot = _query_and_slot(cells[1])
    offset_verdicts, verdict, answer = _ruling(*cells[7:12])
    if not document:
        raise OffkeyError("Column 3 needs a document id.")
    offsets = cells[4].strip(), cells[5].strip(), cells[6].strip()
    return Row(line.line, query, slot, document, cells[3].strip(), offsets, verdict, offset_verdicts, answer)


@lru_cache(maxsize=256)
def _query_and_slot(cell: str) -> tuple[str, str]:
    query, _, slot = cell.strip().replace(",", "/").partition(":")
    if not (query and slot):
        raise OffkeyError("Column 2 needs query:slot.")
    return query, slot


@lru_cache(maxsize=256)
def _ruling(*written: str) -> tuple[tuple[str, ...], str, int]:
    """Columns 8 to 12, which are the same on most lines."""
    cells = tuple(map(str.strip, written))
    if (answer := whole_number(cells[4])) is None:
        raise OffkeyError(f"The equivalence class “{cells[4]}” in column 12 is not a whole number.")
    if cells[3] not in PRECEDENCE:
        raise OffkeyError(f"The judgment “{cells[3]}” in column 11 is not one of {listed(PRECEDENCE)}.")
    return cells[:3], cells[3], answer


def _response(line: TableRow, needs_offsets: bool) -> Row:
    query, slot, _, document, filler, *offsets, confidence = _cells(line, 9)
    if document == NIL:
        return Row(line.line, query, slot, "")
    needed = 5 if not needs_offsets else 8 if needs_justification(slot) else 6
    if len(line.cells) < needed or not document:
        raise _width(line, "A response", "9, or 4 with NIL in the last")
    return Row(line.line, query, slot, document, filler, offsets, confidence=decimal_number(confidence))


def _constraint(line: TableRow) -> Row:
    query, slot, _, constraint, document, *offsets, date, evidence = _cells(line, 10)
    if constraint == NIL:
        return Row(line.line, query, slot, "", constraint=NIL)
    if len(line.cells) < 9:
        raise _width(line, "A constraint", "10, or 4 with NIL in the last")
    _check_constraint(constraint, date, "Column 4", NIL)
    return Row(line.line, query, slot, document, "", [*offsets, evidence], constraint=constraint, date=date)


def _constraint_of_2011(line: TableRow) -> Row:
    query, slot, constraint, date, _, document, filler = _cells(line, 7)
    if constraint == NIL:
        return Row(line.line, query, slot, "", filler, constraint=NIL)
    if not filler:
        raise _width(line, "A constraint", "7")
    if constraint == "V":
        return Row(line.line, query, slot, document.strip("-"), filler, constraint=constraint)
    _check_constraint(constraint, date, "Column 3", "V, NIL")
    return Row(line.line, query, slot, document.strip("-"), filler, constraint=constraint, date=date)


def _check_constraint(constraint: str, date: str, column: str, others: str) -> None:
    if constraint not in CONSTRAINTS:
        raise OffkeyError(f"{column} is “{constraint}”, but must be {others} or one of T1 to T4.")
    if parse_date(date, constraint) is None:
        raise OffkeyError(f"“{date}” is not a date. {SPELLING}")


def _cells(line: TableRow, width: int) -> list[str]:
    cells = [cell.strip() for cell in line.cells[:width]] + [""] * (width - len(line.cells))
    if len(line.cells) > 1 and not (cells[0] and cells[1]):
        raise OffkeyError("Column 1 needs a query id, and column 2 a slot.")
    return cells


def _width(line: TableRow, what: str, wanted: str) -> OffkeyError:
    filled = max(index for index, cell in enumerate(line.cells, 1) if index == 1 or cell.strip())
    return OffkeyError(f"This has {counted(filled, 'column')}, or an empty one where none may be. {what} has {wanted}.")


def _malformed_offsets(sheet: Sheet, rows: Sequence[Row]) -> Iterator[Problem]:
    for row in filter(lambda row: row.document, rows):
        for cell, role in zip(row.offsets, ROLES, strict=False):
            if not is_well_formed(cell):
                message = f"The {role} offsets “{cell}” are not start-end, so they select nothing."
                yield sheet.problem(row.line, message, Code.DOUBTFUL_VALUE)
