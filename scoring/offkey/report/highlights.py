"""A text cut into stretches, each under the same highlights."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from offkey.model import Annotation, Drawing, Judgment, Outcome, Span

_KINDS = ("fn", "fp", "tp")
"""Outermost first."""


class Tag(NamedTuple):
    kind: str
    label: str
    reason: str


class Stretch(NamedTuple):
    text: str
    kinds: tuple[str, ...]
    tags: list[Tag]
    """Of the highlights that end with it."""


def stretches(text: str, document: str, judgments: Iterable[Judgment], drawing: Drawing) -> Iterator[Stretch]:
    """Joined together they are the text, however the spans overlap. Spans that lie outside it are not drawn."""
    changes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    tags: defaultdict[int, dict[Tag, None]] = defaultdict(dict)
    for judgment in judgments:
        for kind, annotation in _halves(judgment):
            for span in _drawn(annotation) if annotation.document == document else ():
                start, end = max(span.start, 0), min(span.end, len(text))
                if start < end:
                    changes[start][kind] += 1
                    changes[end][kind] -= 1
                    label = annotation.label if annotation.spans else drawing.label(annotation, span)
                    tags[end][Tag(kind, label, judgment.reason)] = None
    depth: Counter[str] = Counter()
    for start, end in pairwise(sorted({0, len(text), *changes})):
        depth.update(changes.get(start))
        yield Stretch(text[start:end], tuple(kind for kind in _KINDS if depth[kind]), list(tags.get(end, ())))


def _drawn(annotation: Annotation) -> Sequence[Span]:
    """A filler, say, without the sentences that justify it, since the page has no lanes to keep them apart."""
    return [span for span in annotation.spans if span.role == annotation.spans[0].role] or annotation.anchors


def _halves(judgment: Judgment) -> Iterator[tuple[str, Annotation]]:
    if judgment.outcome is Outcome.TP:
        yield from (("tp", annotation) for annotation in judgment.run or judgment.key)
    if judgment.outcome in (Outcome.FN, Outcome.NEAR_MISS):
        yield from (("fn", annotation) for annotation in judgment.key)
    if judgment.outcome in (Outcome.FP, Outcome.NEAR_MISS):
        yield from (("fp", annotation) for annotation in judgment.run)
