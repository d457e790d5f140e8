"""A corrected copy of a side's files."""

import zlib
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from offkey.files.output import write_copy
from offkey.files.table import is_workbook
from offkey.model import Annotation, Document, Edits, OffkeyError, Side
from offkey.offsets.conventions import PLAIN, Ruler
from offkey.tasks.spans.brat import write_brat
from offkey.tasks.spans.changes import Changes
from offkey.tasks.spans.content import Content
from offkey.tasks.spans.formats import Format
from offkey.tasks.spans.pubtator import write_pubtator
from offkey.tasks.spans.tables import write_tables


def write_side(side: Side, edits: Edits, documents: Mapping[str, Document], target: Path) -> None:
    content: Content = side.layout
    _check_writable(content, target)
    changes = _Speller(side, documents).changes(edits)
    if content.format is Format.TABLE:
        written = write_tables(content, changes)
    else:
        writer = write_brat if content.format is Format.BRAT else write_pubtator
        written = writer(content, changes, documents)
    write_copy(content.source, written, target)


def _check_writable(content: Content, target: Path) -> None:
    if content.format not in (Format.TABLE, Format.BRAT, Format.PUBTATOR):
        raise OffkeyError(f"A corrected copy can be written of tables, brat and PubTator, but not of {content.format}.")
    for file, checksum in content.checksums.items():
        if zlib.crc32(file.read()) != checksum:
            raise OffkeyError("The file has changed since it was read. Open it again.", file.label)
    if content.source.is_file:
        file = content.source.only_file()
        if is_workbook(file) != (target.suffix.lower() == ".xlsx"):
            ending = ".xlsx" if is_workbook(file) else file.suffix or ".txt"
            raise OffkeyError(f"The copy has the format of the original, so end its name in {ending}.", str(target))


class _Speller:
    """Turns annotations back into the terms of one side's files."""

    def __init__(self, side: Side, documents: Mapping[str, Document]) -> None:
        self._content: Content = side.layout
        self._documents = documents
        convention = PLAIN.declared(side.convention)
        self._ruler = cache(lambda name: Ruler(convention, self._text(name) if convention.needs_text else None))

    def changes(self, edits: Edits) -> Changes:
        replaced = {self._spelled(old, old): new and self._spelled(new, old) for old, new in edits.replaced.items()}
        return Changes(replaced, [self._spelled(new, None) for _, new in edits.added])

    def _spelled(self, new: Annotation, old: Annotation | None) -> Annotation:
        content = self._content
        if old and new.spans == old.spans:
            spans = old.written or old.spans
        else:
            spans = tuple(map(self._ruler(new.document).to_written, new.spans))
        document, label = content.own_names.get(new.document), content.own_labels.get(new.label)
        words = self._words(new, old)
        return replace(new, document=document or new.document, label=label or new.label, spans=spans, text=words)

    def _words(self, new: Annotation, old: Annotation | None) -> str | None:
        """A corrected row says what its text is to be. What comes from elsewhere gets the words that it selects."""
        if old and new.text is not None and len(new.spans) == 1 and (new.file, new.line) == (old.file, old.line):
            return new.text
        text = self._text(new.document)
        if text is None or not all(0 <= span.start <= span.end <= len(text) for span in new.spans):
            return new.text
        return " ".join(text[span.start : span.end] for span in new.spans)

    def _text(self, name: str) -> str | None:
        return self._documents[name].text if name in self._documents else None
