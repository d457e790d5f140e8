"""Judging with --temporal-closure: a link is right if the other side's links imply it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from offkey.measures.closure.order import MEANINGS, Fact, Points, TimeLink, TimeOrder
from offkey.measures.near_misses import Twins, judge_differences
from offkey.measures.properties.keys import RowKeys, linked_ends
from offkey.measures.properties.settings import Settings, names_property
from offkey.model import HIT, Annotation, Code, Counts, Judgment, Outcome, Problem, Side

INFERRED = "inferred"

_Distinct = dict[frozenset[Fact], list[TimeLink]]


def time_links(keys: RowKeys, annotations: Sequence[Annotation]) -> list[TimeLink]:
    """The row's links that have two ends and a value that says something about time."""
    links, locate = [], keys.locations.of
    for annotation in keys.members(annotations):
        ends, detail = linked_ends(annotation), keys.fields(annotation)
        relation = detail[0][1] if detail else None
        if not annotation.spans and len(ends) == 2 and isinstance(relation, str) and relation in MEANINGS:
            links.append(TimeLink(locate(ends[0]), relation, locate(ends[1]), annotation, tuple(ends)))
    return links


def _distinct(keys: RowKeys, *sides: Sequence[Annotation]) -> Iterator[_Distinct]:
    """Links that state the same facts count as one."""
    points = Points()
    for annotations in sides:
        groups = defaultdict(list)
        for link in time_links(keys, annotations):
            groups[frozenset(points.facts(link))].append(link)
        yield groups


def _verified(own: _Distinct, other: _Distinct) -> set[frozenset[Fact]]:
    """As in the official scorer, contradictions go unnoticed, and so can prove anything along their cycle."""
    stated = own.keys() & other.keys()
    if len(stated) == len(own):
        return stated
    order = TimeOrder(links[0] for links in other.values())
    return {facts for facts, links in own.items() if facts in stated or order.implies(links[0])}


def count(keys: RowKeys, key: Sequence[Annotation], run: Sequence[Annotation]) -> Counts:
    ours, theirs = _distinct(keys, key, run)
    return Counts(len(ours), len(theirs), len(_verified(ours, theirs)), len(_verified(theirs, ours)))


def judge(unit: str, keys: RowKeys, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
    ours, theirs = _distinct(keys, key, run)
    found, right = _verified(ours, theirs), _verified(theirs, ours)
    judgments = []
    for facts, links in ours.items():
        if facts in theirs:
            judgments.append(Judgment(unit, Outcome.TP, _twins(links), _twins(theirs[facts]), HIT))
        elif facts in found:
            counts, reason = Counts(key=1, key_hits=1), "implied by the run's links"
            judgments.append(Judgment(unit, Outcome.TP, _twins(links), (), counts, reason=reason, code=INFERRED))
    for facts, links in theirs.items():
        if facts in right and facts not in ours:
            counts, reason = Counts(run=1, run_hits=1), "implied by the key's links"
            judgments.append(Judgment(unit, Outcome.TP, (), _twins(links), counts, reason=reason, code=INFERRED))
    missed = [_twins(links) for facts, links in ours.items() if facts not in found]
    spurious = [_twins(links) for facts, links in theirs.items() if facts not in right]
    return judgments + judge_differences(unit, missed, spurious, keys)


def _twins(links: Sequence[TimeLink]) -> Twins:
    return tuple(link.annotation for link in links if link.annotation)


def unclosable_links(side: Side, settings: Settings) -> Iterator[Problem]:
    """Errors for the links on which the official scorer stops, and warnings for those that it drops."""
    for unit, annotations in side.units.items():
        found: dict[Annotation, tuple[Code, str]] = {}
        rows = set(filter(names_property, settings.rows(annotations)))
        # A property's row has all the links of its values' rows.
        for row in sorted(each for each in rows if len(each) == 2 or each[:2] not in rows):
            keys = RowKeys(row, settings)
            for link in keys.members(annotations):
                if fault := _fault(link, keys):
                    found.setdefault(link, fault)
        for link, (code, fault_text) in found.items():
            message = f"The {link.label} “{link.id}” {fault_text}, so temporal closure leaves it out."
            yield code.problem(message, link.file, link.line, unit)


def _fault(link: Annotation, keys: RowKeys) -> tuple[Code, str] | None:
    ends, detail = linked_ends(link), keys.fields(link)
    if link.spans or len(ends) != 2:
        return Code.UNCLOSABLE_LINK, f"links {0 if link.spans else len(ends)} annotations instead of two"
    if not detail:
        return Code.UNCLOSABLE_LINK, f"has no {keys.row[1]}"
    value = detail[0][1]
    if value not in MEANINGS:
        shown = f"“{value}”" if isinstance(value, str) else "no relation"
        return Code.DOUBTFUL_VALUE, f"has {shown} as its {keys.row[1]}, which says nothing about time order"
    return None
