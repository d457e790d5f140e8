"""One side's links under the aligned ids, and what they imply."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

from offkey.model import Annotation
from offkey.tasks.time_conflicts import Sifted, sift
from offkey.tasks.time_order import TimeLink, TimeOrder
from offkey.tasks.timeml.alignment import Node
from offkey.tasks.timeml.graph import INVERSES, OfficialGraph
from offkey.tasks.timeml.read import LINK

Triple: TypeAlias = tuple[Hashable, str, Hashable]

LITERAL, INFERRED, UNVERIFIED = "literal", "inferred", "no"


class Links:
    def __init__(self, annotations: Sequence[Annotation], nodes: Mapping[Annotation, Node]) -> None:
        self.twins: dict[Triple, list[Annotation]] = {}
        self.distinct: list[TimeLink] = []
        """In file order, each turned so that its lower id comes first."""
        self.as_written: list[TimeLink] = []
        """Those with a known relation, the way round that the file has them."""
        self.dropped: list[Annotation] = []
        for annotation in annotations:
            if annotation.label == LINK:
                self._add(annotation, nodes)

    def _add(self, annotation: Annotation, nodes: Mapping[Annotation, Node]) -> None:
        source, written, target = (annotation.get(name) for name in ("source", "relType", "target"))
        if not (isinstance(source, Annotation) and isinstance(target, Annotation) and {source, target} <= nodes.keys()):
            self.dropped.append(annotation)
            return
        first, relation, second = nodes[source], str(written), nodes[target]
        if relation in ("DURING", "DURING_INV") or (relation == "IDENTITY" and first.is_time >= second.is_time):
            relation = "SIMULTANEOUS"
        if relation in INVERSES:
            self.as_written.append(TimeLink(first, str(written), second, annotation, (source, target)))
        link = TimeLink(first, relation, second, annotation)
        link = inverse(link) if second < first else link
        if link[:3] not in self.twins:
            self.distinct.append(link)
        self.twins.setdefault(link[:3], []).append(annotation)

    @cached_property
    def official(self) -> OfficialGraph:
        return OfficialGraph(self.distinct)

    @cached_property
    def sifted(self) -> Sifted:
        return sift(link for link in self.distinct if link.relation in INVERSES)

    @cached_property
    def sound(self) -> TimeOrder:
        """A link that contradicts earlier ones still counts, but nothing is inferred from it."""
        return TimeOrder(self.sifted.kept)

    def consistent(self, but: Collection[Annotation]) -> list[TimeLink]:
        """As written, less those that contradict earlier ones."""
        barred = {annotation for link in self.sifted.contradicting for annotation in self.twins[link[:3]]}
        return [link for link in self.as_written if link.annotation not in barred or link.annotation in but]

    def reduced(self, is_sound: bool) -> list[TimeLink]:
        """All but the links that those before them imply."""
        if is_sound:
            redundant = set(self.sifted.redundant)
            return [link for link in self.distinct if link not in redundant]
        return [link for link, is_spare in zip(self.distinct, self.official.redundant, strict=True) if not is_spare]

    def verdict(self, link: TimeLink, is_sound: bool) -> str:
        """On a link of the other side."""
        if link[:3] in self.twins or inverse(link)[:3] in self.twins:
            return LITERAL
        return INFERRED if self.implies(link, is_sound) else UNVERIFIED

    def implies(self, link: TimeLink, is_sound: bool) -> bool:
        return link.relation in INVERSES and (self.sound if is_sound else self.official).implies(link)


def inverse(link: TimeLink) -> TimeLink:
    """A relation that has no inverse is left as it is."""
    return TimeLink(link.second, INVERSES[link.relation], link.first, *link[3:]) if link.relation in INVERSES else link
