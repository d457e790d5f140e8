"""Labelled spans in any mix of tables, brat, PubTator, CoNLL columns, JSON, lists and frames."""

from collections.abc import Mapping
from pathlib import Path

from offkey.files.columns import COLUMN_OPTIONS
from offkey.files.source import Source
from offkey.model import Document, Edits, Option, Side
from offkey.tasks.task import OFFSET_OPTIONS, Reading, Request, Task


class Spans(Task):
    name = "spans"
    title = "Span files"
    options = (
        Option(
            "match", "choice", "Whether spans must be the same or need only overlap.", "exact", ("exact", "overlap")
        ),
        Option("unlabelled", "flag", "Match spans whatever their labels."),
        Option("label", "texts", "Score only these labels."),
        Option("label_map", "texts", "Read one label as another, in key and run: PER=PERSON."),
        Option("profile", "choice", "Add the rules of a campaign's scorer.", "plain", ("plain", "symptemist", "wnut")),
        Option("strict_tags", "flag", "In CoNLL columns, drop an entity that opens with I-, as strict IOB2 does."),
        Option("layer", "texts", "Which member of JSON records, or which column of tags, holds the run's spans."),
        Option("key_layer", "texts", "The same for the key."),
        *COLUMN_OPTIONS,
        *OFFSET_OPTIONS,
    )
    tools = {"conlleval": "offkey.tasks.spans.official"}  # noqa: RUF012

    def recognise(self, source: Source) -> float:
        from offkey.tasks.spans.formats import rate

        return rate(source)

    def holds_both_sides(self, source: Source) -> bool:
        from offkey.tasks.spans.formats import holds_both_sides

        return holds_both_sides(source)

    def read(self, request: Request) -> Reading:
        from offkey.tasks.spans.corpus import read_corpus

        return read_corpus(request)

    def write(self, side: Side, edits: Edits, documents: Mapping[str, Document], target: Path) -> None:
        from offkey.tasks.spans.write import write_side

        write_side(side, edits, documents, target)


TASK = Spans()
