"""Verdicts on spans and on all that is built on them."""

from collections.abc import Sequence

from offkey.measures.coreference.judge import REGROUPING
from offkey.measures.coreference.regrouping import ChainPolicy
from offkey.measures.spans.concepts import ConceptPolicy
from offkey.measures.verdicts import NO_EDITS, Ruling
from offkey.model import Annotation, Edits
from offkey.model.grounding import is_unplaced


class SpanPolicy(ConceptPolicy):
    def __init__(self, chains: ChainPolicy) -> None:
        self._chains = chains

    def amend(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        if not ruling.key and not ruling.corrected and ruling.run and is_unplaced(ruling.run[0]):
            return NO_EDITS
        return self._chains.amend(ruling, key) if ruling.scope == REGROUPING else super().amend(ruling, key)

    def counterpart(self, annotation: Annotation, key: Sequence[Annotation]) -> Annotation | None:
        return self._chains.counterpart(annotation, key)
