"""Scores that need counts by class: the mean over labels, and WNUT's score for distinct surface forms.

Each class's counts travel in `Counts.extra`, so they add up over units and can be resampled like any others.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from offkey.model import Annotation, Counts, Judgment, Scores, precision_recall, ratio

_KEY, _RUN, _HITS = "key ", "run ", "hit "


def named_counts(name: str, counts: Counts) -> Mapping[str, float]:
    amounts = ((_KEY, counts.key), (_RUN, counts.run), (_HITS, counts.run_hits))
    return {kind + name: amount for kind, amount in amounts if amount}


def with_classes(judgments: Iterable[Judgment], class_of: Callable[[Annotation], str]) -> list[Judgment]:
    def classed(judgment: Judgment) -> Judgment:
        counts, extra = judgment.counts, dict[str, float]()
        if judgment.key:
            extra.update(named_counts(class_of(judgment.key[0]), Counts(key=counts.key)))
        if judgment.run:
            extra.update(named_counts(class_of(judgment.run[0]), counts._replace(key=0)))
        return replace(judgment, counts=counts._replace(extra=extra))

    return list(map(classed, judgments))


def macro_scores(counts: Counts) -> Scores:
    """The plain mean of each score over the labels that either side has."""
    classes = list(_classes(counts))
    present = sum(each.key + each.run > 0 for each in classes)
    scores = list(map(precision_recall, classes))
    return {name: ratio(sum(each[name] for each in scores), present) for name in ("precision", "recall", "f1")}


def weighted_scores(counts: Counts) -> Scores:
    """The mean of each score over the labels, each weighing as much as it has spans in the key."""
    classes = [(each.key, precision_recall(each)) for each in _classes(counts)]
    size = sum(weight for weight, _ in classes)
    return {
        name: ratio(sum(weight * each[name] for weight, each in classes), size)
        for name in ("precision", "recall", "f1")
    }


def distinct_scores(counts: Counts) -> Scores:
    """Each class counts once, however often it occurs."""
    amounts: dict[str, list[Any]] = {_KEY: [], _RUN: [], _HITS: []}
    for name, amount in counts.extra.items():
        amounts[name[: len(_KEY)]].append(amount)
    key, run, hits = map(_number_present, amounts.values())
    return precision_recall(Counts(key, run, hits, hits))


def _number_present(amounts: Sequence[Any]) -> Any:
    """Resampling passes thousands of arrays, which are far quicker to count as one matrix."""
    if all(isinstance(amount, int | float) for amount in amounts):
        return sum(amount > 0 for amount in amounts)
    import numpy as np

    return (np.array(amounts) > 0).sum(axis=0, dtype=np.int32)


def _classes(counts: Counts) -> Iterator[Counts]:
    extra = counts.extra
    for name in sorted({name[len(_KEY) :] for name in extra}):
        hits = extra.get(_HITS + name, 0)
        yield Counts(extra.get(_KEY + name, 0), extra.get(_RUN + name, 0), hits, hits)
