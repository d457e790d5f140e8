"""The annotations that one is composed of."""

from offkey.model import Annotation


def parts_of(annotation: Annotation) -> list[Annotation]:
    """It and all that it links to, at any depth, parts before wholes."""
    return list(_gather(annotation, {}))


def _gather(annotation: Annotation, found: dict[Annotation, None]) -> dict[Annotation, None]:
    for _, part in annotation.links:
        if part not in found:
            _gather(part, found)
    found[annotation] = None
    return found
