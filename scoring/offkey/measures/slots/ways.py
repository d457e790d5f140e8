"""What a mark is worth under each measure."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from offkey.measures.slots.marking import Answer, Mark
from offkey.measures.slots.pool import RIGHT, Matching
from offkey.model import Counts
from offkey.model.schemes.kbp import SINGLE_VALUED

ASSUMED = "?"
"""The code of an unassessed response that the best case takes to be right."""


class Way(NamedTuple):
    name: str
    title: str
    scorer: str = ""
    counted: Sequence[str] = RIGHT
    """The judgments that earn a point."""
    columns: Sequence[int] = ()
    """The offset columns that must have been judged correct as well."""

    def counts(self, marks: Iterable[Mark]) -> Counts:
        key = run = hits = 0
        counted = self.counted
        for code, response, answer, _ in marks:
            if answer and answer.verdict in counted:
                key += 1
            if response and response.document and (code != "R" or code in counted):
                run += 1
                hits += code in counted or code == ASSUMED
        return Counts(key, run, hits, hits)


OFFICIAL = Way("official", "All fillers", scorer="SFScore")
DIAGNOSTIC = Way("diagnostic", "Fillers that are not in the knowledge base", scorer="SFScore", counted=("C",))
BEST_CASE = Way("best-case", "If every unassessed response were right")
WAYS = (
    OFFICIAL,
    DIAGNOSTIC,
    BEST_CASE,
    Way("filler-offsets", "Fillers with correct filler offsets", columns=(0,)),
    Way("entity-offsets", "Fillers with correct entity offsets", columns=(1,)),
    Way("justification-offsets", "Fillers with a correct justification", columns=(2,)),
    Way("all-offsets", "Fillers with all three offsets correct", columns=(0, 1, 2)),
)


def at_best(slot: str, marks: Sequence[Mark], matching: Matching) -> Sequence[Mark]:
    """Each distinct unassessed response gives an answer that was missed or, when none is left, a new one."""
    if not any(mark.is_unassessed for mark in marks):
        return marks
    missed = [mark.answer for mark in marks if mark.response is None and mark.answer]
    best, seen = [], set()
    for mark in marks:
        if mark.response is None:
            continue
        if mark.is_unassessed and (response := matching.response(mark.response)) not in seen:
            seen.add(response)
            answer = missed.pop(0) if missed else Answer("C", None if slot in SINGLE_VALUED else 0)
            mark = Mark(ASSUMED, mark.response, answer)
        best.append(mark)
    return best + [Mark("", None, answer) for answer in missed]
