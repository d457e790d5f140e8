"""Temporal awareness: the share of each side's links that the other side states or implies."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from offkey.measures.closure.order import TimeLink
from offkey.measures.tempeval.entities import NO_TOKEN
from offkey.measures.tempeval.links import INFERRED, LITERAL, UNVERIFIED, Links, inverse
from offkey.model import NOTHING, Annotation, Counts, Judgment, Outcome, Part, ratio

Variant: TypeAlias = Literal["", "acl11", "implicit_in_recall"]

RELATION = "relation"
"""The cause where both sides link the same two things, but differently."""

_IMPLICIT_WEIGHT = 0.99


class _Claim(NamedTuple):
    """A link that counts, and how the other side answers it."""

    link: TimeLink
    annotations: Sequence[Annotation]
    verdict: str
    weight: int
    hits: int
    recall_bonus: float = 0


def count_links(key: Links, run: Links, variant: Variant, is_sound: bool) -> Counts:
    """What the judgments add up to, without making them."""
    keys, runs = _both_claims(key, run, variant, is_sound)
    weights = [sum(claim.weight for claim in claims) for claims in (keys, runs)]
    hits = [sum(claim.hits for claim in claims) for claims in (keys, runs)]
    return Counts(weights[0], weights[1], hits[0] + sum(claim.recall_bonus for claim in runs), hits[1])


def judge_links(unit: str, key: Links, run: Links, variant: Variant, is_sound: bool) -> Iterator[Judgment]:
    keys, runs = _both_claims(key, run, variant, is_sound)
    alike: defaultdict[Hashable, tuple[list[_Claim], list[_Claim]]] = defaultdict(lambda: ([], []))
    for side, claims in enumerate((keys, runs)):
        for claim in claims:
            first, relation, second = claim.link[:3]
            alike[first, second, relation if claim.verdict != UNVERIFIED else None][side].append(claim)
    for sides in alike.values():
        ours, theirs = (sorted(claims, key=lambda claim: claim.link.relation) for claims in sides)
        for index in range(max(len(ours), len(theirs))):
            yield _judgment(unit, ours[index] if ours[index:] else None, theirs[index] if theirs[index:] else None)
    for side, (links, claims) in enumerate(((key, keys), (run, runs))):
        for annotations, cause, reason in _left_out(links, claims):
            left, right = ((), annotations) if side else (annotations, ())
            yield Judgment(unit, Outcome.IGNORED, left, right, NOTHING, cause=cause, reason=reason)


def _both_claims(key: Links, run: Links, variant: Variant, is_sound: bool) -> tuple[list[_Claim], list[_Claim]]:
    claims = _claims_both_ways if variant == "acl11" else _reduced_claims
    keys, runs = list(claims(key, run, is_sound)), list(claims(run, key, is_sound))
    return keys, _with_implicit_recall(keys, runs, key, is_sound) if variant == "implicit_in_recall" else runs


def _reduced_claims(own: Links, other: Links, is_sound: bool) -> Iterator[_Claim]:
    for link in own.reduced(is_sound):
        verdict = other.verdict(link, is_sound)
        yield _Claim(link, own.twins[link[:3]], verdict, 1, int(verdict != UNVERIFIED))


def _claims_both_ways(own: Links, other: Links, is_sound: bool) -> Iterator[_Claim]:
    """Every link counts, repeats too, and so does its inverse."""
    for link, annotations in zip(own.distinct, own.twins.values(), strict=True):
        verdicts = [other.verdict(link, is_sound)]
        if link.first != link.second:
            # The official graph implies BEGUN_BY but never BEGINS. For the rest, the direction changes nothing.
            verdicts += [other.verdict(inverse(link), is_sound)] if link.relation.startswith("BEG") else verdicts
        misses, times = verdicts.count(UNVERIFIED), len(annotations)
        verdict = UNVERIFIED if misses else verdicts[0]
        yield _Claim(link, annotations, verdict, len(verdicts) * times, (len(verdicts) - misses) * times)


def _with_implicit_recall(keys: list[_Claim], runs: list[_Claim], key: Links, is_sound: bool) -> list[_Claim]:
    ours, theirs = (
        {end for claim in claims for end in (claim.link.first, claim.link.second)} for claims in (keys, runs)
    )
    shared, stated = len(ours & theirs), {claim.link[:3] for claim in keys}
    bonus = ratio(_IMPLICIT_WEIGHT, 1 + shared * (shared - 1) / 2 - sum(claim.hits for claim in keys))
    return [
        claim._replace(recall_bonus=bonus)
        if claim.link[:3] not in stated and key.implies(claim.link, is_sound)
        else claim
        for claim in runs
    ]


def _judgment(unit: str, key: _Claim | None, run: _Claim | None) -> Judgment:
    key_count, key_hits, ours = (key.weight, key.hits, tuple(key.annotations)) if key else (0, 0, ())
    run_count, run_hits, theirs = (run.weight, run.hits, tuple(run.annotations)) if run else (0, 0, ())
    counts = Counts(key_count, run_count, key_hits + (run.recall_bonus if run else 0), run_hits)
    verdict, other = (key.verdict, "run") if key else (run.verdict if run else UNVERIFIED, "key")
    if verdict != UNVERIFIED:
        reasons = {LITERAL: f"the {other} has it too, among its redundant links", INFERRED: f"the {other} implies it"}
        return Judgment(
            unit, Outcome.TP, ours, theirs, counts, reason="" if key and run else reasons[verdict], code=verdict
        )
    if key and run:
        part = Part("relType", ours[0].values("relType"), theirs[0].values("relType"))
        # Both are named as the key's link runs, so that like confusions can be listed together.
        is_turned = key.link.relation != part.key[0] and inverse(key.link).relation == part.key[0]
        said, answered = ((inverse(each.link) if is_turned else each.link).relation for each in (key, run))
        reason = f"{said} in the key, but {answered} in the run"
        return Judgment(unit, Outcome.NEAR_MISS, ours, theirs, counts, cause=RELATION, reason=reason, parts=(part,))
    if key:
        return Judgment.missed(unit, ours, counts)
    return Judgment.spurious(unit, theirs, counts)


def _left_out(links: Links, claims: list[_Claim]) -> Iterator[tuple[tuple[Annotation, ...], str, str]]:
    counted = {claim.link[:3] for claim in claims}
    for triple, annotations in links.twins.items():
        if triple not in counted:
            yield tuple(annotations), "redundant", "the links before it imply it"
    for annotation in links.dropped:
        yield (annotation,), NO_TOKEN, "one of its ends is left out"
