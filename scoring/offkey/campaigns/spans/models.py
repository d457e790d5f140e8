"""What should be said of a model's own output."""

from collections.abc import Iterator

from offkey.model import Annotation, Code, Explanation, Problem, ScoredRun
from offkey.model.grounding import Finding, findings_of
from offkey.model.wording import counted, listed

_MEANINGS = {
    Finding.APPROXIMATE: "The model wrote it a little otherwise than the text does.",
    Finding.AMBIGUOUS: "The text has it in several places. This one was chosen by the reply's order, or its offsets.",
    Finding.MOVED: "The model's offsets did not select it, so it was put at the nearest place that has it.",
    Finding.FURTHER: "The model named it once, and --occurrences all marks it wherever it stands.",
    Finding.NOT_IN_TEXT: "The text lacks this string or, for a tagged copy, the passage around it. It is an FP.",
}


def explain_grounding(annotation: Annotation) -> Explanation | None:
    paragraphs = tuple((_MEANINGS[each],) for each in findings_of(annotation) if each in _MEANINGS)
    return Explanation(paragraphs=paragraphs) if paragraphs else None


def model_remarks(run: ScoredRun) -> Iterator[Problem]:
    side = run.side
    if side.findings:
        counts = [_counted(finding, number) for finding, number in side.findings.items()]
        yield Code.GROUNDED.problem(f"In placing the run's strings: {listed(counts, len(Finding))}.", side.path)
    if pieces := getattr(side.reader, "word_pieces", 0):
        message = (
            f"Pieces of words are scored as written: {counted(pieces, 'span')}. "
            'A pipeline gives those with aggregation_strategy "simple" or "none"; "first" gives whole words.'
        )
        yield Code.ALIGNED.problem(message, side.path)


def _counted(finding: Finding, number: int) -> str:
    if finding in (Finding.TRUNCATED, Finding.UNREADABLE):
        return counted(number, f"{finding} reply")
    return counted(number, finding) if finding in (Finding.REPEAT, Finding.FURTHER) else f"{number:,} {finding}"
