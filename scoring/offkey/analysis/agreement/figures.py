"""F1, kappa and alpha from counts: pooled, for each document, or for each bootstrap sample. Undefined is NaN."""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from offkey.analysis.agreement.counting import Array, Counted

RESAMPLES, SEED, FEWEST_DOCUMENTS = 1_000, 0, 5

Pool = Callable[[Array], Array]
"""From an array by document to one by sample."""


class Figure(NamedTuple):
    value: float | None
    interval: tuple[float, float] | None = None


class Figures(NamedTuple):
    f1: Figure
    overlap_f1: Figure
    fleiss: Figure
    alpha: Figure


def in_all(values: Array) -> Array:
    pooled: Array = values.sum(0, keepdims=True)
    return pooled


def resampling(documents: int) -> Pool | None:
    if documents < FEWEST_DOCUMENTS:
        return None
    weights = (
        np.random.default_rng(SEED).multinomial(documents, np.full(documents, 1 / documents), RESAMPLES).astype(float)
    )
    return lambda values: np.tensordot(weights, values.astype(float), 1)


def is_widespread(counted: Counted) -> bool:
    """Resampling a label that few documents have would give an interval that is narrow, and wrong."""
    return int(counted.marked.any(1).sum()) >= FEWEST_DOCUMENTS


def estimated(measure: Callable[[Pool], Array], resampled: Pool | None) -> list[Figure]:
    """One for each column that `measure` gives."""
    values = measure(in_all).reshape(-1)
    samples = measure(resampled).reshape(RESAMPLES, -1).T if resampled else np.empty((len(values), 0))
    figures = []
    for value, own in zip(values, samples, strict=True):
        defined = own[~np.isnan(own)]
        low, high = map(float, np.percentile(defined, [2.5, 97.5])) if len(defined) > RESAMPLES // 2 else (None, None)
        figures.append(
            Figure(None)
            if np.isnan(value)
            else Figure(float(value), None if low is None or high is None else (low, high))
        )
    return figures


def figures_of(counted: Counted, resampled: Pool | None) -> Figures:
    return Figures(*estimated(lambda pool: _summary(counted, pool), resampled))


def figures_by_document(counted: Counted) -> list[Figures]:
    rows = _summary(counted, lambda values: values)
    return [Figures(*(Figure(None if np.isnan(each) else float(each)) for each in row)) for row in rows]


def _summary(counted: Counted, pool: Pool) -> Array:
    marked = pool(sum(marked_by_pair(counted)))  # type: ignore[arg-type]
    f1s = (mean(ratio(2 * pool(agreed), marked)) for agreed in (counted.exact, counted.overlapping))
    return np.stack([*f1s, _fleiss(counted, pool), _alpha(counted, pool)], 1)


def pairs_of(counted: Counted) -> tuple[Array, Array, Array]:
    """The first of each pair, the second, and which documents both did."""
    first, second = np.array(list(combinations(range(counted.did.shape[1]), 2))).T
    return first, second, counted.did[:, first] & counted.did[:, second]


def marked_by_pair(counted: Counted) -> tuple[Array, Array]:
    first, second, both = pairs_of(counted)
    return counted.marked[:, first] * both, counted.marked[:, second] * both


def ratio(above: Array, below: Array) -> Array:
    result: Array = np.divide(above, below, out=np.full(np.shape(above), np.nan), where=np.abs(below) > 1e-12)
    return result


def mean(values: Array) -> Array:
    """Over the pairs that have a value."""
    return ratio(np.nansum(values, 1), (~np.isnan(values)).sum(1))


def cohen(counted: Counted, pool: Pool) -> Array:
    """For each pair."""
    first, second, both = pairs_of(counted)
    tokens = pool(counted.tokens[:, None] * both)
    # Most pairs did the same documents, so each annotator's categories are pooled once for each such set.
    pooled: dict[tuple[int, bytes], Array] = {}

    def given(annotator: int, documents: Array) -> Array:
        if (name := (annotator, documents.tobytes())) not in pooled:
            pooled[name] = pool(counted.categories[:, annotator] * documents[:, None])
        return pooled[name]

    chance = [(given(a, own) * given(b, own)).sum(1) for a, b, own in zip(first, second, both.T, strict=True)]
    return _corrected(ratio(pool(counted.same_tokens), tokens), ratio(np.stack(chance, 1), tokens**2))


def _fleiss(counted: Counted, pool: Pool) -> Array:
    complete, pairs = np.asarray(counted.did.all(1)), counted.same_tokens.shape[1]
    observed = ratio(pool(counted.same_tokens.sum(1) * complete), pool(counted.tokens * complete) * pairs)
    given = pool(counted.categories.sum(1) * complete[:, None])
    return _corrected(observed, ratio((given**2).sum(1), given.sum(1) ** 2))


def _alpha(counted: Counted, pool: Pool) -> Array:
    people = counted.did.sum(1)
    differences = pool(people * counted.tokens - 2 * counted.same_tokens.sum(1) / (people - 1))
    given = pool(counted.categories.sum(1))
    every = given.sum(1)
    return 1 - ratio((every - 1) * differences, every**2 - (given**2).sum(1))


def _corrected(observed: Array, by_chance: Array) -> Array:
    return ratio(observed - by_chance, 1 - by_chance)
