"""Judging spans, exactly or by overlap, with or without their labels and properties."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Sequence
from dataclasses import replace
from operator import attrgetter

from offkey.measures.near_misses import Comparison, Twins, judge_differences
from offkey.measures.pairing import Item, match_overlaps
from offkey.model import HIT, Annotation, Field, Judgment, Outcome, Scope
from offkey.model.grounding import Finding, is_unplaced
from offkey.model.schemes.spans import CONCEPT
from offkey.offsets.overlaps import any_overlap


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


def judge_properties(
    names: Container[str], unit: str, key: Sequence[Annotation], run: Sequence[Annotation]
) -> list[Judgment]:
    """Place, label, and those of the named properties that the run has columns for."""
    comparison = _WithProperties(sorted({name for each in run for name, _ in each.fields if name in names}))
    groups: defaultdict[Hashable, tuple[list[Annotation], list[Annotation]]] = defaultdict(lambda: ([], []))
    for side, annotations in enumerate((key, run)):
        for each in sorted(filter(attrgetter("spans"), annotations), key=attrgetter("fingerprint")):
            groups[each.label, each.spans, *comparison.fields(each)][side].append(each)
    pairs = [(tuple(ours), tuple(theirs)) for ours, theirs in groups.values()]
    missed, spurious = [ours for ours, theirs in pairs if not theirs], [theirs for ours, theirs in pairs if not ours]
    hits = [Judgment(unit, Outcome.TP, *pair, HIT) for pair in pairs if all(pair)]
    return hits + judge_differences(unit, missed, spurious, comparison)


def property_scope(judgment: Judgment, run: Sequence[Annotation]) -> Scope:
    if judgment.key:
        return Scope(fields=tuple(part.name for part in judgment.parts))
    return Scope(fields=tuple(name for name in judgment.first.properties if name != CONCEPT))


class _WithProperties(Comparison):
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def fields(self, annotation: Annotation) -> Iterable[Field]:
        properties = annotation.properties
        return [(name, properties[name].strip()) for name in self._names if properties.get(name, "").strip()]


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
    invented = (Judgment.spurious(unit, (each,)) for each in run if not each.spans and is_unplaced(each))
    judgments += [replace(each, cause=Finding.NOT_IN_TEXT, reason=Finding.NOT_IN_TEXT.value) for each in invented]
    return judgments + [Judgment.missed(unit, (each,)) for each in key if not each.spans and is_unplaced(each)]
