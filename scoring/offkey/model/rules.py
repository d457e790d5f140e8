"""A task's scoring rules, with its options applied."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Literal, NamedTuple

from offkey.model.annotation import Annotation, Span
from offkey.model.counts import Counts, total
from offkey.model.explanation import Explanation
from offkey.model.judgment import Judgment
from offkey.model.measure import Grid, Measure, Scores
from offkey.model.problem import OffkeyError, Problem
from offkey.model.side import Side

if TYPE_CHECKING:
    from offkey.model.scored_run import ScoredRun


class RowSource(NamedTuple):
    """Which judgments stand behind a row of the score table."""

    measure: str
    label: str | None = None
    """Only the judgments with this label."""
    parent: str | None = None
    """The row that it is listed under."""


class Rules:
    """Measures are all that a task must give. The methods are where campaigns differ."""

    unit_noun = "document"
    label_noun = "label"
    supporting_roles: Mapping[str, Literal["box", "wash"]] = MappingProxyType({})
    """Spans in these roles back an annotation up. They are drawn in this way, and only while it is selected."""
    codes: Container[str] = frozenset()
    """Values of fields that the campaign itself defines, and so may be shown where the text may not."""
    has_text = True
    """False for a campaign that has no source texts at all."""
    has_offsets = True
    """False where every file tags tokens, and so has no offsets to get wrong."""
    needs_every_unit = False
    """True if the official scorer gives no score to a run that lacks one."""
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

    def span_label(self, annotation: Annotation, span: Span) -> str:
        """What to write under a highlight."""
        return annotation.label if span.role == annotation.anchors[0].role else span.role

    def explain(self, judgment: Judgment, run: ScoredRun) -> Sequence[Explanation]:
        """What this campaign has to add to the general account of a judgment."""
        return ()

    def describe(self, annotation: Annotation, run: ScoredRun) -> Sequence[Explanation]:
        """In place of `explain`, for a run that was opened with no key."""
        return ()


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
