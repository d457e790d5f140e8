"""What an annotator may say, and how a decision on it is stored."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from offkey.model import Span
from offkey.model.annotation import digest
from offkey.review.corrections import Lost, restored, stored
from offkey.review.decision import Correction, Pointer, Quote, Stored

Value: TypeAlias = "str | Claim | None"


class Claim(NamedTuple):
    """A span; a span with all the values of one of its fields; or, with no spans, a relation.

    A link leads to the claim of a span. None is the value of a field that is left empty.
    """

    label: str
    spans: tuple[Span, ...]
    fields: tuple[tuple[str, Value], ...] = ()

    @property
    def span(self) -> Claim:
        return Claim(self.label, self.spans)

    @property
    def ends(self) -> list[Claim]:
        return [value for _, value in self.fields if isinstance(value, Claim)]

    @property
    def anchors(self) -> list[Span]:
        return [*self.spans, *(span for end in self.ends for span in end.spans)]

    @property
    def id(self) -> str:
        """Decisions are stored against it, so it never changes. It leaves the document out, which may be renamed."""
        return digest(self)


def to_store(claim: Claim, text: str | None) -> Correction:
    """Enough to keep it in the gold if its annotators withdraw it, with no word of the text."""

    def kept(value: Value) -> Stored:
        if isinstance(value, Claim):
            return Pointer((value.id,))
        return Quote((), digest(value)) if value and text is None else stored(value, [text or ""])

    fields = {f"{place} {name}": kept(value) for place, (name, value) in enumerate(claim.fields)}
    return Correction(claim.label, claim.spans, fields)


def from_store(correction: Correction, text: str | None, spans: Mapping[str, Claim]) -> Claim | None:
    """`spans` are those in the gold, by id. None if what it needs is gone."""

    def value(kept: Stored) -> Value:
        if isinstance(kept, Pointer):
            return spans[kept.targets[0]]
        return restored(kept, [text or ""]) if isinstance(kept, str | Quote) else None

    try:
        fields = tuple((name.partition(" ")[2], value(kept)) for name, kept in correction.fields.items())
    except (Lost, LookupError):
        return None
    return Claim(correction.label or "", correction.spans or (), fields)
