"""Telling the user when a defect of the scorer changed a number."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from offkey.measures.templates.pairing import ALL, TEXT_FILTER, Pairing
from offkey.measures.templates.tallies import NAMES, as_counts, as_tally, summed
from offkey.model import Code, Counts, Problem, ScoredRun
from offkey.model.schemes.muc import AFTER_ALT
from offkey.model.schemes.muc_settings import Defect, Settings
from offkey.model.wording import listed

Mend: TypeAlias = Callable[[Defect], Sequence[Pairing]]

_ACCOUNTS = {
    Defect.ALT: "reads only the first value of ALT, and no attribute after it",
    Defect.OPTIONAL_POINTER: "counts the answer to an optional pointer slot as spurious, even when it is right",
    Defect.FREE_CONTENT: "charges nothing for the CONTENT of a text that the key calls irrelevant",
    Defect.LOST_NON: "loses the NON of a slot that is empty throughout a document",
}


def mended_rows(pairings: Sequence[Pairing], settings: Settings, mend: Mend) -> Iterator[tuple[str, Counts]]:
    """A document's total without each defect that changes it. These rows are tallied, but not shown."""
    now = summed(pairing.total for pairing in pairings)
    for defect in settings.defects:
        if _may_apply(defect, pairings) and (then := summed(pairing.total for pairing in mend(defect))) != now:
            yield _row(defect), as_counts(then)


def defect_notes(run: ScoredRun) -> Iterator[Problem]:
    tallied = {unit: run.tally(unit) for unit in run.units}
    now = {unit: as_tally(rows[ALL]) for unit, rows in tallied.items()}
    before = summed(now.values())
    for defect in Defect:
        changed = {unit: as_tally(rows[_row(defect)]) for unit, rows in tallied.items() if _row(defect) in rows}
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
        yield Code.QUIRK.problem(message, run.side.path)


def _row(defect: Defect) -> str:
    return f"mended {defect}"


def _may_apply(defect: Defect, pairings: Sequence[Pairing]) -> bool:
    """A quick test that spares most documents a second alignment."""
    if defect is Defect.ALT:
        fields = (field for each in pairings for tag in (each.key, each.run) if tag for field in tag.fields)
        return any(name == AFTER_ALT or (name == "ALT" and "|" in str(value)) for name, value in fields)
    if defect is Defect.OPTIONAL_POINTER:
        answered = (slot.key for each in pairings for slot in each.slots if slot.key and slot.run and slot.key.optional)
        return any(slot.targets for slot in answered)
    if defect is Defect.FREE_CONTENT:
        return any(TEXT_FILTER in each.further_rows and each.key and each.tally.spu for each in pairings)
    return any(not any(slot.tally) for each in pairings for slot in each.slots)
