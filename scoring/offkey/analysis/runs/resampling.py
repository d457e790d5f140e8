"""Intervals and paired tests, from each run's counts by unit. Nothing is judged again."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from offkey.model import Counts, Progress, Scores, no_progress

Array: TypeAlias = NDArray[np.float64]

SEED = 0
RESAMPLES = 1_999
EXACT_UP_TO = 16
"""With this many units or fewer, every possible shuffle is tried."""

_TIE = 1e-9
"""Differences this close are equal; rounding would otherwise lose ties."""
_CELLS = 10_000_000
"""The most numbers that one batch of draws may hold."""
_DENSE_UP_TO = 64
"""A measure with more extra counts than this has some for each class, and most are 0 in any one unit."""


class CountTable:
    """Every run's counts for the same units, as one matrix, so that a batch of draws is one product."""

    def __init__(self, by_run: Sequence[Sequence[Counts]], score: Callable[[Counts], Scores]) -> None:
        self.runs, self.units = len(by_run), len(by_run[0])
        self._score = score
        self._extras = sorted({name for run in by_run for counts in run for name in counts.extra})
        self._width = 4 + len(self._extras)
        self._cells = self._sparse(by_run) if len(self._extras) > _DENSE_UP_TO else self._dense(by_run)
        self.totals = self.sums(np.ones((1, self.units)))

    def sums(self, weights: NDArray[Any]) -> Array:
        """For each run, count and draw, the sum over units weighted by that draw's row of `weights`."""
        flat: Array = self._cells @ weights.T.astype(np.float64)
        return flat.reshape(self.runs, self._width, len(weights))

    def statistics(self, sums: Array, names: Sequence[str]) -> list[Array]:
        """Each score, for one run's sums in each draw."""
        key, run, key_hits, run_hits, *extras = sums
        with np.errstate(all="ignore"):
            scores = self._score(Counts(key, run, key_hits, run_hits, dict(zip(self._extras, extras, strict=True))))
        return [np.broadcast_to(scores[name], key.shape) for name in names]

    def batches(self, draws: int) -> Iterator[range]:
        size = max(_CELLS // max(self.units, self.totals.size), 1)
        return (range(start, min(start + size, draws)) for start in range(0, draws, size))

    def _dense(self, by_run: Sequence[Sequence[Counts]]) -> Any:
        cells = np.zeros((self.runs * self._width, self.units))
        for index, run in enumerate(by_run):
            cells[index * self._width : index * self._width + 4] = np.array([counts[:4] for counts in run]).T
        for amount, row, unit in self._extra_cells(by_run):
            cells[row, unit] = amount
        return cells

    def _sparse(self, by_run: Sequence[Sequence[Counts]]) -> Any:
        from scipy.sparse import csr_array

        main = (
            (amount, index * self._width + column, unit)
            for index, run in enumerate(by_run)
            for unit, counts in enumerate(run)
            for column, amount in enumerate(counts[:4])
        )
        amounts, rows, units = map(np.array, zip(*main, *self._extra_cells(by_run), strict=True))
        cells: Any = amounts, (rows, units)
        return csr_array(cells, shape=(self.runs * self._width, self.units), dtype=np.float64)

    def _extra_cells(self, by_run: Sequence[Sequence[Counts]]) -> Iterator[tuple[float, int, int]]:
        column_of = {name: 4 + index for index, name in enumerate(self._extras)}
        for index, run in enumerate(by_run if self._extras else ()):
            for unit, counts in enumerate(run):
                for name, amount in counts.extra.items():
                    yield amount, index * self._width + column_of[name], unit


def intervals(
    table: CountTable, names: Sequence[str], level: float, progress: Progress = no_progress
) -> list[dict[str, tuple[float, float]]]:
    """Percentile bootstrap intervals of each run's named scores. All runs share the draws."""
    random = np.random.default_rng(SEED)
    values = np.empty((table.runs, len(names), RESAMPLES))
    for batch in table.batches(RESAMPLES):
        progress("Resampling", batch.start, RESAMPLES)
        picks = (random.integers(table.units, size=table.units) for _ in batch)
        sums = table.sums(np.array([np.bincount(picked, minlength=table.units) for picked in picks]))
        for run in range(table.runs):
            values[run, :, batch.start : batch.stop] = table.statistics(sums[run], names)
    tail = (1 - level) / 2
    ends = np.quantile(values, [tail, 1 - tail], axis=2, method="inverted_cdf")
    return [
        {name: (float(low), float(high)) for name, low, high in zip(names, *ends[:, run], strict=True)}
        for run in range(table.runs)
    ]


def p_values(
    table: CountTable, name: str, shuffles: int, progress: Progress = no_progress
) -> dict[tuple[int, int], float]:
    """Two-sided paired randomisation for each pair of runs: how often swapping units gives as large a difference.

    All pairs share the shuffles, so a pair's p does not depend on which other runs are there.
    """

    def score(sums: Array) -> Array:
        return table.statistics(sums, [name])[0]

    is_exact = table.units <= EXACT_UP_TO
    draws = 2**table.units if is_exact else shuffles
    totals = table.totals
    observed = list(map(score, totals))
    smaller = dict.fromkeys(combinations(range(table.runs), 2), 0)
    random = np.random.default_rng(SEED)
    for batch in table.batches(draws):
        progress("Shuffling", batch.start, draws)
        swapped = table.sums(_every_swap(batch, table.units) if is_exact else _random_swaps(batch, table.units, random))
        kept = totals - swapped
        for a, b in smaller:
            with np.errstate(invalid="ignore"):
                difference = score(kept[a] + swapped[b]) - score(kept[b] + swapped[a])
                # Counting the smaller ones makes an undefined difference count against significance.
                smaller[a, b] += int(np.count_nonzero(np.abs(difference) < np.abs(observed[a] - observed[b]) - _TIE))
    unshuffled = int(not is_exact)
    return {pair: (draws - count + unshuffled) / (draws + unshuffled) for pair, count in smaller.items()}


def smallest_p(units: int, shuffles: int) -> float:
    """Swapping nothing and swapping everything both give the observed difference."""
    return 2 / (1 << units) if units <= EXACT_UP_TO else 1 / (shuffles + 1)


def _every_swap(batch: range, units: int) -> NDArray[Any]:
    return np.arange(batch.start, batch.stop)[:, None] >> np.arange(units) & 1


def _random_swaps(batch: range, units: int, random: np.random.Generator) -> NDArray[Any]:
    """Each shuffle takes whole words from the generator, so the size of a batch changes nothing."""
    words = random.bit_generator.random_raw((len(batch), -(-units // 64)))
    return np.unpackbits(words.astype("<u8").view(np.uint8), axis=1, count=units)
