"""Spans as the rows of a table."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain, combinations, groupby, pairwise, repeat
from operator import attrgetter
from sys import intern
from typing import NamedTuple

from offkey.files.columns import Column, ColumnsNeeded, Layout, by_header, columns_for, find_columns, plain_header
from offkey.files.source import SourceFile
from offkey.files.table import (
    Table,
    TableRow,
    TableRows,
    is_workbook,
    read_table,
    sample_tables,
    unquoted,
    whole_number,
)
from offkey.files.table_copy import Cells, changed_table, spelled_cell
from offkey.formats.changes import Changes, following_ids, only_span, shared_out
from offkey.formats.format import Documents, Entry, Files, Format, Ledger, Opening, Reader, plain_spans
from offkey.formats.records import is_json
from offkey.model import Annotation, Code, Edits, Field, Layer, OffkeyError, Side, Span
from offkey.model.annotation import new_tuple
from offkey.model.schemes.spans import CONCEPT, UNNAMED

_HEADERS = {
    "document": "filename document_id doc_id doc file document_name doc_name file_id note_id text_id article_id pmid",
    "start": "start_span off0 start_offset start_char char_start span_start offset_start start_pos begin",
    "end": "end_span off1 end_offset end_char char_end span_end offset_end end_pos stop",
    "label": "type entity_type entity_label entity_group tag category class",
    "text": "span mention span_text mention_text entity_text surface word",
    "confidence": "score probability prob conf",
    CONCEPT: "code concept_id cui kb_id",
    "id": "ann_id mark annotation_id",
}
COLUMNS = tuple(
    Column(name, tuple(others.split()), required=name in ("document", "start", "end"), numeric=name in ("start", "end"))
    for name, others in _HEADERS.items()
)
USUAL_ORDER = ("document", "start", "end", "label", "text", "confidence")
_PLAIN_COLUMNS = frozenset({"document", "start", "end", "label", "text", "id"})
_SAMPLED_ROWS = 50
_MOST_TAGS = 200


class _LinkedSpan(Annotation):
    """Its concept is from a kb_id column. Fingerprints were first made without that, and they never change."""

    __slots__ = ()

    @property
    def fingerprint(self) -> str:
        fields = tuple(field for field in self.fields if field[0] != CONCEPT)
        return Annotation(self.document, self.label, self.spans, fields).fingerprint


class _Stretch(NamedTuple):
    """Rows of one document that follow each other."""

    layout: Layout
    rows: TableRows


class RowsReader(Reader):
    """For whatever can be put as a table."""

    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        self.layouts: dict[str, Layout] = {}
        """Of each file, without the rows."""
        self.quoted: dict[tuple[str, str], str] = {}
        """By file and text: how the table spells each text that it quotes."""
        self.homes: dict[str, str] = {}
        """The first file of each document."""
        self._stretches: dict[str, list[_Stretch]] = {}

    @property
    def properties(self) -> list[str]:
        """The key's, that it has columns for."""
        return sorted({name for layout in self.layouts.values() for name in layout.places if name not in _HEADERS})

    @property
    def lists_empty_documents(self) -> bool:
        return self.lists_records or not self.source.is_file

    def release(self) -> None:
        super().release()
        self._stretches = {}

    def columns(self, table: Table) -> Sequence[Column]:
        """A header such as `type` is the label only if no other is, and else the key's property of that name."""
        ours = set(map(plain_header, _HEADERS))
        further = [Column(name) for name in self.opening.properties if plain_header(name) not in ours]
        taken = {plain_header(each.name) for each in further}
        sparing = [
            each._replace(headers=tuple(h for h in each.headers if plain_header(h) not in taken)) for each in COLUMNS
        ]
        found = by_header(table, sparing) if further else None
        return [*(sparing if found and "label" in found.places else COLUMNS), *further]

    def list_rows(self, layout: Layout) -> None:
        file, places = layout.table.file.label, _present(layout)
        bare = self.layouts[file] = Layout(layout.table._replace(rows=TableRows()), places, layout.header, TableRows())
        if not layout.body:
            return
        _remark_on_layout(self.ledger, layout, places)
        self.ledger.unread.update(layout.unread())
        done = 0
        for cell, alike in groupby(layout.body.column(places["document"])):
            name, start = document_name(cell), done
            done += len(list(alike))
            if name not in self._stretches:
                self.homes[name], self._stretches[name] = file, []
                self.documents[name] = partial(self._read, name, self._stretches[name])
            self._stretches[name].append(_Stretch(bare, layout.body[start:done]))

    def _read(self, document: str, stretches: list[_Stretch], ledger: Ledger) -> Entry | None:
        annotations: list[Annotation] = []
        for layout, group in groupby(stretches, attrgetter("layout")):
            first, *others = (each.rows for each in group)
            plain = None if others else _plain_annotations(document, layout, first)
            annotations += plain or self._annotations(document, layout, chain(first, *others), ledger)
        stretches.clear()
        ledger.layers[Layer.SPANS] += len(annotations)
        return Entry(annotations, annotations[0].file, annotations[0].line) if annotations else None

    def _annotations(self, document: str, layout: Layout, rows: Iterable[TableRow], ledger: Ledger) -> list[Annotation]:
        file, places, header = layout.table.file.label, layout.places, layout.header
        at_start, at_end = places["start"], places["end"]
        at_label, at_text, at_confidence, at_id = map(places.get, ("label", "text", "confidence", "id"))
        further = {name: at for name, at in places.items() if name == CONCEPT or name not in _HEADERS}
        make = _LinkedSpan if self._has_kb_ids(layout) else Annotation
        width, has_tabs = max(places.values()) + 1, layout.table.delimiter == "\t"
        annotations = []
        for line, cells, written in rows:
            if len(cells) < width:
                cells = cells + [""] * (width - len(cells))
            elif header and len(cells) > len(header.cells) and any(map(str.strip, cells[len(header.cells) :])):
                sizes = f"The row has {len(cells)} cells and the header {len(header.cells)}."
                ledger.report(Code.DOUBTFUL_VALUE, f"{sizes} Does a cell need quotation marks?", file, line)
            start, end = cells[at_start], cells[at_end]
            label = UNNAMED if at_label is None else intern(cells[at_label].strip())
            if document and label and start.isdecimal() and end.isdecimal() and len(start + end) < 19:
                spans = _spans_at(start, end)
            elif checked := _checked_span(ledger, document, label, (start, end), file, line):
                spans = (checked,)
            else:
                continue
            text = None if at_text is None else intern(cells[at_text]) or None
            if text and at_text is not None and has_tabs and '"' in written[at_text]:
                text = _text_of(written[at_text], text, spans[0])
                self.quoted[file, text] = written[at_text]
            fields = _fields(cells, further, ledger) if further else ()
            name = "" if at_id is None else cells[at_id].strip()
            confidence = (
                None if at_confidence is None else ledger.confidence(cells[at_confidence], file, line, document)
            )
            # By position, which is a third faster here than by name.
            annotations.append(make(document, label, spans, fields, name, file, line, None, text, confidence))
        return annotations

    def _has_kb_ids(self, layout: Layout) -> bool:
        if not layout.header or plain_header(layout.header.cell(layout.places.get(CONCEPT))) != "kbid":
            return False
        return not any(CONCEPT in item for item in self.opening.option("columns"))


class TableReader(RowsReader):
    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        for file in self.files:
            self.list_rows(self._layout(_table(file)))

    def edited(self, side: Side, edits: Edits, documents: Documents) -> Files:
        files = {file.label: file for file in self.files}
        shares = shared_out(edits, attrgetter("file"), lambda new: self.homes.get(new.document, self.files[-1].label))
        return {files[name]: _written(_table(files[name]), self.layouts[name], own) for name, own in shares.items()}

    def _layout(self, table: Table) -> Layout:
        self.ledger.problems += table.problems
        options, is_key, columns = self.opening.options, self.opening.is_key, self.columns(table)
        has_rivals = not is_key and len(self.opening.runs) > 1
        own = by_header(table, columns) if has_rivals and options.get("columns", ()) else None
        if own and _is_for_another_table(table, columns, options.get("columns", ())):
            message = "The header names its columns, so --columns is taken to be for another run."
            self.ledger.report(Code.OWN_COLUMNS, message, table.file.label)
            return own
        layout = columns_for(table, columns, options, is_key, USUAL_ORDER)
        if not (layout.header or self.opening.option("columns")) and (
            doubt := _doubt(layout, options.get("columns", ()))
        ):
            raise ColumnsNeeded(doubt, table, COLUMNS, "key_columns" if is_key else "columns")
        return layout


@lru_cache(maxsize=65_536)
def _spans_at(start: str, end: str) -> tuple[Span, ...]:
    """Shared, since most offsets come up again, in the other side or in another document."""
    return (new_tuple(Span, (int(start), int(end), "")),)


def _plain_annotations(document: str, layout: Layout, rows: TableRows) -> list[Annotation] | None:
    """A column at a time, which takes half as long. None if any row needs more than that."""
    places, cells = layout.places, list(rows.cells())
    width = len(layout.header.cells) if layout.header else len(cells[0])
    if not (document and places.keys() <= _PLAIN_COLUMNS and "label" in places and max(places.values()) < width):
        return None
    if set(map(len, cells)) != {width} or rows.has_quoting:
        return None
    every = list(zip(*cells, strict=True))
    columns = {name: every[place] for name, place in places.items()}
    offsets, labels = (*columns["start"], *columns["end"]), list(map(intern, map(str.strip, columns["label"])))
    texts = columns.get("text", ())
    if not (all(map(str.isdecimal, offsets)) and max(map(len, offsets)) < 10 and all(labels)) or '"' in "".join(texts):
        return None
    spans = map(_spans_at, columns["start"], columns["end"])
    ids = map(str.strip, columns["id"]) if "id" in columns else repeat("")
    said = [intern(text) or None for text in texts] or repeat(None)
    file = layout.table.file.label
    return list(
        map(Annotation, repeat(document), labels, spans, repeat(()), ids, repeat(file), rows.lines, repeat(None), said)
    )


def _doubt(layout: Layout, declared: Sequence[str]) -> str:
    """Why a table with no header may not be in the usual order."""
    rows = layout.body[:_SAMPLED_ROWS]
    numbers = [whole_number(cell) for row in rows for cell in row.cells]
    if not declared and len(numbers) > 3 * len(rows) and all(n is not None and n < _MOST_TAGS for n in numbers):
        return "It holds only small numbers, which may be the ids of tags and no offsets."
    lengths = []
    for row in rows:
        start, end, label = (row.cell(layout.places.get(name)) for name in ("start", "end", "label"))
        if (whole_number(end) or 0) - (whole_number(start) or 0) == len(label):
            lengths.append(len(label))
    is_as_long = len(set(lengths)) >= 3 and len(lengths) >= 0.8 * len(rows)
    return "With no header, column 4 is the label, but it looks like text." if is_as_long else ""


def _is_for_another_table(table: Table, columns: Sequence[Column], declared: Sequence[str]) -> bool:
    """Whether it names headers that this table lacks, or numbers the columns as only a table with no header needs."""
    try:
        find_columns(table, columns, declared)
    except ColumnsNeeded:
        return True
    places = [item.partition("=")[2].strip() for item in declared]
    return len(places) >= 3 and all(place.isdecimal() or place in ("", "-") for place in places)


def _fields(cells: Sequence[str], places: Mapping[str, int], ledger: Ledger) -> tuple[Field, ...]:
    """An empty property is kept, since it says that the span has none."""
    fields = [(name, cells[at].strip() or None) for name, at in places.items()]
    ledger.layers.update(Layer.LINKS if name == CONCEPT else Layer.ATTRIBUTES for name, value in fields if value)
    return tuple((name, value) for name, value in fields if value or name != CONCEPT)


def _text_of(written: str, likely: str, span: Span) -> str:
    """Quoting between tabs is inconsistent, but the span's length shows whether the marks belong to the text."""
    return next((text for text in (likely, unquoted(written), written) if len(text) == span.end - span.start), likely)


def document_name(cell: str) -> str:
    return cell.strip().removesuffix(".txt").removesuffix(".ann")


def _table(file: SourceFile) -> Table:
    return read_table(file, suits=lambda sheet: by_header(sheet, COLUMNS), presuming=True)


def _present(layout: Layout) -> Mapping[str, int]:
    """With no header, the usual order names more columns than the table may have."""
    if layout.header or not layout.body:
        return layout.places
    width = max(3, layout.body.width())
    return {name: place for name, place in layout.places.items() if place < width}


def _remark_on_layout(ledger: Ledger, layout: Layout, places: Mapping[str, int]) -> None:
    file, first = layout.table.file.label, layout.header or layout.body[0]
    if "label" not in places:
        message = f"No column holds labels, so every span is a “{UNNAMED}”. If one does, name it: --columns label=N"
        ledger.report(Code.NO_LABELS, message, file, first.line)
    for row in layout.table.rows[: layout.table.rows.index(first)]:
        if row.cell(places["start"]).isdecimal() and row.cell(places["end"]).isdecimal():
            ledger.skip("This row is above the header.", file, row.line)
        elif not layout.header:
            ledger.report(Code.HEADING, "This line is taken for a title.", file, row.line)


def _checked_span(
    ledger: Ledger, document: str, label: str, offsets: tuple[str, str], file: str, line: int
) -> Span | None:
    if not document:
        ledger.skip("The row names no document.", file, line)
    elif span := ledger.span(*offsets, file, line, document):
        if label:
            return span
        ledger.skip("The row has no label.", file, line, document)
    return None


def _written(table: Table, layout: Layout, changes: Changes) -> bytes:
    places = layout.places or {name: place for place, name in enumerate(USUAL_ORDER[:-1])}
    changed: dict[int, Cells | None] = {}
    for old, new in changes.replaced.items():
        before, after = _values(old, places), _values(new, places) if new else {}
        differing = {name: value for name, value in after.items() if value != before.get(name)}
        changed[old.line or 0] = _cells(differing, places) if new else None
    last_rows = {document_name(row.cell(places["document"])): row for row in table.rows}
    ids = following_ids([row.cell(places.get("id")) for row in table.rows])
    added = []
    for new in changes.added:
        above = last_rows.get(new.document)
        values = {**_values(new, places), "document": above.cell(places["document"]) if above else new.document}
        values["id"] = next(ids)
        if new.confidence is not None:
            values["confidence"] = new.confidence
        last = above or (table.rows[-1] if table.rows else None)
        added.append((last.line if last else 0, _cells(values, places)))
    return changed_table(table, changed, added)


def _values(annotation: Annotation, columns: Collection[str]) -> dict[str, str | int | float]:
    start, end, _ = only_span(annotation, "A table")
    further = {name: annotation.properties.get(name, "") for name in columns if name == CONCEPT or name not in _HEADERS}
    words = {} if annotation.text is None else {"text": annotation.text}
    return {"start": start, "end": end, "label": annotation.label, **words, **further}


def _cells(values: Mapping[str, str | int | float], places: Mapping[str, int]) -> Cells:
    return {places[name]: value for name, value in values.items() if name in places}


def _create(entries: Mapping[str, Entry], ending: str) -> str:
    if ending in (".xlsx", ".xlsm"):
        raise OffkeyError("A new table is plain text, so end its name in .tsv or .csv.")
    delimiter, spans = "," if ending == ".csv" else "\t", list(plain_spans(entries))
    ours = set(map(plain_header, _HEADERS)) - {CONCEPT}
    properties = sorted({name for _, each, _ in spans for name in each.properties if plain_header(name) not in ours})
    header = [*USUAL_ORDER[:5], *properties]
    if any(each.confidence is not None for _, each, _ in spans):
        header.append("confidence")
    rows = [{**_values(each, properties), "document": name, "confidence": each.confidence} for name, each, _ in spans]
    lines = [header, *(["" if row.get(name) is None else str(row[name]) for name in header] for row in rows)]
    return "".join(delimiter.join(spelled_cell(cell, delimiter, True) for cell in line) + "\n" for line in lines)


def _rate(file: SourceFile) -> float:
    if not is_workbook(file) and (is_json(file) or file.suffix == ".xml" or file.sample.lstrip().startswith("<?xml")):
        return 0
    return max(map(_rate_table, sample_tables(file)), default=0)


def _rate_table(table: Table) -> float:
    if by_header(table, COLUMNS):
        return 0.8
    rows = [row for row in table.rows if len(row.cells) >= 3]
    if len(rows) * 2 <= len(table.rows):
        return 0
    numbers = [list(map(whole_number, row.cells[:12])) for row in rows]
    # All but a header and a few faults.
    enough = max(1, 0.75 * (len(rows) - 1))

    def bound_spans(start: int, end: int) -> bool:
        pairs = [(row[start], row[end]) for row in numbers if len(row) > end]
        spans = [(first, last) for first, last in pairs if first is not None and last and 0 < last - first < 1000]
        return len(spans) >= enough

    if bound_spans(1, 2) and len(rows[-1].cells) <= len(USUAL_ORDER):
        return 0.5
    # Enough for the user to be asked which column is which, if no other format knows the table.
    few_numbers = sum(number is not None for number in numbers[len(numbers) // 2]) <= 4
    has_header = all(number is None for number in numbers[0])
    places = combinations(range(12), 2) if has_header else pairwise(range(12))
    return 0.05 if few_numbers and any(bound_spans(*pair) for pair in places) else 0


FORMAT = Format("table", "a table", _rate, TableReader, _create, "A table holds only spans in one piece.")
