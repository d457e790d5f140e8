"""A text cut into stretches, each under the same highlights."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from offkey.model import Annotation, Judgment, Outcome, ScoredRun, Span
from offkey.model.annotation import main_spans
from offkey.model.statement import Speaker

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


def stretches(text: str, document: str, judgments: Iterable[Judgment], run: ScoredRun) -> Iterator[Stretch]:
    """Joined together they are the text, however the spans overlap. Spans that lie outside it are not drawn."""
    changes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    tags: defaultdict[int, dict[Tag, None]] = defaultdict(dict)
    for judgment in judgments:
        own = {each.annotation: each.tag for side in (True, False) for each in judgment.members(side) or ()}
        for kind, annotation in halves(judgment):
            for span, label in (
                _tagged(drawn_spans(annotation, run), own.get(annotation)) if annotation.document == document else ()
            ):
                start, end = max(span.start, 0), min(span.end, len(text))
                if start < end:
                    changes[start][kind] += 1
                    changes[end][kind] -= 1
                    if label:
                        tags[end][Tag(kind, label, judgment.reason)] = None
    depth: Counter[str] = Counter()
    for start, end in pairwise(sorted({0, len(text), *changes})):
        depth.update(changes.get(start))
        yield Stretch(text[start:end], tuple(kind for kind in _KINDS if depth[kind]), list(tags.get(end, ())))


def _tagged(spans: list[tuple[Span, str]], tag: str | None) -> list[tuple[Span, str]]:
    return [(span, tag or label) for span, label in spans]


def drawn_spans(annotation: Annotation, run: ScoredRun) -> list[tuple[Span, str]]:
    """Each span with its tag. The page has no lanes, so a justification is left out and a relation is told in words."""
    notation, text = run.rules.notation, run.text(annotation.document)
    spans = notation.extent(annotation, text)
    if not notation.has_highlight(annotation):
        return [(span, "" if index else Speaker(run).brief(annotation)) for index, span in enumerate(spans)]
    if annotation.spans:
        return [(span, annotation.label) for span in main_spans(spans)]
    return [(span, notation.tag(annotation, span, run)) for span in spans]


def halves(judgment: Judgment) -> Iterator[tuple[str, Annotation]]:
    if (members := judgment.members(of_key=True)) is not None:
        tags = {each.tag for each in members}
        spurious = (each for each in judgment.members(of_key=False) or () if each.tag not in tags)
        yield from ((each.outcome.lower(), each.annotation) for each in (*members, *spurious))
        return
    if judgment.outcome is Outcome.TP:
        yield from (("tp", annotation) for annotation in judgment.run or judgment.key)
    if judgment.outcome in (Outcome.FN, Outcome.NEAR_MISS):
        yield from (("fn", annotation) for annotation in judgment.key)
    if judgment.outcome in (Outcome.FP, Outcome.NEAR_MISS):
        yield from (("fp", annotation) for annotation in judgment.run)
