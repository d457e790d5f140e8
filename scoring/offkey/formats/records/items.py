"""A JSON file's values, or what the library is given. In the latter, a problem's line is the item's number, from 1."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, TypeAlias

from offkey.files.columns import Layout, columns_for
from offkey.files.source import new_file
from offkey.files.table import Table, TableRow, TableRows
from offkey.files.workbook import cell_text
from offkey.formats.changes import Changes, shared_out
from offkey.formats.conll.tags import is_tag
from offkey.formats.format import Documents, Entry, Files, Ledger, Opening, Reader, Share
from offkey.formats.records import is_parquet, people, read, write
from offkey.formats.records.gold import Original
from offkey.formats.records.objects import is_doc, plain, tag_names_of
from offkey.formats.records.parquet import parquet_records
from offkey.formats.records.read import is_list, is_record
from offkey.formats.records.rows import is_studio_table, studio_records
from offkey.formats.records.strings import Replies, reply_member
from offkey.formats.records.tagged import TagsReading, is_tagged_list, is_tagged_record, tag_member
from offkey.formats.records.values import json_values
from offkey.formats.table import USUAL_ORDER, RowsReader
from offkey.model import Code, Edits, Layer, OffkeyError, Side
from offkey.model.grounding import DERIVED
from offkey.model.wording import counted, shortened

_Items: TypeAlias = Sequence[tuple[int, Any]]
"""Each with its line."""
_Records: TypeAlias = Sequence[tuple[int, int, read.Record]]
"""Each with its place and its line."""


class ItemsReader(RowsReader):
    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        self._members: list[str] = []
        """Those of each record that are read for its spans."""
        self._numbers: dict[str, int] = {}
        """Which of its file's values each document is, from 0."""
        self._places: dict[int, int] = {}
        """The place of each record that is read instead of an earlier one."""
        self._tag_names: Mapping[str, Sequence[str]] = {}
        self.word_pieces = 0
        """How many of a pipeline's spans start inside a word."""
        self._replies: Replies | None = None
        if self.source.path is None:
            self.title = "data in memory"
            self._list_data(self.source.data, self.source.name)
        for file in self.files:
            if is_studio_table(file):
                self._list_records(list(studio_records(self.ledger, file)), file.label)
            elif is_parquet(file):
                rows, self._tag_names = parquet_records(file)
                self._list_items(list(enumerate(rows, 1)), file.label)
            else:
                self._list_items([each[:2] for each in json_values(self.ledger, file, file.text())], file.label)

    def edited(self, side: Side, edits: Edits, documents: Documents) -> Files:
        if not self.files:
            raise OffkeyError("A corrected copy can be written only of files.")
        files, written = {file.label: file for file in self.files}, {}
        shares = shared_out(edits, attrgetter("file"), lambda new: self.homes.get(new.document, self.files[-1].label))
        for name, every in shares.items():
            changes = _of_spans(every)
            if is_studio_table(files[name]) or is_parquet(files[name]) or self._replies or changes is None:
                return Reader.edited(self, side, edits, documents)
            if name in self.layouts:
                written[files[name]] = write.edited_rows(files[name], self.layouts[name], changes)
            elif self._numbers:
                is_key = self.opening.is_key
                written[files[name]] = write.edited_records(files[name], self._numbers, self._members, changes, is_key)
            else:
                raise OffkeyError(
                    "A copy cannot be written of JSON that is only tags, or spans with no document.", name
                )
        return written

    def _list_data(self, data: Any, name: str) -> None:
        self._tag_names = tag_names_of(getattr(data, "features", None))
        if hasattr(data, "itertuples") and len(data) and any(is_list(plain(cell)) for cell in data.iloc[0]):
            data = data.to_dict("records")
        data = (
            [data]
            if is_doc(data)
            else data.tolist()
            if getattr(data, "ndim", 0) and not hasattr(data, "itertuples")
            else data
        )
        if hasattr(data, "itertuples"):
            frame = data.reset_index() if any(data.index.names) and not set(data.index.names) & set(data) else data
            rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
            has_header = any(isinstance(column, str) for column in frame.columns)
            self._list_grid(list(frame.columns) if has_header else None, list(enumerate(rows, 1)), name)
        elif isinstance(data, Mapping):
            self._list_documents({str(document): spans for document, spans in data.items()}, name)
        elif isinstance(data, Iterable) and not isinstance(data, bytes):
            self._list_items([(line, plain(item)) for line, item in enumerate(data, 1)], name)
        else:
            raise OffkeyError(f"A path, list, mapping or frame is needed, not {type(data).__name__}.", name)

    def _list_items(self, items: _Items, file: str) -> None:
        """The first item that holds anything shows what kind of list it is."""
        first = next((item for _, item in items if item), None)
        values = [item for _, item in items]
        self.word_pieces += sum(map(_word_pieces, values)) if _is_of_a_pipeline(first) else 0
        if first and is_tagged_record(first):
            member = tag_member(self, first, file)
            self.documents[file] = partial(TagsReading(self, file, member, self._tag_names.get(member, ())).read, items)
        elif (
            isinstance(first, str)
            and all(isinstance(each, str) for each in values)
            and not is_tag(first)
            and self.opening.key
        ):
            self._list_records([(line, {"response": reply}) for line, reply in items], file)
        elif is_list(first) and is_tagged_list(first, self.opening):
            self.documents[file] = partial(TagsReading(self, file, None).read, items)
        elif is_list(first) and isinstance(first[0], list | tuple | Mapping) and read.is_of_strings("spans", first):
            self._list_records([(line, own if own is None else {"spans": own}) for line, own in items], file)
        elif is_record(first):
            self._list_records(items, file)
        elif isinstance(first, Mapping) and self.opening.key_size == 1 and read.is_of_no_document(first):
            self._list_items([(items[0][0], values)], file)
        elif isinstance(first, Mapping):
            header = list(dict.fromkeys(name for item in values if isinstance(item, Mapping) for name in item))
            rows = [(at, list(map(item.get, header)) if isinstance(item, Mapping) else [item]) for at, item in items]
            self._list_grid(header, rows, file)
        elif first is None or (is_list(first) and isinstance(first[0], list | tuple | Mapping)):
            self._list_documents({f"d{place}": spans for place, spans in enumerate(values, 1)}, file)
            self._numbers.update({f"d{number + 1}": number for number in range(len(values))})
            self.lists_records, self.record_count = bool(values), len(values)
        elif is_list(first) and len(first) == 3 and not isinstance(first[0], str) and isinstance(first[2], str):
            self._list_documents({"d1": values}, file)
        elif is_list(first):
            self._list_grid(None, [(line, item if is_list(item) else [item]) for line, item in items], file)
        else:
            raise OffkeyError(f"“{shortened(str(first))}” is not a span, a record, or a list of spans or tags.", file)

    def _list_grid(self, header: Sequence[Any] | None, rows: _Items, file: str) -> None:
        options, is_key = self.opening.options, self.opening.is_key
        body = TableRows.of([TableRow(line, cells := list(map(cell_text, row)), cells) for line, row in rows])
        table = Table(new_file(file), body)
        if header:
            names = list(map(str, header))
            table = table._replace(rows=TableRows.of([TableRow(1, names, names), *body]))
        elif not (self.opening.option("columns") or options.get("columns", ())):
            for line, row in rows[:1]:
                read.refuse_tag_ids([cell for cell in row if cell is not None], file, line)
            self.list_rows(Layout(table, {column: place for place, column in enumerate(USUAL_ORDER)}, None, body))
            return
        self.list_rows(columns_for(table, self.columns(table), options, is_key, USUAL_ORDER))

    def _list_documents(self, documents: Mapping[str, Any], file: str) -> None:
        for line, (name, spans) in enumerate(documents.items(), 1):
            if name in self.documents:
                message = "Its documents have no names, so it cannot be one of several files. Give them one by one."
                raise OffkeyError(message, file)
            self.homes[name], self.documents[name] = file, partial(_read_spans, name, spans, file, line)

    def _list_records(self, items: _Items, file: str) -> None:
        """Records with no id, or only their number, are named d1, d2 and so on."""
        self.lists_records, first, numbered = True, len(self._numbers) + 1, []
        for place, (line, value) in enumerate(items, first):
            if is_record(value):
                numbered.append((place, line, read.as_record(value)))
            elif value is not None:
                self.ledger.skip("This is not a record of spaCy, Prodigy, doccano or Label Studio.", file, line)
        only_count = all(read.id_of(record) in (None, str(place)) for place, _, record in numbered)
        self.record_count += len(items)
        records = [record for *_, record in numbered]
        self._members = self._members or reply_member(self, records, file) or read.choose_members(self, records, file)
        self._replies = self._replies or Replies.of(records, self._members)
        self.has_places = not (self._replies and not self._replies.is_inline)
        self.derived_fields = DERIVED if self._replies or "extractions" in self._members else ()
        self.may_count_utf16 = any(member in read.COUNTED_BY_A_BROWSER for member in self._members)
        self._list_shares(numbered, file)
        for place, line, record in self._one_answer_each(numbered, file):
            name = f"d{place}" if only_count else read.id_of(record) or f"d{place}"
            if name in self.documents:
                message = f"An earlier record is also called {name}, so this one is {name} #{place}."
                self.ledger.report(Code.RENAMED_DOCUMENTS, message, file, line)
                name = f"{name} #{place}"
            self.homes[name], self._numbers[name] = file, self._places.get(place, place) - first
            self.annotators.update(dict.fromkeys(read.annotators_of(record, self._members)))
            self.documents[name] = partial(self._read_record, record, name, (file, line))
        if declined := [line for _, line, record in numbered if not read.is_accepted(record)]:
            message = f"The answer is not “accept” in {counted(len(declined), 'record')}: left out."
            self.ledger.report(Code.LEFT_OUT, message, file, declined[0])
        if undone := [line for _, line, record in numbered if read.is_undone(record, self._members)]:
            message = f"Skipped or not yet annotated, and so left out: {counted(len(undone), 'task')}."
            self.ledger.report(Code.LEFT_OUT, message, file, undone[0])

    def _one_answer_each(self, numbered: _Records, file: str) -> _Records:
        """Of several answers to one task, the first annotator's last. It is named for the place of the first."""
        chosen: dict[object, tuple[int, int, read.Record]] = {}
        for place, line, record in numbered:
            task = people.task_of(record) or place
            first, _, earlier = chosen.setdefault(task, (place, line, record))
            if first == place:
                continue
            self.ledger.unread["further answer to a task"] += 1
            is_same_person = people.author_of(record) == people.author_of(earlier)
            is_revision = is_same_person and record.get("_task_hash") == earlier.get("_task_hash")
            if read.is_accepted(record) and (is_revision or not read.is_accepted(earlier)):
                chosen[task], self._places[first] = (first, line, record), place
            elif is_same_person:
                # Prodigy also asks about one text a span at a time, and each such task stays a document.
                self.ledger.unread["further answer to a task"] -= 1
                chosen[place] = place, line, record
            elif any(read.member_of(record, each) != read.member_of(earlier, each) for each in self._members):
                message = (
                    "This task was answered before, by someone else. Only that is read; --annotators chooses whose."
                )
                self.ledger.report(Code.OTHER_LAYERS, message, file, line)
        return list(chosen.values())

    def _list_shares(self, numbered: _Records, file: str) -> None:
        like = write.first_item(self._members, (record for *_, record in numbered))
        texts: dict[str, str | None] = {}
        for place, line, record in numbered:
            name, text = people.lasting_name(record) or f"d{place}", read.text_in(record)
            name = name if texts.setdefault(name, text) == text else f"{name} #{place}"
            if like is not None:
                self.originals.setdefault(name, Original(record, self._members[0], like))
            for annotator, own, progress in people.work_in(record, self._members):
                self.shares.append(
                    Share(annotator, name, partial(self._read_record, own, name, (file, line)), progress)
                )

    def _read_record(self, record: read.Record, name: str, place: tuple[str, int], ledger: Ledger) -> Entry:
        others = read.STUDIO_LISTS if self.opening.is_both_sides else ()
        read.count_other_members(record, [*self._members, *others], ledger)
        if self._replies:
            return read.read_record(record, (), name, place, ledger)._replace(
                reply=self._replies.in_record(record, ledger)
            )
        return read.read_record(record, self._members, name, place, ledger)


def _of_spans(changes: Changes) -> Changes | None:
    """A relation follows its spans by itself. None if one changes otherwise, which is not written."""
    spans = {old: new for old, new in changes.replaced.items() if old.spans}
    for old, new in (each for each in changes.replaced.items() if not each[0].spans):
        ends = [now.spans for _, end in old.links if (now := spans.get(end, end))]
        if new is None or new.label != old.label or [end.spans for _, end in new.links] != ends:
            return None
    return Changes(spans, changes.added) if all(each.spans for each in changes.added) else None


def _spans_of(item: Any) -> Sequence[Any]:
    spans = item.get("entities") if isinstance(item, Mapping) else item
    return spans if is_list(spans) else ()


def _is_of_a_pipeline(first: Any) -> bool:
    return any(isinstance(each, Mapping) and "word" in each for each in _spans_of(first)[:1]) or (
        isinstance(first, Mapping) and first.get("entities") == []
    )


def _word_pieces(item: Any) -> int:
    spans = read.joined_pieces(_spans_of(item))
    return sum(isinstance(each, Mapping) and str(each.get("word")).startswith("##") for each in spans)


def _read_spans(name: str, spans: Any, file: str, line: int, ledger: Ledger) -> Entry:
    if isinstance(spans, str) or not isinstance(spans, Iterable):
        ledger.skip("The document's spans are not a list.", file, line, name)
        spans = ()
    pieces = read.joined_pieces(list(map(plain, spans)))
    annotations = [each for item in pieces for each in read.annotations_of(ledger, item, name, file, line)]
    ledger.count(annotations, Layer.LINKS)
    return Entry(annotations, file, line)
