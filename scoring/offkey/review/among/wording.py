"""Disputes in words: of annotators and votes."""

from offkey.campaigns.team import Team
from offkey.model.annotation import digest, format_spans, words_at
from offkey.model.wording import quotation
from offkey.review.among.claims import Claim, Value
from offkey.review.among.disputes import RULE, Dispute, Variant


class Teller:
    def __init__(self, team: Team, document: str, with_text: bool = True) -> None:
        self._team = team
        self._document = document
        self._with_text = with_text

    def words(self, claim: Claim) -> str | None:
        if not self._with_text:
            return None
        if (text := self._team.text(self._document)) is not None:
            return words_at(claim.spans, text)
        given = (each for side in self._team.sides for each in side.units.get(self._document, ()))
        return next((each.text for each in given if each.spans == claim.spans and each.text), None)

    def span(self, claim: Claim) -> str:
        words = self.words(claim)
        return f"{claim.label} {f'at {format_spans(claim.spans)}' if words is None else quotation(words, 60)}"

    def claim(self, claim: Claim) -> str:
        if not claim.fields:
            return self.span(claim)
        if claim.spans:
            return f"{claim.fields[0][0]}: {', '.join(self._value(value) for _, value in claim.fields)}"
        return f"{claim.label} ({', '.join(f'{name}: {self._value(value)}' for name, value in claim.fields)})"

    def subject(self, dispute: Dispute) -> str:
        first = dispute.variants[0].claim
        if dispute.kind == "relation":
            return " and ".join(map(self.span, first.ends))
        return f"{first.fields[0][0]} of {self.span(first)}" if first.fields else self.span(first)

    def _value(self, value: Value) -> str:
        if isinstance(value, Claim):
            return self.span(value)
        return "(empty)" if value is None else value if self._with_text else "(withheld)"


def dispute_id(dispute: Dispute) -> str:
    marked = [each for each in dispute.variants if each.voters] or dispute.variants
    return digest([dispute.document, min(each.claim.id for each in marked), "dispute"])


def variant_id(dispute: Dispute, variant: Variant) -> str:
    return digest([dispute.document, variant.claim.id])


def votes_text(dispute: Dispute) -> str:
    return (
        f"{'–'.join(str(each.votes) for each in dispute.variants if each.voters) or 0} of {dispute.voters.bit_count()}"
    )


def state_of(variant: Variant) -> str:
    return "open" if variant.decision is None else "taken" if variant.is_taken else "rejected"


def decided_how(variant: Variant) -> str:
    return str(variant.decision.answers.get(RULE, "by hand")) if variant.decision else ""
