"""Edits as the writers take them."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple, TypeVar

from offkey.model import Annotation, Edits, OffkeyError, Side, Span

Holder = TypeVar("Holder")


class Changes(NamedTuple):
    """Those of one file or one document."""

    replaced: dict[Annotation, Annotation | None]
    added: list[Annotation]


def shared_out(
    edits: Edits, of_old: Callable[[Annotation], Holder], of_new: Callable[[Annotation], Holder] | None = None
) -> Mapping[Holder, Changes]:
    """By what holds each annotation that was read, and what is to hold each new one."""
    shares: defaultdict[Holder, Changes] = defaultdict(lambda: Changes({}, []))
    for old, new in edits.replaced.items():
        shares[of_old(old)].replaced[old] = new
    for _, new in edits.added:
        shares[(of_new or of_old)(new)].added.append(new)
    return shares


def edited_units(side: Side, edits: Edits) -> dict[str, list[Annotation]]:
    """Each unit that the edits touch, with what they add to it."""
    replaced = edits.replaced.keys()
    units: dict[str, list[Annotation]] = {unit: [] for unit, own in side.units.items() if not replaced.isdisjoint(own)}
    for unit, annotation in edits.added:
        units.setdefault(unit, []).append(annotation)
    return units


class Change(NamedTuple):
    """What becomes of one unit. Every link among the results leads to another of them."""

    results: Mapping[Annotation, Annotation | None]
    """For each annotation that was read, in file order."""
    added: Sequence[Annotation]


def only_span(annotation: Annotation, holder: str) -> Span:
    if len(annotation.spans) != 1:
        what = "a span in several pieces" if annotation.spans else "a relation"
        message = f"{holder} cannot hold {what}, such as this {annotation.label}."
        raise OffkeyError(message, document=annotation.document)
    return annotation.spans[0]


def fresh_ids(taken: Container[str], prefix: str = "", suffix: str = "", first: int = 1) -> Iterator[str]:
    return (name for number in count(first) if (name := f"{prefix}{number}{suffix}") not in taken)


def following_ids(taken: Iterable[str]) -> Iterator[str]:
    """Like the highest in use, counting on from it."""
    numbered = [(int(match[2]), match[1]) for name in taken if (match := re.fullmatch(r"(\D*)(\d{1,15})", name))]
    highest, prefix = max(numbered, default=(0, "T"))
    return fresh_ids((), prefix, first=highest + 1)


def on_one_line(text: str | None) -> str:
    return re.sub(r"[\t\r\n]", " ", text or "")


def nested(spans: Iterable[Annotation], may_nest: bool) -> list[Annotation]:
    """As many as inline tags can hold, in opening order."""
    kept: list[Annotation] = []
    ends: list[int] = []
    for each in sorted(
        (each for each in spans if len(each.spans) == 1), key=lambda a: (a.spans[0].start, -a.spans[0].end)
    ):
        start, end, _ = each.spans[0]
        while ends and ends[-1] <= start:
            ends.pop()
        if not ends or (may_nest and end <= ends[-1]):
            kept.append(each)
            ends.append(end)
    return kept
