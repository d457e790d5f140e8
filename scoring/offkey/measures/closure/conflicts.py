"""Finding the links that repeat or contradict those before them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from offkey.measures.closure.order import Fact, Point, Points, TimeLink, TimeOrder
from offkey.model.graphs import Partition


@dataclass(eq=False)
class Sifted:
    """Links sorted by how each stood to the `kept` ones before it. The kept ones never contradict each other."""

    kept: list[TimeLink]
    redundant: list[TimeLink]
    contradicting: list[TimeLink]

    @cached_property
    def order(self) -> TimeOrder:
        return TimeOrder(self.kept)

    def cycles(self) -> Iterator[list[TimeLink]]:
        """Each a link that contradicts earlier ones, then the fewest links that it contradicts."""
        return ([link, *(self.order.objection(link) or ())] for link in self.contradicting)


def sift(links: Iterable[TimeLink]) -> Sifted:
    sifted, points, graph = Sifted([], [], []), Points(), _GrowingGraph()
    for link in links:
        facts = points.facts(link)
        are_known = graph.knows(facts[0][0]) and graph.knows(facts[1][0])
        for fact in facts[:2]:
            graph.add(fact)
        found = [graph.order(first, second) for first, _, second in facts[2:]]
        if any(order not in (None, fact[1]) for order, fact in zip(found, facts[2:], strict=True)):
            sifted.contradicting.append(link)
        elif are_known and all(found):
            sifted.redundant.append(link)
        else:
            sifted.kept.append(link)
            graph.mention(facts)
    return sifted


class _GrowingGraph:
    """Facts that do not contradict each other, which can be asked about between additions."""

    def __init__(self) -> None:
        self._classes = Partition()
        self._mentioned: set[Point] = set()
        self._later: defaultdict[Point, set[Point]] = defaultdict(set)
        self._earlier: defaultdict[Point, set[Point]] = defaultdict(set)

    def knows(self, start: Point) -> bool:
        return start in self._mentioned

    def mention(self, facts: Sequence[Fact]) -> None:
        self._mentioned.update(fact[0] for fact in facts[:2])
        for fact in facts[2:]:
            self.add(fact)

    def add(self, fact: Fact) -> None:
        first, second = self._classes.of(fact[0]), self._classes.of(fact[2])
        if fact[1] == "<":
            self._later[first].add(second)
            self._earlier[second].add(first)
        elif first != second:
            small, large = sorted((first, second), key=lambda each: len(self._later[each]) + len(self._earlier[each]))
            self._classes.join(small, large)
            for outwards, inwards in ((self._later, self._earlier), (self._earlier, self._later)):
                for neighbour in outwards.pop(small, ()):
                    outwards[large].add(neighbour)
                    inwards[neighbour].discard(small)
                    inwards[neighbour].add(large)

    def order(self, first: Point, second: Point) -> str | None:
        first, second = self._classes.of(first), self._classes.of(second)
        if first == second:
            return "="
        return "<" if self._reaches(first, second) else ">" if self._reaches(second, first) else None

    def _reaches(self, first: Point, second: Point) -> bool:
        """Searches from both ends, always growing the smaller side, so that a long chain costs nothing to extend."""
        seen, edges = ({first}, {second}), (self._later, self._earlier)
        fronts = [{first}, {second}]
        while fronts[0] and fronts[1]:
            side = len(seen[1]) < len(seen[0])
            fronts[side] = set[Point]().union(*map(edges[side].__getitem__, fronts[side])) - seen[side]
            if not fronts[side].isdisjoint(seen[not side]):
                return True
            seen[side].update(fronts[side])
        return False
