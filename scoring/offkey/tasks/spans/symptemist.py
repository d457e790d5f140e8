"""The rules of SympTEMIST's scorer, which also compares the text column, and compares offsets as strings."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from offkey.model import HIT, NEAR_MISS, Annotation, Judgment, Outcome, Problem, ScoredRun, Severity, total
from offkey.tasks.near_misses import Twins, judge_differences
from offkey.tasks.quirks import quirk_note
from offkey.tasks.spans.judge import SpanComparison, grouped, judge_spans
from offkey.tasks.spans.settings import Settings

TEXT = "text"

Bounds: TypeAlias = tuple[tuple[str, str], tuple[str, str]]
"""The start and the end as strings, each after the label, so that those of one label sort together."""


class Symptemist:
    """Rows are taken in the order of their offsets. Where the file's own order would give another score, it says so."""

    def __init__(self, quoted: Mapping[tuple[str, str], str]) -> None:
        self._quoted = quoted

    def exact(
        self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation], in_file_order: bool = False
    ) -> list[Judgment]:
        judgments = []
        for each in judge_spans(unit, key, run, overlap=False, labelled=True):
            theirs = [min(each.run, key=lambda one: one.line or 0)] if in_file_order and each.run else each.run
            if each.outcome is Outcome.TP and not any(self._same_text(a, b) for a in each.key for b in theirs):
                each = Judgment(unit, Outcome.NEAR_MISS, each.key, each.run, NEAR_MISS, TEXT, "the text column differs")
            judgments.append(each)
        return judgments

    def overlap(
        self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation], in_file_order: bool = False
    ) -> list[Judgment]:
        ours, theirs = (
            [twins for _, twins in (groups.items() if in_file_order else sorted(groups.items()))]
            for groups in (grouped(key), grouped(run))
        )
        judgments, missed = [], []
        unused = dict(enumerate(theirs))
        for twins, touching in zip(ours, _touching(ours, theirs), strict=True):
            if free := [index for index in touching if index in unused]:
                partner = unused.pop(min(free))
                reason = "the offsets overlap, compared as strings" * (twins[0].spans != partner[0].spans)
                judgments.append(Judgment(unit, Outcome.TP, twins, partner, HIT, reason=reason))
            else:
                missed.append(twins)
        return judgments + judge_differences(unit, missed, unused.values(), SpanComparison())

    def notes(self, run: ScoredRun, settings: Settings) -> Iterator[Problem]:
        name = run.measure.name
        if name not in ("exact", "overlap"):
            return
        selected = settings.selected
        sides = [(unit, selected(run.annotations(unit)[0]), selected(run.annotations(unit)[1])) for unit in run.units]
        plain = total(j.counts for side in sides for j in judge_spans(*side, overlap=name == "overlap", labelled=True))
        if name == "exact":
            yield from quirk_note(run, "SympTEMIST's scorer also requires the same text column.", plain)
        else:
            quirk = "SympTEMIST's scorer compares offsets as strings, so that 95 comes after 128, and pairs greedily."
            yield from quirk_note(run, quirk, plain)
        judge = self.exact if name == "exact" else self.overlap
        as_filed = total(judgment.counts for side in sides for judgment in judge(*side, in_file_order=True))
        quirk = "SympTEMIST's scorer depends on the order of the rows. This is its score for rows sorted by offset."
        for note in quirk_note(run, quirk, as_filed, "In the order of these files"):
            yield note._replace(severity=Severity.WARNING)

    def _same_text(self, key: Annotation, run: Annotation) -> bool:
        if key.text is None or run.text is None:
            return True
        ours, theirs = (self._quoted.get((each.file, each.text or ""), each.text) for each in (key, run))
        return ours == theirs


def _touching(key: Sequence[Twins], run: Sequence[Twins]) -> list[list[int]]:
    """For each of the key's, the indexes of the run's with its label where either starts within the other."""
    ours, theirs = (list(map(_as_strings, side)) for side in (key, run))
    touching: list[list[int]] = [[] for _ in key]
    for one, other in _starting_within(ours, theirs):
        touching[one].append(other)
    for other, one in _starting_within(theirs, ours):
        touching[one].append(other)
    return touching


def _starting_within(outer: Sequence[Bounds], inner: Sequence[Bounds]) -> Iterator[tuple[int, int]]:
    order = sorted(range(len(inner)), key=inner.__getitem__)
    starts = [inner[index][0] for index in order]
    for index, (start, end) in enumerate(outer):
        yield from ((index, other) for other in order[bisect_left(starts, start) : bisect_right(starts, end)])


def _as_strings(twins: Twins) -> Bounds:
    first = twins[0]
    return (first.label, str(first.spans[0].start)), (first.label, str(first.spans[-1].end))
