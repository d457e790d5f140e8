"""A tool's own record, with the gold in place of everyone's work."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from offkey.formats.records.read import Record
from offkey.model import Annotation

_PERSONAL = frozenset(
    [
        "annotations",
        "completions",
        "drafts",
        "predictions",
        "versions",
        "sessions",
        "_annotator_id",
        "_session_id",
        "_timestamp",
        "annotator",
        "annotation_id",
        "annotation_approver",
        "updated_by",
        "comment_authors",
        "agreement",
        "lead_time",
        "total_annotations",
        "cancelled_annotations",
        "total_predictions",
        "relations",
        "Comments",
        "comments",
    ]
)
_OF_ONE_PERSON = ("user", "origin", "source", "created_at", "updated_at")


class Original(NamedTuple):
    record: Record
    member: str
    like: Any
    """One of the file's spans."""


def with_gold(original: Original, annotations: Sequence[Annotation]) -> dict[str, Any]:
    from offkey.formats.records.write import ItemMaker

    record = {name: value for name, value in original.record.items() if name not in _PERSONAL}
    like, maker = original.like, ItemMaker({**record, "spans": []} if original.member == "spans" else record, ())
    if isinstance(like, Mapping):
        like = {name: value for name, value in like.items() if name not in _OF_ONE_PERSON}
    items = [maker.modelled(like, [each]) for each in annotations if len(each.spans) == 1]
    if isinstance(like, Mapping) and "value" in like:
        return {**record, "annotations": [{"result": items, "ground_truth": True}]}
    holder, _, group = original.member.partition(".")
    return {**record, holder: {group: items} if group else items}
