"""What plain spans may carry: a concept id, and relations between concepts."""

from offkey.model.annotation import Annotation

CONCEPT = "concept"
ARGUMENTS = ("from", "to")
"""The fields of a relation, which join concepts and so have no spans."""

USUAL_PREFIX = "MESH:"
"""An id with no prefix is taken to have this one."""
NO_CONCEPT = ("", "-1", "-")

UNNAMED = "span"
"""The label of a span that has none."""


def joins_concepts(annotation: Annotation) -> bool:
    return not annotation.spans and all(isinstance(annotation.get(name), str) for name in ARGUMENTS)
