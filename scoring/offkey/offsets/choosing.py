"""Choosing one place for each of a row of spans, where what suits one depends on its neighbours."""

from collections.abc import Callable, Sequence
from operator import add
from typing import NamedTuple


class Choice(NamedTuple):
    option: int
    """Its index among the span's."""
    lead: float
    """How much worse the best row is in which the span takes another."""


def choose(costs: Sequence[Sequence[float]], step: Callable[[int, int, int], float]) -> list[Choice]:
    """`costs` has those of each span's options. `step(span, before, option)` is that of following an option of the
    span before it. Every span has at least one.
    """
    sizes = [range(len(own)) for own in costs]
    tables = [
        [[step(span, before, option) for before in sizes[span - 1]] for option in sizes[span]]
        for span in range(1, len(costs))
    ]
    up_to = list(map(list, costs[:1]))
    for own, table in zip(costs[1:], tables, strict=True):
        up_to.append([cost + _least(up_to[-1], steps) for cost, steps in zip(own, table, strict=True)])
    choices = []
    after: list[float] = [0] * len(costs[-1]) if costs else []
    for span in reversed(range(len(costs))):
        totals = sorted((one + other, index) for index, (one, other) in enumerate(zip(up_to[span], after, strict=True)))
        choices.append(Choice(totals[0][1], totals[1][0] - totals[0][0] if totals[1:] else float("inf")))
        if span:
            onwards = [one + other for one, other in zip(costs[span], after, strict=True)]
            after = [_least(onwards, steps) for steps in zip(*tables[span - 1], strict=True)]
    return choices[::-1]


def _least(costs: Sequence[float], steps: Sequence[float]) -> float:
    least: float = min(map(add, costs, steps))
    return least
