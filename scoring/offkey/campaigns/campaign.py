"""What a campaign provides."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from offkey.corpus.request import Request
from offkey.files.source import Source
from offkey.model import Document, Evaluation, Option, Options, Problem, Rules, Side
from offkey.model.fusion import Fusion


class Reading(NamedTuple):
    key: Side | None
    runs: Sequence[Side]
    documents: Mapping[str, Document]
    rules: Rules
    survey: Any = None
    """What was worked out while reading, where that goes a document at a time."""
    settled: Options = MappingProxyType({})
    """The value of each option whose default depends on the files."""


class Campaign(NamedTuple):
    """Each is imported at every start, for its options, so it gives its functions by `later`."""

    name: str
    title: str
    formats: Sequence[str]
    """Those that it reads, the key's first. With none, it reads all that hold spans."""
    read: Callable[[Request], Reading]
    """Faults of one file or line become the sides' problems. OffkeyError is for when nothing can be scored."""
    options: Sequence[Option] = ()
    check: Callable[[Request], Reading] | None = None
    """As `read`, with the campaign's rules for submissions applied to the runs as well."""
    tools: Mapping[str, str] = {}
    """For `offkey as`: each old tool's name, and the `module:function` from its arguments to its exit status."""
    prefers: Callable[[Sequence[Source]], bool] | None = None
    """Whether it is the one for inputs that the campaign of the key's format cannot read."""
    tracks: Callable[[Evaluation], Mapping[str, str]] | None = None
    """The title of each campaign that could score what is open in another way, by its name."""
    annotators: Callable[[Source, Options], tuple[Sequence[str], Sequence[Problem]]] | None = None
    """Those whose work one folder holds, and a word on each file that is nobody's. It then takes ANNOTATORS too."""
    team: Callable[[Request], Reading] | None = None
    """Reads each annotator in the request's runs once, as a run with no key and only the documents that they did."""
    fuse: Callable[[Request, Path], Fusion] | None = None
    """The request's runs are the subsystems' bundles. Files are written only if all goes well."""
