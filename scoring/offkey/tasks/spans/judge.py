"""Judging spans, exactly or by overlap, with or without their labels."""

from collections.abc import Iterable, Sequence

from offkey.model import HIT, Annotation, Field, Judgment, Outcome, Scope
from offkey.tasks.near_misses import Comparison, Twins, judge_differences
from offkey.tasks.overlaps import any_overlap
from offkey.tasks.spans.matching import Item, match_overlaps


class SpanComparison(Comparison):
    def __init__(self, labelled: bool = True) -> None:
        self._labelled = labelled

    def fields(self, annotation: Annotation) -> Iterable[Field]:
        return ()

    def same_label(self, key: Annotation, run: Annotation) -> bool:
        return key.label == run.label or not self._labelled


def span_scope(judgment: Judgment, run: Sequence[Annotation], overlap: bool = False, labelled: bool = True) -> Scope:
    touches = judgment.key and judgment.run and any_overlap(judgment.key[0].spans, judgment.run[0].spans)
    return Scope(place=not (overlap and touches), label=labelled, fields=())


def grouped(annotations: Sequence[Annotation], labelled: bool = True) -> dict[Item, Twins]:
    """Repeats count once. Relations, which have no spans, are left out."""
    groups: dict[Item, list[Annotation]] = {}
    for annotation in annotations:
        if annotation.spans:
            groups.setdefault((annotation.label if labelled else "", annotation.spans), []).append(annotation)
    return {
        item: tuple(sorted(twins, key=lambda each: (each.label, each.fingerprint)) if twins[1:] else twins)
        for item, twins in groups.items()
    }


def judge_spans(
    unit: str, key: Sequence[Annotation], run: Sequence[Annotation], *, overlap: bool, labelled: bool
) -> list[Judgment]:
    ours, theirs = grouped(key, labelled), grouped(run, labelled)
    same = [item for item in ours if item in theirs]
    judgments = [Judgment(unit, Outcome.TP, ours.pop(item), theirs.pop(item), HIT) for item in same]
    if overlap and ours and theirs:
        judgments += [
            Judgment(unit, Outcome.TP, ours.pop(one), theirs.pop(other), HIT, reason="the spans overlap")
            for one, other in match_overlaps(ours, theirs)
        ]
    if ours or theirs:
        judgments += judge_differences(unit, ours.values(), theirs.values(), SpanComparison(labelled))
    return judgments
