"""A relation reads as a sentence, and is drawn from name to name."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from offkey.formats.pplre.abstracts import Abstract
from offkey.model import Annotation, ScoredRun, Span
from offkey.model.notation import Arrow, Notation, Term
from offkey.model.schemes.pplre import ARGUMENTS, ELSEWHERE, LOCATION, PROTEIN, SENTENCE, cell, holds


class PplreNotation(Notation):
    def __init__(self, abstracts: Mapping[str, Abstract]) -> None:
        self._abstracts = abstracts

    def has_highlight(self, annotation: Annotation) -> bool:
        return len(annotation.spans) < 2

    def tag(self, annotation: Annotation, span: Span, run: ScoredRun) -> str:
        return annotation.label if holds(annotation) else f"not {annotation.label}"

    def arrows(self, annotation: Annotation, run: ScoredRun) -> Iterator[Arrow]:
        if self.has_highlight(annotation) or annotation.document not in self._abstracts:
            return
        names = ARGUMENTS[annotation.label]
        places = {name: self._abstracts[annotation.document].places(annotation, name) for name in names}
        for source, target in pairwise(names):
            if places[source] and places[target]:
                yield Arrow(_verb(annotation, target), places[source][0], places[target][0])

    def terms(self, held: Sequence[Annotation], run: ScoredRun) -> list[Term]:
        first, terms = held[0], list[Term]()
        for name in ARGUMENTS[first.label]:
            if terms:
                lead = ", which " if name == LOCATION and first.label == "OPL" else " "
                terms.append(Term(f"to {name}", (_verb(first, name),), "name", lead))
            terms.append(Term(name, (cell(first, name).strip('"“” '),), "words", " " if terms else ""))
        terms.append(Term(SENTENCE, (cell(first, SENTENCE),), "name", ", sentence "))
        return [*terms, Term(ELSEWHERE, first.values(ELSEWHERE), "value", ", with the ")]


def _verb(annotation: Annotation, argument: str) -> str:
    """A negative example denies its last step."""
    is_denied = not holds(annotation) and argument == ARGUMENTS[annotation.label][-1]
    if argument == PROTEIN:
        return "does not have" if is_denied else "has"
    return "is not in" if is_denied else "is in"
