"""The rules that one line can break by itself."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from offkey.model import Code
from offkey.model.schemes.kbp import (
    CONSTRAINTS,
    ENTITY,
    FILLER,
    JUSTIFICATION,
    NIL,
    ROLES,
    SPELLING,
    needs_justification,
    parse_date,
    parse_spans,
    spans_of,
)
from offkey.model.wording import counted

Fault: TypeAlias = tuple[Code, str]

LONGEST_JUSTIFICATION = 1000


def line_faults(cells: Sequence[str], is_temporal: bool) -> Iterator[Fault]:
    width = 10 if is_temporal else 9
    if list(cells[3:4]) == [NIL]:
        if any(cells[4:]):
            yield Code.SUBMISSION_RULE, "Nothing may follow NIL but empty columns."
    elif len(cells) < width or any(cells[width:]):
        hint = " Does the filler hold a tab?" if len(cells) > width and not is_temporal else ""
        yield (
            Code.SUBMISSION_RULE,
            f"This has {counted(len(cells), 'column')}, but needs {width}, or 4 ending in NIL.{hint}",
        )
    elif is_temporal:
        yield from _constraint_faults(cells[3], cells[8])
        yield from _offset_faults([*cells[5:8], cells[9]], cells[1])
    else:
        if not cells[4]:
            yield Code.SUBMISSION_RULE, "The filler is empty."
        yield from _offset_faults(cells[5:8], cells[1])
        if not _is_fraction(cells[8]):
            yield (
                Code.SUBMISSION_RULE,
                f"The confidence “{cells[8]}” is not a number from 0 to 1, with a decimal point.",
            )


def _constraint_faults(constraint: str, date: str) -> Iterator[Fault]:
    if constraint not in CONSTRAINTS:
        yield Code.SUBMISSION_RULE, f"Column 4 is “{constraint}”, but must be NIL or one of T1 to T4."
    if parse_date(date, constraint) is None:
        yield Code.SUBMISSION_RULE, f"“{date}” is not a date. {SPELLING}"


def _offset_faults(cells: Sequence[str], slot: str) -> Iterator[Fault]:
    errors = [error for cell, role in zip(cells, ROLES, strict=False) if (error := _offset_error(cell, role, slot))]
    yield from ((Code.MISPLACED_OFFSETS, error) for error in errors)
    spans = spans_of(cells)
    justification = [span for span in spans if span.role == JUSTIFICATION]
    if errors or not justification:
        return
    outside = [
        f"the {span.role} span {span.start}-{span.end}"
        for span in spans
        if span.role in (FILLER, ENTITY) and not any(j.start <= span.start and span.end <= j.end for j in justification)
    ]
    if outside:
        yield Code.SUBMISSION_ADVICE, f"The justification {cells[2]} does not hold {' or '.join(outside)}."
    if (size := sum(span.end - span.start + 1 for span in justification)) > LONGEST_JUSTIFICATION:
        yield (
            Code.SUBMISSION_ADVICE,
            f"The justification has {size:,} characters. Assessors may ignore one over two sentences.",
        )


def _offset_error(cell: str, role: str, slot: str) -> str:
    spans = parse_spans(cell)
    if not cell:
        return f"The {role} offsets are missing." if role == FILLER or needs_justification(slot) else ""
    if spans is None or len(spans) > 2 or " " in cell:
        return f"The {role} offsets “{cell}” are not start-end, or two such spans joined by a comma with no space."
    return f"The {role} offsets “{cell}” end before they start." if any(s.start > s.end for s in spans) else ""


def _is_fraction(cell: str) -> bool:
    try:
        return 0 <= float(cell) <= 1 and "_" not in cell
    except ValueError:
        return False
