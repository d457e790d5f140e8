"""Entities from the tags of IOB1, IOB2, IOBES and BILOU."""

from collections.abc import Sequence
from sys import intern
from typing import TypeAlias

UNNAMED = "span"
"""The label of a span that has none."""

_PREFIXES = frozenset("BIESLU")

Chunk: TypeAlias = tuple[int, int, str, bool]
"""Its first token, the one after its last, its label, and whether its first tag is one that strict IOB2 opens with."""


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
        if index == continues_at and prefix in "IEL" and label == found[-1][2]:
            first, _, label, is_opened = found[-1]
            found[-1] = (first, index + 1, label, is_opened)
        else:
            found.append((index, index + 1, intern(label), prefix in "BSU"))
        continues_at = index + 1 if prefix in "BI" else -1
    return found
