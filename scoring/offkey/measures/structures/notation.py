"""An event reads and is drawn by its trigger, an attribute or a concept link by its target, a chain by its mentions."""

from collections.abc import Iterator, Sequence

from offkey.model import Annotation, Layer, ScoredRun, Span
from offkey.model.grounding import findings_of, is_unplaced
from offkey.model.notation import Arrow, Notation, Relation, Term
from offkey.model.schemes.spans import CONCEPT
from offkey.model.schemes.structures import (
    MENTION,
    TARGET,
    TRIGGER,
    VALUE,
    arguments_of,
    layer_of,
    place_of,
    plain_role,
    subject_of,
)


class StructureNotation(Notation):
    def relation(self, annotation: Annotation) -> Relation | None:
        return super().relation(annotation) if layer_of(annotation) is Layer.RELATIONS else None

    def extent(self, annotation: Annotation, text: str | None) -> Sequence[Span]:
        return place_of(annotation)

    def has_highlight(self, annotation: Annotation) -> bool:
        return layer_of(annotation) is not Layer.RELATIONS or super().has_highlight(annotation)

    def tag(self, annotation: Annotation, span: Span, run: ScoredRun) -> str:
        layer = layer_of(annotation)
        if layer is Layer.ATTRIBUTES and annotation.get(VALUE):
            return f"{annotation.label}: {annotation.get(VALUE)}"
        if annotation.fields and [*run.measure.layers] == [Layer.LINKS] and (concept := annotation.get(CONCEPT)):
            return str(concept)
        if findings := findings_of(annotation):
            return f"{annotation.label} ({', '.join(findings)})"
        return super().tag(annotation, span, run) if layer is Layer.SPANS else annotation.label

    def arrows(self, annotation: Annotation, run: ScoredRun) -> Iterator[Arrow]:
        layer = layer_of(annotation)
        if layer is Layer.EVENTS:
            yield from (
                Arrow(role, place_of(annotation)[0], place_of(each)[0]) for role, each in arguments_of(annotation)
            )
        elif (ends := self.ends(annotation)) and all(map(place_of, ends)):
            yield Arrow(self.kind(annotation), *(place_of(each)[0] for each in ends))
        elif layer in (Layer.SPANS, Layer.RELATIONS):
            yield from super().arrows(annotation, run)

    def terms(self, held: Sequence[Annotation], run: ScoredRun) -> list[Term]:
        first = held[0]
        label, subject = Term("label", (first.label,), "name", ""), (subject_of(first),)
        match layer_of(first):
            case Layer.EVENTS:
                roles: dict[str, list[Annotation]] = {}
                for role, each in arguments_of(first):
                    roles.setdefault(plain_role(role), []).append(each)
                details = (Term(role, tuple(own), "detail", f", {role}: ") for role, own in roles.items())
                return [label, Term(TRIGGER, subject, "words"), *details]
            case Layer.ATTRIBUTES:
                return [label, Term(VALUE, first.values(VALUE), "value", ": "), Term(TARGET, subject, "words", " of ")]
            case Layer.LINKS:
                return [Term(TARGET, subject, "words", ""), Term(CONCEPT, first.values(CONCEPT), "value", " is ")]
            case Layer.CHAINS:
                return [Term(MENTION, tuple(each for _, each in first.links), "words", "")]
        if is_unplaced(first):
            return [label, Term("words", (first,), "words")]
        if first.label == MENTION and first.spans:
            return [Term("words", (first,), "words", "")]
        return super().terms(held, run)
