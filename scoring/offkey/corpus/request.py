"""Opened inputs, and short names that tell them apart."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from offkey.files.source import Source, bare_name
from offkey.files.texts import TextFinder
from offkey.formats.format import Opening, Reader
from offkey.formats.registry import FORMATS, files_of
from offkey.model import OffkeyError, Option, Options, Progress, no_progress
from offkey.model.scoring import Digest

_CONVENTIONS = "utf16, bytes, inclusive, one-based, crlf-one, or their opposites"
OFFSET_OPTIONS = (
    Option("offsets", "texts", f"How the run counts offsets, if not in its format's way: {_CONVENTIONS}."),
    Option("key_offsets", "texts", "How the key counts offsets, in the same words."),
)
"""For every campaign whose files hold offsets."""
ANNOTATORS = Option(
    "annotators", "texts", "Whose work to read, where an input holds several people's. Of two, the first is the key."
)
UNFINISHED = Option("include_unfinished", "flag", "Also read the documents that an annotator has not finished.")


def distinct_names(given: Sequence[Any], fallbacks: Sequence[str]) -> list[str]:
    """`gold/Newswire` and `runs/chrono/Newswire` are `gold` and `chrono`. Data in memory takes its fallback."""
    paths = [
        [bare_name(part) for part in Path(os.path.normpath(Path(each).absolute())).parts]
        if isinstance(each, str | os.PathLike)
        else [fallback]
        for each, fallback in zip(given, fallbacks, strict=True)
    ]
    seen: Counter[str] = Counter()
    names = []
    for parts in paths:
        others = [other for other in paths if other != parts]
        depth = 1
        while depth < len(parts) and any(other[-depth:] == parts[-depth:] for other in others):
            depth += 1
        name = parts[-depth]
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


class Plan(NamedTuple):
    """How to go about reading. It never changes what is read, but for `only`."""

    workers: int | None = 1
    """None for as many as pay."""
    digests: Callable[[], Sequence[Digest[Any]]] = tuple
    """Gives what will be asked of every unit, so that it can be worked out while the unit is at hand."""
    measure: str | None = None
    keeps_survey: bool = False
    earlier: Any = None
    """The survey of an earlier reading."""
    only: Collection[str] = ()
    """For a first look: the documents to take from crowded folders."""


USUAL_PLAN = Plan()


class Request(NamedTuple):
    """Opened inputs. There is no key when runs are opened alone, and no run when the key's file holds both sides."""

    key: Source | None
    runs: Sequence[Source]
    text: Source | None
    options: Options
    encoding: str | None = None
    progress: Progress = no_progress
    plan: Plan = USUAL_PLAN

    @property
    def sources(self) -> list[Source]:
        return [self.key, *self.runs] if self.key else list(self.runs)

    def texts(self) -> TextFinder:
        return TextFinder(self.text, self.sources, self.encoding)

    def opening(
        self, source: Source, key: Reader | None = None, properties: Collection[str] = (), key_size: int = 0
    ) -> Opening:
        return Opening(
            FORMATS[source.format],
            source,
            files_of(source),
            self.options,
            key.opening.held if key else Counter(),
            is_key=source is self.key,
            runs=self.runs or self.sources,
            key=key,
            properties=properties,
            key_size=key_size,
        )

    def open(
        self, source: Source, key: Reader | None = None, properties: Collection[str] = (), key_size: int = 0
    ) -> Reader:
        return FORMATS[source.format].open(self.opening(source, key, properties, key_size))


class NothingShared(OffkeyError):
    """Two annotators have no document in common."""
