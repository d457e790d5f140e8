"""Numbers that add up over judgments, units and corpora."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple


class _NoExtras(dict[str, float]):
    """An empty mapping that, unlike a MappingProxyType, can be sent to another process."""

    def __setitem__(self, name: str, amount: float) -> None:
        raise TypeError("counts never change")

    def __reduce__(self) -> str:
        return "NO_EXTRAS"


NO_EXTRAS = _NoExtras()


class Counts(NamedTuple):
    """Recall is key_hits / key and precision is run_hits / run. The hits differ under closure and partial credit."""

    key: float = 0
    run: float = 0
    key_hits: float = 0
    run_hits: float = 0
    extra: Mapping[str, float] = NO_EXTRAS
    """Whatever else a measure adds up, such as TN or INC."""

    @property
    def tp(self) -> float:
        return self.run_hits

    @property
    def fp(self) -> float:
        return self.run - self.run_hits

    @property
    def fn(self) -> float:
        return self.key - self.key_hits


NOTHING = Counts()
HIT = Counts(1, 1, 1, 1)
MISS = Counts(key=1)
FALSE_ALARM = Counts(run=1)
NEAR_MISS = Counts(key=1, run=1)


def total(parts: Iterable[Counts]) -> Counts:
    columns = list(zip(*parts, strict=True))
    if not columns:
        return NOTHING
    keys, runs, key_hits, run_hits, extras = columns
    extra: dict[str, float] = {}
    for named in filter(None, extras):
        for name, amount in named.items():
            extra[name] = extra.get(name, 0) + amount
    return Counts(sum(keys), sum(runs), sum(key_hits), sum(run_hits), extra or NOTHING.extra)


def ratio(part: float, whole: float, if_empty: float = 0.0) -> float:
    """part / whole. It has no branch, so that resampling can pass NumPy arrays through any scoring function."""
    empty = whole == 0
    return (part + empty * (if_empty - part)) / (whole + empty)


def f_measure(precision: float, recall: float) -> float:
    return ratio(2 * precision * recall, precision + recall)
