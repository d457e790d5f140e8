"""A largest one-to-one matching of spans that overlap."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from offkey.model import Span
from offkey.tasks.overlaps import overlapping_pairs

Item: TypeAlias = tuple[str, tuple[Span, ...]]
"""A label and spans: all that matching looks at."""

# Up to this many pairs, trying each is faster than sorting.
_FEW = 100


def match_overlaps(missed: Iterable[Item], spurious: Iterable[Item]) -> list[tuple[Item, Item]]:
    """Pairs with the same label. The items are sorted first, so their order never matters."""
    keys, runs = sorted(missed), sorted(spurious)
    edges = _edges(keys, runs)
    if len(edges) > 1:
        edges = _largest_matching(edges)
    return [(keys[key], runs[run]) for key, run in edges]


def _overlap(ours: Sequence[Span], theirs: Sequence[Span]) -> bool:
    """An empty or reversed span overlaps nothing."""
    for start, end, _ in ours:
        for other_start, other_end, _ in theirs:
            if start < other_end and other_start < end and start < end and other_start < other_end:
                return True
    return False


def _edges(keys: Sequence[Item], runs: Sequence[Item]) -> list[tuple[int, int]]:
    if len(keys) * len(runs) <= _FEW:
        return [
            (key, run)
            for key, (label, ours) in enumerate(keys)
            for run, (other_label, theirs) in enumerate(runs)
            if label == other_label and _overlap(ours, theirs)
        ]
    near = overlapping_pairs([spans for _, spans in keys], [spans for _, spans in runs])
    return sorted(
        (key, run) for key, run in near if keys[key][0] == runs[run][0] and _overlap(keys[key][1], runs[run][1])
    )


def _largest_matching(edges: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Each key in turn looks for a free partner, along a path on which earlier keys change theirs."""
    neighbours: dict[int, list[int]] = {}
    for key, run in edges:
        neighbours.setdefault(key, []).append(run)
    run_of: dict[int, int] = {}
    key_of: dict[int, int] = {}
    for first in neighbours:
        reached_from: dict[int, int] = {}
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
        while free is not None:
            key = reached_from[free]
            given_up = run_of.get(key)
            run_of[key], key_of[free] = free, key
            free = given_up
    return list(run_of.items())
