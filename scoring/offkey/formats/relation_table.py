"""Relations as the rows of a table, each with the offsets of its two arguments."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

from offkey.files.columns import Column, by_header, columns_for
from offkey.files.source import SourceFile
from offkey.files.table import is_workbook, read_table, sample_tables
from offkey.formats.format import Entry, Format, Ledger, Opening, Reader
from offkey.formats.table import COLUMNS, document_name
from offkey.model import Annotation
from offkey.model.schemes.structures import MENTION, relation_fields

_ARGUMENTS = {"arg1": "head subj subject source from e1 entity1", "arg2": "tail child obj object target to e2 entity2"}
_PARTS = {"start": "start begin", "end": "end", "label": "label type", "text": "text"}
_COLUMNS = (
    *(each for each in COLUMNS if each.name in ("document", "confidence")),
    Column("relation", ("relation_type", "rel", "label", "type"), required=True),
    *(
        Column(
            f"{argument}_{part}",
            tuple(f"{name}_{word}" for name in (argument, *names.split()) for word in words.split()),
            required=part in ("start", "end"),
            numeric=part in ("start", "end"),
        )
        for argument, names in _ARGUMENTS.items()
        for part, words in _PARTS.items()
    ),
)


class RelationTableReader(Reader):
    headline = "relations"
    has_own_spans = False

    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        rows = defaultdict(list)
        for file in self.files:
            table = read_table(file, suits=lambda sheet: by_header(sheet, _COLUMNS), presuming=True)
            layout = columns_for(table, _COLUMNS, opening.options, opening.is_key)
            self.ledger.problems += table.problems
            self.ledger.unread.update(layout.unread())
            if not {"arg1_label", "arg2_label"} <= layout.places.keys():
                self.headline = "relations-boundaries"
            for row in layout.body:
                cells = layout.cells(row)
                if cells["document"] and cells["relation"]:
                    rows[document_name(cells["document"])].append((cells, file.label, row.line))
                else:
                    self.ledger.skip("The row names no document, or no relation.", file.label, row.line)
        self.documents = {name: partial(_read, name, own) for name, own in rows.items()}

    @property
    def lists_empty_documents(self) -> bool:
        return False


def _read(name: str, rows: Sequence[tuple[Mapping[str, str], str, int]], ledger: Ledger) -> Entry:
    entities: dict[object, Annotation] = {}
    relations = []
    for cells, file, line in rows:
        ends = []
        for argument in _ARGUMENTS:
            start, end, label, text = (cells.get(f"{argument}_{part}", "") for part in _PARTS)
            if span := ledger.span(start, end, file, line, name):
                made = Annotation(name, label or MENTION, (span,), (), "", file, line, None, text or None)
                ends.append(entities.setdefault((label, span), made))
        if len(ends) == 2:
            confidence = ledger.confidence(cells.get("confidence", ""), file, line, name)
            relations.append(
                Annotation(name, cells["relation"], (), relation_fields(*ends), "", file, line, confidence=confidence)
            )
    ledger.count(relations)
    return Entry([*entities.values(), *relations], *rows[0][1:])


def _rate(file: SourceFile) -> float:
    is_likely = is_workbook(file) or "start" in file.sample[:2000].lower() or "begin" in file.sample[:2000].lower()
    return (
        0.96
        if is_likely
        and any(by_header(table, _COLUMNS) and not by_header(table, COLUMNS) for table in sample_tables(file))
        else 0
    )


FORMAT = Format("relation-table", "a table of relations", _rate, RelationTableReader)
