"""What a campaign provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from offkey.files.source import Source
from offkey.files.texts import TextFinder, beside
from offkey.model import Document, Edits, OffkeyError, Option, Options, Progress, Rules, Side, no_progress

_CONVENTIONS = "utf16, bytes, inclusive, one-based, crlf-one, or their opposites"
OFFSET_OPTIONS = (
    Option("offsets", "texts", f"How the run counts offsets, if not in its format's way: {_CONVENTIONS}."),
    Option("key_offsets", "texts", "How the key counts offsets, in the same words."),
)
"""For every task whose files hold offsets."""


class Request(NamedTuple):
    """Opened inputs. There is no key when runs are opened alone, and no run when the key's file holds both sides."""

    key: Source | None
    runs: Sequence[Source]
    text: Source | None
    options: Options
    encoding: str | None = None
    progress: Progress = no_progress

    @property
    def sources(self) -> list[Source]:
        return [self.key, *self.runs] if self.key else list(self.runs)

    def texts(self) -> TextFinder:
        if self.text:
            return TextFinder([self.text])
        return TextFinder([*self.sources, beside(self.sources[0], self.encoding)])


class Reading(NamedTuple):
    key: Side | None
    runs: Sequence[Side]
    documents: Mapping[str, Document]
    rules: Rules


class Task(ABC):
    """Every task is imported to recognise files, so a task imports the rest of its package inside its methods."""

    name: str
    """Its package's name."""
    title: str
    options: Sequence[Option] = ()
    tools: Mapping[str, str] = MappingProxyType({})
    """For `offkey as`: each old tool's name, and the module whose `main(arguments) -> int` stands in for it."""

    @abstractmethod
    def recognise(self, source: Source) -> float:
        """How well the content suits this task, as key or run: 0 for not at all, 1 for beyond doubt. Never raises."""

    def holds_both_sides(self, source: Source) -> bool:
        return False

    @abstractmethod
    def read(self, request: Request) -> Reading:
        """Faults of one file or line become the sides' problems. OffkeyError is for when nothing can be scored."""

    def check(self, request: Request) -> Reading:
        """As `read`, with the campaign's rules for submissions applied to the runs as well."""
        return self.read(request)

    def write(self, side: Side, edits: Edits, documents: Mapping[str, Document], target: Path) -> None:
        """Write a copy of a side's files with the edits made, in its own convention, and all else kept."""
        raise OffkeyError(f"A corrected copy cannot be written in this format ({side.format or self.title}).")


def best_of(source: Source, rate: Callable[[str, str], float], most: int = 12) -> float:
    """The highest `rate(name, sample)` over a few of the source's files, those of every ending among them."""
    by_ending: dict[str, int] = {}
    best = 0.0
    for file in source.files:
        # Names such as APW19980807.0261 have no real ending.
        ending = file.suffix if file.suffix[1:].isalpha() else ""
        by_ending[ending] = by_ending.get(ending, 0) + 1
        if by_ending[ending] <= 3 and len(by_ending) <= most:
            best = max(best, rate(file.name, file.sample))
    return best
