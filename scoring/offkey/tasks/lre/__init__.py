"""The 2007 NIST Language Recognition Evaluation: submit files, and the score bundles that are fused into them."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from offkey.files.source import Source
from offkey.files.table import sample_text
from offkey.model import Document, Edits, Option, Side
from offkey.tasks.lre.languages import CONDITIONS, DURATIONS, GENERAL, TARGETS
from offkey.tasks.task import Reading, Request, Task

if TYPE_CHECKING:
    from offkey.model.fusion import Fusion

_TRIAL = re.compile(r"(?im)^\W*[a-z]+_[ld]r\W+\w+\W+(closed|open)[-_]set\b")
_KEY_LINE = re.compile(rf"(?i)\S+[ \t,;]+({'|'.join(TARGETS[GENERAL])})(\.\w+)*([ \t,;].*)?")


class Lre(Task):
    name = "lre"
    title = "LRE07"
    options = (
        Option("test", "choice", "The language or dialect test.", GENERAL, tuple(TARGETS)),
        Option("condition", "choice", "Whether out-of-set segments are scored (open) or not.", "closed", CONDITIONS),
        Option("duration", "choice", "Score only segments of this many seconds.", "all", ("all", *DURATIONS)),
    )

    def recognise(self, source: Source) -> float:
        if any(file.suffix == ".wide" for file in source.files):
            return 0.9
        if len(source.files) != 1:
            return 0
        sample = sample_text(source.only_file())
        if _TRIAL.search(sample):
            return 1
        lines = [line.strip() for line in sample.splitlines()[:200] if line.strip()[:1] not in ("", "#")]
        return 0.6 * (2 * sum(bool(_KEY_LINE.fullmatch(line[:200])) for line in lines) > len(lines))

    def read(self, request: Request) -> Reading:
        from offkey.tasks.lre.sides import read_sides

        return read_sides(request)

    def check(self, request: Request) -> Reading:
        from offkey.tasks.lre.check import check

        return check(request)

    def write(self, side: Side, edits: Edits, documents: Mapping[str, Document], target: Path) -> None:
        from offkey.tasks.lre.amend import write_key

        write_key(side, edits, target)

    def fuse(self, request: Request, folder: Path) -> "Fusion":
        from offkey.tasks.lre.fuse import fuse

        return fuse(request, folder)


TASK = Lre()
