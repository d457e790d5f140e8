"""Documents as records that hold their text and spans: the JSON of spaCy, Prodigy, doccano and Label Studio."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import Any, TypeAlias, TypeGuard

from offkey.files.workbook import cell_text
from offkey.formats.conll.tags import is_tag
from offkey.formats.format import Entry, Ledger, Reader
from offkey.formats.records import REPLY_NAMES
from offkey.formats.records.relations import relations_of
from offkey.model import Annotation, Code, Document, Field, Layer, OffkeyError, Span
from offkey.model.grounding import Finding, grounding_fields
from offkey.model.schemes.spans import CONCEPT, UNNAMED
from offkey.model.wording import listed, shortened

Record: TypeAlias = Mapping[str, Any]

SPAN_LISTS = ("ents", "entities", "spans", "label", "labels", "extractions")
STUDIO_LISTS = ("annotations", "predictions", "completions")
NAMES = {
    "start": ("start", "start_offset", "start_char", "start_position", "start_pos"),
    "end": ("end", "end_offset", "end_char", "end_position", "end_pos"),
    "label": ("label", "labels", "type", "entity_group", "entity_type", "extraction_class", "entity"),
    "confidence": ("score", "confidence"),
}

_IDS = ("id", "doc_id", "document_id", "document", "filename")
_OF_A_KEY = re.compile(r"(?i)gold|true|truth|ref|expected|target|annotations|completions")
_OF_A_RUN = re.compile(r"(?i)pred|system|model|output|hyp")
_NAMED_FOR_SPANS = re.compile(r"(?i)spans|entities|pred|gold")
_OF_A_TEXT = re.compile(r"^(?!.*(?:_id|ids|sentiment|context|pred|output)).*(?:text|sent)")
_USUAL_GROUP = "spans.sc"
_SPANS_TRIED, _WORDS_TRIED = 20, 2_000
COUNTED_BY_A_BROWSER = ("label", "labels", "entities", *STUDIO_LISTS)
_NO_LABELS = ("textarea", "rating", "number", "datetime")
_ANNOTATORS = ("_annotator_id", "completed_by", "user", "annotator")
_WORDS = ("text", "entity_value", "extraction_text")
_READ_OF_A_RECORD = frozenset(["text", "data", "answer", "relations", "predicted_relations", *_IDS, *_ANNOTATORS])
_READ_OF_A_SPAN = frozenset(
    ["answer", "char_interval", *_WORDS, CONCEPT, "kb_id", *(name for own in NAMES.values() for name in own)]
)
_BOOKKEEPING = re.compile(
    r"_\w+|id|meta|tokens|sents|token_(start|end)|source|input_hash|[cC]omments|origin|(from|to)_name|"
    r"\w+_(at|by|count|authors)|total_\w+|(inner|unique|import|task)_id|file_upload|drafts|project|task|lead_time|"
    r"was_cancelled|ground_truth|prediction|parent_\w+|last_action|model_version|bulk_created|annotation_id|"
    r"index|word|\w+_index|alignment_status|result_count|agreement|cancelled_annotations|reviews"
)
"""What the tools write for themselves."""


def is_record(value: object) -> bool:
    """As opposed to a single span."""
    if isinstance(value, Mapping):
        has_list = any(is_list(value.get(name)) for name in SPAN_LISTS)
        has_part = any(name in value for name in ("text", "data", "annotation_id", *SPAN_LISTS[:3], *REPLY_NAMES))
        has_list |= any(is_list(own) and _NAMED_FOR_SPANS.search(str(name)) for name, own in value.items())
        return not _is_named_span(value) and (has_part or has_list)
    return is_list(value) and len(value) == 2 and isinstance(value[0], str) and isinstance(value[1], Mapping)


def is_of_no_document(item: Record) -> bool:
    """Whether it is a span as a model gives it for one text."""
    return item.keys() <= {*_READ_OF_A_SPAN, "word", "index"}


def as_record(value: Any) -> Record:
    return value if isinstance(value, Mapping) else {"text": value[0], **value[1]}


def read_record(record: Record, members: Sequence[str], name: str, place: tuple[str, int], ledger: Ledger) -> Entry:
    text = text_in(record)
    entry = Entry((), *place, None if text is None else Document(name, text, place[0]), id=pairing_id(record))
    if not is_accepted(record) or is_undone(record, members):
        ledger.unread["task that nobody did" if is_accepted(record) else "record that was not accepted"] += 1
        return entry._replace(is_declined=True)
    spans: list[tuple[Any, Annotation]] = []
    for item in (item for member in members for item in _spans(ledger, record, member, name, place)):
        if is_accepted(item):
            spans += [(item, each) for each in annotations_of(ledger, item, name, *place)]
        else:
            ledger.unread["span that was not accepted"] += 1
    annotations = [each for _, each in spans]
    if relations := _relations(record, members):
        annotations += relations_of(relations, spans, name, place, ledger)
    ledger.count(annotations, Layer.LINKS)
    return entry._replace(annotations=annotations)


def _relations(record: Record, members: Sequence[str]) -> list[Any]:
    """Those beside the gold spans are no run's."""
    results = (each for member in members for own in attempts_of(record, member)[:1] for each in own)
    found = [each for each in results if isinstance(each, Mapping) and each.get("type") == "relation"]
    own = record.get("predicted_relations" if any(map(_OF_A_RUN.search, members)) else "relations")
    return [*found, *filter(is_accepted, own if is_list(own) else ())]


def count_other_members(record: Record, members: Collection[str], ledger: Ledger) -> None:
    groups = {f"spans.{name}": own for name, own in _part(record, "spans").items()}
    text = text_in(record)
    holders = [name for each in (record, _part(record, "data")) for name, value in each.items() if value is text]
    read = {*_READ_OF_A_RECORD, *members, *holders, *(["spans"] if groups else [])}
    _count_rest({**record, **groups}, read, "member", ledger)
    _count_rest(_part(record, "data"), ("text", *holders, *_IDS), "data member", ledger)


def annotators_of(record: Record, members: Sequence[str]) -> Iterator[str]:
    lists = (own for member in members if is_list(own := member_of(record, member)))
    for holder in (record, *(each for own in lists for each in own[:1] if isinstance(each, Mapping))):
        yield from (person(holder[name]) for name in _ANNOTATORS if holder.get(name))


def person(who: object) -> str:
    return cell_text(who.get("email") or who.get("id") if isinstance(who, Mapping) else who)


def is_undone(record: Record, members: Sequence[str]) -> bool:
    """Whether it is a task of Label Studio's that everyone skipped, or that nobody reached."""
    own = [each for each in members if each in ("annotations", "completions") and is_list(record.get(each))]
    if own and _part(record, "data"):
        return not any(attempts_in(record, each) or any(map(_is_named_span, record[each])) for each in own)
    return record.get("annotation_id", True) in ("", None)


def _count_rest(holder: Record, read: Collection[str], noun: str, ledger: Ledger) -> None:
    for name, value in holder.items():
        if name not in read and not (value is None or (isinstance(value, str | list | dict) and not value)):
            (ledger.kept if _BOOKKEEPING.fullmatch(str(name)) else ledger.unread)[
                f"{noun} “{shortened(str(name))}”"
            ] += 1


def annotations_of(ledger: Ledger, item: Any, document: str, file: str, line: int) -> Iterator[Annotation]:
    """One span, as `[start, end, label]` or with named parts. Label Studio's may have several labels."""
    if is_list(item):
        refuse_tag_ids(item[3:] and item, file, line)
        item = dict(zip(("start", "end", "label", "text", "confidence", *range(6, len(item) + 1)), item, strict=False))
    if not isinstance(item, Mapping):
        ledger.skip("A span is neither (start, end, label) nor a mapping with those names.", file, line, document)
        return
    _count_rest(item, _READ_OF_A_SPAN, "a span's member", ledger)
    item = {**item, **_part(item, "char_interval")}
    start, end, label, score = (next((item[n] for n in names if n in item), None) for names in NAMES.values())
    text = next((item[name] for name in _WORDS if isinstance(item.get(name), str)), None)
    concept = cell_text(item.get(CONCEPT) or item.get("kb_id"))
    fields: tuple[Field, ...] = ((CONCEPT, concept),) if concept else ()
    spans: tuple[Span, ...] = ()
    if start is None and "extraction_text" in item:
        fields = grounding_fields(text or "", None, [Finding.NOT_IN_TEXT])
    elif span := ledger.span(cell_text(start), cell_text(end), file, line, document):
        spans = (span,)
        if text and item.get("alignment_status") in ("match_fuzzy", "match_lesser", "match_greater"):
            fields, text = grounding_fields(text, None, [Finding.APPROXIMATE]), None
    else:
        return
    confidence = None if score is None else ledger.confidence(cell_text(score), file, line, document)
    for each in (label if is_list(label) else [label]) or [None]:
        name = cell_text(each).strip() or UNNAMED
        yield Annotation(document, name, spans, fields, file=file, line=line, text=text, confidence=confidence)


def refuse_tag_ids(row: Sequence[Any], file: str, line: int | None) -> None:
    if len(row) and all(isinstance(each, Real) for each in row):
        message = (
            "This list holds only numbers, as the ids of tags do, and those mean nothing without their names. Give "
            "tags such as B-PER. If they are documents, offsets and labels, say so: --columns document,start,end,label"
        )
        raise OffkeyError(message, file, line, code=Code.COLUMNS)


def is_list(value: object) -> TypeGuard[Sequence[Any]]:
    return isinstance(value, list | tuple)


def is_accepted(item: object) -> bool:
    """In Prodigy a record may have an answer, and so may each of its spans."""
    return not isinstance(item, Mapping) or item.get("answer", "accept") == "accept"


def member_of(record: Record, member: str) -> Any:
    """`spans.sc` is one of spaCy's span groups."""
    holder, _, group = member.partition(".")
    return record.get(member) if member in record or not group else _part(record, holder).get(group)


def attempts_in(record: Record, member: str) -> list[Record]:
    """Label Studio's annotations or predictions: the latest of each person, with the ground truth first."""
    given = record.get(member)
    latest: dict[object, Record] = {}
    for number, each in enumerate(given if is_list(given) else ()):
        if isinstance(each, Mapping) and is_list(each.get("result")) and not each.get("was_cancelled"):
            who = person(each.get("completed_by")) or number
            if str(each.get("updated_at") or "") >= str(latest.get(who, {}).get("updated_at") or ""):
                latest[who] = each
    return sorted(latest.values(), key=lambda each: not each.get("ground_truth"))


def attempts_of(record: Record, member: str) -> list[Any]:
    """The results of each."""
    return [each["result"] for each in attempts_in(record, member)]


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
    rest = {name: each for name, each in result.items() if name not in ("value", "type")}
    return {**rest, **{name: each for name, each in value.items() if name != result.get("type")}, "label": paths}


def choose_members(reader: Reader, records: Sequence[Record], file: str) -> list[str]:
    """One choice for the whole file, so that a record with nothing in one member does not borrow from another."""
    held = list(dict.fromkeys(member for record in records for member in _members_with_spans(record)))
    flag = reader.opening.flag("layer")
    if wanted := reader.opening.option("layer"):
        named = [f"spans.{name}" if f"spans.{name}" in held else name for name in wanted]
        if unknown := [name for name in named if all(member_of(record, name) is None for record in records)]:
            raise OffkeyError(f"{flag} names {listed(unknown)}, but the spans are in {listed(held) or 'none'}.", file)
        return named
    own, others = (_OF_A_KEY, _OF_A_RUN) if reader.opening.is_key else (_OF_A_RUN, _OF_A_KEY)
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
    if rivals := [name for name in held if name not in chosen and rank(name) == rank(chosen[0]) and not rank(name)[0]]:
        message = f"It has spans in {listed([f'“{name}”' for name in (*chosen, *rivals)], 20)}. Choose with {flag}."
        raise OffkeyError(message, file, code=Code.OTHER_LAYERS)
    rest = [f"“{member}”" for member in held if member not in chosen]
    is_by_name = bool(chosen) and bool(own.search(chosen[0]) or all(map(others.search, rest)))
    if rest and is_by_name and not {*STUDIO_LISTS} >= {*held}:
        role = "key" if reader.opening.is_key else "run"
        reader.ledger.report(
            Code.CHOSEN_LAYERS,
            f"The {role} is read from “{chosen[0]}”, and not from {listed(rest)}. {flag} chooses.",
            file,
        )
    elif rest and not {*STUDIO_LISTS} >= {*held}:
        message = f"The spans in “{chosen[0]}” are read, and not those in {listed(rest)}. {flag} chooses."
        reader.ledger.report(Code.OTHER_LAYERS, message, file)
    return chosen


def _members_with_spans(record: Record) -> Iterator[str]:
    for name, value in record.items():
        if name == "spans" and isinstance(value, Mapping):
            yield from (f"spans.{group}" for group, spans in value.items() if spans)
        elif name in ("label", "labels") and (not is_list(value) or all(isinstance(each, str) for each in value)):
            continue  # The class of the whole document.
        elif name == "drafts":
            continue  # What Label Studio saved of work that was never submitted.
        elif value and (
            name in SPAN_LISTS
            or is_of_strings(name, value)
            or attempts_of(record, name)
            or _is_list_of_spans(name, value)
        ):
            yield str(name)


def is_of_strings(name: str, value: object) -> bool:
    """Whether a member names things without their offsets."""
    if not (name in (*SPAN_LISTS[:3], *REPLY_NAMES) or _NAMED_FOR_SPANS.search(str(name))):
        return False
    if isinstance(value, Mapping):
        lists = [own for own in value.values() if is_list(own) and own]
        return bool(lists) and all(isinstance(own[0], str) or is_of_strings(name, own) for own in lists)
    return is_list(value) and any(map(_is_string_item, value))


def _is_string_item(item: object) -> bool:
    if is_list(item):
        return len(item) == 2 and all(isinstance(each, str) for each in item)
    if not isinstance(item, Mapping) or any(
        item.get(name) is not None for name in (*NAMES["start"], *NAMES["end"], "result")
    ):
        return False
    return "char_interval" not in item and any(
        isinstance(item.get(name), str) for name in ("text", "entity", "mention")
    )


def _empty_members(records: Sequence[Record]) -> Iterable[str]:
    return dict.fromkeys(str(name) for record in records for name, value in record.items() if value == [])


def _is_list_of_spans(name: str, value: object) -> bool:
    first = value[0] if is_list(value) and "token" not in str(name) else None
    if is_list(first):
        return len(first) >= 3 and isinstance(first[0], int) and isinstance(first[1], int) and isinstance(first[2], str)
    return isinstance(first, Mapping) and _is_named_span(first) and any(each in first for each in NAMES["label"])


def _spans(ledger: Ledger, record: Record, member: str, name: str, place: tuple[str, int]) -> Sequence[Any]:
    file, line = place
    if attempts := attempts_of(record, member):
        holder = attempts_in(record, member)[0]
        if attempts[1:] and not holder.get("ground_truth"):
            message = f"The task has {len(attempts)} {member}. Only the first is read; --annotators chooses whose."
            ledger.report(Code.OTHER_LAYERS, message, file, line, name)
        ledger.unread[f"further or cancelled {member}"] += len(record[member]) - 1
        _count_rest(holder, ("result", "score"), f"{member}' member", ledger)
        results = marked_results(attempts[0])
        marked = set(map(id, results))
        for kind in (
            each.get("type") if isinstance(each, Mapping) else None for each in attempts[0] if id(each) not in marked
        ):
            ledger.unread[f"result of type “{shortened(str(kind))}”"] += kind != "relation"
        if kind := next((each.get("type") for each in results if "startOffset" in each["value"]), None):
            where = "paragraphs" if kind == "paragraphlabels" else "HTML"
            message = f"Its spans are marked in {where}, so their offsets are not in one text. Label the plain text."
            raise OffkeyError(message, file, line)
        return list(map(result_span, results))
    spans = member_of(record, member)
    if spans and not is_list(spans):
        ledger.skip("The record's spans are not a list.", file, line, name)
    is_cancelled = is_list(spans) and member in STUDIO_LISTS and not any(map(_is_named_span, spans))
    if is_cancelled:
        ledger.unread[f"further or cancelled {member}"] += len(spans)
    return joined_pieces(spans) if is_list(spans) and not is_cancelled else ()


def joined_pieces(items: Sequence[Any]) -> Sequence[Any]:
    """A pipeline with no aggregation gives each token, with its tag as `entity`."""
    if not (items and all(isinstance(each, Mapping) and "index" in each and "entity" in each for each in items)):
        return items
    joined: list[dict[str, Any]] = []
    for piece in items:
        tag = str(piece["entity"])
        label, last = tag[2:] if is_tag(tag) else tag, joined[-1] if joined else {}
        follows = isinstance(piece["index"], int) and last.get("index") == piece["index"] - 1
        if follows and last["entity"] == label and tag[:2] in ("I-", "M-", "E-", "L-"):
            last |= {"end": piece.get("end"), "index": piece["index"]}
        elif tag != "O":
            joined.append({**piece, "entity": label})
    return joined


def _part(record: Record, name: str) -> Record:
    return part if isinstance(part := record.get(name), Mapping) else {}


def id_of(record: Record) -> str | None:
    """An id that came with the data beats the one that the tool gave it."""
    holders = (_part(record, "meta"), _part(record, "data"), record)
    ids = (holder.get(name) for holder in holders for name in (*_IDS[1:], _IDS[0]))
    return next((str(each) for each in ids if isinstance(each, str | int) and each != ""), None)


def pairing_id(record: Record) -> str | None:
    """Any member that ends in `_id` will do to pair records, though it does not name them."""
    others = (value for name, value in record.items() if str(name).endswith("_id") and not _BOOKKEEPING.fullmatch(name))
    return id_of(record) or next((str(each) for each in others if isinstance(each, str | int) and each != ""), None)


def text_in(record: Record) -> str | None:
    """Label Studio's may go by any name. It is then the one that has the spans' own words, or else the only one."""
    data = _part(record, "data")
    for text in (
        record.get("text"),
        record.get("full_text"),
        data.get("text"),
        record.get("data"),
        record.get("sentence"),
    ):
        if isinstance(text, str):
            return text
    named = [own for name, own in record.items() if isinstance(own, str) and _OF_A_TEXT.search(str(name))]
    if len(named) == 1 and not data:
        return named[0]
    held = data or (record if "annotation_id" in record else {})
    own = (
        each for name, each in held.items() if name not in (*_IDS, *_ANNOTATORS) and not _BOOKKEEPING.fullmatch(name)
    )
    texts = [each for each in own if isinstance(each, str) and each]
    results = (each for member in STUDIO_LISTS for own in attempts_of(record, member) for each in marked_results(own))
    listed_spans = (each for own in record.values() if is_list(own) for each in own if _is_named_span(each))
    spans = [
        each for each in (*(each["value"] for each in results), *listed_spans) if isinstance(each.get("start"), int)
    ]
    if not spans:
        return max(texts, key=len, default=None)
    fits = [
        sum(str(each.get("text")).strip() in text[each["start"] :][:_WORDS_TRIED] for each in spans[:_SPANS_TRIED])
        for text in texts
    ]
    return texts[fits.index(max(fits))] if any(fits) and fits.count(max(fits)) == 1 else None


def _is_named_span(value: object) -> bool:
    return isinstance(value, Mapping) and any(name in value for name in NAMES["start"])
