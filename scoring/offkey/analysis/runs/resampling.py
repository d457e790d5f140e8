"""Intervals and paired tests, from each run's counts by unit. Nothing is judged again."""

from collections.abc import Callable, Iterator, Mapping, Sequence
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
_DENSE_FROM = 0.02
"""Below this share of cells that are not 0, as when each class or group has counts of its own, only those are held."""


class CountTable:
    """Every run's counts for the same units, as one matrix, so that a batch of draws is one product."""

    def __init__(self, by_run: Sequence[Mapping[int, Counts]], units: int, score: Callable[[Counts], Scores]) -> None:
        """Each run has its counts by the unit's number. A unit that it lacks counts for nothing."""
        self.runs, self.units = len(by_run), units
        self._score = score
        self._extras = sorted({name for run in by_run for counts in run.values() for name in counts.extra})
        self._width = 4 + len(self._extras)
        amounts, rows, columns = self._cells(by_run)
        self._dense = None
        if len(amounts) >= _DENSE_FROM * self.runs * self._width * units:
            self._dense = np.zeros((self.runs * self._width, units))
            self._dense[rows, columns] = amounts
        else:
            order = np.argsort(rows, kind="stable")
            self._amounts, self._columns = amounts[order], columns[order]
            self._rows, self._row_starts = np.unique(rows[order], return_index=True)
        self.totals = self.sums(np.ones((1, units)))

    def sums(self, weights: NDArray[Any]) -> Array:
        """For each run, count and draw, the sum over units weighted by that draw's row of `weights`."""
        if self._dense is not None:
            flat = self._dense @ weights.T.astype(np.float64)
        else:
            flat = np.zeros((self.runs * self._width, len(weights)))
            for draw, own in enumerate(weights if len(self._rows) else ()):
                flat[self._rows, draw] = np.add.reduceat(own[self._columns] * self._amounts, self._row_starts)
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

    def _cells(self, by_run: Sequence[Mapping[int, Counts]]) -> tuple[Array, NDArray[np.intp], NDArray[np.intp]]:
        """The amount, row and unit of each that is not 0."""
        row_of = {name: 4 + index for index, name in enumerate(self._extras)}
        parts = []
        for index, run in enumerate(by_run):
            first, units = index * self._width, np.fromiter(run, float, len(run))
            main = np.array([counts[:4] for counts in run.values()], float).reshape(-1, 4)
            parts.append(np.array([main.ravel(), np.tile(np.arange(first, first + 4), len(run)), units.repeat(4)]))
            extras = [
                (amount, first + row_of[name], unit)
                for unit, counts in (run.items() if row_of else ())
                for name, amount in counts.extra.items()
            ]
            parts.append(np.array(extras, float).reshape(-1, 3).T)
        cells = np.concatenate(parts, axis=1)
        amounts, rows, columns = cells[:, cells[0] != 0]
        return amounts, rows.astype(np.intp), columns.astype(np.intp)


def intervals(
    table: CountTable, names: Sequence[str], level: float, progress: Progress = no_progress, of_parts: bool = False
) -> list[dict[str, tuple[float, float]]]:
    """Percentile bootstrap intervals of each run's named scores. All runs share the draws.

    Where they are parts of one run, a draw that holds nothing of a part says nothing of its score, and is left out.
    """
    random = np.random.default_rng(SEED)
    values = np.empty((table.runs, len(names), RESAMPLES))
    for batch in table.batches(RESAMPLES):
        progress("Resampling", batch.start, RESAMPLES)
        picks = (random.integers(table.units, size=table.units) for _ in batch)
        sums = table.sums(np.array([np.bincount(picked, minlength=table.units) for picked in picks]))
        for run in range(table.runs):
            values[run, :, batch.start : batch.stop] = table.statistics(sums[run], names)
            if of_parts:
                values[run, :, batch.start : batch.stop][:, ~sums[run].any(axis=0)] = np.nan
    tail = (1 - level) / 2
    ends = (np.nanquantile if of_parts else np.quantile)(values, [tail, 1 - tail], axis=2, method="inverted_cdf")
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
