"""What is highlighted in a document, and how to find the highlights and arrows on one line."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from offkey.model import Annotation, Judgment, Outcome, ScoredRun, Span
from offkey.model.notation import Arrow

_BUCKET = 128
_MOST_BUCKETS = 16


class Mark(NamedTuple):
    """One annotation, as one side's part in a judgment."""

    annotation: Annotation
    judgment: Judgment
    outcome: Outcome
    """The key's half of a near miss is an FN, and the run's an FP."""
    spans: tuple[Span, ...]
    """None for a relation, which has only its arrows."""
    arrows: tuple[Arrow, ...] = ()
    tag: str = ""
    """Where the judgment gives its own."""
    group: int | None = None
    """Those of one group are tinted alike, whatever their outcomes."""

    @property
    def has_own_words(self) -> bool:
        """False for what was only found by search."""
        return bool(self.annotation.spans or (self.spans and not self.spans[0].role))

    @property
    def start(self) -> int:
        return (self.spans[0] if self.spans else self.arrows[0].source).start


class Column:
    """The marks of one column of the text pane."""

    def __init__(self, title: str, marks: Iterable[Mark], length: int) -> None:
        self.title = title
        self.marks = list(marks)
        self.unplaced = 0
        """How many have offsets that are reversed or lie outside the text."""
        self.of: defaultdict[Judgment, list[Mark]] = defaultdict(list)
        """The marks that have arrows."""
        self._buckets: defaultdict[int, list[Mark]] = defaultdict(list)
        self._long: list[Mark] = []
        self._arrows: defaultdict[int, list[tuple[Mark, Arrow]]] = defaultdict(list)
        for mark in self.marks:
            for start, end, _ in mark.spans:
                if start > end or end < 0 or start > length:
                    self.unplaced += 1
                elif end - start > _BUCKET * _MOST_BUCKETS:
                    self._long.append(mark)
                else:
                    for bucket in range(start // _BUCKET, end // _BUCKET + 1):
                        self._buckets[bucket].append(mark)
            if mark.arrows:
                self.of[mark.judgment].append(mark)
            for arrow in mark.arrows:
                for bucket in {edge // _BUCKET for end in arrow[1:] for edge in end[:2]}:
                    self._arrows[bucket].append((mark, arrow))

    def between(self, start: int, end: int) -> list[tuple[Mark, list[Span]]]:
        """Each mark that has spans in a stretch of the text, with those spans."""
        buckets = (self._buckets.get(bucket, ()) for bucket in range(start // _BUCKET, end // _BUCKET + 1))
        near = {id(mark): mark for bucket in (self._long, *buckets) for mark in bucket}
        found = ((mark, [span for span in mark.spans if touches(span, start, end)]) for mark in near.values())
        return [each for each in found if each[1]]

    def arrows_between(self, start: int, end: int) -> list[tuple[Mark, Arrow]]:
        """Those with an end in a stretch of the text."""
        buckets = (self._arrows.get(bucket, ()) for bucket in range(start // _BUCKET, end // _BUCKET + 1))
        near = {id(arrow): (mark, arrow) for bucket in buckets for mark, arrow in bucket}
        return [
            (mark, arrow)
            for mark, arrow in near.values()
            if touches(arrow.source, start, end) or touches(arrow.target, start, end)
        ]


def touches(span: Span, start: int, end: int) -> bool:
    return span.start <= span.end and span.start < end and (start < span.end or start == span.start)


class Marker:
    """Makes the marks of one run's judgments in one document."""

    def __init__(self, run: ScoredRun, document: str) -> None:
        self._run = run
        self._document = document
        self._text = run.text(document)

    def of_key(self, judgments: Iterable[Judgment]) -> Iterator[Mark]:
        for judgment in judgments:
            yield from self._marks(judgment, judgment.key, Outcome.FN)

    def of_run(self, judgments: Iterable[Judgment]) -> Iterator[Mark]:
        for judgment in judgments:
            yield from self._marks(judgment, judgment.run, Outcome.FP)

    def overlaid(self, judgments: Iterable[Judgment]) -> Iterator[Mark]:
        """Where the two sides agree exactly, one mark stands for both."""
        for judgment in judgments:
            ours = list(self._marks(judgment, judgment.key, Outcome.FN))
            yield from ours
            drawn = {mark[3:] for mark in ours}
            for mark in self._marks(judgment, judgment.run, Outcome.FP):
                is_wrong = judgment.differs and mark.outcome is not Outcome.TP and not mark.tag
                if is_wrong or mark[3:] not in drawn:
                    yield mark

    def _marks(self, judgment: Judgment, annotations: Iterable[Annotation], half: Outcome) -> Iterator[Mark]:
        outcome, notation = (
            half if judgment.outcome is Outcome.NEAR_MISS else judgment.outcome,
            self._run.rules.notation,
        )
        if (members := judgment.members(of_key=half is Outcome.FN)) is not None:
            for each, own_outcome, tag, group in members:
                yield Mark(each, judgment, own_outcome, tuple(notation.extent(each, self._text)), (), tag, group)
            return
        drawn = set()
        for annotation in (each for each in annotations if each.document == self._document):
            spans = tuple(notation.extent(annotation, self._text))
            # Twins are drawn once. Where spans have roles, the same words can be cited for different claims.
            if not spans or (spans in drawn and not spans[0].role):
                continue
            drawn.add(spans)
            arrows = tuple(notation.arrows(annotation, self._run))
            if arrows and not notation.has_highlight(annotation):
                yield Mark(annotation, judgment, outcome, (), arrows)
                continue
            by_outcome: dict[Outcome, list[Span]] = {}
            for span in spans:
                by_outcome.setdefault(judgment.outcome_at(annotation, span) or outcome, []).append(span)
            for its_outcome, own in by_outcome.items():
                yield Mark(annotation, judgment, its_outcome, tuple(own), arrows)
                arrows = ()
