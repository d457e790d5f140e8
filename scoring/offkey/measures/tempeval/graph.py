"""The official scorer's time graph. It is no sound closure, and official scores depend on each of its details."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from offkey.measures.closure.order import MEANINGS, TimeLink
from offkey.measures.tempeval.chains import Chains, Place

_OPPOSITES = {
    "BEFORE": "AFTER",
    "IBEFORE": "IAFTER",
    "BEGINS": "BEGUN_BY",
    "ENDS": "ENDED_BY",
    "INCLUDES": "IS_INCLUDED",
    "SIMULTANEOUS": "SIMULTANEOUS",
    "IDENTITY": "IDENTITY",
}
INVERSES = _OPPOSITES | {second: first for first, second in _OPPOSITES.items()}

_POINTS = ("As", "Ae", "Bs", "Be")
_CONDITIONS = {
    relation: [(_POINTS.index(fact[:2]), fact[2], _POINTS.index(fact[3:])) for fact in MEANINGS[relation].split()]
    for relation in INVERSES
}
# The order of the four points of two new intervals. The inverses swap the intervals.
_RANKS = {
    "BEFORE": (0, 1, 2, 3),
    "IBEFORE": (0, 1, 1, 2),
    "BEGINS": (0, 1, 0, 2),
    "ENDS": (1, 2, 0, 2),
    "INCLUDES": (0, 3, 1, 2),
    "SIMULTANEOUS": (0, 1, 0, 1),
    "IDENTITY": (0, 1, 0, 1),
}
_RANKS |= {INVERSES[relation]: (*ranks[2:], *ranks[:2]) for relation, ranks in _RANKS.items()}
_STEP = 1000
_FIRST_POSITION = 100_000


@dataclass(slots=True, eq=False)
class _Point:
    place: Place
    is_head: bool = False
    """Its chain can grow leftwards from it."""
    is_tail: bool = False


@dataclass(slots=True, eq=False)
class _Interval:
    start: _Point
    end: _Point
    is_tight: bool = False
    """Nothing lies inside it."""


class OfficialGraph:
    def __init__(self, links: Sequence[TimeLink]) -> None:
        # Where a new interval goes never depends on a comparison, so all can be laid out before any is made.
        layout = _Layout()
        steps = [layout.add(link) for link in links]
        self._intervals = layout.intervals
        self._chains = Chains(layout.places, (edge for edges in steps for edge in edges or ()))
        self.redundant: list[bool] = []
        """For each link, whether the graph already implied it when it arrived."""
        for link, edges in zip(links, steps, strict=True):
            self.redundant.append(edges is None and self.implies(link))
            if edges is None and not self.redundant[-1]:
                edges = self._edges_for(link)
            for edge in edges or ():
                self._chains.open(*edge)

    @property
    def gave_up(self) -> bool:
        return self._chains.gave_up

    def implies(self, link: TimeLink) -> bool:
        is_known = link.first in self._intervals and link.second in self._intervals
        if not is_known or link.relation not in INVERSES or link.relation == "BEGINS":
            return False
        reaches = self._chains.reaches
        return all(reaches(a, b) and reaches(b, a) == (order == "=") for a, order, b in self._conditions(link))

    def _edges_for(self, link: TimeLink) -> list[tuple[Place, Place]]:
        if link.relation not in INVERSES or link.relation == "BEGINS" or link.first == link.second:
            return []
        reaches, edges = self._chains.reaches, []
        for a, order, b in self._conditions(link):
            if reaches(b, a) != (order == "=" and reaches(a, b)):
                return []
            edges += [(a, b), (b, a)] if order == "=" else [(a, b)]
        return edges

    def _conditions(self, link: TimeLink) -> Iterator[tuple[Place, str, Place]]:
        first, second = self._intervals[link.first], self._intervals[link.second]
        points = (first.start, first.end, second.start, second.end)
        return ((points[a].place, order, points[b].place) for a, order, b in _CONDITIONS[link.relation])


class _Layout:
    def __init__(self) -> None:
        self.intervals: dict[Hashable, _Interval] = {}
        self.places: list[Place] = []
        self._chains = count()
        self._edges: list[tuple[Place, Place]] = []

    def add(self, link: TimeLink) -> list[tuple[Place, Place]] | None:
        """The edges that come with the link's new intervals, or None if it has none."""
        first, relation, second = link[:3]
        self._edges = []
        if first in self.intervals and second in self.intervals:
            return None
        if first not in self.intervals and second not in self.intervals:
            self.intervals[first], self.intervals[second] = self._pair(relation)
        elif relation in INVERSES and second in self.intervals:
            self.intervals[first] = self._beside(relation, self.intervals[second])
        elif relation in INVERSES:
            self.intervals[second] = self._beside(INVERSES[relation], self.intervals[first])
        return self._edges

    def _pair(self, relation: str) -> tuple[_Interval, _Interval]:
        chain, ranks = next(self._chains), _RANKS.get(relation)
        if ranks is None:
            points = [self._point(chain, 0) for _ in range(4)]
        else:
            points = [self._point(chain, _FIRST_POSITION + _STEP * r, r == 0, r == max(ranks)) for r in ranks]
        first, second = (
            _Interval(start, end, end.place.position - start.place.position == _STEP)
            for start, end in (points[:2], points[2:])
        )
        return first, second

    def _beside(self, relation: str, known: _Interval) -> _Interval:
        a, b = known.start, known.end
        was_head, was_tail, was_tight = a.is_head, b.is_tail, known.is_tight
        if relation == "BEFORE":
            end = self._left(a, is_head=False)
            # Not relative to the end, so that a start can come after its own end.
            return _Interval(self._point(end.place.chain, -_STEP, is_head=True), end, True)
        if relation == "AFTER":
            start = self._right(b, is_tail=False)
            return _Interval(start, self._point(start.place.chain, start.place.position + _STEP, is_tail=True), True)
        if relation == "IBEFORE":
            return _Interval(self._left(a), _Point(a.place), was_head)
        if relation == "IAFTER":
            return _Interval(_Point(b.place), self._right(b), was_tail)
        if relation == "BEGINS":
            return _Interval(a, self._middle(known), was_tight)
        if relation == "BEGUN_BY":
            return _Interval(a, self._right(b))
        twin = _Point(b.place, is_tail=was_tail)
        if relation == "ENDS":
            return _Interval(self._middle(known), twin if was_tight else b, was_tight)
        if relation == "ENDED_BY":
            return _Interval(self._left(a), twin if was_head and a.place.chain == b.place.chain else b)
        if relation == "INCLUDES":
            return self._around(a, b)
        return self._within(known) if relation == "IS_INCLUDED" else _Interval(a, b)

    def _around(self, a: _Point, b: _Point) -> _Interval:
        if a.is_head and b.is_tail:
            return _Interval(self._left(a), self._right(b))
        chain = next(self._chains)
        start = self._point(chain, a.place.position - _STEP, is_head=True)
        end = self._point(chain, b.place.position + _STEP, is_tail=True)
        self._edges += [(start.place, a.place), (b.place, end.place)]
        return _Interval(start, end)

    def _within(self, known: _Interval) -> _Interval:
        a, b, is_apart = known.start.place, known.end.place, not known.is_tight
        chain, length = next(self._chains) if is_apart else a.chain, b.position - a.position
        start = self._point(chain, a.position + length // 3, is_head=is_apart)
        end = self._point(chain, a.position + 2 * length // 3, is_tail=is_apart)
        self._edges += [(a, start.place), (end.place, b)] if is_apart else []
        known.is_tight = False
        return _Interval(start, end, True)

    def _left(self, a: _Point, is_head: bool = True) -> _Point:
        point = self._point(a.place.chain if a.is_head else next(self._chains), a.place.position - _STEP, is_head)
        if not a.is_head:
            self._edges.append((point.place, a.place))
        a.is_head = False
        return point

    def _right(self, b: _Point, is_tail: bool = True) -> _Point:
        chain = b.place.chain if b.is_tail else next(self._chains)
        point = self._point(chain, b.place.position + _STEP, is_tail=is_tail)
        if not b.is_tail:
            self._edges.append((b.place, point.place))
        b.is_tail = False
        return point

    def _middle(self, known: _Interval) -> _Point:
        a, b = known.start.place, known.end.place
        point = self._point(a.chain if known.is_tight else next(self._chains), (a.position + b.position) // 2)
        self._edges += [(a, point.place), (point.place, b)] if not known.is_tight else []
        known.is_tight = False
        return point

    def _point(self, chain: int, position: int, is_head: bool = False, is_tail: bool = False) -> _Point:
        self.places.append(Place(chain, position))
        return _Point(self.places[-1], is_head, is_tail)
