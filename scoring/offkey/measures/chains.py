"""The MUC link measure of Vilain et al. (1995), shared out over the mentions.

A chain of n mentions holds n − 1 links, so every mention but one carries a link. The other side cuts the chain into
pieces, and a mention's link is found if an earlier mention is in the same piece.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from offkey.measures.coreference.mentions import Aligned
from offkey.measures.pairing import left_over, take_greedily
from offkey.measures.templates.pairing import LEFT_OUT
from offkey.model import NOTHING, Annotation, Cause, Counts, Judgment, Outcome, total
from offkey.model.schemes.muc import UNCLOSED, chain_name, in_opening_order, values_of
from offkey.model.schemes.muc_slots import means_optional
from offkey.model.schemes.structures import Chain as Held
from offkey.offsets.overlaps import overlapping_pairs

SPLIT, MERGED, MOVED = "split", "merged", "wrong chain"

_ARTICLE = re.compile(r"^(?:an?|the) ")

Chain: TypeAlias = Sequence[Annotation]


class Chains(NamedTuple):
    """One side's mentions that are scored."""

    of: Mapping[Annotation, Chain]
    partners: Mapping[Annotation, Annotation]

    def pieces(self, chain: Chain, other: "Chains") -> list[list[Annotation]]:
        """How the other side cuts a chain. A mention without a partner is a piece by itself."""
        pieces = defaultdict(list)
        for mention in chain:
            pieces[other.of[self.partners[mention]][0] if mention in self.partners else mention].append(mention)
        return list(pieces.values())


def match_mentions(key: Sequence[Annotation], run: Sequence[Annotation]) -> tuple[Chains, Chains]:
    """Left out are the key's optional mentions without a partner, and the run's repeats of a span."""
    keys = in_opening_order(key)
    runs = list({each.spans: each for each in reversed(in_opening_order(run))}.values())[::-1]
    partners = _pair(keys, runs, must_match=True)
    keys = [each for each in keys if each in partners or not means_optional(each.get("STATUS"))]
    return Chains(_chains(keys), partners), Chains(_chains(runs), {run: key for key, run in partners.items()})


def aligned_chains(key: Sequence[Annotation], run: Sequence[Annotation]) -> Aligned:
    """For the later measures. Each mention says for itself which chain it is in."""
    sides = match_mentions(key, run)
    ours, theirs = ([Held(tuple(own), own) for first, own in side.of.items() if first is own[0]] for side in sides)
    return Aligned(ours, theirs, sides[0].partners)


def judge_links(unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
    ours, theirs = match_mentions(key, run)
    recall, precision = dict(_links(ours, theirs)), dict(_links(theirs, ours))
    worth = {mention: Counts(key=links, key_hits=found) for mention, (links, found) in recall.items()}
    worth |= {mention: Counts(run=links, run_hits=found) for mention, (links, found) in precision.items()}
    judgments = [_matched(unit, *pair, total(worth[each] for each in pair)) for pair in ours.partners.items()]

    missed, spurious = (
        [each for each, chain in side.of.items() if each not in side.partners and chain[1:]] for side in (ours, theirs)
    )
    near = _pair(missed, spurious, must_match=False)
    for one, other in near.items():
        counts = total([worth[one], worth[other]])
        judgments.append(
            Judgment(unit, Outcome.NEAR_MISS, (one,), (other,), counts, cause=Cause.BOUNDARY, reason="boundary differs")
        )
    lone_keys, lone_runs = left_over(near, missed, spurious)
    judgments += [Judgment.missed(unit, (each,), worth[each]) for each in lone_keys]
    judgments += [Judgment.spurious(unit, (each,), worth[each]) for each in lone_runs]
    judged = {*ours.partners, *theirs.partners, *missed, *spurious}
    alone = "it is linked to nothing, so it is worth no link"
    for each in (each for each in key if each not in judged):
        reason = alone if each in ours.of else LEFT_OUT
        judgments.append(Judgment(unit, Outcome.IGNORED, (each,), (), NOTHING, reason=reason))
    for each in (each for each in run if each not in judged):
        reason = alone if each in theirs.of else "the run marks these words twice, and only the first counts"
        judgments.append(Judgment(unit, Outcome.IGNORED, (), (each,), NOTHING, reason=reason))
    return judgments


def normalised(words: str) -> str:
    return _ARTICLE.sub("", " ".join(words.lower().split()))


def _matches(key: Annotation, run: Annotation) -> bool:
    if key.get(UNCLOSED) or run.get(UNCLOSED):
        return False
    whole, given = normalised(key.text or ""), normalised(run.text or "")
    minima = filter(None, map(normalised, values_of(key, "MIN")))
    return whole == given or (given in whole and any(minimum in given for minimum in minima))


def _pair(keys: Chain, runs: Chain, must_match: bool) -> dict[Annotation, Annotation]:
    """Identical spans first, then the shorter of the key's, then in text order."""
    touching = sorted(overlapping_pairs([each.spans for each in keys], [each.spans for each in runs]))
    pairs = ((keys[i], runs[j]) for i, j in touching if not must_match or _matches(keys[i], runs[j]))
    return take_greedily(
        (1 if key.spans == run.spans else key.spans[0].start - key.spans[0].end, key, run) for key, run in pairs
    )


def _chains(mentions: Iterable[Annotation]) -> dict[Annotation, Chain]:
    named: defaultdict[str, list[Annotation]] = defaultdict(list)
    chains: dict[Annotation, Chain] = {}
    for mention in mentions:
        chains[mention] = chain = named[chain_name(mention)]
        chain.append(mention)
    return chains


def main_piece(pieces: Sequence[Chain], partners: Mapping[Annotation, Annotation]) -> Chain:
    """The piece that the others count as cut off from: the largest, and one that the other side has if possible."""
    return max(pieces, key=lambda piece: (len(piece), piece[0] in partners))


def _links(side: Chains, other: Chains) -> Iterator[tuple[Annotation, tuple[int, int]]]:
    """For each mention, the links that it carries and how many of them the other side has."""
    for chain in (chain for mention, chain in side.of.items() if mention is chain[0]):
        pieces = side.pieces(chain, other)
        main = main_piece(pieces, side.partners)
        for piece in pieces:
            first, *rest = sorted(piece, key=lambda each: _shared_place(each, side.partners))
            yield first, (int(piece is not main), 0)
            yield from ((mention, (1, 1)) for mention in rest)


def _shared_place(mention: Annotation, partners: Mapping[Annotation, Annotation]) -> list[tuple[int, int]]:
    """The same for both mentions of a pair, so that the two sides agree on which is first in a piece."""
    return sorted((each.spans[0].start, -each.spans[0].end) for each in (mention, partners.get(mention, mention)))


def _matched(unit: str, key: Annotation, run: Annotation, counts: Counts) -> Judgment:
    def judged(outcome: Outcome, cause: str, reason: str) -> Judgment:
        return Judgment(unit, outcome, (key,), (run,), counts, cause=cause, reason=reason)

    if counts.fn and counts.fp:
        return judged(Outcome.NEAR_MISS, MOVED, "chain differs")
    if counts.fn:
        return judged(Outcome.FN, SPLIT, "the run splits a chain")
    if counts.fp:
        return judged(Outcome.FP, MERGED, "the run merges chains")
    if counts.tp:
        return judged(Outcome.TP, "", "")
    return judged(Outcome.IGNORED, "", "it starts a chain on both sides, so it carries no link")
