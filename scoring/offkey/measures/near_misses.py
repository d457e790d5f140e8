"""Pairing what the run missed with what it wrongly claimed, and saying how the two differ.

Pairing changes no count, and depends only on what the annotations say, never on their order.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, product
from operator import itemgetter
from typing import TypeAlias

from offkey.measures.pairing import first_come
from offkey.measures.straddles import REASONS, straddles
from offkey.model import NEAR_MISS, Annotation, Cause, Field, Judgment, Outcome, Part
from offkey.model.wording import listed
from offkey.offsets.overlaps import Place, any_overlap, overlapping_places, piled

Twins: TypeAlias = tuple[Annotation, ...]
"""Annotations of one side that the measure counts as one."""
Pair: TypeAlias = tuple[Twins, Twins]
_Piles: TypeAlias = tuple[int, list[Twins], list[Twins]]
"""The gap between two places, and each side's items there."""

# A pile of annotations on one word is paired in order instead of by likeness, which would be quadratic.
_MOST_COMPARED = 400


class Comparison:
    """What a measure looks at besides place and label. By default that is every field."""

    def fields(self, annotation: Annotation) -> Iterable[Field]:
        return annotation.fields

    def same(self, key: Annotation, run: Annotation) -> bool:
        """Whether links to these two are equal."""
        return key.fingerprint == run.fingerprint

    def same_place(self, key: Annotation, run: Annotation) -> bool:
        return key.spans == run.spans

    def same_label(self, key: Annotation, run: Annotation) -> bool:
        return key.label == run.label


def judge_differences(
    unit: str, missed: Iterable[Twins], spurious: Iterable[Twins], comparison: Comparison | None = None
) -> list[Judgment]:
    """One judgment for each near miss, and one for each item left over. Every item is worth one point."""
    comparison = comparison or Comparison()
    pairs, missed, spurious = pair_near_misses(missed, spurious, comparison)
    partners = {annotation: run for key, run in pairs for annotation in key}
    judgments = [Judgment.missed(unit, key) for key in missed] + [Judgment.spurious(unit, run) for run in spurious]
    for key, run in pairs:
        parts = differing_parts(key[0], run[0], comparison, lambda one, other: other in partners.get(one, ()))
        cause, reason = name_difference(key[0], run[0], parts, comparison)
        judgments.append(
            Judgment(unit, Outcome.NEAR_MISS, key, run, NEAR_MISS, cause=cause, reason=reason, parts=parts)
        )
    if pairs and (missed or spurious) and (across := straddles(judgments)):
        for index, judgment in enumerate(judgments[: len(missed) + len(spurious)]):
            if judgment in across:
                judgments[index] = replace(judgment, reason=REASONS[across[judgment].kind])
    return judgments


def pair_near_misses(
    missed: Iterable[Twins], spurious: Iterable[Twins], comparison: Comparison
) -> tuple[list[Pair], list[Twins], list[Twins]]:
    """The pairs, closest kinds first, and what is left on each side."""
    keys, runs = dict.fromkeys(missed), dict.fromkeys(spurious)
    pairs: list[Pair] = []
    for find_piles in (_same_place_and_label, _overlapping_with_same_label, _overlapping):
        if not (keys and runs):
            break
        for _, equally_near in groupby(sorted(find_piles(keys, runs), key=itemgetter(0)), itemgetter(0)):
            candidates: list[Pair] = []
            for _, ours, theirs in equally_near:
                if free := [key for key in ours if key in keys]:
                    candidates += _all_pairs(free, [run for run in theirs if run in runs])
            candidates.sort(key=lambda pair: _unlikeness(pair[0][0], pair[1][0], comparison))
            for key, run in first_come(candidates).items():
                del keys[key], runs[run]
                pairs.append((key, run))
    return pairs, list(keys), list(runs)


def differing_parts(
    key: Annotation,
    run: Annotation,
    comparison: Comparison,
    paired: Callable[[Annotation, Annotation], bool] = lambda key, run: False,
) -> tuple[Part, ...]:
    values: defaultdict[str, tuple[list[str | Annotation], list[str | Annotation]]] = defaultdict(lambda: ([], []))
    for side, annotation in enumerate((key, run)):
        for name, value in comparison.fields(annotation):
            if value is not None:
                values[name][side].append(value)
    parts = []
    for name, (ours, theirs) in values.items():
        if len(ours) != len(theirs):
            parts.append(Part(name, tuple(ours), tuple(theirs)))
        elif unequal := [pair for pair in zip(ours, theirs, strict=True) if not _equal(*pair, comparison)]:
            inherited = all(
                isinstance(one, Annotation) and isinstance(other, Annotation) and paired(one, other)
                for one, other in unequal
            )
            parts.append(Part(name, tuple(ours), tuple(theirs), inherited=inherited))
    return tuple(parts)


def name_difference(key: Annotation, run: Annotation, parts: Sequence[Part], comparison: Comparison) -> tuple[str, str]:
    """The cause and the reason. What is wrong with the annotation itself comes before what it inherits."""
    moved = not comparison.same_place(key, run)
    if not comparison.same_label(key, run):
        return Cause.LABEL, "label and boundary differ" if moved else "label differs"
    own = [*(["boundary"] if moved else []), *(part.name for part in parts if not part.inherited)]
    if own:
        return Cause.BOUNDARY if moved else Cause.PROPERTY, differ(own)
    if parts:
        return Cause.LINK, "links to a wrong annotation"
    return Cause.PROPERTY, "a field is empty on one side and absent on the other"


def differ(names: Sequence[str]) -> str:
    return f"{listed(names, 3)} {'differ' if names[1:] else 'differs'}"


def _equal(key: str | Annotation, run: str | Annotation, comparison: Comparison) -> bool:
    if isinstance(key, Annotation) and isinstance(run, Annotation):
        return comparison.same(key, run)
    return key == run


def _unlikeness(key: Annotation, run: Annotation, comparison: Comparison) -> tuple[int, str, str]:
    return len(differing_parts(key, run, comparison)), key.fingerprint, run.fingerprint


def _grouped(
    keys: Iterable[Twins], runs: Iterable[Twins], by: Callable[[Annotation], Hashable]
) -> Iterator[tuple[list[Twins], list[Twins]]]:
    groups: defaultdict[Hashable, tuple[list[Twins], list[Twins]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((keys, runs)):
        for twins in items:
            groups[by(twins[0])][side].append(twins)
    return filter(all, groups.values())


def _all_pairs(keys: list[Twins], runs: list[Twins]) -> Iterable[Pair]:
    if len(keys) * len(runs) <= _MOST_COMPARED:
        return product(keys, runs)
    ours, theirs = (sorted(side, key=lambda twins: twins[0].fingerprint) for side in (keys, runs))
    return zip(ours, theirs, strict=False)


def _same_place_and_label(keys: Iterable[Twins], runs: Iterable[Twins]) -> Iterator[_Piles]:
    for ours, theirs in _grouped(keys, runs, lambda one: (one.document, one.label, one.anchors)):
        if _place(ours[0]):
            yield 0, ours, theirs


def _overlapping_with_same_label(keys: Iterable[Twins], runs: Iterable[Twins]) -> Iterator[_Piles]:
    for group in _grouped(keys, runs, lambda one: (one.document, one.label, bool(one.spans))):
        for gap, ours, theirs in _overlaps(*group):
            if ours[0][0].spans or _all_ends_overlap(_place(ours[0]), _place(theirs[0])):
                yield gap, ours, theirs


def _overlapping(keys: Iterable[Twins], runs: Iterable[Twins]) -> Iterator[_Piles]:
    # Relations of different kinds have little to do with each other, unless they join the very same places.
    for group in _grouped(keys, runs, lambda one: (one.document, None if one.spans else one.anchors)):
        yield from _overlaps(*group)


def _overlaps(keys: list[Twins], runs: list[Twins]) -> Iterator[_Piles]:
    ours, theirs = piled(keys, _place), piled(runs, _place)
    for here, there in overlapping_places(ours, theirs):
        yield abs(here[0].start - there[0].start) + abs(here[-1].end - there[-1].end), ours[here], theirs[there]


def _place(twins: Twins) -> Place:
    return twins[0].anchors


def _all_ends_overlap(ours: Place, theirs: Place) -> bool:
    return all(any_overlap([span], theirs) for span in ours) and all(any_overlap([span], ours) for span in theirs)
