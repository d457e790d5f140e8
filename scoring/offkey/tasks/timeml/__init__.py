"""TimeML, scored as the TempEval-3 toolkit scores it."""

import re
from collections.abc import Mapping
from pathlib import Path

from offkey.files.source import Source
from offkey.model import Document, Edits, Option, Side
from offkey.tasks.task import Reading, Request, Task, best_of

ROOT = re.compile(r"<TimeML[\s/>]")
FORMAT = "TimeML"


class TimeML(Task):
    name = "timeml"
    title = "TimeML"
    options = (
        Option("sound_closure", "flag", "Infer links by exact point algebra, in place of the official scorer's graph."),
    )
    tools = {"TE3-evaluation": "offkey.tasks.timeml.official"}  # noqa: RUF012

    def recognise(self, source: Source) -> float:
        return best_of(source, lambda name, sample: 1 if ROOT.search(sample) else 0.3 * name.lower().endswith(".tml"))

    def read(self, request: Request) -> Reading:
        from offkey.tasks.timeml.corpus import read_corpus

        return read_corpus(request)

    def check(self, request: Request) -> Reading:
        from offkey.tasks.timeml.check import check_with_timeml

        return check_with_timeml(request, self.read)

    def write(self, side: Side, edits: Edits, documents: Mapping[str, Document], target: Path) -> None:
        from offkey.tasks.timeml.write import write_side

        write_side(side, edits, documents, target)


TASK = TimeML()
