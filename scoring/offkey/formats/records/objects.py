"""Other libraries' objects as plain data. They are known by what they have, so none of those libraries is imported."""

from collections.abc import Mapping
from typing import Any


def plain(item: Any) -> Any:
    """Named tuples keep their names, arrays become lists, and a spaCy Doc a record."""
    if type(item) is list and not (item and hasattr(item[0], "tolist")):
        return item
    if hasattr(item, "_asdict"):
        return item._asdict()
    if is_doc(item):
        groups = {name: list(map(_span, own)) for name, own in getattr(item, "spans", {}).items()}
        return {"text": item.text, "ents": list(map(_span, item.ents)), **({"spans": groups} if groups else {})}
    if isinstance(item, dict):
        return {name: plain(value) if hasattr(value, "tolist") else value for name, value in item.items()}
    if isinstance(item, list):
        return list(map(plain, item))
    return item.tolist() if hasattr(item, "tolist") else item


def is_doc(item: object) -> bool:
    return hasattr(item, "ents") and hasattr(item, "text")


def _span(span: Any) -> dict[str, Any]:
    return {"start": span.start_char, "end": span.end_char, "label": span.label_, "kb_id": getattr(span, "kb_id_", "")}


def tag_names_of(features: Any) -> dict[str, list[str]]:
    """By column, from a dataset's features or their JSON."""

    def part(holder: Any, name: str) -> Any:
        holder = holder[0] if isinstance(holder, list) and holder else holder
        return holder.get(name) if isinstance(holder, Mapping) else getattr(holder, name, None)

    columns = features.items() if isinstance(features, Mapping) else ()
    found = {column: part(part(own, "feature") or own, "names") for column, own in columns}
    return {column: list(map(str, names)) for column, names in found.items() if isinstance(names, list)}
