"""The errors of a bundle, whose 130 files may have a million lines that are all wrong alike."""

from collections import Counter

from offkey.model import Problem, Severity
from offkey.model.wording import counted

_MOST_ERRORS = 20


class Faults:
    """Errors by line. A file that is wrong throughout gives its first few and a count of the rest."""

    def __init__(self) -> None:
        self._first: list[Problem] = []
        self._seen: Counter[str] = Counter()

    def add(self, message: str, file: str, line: int | None = None, segment: str = "") -> None:
        self._seen[file] += 1
        if self._seen[file] <= _MOST_ERRORS:
            self._first.append(Problem(Severity.ERROR, message, file, line, segment))

    @property
    def problems(self) -> list[Problem]:
        return self._first + [
            Problem(Severity.ERROR, f"This file has {counted(seen - _MOST_ERRORS, 'more error')}.", file)
            for file, seen in self._seen.items()
            if seen > _MOST_ERRORS
        ]
