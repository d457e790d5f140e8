"""Reading all of one input, a document at a time, and adding up its account."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from offkey.corpus.shares import choose_annotator
from offkey.files import limits
from offkey.files.text import EncodingNeeded
from offkey.formats.format import Entry, Reader
from offkey.model import Account, Annotation, Code, Layer, OffkeyError, Problem, Progress, Severity, Side, no_progress
from offkey.model.packing import Packed
from offkey.offsets.conventions import Convention

_SKIPPED = {
    Code.FAULTY_LINE: "faulty line",
    Code.FAULTY_MARKUP: "faulty tag",
    Code.FAULTY_STRUCTURE: "faulty relation, event or attribute",
    Code.STRAY_LINE: "stray line",
    Code.OTHER_SHEETS: "workbook's other sheets",
}


class Contents(NamedTuple):
    reader: Reader
    entries: Mapping[str, Entry]
    """By unit."""
    documents: int
    """How many were read."""

    def side(self, convention: Convention | None = None, **more: Any) -> Side:
        """`convention` is the one that was applied, if it is not the format's."""
        reader, source = self.reader, self.reader.source
        units = {name: entry.annotations for name, entry in self.entries.items()}
        account = self._account(convention or reader.convention)
        return Side(reader.name, units, reader.ledger.problems, source.label, account, reader, **more)

    def with_annotations(self, units: Mapping[str, Sequence[Annotation]]) -> "Contents":
        changed = {name: self.entries[name]._replace(annotations=own) for name, own in units.items()}
        return self._replace(entries={**self.entries, **changed})

    def _account(self, convention: Convention) -> Account:
        reader, ledger = self.reader, self.reader.ledger
        kept, unread = Counter(ledger.kept), Counter(ledger.unread)
        unread.update(_SKIPPED[problem.code] for problem in ledger.problems if problem.code in _SKIPPED)
        read, names = set(reader.files), {name.rpartition("/")[2] for name in reader.documents}
        for file in reader.source.files:
            if file in read:
                continue
            if file.suffix in (".dct", ".conf", ".dtd"):
                kept[f"{file.suffix} file"] += 1
            elif not (file.suffix == ".txt" or file.name in names):
                unread[f"{file.suffix} file" if file.suffix[1:].isalpha() else "other file"] += 1
        return Account(
            format=reader.opening.format.name,
            title=reader.title,
            encoding=", ".join(sorted({codec for file in read for codec in file.marks.codecs})) or None,
            convention=str(convention),
            documents=self.documents,
            annotators=sorted(reader.annotators),
            layers={layer: ledger.layers[layer] for layer in Layer if ledger.layers[layer]},
            kept=dict(sorted((+kept).items())),
            unread=dict(sorted((+unread).items())),
        )


def read_contents(reader: Reader, progress: Progress = no_progress, key: Contents | None = None) -> Contents:
    """A document whose own file cannot be read is skipped if it is the key's, and counts as empty if it is a run's."""
    choose_annotator(reader)
    entries: dict[str, Entry] = {}
    ledger, is_key, doing = reader.ledger, reader.opening.is_key, f"Reading {reader.source.name}"
    errors, held = [], reader.opening.held.total()
    for done, (name, read) in enumerate(reader.documents.items()):
        progress(doing, done, len(reader.documents))
        if key and name in key.reader.own_files and name not in key.entries:
            continue
        try:
            if entry := read(ledger):
                entries[name] = entry
                held += 0 if isinstance(entry.annotations, Packed) else len(entry.annotations) + len(entry.sentences)
        except OffkeyError as error:
            if isinstance(error, EncodingNeeded) or name not in reader.own_files:
                raise
            errors.append(error.problem)
            ledger.problems.append(_unreadable(error, name, key, is_key))
            ledger.unread["unreadable document"] += 1
            if not is_key:
                entries[name] = Entry((), reader.own_files[name].label)
        if held > limits.ANNOTATIONS:
            raise limits.too_many_annotations(reader.source.label)
    reader.release()
    reader.opening.held[reader.source.name] += held - reader.opening.held.total()
    if is_key and errors and not entries:
        first = errors[0]
        raise OffkeyError(f"{first.message} No document is left to score.", first.file, first.line, code=first.code)
    return Contents(reader, entries, len(entries))


def _unreadable(error: OffkeyError, name: str, key: Contents | None, is_key: bool) -> Problem:
    if is_key:
        return error.with_consequence("The document is skipped.", name)
    if key and key.reader.own_files and name not in key.entries:
        problem = error.with_consequence("The key lacks this document, so no score depends on it.", name)
        return problem._replace(severity=Severity.WARNING)
    return error.with_consequence("The document is scored as if the run had found nothing in it.", name)
