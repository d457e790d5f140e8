"""The segments of a key or a submit file, under one test and condition."""

import re
from collections.abc import Mapping
from functools import partial

from offkey.files.line_editor import LineEditor
from offkey.files.table import is_workbook, read_table
from offkey.files.table_copy import changed_table
from offkey.formats.format import Documents, Entry, Files, Ledger, Opening, Reader
from offkey.formats.lre import is_bundle
from offkey.formats.lre.read import Answer, Segment, read_key, read_submit
from offkey.model import Annotation, Edits, Layer, OffkeyError, Side
from offkey.model.schemes.lre import ACCEPTED, REJECTED, class_of
from offkey.model.wording import listed

_SECOND_FIELD = re.compile(r'^([\s"]*[^\s,;"]+[\s,;"]+)[^\s,;"]+')


def open_file(opening: Opening) -> Reader:
    if is_bundle(opening.source):
        raise OffkeyError(
            "Score bundles hold no decisions. Check this one with `offkey check`, or make a submit file from it "
            "with `offkey fuse` (in the window: File, Fuse Score Bundles).",
            opening.source.label,
        )
    return _KeyReader(opening) if opening.is_key else _SubmitReader(opening)


class _KeyReader(Reader):
    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        self.title, self._file = "LRE07 key", self.source.only_file()
        segments, self.ledger.problems = read_key(self._file, self.ledger)
        self.documents = {name: partial(self._read, name, segment) for name, segment in segments.items()}

    def edited(self, side: Side, edits: Edits, documents: Documents) -> Files:
        languages = {
            old.line: str(new.get("language")) if new else None for old, new in edits.replaced.items() if old.line
        }
        if is_workbook(self._file):
            changed = {line: {1: language} if language else None for line, language in languages.items()}
            return {self._file: changed_table(read_table(self._file), changed, [])}
        editor = LineEditor(self._file)
        for line, language in languages.items():
            editor.replace(line, language and _SECOND_FIELD.sub(rf"\g<1>{language}", editor.lines[line - 1]))
        return {self._file: editor.content()}

    def _read(self, name: str, segment: Segment, ledger: Ledger) -> Entry:
        ledger.layers[Layer.ATTRIBUTES] += 1
        fields = (("language", segment.language), ("duration", segment.duration or None))
        label = class_of(segment.language, self.opening.options["test"])
        return Entry([Annotation(name, label, fields=fields, file=self._file.label, line=segment.line)])


class _SubmitReader(Reader):
    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        self.title, file = "LRE07 submit file", self.source.only_file()
        parts, self.ledger.problems = read_submit(file, self.ledger)
        test, condition = opening.options["test"], opening.options["condition"]
        if (test, condition) not in parts:
            offered = listed([f"--test {each} --condition {other}" for each, other in parts], 12)
            raise OffkeyError(
                f"It has no {condition}-set trials of {test}. It can be scored with {offered}.", file.label
            )
        self.documents = {
            name: partial(_trials, name, own, file.label) for name, own in parts.pop((test, condition)).items()
        }
        for (test, condition), answers in parts.items():
            self.ledger.unread[f"{condition}-set trial of {test}"] += sum(map(len, answers.values()))


def _trials(segment: str, answers: Mapping[str, Answer], file: str, ledger: Ledger) -> Entry:
    ledger.layers[Layer.ATTRIBUTES] += len(answers)
    return Entry(
        [
            Annotation(segment, target, (), ACCEPTED if said else REJECTED, "", file, line, confidence=score)
            for target, (said, score, line) in answers.items()
        ]
    )
