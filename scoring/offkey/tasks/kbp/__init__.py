"""TAC KBP 2013 slot filling, scored as SFScore 1.4.1 scores it, and temporal slot filling."""

import re
from collections.abc import Mapping
from pathlib import Path

from offkey.files.source import Source
from offkey.files.table import sample_text
from offkey.model import Document, Edits, Option, Side
from offkey.tasks.task import OFFSET_OPTIONS, Reading, Request, Task, best_of

# A slot in the second column, and later offsets, NIL or a temporal constraint.
_LINE = r"""(?m)^[^\t,;\r\n]{1,99}[\t,;] ?"?(?:[^\s,;]{1,99}:)?(?:per|org|gpe):[a-z_/-]+(?=[ "]*[\t,;])""" + (
    r""".{0,999}?[\t,;] ?"?(?:\d+-\d+|NIL|T[1-4]|V)(?![\w-])"""
)
_MOST_FILES = 50


class Kbp(Task):
    name = "kbp"
    title = "TAC KBP slot filling"
    options = (
        Option("slots", "path", "The query:slot pairs to score. Else those of --queries, or else those of the run."),
        Option("nocase", "flag", "Ignore the letter case of fillers."),
        Option("ignore_offsets", "flag", "Match a response with an assessment whatever their offsets."),
        Option("any_doc", "flag", "Match them whatever their documents and offsets."),
        Option("queries", "path", "The queries, to check a run against."),
        Option("doc_ids", "path", "The list of the corpus's document ids, to check a run against."),
        Option("doc_offsets", "path", "The list of where each document is in --text. Else an index is built once."),
        *OFFSET_OPTIONS,
    )
    tools = {  # noqa: RUF012
        "SFScore": "offkey.tasks.kbp.tools.sfscore",
        "TSFScore": "offkey.tasks.kbp.tools.tsfscore",
        "ShowTextForOffsets": "offkey.tasks.kbp.tools.show_text",
        "check_kbp_slot-filling": "offkey.tasks.kbp.tools.check_sf",
        "check_kbp_temporal-slot-filling": "offkey.tasks.kbp.tools.check_tsf",
    }

    def recognise(self, source: Source) -> float:
        # A key or a run is one file, and a folder of many may be the corpus, which is too large to sample.
        if len(source.files) > _MOST_FILES:
            return 0
        if source.is_file:
            return _rate(source.name, sample_text(source.only_file()))
        return best_of(source, _rate)

    def read(self, request: Request) -> Reading:
        from offkey.tasks.kbp.opening import open_inputs

        return open_inputs(request)

    def check(self, request: Request) -> Reading:
        from offkey.tasks.kbp.opening import open_inputs

        return open_inputs(request, validate=True)

    def write(self, side: Side, edits: Edits, documents: Mapping[str, Document], target: Path) -> None:
        from offkey.tasks.kbp.write import write_side

        write_side(side, edits, target)


def _rate(name: str, sample: str) -> float:
    return 0.95 if re.search(_LINE, sample.replace("\r", "\n")) else 0


TASK = Kbp()
