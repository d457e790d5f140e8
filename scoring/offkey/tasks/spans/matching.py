"""A largest one-to-one matching of spans that overlap."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from offkey.model import Span

Item: TypeAlias = tuple[str, tuple[Span, ...]]
"""A label and spans: all that matching looks at."""


def match_overlaps(missed: Iterable[Item], spurious: Iterable[Item]) -> list[tuple[Item, Item]]:
    """Pairs with the same label. The items are sorted first, so their order never matters."""
    keys, runs = sorted(missed), sorted(spurious)
    edges = _edges(keys, runs)
    if len(edges) > 1:
        edges = _largest_matching(edges)
    return [(keys[key], runs[run]) for key, run in edges]


def _edges(keys: Sequence[Item], runs: Sequence[Item]) -> list[tuple[int, int]]:
    """One sweep over the pieces of both sides, label by label. An empty or reversed piece overlaps nothing."""
    pieces = [
        (label, start, end, side, index)
        for side, items in enumerate((keys, runs))
        for index, (label, spans) in enumerate(items)
        for start, end, _ in spans
        if start < end
    ]
    pieces.sort()
    edges = set()
    still_open: list[list[tuple[int, int]]] = [[], []]
    swept = None
    for label, start, end, side, index in pieces:
        if label != swept:
            swept, still_open = label, [[], []]
        if others := still_open[1 - side]:
            others[:] = [other for other in others if other[1] > start]
            for other, _ in others:
                edges.add((other, index) if side else (index, other))
        still_open[side].append((index, end))
    return sorted(edges)


def _largest_matching(edges: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Each key in turn looks for a free partner, along a path on which earlier keys change theirs."""
    neighbours: dict[int, list[int]] = {}
    for key, run in edges:
        neighbours.setdefault(key, []).append(run)
    run_of: dict[int, int] = {}
    key_of: dict[int, int] = {}
    reached_from: dict[int, int] = {}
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
