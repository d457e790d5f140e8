"""Entities from the tags of IOB1, IOB2, IOBES and BILOU."""

from collections.abc import Sequence
from typing import NamedTuple

UNNAMED = "span"
"""The label of a span that has none."""

_PREFIXES = frozenset("BIESLU")


class Chunk(NamedTuple):
    first: int
    stop: int
    label: str
    is_opened: bool
    """Whether its first tag is one that opens an entity, as strict IOB2 demands."""


def is_tag(tag: str) -> bool:
    return tag in ("O", "B", "I", "E", "S") or (len(tag) > 2 and tag[0] in _PREFIXES and tag[1] in "-_")


def chunks(tags: Sequence[str]) -> list[Chunk]:
    """An entity also opens at an I that cannot continue one."""
    found: list[Chunk] = []
    continues_at = -1
    for index, tag in enumerate(tags):
        if tag == "O":
            continue
        prefix, label = tag[0], tag[2:] or UNNAMED
        if index == continues_at and prefix in "IEL" and label == (last := found[-1]).label:
            found[-1] = Chunk(last.first, index + 1, label, last.is_opened)
        else:
            found.append(Chunk(index, index + 1, label, prefix in "BSU"))
        continues_at = index + 1 if prefix in "BI" else -1
    return found
