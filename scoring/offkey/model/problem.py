"""What is wrong with an input."""

from enum import StrEnum
from typing import NamedTuple

OUR_READING = "the score is our reading"
"""A problem of a side that says these words takes the label "official" off the scores."""


class Severity(StrEnum):
    ERROR = "error"
    """Something could not be scored as given, so the total is incomplete."""
    WARNING = "warning"
    NOTE = "note"


class Code(StrEnum):
    """The kinds of problem that code acts on. Programs may rely on these names, and never on a message's words."""

    ENCODING = "encoding"
    PRESUMED_ENCODING = "presumed-encoding"
    UTF16_OFFSETS = "utf16-offsets"


class Problem(NamedTuple):
    severity: Severity
    message: str
    """What is wrong and what to do about it, in whole sentences."""
    file: str = ""
    line: int | None = None
    document: str = ""
    code: str = ""

    @property
    def place(self) -> str:
        if not self.file:
            return self.document
        return self.file if self.line is None else f"{self.file}:{self.line}"

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


class OffkeyError(Exception):
    """A fault of the input or the request, with a message that is fit to show."""

    def __init__(
        self, message: str, file: str = "", line: int | None = None, document: str = "", code: str = ""
    ) -> None:
        self.problem = Problem(Severity.ERROR, message, file, line, document, code)
        super().__init__(str(self.problem))

    def with_consequence(self, consequence: str, document: str = "") -> Problem:
        """The problem to report when the work goes on without this input."""
        problem = self.problem
        return problem._replace(message=f"{problem.message} {consequence}", document=problem.document or document)
