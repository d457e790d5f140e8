"""What every reader gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from offkey.files.columns import Layout
from offkey.files.source import Source, SourceFile
from offkey.files.table import decimal_number, whole_number
from offkey.model import Annotation, Document, Problem, Severity, Span
from offkey.tasks.spans.formats import Format
from offkey.tasks.spans.tags import Chunk

CONCEPT = "concept"
ARGUMENTS = ("from", "to")
"""The fields of a relation, which join concepts and so have no spans."""


@dataclass(slots=True)
class Sentence:
    file: str
    line: int
    document: str
    size: int
    words: str
    """The tokens, joined by spaces."""
    chunks: list[Chunk]


@dataclass(eq=False)
class Content:
    """One side with its offsets, labels and document names as its files spell them. It is the Side's `layout`."""

    source: Source
    format: Format
    is_key: bool
    files: Sequence[SourceFile] = ()
    """Those of the source that hold annotations."""
    units: dict[str, list[Annotation]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    texts: dict[str, Document] = field(default_factory=dict)
    """Those that its own files hold."""
    places: dict[str, tuple[str, int | None]] = field(default_factory=dict)
    """The file and line at which each document starts."""
    records: dict[str, str | None] = field(default_factory=dict)
    """The id, if any, of each document that is one of a list of records."""
    declined: set[str] = field(default_factory=set)
    """The documents that an annotator did not accept."""
    sentences: list[Sentence] = field(default_factory=list)
    """Tagged tokens, which become annotations only once the texts are known."""
    quoted: dict[tuple[str, str], str] = field(default_factory=dict)
    """By file and text: how a table spells each text that it quotes."""
    columns: dict[str, Layout] = field(default_factory=dict)
    """Of each table, without the rows."""
    own_names: dict[str, str] = field(default_factory=dict)
    """The files' name for each document that goes by another."""
    own_labels: dict[str, str] = field(default_factory=dict)
    label_map: Mapping[str, str] = field(default_factory=dict)
    record_numbers: dict[str, int] = field(default_factory=dict)
    """Which of its JSON file's values each document is, from 0."""

    members: list[str] = field(default_factory=list)
    """Those of each record that are read for its spans."""
    may_count_utf16: bool = False
    has_pieces: bool = False
    """Whether any of its spans is discontinuous."""

    def open_document(self, name: str, file: str, line: int | None) -> list[Annotation]:
        if name not in self.units:
            self.units[name], self.places[name] = [], (file, line)
        return self.units[name]

    def equated(self, label: str) -> str:
        return self.label_map.get(label, label)

    def skip(self, cause: str, file: str, line: int | None, document: str = "") -> None:
        self.problems.append(Problem(Severity.ERROR, f"{cause} It is not scored.", file, line, document))

    def warn(self, message: str, file: str, line: int | None = None, document: str = "") -> None:
        self.problems.append(Problem(Severity.WARNING, message, file, line, document))

    def note(self, message: str, file: str, line: int | None = None) -> None:
        self.problems.append(Problem(Severity.NOTE, message, file, line))

    def span(self, start: str, end: str, file: str, line: int, document: str) -> Span | None:
        """None, with a problem, unless both are whole numbers."""
        first, last = whole_number(start), whole_number(end)
        if first is not None and last is not None:
            return Span(first, last)
        edge, cell = ("start", start) if first is None else ("end", end)
        fault = f"is “{brief(cell)}”, which is not a plain whole number" if cell.strip() else "is missing"
        self.skip(f"The span's {edge} {fault}.", file, line, document)
        return None

    def confidence(self, cell: str, file: str, line: int, document: str) -> float | None:
        number = decimal_number(cell)
        if number is None and cell.strip():
            self.warn(f"The confidence “{brief(cell)}” is not a number, and is left out.", file, line, document)
        return number


def brief(text: str) -> str:
    return text if len(text) <= 40 else text[:39] + "…"
