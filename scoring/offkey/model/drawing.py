"""How a campaign's annotations are drawn in the text."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from offkey.model.annotation import Annotation, Span


def _label_or_role(annotation: Annotation, span: Span) -> str:
    return annotation.label if span.role == annotation.anchors[0].role else span.role


class Drawing(NamedTuple):
    label: Callable[[Annotation, Span], str] = _label_or_role
    """What to write under a highlight."""
    supporting_roles: Mapping[str, Literal["box", "wash"]] = {}
    """Spans in these roles back an annotation up. They are drawn in this way, and only while it is selected."""


PLAIN_DRAWING = Drawing()
