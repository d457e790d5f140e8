"""Judging by equal keys."""

from collections.abc import Sequence

from offkey.measures.near_misses import judge_differences
from offkey.measures.properties.keys import RowKeys
from offkey.model import HIT, Annotation, Counts, Judgment, Outcome


def judge(unit: str, keys: RowKeys, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
    ours, theirs = keys.grouped(key), keys.grouped(run)
    hits = [
        Judgment(unit, Outcome.TP, twins, theirs[number], HIT) for number, twins in ours.items() if number in theirs
    ]
    missed = [twins for number, twins in ours.items() if number not in theirs]
    spurious = [twins for number, twins in theirs.items() if number not in ours]
    return hits + judge_differences(unit, missed, spurious, keys)


def count(keys: RowKeys, key: Sequence[Annotation], run: Sequence[Annotation]) -> Counts:
    ours, theirs = (set(map(keys.number, keys.members(side))) for side in (key, run))
    hits = len(ours & theirs)
    return Counts(len(ours), len(theirs), hits, hits)
