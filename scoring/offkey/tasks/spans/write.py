"""A corrected copy of a side's files."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from offkey.files.output import write_copy
from offkey.model import Annotation, Document, Edits, OffkeyError, Side
from offkey.offsets.conventions import PLAIN, Ruler
from offkey.tasks.spans.brat import write_brat
from offkey.tasks.spans.changes import Changes
from offkey.tasks.spans.conll_copy import write_conll
from offkey.tasks.spans.content import Content
from offkey.tasks.spans.formats import Format
from offkey.tasks.spans.json_copy import write_json
from offkey.tasks.spans.pubtator import write_pubtator
from offkey.tasks.spans.spellings import unbroken
from offkey.tasks.spans.tables import write_tables


def write_side(side: Side, edits: Edits, documents: Mapping[str, Document], target: Path) -> None:
    content: Content = side.layout
    if content.format is Format.MEMORY:
        raise OffkeyError("A corrected copy can be written only of files.")
    changes = _Speller(side, documents).changes(edits)
    for file in content.files:
        file.refuse_if_changed()
    if content.format is Format.TABLE:
        written = write_tables(content, changes)
    elif content.format is Format.JSON:
        written = write_json(content, changes)
    else:
        writers = {Format.BRAT: write_brat, Format.PUBTATOR: write_pubtator, Format.CONLL: write_conll}
        written = writers[content.format](content, changes, documents)
    write_copy(content.source, written, target)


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
            if content.format is not Format.BRAT and new.spans[1:]:
                new = replace(new, spans=unbroken(new.spans, self._text(new.document)), text=None)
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
