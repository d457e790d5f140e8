"""Which disputes are listed, and in what order. One that is settled keeps its place until the list is made again."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from offkey.campaigns.team import Team
from offkey.review.among.curation import Curation
from offkey.review.among.disputes import Dispute

ORDERS: Mapping[str, Callable[[Dispute], Any]] = {
    "By document": lambda each: 0,
    "Closest vote first": lambda each: each.lead,
    "By label": lambda each: each.variants[0].claim.label,
}


class Shortlist(NamedTuple):
    title: str
    has: Callable[[Dispute], bool]


OPEN = Shortlist("Open", lambda each: each.is_open)
USUAL = (
    OPEN,
    Shortlist("Settled by hand", lambda each: each.is_by_hand and not each.is_open),
    Shortlist("Settled by vote", lambda each: not (each.is_by_hand or each.is_open)),
    Shortlist("All", lambda each: True),
)


def between(team: Team, first: str, second: str) -> Shortlist:
    both = 1 << team.names.index(first) | 1 << team.names.index(second)

    def has(dispute: Dispute) -> bool:
        return dispute.voters & both == both and any((each.voters & both).bit_count() == 1 for each in dispute.variants)

    return Shortlist(f"{first} and {second} differ", has)


def against_the_others(team: Team, name: str) -> Shortlist:
    one = 1 << team.names.index(name)

    def has(dispute: Dispute) -> bool:
        others = (dispute.voters & ~one).bit_count()
        sides = ((bool(each.voters & one), 2 * (each.voters & ~one).bit_count() > others) for each in dispute.variants)
        return bool(others and dispute.voters & one) and any(own != theirs for own, theirs in sides)

    return Shortlist(f"{name} against the others", has)


def with_label(label: str) -> Shortlist:
    return Shortlist(label, lambda dispute: any(each.claim.label == label for each in dispute.variants))


def in_document(name: str) -> Shortlist:
    return Shortlist(name, lambda dispute: dispute.document == name)


def confusing(one: str, other: str) -> Shortlist:
    def has(dispute: Dispute) -> bool:
        ours, theirs = (
            {each.claim.spans for each in dispute.variants if each.claim.label == label} for label in (one, other)
        )
        return dispute.kind == "span" and bool(ours & theirs)

    return Shortlist(f"{one} or {other}", has)


class Queue:
    def __init__(self, curation: Curation, shortlist: Shortlist, order: str) -> None:
        self._curation = curation
        self.team = curation.team
        self._shortlist = shortlist
        self.rows = sorted(filter(shortlist.has, curation.disputes()), key=ORDERS[order])

    def follow(self, documents: Collection[str], current: int) -> int:
        """After decisions there. What they bring up comes next. Gives the new place of the current row."""
        fresh = {(name, each.about): each for name in documents for each in self._curation.sitting(name).disputes}

        def renewed(rows: list[Dispute]) -> list[Dispute]:
            found = (
                fresh.pop((each.document, each.about), None) if each.document in documents else each for each in rows
            )
            return list(filter(None, found))

        before, after = renewed(self.rows[: current + 1]), renewed(self.rows[current + 1 :])
        self.rows = [*before, *filter(self._shortlist.has, fresh.values()), *after]
        return max(len(before) - 1, 0)

    def next_open(self, current: int, step: int = 1) -> int | None:
        size = len(self.rows)
        places = ((current + step * distance) % size for distance in range(1, size + 1))
        return next((place for place in places if self.rows[place].is_open), None)
