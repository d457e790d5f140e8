"""What the readers of tools' exports share."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NoReturn

from offkey.files.source import SourceFile
from offkey.files.text import EncodingNeeded
from offkey.formats.document_files import folder_owners
from offkey.formats.format import Entry, Ledger, Opening, Progressed, Reader, Share
from offkey.formats.records.values import json_values
from offkey.model import Annotation, Code, Field, OffkeyError
from offkey.model.schemes.spans import ARGUMENTS
from offkey.model.wording import shortened

SOURCE, TARGET = ARGUMENTS
"""The fields of a relation whose ends have no names of their own."""


class ToolReader(Reader):
    """It parses as it lists, since only a file's content says whose work it holds."""

    pairs_by_text = True

    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        if not self.source.is_file:
            self.files = [file for file in self.files if opening.format.rate(file)]
        if not self.files:
            raise OffkeyError(f"It holds no file of {self.title}.", self.source.label, code=Code.UNKNOWN_FORMAT)

    def list_files(self, names: Mapping[SourceFile, str], parse: Callable[[SourceFile, str, str], None]) -> None:
        """`parse` takes a file, its document's name, and the annotator whose folder it is in, if any."""
        for file, (annotator, name) in folder_owners(names).items():
            self.attempt(partial(parse, file, name, annotator), file, name, annotator)

    def attempt(self, parse: Callable[[], None], file: SourceFile, name: str, annotator: str) -> None:
        """One file of several that cannot be read costs only its own document."""
        try:
            try:
                parse()
            except (AttributeError, LookupError, TypeError, ValueError):
                message = f"It is not laid out as {self.title} is: a part is missing, or of the wrong kind."
                raise OffkeyError(message, file.label, code=Code.MALFORMED) from None
        except OffkeyError as error:
            if isinstance(error, EncodingNeeded) or self.source.is_file or error.problem.code is Code.LIMIT:
                raise
            self.shares.append(Share(annotator, name, partial(_fail, error), file=file))

    def add(self, annotator: str, name: str, entry: Entry, progress: Progressed = "done") -> None:
        self.shares.append(Share(annotator, name, partial(counted_entry, entry), progress))

    def add_signed(self, annotator: str, name: str, entry: Entry, authors: Mapping[Annotation, Sequence[str]]) -> None:
        """A document whose annotations each name their authors."""
        self.add(annotator, name, entry)
        for author in dict.fromkeys(each for own in authors.values() for each in own):
            own = [each for each in entry.annotations if author in authors.get(each, ())]
            self.signed_shares.append(Share(author, name, partial(counted_entry, entry._replace(annotations=own))))

    def count_others(self, names: Iterable[object], known: Container[object], noun: str = "element") -> None:
        self.ledger.unread.update(f"{noun} “{shortened(str(name))}”" for name in names if name not in known)

    def only_value(self, file: SourceFile) -> Any:
        """Of a JSON file."""
        ledger = Ledger()
        values = [each.value for each in json_values(ledger, file, file.text())]
        if ledger.problems or len(values) != 1:
            cause = ledger.problems[0].message.removesuffix(" It is not scored.") if ledger.problems else ""
            raise OffkeyError(cause or "It must hold one JSON object.", file.label, code=Code.MALFORMED)
        return values[0]


def counted_entry(entry: Entry, ledger: Ledger) -> Entry:
    ledger.count(entry.annotations)
    return entry


def _fail(error: OffkeyError, ledger: Ledger) -> NoReturn:
    raise error


def filled(values: Iterable[tuple[str, object]], but: Iterable[str] = ()) -> tuple[Field, ...]:
    left_out = set(but)
    return tuple((name, str(value)) for name, value in values if value not in (None, "") and name not in left_out)


def numbered(annotations: Sequence[Annotation], prefix: Callable[[Annotation], str]) -> dict[Annotation, str]:
    """Ids that say nothing of who made each."""
    used: Counter[str] = Counter()
    ids = {}
    for each in annotations:
        used[prefix(each)] += 1
        ids[each] = f"{prefix(each)}{used[prefix(each)]}"
    return ids
