"""What follows from links between intervals, by the order of their start and end points."""

from collections import defaultdict, deque
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

from offkey.model import Annotation
from offkey.model.graphs import Partition, successors_first

# A is the first interval and B the second; s is a start and e an end.
MEANINGS = {
    "BEFORE": "Ae<Bs",
    "AFTER": "Be<As",
    "IBEFORE": "Ae=Bs",
    "IAFTER": "As=Be",
    "INCLUDES": "As<Bs Be<Ae",
    "CONTAINS": "As<Bs Be<Ae",
    "IS_INCLUDED": "Bs<As Ae<Be",
    "BEGINS": "As=Bs Ae<Be",
    "BEGUN_BY": "As=Bs Be<Ae",
    "ENDS": "Bs<As Ae=Be",
    "ENDED_BY": "As<Bs Ae=Be",
    "SIMULTANEOUS": "As=Bs Ae=Be",
    "IDENTITY": "As=Bs Ae=Be",
    "DURING": "As=Bs Ae=Be",
    "DURING_INV": "As=Bs Ae=Be",
    "BEGINS-ON": "As=Bs",
    "ENDS-ON": "Ae=Be",
    "OVERLAP": "As<Be Bs<Ae",
}

Point: TypeAlias = int
"""Twice an interval's number for its start, and one more for its end."""
Fact: TypeAlias = tuple[Point, str, Point]

_MOST_LINKS_SEARCHED = 20_000
_PLACES = {"As": (0, 0), "Ae": (0, 1), "Bs": (1, 0), "Be": (1, 1)}
_FACTS = {
    relation: [(*_PLACES[fact[:2]], fact[2], *_PLACES[fact[3:]]) for fact in meaning.split()]
    for relation, meaning in MEANINGS.items()
}


class TimeLink(NamedTuple):
    first: Hashable
    """Anything that names an interval in the same way for key and run."""
    relation: str
    """One of MEANINGS."""
    second: Hashable
    annotation: Annotation | None = None
    ends: tuple[Annotation, ...] = ()
    """The annotations of the two intervals, in the link's order, for quoting them."""


class Points:
    """Numbers the intervals as they come."""

    def __init__(self) -> None:
        self._starts: dict[Hashable, Point] = {}

    def facts(self, link: TimeLink) -> list[Fact]:
        """What a link says, after the two facts that each of its intervals starts before it ends."""
        numbered = self._starts
        starts = [numbered.setdefault(interval, 2 * len(numbered)) for interval in (link.first, link.second)]
        facts = [(start, "<", start + 1) for start in starts]
        for one, one_end, order, other, other_end in _FACTS[link.relation]:
            first, second = starts[one] + one_end, starts[other] + other_end
            facts.append((second, order, first) if order == "=" and second < first else (first, order, second))
        return facts


class TimeOrder:
    """A path of facts yields = if all its steps are =, and otherwise <.

    That is sound and complete for links that do not contradict each other. Where they do, both a relation and its
    opposite may hold; `time_conflicts.sift` finds the links to leave out.
    """

    def __init__(self, links: Iterable[TimeLink]) -> None:
        self.links = list(links)
        self._points = Points()
        self._facts = [self._points.facts(link) for link in self.links]
        self._classes = Partition()
        for first, order, second in (fact for facts in self._facts for fact in facts):
            if order == "=":
                self._classes.join(first, second)

    def implies(self, link: TimeLink) -> bool:
        return all(map(self._holds, self._points.facts(link)))

    def relation_between(self, first: Hashable, second: Hashable) -> str | None:
        """The most definite relation that is implied."""
        return next((relation for relation in MEANINGS if self.implies(TimeLink(first, relation, second))), None)

    def chain(self, link: TimeLink) -> list[TimeLink] | None:
        """The fewest links that together imply this one."""
        if not self.implies(link):
            return None
        # That an interval coincides with itself takes no path, but still a link that equates its points with some.
        chain = [self.links[index] for index in self._fewest(self._points.facts(link)[2:])] or [
            each for each in self.links if link.first in (each.first, each.second)
        ]
        for step in chain.copy() if len(chain) < 30 else ():
            rest = [each for each in chain if each is not step]
            if TimeOrder(rest).implies(link):
                chain = rest
        return chain

    def _fewest(self, facts: Sequence[Fact]) -> list[int]:
        """Two facts may share links, so a shortest path for each need not be shortest in all.

        A better choice must lack some link of the present one, so each is barred in turn, for as long as that is quick.
        """
        best: list[int] = []
        queue, seen = deque([frozenset[int]()]), set[frozenset[int]]()
        for _ in range(max(_MOST_LINKS_SEARCHED // len(self.links), 1)):
            if not queue:
                break
            barred = queue.popleft()
            paths = [self._path(*fact, barred=barred) for fact in facts]
            if None in paths or (best and max(len(path or ()) for path in paths) >= len(best)):
                continue
            first = paths[0] or []
            rest = (index for fact in facts[1:] for index in self._path(*fact, set(first), barred) or ())
            found = list(dict.fromkeys([*first, *rest]))
            best = min(best or found, found, key=len)
            if len(best) > max(len(path or ()) for path in paths):
                queue += [each for index in found if (each := barred | {index}) not in seen]
                seen.update(queue)
        return best

    def objection(self, link: TimeLink) -> list[TimeLink] | None:
        """A shortest chain that contradicts this link; an empty one if the link contradicts itself."""
        paths = []
        for first, order, second in self._points.facts(link)[2:]:
            opposites = [(second, "<", first), (second, "=", first) if order == "<" else (first, "<", second)]
            paths += [path for opposite in opposites if (path := self._path(*opposite)) is not None]
        return [self.links[index] for index in min(paths, key=len)] if paths else None

    def _holds(self, fact: Fact) -> bool:
        first, order, second = fact
        classes = self._classes
        if order == "=":
            return first in classes.leaders and classes.of(first) == classes.of(second)
        return bool(self._later.get(classes.of(first), 0) >> classes.of(second) & 1)

    @cached_property
    def _later(self) -> Mapping[Point, int]:
        successors = defaultdict(set)
        for first, order, second in {fact for facts in self._facts for fact in facts}:
            if order == "<":
                successors[self._classes.of(first)].add(self._classes.of(second))
        return _reachable(successors)

    @cached_property
    def _steps(self) -> Mapping[Point, Sequence[tuple[str, Point, int]]]:
        steps = defaultdict(list)
        for index, facts in enumerate(self._facts):
            for first, order, second in facts[2:]:
                steps[first].append((order, second, index))
                if order == "=":
                    steps[second].append((order, first, index))
        return steps

    def _path(
        self, start: Point, order: str, goal: Point, free: Container[int] = (), barred: Container[int | None] = ()
    ) -> list[int] | None:
        """The indexes of the fewest links, not counting `free` ones, that lead from one point to another."""
        came_from: dict[tuple[Point, bool], tuple[tuple[Point, bool], int | None] | None] = {}
        queue: deque[tuple[tuple[Point, bool], tuple[tuple[Point, bool], int | None] | None]]
        queue = deque([((start, False), None)])
        while queue and (goal, order == "<") not in came_from:
            state, origin = queue.popleft()
            if state in came_from:
                continue
            came_from[state] = origin
            point, has_advanced = state
            to_own_end = [("<", point + 1, None)] if point % 2 == 0 else []
            for step, other, index in (*to_own_end, *self._steps.get(point, ())):
                if (step == "=" or order == "<") and index not in barred:
                    entry = (other, has_advanced or step == "<"), (state, index)
                    (queue.appendleft if index is None or index in free else queue.append)(entry)
        if (state := (goal, order == "<")) not in came_from:
            return None
        path = []
        while origin := came_from[state]:
            state, index = origin
            path += [] if index is None else [index]
        return list(dict.fromkeys(reversed(path)))


def _reachable(successors: Mapping[Point, set[Point]]) -> dict[Point, int]:
    """For each point, a bit for every point one or more steps on."""
    # With successors first, one pass is enough unless there is a cycle.
    order = list(successors_first(successors))
    later = dict.fromkeys(order, 0)
    changed = True
    while changed:
        changed = False
        for point in order:
            reach = later[point]
            for successor in successors[point]:
                reach |= 1 << successor | later.get(successor, 0)
            changed |= reach != later[point]
            later[point] = reach
    return later
