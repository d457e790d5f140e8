"""Judging events and timexes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from offkey.measures.near_misses import Comparison, pair_near_misses
from offkey.measures.tempeval.alignment import Alignment, Node
from offkey.model import (
    HIT,
    NEAR_MISS,
    NOTHING,
    Annotation,
    Cause,
    Counts,
    Judgment,
    Layer,
    Outcome,
    Part,
    Scope,
    Scores,
    precision_recall,
    ratio,
)
from offkey.model.annotation import selected_text
from offkey.model.schemes.timeml import EVENT, TIMEX

STRICT, RELAXED = "strict", "relaxed"
NO_TOKEN = "no token"
ATTRIBUTES = {EVENT: ("class", "tense", "aspect"), TIMEX: ("value", "type")}
"""Those that are scored."""


class Test(NamedTuple):
    label: str
    demand: str
    """STRICT, RELAXED, or the attribute that must agree."""

    @property
    def layers(self) -> tuple[Layer, ...]:
        return (Layer.SPANS,) if self.demand in (STRICT, RELAXED) else (Layer.SPANS, Layer.ATTRIBUTES)

    def scope(self, judgment: Judgment, run: Sequence[Annotation]) -> Scope:
        """Only a strict match looks at the extent of entities that were aligned."""
        is_aligned = judgment.outcome is Outcome.TP or bool(judgment.parts)
        fields = () if self.demand in (STRICT, RELAXED) else (self.demand,)
        return Scope(place=self.demand == STRICT or not is_aligned, fields=fields)


def entity_scores(counts: Counts) -> Scores:
    """Where neither side has anything, the official F1 is 1, though P and R are 0."""
    return {**precision_recall(counts), "f1": ratio(counts.key_hits + counts.run_hits, counts.key + counts.run, 1.0)}


def judge_entities(
    test: Test, unit: str, sides: Sequence[Sequence[Annotation]], alignment: Alignment, text: str
) -> Iterator[Judgment]:
    found: defaultdict[Node, tuple[list[Annotation], list[Annotation]]] = defaultdict(lambda: ([], []))
    for side, (annotations, nodes) in enumerate(zip(sides, (alignment.key, alignment.run), strict=True)):
        for annotation in annotations:
            if annotation.label == test.label and annotation in nodes:
                found[nodes[annotation]][side].append(annotation)
            elif annotation.label == test.label:
                key, run = ((), (annotation,)) if side else ((annotation,), ())
                reason = "it has no token to itself, so it is left out with its links"
                yield Judgment(unit, Outcome.IGNORED, key, run, NOTHING, cause=NO_TOKEN, reason=reason)
    for keys, runs in found.values():
        if keys and runs:
            yield _judge_pair(test, unit, tuple(keys), tuple(runs), text)
    pairs, missed, spurious = pair_near_misses(
        (tuple(keys) for keys, runs in found.values() if not runs),
        (tuple(runs) for keys, runs in found.values() if not keys),
        Comparison(),
    )
    for ours, theirs in pairs:
        yield Judgment(
            unit, Outcome.NEAR_MISS, ours, theirs, NEAR_MISS, cause=Cause.BOUNDARY, reason="starts in another token"
        )
    yield from (Judgment.missed(unit, each) for each in missed)
    yield from (Judgment.spurious(unit, each) for each in spurious)


def _judge_pair(test: Test, unit: str, key: tuple[Annotation, ...], run: tuple[Annotation, ...], text: str) -> Judgment:
    ours, theirs, name = key[0], run[0], test.demand
    is_strict = ours.spans == theirs.spans or selected_text(ours, text) == selected_text(theirs, text)
    if name == STRICT and not is_strict:
        return Judgment(unit, Outcome.NEAR_MISS, key, run, NEAR_MISS, cause=Cause.BOUNDARY, reason="boundary differs")
    if name not in (STRICT, RELAXED) and ours.get(name) != theirs.get(name):
        parts = (Part(name, ours.values(name), theirs.values(name)),)
        cause = Cause.PROPERTY if ours.spans == theirs.spans else Cause.BOUNDARY
        return Judgment(
            unit, Outcome.NEAR_MISS, key, run, NEAR_MISS, cause=cause, reason=f"{name} differs", parts=parts
        )
    return Judgment(unit, Outcome.TP, key, run, HIT, reason="" if is_strict else "a relaxed match")
