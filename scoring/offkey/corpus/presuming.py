"""A file of annotations that is not Unicode is taken for Windows-1252 only if no score can depend on that."""

from collections.abc import Iterable
from dataclasses import replace

from offkey.files.source import SourceFile
from offkey.files.text import EncodingNeeded
from offkey.model import Code, Problem, Severity, Side


def with_presumptions_checked(side: Side, files: Iterable[SourceFile]) -> Side:
    doubts = {file.label: file.doubt for file in files if file.doubt}
    presumed = {}
    for annotation in side.annotations() if doubts else ():
        if doubt := doubts.get(annotation.file):
            names = [
                annotation.label,
                *(value if isinstance(value, str) else role for role, value in annotation.fields),
            ]
            # A document that is named after its file has its name from the file system.
            if annotation.document not in annotation.file:
                names.append(annotation.document)
            if not all(map(str.isascii, names)):
                raise doubt
            presumed[annotation.file] = doubt
    notes = list(map(presumption_note, presumed.values()))
    return replace(side, problems=[*side.problems, *notes]) if notes else side


def presumption_note(doubt: EncodingNeeded) -> Problem:
    message = "It is not Unicode, and is read as Windows-1252, on which no score depends. --encoding names another."
    return doubt.problem._replace(severity=Severity.NOTE, message=message, code=Code.PRESUMED_ENCODING)
