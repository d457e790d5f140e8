"""Verdicts on spans and on all that is built on them."""

from collections.abc import Sequence

from offkey.measures.coreference.judge import REGROUPING
from offkey.measures.coreference.regrouping import ChainPolicy
from offkey.measures.spans.concepts import ConceptPolicy
from offkey.measures.verdicts import NO_EDITS, Ruling
from offkey.model import Annotation, Edits
from offkey.model.schemes.spans import joins_concepts
from offkey.model.schemes.structures import is_bare
from offkey.offsets.overlaps import any_overlap


class SpanPolicy(ConceptPolicy):
    def __init__(self, chains: ChainPolicy) -> None:
        self._chains = chains

    def amend(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        # A string that is not in the text has no place in a key.
        if not (ruling.key or ruling.corrected or any(each.anchors or joins_concepts(each) for each in ruling.run)):
            return NO_EDITS
        return self._chains.amend(ruling, key) if ruling.scope == REGROUPING else super().amend(ruling, key)

    def displaced(self, annotation: Annotation, key: Sequence[Annotation], cause: Ruling) -> Annotation | None:
        """An argument is corrected, so that the key does not end up with both forms of it."""
        if cause.corrected or cause.scope == REGROUPING:
            return None
        kept = {end.fingerprint for each in cause.run for _, end in each.links}
        ends = (end for each in cause.key for _, end in each.links if end.fingerprint not in kept and not is_bare(end))
        overlapping = (end for end in ends if any_overlap(end.spans, annotation.spans))
        in_place = [each for each in key if each.spans and each.spans == annotation.spans]
        return next(overlapping, in_place[0] if len(in_place) == 1 else None)

    def counterpart(self, annotation: Annotation, key: Sequence[Annotation]) -> Annotation | None:
        return self._chains.counterpart(annotation, key)
