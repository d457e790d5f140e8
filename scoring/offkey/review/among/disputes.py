"""One document's disputes, as the decisions so far leave them. Fields and relations wait for their spans."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from offkey.campaigns.team import Team, Voters
from offkey.measures.verdicts import Verdict
from offkey.model import Annotation
from offkey.offsets.overlaps import any_overlap, overlapping_pairs
from offkey.review.among.claims import Claim, Value, from_store
from offkey.review.decision import Decision

TAKEN, REJECTED = Verdict.RUN_RIGHT, Verdict.KEY_RIGHT
RULE = "rule"
"""The answer that says which rule made a decision. One by hand has none."""


class Variant(NamedTuple):
    claim: Claim
    voters: Voters
    """Nobody for a correction, or for what was taken and has since been withdrawn."""
    decision: Decision | None = None

    @property
    def is_taken(self) -> bool:
        return self.decision is not None and self.decision.verdict is TAKEN

    @property
    def votes(self) -> int:
        return self.voters.bit_count()


class Dispute(NamedTuple):
    document: str
    kind: Literal["span", "field", "relation"]
    about: object
    """Tells it from the document's others, whatever is decided."""
    voters: Voters
    """Those who did the document or, for a field or relation, who marked its spans."""
    variants: Sequence[Variant]
    """With the most votes first."""

    @property
    def is_open(self) -> bool:
        return any(each.decision is None for each in self.variants)

    @property
    def is_by_hand(self) -> bool:
        return any(each.decision and RULE not in each.decision.answers for each in self.variants)

    @property
    def abstainers(self) -> Voters:
        """Those who marked nothing here."""
        voters = self.voters
        for each in self.variants:
            voters &= ~each.voters
        return voters

    @property
    def extent(self) -> tuple[int, int]:
        spans = [span for each in self.variants for span in each.claim.spans or each.claim.anchors]
        return min(span.start for span in spans), max(span.end for span in spans)

    @property
    def votes(self) -> list[int]:
        """For each variant, and for nothing, from the most down."""
        return sorted(
            filter(None, [*(each.votes for each in self.variants), self.abstainers.bit_count()]), reverse=True
        )

    @property
    def lead(self) -> float:
        """How far the first choice is ahead of the next, as a share of the voters."""
        first, second, *_ = *self.votes, 0, 0
        return (first - second) / max(self.voters.bit_count(), 1)


class Sitting:
    def __init__(self, team: Team, document: str, decisions: Mapping[str, Decision]) -> None:
        """`decisions` are by the ids of their claims."""
        self._team = team
        self.document = document
        self._decisions = decisions
        votes = {Claim(*place): voters for place, voters in team.votes[document].items()}
        votes = dict.fromkeys(self._kept({}, has_fields=False), 0) | votes
        self._spans = [self._dispute("span", own[0], team.did[document], own, votes) for own in _groups(votes)]
        self.spans = {each.claim: each for dispute in self._spans for each in dispute.variants if each.is_taken}
        """Those of the gold."""
        self.agreed: dict[Claim, Voters] = {}
        """The fields that all who marked their span give alike, which need no decision."""
        self.dropped = 0
        """How many annotators' links led to what the gold does not have."""

    @cached_property
    def disputes(self) -> list[Dispute]:
        further = self._further() if self.spans else ()
        return sorted([*self._spans, *further], key=lambda each: each.extent[0])

    def find(self, about: object) -> Dispute | None:
        return self._by_subject.get(about)

    @cached_property
    def _by_subject(self) -> Mapping[object, Dispute]:
        return {each.about: each for each in self.disputes}

    def _kept(self, spans: Mapping[str, Claim], has_fields: bool) -> Iterator[Claim]:
        for each in self._decisions.values():
            if each.verdict is TAKEN and each.correction and bool(each.correction.fields) == has_fields:
                yield from filter(None, [from_store(each.correction, self._team.text(self.document), spans)])

    def _dispute(
        self,
        kind: Literal["span", "field", "relation"],
        about: object,
        voters: Voters,
        claims: Iterable[Claim],
        votes: Mapping[Claim, Voters],
    ) -> Dispute:
        decided = self._decisions
        variants = [Variant(each, votes[each], decided.get(each.id) if decided else None) for each in claims]
        if variants[1:]:
            variants.sort(key=lambda each: (-each.votes, each.claim.spans, repr(each.claim)))
        return Dispute(self.document, kind, about, voters, variants)

    def _stand_ins(self) -> dict[tuple[Claim, int], Claim | None]:
        """What the gold has for each annotator's span: itself, the one variant that won over it, or nothing.

        A span that is still open is not here.
        """
        found: dict[tuple[Claim, int], Claim | None] = {}
        for dispute in self._spans:
            taken = [each for each in dispute.variants if each.is_taken]
            for variant in (each for each in dispute.variants if each.decision):
                rivals = [each.claim for each in taken if any_overlap(each.claim.spans, variant.claim.spans)]
                for one in _members(variant.voters):
                    is_lone = sum(each.voters >> one & 1 for each in dispute.variants) == 1
                    winner = rivals[0] if len(rivals) == 1 and is_lone else None
                    found[variant.claim, one] = variant.claim if variant.is_taken else winner
        return found

    def _further(self) -> Iterator[Dispute]:
        units = [side.units.get(self.document, ()) for side in self._team.sides]
        kept = list(self._kept({each.id: each for each in self.spans}, has_fields=True))
        if not (kept or any(each.fields for own in units for each in own)):
            return
        stand_ins = self._stand_ins()
        markers: defaultdict[Claim | None, Voters] = defaultdict(int)
        for (_, one), claim in stand_ins.items():
            markers[claim] |= 1 << one
        said = _Said(stand_ins)
        for one, own in enumerate(units):
            said.take(own, one)
        self.dropped = said.dropped
        groups: defaultdict[object, dict[Claim, Voters]] = defaultdict(dict)
        for claim, voters in (dict.fromkeys(kept, 0) | said.votes).items():
            groups[(claim.span, claim.fields[0][0]) if claim.spans else frozenset(claim.ends)][claim] = voters
        for about, votes in groups.items():
            first = next(iter(votes))
            voters = 0
            for each in votes.values():
                voters |= each
            if not first.spans:
                with_ends = self._team.did[self.document]
                for end in first.ends:
                    with_ends &= markers[end]
                yield self._dispute("relation", about, voters | with_ends, votes, votes)
            elif about not in said.waiting and first.span in self.spans:
                if silent := said.speakers[first.span] & ~voters:
                    votes[first._replace(fields=((first.fields[0][0], None),))] = silent
                dispute = self._dispute("field", about, voters | silent, votes, votes)
                if len(votes) == 1 and dispute.is_open:
                    self.agreed[first] = voters
                else:
                    yield dispute


class _Said:
    """The annotators' fields and relations, moved onto the gold's spans."""

    def __init__(self, stand_ins: Mapping[tuple[Claim, int], Claim | None]) -> None:
        self._stand_ins = stand_ins
        self.votes: defaultdict[Claim, Voters] = defaultdict(int)
        self.speakers: defaultdict[Claim, Voters] = defaultdict(int)
        """For each span of the gold, those whose fields count."""
        self.waiting: set[object] = set()
        """Fields that link to a span which is still open."""
        self.dropped = 0

    def take(self, annotations: Sequence[Annotation], one: int) -> None:
        for annotation in annotations:
            if not annotation.spans:
                fields = self._led(annotation.fields, one)
                if (
                    fields
                    and len(fields) == sum(value is not None for _, value in annotation.fields)
                    and annotation.links
                ):
                    self.votes[Claim(annotation.label, (), fields)] |= 1 << one
                self.dropped += not annotation.links
                continue
            span = self._stand_ins.get((Claim(annotation.label, annotation.spans), one))
            # Another label has other fields.
            if span is None or span.label != annotation.label:
                continue
            self.speakers[span] |= 1 << one
            for name in dict(annotation.fields):
                fields = self._led([field for field in annotation.fields if field[0] == name], one)
                if fields is None:
                    self.waiting.add((span, name))
                elif fields:
                    self.votes[span._replace(fields=fields)] |= 1 << one

    def _led(
        self, fields: Iterable[tuple[str, str | Annotation | None]], one: int
    ) -> tuple[tuple[str, Value], ...] | None:
        led: list[tuple[str, Value]] = []
        for name, value in fields:
            if isinstance(value, Annotation):
                target = Claim(value.label, value.spans), one
                if value.spans and target not in self._stand_ins:
                    return None
                if end := self._stand_ins.get(target):
                    led.append((name, end))
                else:
                    self.dropped += 1
            elif value is not None:
                led.append((name, value))
        return tuple(sorted(led, key=lambda field: (isinstance(field[1], str), field[0], repr(field[1]))))


def _members(voters: Voters) -> Iterator[int]:
    return (one for one in range(voters.bit_length()) if voters >> one & 1)


def _groups(votes: Mapping[Claim, Voters]) -> Iterable[list[Claim]]:
    """Spans that overlap are rivals, unless someone marked both. A correction joins a group, and never two."""
    claims = sorted(votes, key=lambda each: (not votes[each], each.spans, each.label))
    leaders = list(range(len(claims)))

    def leader(number: int) -> int:
        while leaders[number] != number:
            leaders[number] = leaders[leaders[number]]
            number = leaders[number]
        return number

    places = [each.spans for each in claims]
    for one, other in sorted(pair for pair in overlapping_pairs(places, places) if pair[0] < pair[1]):
        these, those = votes[claims[one]], votes[claims[other]]
        if not these & those and (those or leaders[other] == other):
            first, second = sorted((leader(one), leader(other)))
            leaders[second] = first
    groups = defaultdict(list)
    for number, claim in enumerate(claims):
        groups[leader(number)].append(claim)
    return groups.values()
