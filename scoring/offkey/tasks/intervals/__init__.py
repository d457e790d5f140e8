"""Time expressions as intervals on the timeline: SemEval-2018 task 6 Track 2."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from offkey.files.source import Source
from offkey.model import Document, Edits, Evaluation, Option, Side
from offkey.tasks import anafora, timeml
from offkey.tasks.task import OFFSET_OPTIONS, Reading, Request, Task

# Enough to tell time expressions from Anafora's other uses.
_TELLTALES = frozenset(["Year", "Month-Of-Year", "Day-Of-Month", "Day-Of-Week", "Calendar-Interval", "Period"])
_MOST_LOOKED_AT = 5_000


class Intervals(Task):
    name = "intervals"
    title = "Time intervals"
    options = (
        Option(
            "dct", "path", "The documents' creation times: a folder of .dct or TimeML files, if not beside the key."
        ),
        anafora.XML_NAME_REGEX,
        anafora.SCHEMA,
        *OFFSET_OPTIONS,
    )

    def recognise(self, source: Source) -> float:
        """Below either format's own task, so that it is chosen only when the two formats meet."""
        return 0.4 * (anafora.TASK.recognise(source) > 0.5 or timeml.TASK.recognise(source) > 0.5)

    def read(self, request: Request) -> Reading:
        from offkey.tasks.intervals.corpus import read_corpus

        return read_corpus(request)

    def check(self, request: Request) -> Reading:
        from offkey.tasks.timeml.check import check_with_timeml

        return check_with_timeml(request, self.read)

    def write(self, side: Side, edits: Edits, documents: Mapping[str, Document], target: Path) -> None:
        (timeml if side.format == timeml.FORMAT else anafora).TASK.write(side, edits, documents, target)

    def tracks(self, evaluation: Evaluation) -> Mapping[str, str]:
        key = evaluation.key
        if key is None or any(side.format != anafora.FORMAT for side in (key, *(run.side for run in evaluation.runs))):
            return {}
        labels = (each.label for each in islice(key.annotations(), _MOST_LOOKED_AT))
        is_about_time = evaluation.task == self.name or not _TELLTALES.isdisjoint(labels)
        return {anafora.TASK.name: "Track 1", self.name: "Track 2"} if is_about_time else {}


TASK = Intervals()
