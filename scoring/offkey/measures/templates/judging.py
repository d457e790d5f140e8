"""From the scorer's pairings to judgments, for any row of the score table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Final

from offkey.measures.near_misses import Comparison, differ, pair_near_misses
from offkey.measures.templates.comparing import Equal
from offkey.measures.templates.pairing import ALL, TEXT_FILTER, Pairing, SlotResult
from offkey.measures.templates.tallies import INC, Tally, as_counts
from offkey.model import Annotation, Cause, Judgment, Outcome, Part, Span, total
from offkey.model.schemes.muc_slots import TemplateObject

CONNECTED, RELEVANCE, TEXT = "connected", "relevance", "text"
"""The causes that only this campaign has."""


@dataclass(slots=True, eq=False, kw_only=True)
class _PartlyRight(Judgment):
    """Two objects that are mapped to each other. Each string is highlighted as it fared itself."""

    results: Final[Sequence[SlotResult]]
    same: Final[Equal]

    def outcome_at(self, annotation: Annotation, span: Span) -> Outcome | None:
        result = next((each for each in self.results if each.type.label == span.role), None)
        if result is None or not isinstance(annotation, TemplateObject):
            return None
        fill = annotation.found[span]
        if annotation in self.run:
            is_right = result.key and any(self.same(each, fill) for each in result.key.fills)
            return Outcome.TP if is_right else Outcome.FP
        if result.run and any(self.same(fill, each) for each in result.run.first):
            return Outcome.TP
        return Outcome.FN if result.tally.cor < result.tally.pos else Outcome.IGNORED


def judge_row(row: str, unit: str, pairings: Sequence[Pairing], same: Equal) -> list[Judgment]:
    connected = {each.key: each.run for each in pairings if each.key and each.tally == INC}
    judgments = [
        _judgment(unit, pairing, tally, row, connected, same)
        for pairing in pairings
        for name, tally in pairing.rows()
        if name == row and (row == ALL or any(tally))
    ]
    return list(_with_elements_paired(judgments)) if row == ALL else judgments


def _judgment(
    unit: str, pairing: Pairing, tally: Tally, row: str, connected: Mapping[Annotation, Annotation | None], same: Equal
) -> Judgment:
    key, run = (() if each is None else (each,) for each in (pairing.key, pairing.run))
    counts, code = as_counts(tally), "+".join(tally.faults)
    # The scorer charges nothing for the CONTENT of an irrelevant text, but it is a difference all the same.
    is_about_relevance = TEXT_FILTER in pairing.further_rows and pairing.tally.faults and key and run
    if is_about_relevance:
        outcome = Outcome.FP if pairing.tally.spu else Outcome.FN
        reason = pairing.remark or "the run calls a relevant text irrelevant"
        return Judgment(unit, outcome, key, run, counts, cause=RELEVANCE, reason=reason, code=code)
    if not code:
        if tally.cor:
            return Judgment(unit, Outcome.TP, key, run, counts, code="COR")
        if tally.non or pairing.tally.non:
            return Judgment(unit, Outcome.TN, key, run, counts, reason="nothing is expected or given", code="NON")
        return Judgment(unit, Outcome.IGNORED, key, run, counts, reason=pairing.remark or "it has no fill to score")
    if not run:
        return Judgment.missed(unit, key, counts, code)
    if not key:
        return Judgment.spurious(unit, run, counts, code)
    slot_name = row.split(":")[1] if pairing.type and row.startswith(f"{pairing.type.name}:") else None
    wrong = [each for each in pairing.slots if each.tally.faults and slot_name in (None, each.type.name)]
    if key[0].spans:
        return Judgment(unit, Outcome.NEAR_MISS, key, run, counts, *_entity_cause(key[0], run[0], wrong), code)
    parts = tuple(_part(each, connected) for each in wrong)
    if pairing.tally == INC:
        reason = "too unlike to be mapped, so no fill is correct"
        return Judgment(
            unit, Outcome.NEAR_MISS, key, run, counts, cause=CONNECTED, reason=reason, code=code, parts=parts
        )
    outcome = Outcome.NEAR_MISS if counts.fn and counts.fp else Outcome.FN if counts.fn else Outcome.FP
    cause, reason = _object_cause(parts)
    return _PartlyRight(
        unit,
        outcome,
        key,
        run,
        counts,
        cause=cause,
        reason=reason,
        code=code,
        parts=parts,
        results=pairing.slots,
        same=same,
    )


def _entity_cause(key: Annotation, run: Annotation, wrong: Sequence[SlotResult]) -> tuple[str, str]:
    names = {each.type.name for each in wrong}
    if "type" in names:
        return Cause.LABEL, "label and boundary differ" if "text" in names else "label differs"
    return (TEXT, "the run changed the words") if key.spans == run.spans else (Cause.BOUNDARY, "boundary differs")


def _part(slot: SlotResult, connected: Mapping[Annotation, Annotation | None]) -> Part:
    ours, theirs = slot.key.first if slot.key else (), slot.run.first if slot.run else ()
    lost = sum(isinstance(fill, Annotation) and connected.get(fill) in theirs for fill in ours)
    inherited = slot.tally.faults == ["INC"] and lost >= slot.tally.inc
    return Part(slot.type.label, ours, theirs, inherited=inherited, code="+".join(slot.tally.faults))


def _object_cause(parts: Sequence[Part]) -> tuple[str, str]:
    own = [part.name for part in parts if not part.inherited]
    if not own:
        return Cause.LINK, "points to a wrong object"
    return Cause.PROPERTY, differ(own)


def _with_elements_paired(judgments: Sequence[Judgment]) -> Iterator[Judgment]:
    """The scorer never aligns an ENAMEX with a TIMEX, but to a reader they are one difference. No count changes."""
    lone = {each.first: each for each in judgments if each.outcome in (Outcome.FN, Outcome.FP) and each.first.spans}
    missed, spurious = (
        [each.key for each in lone.values() if each.key],
        [each.run for each in lone.values() if each.run],
    )
    paired: set[Judgment] = set()
    for key, run in pair_near_misses(missed, spurious, Comparison())[0]:
        halves = lone[key[0]], lone[run[0]]
        if key[0].label != run[0].label:
            paired.update(halves)
            counts = total(half.counts for half in halves)
            yield Judgment(
                halves[0].unit,
                Outcome.NEAR_MISS,
                key,
                run,
                counts,
                cause=Cause.LABEL,
                reason="element differs",
                code="MIS+SPU",
            )
    yield from (each for each in judgments if each not in paired)
