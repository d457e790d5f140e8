"""Which parts of a side a corrected copy must write anew."""

from offkey.model import Annotation, Edits, Side


def edited_units(side: Side, edits: Edits) -> dict[str, list[Annotation]]:
    """Each unit that the edits touch, with what they add to it."""
    replaced = edits.replaced.keys()
    units: dict[str, list[Annotation]] = {unit: [] for unit, own in side.units.items() if not replaced.isdisjoint(own)}
    for unit, annotation in edits.added:
        units.setdefault(unit, []).append(annotation)
    return units
