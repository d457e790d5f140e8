"""Judging with --overlap, under which keys are equal if their spans overlap at every depth.

That is not transitive, so the official counts depend on file order, and matching is not one to one.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import replace

from offkey.measures.near_misses import Twins, judge_differences
from offkey.measures.pairing import first_come
from offkey.measures.properties.keys import RowKeys, linked_ends
from offkey.model import HIT, Annotation, Counts, Judgment, Outcome, Span
from offkey.offsets.overlaps import Place, SpanIndex, any_overlap, overlapping_places, piled

SHARED_MATCH = "shared match"
_NOWHERE = (Span(-2, -1),)


class OverlapKeys(RowKeys):
    def __init__(self, keys: RowKeys) -> None:
        super().__init__(keys.row, keys.settings, keys.locations)
        self._shapes: dict[Annotation, int] = {}
        self._shape_numbers: dict[Hashable, int] = {}
        self._equal: dict[tuple[Annotation, Annotation], bool] = {}
        self._placed: dict[tuple[Annotation, Annotation], bool] = {}

    def shape(self, annotation: Annotation) -> int:
        """A number for the key without its locations."""
        if annotation not in self._shapes:
            detail = [(n, self.shape(v) if isinstance(v, Annotation) else v) for n, v in self.fields(annotation)]
            numbers = self._shape_numbers
            self._shapes[annotation] = numbers.setdefault((annotation.label, *detail), len(numbers))
        return self._shapes[annotation]

    def same(self, key: Annotation, run: Annotation) -> bool:
        if (key, run) not in self._equal:
            self._equal[key, run] = (
                self.shape(key) == self.shape(run)
                and self._located_alike(key, run)
                and all(
                    self.same(one, other)
                    for (_, one), (_, other) in zip(self.fields(key), self.fields(run), strict=True)
                    if isinstance(one, Annotation) and isinstance(other, Annotation)
                )
            )
        return self._equal[key, run]

    def same_place(self, key: Annotation, run: Annotation) -> bool:
        return not (key.spans or run.spans) or any_overlap(key.spans, run.spans)

    def _located_alike(self, key: Annotation, run: Annotation) -> bool:
        key, run = _unwrapped(key), _unwrapped(run)
        if key.spans or run.spans:
            return any_overlap(key.spans, run.spans)
        if (key, run) not in self._placed:
            ours, theirs = linked_ends(key), linked_ends(run)
            self._placed[key, run] = len(ours) == len(theirs) and all(map(self._located_alike, ours, theirs))
        return self._placed[key, run]

    def matches(self, left: Sequence[Annotation], right: Sequence[Annotation]) -> list[tuple[int, int]]:
        """The indexes of all equal pairs, in order."""
        ours, theirs = self._piles(left), self._piles(right)
        return sorted(
            (one, other)
            for shape in ours.keys() & theirs.keys()
            for here, there in _meeting(ours[shape], theirs[shape])
            for one in ours[shape][here]
            for other in theirs[shape][there]
            if self.same(left[one], right[other])
        )

    def distinct(self, annotations: Sequence[Annotation]) -> list[Twins]:
        """Each annotation joins the first one kept that it equals."""
        members = self.members(annotations)
        kept: dict[int, list[Annotation]] = {}
        placed: defaultdict[int, SpanIndex] = defaultdict(SpanIndex)
        for index, annotation in enumerate(members):
            rivals, place = placed[self.shape(annotation)], annotation.anchors or _NOWHERE
            first = next((other for other in rivals.overlapping(place) if self.same(annotation, members[other])), index)
            kept.setdefault(first, []).append(annotation)
            if first == index:
                rivals.add(place, index)
        return list(map(tuple, kept.values()))

    def _piles(self, annotations: Sequence[Annotation]) -> dict[int, dict[Place, list[int]]]:
        """Their indexes, by shape and place."""
        alike = defaultdict(list)
        for index, annotation in enumerate(annotations):
            alike[self.shape(annotation)].append(index)
        return {shape: piled(indexes, lambda index: annotations[index].anchors) for shape, indexes in alike.items()}


def _meeting(left: Collection[Place], right: Collection[Place]) -> Iterator[tuple[Place, Place]]:
    """Relations that link to nothing have no place, and so all meet."""
    yield from overlapping_places(left, right)
    if () in left and () in right:
        yield (), ()


def _unwrapped(annotation: Annotation) -> Annotation:
    while not annotation.spans and len(ends := linked_ends(annotation)) == 1:
        annotation = ends[0]
    return annotation


def count(keys: RowKeys, key: Sequence[Annotation], run: Sequence[Annotation]) -> Counts:
    ours, theirs, matches = _matched(OverlapKeys(keys), key, run)
    hits = len({match[len(theirs) <= len(ours)] for match in matches})
    return Counts(len(ours), len(theirs), hits, hits)


def judge(unit: str, keys: RowKeys, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
    """Every matched item of the smaller side is a hit, even where several have only one partner between them."""
    comparison = OverlapKeys(keys)
    ours, theirs, matches = _matched(comparison, key, run)
    run_counts = len(theirs) <= len(ours)
    free_keys, free_runs = dict(enumerate(ours)), dict(enumerate(theirs))
    judgments = []
    for one, other in first_come(matches).items():
        judgments.append(Judgment(unit, Outcome.TP, free_keys.pop(one), free_runs.pop(other), HIT))
    for one, other in matches:
        if other in free_runs:
            judgments.append(_shared(Judgment.spurious(unit, free_runs.pop(other)), run_counts))
        if one in free_keys:
            judgments.append(_shared(Judgment.missed(unit, free_keys.pop(one)), not run_counts))
    return judgments + judge_differences(unit, free_keys.values(), free_runs.values(), comparison)


def _shared(lone: Judgment, is_credited: bool) -> Judgment:
    """An item whose only match is already paired with another."""
    if is_credited:
        counts = lone.counts._replace(key_hits=1, run_hits=1)
        return replace(lone, outcome=Outcome.TP, counts=counts, cause="", reason="shares its match")
    return replace(lone, cause=SHARED_MATCH, reason="its match is already counted")


def _matched(
    keys: OverlapKeys, key: Sequence[Annotation], run: Sequence[Annotation]
) -> tuple[list[Twins], list[Twins], list[tuple[int, int]]]:
    ours, theirs = keys.distinct(key), keys.distinct(run)
    return ours, theirs, keys.matches([twins[0] for twins in ours], [twins[0] for twins in theirs])
