"""A review's decisions applied to a team's work, and making further ones."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Literal, TypeAlias

from offkey.campaigns.team import Team
from offkey.model import OffkeyError, Progress, Span, no_progress
from offkey.model.annotation import digest, format_spans
from offkey.offsets.overlaps import any_overlap
from offkey.review.among.claims import Claim, to_store
from offkey.review.among.disputes import REJECTED, RULE, TAKEN, Dispute, Sitting, Variant
from offkey.review.decision import Decision, Subject, now, withdrawn
from offkey.review.log import Decisions

Rule: TypeAlias = Literal["unanimous", "majority", "single"]

_TEXT = "text"
"""The answer that holds a digest of the document's text, by which it is known if its name changes."""


class Curation:
    def __init__(self, team: Team, decisions: Decisions) -> None:
        self.team = team
        self._digests = {name: digest("".join(text.split())) for name in team.did if (text := team.text(name))}
        self._by_digest = {each: name for name, each in reversed(self._digests.items())}
        self._units: Decisions = {}
        self._homes: dict[str, dict[str, list[Decision]]] = defaultdict(dict)
        """By document, and by the name that it had when they were made."""
        self._sittings: dict[str, Sitting] = {}
        self.follow(decisions)

    def follow(self, decisions: Decisions) -> set[str]:
        """Takes the review's decisions as they now are, and gives the documents in which any changed."""
        touched = set()
        for unit, own in decisions.items():
            if own is not (before := self._units.get(unit, {})):
                for home in {self._home(each) for each in before.values()}:
                    del self._homes[home][unit]
                    touched.add(home)
                for each in own.values():
                    self._homes[home := self._home(each)].setdefault(unit, []).append(each)
                    touched.add(home)
        self._units = decisions
        self._sittings = {name: each for name, each in self._sittings.items() if name not in touched}
        return touched & self.team.did.keys()

    def _home(self, decision: Decision) -> str:
        unit, text = decision.subject.unit, str(decision.answers.get(_TEXT))
        return unit if self._digests.get(unit) == text else self._by_digest.get(text, unit)

    def _decisions_in(self, document: str) -> list[Decision]:
        return sorted(
            (each for own in self._homes.get(document, {}).values() for each in own), key=lambda each: each.time
        )

    def sitting(self, document: str) -> Sitting:
        if document not in self._sittings:
            self._sittings[document] = self._sitting(document, ())
        return self._sittings[document]

    def _sitting(self, document: str, further: Iterable[Decision]) -> Sitting:
        return Sitting(
            self.team, document, {each.subject.missed: each for each in (*self._decisions_in(document), *further)}
        )

    def disputes(self, progress: Progress = no_progress) -> Iterator[Dispute]:
        for done, name in enumerate(self.team.did):
            progress("Finding the disputes", done, len(self.team.did))
            yield from self.sitting(name).disputes

    def lapsed(self) -> list[Decision]:
        """Those on documents that nobody has any more."""
        return [each for name in self._homes if name not in self.team.did for each in self._decisions_in(name)]

    def settle(self, dispute: Dispute, taken: Collection[Claim], who: str, note: str = "") -> list[Decision]:
        """By hand: these belong in the gold, and the dispute's other variants do not. Any may be a correction."""
        if dispute.kind == "field" and not taken:
            first = dispute.variants[0].claim
            taken = [first._replace(fields=((first.fields[0][0], None),))]
        claims = dict.fromkeys([*(each.claim for each in dispute.variants), *taken])
        return [self._decision(dispute.document, each, each in taken, who)._replace(note=note) for each in claims]

    def add(self, document: str, claim: Claim, who: str) -> list[Decision]:
        return [self._decision(document, claim, True, who)]

    def reopen(self, dispute: Dispute, who: str) -> list[Decision]:
        ids = {each.claim.id for each in dispute.variants}
        return [withdrawn(each, who) for each in self._decisions_in(dispute.document) if each.subject.missed in ids]

    def _decision(self, document: str, claim: Claim, is_taken: bool, who: str, rule: str = "") -> Decision:
        text = self.team.text(document)
        if is_taken and not all(
            0 <= start <= end and (text is None or end <= len(text)) for start, end, _ in claim.spans
        ):
            raise OffkeyError(
                f"The span {format_spans(claim.spans)} is reversed or outside its text, so it cannot go into the gold."
            )
        answers = {name: value for name, value in ((RULE, rule), (_TEXT, self._digests.get(document))) if value}
        return Decision(
            Subject(document, missed=claim.id),
            TAKEN if is_taken else REJECTED,
            who,
            now(),
            document,
            claim.label,
            format_spans(claim.anchors),
            correction=to_store(claim, text) if is_taken else None,
            answers=answers,
        )

    def accept(self, rule: Rule, who: str, progress: Progress = no_progress) -> list[Decision]:
        """Spans first, and then the fields and relations that they bring up. What was touched by hand is left."""
        decisions = []
        for done, name in enumerate(self.team.did):
            progress("Counting the votes", done, len(self.team.did))
            if (self.team.did[name].bit_count() == 1) != (rule == "single"):
                continue
            made = self._accepted(self.sitting(name), rule, who, ("span",))
            has_fields = any(each.fields for side in self.team.sides for each in side.units.get(name, ()))
            if has_fields:
                made += self._accepted(self._sitting(name, made), rule, who, ("field", "relation"))
            decisions += made
        return decisions

    def _accepted(self, sitting: Sitting, rule: Rule, who: str, kinds: Collection[str]) -> list[Decision]:
        text, made = self.team.text(sitting.document), []
        for dispute in sitting.disputes:
            if dispute.kind in kinds and dispute.is_open and not dispute.is_by_hand:
                for variant, is_taken in _by_vote(dispute, rule):
                    is_sound = all(0 <= a <= b and (text is None or b <= len(text)) for a, b, _ in variant.claim.spans)
                    if (variant.decision is None or variant.is_taken != is_taken) and (is_sound or not is_taken):
                        made.append(self._decision(sitting.document, variant.claim, is_taken, who, rule))
        return made

    def alike(self, dispute: Dispute) -> list[Dispute]:
        """The other open disputes about the same words, in any case."""
        if dispute.kind != "span" or not (words := self.words(dispute).casefold()):
            return []
        likely = (name for name in self.team.did if words in (self.team.text(name) or "").casefold())
        return [
            each
            for name in likely
            for each in self.sitting(name).disputes
            if each.kind == "span"
            and self.words(each).casefold() == words
            and (each.document, each.about) != (dispute.document, dispute.about)
            and each.is_open
            and not each.is_by_hand
        ]

    def settle_alike(self, model: Dispute, others: Sequence[Dispute], who: str) -> list[Decision]:
        """As the model was settled."""
        decisions = []
        for other in others:
            shift = other.extent[0] - model.extent[0]
            taken = (each.claim for each in model.variants if each.is_taken)
            moved = [Claim(each.label, tuple(Span(a + shift, b + shift) for a, b, _ in each.spans)) for each in taken]
            decisions += self.settle(other, moved, who)
        return decisions

    def words(self, dispute: Dispute) -> str:
        start, end = dispute.extent
        return (self.team.text(dispute.document) or "")[max(start, 0) : max(end, 0)]


def _by_vote(dispute: Dispute, rule: Rule) -> Iterator[tuple[Variant, bool]]:
    """The variants that the votes decide, each with whether it is taken."""
    size = dispute.voters.bit_count()
    # Where only one of several marked both ends, nobody else has had a say.
    if dispute.kind == "relation" and size == 1 and rule != "single":
        return
    winners = [
        each for each in dispute.variants if each.votes == size or (rule == "majority" and 2 * each.votes > size)
    ]
    if dispute.kind == "field":
        yield from ((each, each is winners[0]) for each in dispute.variants if len(winners) == 1)
        return
    yield from ((each, True) for each in winners)
    for variant in dispute.variants if rule == "majority" else ():
        if variant.voters and 2 * variant.votes < size and _is_outvoted(variant, dispute, winners):
            yield variant, False


def _is_outvoted(variant: Variant, dispute: Dispute, winners: Sequence[Variant]) -> bool:
    """By a majority for something else in its place, or by a majority that marked nothing there."""
    near = [
        each
        for each in dispute.variants
        if each is variant or dispute.kind != "span" or any_overlap(each.claim.spans, variant.claim.spans)
    ]
    marking = 0
    for each in near:
        if each not in winners:
            marking |= each.voters
        elif variant.voters & ~each.voters:
            return True
    return 2 * marking.bit_count() < dispute.voters.bit_count()


def tally(disputes: Iterable[Dispute]) -> Mapping[str, int]:
    states = [each.is_open for each in disputes]
    return {"open": sum(states), "settled": len(states) - sum(states)}
