"""A campaign's rules, with its options applied, and one run scored under them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from offkey.model.account import Layer, kinds_text, layers_text
from offkey.model.annotation import Annotation
from offkey.model.counts import Counts, total
from offkey.model.document import Document
from offkey.model.explanation import Explanation
from offkey.model.judgment import Judgment, judgment_ids
from offkey.model.measure import Grid, Measure, Row, Scores
from offkey.model.notation import Notation
from offkey.model.problem import Code, OffkeyError, Problem, Severity
from offkey.model.side import Side
from offkey.model.vocabulary import Vocabulary
from offkey.model.wording import listed

_DEPARTURES = (Code.OUR_READING, Code.UNSCORABLE)
BESIDE_THE_SCORE = (Code.OTHER_PROFILE, Code.LACKING_LABEL)


class RowSource(NamedTuple):
    """Which judgments stand behind a row of the score table."""

    measure: str
    label: str | None = None
    """Only the judgments with this label."""
    parent: str | None = None
    """The row that it is listed under."""


class Rules:
    """Measures are all that a campaign must give. The methods are where campaigns differ."""

    unit_noun = "document"
    label_noun = "label"
    notation = Notation()
    codes: Container[str] = frozenset()
    """Values of fields that the campaign itself defines, and so may be shown where the text may not."""
    coded_fields: Container[str] = frozenset()
    """Fields whose values never come from the text."""
    read_schema: Callable[[], Vocabulary] | None = None
    """What corrections are checked against, if not the key's own labels."""
    has_text = True
    """False for a campaign that has no source texts at all."""
    has_offsets = True
    """False where every file tags tokens, and so has no offsets to get wrong."""
    drops_equal_confidence = False
    """True if the campaign has a --threshold that keeps only what lies above it."""
    needs_every_unit = False
    """True if the official scorer gives no score to a run that lacks one."""
    has_own_account = False
    """True if `explain` says all, so that there is no general account."""
    tabulates_fields = False
    """True if `explain` sets out both sides' fields, so that the general account needs no table of them."""

    def __init__(self, measures: Sequence[Measure]) -> None:
        self.measures = measures
        """Those to offer by name. The first is the headline."""

    def measure(self, name: str) -> Measure:
        for measure in self.measures:
            if measure.name == name:
                return measure
        names = ", ".join(measure.name for measure in self.measures)
        raise OffkeyError(f"There is no measure “{name}”. Choose one of {names}.")

    def scored_units(self, key: Side, run: Side) -> Iterable[str]:
        return key.units

    def unit_named(self, typed: str) -> str:
        """The unit that a user means, where files spell its name in several ways."""
        return typed

    def unit_title(self, unit: str) -> str:
        """With what it is about, where its name is only an id."""
        return unit

    def group_of(self, unit: str) -> str:
        """The domain or other part of the corpus that a unit belongs to, if scores are given by part."""
        return ""

    def tally(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Mapping[str, Counts]:
        """One unit's counts for every row of the score table: here each measure, and `measure:label` under it."""
        rows = {}
        for measure in self.measures:
            judgments = measure.judge(unit, key, run)
            rows[measure.name] = total(judgment.counts for judgment in judgments)
            rows.update({f"{measure.name}:{label}": counts for label, counts in counts_by_label(judgments).items()})
        return rows

    def row_source(self, row: str) -> RowSource:
        measure, colon, label = row.partition(":")
        return RowSource(measure, label, parent=measure) if colon else RowSource(measure)

    def is_main_row(self, row: str, headline: str, rows: Container[str | None]) -> bool:
        """Whether a short table has it: each total, and the headline's row for each label."""
        parent = self.row_source(row).parent
        return headline in (row, parent) or parent not in rows

    def order_rows(self, rows: Iterable[str]) -> list[str]:
        rank = {measure.name: index for index, measure in enumerate(self.measures)}
        return sorted(rows, key=lambda row: (rank.get(self.row_source(row).measure, len(rank)), row))

    def overall_scores(self, run: ScoredRun) -> Scores:
        """Further scores for the headline, which do not follow from summed counts and so are never resampled."""
        return {}

    def grids(self, run: ScoredRun) -> Sequence[Grid]:
        """Further tables for `offkey score`."""
        return ()

    def remarks(self, run: ScoredRun) -> Iterable[Problem]:
        """What only scoring shows, such as a quirk of the official scorer that changed the headline."""
        return ()

    def scorer(self, run: ScoredRun) -> str:
        """The official scorer that would read this key and run as we do, if any."""
        return run.measure.scorer

    def compared(self, run: ScoredRun) -> str:
        """A sentence on what was compared, where the files do not make that plain."""
        return ""

    def explain(self, judgment: Judgment, run: ScoredRun) -> Sequence[Explanation]:
        """What this campaign has to add to the general account of a judgment."""
        return ()

    def describe(self, annotation: Annotation, run: ScoredRun) -> Sequence[Explanation]:
        """In place of `explain`, for a run that was opened with no key."""
        return ()


class ListingRules(Rules):
    """For what is listed in a campaign's terms, and not scored."""

    def __init__(self, rules: Rules, measure: Measure) -> None:
        super().__init__([measure])
        self.scoring = rules
        self.unit_noun, self.label_noun, self.notation = rules.unit_noun, rules.label_noun, rules.notation
        self.codes, self.coded_fields = rules.codes, rules.coded_fields
        self.has_text, self.has_offsets = rules.has_text, rules.has_offsets

    def unit_named(self, typed: str) -> str:
        return self.scoring.unit_named(typed)

    def unit_title(self, unit: str) -> str:
        return self.scoring.unit_title(unit)

    def tally(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Mapping[str, Counts]:
        return {}


def counts_by_label(judgments: Iterable[Judgment]) -> dict[str, Counts]:
    """Where the labels of a near miss differ, recall goes to the key's and precision to the run's."""
    shares: defaultdict[str, list[Counts]] = defaultdict(list)
    for judgment in judgments:
        counts = judgment.counts
        if judgment.key and judgment.run and judgment.key[0].label != judgment.run[0].label:
            shares[judgment.key[0].label].append(counts._replace(run=0, run_hits=0))
            shares[judgment.run[0].label].append(Counts(run=counts.run, run_hits=counts.run_hits))
        else:
            shares[judgment.label].append(counts)
    return {label: total(parts) for label, parts in shares.items()}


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
        self._judgments: dict[str, Sequence[Judgment]] = {}
        self._ids: dict[str, dict[Judgment, str]] = {}
        self._tallies: dict[str, Mapping[str, Counts]] = {}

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

    @cached_property
    def scorer(self) -> str:
        """Whose number the headline is. Empty if it is our reading."""
        sides = self.key, self.side
        departs = any(problem.code in _DEPARTURES for side in sides for problem in side.problems)
        return "" if departs or self.incomplete or any(side.is_converted for side in sides) else self.rules.scorer(self)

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

    @property
    def asides(self) -> list[str]:
        """The sentences that must stand beside the headline, lest it mislead."""
        sentences = [self.rules.compared(self)]
        if unjudged := self.unjudged:
            sentences.append(f"Not judged by this score: the run's {layers_text(unjudged)}.")
            if others := [each.name for each in self.rules.measures if not unjudged.keys().isdisjoint(each.layers)]:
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
        return any(problem.severity is Severity.ERROR for problem in (*self.key.problems, *self.side.problems))
