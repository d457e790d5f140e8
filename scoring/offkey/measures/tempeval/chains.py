"""Whether one place on a chain reaches another, by the official graph's rule that a path enters no chain twice."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from offkey.model.graphs import successors_first

# Only a graph that contradicts itself needs a search of every path. docs/limits.md lists this.
MOST_STEPS = 200_000


class Place(NamedTuple):
    chain: int
    position: int


class Chains:
    """Told at the outset of all the places and of the edges that come with them, which `open` then makes usable.

    Plain reachability over all of those is kept as bit sets. It holds every true answer, and so prunes the search.
    """

    def __init__(self, places: Iterable[Place], coming: Iterable[tuple[Place, Place]]) -> None:
        ordered = sorted(set(places))
        self._bits = {place: 1 << index for index, place in enumerate(ordered)}
        self._later = dict(self._bits)
        self._before: defaultdict[Place, list[Place]] = defaultdict(list)
        self._edges: defaultdict[int, list[tuple[int, Place]]] = defaultdict(list)
        self._steps_left = MOST_STEPS
        successors = defaultdict(list)
        for first, second in (*coming, *(pair for pair in pairwise(ordered) if pair[0].chain == pair[1].chain)):
            successors[first].append(second)
        for place in successors_first(successors):
            for successor in successors[place]:
                self._spread(place, successor)

    @property
    def gave_up(self) -> bool:
        return self._steps_left < 0

    def open(self, first: Place, second: Place) -> None:
        if first.chain != second.chain:
            insort(self._edges[first.chain], (first.position, second))
            self._spread(first, second)

    def reaches(self, start: Place, goal: Place) -> bool:
        if start.chain == goal.chain:
            return start.position <= goal.position
        if not self._later[start] & self._bits[goal]:
            return False
        found = self._search(start, goal, thorough=False)
        return bool(self._search(start, goal, thorough=True) if found is None else found)

    def _search(self, start: Place, goal: Place, thorough: bool) -> bool | None:
        """Unless thorough, no stretch of a chain is tried twice, and None says that this may have hidden a path."""
        entered = {start.chain: start.position}
        tried: dict[int, int] = {}
        path = [self._exits(start)]
        later, wanted = self._later, self._bits[goal]
        is_sure = True
        while path and not (thorough and self.gave_up):
            for _, place in path[-1]:
                chain, position = place
                self._steps_left -= thorough
                if chain == goal.chain:
                    if position <= goal.position:
                        return True
                elif not later[place] & wanted:
                    continue
                elif chain in entered:
                    is_sure &= position >= entered[chain] or chain == start.chain
                elif thorough or chain not in tried or position < tried[chain]:
                    entered[chain] = tried[chain] = position
                    path.append(self._exits(place))
                    break
            else:
                path.pop()
                entered.popitem()
        return False if is_sure else None

    def _exits(self, place: Place) -> Iterator[tuple[int, Place]]:
        edges = self._edges[place.chain]
        return iter(edges[bisect_left(edges, (place.position,)) :])

    def _spread(self, first: Place, second: Place) -> None:
        later, bit = self._later, self._bits[second]
        if later[first] & bit:
            return
        self._before[second].append(first)
        gained, pending = later[second], [first]
        later[first] |= gained
        while pending:
            for place in self._before[pending.pop()]:
                if not later[place] & bit:
                    later[place] |= gained
                    pending.append(place)
