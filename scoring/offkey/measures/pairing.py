"""Pairing the key's items with the run's, one to one: as they come, best first, or as many as can be."""

from collections import deque
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TypeAlias, TypeVar

from offkey.model import Span
from offkey.offsets.overlaps import overlapping_pairs

Member = TypeVar("Member", bound=Hashable)
Item: TypeAlias = tuple[str, tuple[Span, ...]]
"""A label and spans: all that matching by overlap looks at."""


def first_come(pairs: Iterable[tuple[Member, Member]]) -> dict[Member, Member]:
    """Each pair of which neither member is taken yet."""
    partners: dict[Member, Member] = {}
    taken = set()
    for key, run in pairs:
        if key not in partners and run not in taken:
            partners[key] = run
            taken.add(run)
    return partners


def take_greedily(scored: Iterable[tuple[float, Member, Member]]) -> dict[Member, Member]:
    """The best pairs first, and ties in the order given. An optimal assignment would give other numbers."""
    return first_come(entry[1:] for entry in sorted(scored, key=lambda entry: -round(entry[0], 3)))


def left_over(
    partners: Mapping[Member, Member], keys: Iterable[Member], runs: Iterable[Member]
) -> tuple[list[Member], list[Member]]:
    taken = set(partners.values())
    return [key for key in keys if key not in partners], [run for run in runs if run not in taken]


def match_overlaps(missed: Iterable[Item], spurious: Iterable[Item]) -> list[tuple[Item, Item]]:
    """The most pairs with the same label, whatever their order. An empty or reversed piece overlaps nothing."""
    keys, runs = sorted(missed), sorted(spurious)
    edges = [
        (key, run)
        for key, run in overlapping_pairs([spans for _, spans in keys], [spans for _, spans in runs])
        if keys[key][0] == runs[run][0] and _share_a_character(keys[key][1], runs[run][1])
    ]
    edges.sort()
    return [(keys[key], runs[run]) for key, run in (largest_matching(edges) if edges[1:] else edges)]


def _share_a_character(first: Sequence[Span], second: Sequence[Span]) -> bool:
    return any(a < b and c < d and a < d and c < b for a, b, _ in first for c, d, _ in second)


def largest_matching(edges: Sequence[tuple[Member, Member]]) -> list[tuple[Member, Member]]:
    """Each key in turn looks for a free partner, along a path on which earlier keys change theirs."""
    neighbours: dict[Member, list[Member]] = {}
    for key, run in edges:
        neighbours.setdefault(key, []).append(run)
    run_of: dict[Member, Member] = {}
    key_of: dict[Member, Member] = {}
    reached_from: dict[Member, Member] = {}
    for first in neighbours:
        pending, free = deque([first]), None
        while pending and free is None:
            key = pending.popleft()
            for run in neighbours[key]:
                if run not in reached_from:
                    reached_from[run] = key
                    if run not in key_of:
                        free = run
                        break
                    pending.append(key_of[run])
        # What a failed search reached leads to no free partner, so the next search need not go there.
        if free is None:
            continue
        while free is not None:
            key = reached_from[free]
            given_up = run_of.get(key)
            run_of[key], key_of[free] = free, key
            free = given_up
        reached_from = {}
    return list(run_of.items())
