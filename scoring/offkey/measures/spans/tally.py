"""The score table's counts for one unit, found without making judgments, which would take several times as long."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TypeAlias

from offkey.measures.pairing import Item, match_overlaps
from offkey.measures.spans.averages import named_counts
from offkey.model import Annotation, Counts

Labels: TypeAlias = tuple[str, ...]


def count_exact(key: Sequence[Annotation], run: Sequence[Annotation]) -> Counts:
    ours, theirs = _items(key), _items(run)
    same = len(ours & theirs)
    return Counts(len(ours), len(theirs), same, same)


def _items(annotations: Iterable[Annotation]) -> set[Item]:
    return {(each.label, each.spans) for each in annotations if each.spans}


def tally_spans(key: Sequence[Annotation], run: Sequence[Annotation]) -> Mapping[str, Counts]:
    ours, theirs = _items(key), _items(run)
    same, missed, spurious = ours & theirs, ours - theirs, theirs - ours
    found = {spans for _, spans in same}
    if not (missed or spurious):
        return _rows(_labels(same), (), (), (), (len(found), len(found), len(found), 0))
    our_places, their_places = ({("", spans) for _, spans in own if spans not in found} for own in (missed, spurious))
    relabelled = our_places & their_places
    near = [item for item, _ in match_overlaps(missed, spurious)] if missed and spurious else []
    near_places = 0
    if len(our_places) > len(relabelled) < len(their_places):
        near_places = len(match_overlaps(our_places - relabelled, their_places - relabelled))
    places = (len(found) + len(our_places), len(found) + len(their_places), len(found) + len(relabelled), near_places)
    return _rows(_labels(same), _labels(missed), _labels(spurious), _labels(near), places)


def _labels(items: Iterable[Item]) -> Labels:
    return tuple(sorted([label for label, _ in items]))


# Most sentences have one of a few patterns of counts.
@lru_cache(maxsize=4096)
def _rows(
    same: Labels, missed: Labels, spurious: Labels, near: Labels, places: tuple[int, ...]
) -> Mapping[str, Counts]:
    key, run = same + missed, same + spurious
    keys, runs = Counter(key), Counter(run)
    key_places, run_places, same_places, near_places = places
    rows = {}
    for name, hits, place_hits in (("exact", same, same_places), ("overlap", same + near, same_places + near_places)):
        extra: dict[str, float] = {}
        hits_by_label = Counter(hits)
        for label in [*sorted(keys), *sorted(runs.keys() - keys.keys())]:
            right = hits_by_label.get(label, 0)
            rows[f"{name}:{label}"] = counts = Counts(keys.get(label, 0), runs.get(label, 0), right, right)
            extra.update(named_counts(label, counts))
        rows[name] = Counts(len(key), len(run), len(hits), len(hits))
        rows[f"{name}-macro"] = rows[f"{name}-weighted"] = Counts(len(key), len(run), len(hits), len(hits), extra)
        rows[f"{name}-unlabelled"] = Counts(key_places, run_places, place_hits, place_hits)
    return rows
