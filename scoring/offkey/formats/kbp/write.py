"""A corrected copy of a key or a run. That of a spreadsheet is plain text with tabs, for the official tools."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from offkey.files.line_editor import LineEditor
from offkey.formats.kbp.annotations import OFFICIAL, Annotator
from offkey.formats.kbp.sheet import Sheet
from offkey.model import Annotation, Edits, OffkeyError
from offkey.model.schemes.kbp import NIL, ROLES, Kind, Row, cell_of, is_nil, parse_spans
from offkey.offsets.conventions import Convention


class Layout(NamedTuple):
    sheet: Sheet
    kind: Kind
    annotator: Annotator


def edited_sheet(layout: Layout, convention: Convention, edits: Edits) -> bytes:
    writer, table = _Writer(layout, convention), layout.sheet.table
    lines = {line.line: line.cells for line in layout.sheet.lines}
    changed = {
        old.line: writer.changed(lines[old.line], old, new) if new else None
        for old, new in edits.replaced.items()
        if old.line in lines and old.file == layout.sheet.label
    }
    added = [_joined(writer.added(unit, annotation), layout.sheet) for unit, annotation in edits.added]
    if table.delimiter != "\t" or any(row.cells != row.written for row in table.rows):
        kept = (_joined(cells, layout.sheet) for cells in (lines | changed).values() if cells)
        return "".join(f"{line}\n" for line in (*kept, *added)).encode(errors="replace")
    editor = LineEditor(table.file)
    for number, cells in changed.items():
        editor.replace(number, _joined(cells, layout.sheet) if cells else None)
    editor.insert(len(editor.lines), added)
    return editor.content()


def _joined(cells: Sequence[str], sheet: Sheet) -> str:
    if any(character in cell for cell in cells for character in "\t\r\n"):
        raise OffkeyError("A value holds a tab or a line end, which this format cannot hold.", sheet.label)
    return "\t".join(cells)


class _Writer:
    def __init__(self, layout: Layout, convention: Convention) -> None:
        self._layout = layout
        self._convention = convention
        self._run_id = layout.sheet.lines[0].cell(4 if layout.kind is Kind.TEMPORAL_2011 else 2)
        self._items = Counter(line.cell(1) for line in layout.sheet.lines)

    def changed(self, cells: list[str], old: Annotation, new: Annotation) -> list[str]:
        """Cells that the edit does not touch keep their spelling."""
        query = self._layout.annotator.row_of(old).query
        before, after = (self._cells(self._row(query, each)) for each in (old, new))
        if len(before) != len(after):
            return after
        kept = cells + [""] * (len(after) - len(cells))
        merged = [cell if was == now else now for cell, was, now in zip(kept, before, after, strict=False)]
        return merged + kept[len(after) :]

    def added(self, query: str, annotation: Annotation) -> list[str]:
        row = self._row(query, annotation)
        self._items[f"{query}:{row.slot}"] += 1
        return self._cells(row, self._items[f"{query}:{row.slot}"])

    def _row(self, query: str, annotation: Annotation) -> Row:
        """With its offsets as this file counts them. The spelling of a response is kept, since SFScore matches it."""
        annotator = self._layout.annotator
        row = annotator.row_of(annotation)._replace(query=query)
        if self._convention == OFFICIAL:
            return row
        spans = list(map(annotator.corpus.ruler(row.document, self._convention).to_written, annotation.spans))
        cells = zip(row.offsets, ROLES, strict=False)
        return row._replace(offsets=[cell_of(spans, role) if parse_spans(cell) else cell for cell, role in cells])

    def _cells(self, row: Row, item: int = 0) -> list[str]:
        kind, run_id = self._layout.kind, self._run_id
        if kind is Kind.ASSESSMENTS:
            judgments = [*row.offset_verdicts, row.verdict, str(row.answer)]
            return [str(item), f"{row.query}:{row.slot}", row.document, row.filler, *row.offsets, *judgments]
        if kind is Kind.TEMPORAL_2011:
            return [row.query, row.slot, row.constraint, row.date or "-", run_id, row.document or "-", row.filler]
        if is_nil(row):
            return [row.query, row.slot, run_id, NIL]
        if kind is Kind.TEMPORAL:
            *offsets, evidence = row.offsets
            return [row.query, row.slot, run_id, row.constraint, row.document, *offsets, row.date, evidence]
        confidence = "" if row.confidence is None else str(row.confidence)
        return [row.query, row.slot, run_id, row.document, row.filler, *row.offsets, confidence]
