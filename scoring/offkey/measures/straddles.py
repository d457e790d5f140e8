"""One side's span that lies across several of the other's: the run has merged the key's, or split one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from offkey.model import Annotation, Cause, Judgment
from offkey.offsets.overlaps import any_overlap, overlapping_places, piled

MERGED, SPLIT = "merged", "split"
REASONS = {MERGED: "merged into a longer span of the run", SPLIT: "a piece of a longer span of the key"}
"""Of the pieces that are left over once the whole has been paired with one of them."""


class Straddle(NamedTuple):
    kind: str
    whole: Annotation
    pieces: Sequence[Annotation]
    """In the text's order. No two overlap."""


def straddles(judgments: Iterable[Judgment]) -> dict[Judgment, Straddle]:
    """For each difference of one unit that is part of one."""
    placed = [each for each in judgments if each.differs and all(own[0].spans for own in (each.key, each.run) if own)]
    pairs = [each for each in placed if each.cause in (Cause.BOUNDARY, Cause.LABEL) and each.key and each.run]
    found: dict[Judgment, Straddle] = {}
    if pairs and len(placed) > len(pairs):
        missed = [each for each in placed if each.cause == Cause.MISSED]
        found.update(_across(MERGED, pairs, missed))
        spurious = [each for each in placed if each.cause == Cause.SPURIOUS]
        found.update(_across(SPLIT, [each for each in pairs if each not in found], spurious))
    return found


def _across(kind: str, pairs: Sequence[Judgment], lone: Sequence[Judgment]) -> Iterator[tuple[Judgment, Straddle]]:
    def whole(pair: Judgment) -> Annotation:
        return (pair.run if kind == MERGED else pair.key)[0]

    def piece(judgment: Judgment) -> Annotation:
        return (judgment.key if kind == MERGED else judgment.run)[0]

    wholes, pieces = piled(pairs, lambda each: whole(each).spans), piled(lone, lambda each: piece(each).spans)
    under: defaultdict[Judgment, list[Judgment]] = defaultdict(list)
    for here, there in sorted(overlapping_places(wholes, pieces)):
        under[wholes[here][0]].append(pieces[there][0])
    taken: set[Judgment] = set()
    for pair, candidates in under.items():
        members = [pair]
        for judgment in candidates:
            own = piece(judgment)
            is_apart = not any(any_overlap(own.spans, piece(other).spans) for other in (pair, members[-1]))
            if is_apart and judgment not in taken and own.document == whole(pair).document:
                members.append(judgment)
        if members[1:]:
            taken.update(members)
            straddle = Straddle(kind, whole(pair), sorted(map(piece, members), key=lambda each: each.spans))
            yield from ((member, straddle) for member in members)
