"""The one-to-one pairing with the greatest total weight."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from heapq import heappop, heappush
from math import inf


def heaviest_pairing(weights: Sequence[Mapping[int, float]]) -> dict[int, int]:
    """The column of each row that gets one, given each row's weight for some columns. Both are numbered from 0.

    This is the Hungarian method by shortest paths. It walks only the given weights, so a book's thousands of chains
    need no matrix. A row stays unpaired by taking a column of its own, below 0, that weighs nothing.
    """
    column_of: dict[int, int] = {}
    row_of: dict[int, int] = {}
    row_prices = [0.0] * len(weights)
    column_prices: defaultdict[int, float] = defaultdict(float)
    for first in (row for row, own in enumerate(weights) if own):
        settled: dict[int, float] = {}
        best: dict[int, tuple[float, int]] = {}
        pending: list[tuple[float, bool, int]] = []
        row, distance = first, 0.0
        while True:
            for column, weight in (*weights[row].items(), (-1 - row, 0)):
                further = distance - weight - row_prices[row] - column_prices[column]
                if column not in settled and further < best.get(column, (inf,))[0]:
                    best[column] = further, row
                    heappush(pending, (further, column in row_of, column))
            distance, _, column = heappop(pending)
            while column in settled:
                distance, _, column = heappop(pending)
            if column not in row_of:
                break
            settled[column], row = distance, row_of[column]
        row_prices[first] += distance
        for passed, reached in settled.items():
            column_prices[passed] -= distance - reached
            row_prices[row_of[passed]] += distance - reached
        free: int | None = column
        while free is not None:
            row = row_of[free] = best[free][1]
            column_of[row], free = free, column_of.get(row)
    return {row: column for row, column in column_of.items() if column >= 0}
