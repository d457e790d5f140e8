"""A way to judge and to score, and its result."""

from collections.abc import Callable, Collection, Mapping, Sequence
from math import isnan
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from offkey.model.account import Layer
from offkey.model.annotation import Annotation
from offkey.model.counts import Counts, f_measure, ratio, total
from offkey.model.explanation import Explanation
from offkey.model.judgment import Judgment
from offkey.model.wording import amount

if TYPE_CHECKING:
    from offkey.model.scoring import ScoredRun

Scores: TypeAlias = Mapping[str, float]
"""Always precision, recall and f1, as fractions or NaN; then whatever else the campaign reports."""

Judge: TypeAlias = Callable[[str, Sequence[Annotation], Sequence[Annotation]], Sequence[Judgment]]
"""Judges one unit, given its name, the key's annotations and the run's.

It must work on any annotations of the task, not only those read from files: what-if scores, corrected offsets,
thresholds and ensembles all change the annotations and judge again.
"""


def precision_recall(counts: Counts, if_empty: float = 0.0) -> Scores:
    precision = ratio(counts.run_hits, counts.run, if_empty)
    recall = ratio(counts.key_hits, counts.key, if_empty)
    return {"precision": precision, "recall": recall, "f1": f_measure(precision, recall)}


class Scope(NamedTuple):
    """What a measure compared in one judgment, and so all that a verdict on it may change."""

    place: bool = True
    label: bool = True
    fields: tuple[str, ...] | None = None
    """None for all."""
    values: tuple[str, ...] = ()
    """Digests, where the judgment is of particular values of the one field, and not of the annotation that has them."""

    def covers(self, field: str) -> bool:
        return self.fields is None or field in self.fields

    def joined(self, other: "Scope") -> "Scope":
        if bool(self.values) != bool(other.values):
            return self
        fields = None if self.fields is None or other.fields is None else tuple(sorted({*self.fields, *other.fields}))
        values = tuple(sorted({*self.values, *other.values}))
        return Scope(self.place or other.place, self.label or other.label, fields, values)


WHOLE = Scope()


class Measure(NamedTuple):
    name: str
    title: str
    judge: Judge
    score: Callable[[Counts], Scores] = precision_recall
    """Plain arithmetic on summed counts (see `ratio`), since resampling passes arrays in their place."""
    scorer: str = ""
    """The official scorer against whose output it was checked. With none, it is called "our reading"."""
    layers: Collection[Layer] = tuple(Layer)
    """Those that it judges."""
    lead: str = "f1"
    higher_is_better: bool = True
    tallies: tuple[str, ...] = ()
    """Names in `Counts.extra` to show in place of Key, Run, TP, FP and FN, for a campaign that has its own."""
    places: int = 3
    """The decimals that its field quotes a headline to."""
    scope: Callable[[Judgment, Sequence[Annotation]], Scope] = lambda judgment, run: WHOLE
    """Given a judgment, and the run's annotations in its unit."""
    tally: Callable[[Sequence[Annotation], Sequence[Annotation]], Counts] | None = None
    """Its row of a table that is tallied without judgments, where that is much faster."""
    explain: "Callable[[Judgment, ScoredRun], Explanation | None] | None" = None
    """Its paragraphs and its table, where it gives them, take the place of the general account's."""
    mended: Callable[[Counts], Counts] | None = None
    """What some judgments' counts would be if the run agreed with the key, where `extra` makes that hard to tell."""

    def counts(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Counts:
        if self.tally:
            return self.tally(key, run)
        return total(judgment.counts for judgment in self.judge(unit, key, run))

    @property
    def official(self) -> bool:
        return bool(self.scorer)

    def row(self, counts: Counts, name: str | None = None) -> "Row":
        return Row(name or self.name, counts, self.score(counts), self.tallies)


class Row(NamedTuple):
    """One line of a score table."""

    measure: str
    counts: Counts
    scores: Scores
    tallies: tuple[str, ...] = ()

    @property
    def columns(self) -> Mapping[str, float]:
        """The counts to show, by heading."""
        counts = self.counts
        if not self.has_hits:
            return {}
        if self.tallies:
            return {name: counts.extra.get(name, 0) for name in self.tallies}
        negatives = {"TN": counts.extra["TN"]} if "TN" in counts.extra else {}
        return {"Key": counts.key, "Run": counts.run, "TP": counts.tp, "FP": counts.fp, "FN": counts.fn, **negatives}

    @property
    def has_hits(self) -> bool:
        """False where its counts only serve to rank judgments, and its score does not follow from them."""
        return not isnan(self.scores["precision"])

    def shown(self, name: str) -> float | None:
        """A score for people to read. None where there was nothing to find and nothing was claimed."""
        is_empty = not (self.counts.key or self.counts.run) and not self.scores["f1"]
        return None if (is_empty and name in _OF_HITS) or isnan(self.scores.get(name, 0)) else self.scores.get(name)

    @property
    def precision(self) -> float:
        return self.scores["precision"]

    @property
    def recall(self) -> float:
        return self.scores["recall"]

    @property
    def f1(self) -> float:
        return self.scores["f1"]


class Grid(NamedTuple):
    """A table of a campaign's own figures, such as the rate at which each class is taken for each other."""

    name: str
    title: str
    columns: Sequence[str]
    rows: Mapping[str, Sequence[float | None]]


_TITLES = {"precision": "P", "recall": "R", "min_cavg": "Min Cavg", "cllr_avg": "Cllr-avg"}
_TITLES |= {"und": "UND", "ovg": "OVG", "sub": "SUB", "err": "ERR", "f_2pr": "2P&R", "f_p2r": "P&2R"}
_OF_HITS = frozenset({"precision", "recall", "f1", "f_2pr", "f_p2r"})
_SMALL_SCORES = frozenset({"cavg", "min_cavg", "cllr_avg", "pmiss", "pfa"})


def score_title(name: str) -> str:
    """A score's name as a column heading."""
    return _TITLES.get(name) or name[:1].upper() + name[1:].replace("_", " ")


def score_text(name: str, score: float | None, places: int = 3) -> str:
    """Detection costs are small, and their field gives them to four places."""
    return "–" if score is None or isnan(score) else f"{score:.{4 if name in _SMALL_SCORES else places}f}"


def headline_text(row: Row, places: int = 3) -> str:
    """A mean of several F1s has no precision and no recall, and no hits and misses of its own."""
    counts, known = (
        row.counts,
        {name: value for name, value in row.scores.items() if name not in _OF_HITS or not isnan(value)},
    )
    scores = "  ".join(f"{score_title(name)} {score_text(name, value, places)}" for name, value in known.items())
    if not row.has_hits:
        return scores
    negatives = f", {amount(counts.extra['TN'])} TN" if "TN" in counts.extra else ""
    return f"{scores}  ({amount(counts.tp)} TP, {amount(counts.fp)} FP, {amount(counts.fn)} FN{negatives})"
