"""What the text view is asked to show."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from offkey.model import Annotation, Judgment, Span
from offkey_gui.panes.text.marks import Column


class Arc(NamedTuple):
    name: str
    source: Span
    target: Span


class Scene(NamedTuple):
    columns: Sequence[Column] = ()
    selected: Judgment | None = None
    related: frozenset[Annotation] = frozenset()
    is_listed: Callable[[Judgment], bool] = lambda judgment: True
    """Listed judgments get a lane and a label. The rest are only tinted and underlined, and take no room."""
    span_label: Callable[[Annotation, Span], str] = lambda annotation, span: annotation.label
    written_offset: Callable[[int], int] = lambda offset: offset
    supporting_roles: Mapping[str, str] = MappingProxyType({})


def arcs_of(annotation: Annotation) -> Iterator[Arc]:
    """From an entity to each thing it links to; for a relation, from its first end to the others."""
    if annotation.spans:
        for name, target in annotation.links:
            if target.anchors and target.document == annotation.document:
                yield Arc(name, annotation.spans[0], target.anchors[0])
    elif ends := annotation.ends:
        for end in ends[1:]:
            yield Arc("", ends[0].spans[0], end.spans[0])
