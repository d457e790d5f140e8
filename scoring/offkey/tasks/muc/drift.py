"""A response whose text is not the key's. The scorer aligns tags by position, so from there on they drift."""

from dataclasses import replace

from offkey.model import Problem, ScoredRun, Span, total
from offkey.model.wording import counted
from offkey.offsets.transfer import Transfer
from offkey.tasks.muc.layout import Layout
from offkey.tasks.muc.sgml import TaggedDocument
from offkey.tasks.quirks import quirk_note

DRIFTS = "A response may only add tags. They are aligned by position, so later ones drift unless you pass --realign."
REALIGNED = "A response may only add tags. They were moved into the key's text, as asked."


def realigned(document: TaggedDocument, original: str) -> TaggedDocument:
    transfer = Transfer(original, document.text)
    places = (transfer.place(Span(tag.start, tag.end)) for tag in document.tags)
    tags = [replace(tag, start=start, end=end) for tag, (start, end, _) in zip(document.tags, places, strict=True)]
    return document._replace(text=original, tags=tags)


def drift_note(run: ScoredRun) -> list[Problem]:
    moved = run.side.layout.realigned if isinstance(run.side.layout, Layout) else {}
    if not (drifting := sum(unit in moved for unit in run.units)):
        return []
    counts = total(
        run.measure.counts(unit, run.annotations(unit)[0], moved[unit]) if unit in moved else run.counts(unit)
        for unit in run.units
    )
    quirk = f"The run's text differs from the key's in {counted(drifting, 'document')}."
    return quirk_note(run, quirk, counts, "With its tags moved into the key's text (--realign)")
