"""One run scored under a campaign's rules, and the digests that are kept of it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

from offkey.model.account import Layer, kinds_text, layers_text
from offkey.model.annotation import Annotation
from offkey.model.counts import Counts, total
from offkey.model.document import Document
from offkey.model.holding import LARGE, Holding
from offkey.model.judgment import Judgment, judgment_ids
from offkey.model.measure import Measure, Row
from offkey.model.packing import Packed, Parcel, Squeezed
from offkey.model.problem import Code, Problem, Severity
from offkey.model.progress import Progress, no_progress
from offkey.model.rows import UNIT
from offkey.model.rules import Rules
from offkey.model.side import Side
from offkey.model.wording import listed
from offkey.model.workers import shared_out

Result = TypeVar("Result")

_UNITS_WORTH_SHARING = 200
_UNITS_INDEXED = 64
_ADDED_AT_ONCE = 1_000
_DEPARTURES = (Code.OUR_READING, Code.UNSCORABLE)
BESIDE_THE_SCORE = (Code.OTHER_PROFILE, Code.LACKING_LABEL, Code.OTHER_SCORE, Code.GROUNDED)


def _tally(run: ScoredRun, unit: str) -> Mapping[str, Counts]:
    return run.rules.tally(unit, *run.annotations(unit))


def _counts(run: ScoredRun, unit: str) -> Counts:
    return total([judgment.counts for judgment in run.judgments(unit)])


class Digest(NamedTuple, Generic[Result]):
    """Something small that follows from one unit of a run. It is kept, where the unit's judgments may not be.

    A worker may be asked for it, so `work` is a module's own function, or a partial of one.
    """

    work: Callable[[ScoredRun, str], Result]
    follows_measure: bool = True
    is_bulky: bool = False
    """In a large corpus it is kept compressed."""


TALLY = Digest(_tally, follows_measure=False, is_bulky=True)
COUNTS = Digest(_counts)


class Digesting(NamedTuple):
    """All that a worker needs besides a unit's annotations and text."""

    rules: Rules
    measure: str
    digests: Sequence[Digest[Any]]
    is_large: bool

    def of(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation], document: Document) -> list[object]:
        sides = Side("key", {unit: key}), Side("run", {unit: run})
        alone = ScoredRun(*sides, self.rules, self.rules.measure(self.measure), [unit], {unit: document})
        return [_as_kept(digest, digest.work(alone, unit), self.is_large) for digest in self.digests]

    def of_parcels(self, jobs: Sequence[tuple[str, Sequence[Parcel | None], Document]]) -> list[list[object]]:
        opened = ((unit, [each.opened({}) if each else [] for each in parcels], text) for unit, parcels, text in jobs)
        return [self.of(unit, key, run, text) for unit, (key, run), text in opened]


def _as_kept(digest: Digest[Any], value: object, is_large: bool) -> object:
    return Squeezed.of(value) if digest.is_bulky and is_large else value


class ScoredRun:
    """Judgments and counts by unit, each worked out when first asked for."""

    def __init__(
        self,
        key: Side,
        side: Side,
        rules: Rules,
        measure: Measure,
        units: Sequence[str],
        documents: Mapping[str, Document],
    ) -> None:
        self.key = key
        self.side = side
        self.rules = rules
        self.measure = measure
        self.units = units
        self.documents = documents
        self.workers = 1
        self.known: dict[Digest[Any], dict[str, Any]] = {}
        """Digests as they are kept, by unit."""
        self._judgments = Holding[Judgment](self.is_large)
        self._places: dict[str, dict[Judgment, int]] = {}
        self._ids: dict[str, list[str]] = {}

    @property
    def is_large(self) -> bool:
        return self.key.size > LARGE

    @property
    def name(self) -> str:
        return self.side.name

    def but(self, *, key: Side | None = None, side: Side | None = None, measure: str | None = None) -> ScoredRun:
        """The same units scored with another key, run or measure."""
        chosen = self.measure if measure is None else self.rules.measure(measure)
        other = ScoredRun(
            key or self.key,
            side or self.side,
            self.rules,
            chosen,
            self.units,
            documents=self.documents,
        )
        other.workers = self.workers
        if other.key.units is self.key.units and other.side.units is self.side.units:
            self.known.setdefault(TALLY, {})
            is_alike = measure is None and bool(key or side)
            other.known = {each: own for each, own in self.known.copy().items() if is_alike or not each.follows_measure}
        return other

    def text(self, document: str) -> str | None:
        found = self.documents.get(document)
        return found.text if found else None

    def quick_text(self, document: str) -> str | None:
        """Unless it would be slow to fetch."""
        found = self.documents.get(document)
        return found.text if found and (not found.is_slow or found.is_loaded) else None

    def annotations(self, unit: str) -> tuple[Sequence[Annotation], Sequence[Annotation]]:
        """The key's and the run's."""
        key, run = self.key.units.get(unit, ()), self.side.units.get(unit, ())
        return key.unpacked() if type(key) is Packed else key, run.unpacked() if type(run) is Packed else run

    def judgments(self, unit: str | None = None) -> Sequence[Judgment]:
        """Those of one unit, or all. They are in reading order, but chains go by what they cost."""
        if unit is None:
            return [judgment for each in self.units for judgment in self.judgments(each)]
        return self._judgments.held(unit) or self._judgments.get(unit, partial(self._judged, unit))

    def _judged(self, unit: str, in_use: Mapping[int, Judgment]) -> list[Judgment]:
        judgments = sorted(self.measure.judge(unit, *self.annotations(unit)), key=attrgetter("rank"))
        for place, judgment in in_use.items():
            judgments[place] = judgment
        return judgments

    def at(self, address: int) -> Judgment:
        number, place = divmod(address, UNIT)
        return self.judgments(self.units[number])[place]

    def address_of(self, judgment: Judgment) -> int | None:
        """None if it is not one of this run's."""
        number = self.unit_numbers.get(judgment.unit)
        place = None if number is None else self._places_in(judgment.unit).get(judgment)
        return None if number is None or place is None else number * UNIT + place

    @cached_property
    def unit_numbers(self) -> Mapping[str, int]:
        return {unit: number for number, unit in enumerate(self.units)}

    def _places_in(self, unit: str) -> Mapping[Judgment, int]:
        if (places := self._places.get(unit)) is None:
            if self.is_large and len(self._places) >= _UNITS_INDEXED:
                self._places = {}
            places = self._places[unit] = {judgment: place for place, judgment in enumerate(self.judgments(unit))}
        return places

    def id_of(self, judgment: Judgment) -> str:
        if judgment.unit not in self._ids:
            self._ids[judgment.unit] = list(judgment_ids(self.judgments(judgment.unit)).values())
        return self._ids[judgment.unit][self._places_in(judgment.unit)[judgment]]

    def digest(self, digest: Digest[Result], unit: str) -> Result:
        known = self.known.setdefault(digest, {})
        if unit not in known:
            known[unit] = _as_kept(digest, value := digest.work(self, unit), self.is_large)
            return value
        kept: Result = known[unit].value() if type(known[unit]) is Squeezed else known[unit]
        return kept

    def digests(
        self, digest: Digest[Result], progress: Progress = no_progress, doing: str = "Judging"
    ) -> Iterator[Result]:
        """Of each unit, in order."""
        self._share_out([digest], progress, doing)
        for done, unit in enumerate(self.units):
            progress(doing, done, len(self.units))
            yield self.digest(digest, unit)

    def prepare(self, digests: Sequence[Digest[Any]], progress: Progress = no_progress, doing: str = "Judging") -> None:
        """Work several out in one pass, so that no unit is judged twice."""
        self._share_out(digests, progress, doing)
        kept = [(each, self.known.setdefault(each, {})) for each in digests]
        for done, unit in enumerate(self.units):
            progress(doing, done, len(self.units))
            for digest, known in kept:
                if unit not in known:
                    self.digest(digest, unit)

    def _share_out(self, digests: Sequence[Digest[Any]], progress: Progress, doing: str) -> None:
        """Among workers, as far as the corpus was read by them and there is enough to do."""
        if self.workers == 1 or not self.is_large or (rules := self.rules.for_workers()) is None:
            return
        wanted = [each for each in digests if not self.known.setdefault(each, {}).keys() >= self.unit_numbers.keys()]
        jobs = []
        for unit in (unit for unit in self.units if any(unit not in self.known[each] for each in wanted)):
            sides = self.key.units.get(unit, ()), self.side.units.get(unit, ())
            if all(isinstance(own, Packed) or not own for own in sides):
                parcels = [own.parcel if isinstance(own, Packed) else None for own in sides]
                jobs.append((unit, parcels, self.documents[unit].unloaded()))
        if len(jobs) >= _UNITS_WORTH_SHARING:
            work = Digesting(rules, self.measure.name, wanted, is_large=True).of_parcels
            for (unit, _, _), values in zip(jobs, shared_out(work, jobs, self.workers, progress, doing), strict=True):
                for digest, value in zip(wanted, values, strict=True):
                    self.known[digest][unit] = value

    def counts(self, unit: str) -> Counts:
        if unit not in self.known.get(COUNTS, ()) and unit in self.known.get(TALLY, ()):
            tallied = self.digest(TALLY, unit).get(self.measure.name)
            if tallied is not None:
                return tallied
        return self._quick_counts(unit)

    def _quick_counts(self, unit: str) -> Counts:
        known = self.known.setdefault(COUNTS, {})
        if self.measure.tally and unit not in known:
            known[unit] = self.measure.tally(*self.annotations(unit))
        return self.digest(COUNTS, unit)

    @cached_property
    def headline(self) -> Row:
        row = self.headline_of(self.units)
        return row._replace(scores={**row.scores, **self.rules.overall_scores(self)})

    def headline_of(self, units: Iterable[str]) -> Row:
        return self.measure.row(total(map(self.counts, units)))

    @cached_property
    def rows(self) -> Sequence[Row]:
        """The whole score table. Ask for it before the headline, which then needs no judgments."""
        return self.rows_of(self.units)

    @property
    def main_rows(self) -> Sequence[Row]:
        """Those of a short table."""
        names = {row.measure for row in self.rows}
        return [row for row in self.rows if self.rules.is_main_row(row.measure, self.measure.name, names)]

    def rows_of(self, units: Iterable[str]) -> Sequence[Row]:
        """The score table for some of the units."""
        shares: defaultdict[str, list[Counts]] = defaultdict(list)
        own, counts = self.measure.name, self.known.setdefault(COUNTS, {})
        for done, unit in enumerate(units, 1):
            tally = self.tally(unit)
            for name, share in tally.items():
                shares[name].append(share)
            if own in tally:
                counts.setdefault(unit, tally[own])
            if not done % _ADDED_AT_ONCE:
                shares = defaultdict(list, {name: [total(parts)] for name, parts in shares.items()})
        rules = self.rules
        return [
            rules.measure(rules.row_source(name).measure).row(total(shares[name]), name)
            for name in rules.order_rows(shares)
        ]

    def tally(self, unit: str) -> Mapping[str, Counts]:
        return self.digest(TALLY, unit)

    @cached_property
    def groups(self) -> Mapping[str, Sequence[str]]:
        """The units of each part of the corpus, if it has several."""
        groups = defaultdict(list)
        for unit in self.units:
            groups[self.rules.group_of(unit)].append(unit)
        names = sorted(groups, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name))
        return {name: groups[name] for name in names} if len(groups) > 1 else {}

    @property
    def problems(self) -> Sequence[Problem]:
        """The key's, the run's, the remarks of scoring, and those of the texts that have been looked at."""
        return list(dict.fromkeys([*self.key.problems, *self.side.problems, *self._remarks, *self.unreadable_texts]))

    @property
    def unreadable_texts(self) -> list[Problem]:
        consequence = "Until then the text is not shown, and no offsets are checked against it."
        return [each.error.with_consequence(consequence) for each in self.documents.values() if each.error]

    @cached_property
    def _remarks(self) -> Sequence[Problem]:
        return list(self.rules.remarks(self))

    @cached_property
    def scorer(self) -> str:
        """Whose number the headline is. Empty if it is our reading."""
        sides = self.key, self.side
        departs = any(problem.code in _DEPARTURES for side in sides for problem in side.problems)
        return (
            ""
            if departs or self.incomplete or any(side.is_converted or side.is_partial for side in sides)
            else self.rules.scorer(self)
        )

    @property
    def standing(self) -> str:
        return "official" if self.scorer else "our reading"

    @property
    def full_standing(self) -> str:
        return f"official: {self.scorer}" if self.scorer else self.standing

    @property
    def unjudged(self) -> Mapping[Layer, int]:
        """How much the run has of each layer that both sides hold and the measure passes over."""
        ours, theirs = self.key.account.layers, self.side.account.layers
        return {layer: number for layer, number in theirs.items() if layer in ours and layer not in self.measure.layers}

    def measure_of_next_layer(self) -> Measure | None:
        """The first of those that judge only that layer, among the layers that both sides hold."""
        own, firsts = next(iter(self.measure.layers)), dict[Layer, Measure]()
        for each in self.rules.measures:
            layer, *others = each.layers
            if not others and layer in self.key.account.layers and layer in self.side.account.layers:
                firsts.setdefault(layer, each)
        firsts.setdefault(next(iter(self.rules.measures[0].layers)), self.rules.measures[0])
        order = [*Layer, *Layer][[*Layer].index(own) + 1 :]
        return next((firsts[layer] for layer in order if layer in firsts and layer is not own), None)

    @property
    def asides(self) -> list[str]:
        """The sentences that must stand beside the headline, lest it mislead."""
        sentences = [self.rules.compared(self)]
        # What is built on spans is not expected to judge them.
        unjudged = dict(self.unjudged)
        unjudged.pop(Layer.SPANS, None)
        if unjudged:
            sentences.append(f"Not judged by this score: the run's {layers_text(unjudged)}.")
            measures = sorted(self.rules.measures, key=lambda each: len({*each.layers} - {Layer.SPANS}))
            firsts = (next((each.name for each in measures if layer in each.layers), "") for layer in unjudged)
            if others := list(dict.fromkeys(filter(None, firsts))):
                sentences[-1] += (
                    f" See the {'measures' if others[1:] else 'measure'} {listed([f'“{name}”' for name in others], 3)}."
                )
        sentences += [problem.message for problem in self._remarks if problem.code in BESIDE_THE_SCORE]
        for role, side in (("key", self.key), ("run", self.side)):
            if side.account.unread:
                sentences.append(f"Not read in the {role}: {kinds_text(side.account.unread)}.")
        return list(filter(None, sentences))

    @property
    def incomplete(self) -> bool:
        """Whether something in the input could not be scored."""
        has_errors = any(problem.severity is Severity.ERROR for problem in (*self.key.problems, *self.side.problems))
        return has_errors or self.rules.is_incomplete(self)
