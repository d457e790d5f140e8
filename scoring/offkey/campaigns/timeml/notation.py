"""A link reads from its source to its target, wherever it is listed."""

from collections.abc import Sequence

from offkey.measures.tempeval.graph import INVERSES
from offkey.model import Annotation, ScoredRun
from offkey.model.notation import Notation, Relation, Term
from offkey.model.schemes.timeml import DCT, LINK

LINK_FIELDS = Relation("source", "relType", "target")


class TimeMLNotation(Notation):
    inverses = INVERSES
    heading_labels = (DCT,)

    def relation(self, annotation: Annotation) -> Relation | None:
        return LINK_FIELDS if annotation.label == LINK else None

    def has_highlight(self, annotation: Annotation) -> bool:
        return annotation.label != LINK

    def terms(self, held: Sequence[Annotation], run: ScoredRun) -> list[Term]:
        def is_creation_time(term: Term) -> bool:
            return term.slot in LINK_FIELDS and any(isinstance(to, Annotation) and to.label == DCT for to in term.said)

        terms = super().terms(held, run)
        return [term._replace(said=(DCT,), style="name") if is_creation_time(term) else term for term in terms]
