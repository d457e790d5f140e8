"""Rows as annotations, and back."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, overload

from offkey.formats.kbp.corpus.texts import Corpus
from offkey.model import Annotation, Field
from offkey.model.schemes.kbp import NIL, ROLES, Row, cell_of, is_date, is_nil, parse_spans, spans_of
from offkey.offsets.conventions import Convention

OFFICIAL = Convention("utf16", inclusive=True)


class Origin(NamedTuple):
    file: str = ""
    convention: Convention = OFFICIAL


class Annotator:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._rows: dict[Annotation, Row] = {}

    def officially_counted(self, row: Row, convention: Convention) -> Row:
        ours, theirs = (self.corpus.ruler(row.document, each) for each in (OFFICIAL, convention))
        spans = [ours.to_written(theirs.to_plain(span)) for span in spans_of(row.offsets)]
        cells = zip(row.offsets, ROLES, strict=False)
        offsets = [cell_of(spans, role) if parse_spans(cell) else cell for cell, role in cells]
        return row._replace(offsets=offsets, written=row.offsets)

    def annotate(self, row: Row, origin: Origin) -> Annotation:
        spans, written = self.corpus.ruler(row.document, origin.convention).place(spans_of(row.written or row.offsets))
        fields: list[Field] = [("query", row.query)]
        named = {"filler": row.filler or NIL * is_nil(row), "constraint": row.constraint, "date": row.date}
        fields += [(name, value) for name, value in named.items() if value]
        if row.verdict:
            fields += [("judgment", row.verdict), ("offset judgments", " ".join(row.offset_verdicts))]
            fields.append(("class", str(row.answer)))
        # A date is normalised, so it says nothing of what its offsets should select.
        is_cited_date = is_date(row.slot) and self.corpus.has_text(row.document)
        text = None if is_cited_date else row.filler or NIL * is_nil(row) or None
        annotation = Annotation(
            row.document,
            row.slot,
            spans,
            tuple(fields),
            file=origin.file,
            line=row.line,
            written=written,
            text=text,
            confidence=row.confidence,
        )
        self._rows[annotation] = row
        return annotation

    def row_of(self, annotation: Annotation) -> Row:
        """For one made from a row, that row, with its offsets spelt as they were."""
        if annotation in self._rows:
            return self._rows[annotation]
        fields = {name: value for name, value in annotation.fields if isinstance(value, str)}
        ruler = self.corpus.ruler(annotation.document, OFFICIAL)
        spans = list(map(ruler.to_written, annotation.spans))
        answer = fields.get("class", "")
        return Row(
            annotation.line,
            fields.get("query", ""),
            annotation.label,
            annotation.document,
            filler=fields.get("filler", ""),
            offsets=[cell_of(spans, role) for role in ROLES[: 4 if "constraint" in fields else 3]],
            verdict=fields.get("judgment", ""),
            offset_verdicts=[*fields.get("offset judgments", "").split(" "), "0", "0"][:3],
            answer=int(answer) if answer.removeprefix("-").isdecimal() else 0,
            confidence=annotation.confidence,
            constraint=fields.get("constraint", ""),
            date=fields.get("date", ""),
        )

    def view(self, annotations: Sequence[Annotation]) -> "View":
        if isinstance(annotations, Annotations):
            return View(annotations.rows, annotations.of)
        rows = list(map(self.row_of, annotations))
        by_row = dict(zip(map(id, rows), annotations, strict=True))
        return View(rows, lambda row: by_row[id(row)])


class View(NamedTuple):
    rows: Sequence[Row]
    annotation: Callable[[Row], Annotation]


class Annotations(Sequence[Annotation]):
    """A query's annotations, each made when first asked for. Most of a key is other teams' wrong responses."""

    def __init__(self, rows: Sequence[Row], annotator: Annotator, origin: Origin) -> None:
        self.rows = rows
        self._annotator = annotator
        self._origin = origin
        self._made: dict[int, Annotation] = {}

    def of(self, row: Row) -> Annotation:
        return self._made.get(id(row)) or self._made.setdefault(id(row), self._annotator.annotate(row, self._origin))

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, index: int) -> Annotation: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Annotation]: ...

    def __getitem__(self, index: int | slice) -> Annotation | Sequence[Annotation]:
        return list(map(self.of, self.rows[index])) if isinstance(index, slice) else self.of(self.rows[index])
