"""Which judgments are listed, and in what order."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from offkey.model import Judgment, Outcome, Progress
from offkey.model.judgment import DIFFERENCES
from offkey_gui.state.listing import Listing

EVERYTHING = frozenset(Outcome)
HITS = frozenset({Outcome.TP})
FALSE_ALARMS = frozenset({Outcome.FP, Outcome.NEAR_MISS})
MISSES = frozenset({Outcome.FN, Outcome.NEAR_MISS})

_BATCH = 10_000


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
    tests: Mapping[str, Callable[[Judgment], bool]] = MappingProxyType({})
    """Further conditions, each under the name of the pane that set it."""
    shortlist: Shortlist | None = None
    whole_corpus: bool = False
    browse_by: str = ""
    sort_key: Callable[[Judgment], Any] | None = None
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
        source = chosen.shortlist.judgments if chosen.shortlist else listing.judgments
        judgments: list[Judgment] = []
        for start in range(0, len(source), _BATCH):
            progress("Filtering", start, len(source))
            judgments += _passing(source[start : start + _BATCH], listing, chosen)
        if chosen.sort_key:
            judgments = _sorted(judgments, chosen.sort_key, chosen.descending, progress)
        shelves = defaultdict(list)
        if not chosen.whole_corpus:
            for judgment in judgments:
                shelves[listing.shelf_of(judgment, chosen.browse_by)].append(judgment)
            judgments = [each for name in listing.shelves[chosen.browse_by] for each in shelves.get(name, ())]
        self.judgments: Sequence[Judgment] = judgments
        self.on_shelf: Mapping[str, Sequence[Judgment]] = dict(shelves)
        self.position: dict[Judgment, int] = {}
        for start in range(0, len(judgments), _BATCH):
            self.position.update(zip(judgments[start : start + _BATCH], range(start, start + _BATCH), strict=False))
        self.has_differences = any(judgment.differs for judgment in judgments)


def _passing(judgments: Sequence[Judgment], listing: Listing, chosen: Filter) -> list[Judgment]:
    found = [judgment for judgment in judgments if judgment.outcome in chosen.outcomes]
    if chosen.label is not None:
        found = [judgment for judgment in found if chosen.label in _labels(judgment, listing, chosen.outcomes)]
    if chosen.field is not None:
        found = [each for each in found if chosen.field in each.differing_fields]
    if chosen.cause is not None:
        found = [judgment for judgment in found if judgment.cause == chosen.cause]
    for word in chosen.search.casefold().split():
        found = listing.matching(found, word)
    for test in chosen.tests.values():
        found = list(filter(test, found))
    return found


def _labels(judgment: Judgment, listing: Listing, outcomes: frozenset[Outcome]) -> list[str | None]:
    """A near miss is an FN under the key's label and an FP under the run's. A relation also goes by its type."""
    sides = (judgment.key, judgment.run)
    named = [
        (own[0].label, kind) for own, kind in zip(sides, listing.run.rules.notation.kinds(judgment), strict=True) if own
    ]
    named = named[:1] if outcomes == MISSES else named[-1:] if outcomes == FALSE_ALARMS else named
    return [name for names in named for name in names]


def _sorted(
    judgments: list[Judgment], key: Callable[[Judgment], Any], descending: bool, progress: Progress
) -> list[Judgment]:
    """Sorts the distinct values only, since one long call to `sorted` would keep the window from running."""
    groups = defaultdict(list)
    for start in range(0, len(judgments), _BATCH):
        progress("Sorting", start, len(judgments))
        for judgment in judgments[start : start + _BATCH]:
            groups[key(judgment)].append(judgment)
    return [judgment for value in sorted(groups, reverse=descending) for judgment in groups[value]]
