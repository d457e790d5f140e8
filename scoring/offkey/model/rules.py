"""A campaign's rules, with its options applied."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from offkey.model.annotation import Annotation
from offkey.model.counts import Counts, total
from offkey.model.explanation import Explanation
from offkey.model.judgment import Judgment
from offkey.model.measure import Grid, Measure, Scores
from offkey.model.notation import Notation
from offkey.model.problem import OffkeyError, Problem
from offkey.model.side import Side
from offkey.model.vocabulary import Vocabulary

if TYPE_CHECKING:
    from offkey.model.scoring import Digest, ScoredRun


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

    digests: Sequence[Digest[Any]] = ()
    """Those that `remarks` will ask for, of every unit."""

    def __init__(self, measures: Sequence[Measure]) -> None:
        self.measures = measures
        """Those to offer by name. The first is the headline."""

    def measure(self, name: str) -> Measure:
        for measure in self.measures:
            if measure.name == name:
                return measure
        names = ", ".join(measure.name for measure in self.measures)
        raise OffkeyError(f"There is no measure “{name}”. Choose one of {names}.")

    def for_workers(self) -> Rules | None:
        """Rules that judge one document as these do and can be pickled, if the campaign has such."""
        return None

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

    def is_incomplete(self, run: ScoredRun) -> bool:
        """Whether a fault that spoils only some measures spoils this run's."""
        return False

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
