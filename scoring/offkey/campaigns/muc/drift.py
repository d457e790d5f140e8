"""A response whose text is not the key's. The scorer aligns tags by position, so from there on they drift."""

from collections.abc import Sequence
from dataclasses import replace

from offkey.campaigns.quirks import quirk_note
from offkey.formats.muc.sgml import Sections
from offkey.model import Annotation, Problem, ScoredRun, total
from offkey.model.annotation import format_spans
from offkey.model.schemes.muc import CHAIN, SECTION
from offkey.model.wording import counted
from offkey.offsets.transfer import Transfer

DRIFTS = "A response may only add tags. They are aligned by position, so later ones drift unless you pass --realign."
REALIGNED = "A response may only add tags. They were moved into the key's text, as asked."


def realigned(tags: Sequence[Annotation], own: str, original: str) -> list[Annotation]:
    """With the words, the sections and the names of chains that they have in their new places."""
    transfer, sections = Transfer(original, own), Sections(original)
    chains: dict[object, str] = {}
    moved = []
    for number, tag in enumerate(tags, 1):
        span = transfer.place(tag.spans[0])
        fields = [field for field in tag.fields if field[0] != SECTION]
        if (chain := tag.get(CHAIN)) is not None:
            if chain not in chains:
                name = format_spans([span])
                chains[chain] = f"{name} ({number})" if name in chains.values() else name
            fields[0] = CHAIN, chains[chain]
        elif section := sections.at(span.start):
            fields.insert(1, (SECTION, section))
        moved.append(replace(tag, spans=(span,), fields=tuple(fields), text=original[span.start : span.end]))
    return moved


def drift_note(run: ScoredRun) -> list[Problem]:
    moved = run.side.reader.realigned if run.side.reader else {}
    if not (drifting := sum(unit in moved for unit in run.units)):
        return []
    counts = total(
        run.measure.counts(unit, run.annotations(unit)[0], moved[unit]) if unit in moved else run.counts(unit)
        for unit in run.units
    )
    quirk = f"The run's text differs from the key's in {counted(drifting, 'document')}."
    return quirk_note(run, quirk, counts, "With its tags moved into the key's text (--realign)")
