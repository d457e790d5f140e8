"""A corrected copy of a key or a run. It is UTF-8 with tabs, as the official tools need, whatever it was read from."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from offkey.files.output import write_copy
from offkey.files.source import Source
from offkey.model import Annotation, Edits, OffkeyError, Side
from offkey.offsets.conventions import PLAIN, Convention
from offkey.tasks.kbp.annotations import OFFICIAL, Annotator, is_nil
from offkey.tasks.kbp.rows import NIL, ROLES, Kind, Row, cell_of, parse_spans
from offkey.tasks.kbp.sheet import Sheet


class Layout(NamedTuple):
    source: Source
    sheet: Sheet
    kind: Kind
    annotator: Annotator


def write_side(side: Side, edits: Edits, target: Path) -> None:
    layout: Layout = side.layout
    writer = _Writer(layout, PLAIN.declared(side.convention))
    lines = {line.line: line.cells for line in layout.sheet.lines}
    for old, new in edits.replaced.items():
        if old.line in lines and old.file == layout.sheet.label:
            if new is None:
                del lines[old.line]
            else:
                lines[old.line] = writer.changed(lines[old.line], old, new)
    rows = [*lines.values(), *(writer.added(unit, annotation) for unit, annotation in edits.added)]
    if any(character in cell for cells in rows for cell in cells for character in "\t\n"):
        raise OffkeyError("A value holds a tab or a line end, which this format cannot hold.", layout.sheet.label)
    content = "".join("\t".join(cells) + "\n" for cells in rows).encode(errors="replace")
    write_copy(layout.source, {layout.sheet.table.file: content}, target)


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
