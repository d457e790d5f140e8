"""The optional protocol by which a task says that one folder holds the work of several annotators."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from offkey.files.source import Source
from offkey.model import OffkeyError, Option, Options, Problem

ANNOTATORS = Option(
    "annotators", "texts", "Two names: read the first annotator's files as the key, and the second's as the run."
)


class NothingShared(OffkeyError):
    """Two annotators have no document in common."""


@runtime_checkable
class NamesAnnotators(Protocol):
    """Such a task also takes the option ANNOTATORS, so that a pair is opened like any key and run."""

    def annotators(self, source: Source, options: Options) -> tuple[Sequence[str], Sequence[Problem]]:
        """Their names, and a word on each file that is nobody's finished work."""
