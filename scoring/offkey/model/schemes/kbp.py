"""KBP's slots, and a line of a key or a run. Scoring works on lines, since SFScore compares offsets as strings."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from enum import Enum
from typing import NamedTuple, TypeAlias

from offkey.model import Span

NIL = "NIL"
FILLER, ENTITY, JUSTIFICATION, DATE = ROLES = ("filler", "entity", "justification", "date")
"""The offset columns, in file order. Only TSF has the last."""

CONSTRAINTS = ("T1", "T2", "T3", "T4")

_SPAN = re.compile(r"\s*([0-9]{1,12})-([0-9]{1,12})\s*")
_NAMES = {
    ("per", True): "age date_of_birth city_of_birth stateorprovince_of_birth country_of_birth date_of_death "
    "city_of_death stateorprovince_of_death country_of_death cause_of_death religion",
    ("per", False): "alternate_names origin cities_of_residence statesorprovinces_of_residence countries_of_residence "
    "schools_attended title employee_or_member_of spouse children parents siblings other_family charges",
    ("org", True): "date_founded date_dissolved number_of_employees_members website city_of_headquarters "
    "stateorprovince_of_headquarters country_of_headquarters",
    ("org", False): "alternate_names political_religious_affiliation top_members_employees members member_of "
    "subsidiaries parents founded_by shareholders",
}
_IS_SINGLE = {f"{kind}:{name}": single for (kind, single), names in _NAMES.items() for name in names.split()}

REGULAR = frozenset(_IS_SINGLE)
SINGLE_VALUED = frozenset(slot for slot, single in _IS_SINGLE.items() if single)
SENTIMENT = frozenset(
    f"{kind}:{polarity}-{direction}"
    for kind in ("per", "org", "gpe")
    for polarity in ("pos", "neg")
    for direction in ("from", "towards")
)
SCORABLE = REGULAR | SENTIMENT | {"per:awards_won", "per:charities_supported", "per:diseases", "org:products"}
"""All that SFScore knows."""
TEMPORAL = frozenset(
    {
        "per:spouse",
        "per:title",
        "per:employee_or_member_of",
        "per:cities_of_residence",
        "per:statesorprovinces_of_residence",
        "per:countries_of_residence",
        "org:top_members_employees",
    }
)
PRECEDENCE = ("C", "R", "I", "X", "W")
Dates: TypeAlias = tuple[int, ...]
"""T1 to T4, each as the number YYYYMMDD."""
UNBOUNDED = 1_000_000_000
UNDATED: Dates = (-UNBOUNDED, UNBOUNDED, -UNBOUNDED, UNBOUNDED)
SPELLING = "Write YYYY-MM-DD or YYYYMMDD, with XX for a month or day that is not known."
_DATE = re.compile(r"([0-9]{4}|XXXX)(-?)([0-9]{2}|XX)\2([0-9]{2}|XX)", re.IGNORECASE)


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


def slots_of(entity_type: str) -> list[str]:
    """For PER or ORG."""
    return [slot for slot in _IS_SINGLE if slot.startswith(f"{entity_type.lower()}:")]


def needs_justification(slot: str) -> bool:
    return not slot.endswith(":alternate_names")


def is_date(slot: str) -> bool:
    """Its fillers are normalised, so they differ from the text."""
    return "date" in slot


def is_nil(row: Row) -> bool:
    return row.constraint == NIL or not (row.document or row.constraint)


def parse_date(text: str, constraint: str) -> int | None:
    """XX is the earliest value for T1 and T3, and the latest for T2 and T4. None if it is no date."""
    match = _DATE.fullmatch(text)
    if not match:
        return None
    is_latest = constraint in ("T2", "T4")
    year, month, day = (int(part) if part.isdigit() else None for part in match.group(1, 3, 4))
    month = (12 if is_latest else 1) if month is None else month
    days = ((31, 30, 29, 28) if is_latest else (1,)) if day is None else (day,)
    for each in days:
        try:
            date(2000 if year is None else year, month, each)
        except ValueError:
            continue
        return UNDATED[is_latest] if year is None else year * 10_000 + month * 100 + each
    return None
