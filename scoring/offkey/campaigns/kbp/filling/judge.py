"""Judging one query."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from offkey.campaigns.kbp.filling.scope import Scope
from offkey.formats.kbp.annotations import Annotations, Annotator, View
from offkey.measures.slots.marking import Mark, assessment_of, faulty_columns, mark_slot
from offkey.measures.slots.pool import RIGHT, Matching, Pool
from offkey.measures.slots.ways import ASSUMED, BEST_CASE, DIAGNOSTIC, OFFICIAL, WAYS, Way, at_best
from offkey.model import NOTHING, Annotation, Cause, Counts, Judgment, Outcome
from offkey.model.schemes.kbp import ROLES, SCORABLE, SINGLE_VALUED, Row
from offkey.model.wording import listed

UNASSESSED = "unassessed"

_IDLE_NIL = Outcome.IGNORED, "", "NIL beside other lines for the slot"
_WRONG = {
    "r": ("redundant", "repeats an answer of the run"),
    "X": ("inexact", "judged inexact"),
    "W": ("wrong", "judged wrong"),
    "I": ("too long", "justification too long to assess"),
}


class _Slot(NamedTuple):
    name: str
    pool: Pool
    responses: Sequence[Row]
    unscored: Sequence[Row] = ()
    why_unscored: str = ""


class Judge:
    def __init__(self, annotator: Annotator, matching: Matching, scope: Scope, table_size: Callable[[], int]) -> None:
        self.annotator = annotator
        self.matching = matching
        self.scope = scope
        self._table_size = table_size
        self._unassessed = Pool((), matching, table_size)
        self._pools: dict[Annotations, Mapping[str, Pool]] = {}

    def pool(self, key: Sequence[Annotation], slot: str) -> Pool:
        return self.pools(key)[0].get(slot) or Pool((), self.matching, int)

    def pools(self, key: Sequence[Annotation]) -> tuple[Mapping[str, Pool], View]:
        """By slot. They are kept for a key as it was read, which is asked about again and again."""
        view = self.annotator.view(key)
        if isinstance(key, Annotations) and key in self._pools:
            return self._pools[key], view
        pools = {slot: Pool(rows, self.matching, self._table_size) for slot, rows in _by_slot(view.rows).items()}
        if isinstance(key, Annotations):
            self._pools[key] = pools
        return pools, view

    def judge(self, way: Way, query: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
        (pools, key_view), run_view = self.pools(key), self.annotator.view(run)
        judgments = []
        for slot in self._slots(query, pools, run_view.rows):
            for mark in self._marks(way, slot):
                outcome, cause, reason = _verdict(way, mark)
                ours = tuple(map(key_view.annotation, _evidence(mark, slot.pool)))
                theirs = (run_view.annotation(mark.response),) if mark.response else ()
                code = "" if mark.code == ASSUMED else mark.code
                judgments.append(
                    Judgment(query, outcome, ours, theirs, way.counts([mark]), cause=cause, reason=reason, code=code)
                )
            for row in slot.unscored:
                theirs = (run_view.annotation(row),)
                judgments.append(Judgment(query, Outcome.IGNORED, (), theirs, NOTHING, reason=slot.why_unscored))
        return judgments

    def tally(self, query: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> dict[str, Counts]:
        """The sums of the judgments' counts, without making the judgments."""
        rows = {}
        marks: list[tuple[Way, list[Mark]]] = [(way, []) for way in WAYS]
        for slot in self._slots(query, self.pools(key)[0], self.annotator.view(run).rows):
            if not (slot.pool.answers or any(row.document for row in slot.responses)):
                continue
            official = self._marks(OFFICIAL, slot)
            for way in (OFFICIAL, DIAGNOSTIC):
                rows[f"{way.name}:{slot.name}"] = way.counts(official)
            has_hit = any(mark.code in RIGHT for mark in official)
            for way, own in marks:
                own += self._marks(way, slot) if way.columns and has_hit else self._at_best(way, slot, official)
        return rows | {way.name: way.counts(own) for way, own in marks}

    def official_marks(self, query: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Iterator[Mark]:
        """Those of the slots that the run fills."""
        for slot in self._slots(query, self.pools(key)[0], self.annotator.view(run).rows):
            if any(row.document for row in slot.responses):
                yield from self._marks(OFFICIAL, slot)

    def _slots(self, query: str, pools: Mapping[str, Pool], run: Sequence[Row]) -> Iterator[_Slot]:
        responses = _by_slot(run)
        scored = self.scope.of(query, responses)
        for name in sorted(scored.union(responses)):
            pool, own = pools.get(name, self._unassessed), responses.get(name, ())
            if name not in scored:
                yield _Slot(name, self._unassessed, (), own, "not in the list of slots")
            elif name not in SCORABLE and pool.answers:
                yield _Slot(name, self._unassessed, (), own, "not a known slot")
            elif name in SINGLE_VALUED:
                yield _Slot(name, pool, own[:1], own[1:], "a further response for a slot that takes one")
            else:
                yield _Slot(name, pool, own)

    def _marks(self, way: Way, slot: _Slot) -> Sequence[Mark]:
        return self._at_best(way, slot, mark_slot(slot.name, slot.pool, slot.responses, self.matching, way.columns))

    def _at_best(self, way: Way, slot: _Slot, marks: Sequence[Mark]) -> Sequence[Mark]:
        return at_best(slot.name, marks, self.matching) if way is BEST_CASE else marks


def _by_slot(rows: Iterable[Row]) -> Mapping[str, Sequence[Row]]:
    slots = defaultdict(list)
    for row in rows:
        slots[row.slot].append(row)
    return slots


def _evidence(mark: Mark, pool: Pool) -> list[Row]:
    """A row from each document that gives the answer. One that the response matched comes first."""
    rows = pool.evidence(mark.answer.number) if mark.answer and mark.answer.number != 0 else []
    if mark.response and mark.entry and mark.code in RIGHT:
        matched = assessment_of(mark.response, mark.entry)
        return [matched, *(row for row in rows if row is not matched)]
    return rows


def _verdict(way: Way, mark: Mark) -> tuple[Outcome, str, str]:
    """The outcome, the cause and the reason."""
    is_known = mark.code == "R" if mark.code in RIGHT else bool(mark.answer and mark.answer.verdict == "R")
    if mark.code == ASSUMED:
        return Outcome.TP, "", "not assessed, and taken to be right"
    if is_known and "R" not in way.counted:
        return Outcome.IGNORED, "", "already in the knowledge base"
    if mark.code in RIGHT:
        return Outcome.TP, "", "already in the knowledge base" if is_known else ""
    if mark.answer:
        return Outcome.FN, Cause.MISSED, "missed" + (", and in the knowledge base" if is_known else "")
    if not (mark.response and mark.response.document):
        return (Outcome.TN, "", "NIL, and the key has no answer") if mark.code == "c" else _IDLE_NIL
    if mark.entry is None:
        return Outcome.FP, UNASSESSED, "not assessed"
    if mark.code == "W" and mark.entry.verdict in RIGHT:
        roles = [ROLES[column] for column in faulty_columns(assessment_of(mark.response, mark.entry), way.columns)]
        return Outcome.FP, "offsets", f"{listed(roles)} offsets not judged correct"
    return Outcome.FP, *_WRONG.get(mark.code, _WRONG["W"])
