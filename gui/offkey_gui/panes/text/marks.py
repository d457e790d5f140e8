"""What is highlighted in a document, and how to find the highlights on one line."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from offkey.model import Annotation, Judgment, Outcome, Span

_BUCKET = 128
_MOST_BUCKETS = 16


class Mark(NamedTuple):
    """One annotation, as one side's part in a judgment."""

    annotation: Annotation
    judgment: Judgment
    outcome: Outcome
    """The key's half of a near miss is an FN, and the run's an FP."""
    spans: tuple[Span, ...]


class Column:
    """The marks of one column of the text pane."""

    def __init__(self, title: str, marks: Iterable[Mark], length: int) -> None:
        self.title = title
        self.marks = list(marks)
        self.unplaced = 0
        """How many have offsets that are reversed or lie outside the text."""
        self._buckets: defaultdict[int, list[Mark]] = defaultdict(list)
        self._long: list[Mark] = []
        for mark in self.marks:
            for start, end, _ in mark.spans:
                if start > end or end < 0 or start > length:
                    self.unplaced += 1
                elif end - start > _BUCKET * _MOST_BUCKETS:
                    self._long.append(mark)
                else:
                    for bucket in range(start // _BUCKET, end // _BUCKET + 1):
                        self._buckets[bucket].append(mark)

    def between(self, start: int, end: int) -> list[tuple[Mark, list[Span]]]:
        """Each mark that has spans in a stretch of the text, with those spans."""
        buckets = (self._buckets.get(bucket, ()) for bucket in range(start // _BUCKET, end // _BUCKET + 1))
        near = {id(mark): mark for bucket in (self._long, *buckets) for mark in bucket}
        found = ((mark, [span for span in mark.spans if touches(span, start, end)]) for mark in near.values())
        return [each for each in found if each[1]]


def touches(span: Span, start: int, end: int) -> bool:
    return span.start <= span.end and span.start < end and (start < span.end or start == span.start)


def key_marks(judgments: Iterable[Judgment], document: str) -> Iterator[Mark]:
    for judgment in judgments:
        yield from _marks(judgment, judgment.key, Outcome.FN, document)


def run_marks(judgments: Iterable[Judgment], document: str) -> Iterator[Mark]:
    for judgment in judgments:
        yield from _marks(judgment, judgment.run, Outcome.FP, document)


def overlaid_marks(judgments: Iterable[Judgment], document: str) -> Iterator[Mark]:
    """Where the two sides agree exactly, one mark stands for both."""
    for judgment in judgments:
        ours = list(_marks(judgment, judgment.key, Outcome.FN, document))
        yield from ours
        for mark in _marks(judgment, judgment.run, Outcome.FP, document):
            is_wrong = judgment.differs and mark.outcome is not Outcome.TP
            if is_wrong or all(mark.spans != other.spans for other in ours):
                yield mark


def _marks(judgment: Judgment, annotations: Iterable[Annotation], half: Outcome, document: str) -> Iterator[Mark]:
    outcome = half if judgment.outcome is Outcome.NEAR_MISS else judgment.outcome
    drawn = set()
    for annotation in annotations:
        spans = annotation.anchors
        # Twins are drawn once. Where spans have roles, the same words can be cited for different claims.
        if annotation.document == document and spans and (spans not in drawn or spans[0].role):
            drawn.add(spans)
            by_outcome: dict[Outcome, list[Span]] = {}
            for span in spans:
                by_outcome.setdefault(judgment.outcome_at(annotation, span) or outcome, []).append(span)
            yield from (Mark(annotation, judgment, each, tuple(own)) for each, own in by_outcome.items())
