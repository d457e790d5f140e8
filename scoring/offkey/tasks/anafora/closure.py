"""Judging with --temporal-closure: a link is right if the other side's links imply it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from offkey.model import HIT, Annotation, Counts, Judgment, Outcome, Problem, Severity, Side
from offkey.tasks.anafora.keys import Location, RowKeys, linked_ends
from offkey.tasks.anafora.settings import Settings, names_property
from offkey.tasks.near_misses import Twins, judge_differences

INFERRED = "inferred"

Point: TypeAlias = int
"""Twice an interval's number for its start, and one more for its end."""
Fact: TypeAlias = tuple[Point, str, Point]
Facts: TypeAlias = frozenset[Fact]

# A is the first end and B the second; s is a start and e an end.
MEANINGS = {
    "BEFORE": "Ae<Bs",
    "AFTER": "Be<As",
    "IBEFORE": "Ae=Bs",
    "IAFTER": "As=Be",
    "CONTAINS": "As<Bs Be<Ae",
    "INCLUDES": "As<Bs Be<Ae",
    "IS_INCLUDED": "Bs<As Ae<Be",
    "BEGINS": "As=Bs Ae<Be",
    "BEGUN_BY": "As=Bs Be<Ae",
    "ENDS": "Bs<As Ae=Be",
    "ENDED_BY": "As<Bs Ae=Be",
    "BEGINS-ON": "As=Bs",
    "ENDS-ON": "Ae=Be",
    "SIMULTANEOUS": "As=Bs Ae=Be",
    "IDENTITY": "As=Bs Ae=Be",
    "DURING": "As=Bs Ae=Be",
    "DURING_INV": "As=Bs Ae=Be",
    "OVERLAP": "As<Be Bs<Ae",
}


class PointOrder:
    """What follows from some facts. As in the official scorer, contradictions go unnoticed and both may hold."""

    def __init__(self, links: Iterable[Facts]) -> None:
        facts = set[Fact]().union(*links)
        self._leader: dict[Point, Point] = {}
        for first, relation, second in facts:
            if relation == "=":
                self._leader.setdefault(first, first)
                self._leader.setdefault(second, second)
                self._leader[self._class_of(first)] = self._class_of(second)
        successors = defaultdict(set)
        for first, relation, second in facts:
            if relation == "<":
                successors[self._class_of(first)].add(self._class_of(second))
        self._later = _reachable(successors)

    def implies(self, facts: Facts) -> bool:
        return all(self._holds(*fact) for fact in facts)

    def _holds(self, first: Point, relation: str, second: Point) -> bool:
        if relation == "=":
            return first in self._leader and self._class_of(first) == self._class_of(second)
        return bool(self._later.get(self._class_of(first), 0) >> self._class_of(second) & 1)

    def _class_of(self, point: Point) -> Point:
        leader = self._leader
        while leader.get(point, point) != point:
            leader[point] = leader[leader[point]]
            point = leader[point]
        return point


def _reachable(successors: dict[Point, set[Point]]) -> dict[Point, int]:
    """For each point, a bit for every point one or more steps on."""
    # With successors first, one pass is enough unless there is a cycle.
    order, seen = [], set()
    for root in successors:
        stack = [(root, False)]
        while stack:
            point, expanded = stack.pop()
            if expanded:
                order.append(point)
            elif point not in seen and point in successors:
                seen.add(point)
                stack.append((point, True))
                stack.extend((successor, False) for successor in successors[point])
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


class LinkFacts:
    """The links of one row as facts about points, for both sides of one document."""

    def __init__(self, keys: RowKeys) -> None:
        self._keys = keys
        self._intervals: dict[Location, int] = {}

    def of(self, link: Annotation) -> Facts | None:
        ends, detail = linked_ends(link), self._keys.fields(link)
        meaning = MEANINGS.get(detail[0][1]) if detail and isinstance(detail[0][1], str) else None
        if link.spans or len(ends) != 2 or meaning is None:
            return None
        locate, numbers = self._keys.locations.of, self._intervals
        a, b = (2 * numbers.setdefault(locate(end), len(numbers)) for end in ends)
        points = {"As": a, "Ae": a + 1, "Bs": b, "Be": b + 1}
        facts = {(a, "<", a + 1), (b, "<", b + 1)}
        for fact in meaning.split():
            first, second = points[fact[:2]], points[fact[3:]]
            facts.add((first, "<", second) if fact[2] == "<" else (min(first, second), "=", max(first, second)))
        return frozenset(facts)

    def grouped(self, annotations: Sequence[Annotation]) -> dict[Facts, Twins]:
        groups = defaultdict(list)
        for link in self._keys.members(annotations):
            if facts := self.of(link):
                groups[facts].append(link)
        return {facts: tuple(links) for facts, links in groups.items()}


def count(keys: RowKeys, key: Sequence[Annotation], run: Sequence[Annotation]) -> Counts:
    ours, theirs = map(LinkFacts(keys).grouped, (key, run))
    return Counts(
        len(ours), len(theirs), sum(map(PointOrder(theirs).implies, ours)), sum(map(PointOrder(ours).implies, theirs))
    )


def judge(unit: str, keys: RowKeys, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
    ours, theirs = map(LinkFacts(keys).grouped, (key, run))
    key_order, run_order = PointOrder(ours), PointOrder(theirs)
    judgments, missed, spurious = [], [], []
    for facts, links in ours.items():
        if facts in theirs:
            judgments.append(Judgment(unit, Outcome.TP, links, theirs[facts], HIT))
        elif run_order.implies(facts):
            counts = Counts(key=1, key_hits=1)
            judgments.append(Judgment(unit, Outcome.TP, links, (), counts, "", "implied by the run's links", INFERRED))
        else:
            missed.append(links)
    for facts, links in theirs.items():
        if facts in ours:
            continue
        if key_order.implies(facts):
            counts = Counts(run=1, run_hits=1)
            judgments.append(Judgment(unit, Outcome.TP, (), links, counts, "", "implied by the key's links", INFERRED))
        else:
            spurious.append(links)
    return judgments + judge_differences(unit, missed, spurious, keys)


def unclosable_links(side: Side, settings: Settings) -> Iterator[Problem]:
    """Errors for the links on which the official scorer stops, and warnings for those that it drops."""
    for unit, annotations in side.units.items():
        found: dict[Annotation, tuple[Severity, str]] = {}
        for row in sorted(filter(names_property, settings.rows(annotations))):
            keys = RowKeys(row, settings)
            for link in keys.members(annotations):
                if fault := _fault(link, keys):
                    found.setdefault(link, fault)
        for link, (severity, fault_text) in found.items():
            message = f"The {link.label} “{link.id}” {fault_text}, so temporal closure leaves it out."
            yield Problem(severity, message, link.file, link.line, unit)


def _fault(link: Annotation, keys: RowKeys) -> tuple[Severity, str] | None:
    ends, detail = linked_ends(link), keys.fields(link)
    if link.spans or len(ends) != 2:
        return Severity.ERROR, f"links {0 if link.spans else len(ends)} annotations instead of two"
    if not detail:
        return Severity.ERROR, f"has no {keys.row[1]}"
    value = detail[0][1]
    if value not in MEANINGS:
        shown = f"“{value}”" if isinstance(value, str) else "no relation"
        return Severity.WARNING, f"has {shown} as its {keys.row[1]}, which says nothing about time order"
    return None
