"""The queries of one key or one run."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from offkey.files.texts import TextFinder
from offkey.formats.format import Documents, Entry, Files, Ledger, Opening, Reader
from offkey.formats.kbp.annotations import OFFICIAL, Annotations, Annotator, Origin
from offkey.formats.kbp.corpus.texts import Corpus
from offkey.formats.kbp.read import read_rows
from offkey.formats.kbp.sheet import read_sheet
from offkey.formats.kbp.write import Layout, edited_sheet
from offkey.model import Edits, Layer, Problem, Side
from offkey.model.schemes.kbp import Kind, Row, is_nil

_WIDTHS = {Kind.ASSESSMENTS: 12, Kind.RESPONSES: 9, Kind.TEMPORAL: 10, Kind.TEMPORAL_2011: 7}


class KbpReader(Reader):
    """Its units are queries. It counts offsets in the cited texts, so it gives annotations that are already placed."""

    derived_fields = ("query", "offset judgments")

    def __init__(self, opening: Opening, layout: Layout, rows: Sequence[Row], problems: Sequence[Problem]) -> None:
        super().__init__(opening)
        self.layout, (sheet, kind, annotator) = layout, layout
        self.title, self.convention = kind.value, OFFICIAL.declared(opening.option("offsets"))
        self.ledger.problems += problems
        self.ledger.kept["comment"] += len(sheet.comments)
        self.ledger.unread["line above the table"] += len(sheet.headings)
        width, nils = _WIDTHS[kind], {row.line for row in rows if is_nil(row) and kind is not Kind.TEMPORAL_2011}
        for line in sheet.lines:
            if len(line.cells) > (used := 4 if line.line in nils else width):
                self.ledger.unread.update(f"column {at + 1}" for at in range(used, len(line.cells)) if line.cell(at))
        by_query: defaultdict[str, list[Row]] = defaultdict(list)
        for row in rows:
            by_query[row.query].append(
                row if self.convention == OFFICIAL else annotator.officially_counted(row, self.convention)
            )
        origin = Origin(sheet.label, self.convention)
        self.documents = {
            name: partial(_read, Annotations(by_query[name], annotator, origin)) for name in sorted(by_query)
        }

    def edited(self, side: Side, edits: Edits, documents: Documents) -> Files:
        return {self.layout.sheet.table.file: edited_sheet(self.layout, self.convention, edits)}


def open_sheet(opening: Opening) -> KbpReader:
    """For where it is read by itself, with no texts."""
    sheet = read_sheet(opening.source.only_file())
    layout = Layout(sheet, sheet.kind or Kind.RESPONSES, Annotator(Corpus(TextFinder(), ())))
    return KbpReader(opening, layout, *read_rows(sheet, layout.kind))


def _read(annotations: Annotations, ledger: Ledger) -> Entry:
    nils = sum(map(is_nil, annotations.rows))
    ledger.layers[Layer.RELATIONS] += len(annotations) - nils
    ledger.kept["NIL"] += nils
    return Entry(annotations)
