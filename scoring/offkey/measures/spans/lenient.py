"""Measures that ask less than the same bounds: half credit for an overlap, tokens, and strings with no places."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from offkey.measures.near_misses import judge_differences
from offkey.measures.pairing import first_come, left_over
from offkey.measures.spans.judge import SpanComparison, judge_spans
from offkey.model import HIT, Annotation, Cause, Counts, Judgment, Outcome
from offkey.model.grounding import Finding, findings_of, is_unplaced, own_string
from offkey.offsets.words import kinds_of

_HALF = Counts(1, 1, 0.5, 0.5)


def judge_partly(unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
    """SemEval-2013's partial scheme."""
    return [
        replace(
            each, outcome=Outcome.NEAR_MISS, counts=_HALF, cause=Cause.BOUNDARY, reason="the spans overlap, for half"
        )
        if each.outcome is Outcome.TP and each.key[0].spans != each.run[0].spans
        else each
        for each in judge_spans(unit, key, run, overlap=True, labelled=False)
    ]


class Tokens(NamedTuple):
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, text: str, tokens: str | None) -> "Tokens":
        """`tokens` spell the text, with blank space between them. With none, they are its words."""
        if tokens is None:
            places = [(each.start() - 1, each.end() - 1) for each in re.finditer(r"[am1]+|\S", kinds_of(text))]
        else:
            places, at = [], 0
            offsets = [each.start() for each in re.finditer(r"\S", text)]
            for size in filter(None, (len("".join(each.split())) for each in re.split("[ \n]", tokens))):
                places += [(offsets[at], offsets[at + size - 1] + 1)] if at + size <= len(offsets) else []
                at += size
        return cls([start for start, _ in places], [end for _, end in places])

    def touched(self, annotation: Annotation) -> set[tuple[str, int]]:
        ranges = (
            range(bisect_right(self.ends, start), bisect_left(self.starts, end)) for start, end, _ in annotation.spans
        )
        return {(annotation.label, token) for own in ranges for token in own}


def judge_tokens(unit: str, key: Sequence[Annotation], run: Sequence[Annotation], tokens: Tokens) -> list[Judgment]:
    """The judgments of exact spans, each worth its tokens. A token counts once for each label that it has."""
    judgments = sorted(
        judge_spans(unit, key, run, overlap=False, labelled=True), key=lambda each: (each.differs, each.position)
    )
    every = [{token for each in side for token in tokens.touched(each)} for side in (key, run)]
    uncounted, weighed = [set(own) for own in every], []
    for judgment in judgments:
        ours, theirs = (
            tokens.touched(side[0]) & own if side else set()
            for side, own in zip((judgment.key, judgment.run), uncounted, strict=True)
        )
        uncounted[0] -= ours
        uncounted[1] -= theirs
        invented = (
            len(judgment.run[0].text.split()) or 1
            if judgment.run and judgment.run[0].text is not None and is_unplaced(judgment.run[0])
            else 0
        )
        weighed.append(
            replace(
                judgment, counts=Counts(len(ours), len(theirs) + invented, len(ours & every[1]), len(theirs & every[0]))
            )
        )
    return weighed


def judge_strings(unit: str, key: Sequence[Annotation], run: Sequence[Annotation], text: str | None) -> list[Judgment]:
    """Strings as they are written, with their labels, each as often as it is given."""
    alike: defaultdict[tuple[str, str], tuple[list[Annotation], list[Annotation]]] = defaultdict(lambda: ([], []))
    for side, annotations in enumerate((key, run)):
        for each in sorted(annotations, key=lambda each: each.spans):
            if (each.spans or is_unplaced(each)) and Finding.FURTHER not in findings_of(each):
                alike[own_string(each, text), each.label][side].append(each)
    partners: dict[Annotation, Annotation] = {}
    missed, spurious = [], []
    for ours, theirs in alike.values():
        at = {each.spans: each for each in theirs}
        in_place = first_come((each, at[each.spans]) for each in ours if each.spans in at)
        ours, theirs = left_over(in_place, ours, theirs)
        partners |= in_place | dict(zip(ours, theirs, strict=False))
        missed += [(each,) for each in ours[len(theirs) :]]
        spurious += [(each,) for each in theirs[len(ours) :]]
    judgments = [Judgment(unit, Outcome.TP, (one,), (other,), HIT) for one, other in partners.items()]
    for judgment in judge_differences(unit, missed, spurious, SpanComparison()):
        respelled = replace(judgment, cause="string", reason="the string is written otherwise")
        judgments.append(respelled if judgment.cause == Cause.PROPERTY else judgment)
    return judgments
