"""The relations of Prodigy, doccano and Label Studio, between the spans of one record."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from offkey.files.workbook import cell_text
from offkey.formats.format import Ledger
from offkey.model import Annotation
from offkey.model.schemes.structures import relation_fields

_UNNAMED = "relation"


def relations_of(
    items: Sequence[Any], spans: Sequence[tuple[Any, Annotation]], name: str, place: tuple[str, int], ledger: Ledger
) -> Iterator[Annotation]:
    """`spans` has each span with the item that it was read from."""
    by_id = {
        cell_text(item["id"]): each for item, each in reversed(spans) if isinstance(item, Mapping) and "id" in item
    }
    by_place = {
        (*map(str, each.spans[0][:2]), label): each for _, each in reversed(spans) for label in (each.label, "")
    }

    def end(item: Mapping[str, Any], by_name: str, by_span: str) -> Annotation | None:
        if isinstance(span := item.get(by_span), Mapping):
            return by_place.get(tuple(cell_text(span.get(part)) for part in ("start", "end", "label")))
        return by_id.get(cell_text(item.get(by_name)))

    for item in (each if isinstance(each, Mapping) else {} for each in items):
        source, target = end(item, "from_id", "head_span"), end(item, "to_id", "child_span")
        if not (source and target):
            ledger.skip_structure("A relation's ends are not both spans of its record.", *place, name)
            continue
        fields = relation_fields(*((target, source) if item.get("direction") == "left" else (source, target)))
        # Label Studio's `type` only says that it is a relation.
        labels = item["labels"] if isinstance(item.get("labels"), list) else [item.get("label") or item.get("type")]
        for label in labels or [None]:
            yield Annotation(name, cell_text(label).strip() or _UNNAMED, (), fields, "", *place)
