"""Anafora XML, scored as `anafora.evaluate` 1.2.0 scores it: SemEval-2018 task 6 Track 1, and Clinical TempEval."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from offkey.files.source import Source
from offkey.model import Document, Edits, Option, Options, Problem, Side
from offkey.tasks.annotators import ANNOTATORS
from offkey.tasks.task import OFFSET_OPTIONS, Reading, Request, Task, best_of

FORMAT = "Anafora"

_ROOT = re.compile(r"<data[\s/>]")

XML_NAME_REGEX = Option(
    "xml_name_regex", "text", "Read only the files whose names match, to pick one schema or annotator of several."
)
SCHEMA = Option("schema", "path", "An Anafora schema, which `offkey check` holds the runs to.")


class Anafora(Task):
    name = "anafora"
    title = "Anafora"
    options = (
        Option("include", "texts", "Score only these: type, type:property or type:property:value, with * for any."),
        Option("exclude", "texts", "Leave these out, written in the same way."),
        Option("overlap", "flag", "Count spans that overlap as equal."),
        Option("temporal_closure", "flag", "Credit links that the other side implies. Needs --include TYPE:PROPERTY."),
        XML_NAME_REGEX,
        ANNOTATORS,
        SCHEMA,
        *OFFSET_OPTIONS,
    )
    tools = {"anafora.evaluate": "offkey.tasks.anafora.official"}  # noqa: RUF012

    def recognise(self, source: Source) -> float:
        def rate(name: str, sample: str) -> float:
            if _ROOT.search(sample) and (name.lower().endswith(".xml") or "<annotations" in sample):
                return 0.9
            # Broken files, too, should get this task's account of what is wrong with them.
            return 0.1 if name.lower().endswith(".xml") else 0

        return best_of(source, rate)

    def read(self, request: Request) -> Reading:
        from offkey.tasks.anafora.annotators import with_annotators_chosen
        from offkey.tasks.anafora.corpus import read_corpus

        return read_corpus(with_annotators_chosen(request))

    def annotators(self, source: Source, options: Options) -> tuple[Sequence[str], Sequence[Problem]]:
        from offkey.tasks.anafora.annotators import read_project

        project = read_project(source, options)
        return list(project.work), project.problems

    def check(self, request: Request) -> Reading:
        from offkey.tasks.anafora.check import check_submission

        return check_submission(request, self.read)

    def write(self, side: Side, edits: Edits, documents: Mapping[str, Document], target: Path) -> None:
        from offkey.tasks.anafora.write import write_side

        write_side(side, edits, documents, target)


TASK = Anafora()
