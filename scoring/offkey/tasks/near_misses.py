"""Pairing what the run missed with what it wrongly claimed, and saying how the two differ.

Pairing changes no count, and depends only on what the annotations say, never on their order.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import product
from typing import TypeAlias

from offkey.model import FALSE_ALARM, MISS, NEAR_MISS, Annotation, Cause, Field, Judgment, Outcome, Part
from offkey.model.wording import listed
from offkey.tasks.overlaps import any_overlap, overlapping_pairs

Twins: TypeAlias = tuple[Annotation, ...]
"""Annotations of one side that the measure counts as one."""
Pair: TypeAlias = tuple[Twins, Twins]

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
    judgments = [Judgment(unit, Outcome.FN, key, (), MISS, Cause.MISSED, "missed") for key in missed]
    judgments += [Judgment(unit, Outcome.FP, (), run, FALSE_ALARM, Cause.SPURIOUS, "spurious") for run in spurious]
    for key, run in pairs:
        parts = differing_parts(key[0], run[0], comparison, lambda one, other: other in partners.get(one, ()))
        cause, reason = name_difference(key[0], run[0], parts, comparison)
        judgments.append(Judgment(unit, Outcome.NEAR_MISS, key, run, NEAR_MISS, cause, reason, parts=parts))
    return judgments


def pair_near_misses(
    missed: Iterable[Twins], spurious: Iterable[Twins], comparison: Comparison
) -> tuple[list[Pair], list[Twins], list[Twins]]:
    """The pairs, closest kinds first, and what is left on each side."""
    keys, runs = list(missed), list(spurious)
    pairs: list[Pair] = []
    for candidates in (_same_place_and_label, _overlapping_with_same_label, _overlapping):
        if not (keys and runs):
            break
        free_keys, free_runs = dict.fromkeys(keys), dict.fromkeys(runs)
        for key, run in sorted(candidates(keys, runs), key=lambda pair: _distance(pair[0][0], pair[1][0], comparison)):
            if key in free_keys and run in free_runs:
                del free_keys[key], free_runs[run]
                pairs.append((key, run))
        keys, runs = list(free_keys), list(free_runs)
    return pairs, keys, runs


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
    own = ["boundary"] * moved + [part.name for part in parts if not part.inherited]
    if own:
        return Cause.BOUNDARY if moved else Cause.PROPERTY, f"{listed(own, 3)} differ{'s' * (len(own) == 1)}"
    if parts:
        return Cause.LINK, "links to a wrong annotation"
    return Cause.PROPERTY, "a field is empty on one side and absent on the other"


def _equal(key: str | Annotation, run: str | Annotation, comparison: Comparison) -> bool:
    if isinstance(key, Annotation) and isinstance(run, Annotation):
        return comparison.same(key, run)
    return key == run


def _distance(key: Annotation, run: Annotation, comparison: Comparison) -> tuple[int, int, str, str]:
    ours, theirs = key.anchors, run.anchors
    gap = abs(ours[0].start - theirs[0].start) + abs(ours[-1].end - theirs[-1].end) if ours and theirs else 0
    return gap, len(differing_parts(key, run, comparison)), key.fingerprint, run.fingerprint


def _grouped(
    keys: list[Twins], runs: list[Twins], by: Callable[[Annotation], Hashable]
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


def _same_place_and_label(keys: list[Twins], runs: list[Twins]) -> Iterator[Pair]:
    for group in _grouped(keys, runs, lambda one: (one.document, one.label, one.anchors)):
        if group[0][0][0].anchors:
            yield from _all_pairs(*group)


def _overlapping_with_same_label(keys: list[Twins], runs: list[Twins]) -> Iterator[Pair]:
    for group in _grouped(keys, runs, lambda one: (one.document, one.label, bool(one.spans))):
        for key, run in _overlaps(*group):
            if key[0].spans or _all_ends_overlap(key[0], run[0]):
                yield key, run


def _overlapping(keys: list[Twins], runs: list[Twins]) -> Iterator[Pair]:
    # Relations of different kinds have little to do with each other, unless they join the very same places.
    for group in _grouped(keys, runs, lambda one: (one.document, None if one.spans else one.anchors)):
        yield from _overlaps(*group)


def _overlaps(keys: list[Twins], runs: list[Twins]) -> Iterator[Pair]:
    """Candidates among items that overlap; those that share a place are looked up once."""
    places: list[defaultdict[tuple[object, ...], list[Twins]]] = [defaultdict(list), defaultdict(list)]
    for side, items in enumerate((keys, runs)):
        for twins in items:
            places[side][twins[0].anchors].append(twins)
    ours, theirs = (list(side.values()) for side in places)
    for one, other in overlapping_pairs([pile[0][0].anchors for pile in ours], [pile[0][0].anchors for pile in theirs]):
        yield from _all_pairs(ours[one], theirs[other])


def _all_ends_overlap(key: Annotation, run: Annotation) -> bool:
    ours, theirs = key.anchors, run.anchors
    return all(any_overlap([span], theirs) for span in ours) and all(any_overlap([span], ours) for span in theirs)
