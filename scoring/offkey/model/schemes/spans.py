"""What plain spans may carry: a concept id, and relations between concepts."""

import re

from offkey.model.annotation import Annotation

CONCEPT = "concept"
ARGUMENTS = ("from", "to")
"""The fields of a relation, which join concepts and so have no spans."""

UNDIRECTED = frozenset(
    [
        "Association",
        "Positive_Correlation",
        "Negative_Correlation",
        "Bind",
        "Comparison",
        "Conversion",
        "Cotreatment",
        "Drug_Interaction",
    ]
)
"""BioRED's relations, whose two concepts come in either order."""

USUAL_PREFIX = "MESH:"
"""An id with no prefix is taken to have this one."""
NO_CONCEPT = ("", "-1", "-")

STRING = "string"
"""The one field of what a model named that has no place in the text."""
UNNAMED = "span"
"""The label of a span that has none."""


_VARIANT = re.compile(r"(?:^|[:;,])\s*[a-z]?\|(?:SUB|DEL|INS|INDEL|DELINS|DUP|FS|Allele)\|", re.IGNORECASE)


def ids_in(cell: str) -> list[str]:
    """A bar parts ids, but a variant's own id has bars in it, as tmVar writes it: `c|DEL|12|`."""
    return [cell] if "|" in cell and _VARIANT.search(cell) else cell.split("|")


def joins_concepts(annotation: Annotation) -> bool:
    source, target = ARGUMENTS
    return not annotation.spans and isinstance(annotation.get(source), str) and isinstance(annotation.get(target), str)
