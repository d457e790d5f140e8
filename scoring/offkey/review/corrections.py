"""Corrections and answers: from what a reviewer gives to what is stored, which quotes no source, and back."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from offkey.model import Annotation, Field, OffkeyError, Side, Span
from offkey.model.annotation import digest, selected_text, values_said
from offkey.offsets.conventions import PLAIN, Ruler
from offkey.review.decision import AsInRun, Correction, Pointer, Quote, Stored

_PIECE = re.compile(r"[^\s|]{3,}|[^\s|\x00-\u2e7f]+")
"""A part of a field's value that may come from the source although the whole does not: `Toledo CITY`, `Ana|Roth`.
In East Asian scripts a name may have fewer than three characters."""
_SPAN = re.compile(r"(\d{1,12})\s*(?:[-–—,:]|\s)\s*(\d{1,12})")


class Lost(Exception):
    """The words that a stored value stands for are no longer there."""


def sources_of(text: str | None, annotations: Iterable[Annotation]) -> list[str]:
    """What a value may quote: the text and, for when that is absent, what the files give of it."""
    return [each for each in (text, *(annotation.text for annotation in annotations)) if each]


def stored(value: Stored, sources: Sequence[str]) -> Stored:
    if value and isinstance(value, str):
        for source in sources:
            if (pieces := _pieces(value, source)) != (value,):
                return Quote(pieces, digest(value))
    return value if value != "" else None


def _pieces(value: str, source: str) -> tuple[tuple[int, int] | str, ...]:
    if (start := source.find(value)) >= 0:
        return ((start, start + len(value)),)
    pieces: list[tuple[int, int] | str] = []
    done = 0
    for word in _PIECE.finditer(value):
        if (start := source.find(word[0])) >= 0:
            pieces += [value[done : word.start()], (start, start + len(word[0]))]
            done = word.end()
    return tuple(filter(None, [*pieces, value[done:]]))


def restored(value: str | Quote, sources: Sequence[str]) -> str:
    if isinstance(value, str):
        return value
    for source in sources:
        words = "".join(piece if isinstance(piece, str) else source[slice(*piece)] for piece in value.pieces)
        if digest(words) == value.digest:
            return words
    raise Lost


def restored_answers(answers: Mapping[str, Stored], sources: Sequence[str]) -> dict[str, str]:
    return {name: restored(value, sources) for name, value in answers.items() if isinstance(value, str | Quote)}


def to_store(
    correction: Correction, base: Annotation | None, run: Annotation | None, sources: Sequence[str]
) -> Correction:
    """Only what differs from `base`, with every value that quotes the source replaced by where it does."""
    fields: dict[str, Stored] = {}
    for name, value in correction.fields.items():
        if isinstance(value, Pointer):
            if [(True, each) for each in value.targets] != (values_said(base, name) if base else []):
                fields[name] = value
            continue
        wanted = (run.values(name) if run else ()) if isinstance(value, AsInRun) else (value,) if value else ()
        if wanted != (base.values(name) if base else ()):
            fields[name] = AsInRun() if wanted and run and wanted == run.values(name) else stored(value, sources)
    label = None if base and correction.label == base.label else correction.label
    return Correction(label, None if base and correction.spans == base.spans else correction.spans, fields)


def corrected(
    correction: Correction,
    base: Annotation,
    run: Annotation | None,
    text: str | None,
    sources: Sequence[str],
    target: Callable[[str], Annotation],
) -> Annotation:
    """`target` finds the annotation with a fingerprint."""
    fields = list(base.fields)
    for name, value in correction.fields.items():
        new: list[Field]
        if isinstance(value, AsInRun):
            new = [(name, each) for each in run.values(name)] if run else []
        elif isinstance(value, Pointer):
            new = [(name, target(each)) for each in value.targets]
        else:
            new = [] if value is None else [(name, restored(value, sources))]
        position = next((index for index, field in enumerate(fields) if field[0] == name), len(fields))
        fields[position:] = [*(new or [(name, None)]), *(field for field in fields[position:] if field[0] != name)]
    result = replace(base, label=correction.label or base.label, fields=tuple(fields))
    if correction.spans is None:
        return result
    moved = replace(result, spans=correction.spans, written=None, text=None)
    return replace(moved, text=selected_text(moved, text))


def with_main_spans(base: Annotation | None, spans: Sequence[Span]) -> tuple[Span, ...]:
    """`spans` in place of those that have the first role, such as a filler's, and the rest kept."""
    old = base.spans if base else ()
    role = old[0].role if old else ""
    return (*(Span(start, end, role) for start, end, _ in spans), *(span for span in old if span.role != role))


def key_ruler(key: Side, text: str | None) -> Ruler:
    return Ruler(PLAIN.declared(key.account.convention), text)


def parse_spans(typed: str, key: Side, text: str | None) -> tuple[Span, ...]:
    """Offsets as the key's files count them: `10-15`, or `10-15; 20-24` for several pieces."""
    pieces = _SPAN.findall(typed)
    if not pieces or _SPAN.sub("", typed).strip(" ,;\u00a0"):
        raise OffkeyError(f"“{typed}” is not a span. Write start-end, or start-end; start-end for two pieces.")
    ruler = key_ruler(key, text)
    spans = tuple(ruler.to_plain(Span(int(start), int(end))) for start, end in pieces)
    if any(not 0 <= span.start < span.end for span in spans):
        raise OffkeyError(f"The span {typed} selects nothing.")
    if text is not None and any(span.end > len(text) for span in spans):
        raise OffkeyError(f"The span {typed} runs past the end of the text, which has {len(text):,} characters.")
    return spans
