"""How a campaign's annotations are put into words and drawn. The default suits spans, properties and links."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from offkey.model.annotation import Annotation, Span

if TYPE_CHECKING:
    from offkey.model.judgment import Judgment
    from offkey.model.scoring import ScoredRun


class Term(NamedTuple):
    """One part of a statement."""

    slot: str
    """Two statements are compared term by term, under this name. That of a field is the field's own."""
    said: tuple[str | Annotation, ...]
    style: Literal["name", "words", "value", "gloss", "detail"]
    """A name is never withheld or cut short. Words are quoted, and a value is not. A gloss is quoted, and never
    compared. A detail is left out where room is short, and where key and run are not found to differ in it."""
    lead: str = " "
    withheld: str = ""
    """What stands for it where no text may be shown, if anything can."""


class Relation(NamedTuple):
    """An annotation that says how one thing stands to another. Each part is named by its field."""

    source: str
    kind: str
    """Empty if the label is all that says what kind it is."""
    target: str


class Arrow(NamedTuple):
    label: str
    source: Span
    target: Span


class Notation:
    supporting_roles: Mapping[str, Literal["box", "wash"]] = {}
    """Spans in these roles back an annotation up. They are drawn in this way, and only while it is selected."""
    inverses: Mapping[str, str] = {}
    """For each kind of relation, the one that says the same with the ends exchanged."""
    heading_labels: Container[str] = ()
    """Of annotations that stand for their whole document, so that how far a link to one reaches means nothing."""

    def relation(self, annotation: Annotation) -> Relation | None:
        if annotation.spans:
            return None
        ends = [name for name, _ in annotation.links]
        if len(set(ends)) != 2 or len(ends) != 2:
            return None
        kinds = (name for name in annotation.properties if name.lower().endswith("type"))
        return Relation(ends[0], next(kinds, ""), ends[1])

    def kind(self, annotation: Annotation) -> str:
        """What to filter and group by: a relation's type, or else the label."""
        relation = self.relation(annotation)
        return (relation and annotation.properties.get(relation.kind)) or annotation.label

    def kinds(self, judgment: Judgment) -> tuple[str | None, str | None]:
        """The key's and the run's, with the run's link read in the direction of the key's."""
        key, run = (side[0] if side else None for side in (judgment.key, judgment.run))
        if key and run and self.is_turned(key, run):
            return self.kind(key), self.inverses[self.kind(run)]
        return self.kind(key) if key else None, self.kind(run) if run else None

    def is_turned(self, key: Annotation, run: Annotation) -> bool:
        """Whether the run's link joins the same two the other way round, and has an inverse to read it by."""
        ours, theirs = self.ends(key), self.ends(run)
        if not (ours and theirs and self.kind(run) in self.inverses):
            return False
        return _meet(ours[0], theirs[1]) and _meet(ours[1], theirs[0]) and not _meet(ours[0], theirs[0])

    def ends(self, annotation: Annotation) -> tuple[Annotation, Annotation] | None:
        if relation := self.relation(annotation):
            source, target = annotation.get(relation.source), annotation.get(relation.target)
            if isinstance(source, Annotation) and isinstance(target, Annotation):
                return source, target
        return None

    def extent(self, annotation: Annotation, text: str | None) -> Sequence[Span]:
        """What to highlight and quote."""
        return annotation.anchors

    def tag(self, annotation: Annotation, span: Span, run: ScoredRun) -> str:
        """What to write under a highlight."""
        return annotation.label if span.role == annotation.anchors[0].role else span.role

    def has_highlight(self, annotation: Annotation) -> bool:
        """A relation has no words of its own, and is drawn only as arrows."""
        return bool(annotation.spans) or len(annotation.ends) < 2

    def arrows(self, annotation: Annotation, run: ScoredRun) -> Iterator[Arrow]:
        if ends := self.ends(annotation):
            if ends[0].anchors and ends[1].anchors:
                yield Arrow(self.kind(annotation), ends[0].anchors[0], ends[1].anchors[0])
        elif not self.has_highlight(annotation):
            first, *others = annotation.ends
            yield from (Arrow(annotation.label, first.spans[0], other.spans[0]) for other in others)
        elif annotation.anchors:
            for name, target in annotation.links:
                if target.anchors and target.document == annotation.document:
                    yield Arrow(name, annotation.anchors[0], target.anchors[0])

    def terms(self, held: Sequence[Annotation], run: ScoredRun) -> list[Term]:
        """Of one side's annotations in a judgment. The first usually stands for them."""
        first = held[0]
        if relation := self.relation(first):
            return [
                Term(relation.source, first.values(relation.source), "words", ""),
                Term(relation.kind or "label", (self.kind(first),), "name"),
                Term(relation.target, first.values(relation.target), "words"),
                *self.details(first, but=relation),
            ]
        words = [Term("words", (first,), "words")] if first.spans or first.text else []
        return [Term("label", (first.label,), "name", ""), *words, *self.details(first)]

    def details(self, annotation: Annotation, but: Sequence[str] = ()) -> list[Term]:
        names = dict.fromkeys(name for name, value in annotation.fields if value is not None and name not in but)
        return [Term(name, annotation.values(name), "detail", f", {name}: ") for name in names]


def _meet(one: Annotation, other: Annotation) -> bool:
    return any(ours.start < theirs.end and theirs.start < ours.end for ours in one.anchors for theirs in other.anchors)
