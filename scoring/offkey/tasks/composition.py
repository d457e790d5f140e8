"""The annotations that one is composed of."""

from offkey.model import Annotation


def parts_of(annotation: Annotation) -> list[Annotation]:
    """It and all that it links to, at any depth, parts before wholes."""
    found: dict[Annotation, None] = {}

    def visit(each: Annotation) -> None:
        for _, part in each.links:
            if part not in found:
                visit(part)
        found[each] = None

    visit(annotation)
    return list(found)
