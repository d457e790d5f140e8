"""Which judgments are listed, and in what order."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, groupby, repeat
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeAlias

from offkey.analysis.index import INDEX, SEARCH_LINES, Shape
from offkey.model import Judgment, Outcome, Progress, ScoredRun
from offkey.model.judgment import DIFFERENCES
from offkey.model.rows import UNIT, Rows, addresses, unit_number
from offkey_gui.state.listing import Listing

EVERYTHING = frozenset(Outcome)
HITS = frozenset({Outcome.TP})
FALSE_ALARMS = frozenset({Outcome.FP, Outcome.NEAR_MISS})
MISSES = frozenset({Outcome.FN, Outcome.NEAR_MISS})

_BATCH = 2_000


Test: TypeAlias = Callable[[ScoredRun, str, Sequence[int]], Iterable[int]]
"""Given a unit and the places of some of its judgments, it gives those that pass."""


class Order(NamedTuple):
    """Only sorting by the whole judgment needs the judgments themselves."""

    by: Literal["unit", "start", "words", "shape", "judgment"]
    key: Callable[[Any], Any] = str


class Shortlist(NamedTuple):
    """Particular judgments, in their own order: those behind a number, or a queue to go through."""

    title: str
    judgments: Sequence[Judgment]


class Filter(NamedTuple):
    outcomes: frozenset[Outcome] = DIFFERENCES
    label: str | None = None
    cause: str | None = None
    field: str | None = None
    """A property or slot in which key and run differ."""
    search: str = ""
    tests: Mapping[str, Test] = MappingProxyType({})
    """Further conditions, each under the name of the pane that set it."""
    shortlist: Shortlist | None = None
    whole_corpus: bool = False
    browse_by: str = ""
    order: Order | None = None
    descending: bool = False

    @property
    def narrows(self) -> bool:
        """Whether it goes beyond choosing outcomes."""
        is_chosen = any(each is not None for each in (self.label, self.cause, self.field))
        return bool(is_chosen or self.search or self.tests or self.shortlist)

    def cleared(self, **changes: Any) -> "Filter":
        kept = Filter(whole_corpus=self.whole_corpus, browse_by=self.browse_by)
        return kept._replace(**changes)


class Passing:
    """The judgments that pass a filter, across the corpus, in the order that N and P follow."""

    def __init__(self, listing: Listing, chosen: Filter, progress: Progress) -> None:
        self._listing = listing
        found = _passing(listing, chosen, progress)
        if chosen.order:
            found = _sorted(found, _keys(listing, found, chosen.order), chosen.descending, progress)
        self.on_shelf: dict[str, Rows] = {}
        if not chosen.whole_corpus:
            shelves = listing.shelved(found, chosen.browse_by)
            self.on_shelf = {name: shelves[name] for name in listing.shelves[chosen.browse_by] if name in shelves}
            found = addresses(chain.from_iterable(each.addresses for each in self.on_shelf.values()))
        self.judgments = Rows(listing.run, found)
        self._positions = array("i", [-1]) * len(listing.judgments)
        for position, row in enumerate(map(listing.row_of, found)):
            self._positions[row] = position
        self.has_differences = any(listing.shape_at(each).differs for each in found)

    def has(self, address: int) -> bool:
        return self._positions[self._listing.row_of(address)] >= 0

    def position_of(self, judgment: Judgment) -> int | None:
        address = self._listing.run.address_of(judgment)
        return self._positions[self._listing.row_of(address)] if address is not None and self.has(address) else None


def _passing(listing: Listing, chosen: Filter, progress: Progress) -> Sequence[int]:
    run, shapes = listing.run, {each for each in listing.shapes if _fits(each, chosen)}
    if chosen.shortlist:
        listed = Rows.of(run, chosen.shortlist.judgments).addresses
        found: Sequence[int] = addresses(each for each in listed if listing.shape_at(each) in shapes)
    else:
        found = listing.where(shapes.__contains__).addresses
    tests = [*chosen.tests.values()]
    if words := chosen.search.casefold().split():
        tests.append(partial(_having, words))
    for test in tests:
        kept = addresses()
        for number, own in groupby(found, unit_number):
            progress("Filtering", number, len(run.units))
            kept.extend(map((number * UNIT).__add__, test(run, run.units[number], [each % UNIT for each in own])))
        found = kept
    return found


def _fits(shape: Shape, chosen: Filter) -> bool:
    return (
        shape.outcome in chosen.outcomes
        and (chosen.label is None or chosen.label in _labels(shape, chosen.outcomes))
        and (chosen.field is None or chosen.field in shape.fields)
        and chosen.cause in (None, shape.cause)
    )


def _labels(shape: Shape, outcomes: frozenset[Outcome]) -> list[str | None]:
    """A near miss is an FN under the key's label and an FP under the run's. A relation also goes by its type."""
    named = [names for names in zip(shape.labels, shape.kinds, strict=True) if names[0] is not None]
    named = named[:1] if outcomes == MISSES else named[-1:] if outcomes == FALSE_ALARMS else named
    return [name for names in named for name in names]


def _having(words: Sequence[str], run: ScoredRun, unit: str, places: Sequence[int]) -> Sequence[int]:
    lines = run.digest(SEARCH_LINES, unit)
    for word in words:
        places = [place for place in places if word in lines[place]]
    return places


def _keys(listing: Listing, found: Sequence[int], order: Order) -> Iterator[Any]:
    run = listing.run
    if order.by == "judgment":
        yield from map(order.key, Rows(run, found))
    elif order.by == "shape":
        keys = {shape: order.key(shape) for shape in listing.shapes}
        yield from map(keys.__getitem__, map(listing.shape_at, found))
    for number, own in groupby(found, unit_number) if order.by in ("unit", "start", "words") else ():
        unit = run.units[number]
        if order.by == "unit":
            yield from repeat(run.rules.unit_title(unit), len(list(own)))
        elif order.by == "start":
            starts = run.digest(INDEX, unit).starts
            yield from [starts[each % UNIT] for each in own]
        else:
            lines = run.digest(SEARCH_LINES, unit)
            yield from [lines[each % UNIT].partition("\0")[0] for each in own]


def _sorted(found: Sequence[int], keys: Iterator[Any], descending: bool, progress: Progress) -> Sequence[int]:
    """Sorts the distinct values only, since one long call to `sorted` would keep the window from running."""
    groups = defaultdict(list)
    for start in range(0, len(found), _BATCH):
        progress("Sorting", start, len(found))
        for address, key in zip(found[start : start + _BATCH], keys, strict=False):
            groups[key].append(address)
    return addresses(address for value in sorted(groups, reverse=descending) for address in groups[value])
