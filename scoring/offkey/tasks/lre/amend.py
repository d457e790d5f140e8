"""A verdict on a trial changes the segment's language in the key."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from offkey.files.line_editor import LineEditor
from offkey.files.output import write_copy
from offkey.files.source import Source
from offkey.files.table import is_workbook, read_table
from offkey.files.table_copy import changed_table
from offkey.model import Annotation, Edits, Judgment, OffkeyError, Outcome, ScoredRun, Side
from offkey.tasks.amending import NO_EDITS, Amending, Choice, Question, Ruling, Verdict
from offkey.tasks.lre.judge import is_accepted
from offkey.tasks.lre.languages import OUT_OF_SET, TARGETS, language_of

_SECOND_FIELD = re.compile(r'^([\s"]*[^\s,;"]+[\s,;"]+)[^\s,;"]+')


class LreAmending(Amending):
    takes_corrections = False

    def __init__(self, test: str) -> None:
        self._test = test

    def questions(self, judgment: Judgment, verdict: Verdict, run: ScoredRun) -> Sequence[Question]:
        if verdict is Verdict.NEITHER or (verdict is Verdict.RUN_RIGHT and judgment.outcome is Outcome.FN):
            accepted = [answer for answer in run.annotations(judgment.unit)[1] if is_accepted(answer)]
            likeliest = max(accepted, key=lambda answer: answer.confidence or 0).label if accepted else OUT_OF_SET
            choices = tuple(map(Choice, (*TARGETS[self._test], OUT_OF_SET)))
            default = likeliest if verdict is Verdict.RUN_RIGHT else None
            return [Question("language", "The segment's language", choices, default)]
        return ()

    def amend(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        label = ruling.answers.get("language")
        if ruling.verdict is Verdict.RUN_RIGHT and ruling.run and is_accepted(ruling.run[0]):
            label = ruling.run[0].label
        if not (label and key) or label == key[0].label or ruling.verdict in (Verdict.KEY_RIGHT, Verdict.BOTH):
            return NO_EDITS
        fields = (("language", language_of(label, self._test)), ("duration", key[0].get("duration")))
        return Edits({key[0]: replace(key[0], label=label, fields=fields)})


def write_key(side: Side, edits: Edits, target: Path) -> None:
    if not isinstance(source := side.layout, Source):
        raise OffkeyError("A corrected copy can be written of a key, but not of a submit file.", side.path)
    file = source.only_file()
    languages = {old.line: str(new.get("language")) if new else None for old, new in edits.replaced.items() if old.line}
    if is_workbook(file):
        changed = {line: {1: language} if language else None for line, language in languages.items()}
        content = changed_table(read_table(file), changed, [])
    else:
        editor = LineEditor(file)
        for line, language in languages.items():
            editor.replace(line, language and _SECOND_FIELD.sub(rf"\g<1>{language}", editor.lines[line - 1]))
        content = editor.content()
    write_copy(source, {file: content}, target)
