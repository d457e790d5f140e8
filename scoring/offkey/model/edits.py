"""Changing annotations, which are immutable and link to each other."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from offkey.model.annotation import Annotation


class Edits(NamedTuple):
    """Changes to one side, to be scored or written into a copy of its files.

    Links in new annotations may point to the side's own annotations or to other new ones.
    """

    replaced: Mapping[Annotation, Annotation | None]
    """None removes it. Links to it follow its replacement, or are cleared."""
    added: Sequence[tuple[str, Annotation]] = ()
    """Each with its unit."""


def rewrite(
    annotations: Iterable[Annotation], change: Callable[[Annotation], Annotation | None]
) -> dict[Annotation, Annotation | None]:
    """What becomes of each annotation when `change` replaces or removes some, with links kept in step.

    A link that would close a cycle is cleared.
    """
    results: dict[Annotation, Annotation | None] = {}

    def result(original: Annotation) -> Annotation | None:
        if original not in results:
            results[original] = None
            changed = change(original)
            if changed is not None and changed.links:
                fields = tuple((n, result(v) if isinstance(v, Annotation) else v) for n, v in changed.fields)
                if fields != changed.fields:
                    changed = replace(changed, fields=fields)
            results[original] = changed
        return results[original]

    return {annotation: result(annotation) for annotation in annotations}
