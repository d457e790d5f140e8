"""Documents as records that hold their text and spans: the JSON of spaCy, Prodigy, doccano and Label Studio."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias, TypeGuard

from offkey.files.workbook import cell_text
from offkey.model import Annotation, Document, OffkeyError
from offkey.model.wording import counted, listed
from offkey.tasks.spans.content import CONCEPT, Content
from offkey.tasks.spans.tags import UNNAMED

Record: TypeAlias = Mapping[str, Any]

SPAN_LISTS = ("ents", "entities", "spans", "label", "labels")
STUDIO_LISTS = ("annotations", "predictions")
NAMES = {
    "start": ("start", "start_offset", "start_char"),
    "end": ("end", "end_offset", "end_char"),
    "label": ("label", "labels", "type", "entity_group"),
    "confidence": ("score", "confidence"),
}

_IDS = ("id", "doc_id", "document_id", "document", "filename")
_OF_A_KEY = re.compile(r"(?i)gold|true|truth|ref|expected|target|annotations")
_OF_A_RUN = re.compile(r"(?i)pred|system|model|output|hyp")
_USUAL_GROUP = "spans.sc"
_COUNTED_BY_A_BROWSER = ("label", "labels", "entities", *STUDIO_LISTS)
_NO_LABELS = ("textarea", "rating", "number", "datetime")


def is_record(value: object) -> bool:
    """As opposed to a single span."""
    if isinstance(value, Mapping):
        has_list = any(is_list(value.get(name)) for name in SPAN_LISTS)
        has_part = any(name in value for name in ("text", "data", *SPAN_LISTS[:3]))
        return not _is_named_span(value) and (has_part or has_list)
    return is_list(value) and len(value) == 2 and isinstance(value[0], str) and isinstance(value[1], Mapping)


def read_records(content: Content, values: Iterable[tuple[int, Any]], file: str, wanted: Sequence[str] = ()) -> None:
    """Records with no id, or only their number, are named d1, d2 and so on. `wanted` names the members to read."""
    numbered, first = [], len(content.records) + 1
    for place, (line, value) in enumerate(values, first):
        if is_record(value):
            numbered.append((place, line, value if isinstance(value, Mapping) else {"text": value[0], **value[1]}))
        elif value is not None:
            content.skip("This is not a record of spaCy, Prodigy, doccano or Label Studio.", file, line)
    only_count = all(_id(record) in (None, str(place)) for place, _, record in numbered)
    content.members = content.members or _choose_members(content, [record for *_, record in numbered], file, wanted)
    content.may_count_utf16 = any(member in _COUNTED_BY_A_BROWSER for member in content.members)
    declined, rejected = [], []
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
        if not is_accepted(record):
            content.declined.add(name)
            declined.append(line)
            continue
        for item in (item for member in content.members for item in _spans(content, record, member, name)):
            if is_accepted(item):
                content.units[name] += annotations_of(content, item, name, file, line)
            else:
                rejected.append(line)
    for lines, noun in ((declined, "record"), (rejected, "span")):
        if lines:
            content.note(f"The answer is not “accept” in {counted(len(lines), noun)}: left out.", file, lines[0])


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


def is_accepted(item: object) -> bool:
    """In Prodigy a record may have an answer, and so may each of its spans."""
    return not isinstance(item, Mapping) or item.get("answer", "accept") == "accept"


def member_of(record: Record, member: str) -> Any:
    """`spans.sc` is one of spaCy's span groups."""
    holder, _, group = member.partition(".")
    return record.get(member) if member in record or not group else _part(record, holder).get(group)


def attempts_of(record: Record, member: str) -> list[Any]:
    """The results of each of Label Studio's annotations or predictions."""
    given = record.get(member)
    attempts = [each for each in given if isinstance(each, Mapping)] if is_list(given) else []
    return [each["result"] for each in attempts if is_list(each.get("result")) and not each.get("was_cancelled")]


def marked_results(results: Sequence[Any]) -> list[Record]:
    """Those that mark a stretch of text. One with a labelled region's id only says more about that region."""
    placed = [each for each in results if isinstance(each, Mapping) and "start" in _part(each, "value")]
    labelled = {str(each["id"]) for each in placed if "id" in each and str(each.get("type")).endswith("labels")}
    return [
        each
        for each in placed
        if str(each.get("type")).endswith("labels")
        or (each.get("type") not in _NO_LABELS and str(each.get("id")) not in labelled)
    ]


def result_span(result: Record) -> dict[str, Any]:
    """A taxonomy gives each label as the path to it."""
    value = _part(result, "value")
    labels = value.get(str(result.get("type")), value.get("labels"))
    paths = ["/".join(map(str, each)) if is_list(each) else each for each in labels] if is_list(labels) else labels
    return {"score": result.get("score"), **value, "label": paths}


def _choose_members(content: Content, records: Sequence[Record], file: str, wanted: Sequence[str]) -> list[str]:
    """One choice for the whole file, so that a record with nothing in one member does not borrow from another."""
    held = list(dict.fromkeys(member for record in records for member in _members_with_spans(record)))
    flag = "--key-layer" if content.is_key else "--layer"
    if wanted:
        named = [f"spans.{name}" if f"spans.{name}" in held else name for name in wanted]
        if unknown := [name for name in named if all(member_of(record, name) is None for record in records)]:
            raise OffkeyError(f"{flag} names {listed(unknown)}, but the spans are in {listed(held) or 'none'}.", file)
        return named
    own, others = (_OF_A_KEY, _OF_A_RUN) if content.is_key else (_OF_A_RUN, _OF_A_KEY)
    # A model that found nothing at all must not be given the gold spans that stand beside its own.
    held += [name for name in _empty_members(records) if own.search(name) and name not in (*held, *STUDIO_LISTS)]
    usual = [*SPAN_LISTS[:2], _USUAL_GROUP, *SPAN_LISTS[2:]]

    def rank(member: str) -> tuple[bool, bool, int]:
        return (
            not own.search(member),
            bool(others.search(member)),
            usual.index(member) if member in usual else len(usual),
        )

    chosen = sorted(held, key=rank)[:1]
    rest = [f"“{member}”" for member in held if member not in chosen]
    if rest and not {*STUDIO_LISTS} >= {*held}:
        content.warn(f"The spans in “{chosen[0]}” are read, and not those in {listed(rest)}. {flag} chooses.", file)
    return chosen


def _members_with_spans(record: Record) -> Iterator[str]:
    for name, value in record.items():
        if name == "spans" and isinstance(value, Mapping):
            yield from (f"spans.{group}" for group, spans in value.items() if spans)
        elif name in ("label", "labels") and (not is_list(value) or all(isinstance(each, str) for each in value)):
            continue  # The class of the whole document.
        elif value and (name in SPAN_LISTS or attempts_of(record, name) or _is_list_of_spans(name, value)):
            yield str(name)


def _empty_members(records: Sequence[Record]) -> Iterable[str]:
    return dict.fromkeys(str(name) for record in records for name, value in record.items() if value == [])


def _is_list_of_spans(name: str, value: object) -> bool:
    first = value[0] if is_list(value) and "token" not in str(name) else None
    if is_list(first):
        return len(first) >= 3 and isinstance(first[0], int) and isinstance(first[1], int) and isinstance(first[2], str)
    return isinstance(first, Mapping) and _is_named_span(first) and any(each in first for each in NAMES["label"])


def _spans(content: Content, record: Record, member: str, name: str) -> Sequence[Any]:
    file, line = content.places[name]
    if attempts := attempts_of(record, member):
        if attempts[1:]:
            content.warn(f"The task has {len(attempts)} {member}. Only the first is read.", file, line, name)
        results = marked_results(attempts[0])
        if kind := next((each.get("type") for each in results if "startOffset" in each["value"]), None):
            marked = "paragraphs" if kind == "paragraphlabels" else "HTML"
            message = f"Its spans are marked in {marked}, so their offsets are not in one text. Label the plain text."
            raise OffkeyError(message, file, line)
        return list(map(result_span, results))
    spans = member_of(record, member)
    if spans and not is_list(spans):
        content.skip("The record's spans are not a list.", file, line, name)
    is_cancelled = is_list(spans) and member in STUDIO_LISTS and not any(map(_is_named_span, spans))
    return spans if is_list(spans) and not is_cancelled else ()


def _part(record: Record, name: str) -> Record:
    return part if isinstance(part := record.get(name), Mapping) else {}


def _id(record: Record) -> str | None:
    """An id that came with the data beats the one that the tool gave it."""
    holders = (_part(record, "meta"), _part(record, "data"), record)
    ids = (holder.get(name) for holder in holders for name in (*_IDS[1:], _IDS[0]))
    return next((str(each) for each in ids if isinstance(each, str | int) and each != ""), None)


def _text(record: Record) -> str | None:
    candidates = (record.get("text"), _part(record, "data").get("text"), record.get("data"))
    return next((text for text in candidates if isinstance(text, str)), None)


def _is_named_span(value: object) -> bool:
    return isinstance(value, Mapping) and any(name in value for name in NAMES["start"])
