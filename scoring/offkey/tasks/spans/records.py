"""Documents as records that hold their text and spans: the JSON of spaCy, Prodigy, doccano and Label Studio."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeGuard

from offkey.files.workbook import cell_text
from offkey.model import Annotation, Document
from offkey.model.wording import counted
from offkey.tasks.spans.content import CONCEPT, Content
from offkey.tasks.spans.tags import UNNAMED

_SPAN_LISTS = ("ents", "entities", "spans", "label", "labels")
_IDS = ("id", "doc_id", "document_id", "document", "filename")
_NAMES = {
    "start": ("start", "start_offset", "start_char"),
    "end": ("end", "end_offset", "end_char"),
    "label": ("label", "labels", "type", "entity_group"),
    "confidence": ("score", "confidence"),
}


def is_record(value: object) -> bool:
    """As opposed to a single span."""
    if isinstance(value, Mapping):
        return not any(name in value for name in _NAMES["start"]) and any(
            name in value for name in ("text", "data", *_SPAN_LISTS[:3])
        )
    return is_list(value) and len(value) == 2 and isinstance(value[0], str) and isinstance(value[1], Mapping)


def read_records(content: Content, values: Iterable[tuple[int, Any]], file: str, is_key: bool) -> None:
    """Records with no id, or only their number, are named d1, d2 and so on."""
    numbered = []
    for place, (line, value) in enumerate(values, len(content.records) + 1):
        if is_record(value):
            numbered.append((place, line, value if isinstance(value, Mapping) else {"text": value[0], **value[1]}))
        elif value is not None:
            content.skip("This is not a record of spaCy, Prodigy, doccano or Label Studio.", file, line)
    only_count = all(_id(record) in (None, str(place)) for place, _, record in numbered)
    # In an export that has both, a task that lacks one side must not borrow the other.
    sides = ("annotations", "predictions") if is_key else ("predictions", "annotations")
    side = next((side for side in sides if any(_attempts(record, side) for _, _, record in numbered)), sides[0])
    declined = []
    for place, line, record in numbered:
        own_id = _id(record)
        name = f"d{place}" if only_count or own_id is None else own_id
        if name in content.units:
            content.warn(f"An earlier record is also called {name}, so this one is {name} #{place}.", file, line)
            name = f"{name} #{place}"
        content.open_document(name, file, line)
        content.records[name] = own_id
        if (text := _text(record)) is not None:
            content.texts[name] = Document(name, text, file)
        if record.get("answer", "accept") != "accept":
            content.declined.add(name)
            declined.append(line)
        else:
            for item in _spans(content, record, side, name):
                content.units[name] += annotations_of(content, item, name, file, line)
    if declined:
        content.note(f"The answer is not “accept” in {counted(len(declined), 'record')}: left out.", file, declined[0])


def annotations_of(content: Content, item: Any, document: str, file: str, line: int) -> Iterator[Annotation]:
    """One span, as `[start, end, label]` or with named parts. Label Studio's may have several labels."""
    if is_list(item):
        item = dict(zip(("start", "end", "label", "text", "confidence"), item, strict=False))
    if not isinstance(item, Mapping):
        content.skip("A span is neither (start, end, label) nor a mapping with those names.", file, line, document)
        return
    start, end, label, score = (next((item[n] for n in names if n in item), None) for names in _NAMES.values())
    if span := content.span(cell_text(start), cell_text(end), file, line, document):
        text = item["text"] if isinstance(item.get("text"), str) else None
        concept = cell_text(item.get(CONCEPT) or item.get("kb_id"))
        fields = ((CONCEPT, concept),) if concept else ()
        confidence = None if score is None else content.confidence(cell_text(score), file, line, document)
        for each in (label if is_list(label) else [label]) or [None]:
            name = cell_text(each).strip() or UNNAMED
            yield Annotation(document, name, (span,), fields, "", file, line, None, text, confidence)


def is_list(value: object) -> TypeGuard[Sequence[Any]]:
    return isinstance(value, list | tuple)


def _part(record: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    return part if isinstance(part := record.get(name), Mapping) else {}


def _id(record: Mapping[str, Any]) -> str | None:
    """An id that came with the data beats the one that the tool gave it."""
    holders = (_part(record, "meta"), _part(record, "data"), record)
    ids = (holder.get(name) for holder in holders for name in (*_IDS[1:], _IDS[0]))
    return next((str(each) for each in ids if isinstance(each, str | int) and each != ""), None)


def _text(record: Mapping[str, Any]) -> str | None:
    candidates = (record.get("text"), _part(record, "data").get("text"), record.get("data"))
    return next((text for text in candidates if isinstance(text, str)), None)


def _attempts(record: Mapping[str, Any], side: str) -> list[Sequence[Any]]:
    """The results of each of Label Studio's annotations or predictions."""
    given = record.get(side)
    attempts = [each for each in given if isinstance(each, Mapping)] if is_list(given) else []
    return [each["result"] for each in attempts if is_list(each.get("result")) and not each.get("was_cancelled")]


def _spans(content: Content, record: Mapping[str, Any], side: str, name: str) -> Sequence[Any]:
    file, line = content.places[name]
    if attempts := _attempts(record, side):
        if attempts[1:]:
            content.warn(f"The task has {len(attempts)} {side}. Only the first is read.", file, line, name)
        results = [each for each in attempts[0] if isinstance(each, Mapping) and each.get("type") == "labels"]
        return [{"score": each.get("score"), **_part(each, "value")} for each in results]
    lists = [record[field] for field in _SPAN_LISTS if record.get(field)]
    if lists and isinstance(lists[0], Mapping):
        return [span for group in lists[0].values() if is_list(group) for span in group]
    if lists and not is_list(lists[0]):
        content.skip("The record's spans are not a list.", file, line, name)
        return []
    return lists[0] if lists else []
