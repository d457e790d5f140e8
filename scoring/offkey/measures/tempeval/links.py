"""One side's links under the aligned ids, and what they imply."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

from offkey.measures.closure.conflicts import Sifted, sift
from offkey.measures.closure.order import TimeLink
from offkey.measures.tempeval.alignment import Node
from offkey.measures.tempeval.graph import INVERSES, OfficialGraph
from offkey.model import Annotation
from offkey.model.schemes.timeml import LINK

Triple: TypeAlias = tuple[Hashable, str, Hashable]

LITERAL, INFERRED, UNVERIFIED = "literal", "inferred", "no"


class Links:
    def __init__(self, annotations: Sequence[Annotation], nodes: Mapping[Annotation, Node]) -> None:
        self.twins: dict[Triple, list[Annotation]] = {}
        self.distinct: list[TimeLink] = []
        """In file order, each turned so that its lower id comes first."""
        self.as_written: list[TimeLink] = []
        """The distinct ones with a known relation, the way round that the file has them."""
        self.dropped: list[Annotation] = []
        self._implied: tuple[dict[Triple, bool], ...] = ({}, {})
        for annotation in annotations:
            if annotation.label == LINK:
                self._add(annotation, nodes)

    def _add(self, annotation: Annotation, nodes: Mapping[Annotation, Node]) -> None:
        fields = dict(annotation.fields)
        source, written, target = fields.get("source"), str(fields.get("relType")), fields.get("target")
        if not (isinstance(source, Annotation) and isinstance(target, Annotation) and {source, target} <= nodes.keys()):
            self.dropped.append(annotation)
            return
        first, relation, second = nodes[source], written, nodes[target]
        if relation in ("DURING", "DURING_INV") or (relation == "IDENTITY" and first.is_time >= second.is_time):
            relation = "SIMULTANEOUS"
        link = TimeLink(first, relation, second, annotation)
        link = inverse(link) if second < first else link
        twins = self.twins.setdefault(link[:3], [])
        if not twins:
            self.distinct.append(link)
            if relation in INVERSES:
                self.as_written.append(TimeLink(first, written, second, annotation, (source, target)))
        twins.append(annotation)

    @cached_property
    def official(self) -> OfficialGraph:
        return OfficialGraph(self.distinct)

    @cached_property
    def sifted(self) -> Sifted:
        """In the sound closure, a link that contradicts earlier ones still counts, but nothing is inferred from it."""
        return sift(self.as_written)

    def consistent(self, but: Collection[Annotation]) -> list[TimeLink]:
        """As written, less those that contradict earlier ones."""
        barred = {link.annotation for link in self.sifted.contradicting}.difference(but)
        return [link for link in self.as_written if link.annotation not in barred]

    def reduced(self, is_sound: bool) -> list[TimeLink]:
        """All but the links that those before them imply."""
        if is_sound:
            redundant = {link.annotation for link in self.sifted.redundant}
            return [link for link in self.distinct if link.annotation not in redundant]
        return [link for link, is_spare in zip(self.distinct, self.official.redundant, strict=True) if not is_spare]

    def verdict(self, link: TimeLink, is_sound: bool) -> str:
        """On a link of the other side."""
        first, relation, second, _, _ = link
        if link[:3] in self.twins or (second, INVERSES.get(relation), first) in self.twins:
            return LITERAL
        return INFERRED if self.implies(link, is_sound) else UNVERIFIED

    def implies(self, link: TimeLink, is_sound: bool) -> bool:
        known, triple = self._implied[is_sound], link[:3]
        if (is_implied := known.get(triple)) is None:
            graph = self.sifted.order if is_sound else self.official
            is_implied = known[triple] = link.relation in INVERSES and graph.implies(link)
        return is_implied


def inverse(link: TimeLink) -> TimeLink:
    """A relation that has no inverse is left as it is."""
    return TimeLink(link.second, INVERSES[link.relation], link.first, *link[3:]) if link.relation in INVERSES else link
