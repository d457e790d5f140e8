"""A line of a key or a run. Scoring works on these, since the official scorer compares offsets as strings."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple

from offkey.model import Span

NIL = "NIL"
FILLER, ENTITY, JUSTIFICATION, DATE = ROLES = ("filler", "entity", "justification", "date")
"""The offset columns, in file order. Only TSF has the last."""

CONSTRAINTS = ("T1", "T2", "T3", "T4")

_SPAN = re.compile(r"\s*([0-9]{1,12})-([0-9]{1,12})\s*")


class Kind(Enum):
    ASSESSMENTS = "SF assessments"
    RESPONSES = "SF responses"
    TEMPORAL = "TSF dates in the 2013 layout"
    TEMPORAL_2011 = "TSF dates in the 2011 layout"


class Row(NamedTuple):
    line: int | None
    query: str
    slot: str
    document: str
    """Empty for NIL."""
    filler: str = ""
    offsets: Sequence[str] = ("", "", "")
    """A cell for each role, counted in the official way."""
    verdict: str = ""
    """The assessor's, on the filler."""
    offset_verdicts: Sequence[str] = ()
    answer: int = 0
    """The equivalence class: rows of one query and slot that share it give the same answer."""
    confidence: float | None = None
    constraint: str = ""
    """In TSF: T1 to T4, V or NIL."""
    date: str = ""
    written: Sequence[str] = ()
    """The offsets in the file, if it was declared to count in another way."""


def is_well_formed(cell: str) -> bool:
    return not cell or all(map(_SPAN.fullmatch, cell.split(",")))


def parse_spans(cell: str, role: str = "") -> list[Span] | None:
    """As written; None if the cell is malformed."""
    spans = []
    for piece in cell.split(",") if cell else ():
        if not (match := _SPAN.fullmatch(piece)):
            return None
        spans.append(Span(int(match[1]), int(match[2]), role))
    return spans


def spans_of(cells: Sequence[str]) -> tuple[Span, ...]:
    spans: list[Span] = []
    for cell, role in zip(cells, ROLES, strict=False):
        spans += parse_spans(cell, role) or ()
    return tuple(spans)


def cell_of(spans: Iterable[Span], role: str) -> str:
    return ",".join(f"{span.start}-{span.end}" for span in spans if span.role == role)
