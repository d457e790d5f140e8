"""Spans that leave their document. The official extractor then shows the assessors the next one, with no warning."""

from collections.abc import Iterator

from offkey.model import Problem, Severity, Side
from offkey.tasks.kbp.annotations import Annotator
from offkey.tasks.kbp.rows import spans_of


def overruns(side: Side, annotator: Annotator) -> Iterator[Problem]:
    for annotations in side.units.values():
        for row in annotator.view(annotations).rows:
            extent = annotator.corpus.extent(row.document)
            if extent is None:
                continue
            spans = spans_of(row.offsets)
            for span, written in zip(spans, spans_of(row.written) or spans, strict=True):
                if span.end >= extent.length:
                    where = "past the end of" if extent.is_last else "into the next document, out of"
                    message = (
                        f"The {span.role} span {written.start}-{written.end} runs {where} {row.document}, "
                        f"whose last offset is {extent.length - 1}."
                    )
                    yield Problem(Severity.WARNING, message, side.layout.sheet.label, row.line, row.document)
