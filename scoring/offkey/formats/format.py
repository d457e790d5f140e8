"""What a format provides. It recognises, reads and writes, and knows no measure."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from operator import attrgetter
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple, TypeAlias

from offkey.files.source import Source, SourceFile
from offkey.files.table import decimal_number, whole_number
from offkey.model import Annotation, Code, Document, Edits, Layer, OffkeyError, Options, Problem, Side, Span
from offkey.model.grounding import DERIVED, Reply
from offkey.model.schemes.structures import EQUIVALENCE, layer_of
from offkey.model.wording import shortened
from offkey.offsets.conventions import PLAIN
from offkey.offsets.transfer import Frame

Files: TypeAlias = Mapping[SourceFile, bytes]
Documents: TypeAlias = Mapping[str, Document]

Chunk: TypeAlias = tuple[int, int, str, bool, bool]
"""Its first token, the one after its last, its label, and whether it has a tag that opens it and one that closes it."""
Link: TypeAlias = tuple[int, int, str, str]
"""A mention's first token, the one after its last, its label, and its concept's id."""


@dataclass(slots=True)
class Sentence:
    file: str
    line: int
    document: str
    size: int
    words: str
    """The tokens, joined by spaces."""
    chunks: list[Chunk]
    lines: Sequence[int] = ()
    """Of each token, where they have a line each."""
    id: str = ""
    text: str | None = None
    """With its real spacing, if the file gives that."""
    links: Sequence[Link] = ()
    breaks: Sequence[int] = ()
    """The tokens that start a sentence, where this is a whole document."""

    def line_of(self, token: int) -> int:
        return self.lines[token] if self.lines else self.line


class Entry(NamedTuple):
    """One document, with its offsets and labels as its file spells them."""

    annotations: Sequence[Annotation]
    file: str = ""
    line: int | None = None
    text: Document | None = None
    """If the input holds it."""
    frame: Frame | None = None
    """If the annotations are tags inside the text, and so have their places in that copy of it alone."""
    sentences: Sequence[Sentence] = ()
    """Tagged tokens, which become annotations only once the texts are known."""
    id: str | None = None
    """Its own, if it is one of a list of records."""
    is_declined: bool = False
    """An annotator did not accept the document, or did not do it."""
    original: Any = None
    """For `Format.create`: what a reader kept of the document, in its `originals`."""
    reply: Reply | None = None
    """Strings with no places, which become annotations only once the texts are known."""
    tokens: str | None = None
    """With blank space between them, if the file has tokens and the text is spaced otherwise."""


Progressed: TypeAlias = Literal["done", "unfinished", "gold"]


class Share(NamedTuple):
    """One annotator's work on one document."""

    annotator: str
    """Empty if the input names nobody."""
    document: str
    read: Callable[[Ledger], Entry | None]
    progress: Progressed = "done"
    file: SourceFile | None = None
    """Given if a fault in it is to cost only this document."""


@dataclass
class Ledger:
    """Where reading enters its problems, and the counts for the account."""

    problems: list[Problem] = field(default_factory=list)
    layers: Counter[Layer] = field(default_factory=Counter)
    kept: Counter[str] = field(default_factory=Counter)
    unread: Counter[str] = field(default_factory=Counter)

    def report(self, code: Code, message: str, file: str, line: int | None = None, document: str = "") -> None:
        self.problems.append(code.problem(message, file, line, document))

    def skip(self, cause: str, file: str, line: int | None, document: str = "") -> None:
        self.report(Code.FAULTY_LINE, f"{cause} It is not scored.", file, line, document)

    def skip_structure(self, cause: str, file: str, line: int | None, document: str) -> None:
        """It spoils the scores of what is built on spans, and not those of spans."""
        self.report(Code.FAULTY_STRUCTURE, f"{cause} It is not scored.", file, line, document)

    def count(self, annotations: Sequence[Annotation], values: Layer = Layer.ATTRIBUTES) -> None:
        """The fields of a span are `values` or, where they link, relations."""
        with_spans = list(filter(attrgetter("spans"), annotations))
        kinds = [
            type(value)
            for name, value in chain.from_iterable(map(attrgetter("fields"), with_spans))
            if name not in DERIVED
        ]
        self.layers[Layer.SPANS] += len(with_spans)
        self.layers[values] += kinds.count(str)
        self.layers[Layer.RELATIONS] += kinds.count(Annotation)
        if len(with_spans) < len(annotations):
            others = [each for each in annotations if not each.spans]
            self.layers.update(
                Layer.RELATIONS if a.label == EQUIVALENCE or not a.fields else layer_of(a) for a in others
            )

    def span(self, start: str, end: str, file: str, line: int | None, document: str) -> Span | None:
        """None, with a problem, unless both are whole numbers."""
        first, last = whole_number(start), whole_number(end)
        if first is not None and last is not None:
            return Span(first, last)
        edge, cell = ("start", start) if first is None else ("end", end)
        fault = f"is “{shortened(cell)}”, which is not a plain whole number" if cell.strip() else "is missing"
        self.skip(f"The span's {edge} {fault}.", file, line, document)
        return None

    def confidence(self, cell: str, file: str, line: int, document: str) -> float | None:
        number = decimal_number(cell)
        if number is None and cell.strip():
            message = f"The confidence “{shortened(cell)}” is not a number, and is left out."
            self.report(Code.DOUBTFUL_VALUE, message, file, line, document)
        return number


class Opening(NamedTuple):
    """One input, and what its reader may need to know of the others."""

    format: Format
    source: Source
    files: Sequence[SourceFile]
    """Those of the source that may be of this format."""
    options: Options
    held: Counter[str]
    """How many annotations each input that has been read holds in memory."""
    is_key: bool = False
    runs: Sequence[Source] = ()
    key: Reader | None = None
    properties: Collection[str] = ()
    """The names of the key's."""
    key_size: int = 0
    """How many sentences or, failing those, documents the key has."""

    @property
    def is_both_sides(self) -> bool:
        """Whether the other side is read from the same files."""
        others = [self.key.source] if self.key else self.runs if self.is_key else []
        return any(other.path and other.path == self.source.path for other in others)

    def option(self, name: str) -> Any:
        """This side's setting of an option such as --layer, which the key has as --key-layer."""
        return self.options.get(f"key_{name}" if self.is_key else name) or ()

    def flag(self, name: str) -> str:
        return f"--key-{name}" if self.is_key else f"--{name}"


class Reader:
    """A subclass lists an input's documents as it is made, doing no more than that takes, and reads each on request."""

    convention = PLAIN
    """How the format counts offsets."""
    lists_records = False
    """Whether its documents may have no names, and so pair by their texts or their order."""
    pairs_by_text = False
    """Whether documents whose names differ are one if their texts are."""
    may_count_utf16 = False
    is_one_of_several = False
    """Whether it was cut down to one of the annotators in its input."""
    has_offsets = True
    """False where it counts in tokens, and so has no offsets to get wrong."""
    has_places = True
    """False for a key of strings, which says what is named and not where."""
    record_count = 0
    """With those that could not be read, if it `lists_records`."""
    has_own_spans = True
    """False where its spans are given, or only serve what is built on them, so that scoring them would mislead."""
    headline = ""
    """The measure that suits it, if that is not the campaign's first."""
    derived_fields: Collection[str] = ()
    """Those that reading works out, and that the file does not state."""

    def __init__(self, opening: Opening) -> None:
        self.opening = opening
        self.source = opening.source
        self.name = opening.source.name
        self.title = opening.format.title
        self.holds_spans = opening.format.holds_spans
        self.files = opening.files
        """Those that it reads."""
        self.documents: dict[str, Callable[[Ledger], Entry | None]] = {}
        """What reads each, by name. It gives None where nothing of the document turns out to be sound."""
        self.own_files: Mapping[str, SourceFile] = {}
        """In a format with a file for each document, that file. One that cannot be read then costs only itself."""
        self.shares: list[Share] = []
        """In a format that can hold several people's work. It may then leave `documents` for `corpus` to choose."""
        self.signed_shares: list[Share] = []
        """The same work, divided by the authors that its annotations name."""
        self.originals: dict[str, Any] = {}
        """By document: what a gold in this format takes over from the file, such as its tokens."""
        self.kept_positions: dict[int, Sequence[bool]] = {}
        """By the number of each sentence that is in subwords: which of its positions count."""
        self.annotators: dict[str, None] = {}
        self.ledger = Ledger()
        """Of what the listing showed."""

    @property
    def lists_empty_documents(self) -> bool:
        """Whether it shows a document in which nothing was found, and so which were not done."""
        return True

    def release(self) -> None:
        """Let go of what only reading needs. A corrected copy can still be written."""
        self.documents = dict.fromkeys(self.documents, lambda ledger: None)
        self.shares = self.signed_shares = []

    def name_for(self, name: str) -> str:
        """What this format makes of another's name for a document."""
        return name

    def is_plain(self, annotation: Annotation) -> bool:
        """False for what has spans only so that it can be shown."""
        return True

    def is_written(self, annotation: Annotation) -> bool:
        """False for what the format says by leaving it out."""
        return True

    def edited(self, side: Side, edits: Edits, documents: Documents) -> Files:
        """The files that the edits change, with all else in them kept. Side and edits are in the files' own terms."""
        advice = " `offkey review export REVIEW key --to FORMAT` writes a new key instead." * self.holds_spans
        raise OffkeyError(f"A corrected copy cannot be written in this format ({self.title}).{advice}", side.path)


class Format(NamedTuple):
    name: str
    title: str
    rate: Callable[[SourceFile], float]
    """How well a file's `sample` suits it: 0 for not at all, 0.5 for likely, 1 for beyond doubt. Never raises."""
    open: Callable[[Opening], Reader]
    create: Callable[[Mapping[str, Entry], str], Mapping[str, str] | str] | None = None
    """Given documents and the ending of the output's name: a file's text, or each file's by its path in a folder.

    It leaves out what it cannot hold, which reading the result back then shows.
    """
    limits: str = ""
    """A sentence on the spans that it cannot hold."""
    campaign: str = "spans"
    """The one that a key in this format suggests."""
    holds_spans: bool = True
    """Whether it can be key or run for every other format that does."""
    most_files: int | None = None
    """A folder with more is not of this format, and is not looked into."""
    holds_both_sides: Callable[[SourceFile], bool] = lambda file: False
    why_one_side: Callable[[SourceFile], str] = lambda file: ""
    """For a file that may look as if it held both."""
    is_key: Callable[[Source], bool] = lambda source: False
    """For an input that is opened alone, where keys and runs are laid out differently."""
    picks_files: bool = False
    """Its reader is given all of a folder's files, whatever else they look like."""


def later(name: str) -> Any:
    """`module:function`, imported when it is first called. Every format is imported at each start, to rate files."""
    return lambda *arguments: resolve_name(name)(*arguments)


def plain_spans(entries: Mapping[str, Entry]) -> Iterable[tuple[str, Annotation, Span]]:
    """Those that are in one piece, each with its document's name."""
    pairs = ((name, each) for name, entry in entries.items() for each in entry.annotations)
    return ((name, each, each.spans[0]) for name, each in pairs if len(each.spans) == 1)


def text_of(name: str, entry: Entry) -> str:
    if entry.text is None or (text := entry.text.needed_text()) is None:
        raise OffkeyError(
            "This format holds the text, and none was found for the document. Give --text.", document=name
        )
    return text
