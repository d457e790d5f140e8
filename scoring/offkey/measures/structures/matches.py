"""Counting matches that are not one to one, as BioNLP's scorer does."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from offkey.model import Annotation, Counts, Judgment, Outcome, Part

Twins: TypeAlias = tuple[Annotation, ...]


def hits(unit: str, matched: Mapping[Twins, Sequence[Annotation]], parts: tuple[Part, ...] = ()) -> Iterator[Judgment]:
    """Given the key's annotations that each of the run's matches. Of those that match the same n, n count.

    All that hang together through matches are one judgment.
    """
    alike: defaultdict[Twins, list[Twins]] = defaultdict(list)
    holding: defaultdict[Annotation, list[Twins]] = defaultdict(list)
    for twins, keys in matched.items():
        alike[tuple(keys)].append(twins)
    for keys in alike:
        for each in keys:
            holding[each].append(keys)
    while alike:
        groups, runs, counted = [next(reversed(alike))], list[Annotation](), 0
        found: dict[Annotation, None] = {}
        for keys in groups:
            own = alike.pop(keys, [])
            runs += [each for twins in own for each in twins]
            counted += min(len(own), len(keys))
            found.update(dict.fromkeys(keys))
            groups += [other for each in keys for other in holding.pop(each, ())]
        counts = Counts(len(found), counted, len(found), counted)
        judgment = Judgment(unit, Outcome.TP, tuple(found), tuple(runs), counts, parts=parts)
        yield (
            replace(judgment, reason="the run says it more than once, and that counts once")
            if len(runs) > counted
            else judgment
        )
