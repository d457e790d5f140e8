"""Spans that are wrong on their face: reversed, outside their text, or at odds with their text column."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import pairwise, takewhile
from operator import eq
from typing import NamedTuple

from offkey.model import Annotation, Code, Problem, Span
from offkey.model.annotation import format_spans
from offkey.model.wording import counted
from offkey.offsets.evidence import claimed_words, same_words
from offkey.offsets.overlaps import overlap

_QUOTED = 60
_KINDS = {
    Code.REVERSED_SPAN: "are reversed",
    Code.OUTSIDE_TEXT: "lie outside their text",
    Code.PIECES_OVERLAP: "have pieces that overlap",
    Code.OTHER_WORDS: "select other words than their file gives",
}
_TOLD_BY_A_CAMPAIGN = (Code.OVERRUN, Code.MISPLACED_OFFSETS)


class Fault(NamedTuple):
    annotation: Annotation
    code: Code
    message: str
    span: Span | None = None
    """The one that is out of place, as its file spells it."""

    @property
    def problem(self) -> Problem:
        annotation = self.annotation
        return self.code.problem(self.message, annotation.file, annotation.line, annotation.document)


def find_faults(annotations: Iterable[Annotation], text_of: Callable[[str], str | None]) -> Iterator[Fault]:
    """At most one for each annotation."""
    document, text = None, None
    for annotation in annotations:
        if not annotation.spans:
            continue
        if annotation.document != document:
            document = annotation.document
            text = text_of(document)
        for start, end, _ in annotation.spans:
            if not 0 <= start <= end or (text is not None and end > len(text)):
                yield _misplaced(annotation, text)
                break
        else:
            if (len(annotation.spans) > 1 and (fault := _overlapping(annotation))) or (
                text is not None and (fault := _other_words(annotation, text))
            ):
                yield fault


def _overlapping(annotation: Annotation) -> Fault | None:
    """Spans in roles, such as a filler and its justification, are meant to overlap."""
    if any(overlap(*pair) for pair in pairwise(sorted(span for span in annotation.spans if not span.role))):
        message = f"The pieces of the span {annotation.offsets} overlap each other. It is scored as written."
        return Fault(annotation, Code.PIECES_OVERLAP, message)
    return None


def _misplaced(annotation: Annotation, text: str | None) -> Fault:
    pairs = zip(annotation.spans, annotation.written or annotation.spans, strict=True)
    for span, written in pairs:
        which = f"The {span.role + ' ' if span.role else ''}span {format_spans([written])}"
        if span.start > span.end:
            message = f"{which} is reversed: it starts after its end. It is scored as written, but cannot be shown."
            return Fault(annotation, Code.REVERSED_SPAN, message, written)
        if span.start < 0:
            message = f"{which} starts before the text. It is scored as written."
            return Fault(annotation, Code.OUTSIDE_TEXT, message, written)
        if text is not None and span.end > len(text):
            break
    size = counted(len(text or ""), "character")
    message = f"{which} runs past the end of its text, which has {size}. It is scored as written."
    return Fault(annotation, Code.OUTSIDE_TEXT, message, written)


def _other_words(annotation: Annotation, text: str) -> Fault | None:
    claimed = claimed_words(annotation)
    if claimed is None:
        return None
    role = annotation.spans[0].role
    selected = " ".join([text[span.start : span.end] for span in annotation.spans if span.role == role])
    if same_words(claimed, selected):
        return None
    offsets = format_spans(span for span in annotation.written or annotation.spans if span.role == role)
    alike = sum(takewhile(bool, map(eq, claimed, selected)))
    message = f"The file gives the text as {_quoted(claimed, alike)}, but {offsets} selects {_quoted(selected, alike)}."
    return Fault(annotation, Code.OTHER_WORDS, message)


def _quoted(words: str, focus: int) -> str:
    """Long words are cut down to those round the first difference."""
    start = max(focus - _QUOTED // 3, 0) if focus > _QUOTED * 2 // 3 else 0
    before, after = "…" if start else "", "…" if len(words) > start + _QUOTED else ""
    return f"“{before}{words[start : start + _QUOTED]}{after}”"


def untold(faults: Iterable[Fault], problems: Iterable[Problem]) -> list[Fault]:
    """Without the misplaced spans that the campaign has told of, on the same line."""
    told = {(problem.file, problem.line) for problem in problems if problem.code in _TOLD_BY_A_CAMPAIGN}
    return [fault for fault in faults if not (fault.span and (fault.annotation.file, fault.annotation.line) in told)]


def first_faults(faults: Collection[Fault], most: int, path: str) -> list[Problem]:
    """The first few of each kind, and a count of the rest."""
    seen: Counter[Code] = Counter()
    problems = []
    for fault in faults:
        seen[fault.code] += 1
        if seen[fault.code] <= most:
            problems.append(fault.problem)
    return problems + [
        Code.MORE_SPANS.problem(f"There are more spans that {_KINDS[kind]}. `offkey check` lists them all.", path)
        for kind, number in seen.items()
        if number > most
    ]
