"""The rules of SympTEMIST's scorer, which also compares the text column, and compares offsets as strings."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from offkey.campaigns.quirks import quirk_note
from offkey.campaigns.spans.settings import Settings
from offkey.measures.near_misses import Twins, judge_differences
from offkey.measures.pairing import first_come, left_over
from offkey.measures.spans.judge import SpanComparison, grouped, judge_spans
from offkey.model import (
    HIT,
    NEAR_MISS,
    Annotation,
    Code,
    Counts,
    Judgment,
    Outcome,
    Problem,
    ScoredRun,
    Severity,
    total,
)

TEXT = "text"
_HEADER = frozenset(["filename", "label", "start_span", "end_span", "text"])

_AS_STRINGS = "the offsets overlap, compared as strings"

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
                each = Judgment(
                    unit, Outcome.NEAR_MISS, each.key, each.run, NEAR_MISS, cause=TEXT, reason="the text column differs"
                )
            judgments.append(each)
        return judgments

    def overlap(
        self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation], in_file_order: bool = False
    ) -> list[Judgment]:
        ours, theirs = (
            [twins for _, twins in (groups.items() if in_file_order else sorted(groups.items()))]
            for groups in (grouped(key), grouped(run))
        )
        touching = _touching(ours, theirs)
        partners = first_come(
            (twins, theirs[at]) for twins, own in zip(ours, touching, strict=True) for at in sorted(own)
        )
        judgments = [
            Judgment(unit, Outcome.TP, one, other, HIT, reason="" if one[0].spans == other[0].spans else _AS_STRINGS)
            for one, other in partners.items()
        ]
        return judgments + judge_differences(unit, *left_over(partners, ours, theirs), SpanComparison())

    def fits(self, run: ScoredRun) -> bool:
        """Whether the key has the campaign's header, and the run is a table too."""
        layouts = [getattr(side.reader, "layouts", {}) for side in (run.key, run.side)]
        headers = (set(map(str.strip, each.header.cells)) for each in layouts[0].values() if each.header)
        return all(layouts) and run.measure.name in ("exact", "overlap") and any(map(_HEADER.issubset, headers))

    def counts(self, run: ScoredRun, settings: Settings) -> Counts:
        """What a plain run's measure comes to by these rules. Only the documents where they can matter are judged."""
        judge, parts = self.exact if run.measure.name == "exact" else self.overlap, []
        for unit in run.units:
            key, own = run.annotations(unit)
            if key and run.measure.name == "exact" and not self._quoted and _have_same_words(key, own):
                parts.append(run.counts(unit))
            elif key:
                parts += [each.counts for each in judge(unit, settings.selected(key), settings.selected(own))]
        return total(parts)

    def other_number(self, run: ScoredRun, settings: Settings) -> Iterator[Problem]:
        f1 = run.measure.score(self.counts(run, settings))["f1"]
        if abs(f1 - run.headline.f1) > 1e-9:
            message = f"These files fit SympTEMIST, whose own rules give F1 {f1:.3f} (--profile symptemist)."
            yield Code.OTHER_PROFILE.problem(message, run.side.path)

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


def _have_same_words(key: Sequence[Annotation], run: Sequence[Annotation]) -> bool:
    words = {each.spans: each.text for each in key if each.text}
    return not [each for each in run if each.text and words.get(each.spans, each.text) != each.text]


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
