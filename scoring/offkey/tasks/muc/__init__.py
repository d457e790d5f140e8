"""MUC-6: named entities (NE), coreference (CO), template elements (TE) and scenario templates (ST)."""

from collections.abc import Mapping
from pathlib import Path

from offkey.files.source import Source
from offkey.model import Document, Edits, Option, Side
from offkey.tasks.muc.kinds import rate
from offkey.tasks.task import Reading, Request, Task, best_of


class Muc(Task):
    name = "muc"
    title = "MUC-6"
    options = (
        Option("config", "path", "A configuration of the MUC scorer, for its slots, weights and word lists."),
        Option("intended_rules", "flag", "Score as the MUC scorer was meant to, without its known defects."),
        Option("realign", "flag", "Move a response's tags into the key's text, where its own text differs."),
    )
    tools = {"muc": "offkey.tasks.muc.official"}  # noqa: RUF012

    def recognise(self, source: Source) -> float:
        return best_of(source, rate)

    def read(self, request: Request) -> Reading:
        from offkey.tasks.muc.corpus import read_corpus

        return read_corpus(request)

    def check(self, request: Request) -> Reading:
        from offkey.tasks.muc.check import check_corpus

        return check_corpus(request)

    def write(self, side: Side, edits: Edits, documents: Mapping[str, Document], target: Path) -> None:
        from offkey.tasks.muc.write import write_side

        write_side(side, edits, documents, target)


TASK = Muc()
