"""Tagged tokens with no documents are one text with a sentence on each line. Annotators are compared by sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

from offkey.formats.format import Entry
from offkey.model import Annotation, Document, Side, Span


def as_documents(sides: Sequence[Side], whole: Document) -> tuple[list[Side], dict[str, Document]]:
    """Each sentence with a text of its own, and offsets that count from its start."""
    lines = dict(zip(sides[0].units, (whole.text or "").split("\n"), strict=False))
    starts = dict(zip(lines, accumulate((len(line) + 1 for line in lines.values()), initial=0), strict=False))
    parted = [
        replace(side, units={n: _moved(own, n, -starts[n]) for n, own in side.units.items() if n in lines})
        for side in sides
    ]
    return parted, {name: Document(name, line, whole.file) for name, line in lines.items()}


def as_one(entries: Mapping[str, Entry], name: str) -> dict[str, Entry]:
    lines = [(entry.text and entry.text.text) or "" for entry in entries.values()]
    starts = accumulate((len(line) + 1 for line in lines), initial=0)
    moved = (_moved(entry.annotations, name, start) for entry, start in zip(entries.values(), starts, strict=False))
    return {name: Entry([each for own in moved for each in own], text=Document(name, "\n".join(lines) + "\n"))}


def _moved(annotations: Sequence[Annotation], document: str, shift: int) -> list[Annotation]:
    return [
        replace(
            each, document=document, spans=tuple(Span(a + shift, b + shift) for a, b, _ in each.spans), written=None
        )
        for each in annotations
    ]
