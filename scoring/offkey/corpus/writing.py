"""Edits, which are in the terms that scoring uses, put back in those of a side's own files."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from offkey.corpus.spellings import unbroken
from offkey.formats.changes import edited_units
from offkey.formats.format import Documents, Files, Reader
from offkey.model import Annotation, Edits, Side, Span, rewrite
from offkey.offsets.conventions import PLAIN, Ruler


def edited_files(side: Side, edits: Edits, documents: Documents) -> Files:
    reader: Reader = side.reader
    for file in reader.files:
        file.refuse_if_changed()
    if not reader.holds_spans:
        return reader.edited(side, edits, documents)
    units = edited_units(side, edits)
    touched = [each for unit, added in units.items() for each in (*side.units.get(unit, ()), *added)]
    speller = _Speller(side, edits, documents, set(touched).difference(new for _, new in edits.added))
    results = rewrite([*touched, *filter(None, edits.replaced.values())], speller.spelled)
    spelled = {old: new for old, new in results.items() if new}
    names = side.own_names
    own = {
        names.get(unit, unit): [spelled[a] for a in held] if unit in units else held
        for unit, held in side.units.items()
    }
    replaced = {spelled[old]: new and spelled[new] for old, new in edits.replaced.items() if old in spelled}
    added = [(names.get(unit, unit), spelled[new]) for unit, new in edits.added]
    texts = {names.get(name, name): document for name, document in documents.items()}
    return reader.edited(replace(side, units=own), Edits(replaced, added), texts)


class _Speller:
    def __init__(self, side: Side, edits: Edits, documents: Documents, own: set[Annotation]) -> None:
        self._side = side
        self._documents = documents
        self._own = own
        self._olds: Mapping[Annotation | None, Annotation] = {new: old for old, new in edits.replaced.items()}
        as_read = (
            {each.label for each in side.annotations() if each not in side.own_labels} if side.own_labels else set()
        )
        self._labels = {each.label: label for each, label in side.own_labels.items() if each.label not in as_read}
        convention = PLAIN.declared(side.account.convention)
        self._ruler = cache(lambda name: Ruler(convention, self._text(name) if convention.needs_text else None))

    def spelled(self, annotation: Annotation) -> Annotation:
        side, new = self._side, annotation
        old = annotation if annotation in self._own else self._olds.get(annotation)
        if old and new.spans == old.spans:
            spans = old.written or old.spans
        else:
            if new.spans[1:] and side.account.format not in ("brat", "anafora"):
                new = replace(new, spans=unbroken(new.spans, self._text(new.document)), text=None)
            ruler = self._ruler(new.document)
            # A span that was moved into the key's copy of the text goes back as far.
            moved = old.spans[0].start - ruler.to_plain(old.written[0]).start if old and old.written else 0
            spans = tuple(ruler.to_written(Span(start - moved, end - moved, role)) for start, end, role in new.spans)
        is_kept = old is not None and old.label == new.label
        label = side.own_labels.get(old, new.label) if old and is_kept else self._labels.get(new.label, new.label)
        document, words = side.own_names.get(new.document, new.document), self._words(new, old)
        if (document, label, spans, words) == (
            annotation.document,
            annotation.label,
            annotation.spans,
            annotation.text,
        ):
            return annotation
        return replace(new, document=document, label=label, spans=spans, text=words)

    def _words(self, new: Annotation, old: Annotation | None) -> str | None:
        """A corrected row says what its text is to be. What comes from elsewhere gets the words that it selects."""
        is_in_place = old is not None and (new.file, new.line) == (old.file, old.line)
        if not new.spans or (new.text is not None and len(new.spans) == 1 and is_in_place):
            return new.text
        text = self._text(new.document)
        if text is None or not all(0 <= span.start <= span.end <= len(text) for span in new.spans):
            return new.text
        return " ".join(text[span.start : span.end] for span in new.spans)

    def _text(self, name: str) -> str | None:
        return self._documents[name].text if name in self._documents else None
