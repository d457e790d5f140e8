"""Spans that are wrong on their face: reversed, outside their text, or at odds with their text column."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from offkey.model import Annotation, Problem, Severity
from offkey.model.annotation import format_spans
from offkey.model.wording import counted
from offkey.offsets.evidence import same_words

_QUOTED = 60


class Fault(NamedTuple):
    annotation: Annotation
    kind: str
    """As it follows "spans that"."""
    message: str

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
            if text is not None and annotation.text and (fault := _other_words(annotation, annotation.text, text)):
                yield fault


def _misplaced(annotation: Annotation, text: str | None) -> Fault:
    pairs = zip(annotation.spans, annotation.written or annotation.spans, strict=True)
    for span, written in pairs:
        which = f"The {span.role + ' ' if span.role else ''}span {format_spans([written])}"
        if span.start > span.end:
            message = f"{which} is reversed: it starts after its end. It is scored as written, but cannot be shown."
            return Fault(annotation, "are reversed", message)
        if span.start < 0:
            return Fault(
                annotation, "start before the text", f"{which} starts before the text. It is scored as written."
            )
        if text is not None and span.end > len(text):
            break
    size = counted(len(text or ""), "character")
    message = f"{which} runs past the end of its text, which has {size}. It is scored as written."
    return Fault(annotation, "run past the end of their text", message)


def _other_words(annotation: Annotation, claimed: str, text: str) -> Fault | None:
    role = annotation.spans[0].role
    selected = " ".join([text[span.start : span.end] for span in annotation.spans if span.role == role])
    if same_words(claimed, selected):
        return None
    message = f"The file gives the text as {_quoted(claimed)}, but {annotation.offsets} selects {_quoted(selected)}."
    return Fault(annotation, "select other words than their file gives", message)


def _quoted(words: str) -> str:
    half = _QUOTED // 2
    return f"“{words if len(words) <= _QUOTED else words[:half] + '…' + words[-half:]}”"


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
