"""What a language model replied, and what was found in giving its strings their places in the text."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from offkey.model.annotation import Annotation, Field, selected_text
from offkey.model.schemes.spans import STRING

GROUNDING = "grounding"
"""The field that holds an annotation's findings."""
DERIVED = (STRING, GROUNDING)


class Finding(StrEnum):
    APPROXIMATE = "approximate"
    AMBIGUOUS = "ambiguous"
    MOVED = "moved"
    REPEAT = "repeat"
    FURTHER = "further occurrence"
    NOT_IN_TEXT = "not in the text"
    TRUNCATED = "truncated"
    """This and the next are of a whole reply."""
    UNREADABLE = "unreadable"


class Item(NamedTuple):
    """One thing that a reply names."""

    string: str
    label: str
    start: int | None = None
    end: int | None = None
    confidence: float | None = None


class Reply(NamedTuple):
    written: str
    """As the model gave it."""
    items: Sequence[Item] = ()
    copy: str | None = None
    """Its own copy of the text, without the tags. The items' offsets are then in that."""
    fault: Finding | None = None


def grounding_fields(string: str, selected: str | None, findings: Sequence[Finding]) -> tuple[Field, ...]:
    """The model's own string is kept where the text has another in its place, or has no place for it."""
    own: tuple[Field, ...] = () if string == selected else ((STRING, string),)
    return (*own, (GROUNDING, ", ".join(findings))) if findings else own


def findings_of(annotation: Annotation) -> list[Finding]:
    said = annotation.get(GROUNDING) if annotation.fields else None
    return [each for each in Finding if each in said.split(", ")] if isinstance(said, str) else []


def is_unplaced(annotation: Annotation) -> bool:
    return not annotation.spans and bool(annotation.fields) and annotation.fields[0][0] == STRING


def own_string(annotation: Annotation, text: str | None) -> str:
    """As its file wrote it."""
    string = annotation.get(STRING) if annotation.fields else None
    return string if isinstance(string, str) else selected_text(annotation, text) or ""
