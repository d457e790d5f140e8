"""A verdict on a chain. Accepting the run's splits the key's chain, or joins it to others, as the run does."""

from collections.abc import Iterator, Sequence

from offkey.measures.coreference.judge import REGROUPING
from offkey.measures.coreference.mentions import MentionRules
from offkey.measures.verdicts import NO_EDITS, Ruling, Verdict, VerdictPolicy
from offkey.model import Annotation, Edits
from offkey.model.schemes.structures import Chain, holders_like, is_bare, place_of


class ChainPolicy(VerdictPolicy):
    def __init__(self, mentions: MentionRules, takes_corrections: bool = True) -> None:
        self.takes_corrections = takes_corrections
        self._mentions = mentions

    def amend(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        if ruling.scope != REGROUPING or ruling.corrected:
            return super().amend(ruling, key)
        if ruling.verdict not in (Verdict.RUN_RIGHT, Verdict.NEITHER):
            return NO_EDITS
        replaced: dict[Annotation, Annotation | None] = dict.fromkeys(ruling.key)
        if ruling.verdict is Verdict.NEITHER:
            return Edits(replaced)
        ours, theirs = self._mentions.chains_in(key), self._mentions.chains_in(ruling.run)
        keys, runs = ([each for chain in chains for each in chain.mentions] for chains in (ours, theirs))
        # The key keeps its own bounds for a mention that both have.
        own = {given: old for old, given in self._mentions.partners(keys, runs).items()}
        model = next((each for chain in ours for each in chain.holders), None) or ruling.run[0]
        added = [
            (ruling.unit, holder)
            for chain in theirs
            for holder in holders_like(
                next(iter(ruling.key), model), sorted((own.get(each, each) for each in chain.mentions), key=place_of)
            )
        ]
        moved = set(own.values())
        for chain in (each for each in ours if each.holders[0] not in replaced and not moved.isdisjoint(each.mentions)):
            replaced.update(self._without(chain, moved, ruling))
        return Edits(replaced, added)

    def _without(
        self, chain: Chain, moved: set[Annotation], ruling: Ruling
    ) -> Iterator[tuple[Annotation, Annotation | None]]:
        now = [each for holder in chain.holders if (each := ruling.earlier.get(holder, holder))]
        left = [each for own in self._mentions.chains_in(now) for each in own.mentions if each not in moved]
        new = iter(holders_like(chain.holders[0], left))
        return ((holder, next(new, None)) for holder in chain.holders)

    def counterpart(self, annotation: Annotation, key: Sequence[Annotation]) -> Annotation | None:
        """A bare mention is listed on neither side, so it needs no place in the key."""
        return annotation if is_bare(annotation) else super().counterpart(annotation, key)
