"""Telling the user when a defect of the scorer changed a number."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from offkey.model import Annotation, Problem, ScoredRun, Severity
from offkey.model.wording import listed
from offkey.tasks.muc.entities import AFTER_ALT, field_text
from offkey.tasks.muc.pairing import TEXT_FILTER, Pairing
from offkey.tasks.muc.settings import Defect, Settings
from offkey.tasks.muc.tallies import NAMES, Tally, summed

Pair: TypeAlias = Callable[[Sequence[Annotation], Sequence[Annotation], Defect | None], Sequence[Pairing]]

_ACCOUNTS = {
    Defect.ALT: "reads only the first value of ALT, and no attribute after it",
    Defect.OPTIONAL_POINTER: "counts the answer to an optional pointer slot as spurious, even when it is right",
    Defect.FREE_CONTENT: "charges nothing for the CONTENT of a text that the key calls irrelevant",
    Defect.LOST_NON: "loses the NON of a slot that is empty throughout a document",
}


def defect_notes(run: ScoredRun, settings: Settings, pair: Pair) -> Iterator[Problem]:
    def tally(unit: str, mended: Defect) -> Tally:
        return summed(pairing.total for pairing in pair(*run.annotations(unit), mended))

    aligned = {unit: pair(*run.annotations(unit), None) for unit in run.units}
    now = {unit: summed(pairing.total for pairing in pairings) for unit, pairings in aligned.items()}
    before = summed(now.values())
    for defect in Defect:
        suspects = [unit for unit in now if defect in settings.defects and may_apply(defect, aligned[unit])]
        changed = {unit: mended for unit in suspects if (mended := tally(unit, defect)) != now[unit]}
        if not changed:
            continue
        after = summed({**now, **changed}.values())
        numbers = zip(NAMES, after.numbers, before.numbers, strict=True)
        effects = [f"{name} {then:,} instead of {was:,}" for name, then, was in numbers if then != was]
        if after.f != before.f:
            effects.insert(0, f"F1 {max(after.f, 0) / 100:.4f} instead of {max(before.f, 0) / 100:.4f}")
        message = (
            f"The MUC scorer {_ACCOUNTS[defect]} ({listed(list(changed), 3)}). Mending that alone gives "
            f"{listed(effects, 9) or 'the same totals'}. Score without its defects with --intended-rules."
        )
        yield Problem(Severity.NOTE, message, run.side.path)


def may_apply(defect: Defect, pairings: Sequence[Pairing]) -> bool:
    """A quick test that spares most documents a second alignment."""
    if defect is Defect.ALT:
        tags = (tag for each in pairings for tag in (each.key, each.run) if tag and tag.spans)
        return any(tag.get(AFTER_ALT) or "|" in field_text(tag, "ALT") for tag in tags)
    if defect is Defect.OPTIONAL_POINTER:
        answered = (slot.key for each in pairings for slot in each.slots if slot.key and slot.run and slot.key.optional)
        return any(isinstance(fill, Annotation) for slot in answered for fill in slot.fills)
    if defect is Defect.FREE_CONTENT:
        return any(TEXT_FILTER in each.further_rows and each.key and each.tally.spu for each in pairings)
    return any(not any(slot.tally) for each in pairings for slot in each.slots)
