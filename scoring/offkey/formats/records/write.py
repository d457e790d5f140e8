"""New JSON files, and copies in which only the values that change are written anew, in the style that they had."""

import json
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from itertools import pairwise
from typing import Any, NamedTuple

from offkey.files.columns import Layout
from offkey.files.line_editor import encoded_like
from offkey.files.source import SourceFile
from offkey.files.table import whole_number
from offkey.files.workbook import cell_text
from offkey.formats.changes import Changes, only_span
from offkey.formats.format import Entry, Ledger, plain_spans
from offkey.formats.records.gold import Original, with_gold
from offkey.formats.records.read import (
    NAMES,
    SPAN_LISTS,
    STUDIO_LISTS,
    annotations_of,
    attempts_of,
    is_accepted,
    is_record,
    marked_results,
    member_of,
    result_span,
)
from offkey.formats.records.values import JsonValue, json_values
from offkey.formats.table import document_name
from offkey.model import Annotation, OffkeyError
from offkey.model.annotation import digest
from offkey.model.schemes.spans import CONCEPT, UNNAMED

_OF_ONE_SPAN = ("id", "kb_id", CONCEPT, "token_start", "token_end", *NAMES["confidence"])
"""What a new span does not take from the one that it is modelled on."""
_STUDIO_RESULT = {
    "value": {"start": 0, "end": 0, "text": "", "labels": []},
    "from_name": "label",
    "to_name": "text",
    "type": "labels",
}


class _Place(NamedTuple):
    """Where a span stands."""

    items: list[Any]
    item: Any


def create(entries: Mapping[str, Entry], ending: str) -> str:
    """As Prodigy has them: JSON Lines or, for a name that ends in .json, an array."""
    records: dict[str, dict[str, Any]] = {}
    for name, entry in entries.items():
        text = entry.text.needed_text() if entry.text else None
        records[name] = {"id": name, **({} if text is None else {"text": text}), "spans": []}
    originals = {name: entry for name, entry in entries.items() if isinstance(entry.original, Original)}
    for name, each, (start, end, _) in plain_spans(entries):
        optional = {"kb_id": each.properties.get(CONCEPT), "score": each.confidence}
        given = {member: value for member, value in optional.items() if value is not None}
        records[name]["spans"].append({"start": start, "end": end, "label": each.label, **given})
    records |= {name: with_gold(entry.original, entry.annotations) for name, entry in originals.items()}
    lines = [json.dumps(record, ensure_ascii=False) for record in records.values()]
    return "[\n" + ",\n".join(lines) + "\n]\n" if ending == ".json" else "".join(f"{line}\n" for line in lines)


def edited_rows(file: SourceFile, layout: Layout, changes: Changes) -> bytes:
    values = list(json_values(Ledger(), file, text := file.text()))
    return encoded_like(file, _spliced(text, values, _edit_rows(layout, values, changes)))


def edited_records(
    file: SourceFile, numbers: Mapping[str, int], members: Sequence[str], changes: Changes, is_key: bool
) -> bytes:
    values = list(json_values(Ledger(), file, text := file.text()))
    return encoded_like(file, _spliced(text, values, _Records(numbers, members, values, is_key).edit(changes)))


class _Records:
    """Values that each hold a document's text and spans."""

    def __init__(
        self, numbers: Mapping[str, int], members: Sequence[str], values: Sequence[JsonValue], is_key: bool
    ) -> None:
        self._numbers = numbers
        self._values = [each.value for each in values]
        self._records = [_fields(value) for value in self._values if isinstance(value, list | dict)]
        present = (name for record in self._records for name in SPAN_LISTS if record.get(name) == [])
        is_studio = any(isinstance(record.get("data"), dict) for record in self._records)
        self._members = members or [STUDIO_LISTS[not is_key] if is_studio else next(present, "label")]

    def edit(self, changes: Changes) -> dict[int, list[Any]]:
        like = deepcopy(first_item(self._members, self._records))
        replaced: defaultdict[str, dict[Annotation, Annotation | None]] = defaultdict(dict)
        for old, new in changes.replaced.items():
            replaced[old.document][old] = new
        for name, own in replaced.items():
            self._replace(self._record(name), own)
        added = defaultdict(list)
        for new in changes.added:
            added[new.document].append(new)
        for name, annotations in added.items():
            self._add(self._record(name), annotations, like)
        numbers = {self._numbers[name] for name in (*replaced, *added)}
        return {number: [self._values[number]] for number in numbers}

    def _record(self, name: str) -> dict[str, Any]:
        if name not in self._numbers:
            raise OffkeyError("The JSON has no record for this document. Add one, and open it again.", document=name)
        return _fields(self._values[self._numbers[name]])

    def _replace(self, record: dict[str, Any], replaced: Mapping[Annotation, Annotation | None]) -> None:
        pending = defaultdict(list)
        for old, new in replaced.items():
            pending[old.label, old.spans].append(new)

        def outcome(said: Annotation) -> Annotation | None:
            waiting = pending[said.label, said.spans]
            return waiting.pop(0) if waiting else said

        outcomes: dict[int, list[Any]] = {}
        places = list(_places(self._members, record))
        maker = ItemMaker(record, [place.item for place in places])
        for _, item in places:
            span = item if _span_part(item) is item else result_span(item)
            said = list(annotations_of(Ledger(), span, "", "", 0))
            after = list(map(outcome, said))
            if after != said:
                outcomes[id(item)] = maker.rewritten(item, list(filter(None, after)))
        for items in {id(place.items): place.items for place in places}.values():
            gone = {repr(item.get("id")) for item in items if isinstance(item, dict) and outcomes.get(id(item)) == []}
            items[:] = [kept for item in items for kept in outcomes.get(id(item), [item])]
            # The tools refuse a relation whose end is not there.
            for links in (items, record.get("relations")):
                if isinstance(links, list) and gone:
                    links[:] = [link for link in links if not _leads_to(link, gone)]

    def _add(self, record: dict[str, Any], added: Sequence[Annotation], like: Any) -> None:
        member = self._members[0]
        holder, _, group = member.partition(".")
        if attempts := attempts_of(record, member):
            items = attempts[0]
        elif isinstance(record.get("data"), dict) and member in STUDIO_LISTS:
            record[member] = [*(record.get(member) or ()), {"result": (items := [])}]
        elif not isinstance(items := member_of(record, member), list):
            items = []
            record[holder] = {**(record.get(holder) or {}), group: items} if group else items
        if like is None:
            is_listed = member in ("label", "labels") or "text" not in record
            like = [0, 0, ""] if is_listed else {"start": 0, "end": 0, "label": ""}
            like = _STUDIO_RESULT if attempts_of(record, member) else like
        maker = ItemMaker(record, [place.item for place in _places(self._members, record)])
        items += [maker.modelled(like, [new]) for new in added]


def first_item(members: Sequence[str], records: Iterable[Mapping[str, Any]]) -> Any:
    """A span as the records spell it, or None."""
    return next((place.item for record in records for place in _places(members, record)), None)


def _places(members: Sequence[str], record: Mapping[str, Any]) -> Iterator[_Place]:
    for member in members:
        if attempts := attempts_of(record, member):
            yield from (_Place(attempts[0], each) for each in marked_results(attempts[0]))
        elif isinstance(items := member_of(record, member), list):
            spans = (each for each in items if isinstance(each, list | dict) and "result" not in each)
            yield from (_Place(items, each) for each in spans if is_accepted(each))


def _fields(value: Any) -> dict[str, Any]:
    """Of a record, one of spaCy's training pairs, or a bare list of a document's spans."""
    return value if isinstance(value, dict) else value[1] if is_record(value) else {"label": value}


def _span_part(item: Any) -> Any:
    is_result = isinstance(item, dict) and "type" in item and isinstance(item.get("value"), dict)
    return item["value"] if is_result else item


def _leads_to(link: object, ids: Container[str]) -> bool:
    return isinstance(link, dict) and any(end in link and repr(link[end]) in ids for end in ("from_id", "to_id"))


class ItemMaker:
    """Makes the items of one record."""

    def __init__(self, record: Mapping[str, Any], items: Sequence[Any]) -> None:
        self._count = len(items)
        ids = [each["id"] for each in items if isinstance(each, dict) and isinstance(each.get("id"), int)]
        self._last_id = max(ids, default=0)
        self._tokens = _token_edges(record) if isinstance(record.get("spans"), list) else {}

    def rewritten(self, item: Any, annotations: Sequence[Annotation]) -> list[Any]:
        """An item with several labels becomes several items if they no longer share their place."""
        by_place = defaultdict(list)
        for each in annotations:
            by_place[each.spans].append(each)
        groups = list(by_place.values())
        further = [self.modelled(item, group) for group in groups[1:]]
        return [_filled(item, groups[0], self._tokens), *further] if groups else []

    def modelled(self, like: Any, annotations: Sequence[Annotation]) -> Any:
        if isinstance(like, list):
            return _filled(like[:4], annotations, self._tokens)
        item = deepcopy(like)
        for part in (item, _span_part(item)):
            for name in _OF_ONE_SPAN:
                part.pop(name, None)
        if isinstance(like.get("id"), int):
            self._last_id += 1
            item = {"id": self._last_id, **item}
        elif "id" in like:
            item = {"id": digest([annotations[0].fingerprint, self._count])[:10], **item}
        self._count += 1
        return _filled(item, annotations, self._tokens)


def _filled(item: Any, annotations: Sequence[Annotation], tokens: Mapping[tuple[str, int], object]) -> Any:
    """The annotations differ only in their labels."""
    first, part = annotations[0], _span_part(item)
    start, end, _ = only_span(first, "JSON")
    labels = [each.label for each in annotations]
    if isinstance(part, list):
        part[:3] = start, end, _label_like(part[2] if part[2:] else "", labels)
        part[3:4] = [first.text or text for text in part[3:4]]
        return item
    if "char_interval" in part or ("index" in part and "entity" in part):
        raise OffkeyError("A corrected copy cannot be written of a model's own output. Convert it first.")
    for role, value in (("start", start), ("end", end), ("label", labels)):
        name = next((name for name in NAMES[role] if name in part), role)
        name = item["type"] if role == "label" and part is not item else name
        part[name] = _label_like(part.get(name), labels) if role == "label" else value
    part.update({name: first.text for name in ("text", "entity_value") if name in part and first.text is not None})
    if isinstance(concept := first.get(CONCEPT), str):
        part["kb_id" if "kb_id" in part else CONCEPT] = concept
    else:
        part.update({name: "" for name in ("kb_id", CONCEPT) if part.get(name)})
    part.update({edge[0]: tokens[edge] for edge in (("token_start", start), ("token_end", end)) if edge in tokens})
    return item


def _token_edges(record: Mapping[str, Any]) -> dict[tuple[str, int], object]:
    """Prodigy draws a span by its tokens. Tokens whose own offsets are wrong say nothing."""
    tokens = record["tokens"] if isinstance(record.get("tokens"), list) else ()
    numbers, text = {}, str(record.get("text"))
    for token in (each for each in tokens if isinstance(each, dict) and "id" in each):
        word, start, end = str(token.get("text", "")), token.get("start"), token.get("end")
        if isinstance(start, int) and text.startswith(word, start):
            numbers["token_start", start] = token["id"]
        if isinstance(end, int) and text.endswith(word, 0, end):
            numbers["token_end", end] = token["id"]
    return numbers


def _label_like(old: object, labels: list[str]) -> object:
    if isinstance(old, list):
        return [label.split("/") for label in labels] if old and isinstance(old[0], list) else labels
    number = whole_number(labels[0]) if isinstance(old, int) else None
    return labels[0] if number is None else number


def _edit_rows(layout: Layout, values: Sequence[JsonValue], changes: Changes) -> dict[int, list[Any]]:
    """For values that are each a span with its document, as the rows of a table are."""
    kind = dict if isinstance(next(each.value for each in values if each.value), dict) else list
    header = layout.header.cells if layout.header and kind is dict else None
    names = {column: header[at] if header else at for column, at in layout.places.items()}

    def cells(row: Any) -> dict[str, str]:
        held = row if isinstance(row, dict) else dict(enumerate(row))
        return {column: cell_text(held.get(name)).strip() for column, name in names.items()}

    def filled(row: Any, new: Annotation, **more: object) -> Any:
        start, end, _ = only_span(new, "JSON")
        given = {"start": start, "end": end, "label": new.label, "text": new.text, CONCEPT: new.get(CONCEPT), **more}
        held = row if isinstance(row, dict) else dict(enumerate(row))
        held = held | {names[column]: value for column, value in given.items() if column in names and value is not None}
        return held if kind is dict else [held.get(at) for at in range(max(held) + 1)]

    numbers = defaultdict(list)
    for number, each in enumerate(values):
        if isinstance(each.value, kind):
            row = cells(each.value)
            place = whole_number(row["start"]), whole_number(row["end"])
            numbers[document_name(row["document"]), row.get("label", UNNAMED), place].append(number)
    changed: dict[int, list[Any]] = {}
    for old, new in changes.replaced.items():
        number = numbers[old.document, old.label, old.spans[0][:2]].pop(0)
        changed[number] = [filled(values[number].value, new)] if new else []
    last = changed.setdefault(len(values) - 1, [values[-1].value]) if changes.added else []
    last += [filled(kind(), new, document=new.document) for new in changes.added]
    return changed


def _spliced(text: str, values: Sequence[JsonValue], changed: Mapping[int, Sequence[Any]]) -> str:
    """`changed` has what stands in the place of some of the values: none, one or several."""
    newline = "\r\n" if "\r\n" in text else "\n"
    opening, closing = text[: values[0].start], text[values[-1].end :]
    gaps = [text[one.end : other.start] for one, other in pairwise(values)]
    gaps.append(gaps[-1] if gaps else "," + newline if "]" in closing else newline)
    escapes = text.isascii() and "\\u" in text
    pieces = []
    for number, (each, gap) in enumerate(zip(values, gaps, strict=True)):
        old = text[each.start : each.end]
        for new in [_dumped(value, old, newline, escapes) for value in changed[number]] if number in changed else [old]:
            pieces += [new, gap]
    return "".join([opening, *pieces[:-1], closing])


def _dumped(value: Any, old: str, newline: str, escapes: bool) -> str:
    margins = re.findall(r"\n([ \t]*)", old)
    indent = margins[0].removeprefix(margins[-1]) if margins else None
    space = " " if re.search(r'"\s*:\s|^[^:]*,\s[^:]*$', old) else ""
    new = json.dumps(
        value, ensure_ascii=escapes, indent=indent, separators=("," + (space if not margins else ""), ":" + space)
    )
    # Half of a surrogate pair can be written only as an escape.
    return new.encode(errors="backslashreplace").decode().replace("\n", newline + "".join(margins[-1:]))
