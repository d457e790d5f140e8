"""Spans as the rows of a table."""

from collections.abc import Mapping, Sequence
from sys import intern

from offkey.files.columns import ColumnsNeeded, Layout, by_header, columns_for, find_columns
from offkey.files.source import SourceFile
from offkey.files.table import Table, TableRow, read_table, unquoted, whole_number
from offkey.files.table_copy import Cells, changed_table
from offkey.model import Annotation, Options, Span
from offkey.tasks.spans.changes import Changes, new_ids, only_span
from offkey.tasks.spans.content import CONCEPT, Content
from offkey.tasks.spans.formats import COLUMNS, USUAL_ORDER
from offkey.tasks.spans.tags import UNNAMED

_SAMPLED_ROWS = 50


def read_table_file(content: Content, file: SourceFile, options: Options, has_rivals: bool) -> None:
    table = _table(file)
    content.problems += table.problems
    own = by_header(table, COLUMNS) if has_rivals and options["columns"] else None
    if own and _is_for_another_table(table, options["columns"]):
        content.note("The header names its columns, so --columns is taken to be for another run.", file.label)
        layout = own
    else:
        layout = columns_for(table, COLUMNS, options, content.is_key, USUAL_ORDER)
    option = "key_columns" if content.is_key else "columns"
    if not (layout.header or options[option]) and _has_text_for_labels(layout):
        raise ColumnsNeeded("With no header, column 4 is the label, but it looks like text.", table, COLUMNS, option)
    read_rows(content, layout)


def _has_text_for_labels(layout: Layout) -> bool:
    """Whether the labels are as long as their spans, at several lengths."""
    rows = layout.body[:_SAMPLED_ROWS]
    lengths = []
    for row in rows:
        start, end, label = (row.cell(layout.places.get(name)) for name in ("start", "end", "label"))
        if (whole_number(end) or 0) - (whole_number(start) or 0) == len(label):
            lengths.append(len(label))
    return len(set(lengths)) >= 3 and len(lengths) >= 0.8 * len(rows)


def _is_for_another_table(table: Table, declared: Sequence[str]) -> bool:
    """Whether it names headers that this table lacks, or numbers the columns as only a table with no header needs."""
    try:
        find_columns(table, COLUMNS, declared)
    except ColumnsNeeded:
        return True
    places = [item.partition("=")[2].strip() for item in declared]
    return len(places) >= 3 and all(place.isdecimal() or place in ("", "-") for place in places)


def read_rows(content: Content, layout: Layout) -> None:
    file = layout.table.file.label
    places = _present(layout)
    content.columns[file] = Layout(layout.table._replace(rows=[]), places, layout.header, [])
    if not layout.body:
        return
    _remark_on_layout(content, layout, places)
    at_document, at_start, at_end = places["document"], places["start"], places["end"]
    at_label, at_text, at_confidence, at_concept, at_id = map(
        places.get, ("label", "text", "confidence", CONCEPT, "id")
    )
    width = max(places.values()) + 1
    widest = len((layout.header or layout.body[0]).cells)
    has_tabs = layout.table.delimiter == "\t"
    written_name, document = None, ""
    annotations: list[Annotation] | None = None
    for row in layout.body:
        line, cells, written = row
        if len(cells) < width:
            cells = cells + [""] * (width - len(cells))
        elif len(cells) > widest and layout.header:
            _remark_on_surplus(content, row, widest, file)
        if cells[at_document] != written_name:
            written_name, document = cells[at_document], document_name(cells[at_document])
            annotations = None
        start, end = cells[at_start], cells[at_end]
        label = UNNAMED if at_label is None else intern(cells[at_label].strip())
        if document and label and start.isdecimal() and end.isdecimal() and len(start + end) < 19:
            span = Span(int(start), int(end))
        elif checked := _checked_span(content, document, label, start, end, file, line):
            span = checked
        else:
            continue
        text = None if at_text is None else cells[at_text] or None
        if text and at_text is not None and has_tabs and '"' in written[at_text]:
            text = _text_of(written[at_text], text, span)
            content.quoted[file, text] = written[at_text]
        concept = "" if at_concept is None else cells[at_concept].strip()
        fields = ((CONCEPT, concept),) if concept else ()
        name = "" if at_id is None else cells[at_id].strip()
        confidence = None if at_confidence is None else content.confidence(cells[at_confidence], file, line, document)
        if annotations is None:
            annotations = content.open_document(document, file, line)
        annotations.append(Annotation(document, label, (span,), fields, name, file, line, None, text, confidence))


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
    width = max(3, *(len(row.cells) for row in layout.body))
    return {name: place for name, place in layout.places.items() if place < width}


def _remark_on_layout(content: Content, layout: Layout, places: Mapping[str, int]) -> None:
    file, first = layout.table.file.label, layout.header or layout.body[0]
    if "label" not in places:
        message = f"No column holds labels, so every span is a “{UNNAMED}”. If one does, name it: --columns label=N"
        content.warn(message, file, first.line)
    for row in layout.table.rows[: layout.table.rows.index(first)]:
        looks_like_data = row.cell(places["start"]).isdecimal() and row.cell(places["end"]).isdecimal()
        if looks_like_data:
            content.skip("This row is above the header.", file, row.line)
        elif not layout.header:
            content.note("This line is taken for a title.", file, row.line)


def _remark_on_surplus(content: Content, row: TableRow, widest: int, file: str) -> None:
    if any(map(str.strip, row.cells[widest:])):
        message = f"The row has {len(row.cells)} cells and the header {widest}. Does a cell need quotation marks?"
        content.warn(message, file, row.line)


def _checked_span(
    content: Content, document: str, label: str, start: str, end: str, file: str, line: int
) -> Span | None:
    if not document:
        content.skip("The row names no document.", file, line)
    elif span := content.span(start, end, file, line, document):
        if label:
            return span
        content.skip("The row has no label.", file, line, document)
    return None


def write_tables(content: Content, changes: Changes) -> dict[SourceFile, bytes]:
    shares = changes.by_file(content)
    return {file: _written(_table(file), content.columns[file.label], own) for file, own in shares.items()}


def _written(table: Table, layout: Layout, changes: Changes) -> bytes:
    places = layout.places or {name: place for place, name in enumerate(USUAL_ORDER[:-1])}
    changed: dict[int, Cells | None] = {}
    for old, new in changes.replaced.items():
        before, after = _values(old), _values(new) if new else {}
        differing = {name: value for name, value in after.items() if value != before.get(name)}
        changed[old.line or 0] = _cells(differing, places) if new else None

    last_rows = {document_name(row.cell(places["document"])): row for row in table.rows}
    ids = new_ids([row.cell(places.get("id")) for row in table.rows])
    added = []
    for new in changes.added:
        above = last_rows.get(new.document)
        values = {**_values(new), "document": above.cell(places["document"]) if above else new.document}
        values["id"] = next(ids)
        if new.confidence is not None:
            values["confidence"] = new.confidence
        last = above or (table.rows[-1] if table.rows else None)
        added.append((last.line if last else 0, _cells(values, places)))
    return changed_table(table, changed, added)


def _values(annotation: Annotation) -> dict[str, str | int | float]:
    start, end, _ = only_span(annotation, "A table")
    optional = {"text": annotation.text, CONCEPT: annotation.get(CONCEPT) or ""}
    given = {name: value for name, value in optional.items() if isinstance(value, str)}
    return {"start": start, "end": end, "label": annotation.label, **given}


def _cells(values: Mapping[str, str | int | float], places: Mapping[str, int]) -> Cells:
    return {places[name]: value for name, value in values.items() if name in places}
