"""The score table's counts for one unit, found without making judgments, which would take several times as long."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TypeAlias

from offkey.measures.pairing import Item, match_overlaps
from offkey.measures.spans.averages import named_counts
from offkey.model import Annotation, Counts

Labels: TypeAlias = tuple[str, ...]


def tally_spans(key: Sequence[Annotation], run: Sequence[Annotation]) -> Mapping[str, Counts]:
    ours = {(each.label, each.spans) for each in key if each.spans}
    theirs = {(each.label, each.spans) for each in run if each.spans}
    if ours == theirs:
        found, places = tuple(sorted([label for label, _ in ours])), len({spans for _, spans in ours})
        return _rows(found, found, found, (), (places, places, places, 0))
    our_places, their_places = {("", spans) for _, spans in ours}, {("", spans) for _, spans in theirs}
    same, same_places = ours & theirs, our_places & their_places
    near: list[Item] = []
    near_places = 0
    if len(ours) > len(same) < len(theirs):
        near = [item for item, _ in match_overlaps(ours - same, theirs - same)]
    if len(our_places) > len(same_places) < len(their_places):
        near_places = len(match_overlaps(our_places - same_places, their_places - same_places))
    labels = [tuple(sorted([label for label, _ in items])) for items in (ours, theirs, same, near)]
    return _rows(*labels, (len(our_places), len(their_places), len(same_places), near_places))


# Most sentences have one of a few patterns of counts.
@lru_cache(maxsize=4096)
def _rows(key: Labels, run: Labels, same: Labels, near: Labels, places: tuple[int, ...]) -> Mapping[str, Counts]:
    keys, runs = Counter(key), Counter(run)
    key_places, run_places, same_places, near_places = places
    rows = {}
    for name, hits, place_hits in (("exact", same, same_places), ("overlap", same + near, same_places + near_places)):
        extra: dict[str, float] = {}
        hits_by_label = Counter(hits)
        for label in {**keys, **runs}:
            right = hits_by_label.get(label, 0)
            rows[f"{name}:{label}"] = counts = Counts(keys.get(label, 0), runs.get(label, 0), right, right)
            extra.update(named_counts(label, counts))
        rows[name] = Counts(len(key), len(run), len(hits), len(hits))
        rows[f"{name}-macro"] = Counts(len(key), len(run), len(hits), len(hits), extra)
        rows[f"{name}-unlabelled"] = Counts(key_places, run_places, place_hits, place_hits)
    return rows
