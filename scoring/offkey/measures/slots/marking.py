"""Marking one slot. The judgments, the score table and the stand-in for SFScore all come from these marks."""

from collections.abc import Sequence
from typing import NamedTuple

from offkey.measures.slots.pool import RIGHT, Entry, Matching, Pool, merit
from offkey.model.schemes.kbp import SINGLE_VALUED, Row


class Answer(NamedTuple):
    """One point of recall."""

    verdict: str
    """C, or R if the reference knowledge base has it."""
    number: int | None
    """Its class; None in a single-valued slot, which any right filler fills."""


class Mark(NamedTuple):
    code: str
    """The prefix in SFScore's trace, or empty for a missed answer that has no line there."""
    response: Row | None
    answer: Answer | None = None
    """What it found or missed."""
    entry: Entry | None = None
    """The assessments that the response matched."""

    @property
    def is_unassessed(self) -> bool:
        return self.code == "W" and self.entry is None


def answers_of(slot: str, pool: Pool) -> list[Answer]:
    verdicts = sorted(pool.answers)
    if slot in SINGLE_VALUED:
        return [Answer(verdict, None) for verdict in verdicts]
    return [Answer(verdict, number) for verdict in verdicts for number in sorted(pool.answers[verdict])]


def mark_slot(
    slot: str, pool: Pool, responses: Sequence[Row], matching: Matching, columns: Sequence[int] = ()
) -> list[Mark]:
    """A mark for each response, in order, then one for each missed answer that no NIL stands for.

    With `columns`, a right filler is marked W unless those of its offset columns were judged correct too.
    """
    wanted = dict.fromkeys(answers_of(slot, pool))
    nil_code = ("M" if next(iter(wanted)).verdict == "C" else "m") if wanted else "c"
    marks, seen = [], set()
    for row in responses:
        entry = pool.entries.get(matching.response(row)) if row.document else None
        if entry is None:
            marks.append(Mark("W" if row.document else nil_code, row))
        elif entry.verdict not in RIGHT:
            marks.append(Mark(entry.verdict, row, None, entry))
        elif columns and faulty_columns(assessment_of(row, entry), columns):
            marks.append(Mark("W", row, None, entry))
        elif entry.answer in seen:
            marks.append(Mark("r", row, None, entry))
        else:
            seen.add(entry.answer)
            marks.append(Mark(entry.verdict, row, _take(wanted, entry), entry))
    missed = iter(wanted)
    marks = [Mark(nil_code, mark.response, next(missed, None)) if mark.code == nil_code else mark for mark in marks]
    return marks + [Mark("", None, answer) for answer in missed]


def assessment_of(response: Row, entry: Entry) -> Row:
    """Of the rows that a lenient match pools, the one nearest to the response among those with the winning verdict."""
    if len(entry.rows) == 1:
        return entry.rows[0]
    place = response.document, tuple(response.offsets)
    return min(
        entry.rows,
        key=lambda row: (row.verdict != entry.verdict, (row.document, tuple(row.offsets)) != place, merit(row)),
    )


def faulty_columns(assessment: Row, columns: Sequence[int]) -> list[int]:
    return [column for column in columns if assessment.offset_verdicts[column] not in ("C", "0")]


def _take(wanted: dict[Answer, None], entry: Entry) -> Answer | None:
    """Lenient merging can leave a right response with no answer of its own to take."""
    for numbers in ([None, entry.answer], sorted({row.answer for row in entry.rows})):
        for answer in (Answer(verdict, number) for verdict in (entry.verdict, *RIGHT) for number in numbers):
            if answer in wanted:
                del wanted[answer]
                return answer
    return None
