"""Documents as records that hold their text and spans: the JSON of spaCy, Prodigy, doccano and Label Studio."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeGuard

from offkey.files.workbook import cell_text
from offkey.model import Annotation, Document
from offkey.model.wording import counted
from offkey.tasks.spans.content import CONCEPT, Content
from offkey.tasks.spans.tags import UNNAMED

SPAN_LISTS = ("ents", "entities", "spans", "label", "labels")
_IDS = ("id", "doc_id", "document_id", "document", "filename")
NAMES = {
    "start": ("start", "start_offset", "start_char"),
    "end": ("end", "end_offset", "end_char"),
    "label": ("label", "labels", "type", "entity_group"),
    "confidence": ("score", "confidence"),
}


def is_record(value: object) -> bool:
    """As opposed to a single span."""
    if isinstance(value, Mapping):
        has_list = any(is_list(value.get(name)) for name in SPAN_LISTS)
        has_part = any(name in value for name in ("text", "data", *SPAN_LISTS[:3]))
        return not _is_named_span(value) and (has_part or has_list)
    return is_list(value) and len(value) == 2 and isinstance(value[0], str) and isinstance(value[1], Mapping)


def read_records(content: Content, values: Iterable[tuple[int, Any]], file: str) -> None:
    """Records with no id, or only their number, are named d1, d2 and so on."""
    numbered, first = [], len(content.records) + 1
    for place, (line, value) in enumerate(values, first):
        if is_record(value):
            numbered.append((place, line, value if isinstance(value, Mapping) else {"text": value[0], **value[1]}))
        elif value is not None:
            content.skip("This is not a record of spaCy, Prodigy, doccano or Label Studio.", file, line)
    only_count = all(_id(record) in (None, str(place)) for place, _, record in numbered)
    side = studio_side([record for _, _, record in numbered], content.is_key)
    declined = []
    for place, line, record in numbered:
        own_id = _id(record)
        name = f"d{place}" if only_count or own_id is None else own_id
        if name in content.units:
            content.warn(f"An earlier record is also called {name}, so this one is {name} #{place}.", file, line)
            name = f"{name} #{place}"
        content.open_document(name, file, line)
        content.records[name], content.record_numbers[name] = own_id, place - first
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


def studio_side(records: Sequence[Mapping[str, Any]], is_key: bool) -> str:
    """Which of Label Studio's lists is read. In an export that has both, a task must not borrow the other side's."""
    sides = ("annotations", "predictions") if is_key else ("predictions", "annotations")
    return next((side for side in sides if any(attempts_of(record, side) for record in records)), sides[0])


def annotations_of(content: Content, item: Any, document: str, file: str, line: int) -> Iterator[Annotation]:
    """One span, as `[start, end, label]` or with named parts. Label Studio's may have several labels."""
    if is_list(item):
        item = dict(zip(("start", "end", "label", "text", "confidence"), item, strict=False))
    if not isinstance(item, Mapping):
        content.skip("A span is neither (start, end, label) nor a mapping with those names.", file, line, document)
        return
    start, end, label, score = (next((item[n] for n in names if n in item), None) for names in NAMES.values())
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


def attempts_of(record: Mapping[str, Any], side: str) -> list[Any]:
    """The results of each of Label Studio's annotations or predictions."""
    given = record.get(side)
    attempts = [each for each in given if isinstance(each, Mapping)] if is_list(given) else []
    return [each["result"] for each in attempts if is_list(each.get("result")) and not each.get("was_cancelled")]


def _spans(content: Content, record: Mapping[str, Any], side: str, name: str) -> Sequence[Any]:
    file, line = content.places[name]
    if attempts := attempts_of(record, side):
        if attempts[1:]:
            content.warn(f"The task has {len(attempts)} {side}. Only the first is read.", file, line, name)
        results = [each for each in attempts[0] if isinstance(each, Mapping) and each.get("type") == "labels"]
        return [{"score": each.get("score"), **_part(each, "value")} for each in results]
    lists = span_lists(record)
    if not all(map(is_list, lists)):
        content.skip("The record's spans are not a list.", file, line, name)
        return []
    return [span for spans in lists for span in spans]


def span_lists(record: Mapping[str, Any]) -> list[Any]:
    """The one that holds a record's spans or, for spaCy's span groups, each group's."""
    found = next((record[field] for field in SPAN_LISTS if record.get(field)), None)
    if isinstance(found, Mapping):
        return list(filter(is_list, found.values()))
    # Early versions of doccano list spans under the name that Label Studio has for its attempts.
    if found is None and is_list(given := record.get("annotations")) and any(map(_is_named_span, given)):
        return [given]
    return [] if found is None else [found]


def _is_named_span(value: object) -> bool:
    return isinstance(value, Mapping) and any(name in value for name in NAMES["start"])
