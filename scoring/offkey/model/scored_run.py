"""One run against the key, under one measure."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from operator import attrgetter

from offkey.model.annotation import Annotation
from offkey.model.counts import Counts, total
from offkey.model.document import Document
from offkey.model.judgment import Judgment, judgment_ids
from offkey.model.measure import Measure, Row
from offkey.model.problem import OUR_READING, Problem, Severity
from offkey.model.rules import Rules
from offkey.model.side import Side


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
        is_our_reading = any(OUR_READING in problem.message for problem in (*key.problems, *side.problems))
        self.measure = measure._replace(official=False) if is_our_reading or self.incomplete else measure
        self.units = units
        self.documents = documents
        self._judgments: dict[str, Sequence[Judgment]] = {}
        self._ids: dict[str, dict[Judgment, str]] = {}
        self._tallies: dict[str, Mapping[str, Counts]] = {}

    @property
    def name(self) -> str:
        return self.side.name

    def but(self, *, key: Side | None = None, side: Side | None = None, measure: str | None = None) -> ScoredRun:
        """The same units scored with another key, run or measure."""
        chosen = self.measure if measure is None else self.rules.measure(measure)
        other = ScoredRun(key or self.key, side or self.side, self.rules, chosen, self.units, self.documents)
        if not (key or side):
            other._tallies = self._tallies
        return other

    def text(self, document: str) -> str | None:
        found = self.documents.get(document)
        return found.text if found else None

    def annotations(self, unit: str) -> tuple[Sequence[Annotation], Sequence[Annotation]]:
        """The key's and the run's."""
        return self.key.units.get(unit, ()), self.side.units.get(unit, ())

    def judgments(self, unit: str | None = None) -> Sequence[Judgment]:
        """In reading order: those of one unit, or all."""
        if unit is None:
            return [judgment for each in self.units for judgment in self.judgments(each)]
        if unit not in self._judgments:
            judged = self.measure.judge(unit, *self.annotations(unit))
            # setdefault, so that two threads which ask at once end up holding the same objects.
            self._judgments.setdefault(unit, sorted(judged, key=attrgetter("position")))
        return self._judgments[unit]

    def id_of(self, judgment: Judgment) -> str:
        if judgment.unit not in self._ids:
            self._ids[judgment.unit] = judgment_ids(self.judgments(judgment.unit))
        return self._ids[judgment.unit][judgment]

    def counts(self, unit: str) -> Counts:
        tallied = self._tallies.get(unit, {}).get(self.measure.name)
        return total(judgment.counts for judgment in self.judgments(unit)) if tallied is None else tallied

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

    def rows_of(self, units: Iterable[str]) -> Sequence[Row]:
        """The score table for some of the units."""
        shares: defaultdict[str, list[Counts]] = defaultdict(list)
        for unit in units:
            for name, counts in self.tally(unit).items():
                shares[name].append(counts)
        rules = self.rules
        return [
            rules.measure(rules.row_source(name).measure).row(total(shares[name]), name)
            for name in rules.order_rows(shares)
        ]

    def tally(self, unit: str) -> Mapping[str, Counts]:
        if unit not in self._tallies:
            self._tallies[unit] = self.rules.tally(unit, *self.annotations(unit))
        return self._tallies[unit]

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

    @property
    def incomplete(self) -> bool:
        """Whether something in the input could not be scored."""
        return any(problem.severity is Severity.ERROR for problem in (*self.key.problems, *self.side.problems))
