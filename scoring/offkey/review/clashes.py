"""Changes to one key that are at odds: they make different things of one annotation, or put spans on the same words."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeVar

from offkey.model import WHOLE, Annotation, Edits, Scope, ScoredRun
from offkey.model.annotation import differing_fields, values_said
from offkey.offsets.overlaps import any_overlap, overlapping_pairs

Name = TypeVar("Name", bound=Hashable)

_MOST_EXAMINED = 20_000


class Footprint(NamedTuple):
    """What one verdict or request would do by itself."""

    edits: Edits
    origins: frozenset[object]
    """The runs or the sites that it comes from. What has one origin was meant to go together."""
    upheld: Sequence[Annotation] = ()
    """The key's annotations that it calls right."""
    scope: Scope = WHOLE

    @property
    def spans(self) -> list[tuple[Annotation, Annotation | None]]:
        """Each annotation that it puts on words or keeps there, with the key's whose place that has."""
        moved = ((new, old) for old, new in self.edits.replaced.items() if new and new.spans != old.spans)
        return [*moved, *((new, None) for _, new in self.edits.added), *((each, each) for each in self.upheld)]


class Habits:
    """Which labels lie on the same words in the key as it is. Some schemes nest spans, and some never do."""

    def __init__(self, run: ScoredRun) -> None:
        self._run = run

    def is_span(self, annotation: Annotation) -> bool:
        """Not a relation, nor one that cites its words in roles or was only found by search."""
        has_own_words = annotation.spans and annotation.written != () and not annotation.spans[0].role
        return bool(has_own_words) and self._run.rules.notation.has_highlight(annotation)

    @cached_property
    def overlapping(self) -> set[frozenset[str]]:
        documents = defaultdict(list)
        for annotation in filter(self.is_span, islice(self._run.key.annotations(), _MOST_EXAMINED)):
            documents[annotation.document].append(annotation)
        pairs = set()
        for own in documents.values():
            places = [each.spans for each in own]
            for one, other in islice(overlapping_pairs(places, places), _MOST_EXAMINED * 5):
                if own[one].fingerprint != own[other].fingerprint:
                    pairs.add(frozenset([own[one].label, own[other].label]))
        return pairs

    def forbid(self, one: Annotation, other: Annotation, have_one_origin: bool) -> bool:
        if have_one_origin:
            return not self.overlapping
        return one.label == other.label or frozenset([one.label, other.label]) not in self.overlapping


def clashes(
    new: Mapping[Name, Footprint], everything: Mapping[Name, Footprint], habits: Habits
) -> Iterator[tuple[Name, Name, bool]]:
    """Each new one with each that it is at odds with, and whether the two cannot both be carried out at all."""
    found = dict.fromkeys(_on_the_same_words(new, everything, habits), False)
    about = defaultdict(list)
    wanted = {old for each in new.values() for old in (*each.edits.replaced, *each.upheld)}
    for name, footprint in everything.items() if wanted else ():
        for old in (*footprint.edits.replaced, *footprint.upheld):
            if old in wanted:
                about[old].append(name)
    for name, ours in new.items():
        for old in (*ours.edits.replaced, *ours.upheld):
            for other in (each for each in about[old] if each != name):
                theirs = everything[other]
                changes = [each for each in (ours, theirs) if old in each.edits.replaced]
                if len(changes) == 2 and _exclude(old, ours, theirs):
                    found[name, other] = True
                elif len(changes) == 1 and ours.origins.isdisjoint(theirs.origins) and _share(ours.scope, theirs.scope):
                    found.setdefault((name, other), False)
    return ((one, other, is_strict) for (one, other), is_strict in found.items())


def _share(one: Scope, other: Scope) -> bool:
    return not (one.values or other.values) and (one == other or WHOLE in (one, other))


def _exclude(old: Annotation, one: Footprint, other: Footprint) -> bool:
    ours, theirs = one.edits.replaced[old], other.edits.replaced[old]
    have_one_origin = not one.origins.isdisjoint(other.origins)
    if ours is None or theirs is None:
        return ours is not theirs and not have_one_origin
    aspects = [(old.label, ours.label, theirs.label), (old.spans, ours.spans, theirs.spans)]
    if any(before != first != second != before for before, first, second in aspects):
        return True
    if have_one_origin or one.scope.values or other.scope.values:
        return False
    if WHOLE in (one.scope, other.scope):
        return ours.fingerprint != theirs.fingerprint
    both = set(differing_fields(old, ours)).intersection(differing_fields(old, theirs))
    return any(values_said(ours, name) != values_said(theirs, name) for name in both)


def _on_the_same_words(
    new: Mapping[Name, Footprint], everything: Mapping[Name, Footprint], habits: Habits
) -> Iterator[tuple[Name, Name]]:
    def spans(footprints: Mapping[Name, Footprint]) -> list[tuple[Name, Annotation, Annotation | None]]:
        return [(name, *each) for name, own in footprints.items() for each in own.spans if each[0].spans]

    ours = [each for each in spans(new) if habits.is_span(each[1])]
    theirs = spans(everything) if ours else []
    for left, right in overlapping_pairs([each[1].spans for each in ours], [each[1].spans for each in theirs]):
        (name, one, was), (rival, other, had) = ours[left], theirs[right]
        is_old = was and had and any_overlap(was.spans, had.spans)
        is_same = (one.label, one.spans) == (other.label, other.spans) and not differing_fields(one, other)
        if name == rival or is_old or is_same or one.document != other.document or not habits.is_span(other):
            continue
        first, second = new[name], everything[rival]
        # What one calls right and the other takes away leaves no two spans there.
        if was in second.edits.replaced or had in first.edits.replaced:
            continue
        if habits.forbid(one, other, not first.origins.isdisjoint(second.origins)):
            yield name, rival
