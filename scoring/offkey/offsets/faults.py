"""Spans that are wrong on their face: reversed, outside their text, or at odds with their text column."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from offkey.model import Annotation, Problem, Severity, Span
from offkey.model.annotation import format_spans
from offkey.model.wording import counted
from offkey.offsets.evidence import claimed_words, same_words

_QUOTED = 60
_NAMED_SPAN = re.compile(r"(\d{1,12})[-–,](\d{1,12})")


class Fault(NamedTuple):
    annotation: Annotation
    kind: str
    """As it follows "spans that"."""
    message: str
    span: Span | None = None
    """The one that is out of place, as its file spells it."""

    @property
    def problem(self) -> Problem:
        annotation = self.annotation
        return Problem(Severity.WARNING, self.message, annotation.file, annotation.line, annotation.document)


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
            if text is not None and (fault := _other_words(annotation, text)):
                yield fault


def _misplaced(annotation: Annotation, text: str | None) -> Fault:
    pairs = zip(annotation.spans, annotation.written or annotation.spans, strict=True)
    for span, written in pairs:
        which = f"The {span.role + ' ' if span.role else ''}span {format_spans([written])}"
        if span.start > span.end:
            message = f"{which} is reversed: it starts after its end. It is scored as written, but cannot be shown."
            return Fault(annotation, "are reversed", message, written)
        if span.start < 0:
            message = f"{which} starts before the text. It is scored as written."
            return Fault(annotation, "start before the text", message, written)
        if text is not None and span.end > len(text):
            break
    size = counted(len(text or ""), "character")
    message = f"{which} runs past the end of its text, which has {size}. It is scored as written."
    return Fault(annotation, "run past the end of their text", message, written)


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
    return Fault(annotation, "select other words than their file gives", message)


def _quoted(words: str, focus: int) -> str:
    """Long words are cut down to those round the first difference."""
    start = max(focus - _QUOTED // 3, 0) if focus > _QUOTED * 2 // 3 else 0
    return f"“{'…' * bool(start)}{words[start : start + _QUOTED]}{'…' * (len(words) > start + _QUOTED)}”"


def untold(faults: Iterable[Fault], problems: Iterable[Problem]) -> list[Fault]:
    """Without those that the task's own reader has told of, naming the same line and offsets."""
    told = {
        (problem.file, problem.line, int(start), int(end))
        for problem in problems
        for start, end in _NAMED_SPAN.findall(problem.message)
    }
    return [
        fault
        for fault in faults
        if not (fault.span and (fault.annotation.file, fault.annotation.line, *fault.span[:2]) in told)
    ]


def first_faults(faults: Collection[Fault], most: int, path: str) -> list[Problem]:
    """The first few of each kind, and a count of the rest."""
    seen: Counter[str] = Counter()
    problems = []
    for fault in faults:
        seen[fault.kind] += 1
        if seen[fault.kind] <= most:
            problems.append(fault.problem)
    return problems + [
        Problem(Severity.WARNING, f"There are more spans that {kind}. `offkey check` lists them all.", path)
        for kind, number in seen.items()
        if number > most
    ]
