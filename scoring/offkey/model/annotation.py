"""One claim made by a key or a run."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple, TypeAlias

FINGERPRINT_VERSION = "1"
PIECE_GAP = " … "


new_tuple = tuple.__new__
"""For readers' inner loops. A named tuple's own constructor is written in Python, and takes twice as long."""


class Span(NamedTuple):
    """Code points from 0, end exclusive. `role` tells a filler from its justification, say."""

    start: int
    end: int
    role: str = ""


@dataclass(slots=True, weakref_slot=True, eq=False, repr=False)
class Annotation:
    """Compared by identity, since a file may say the same thing twice; `fingerprint` compares what is said.

    `Final` stands in for `frozen`, which makes building a million of these several times slower.
    """

    document: Final[str]
    label: Final[str]
    spans: Final[tuple[Span, ...]] = ()
    fields: Final[tuple[Field, ...]] = ()
    """In file order. A name may repeat. Links never form a cycle."""
    id: Final[str] = ""
    file: Final[str] = ""
    line: Final[int | None] = None
    written: Final[tuple[Span, ...] | None] = None
    """The offsets as the file spells them, where that differs from `spans`. Empty if it has none, and they were looked
    up in the text: they are then no part of the fingerprint, so verdicts do not depend on having that text."""
    text: Final[str | None] = None
    """What the file itself says the spans select."""
    confidence: Final[float | None] = None
    _fingerprint: str = field(default="", init=False)

    def __repr__(self) -> str:
        return f"<{self.label} {self.offsets} in {self.document}>"

    def get(self, name: str) -> Value:
        """The last value of a field."""
        return next((value for field_name, value in reversed(self.fields) if field_name == name), None)

    def values(self, name: str) -> tuple[str | Annotation, ...]:
        """Every value of a field that is not empty."""
        return tuple(value for field_name, value in self.fields if field_name == name and value is not None)

    @property
    def properties(self) -> dict[str, str]:
        """The fields that hold text."""
        return {name: value for name, value in self.fields if isinstance(value, str)}

    @property
    def links(self) -> list[tuple[str, Annotation]]:
        return [(name, value) for name, value in self.fields if isinstance(value, Annotation)]

    @property
    def anchors(self) -> tuple[Span, ...]:
        """Where it is in the text: its own spans or, for a relation, those of what it links to."""
        if self.spans:
            return self.spans
        return tuple(sorted({span for end in self.ends for span in end.spans}))

    @property
    def ends(self) -> list[Annotation]:
        """The nearest annotations with spans, following links from one that has none."""
        found, seen, pending = [], {self}, [self]
        while pending:
            annotation = pending.pop()
            if annotation.spans:
                found.append(annotation)
                continue
            for _, target in reversed(annotation.links):
                if target not in seen:
                    seen.add(target)
                    pending.append(target)
        return found

    @property
    def offsets(self) -> str:
        """The offsets for people to read, as the file spells them."""
        return "; ".join(format_spans(end.written or end.spans) for end in self.ends)

    @property
    def fingerprint(self) -> str:
        """A hash of what it says, whatever its id, file, confidence or the order of its fields.

        Reviews are stored against these, so the recipe may change only with FINGERPRINT_VERSION and a migration.
        """
        if not self._fingerprint:
            fields = sorted(
                (name, "text", value) if isinstance(value, str) else (name, "link", value.fingerprint)
                for name, value in self.fields
                if value is not None
            )
            spans = () if self.written == () else self.spans
            self._fingerprint = FINGERPRINT_VERSION + digest([self.document, self.label, spans, fields])
        return self._fingerprint


Value: TypeAlias = str | Annotation | None
"""Text, a link, or None for a field that is present but empty."""
Field: TypeAlias = tuple[str, Value]


def format_spans(spans: Iterable[Span]) -> str:
    return ", ".join(f"{span.start}–{span.end}" for span in spans)


def main_spans(spans: Sequence[Span]) -> list[Span]:
    """Those in the first's role: a filler's, say, without its justification."""
    return [span for span in spans if span.role == spans[0].role]


def words_at(spans: Sequence[Span], text: str | None, otherwise: str | None = None) -> str | None:
    if text is None or not spans:
        return otherwise
    if len(spans) == 1 and 0 <= spans[0][0] <= spans[0][1]:
        return text[spans[0][0] : spans[0][1]]
    return PIECE_GAP.join(text[max(span.start, 0) : max(span.end, 0)] for span in main_spans(spans))


def selected_text(annotation: Annotation, text: str | None) -> str | None:
    """What the offsets select or, with no source text, what the file says they select."""
    return words_at(annotation.anchors, text, annotation.text)


def values_said(annotation: Annotation, field: str) -> list[tuple[bool, str]]:
    """For comparing what two annotations give for a field."""
    return [(False, each) if isinstance(each, str) else (True, each.fingerprint) for each in annotation.values(field)]


def differing_fields(one: Annotation, other: Annotation) -> list[str]:
    return [
        name for name in dict(one.fields) | dict(other.fields) if values_said(one, name) != values_said(other, name)
    ]


def digest(content: object) -> str:
    return hashlib.blake2b(json.dumps(content).encode(), digest_size=8).hexdigest()


def parts_of(annotation: Annotation) -> list[Annotation]:
    """It and all that it links to, at any depth, parts before wholes."""
    return list(_gather(annotation, {}))


def _gather(annotation: Annotation, found: dict[Annotation, None]) -> dict[Annotation, None]:
    for _, part in annotation.links:
        if part not in found:
            _gather(part, found)
    found[annotation] = None
    return found
