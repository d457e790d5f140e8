"""A run's score in parts: by something about each annotation, or by groups of documents."""

from __future__ import annotations

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from math import isfinite, isnan
from typing import NamedTuple, TypeAlias

from offkey.analysis.index import INDEX
from offkey.analysis.runs.ranking import CONFIDENCE
from offkey.analysis.runs.tables import score_heading
from offkey.files.sheets import Heading, Sheet
from offkey.model import (
    NOTHING,
    Annotation,
    Code,
    Counts,
    Judgment,
    OffkeyError,
    Progress,
    Row,
    ScoredRun,
    no_progress,
    total,
)
from offkey.model.counts import NO_EXTRAS
from offkey.model.measure import precision_recall, score_text, score_title
from offkey.model.records import Record, row_record
from offkey.model.rows import UNIT, Rows, addresses
from offkey.model.scoring import Digest
from offkey.model.wording import amount, capitalised, plural

MOST_GROUPS = 500
MOST_VALUES = 50

_OTHER_VALUES = "(other values)"
_DIVIDING = "Dividing the score"
_ByUnit: TypeAlias = dict[int, Counts]
_Parts: TypeAlias = dict[str, tuple[list[float], list[int]]]
"""For each part of a unit, its four counts and the places of its judgments."""
PartOf: TypeAlias = Callable[[Annotation, ScoredRun], str | None]
"""It gives None for an annotation that it does not apply to."""


class Aspect(NamedTuple):
    """Something about each annotation. A near miss is a miss in the key's part, and a false alarm in the run's."""

    title: str
    parts: Digest[_Parts]
    """As `parts_by` makes it."""
    order: Sequence[str] = ()
    """Of the parts. With none, the largest come first."""
    note: str = ""


class Groups(NamedTuple):
    """Something about each document, or other unit."""

    title: str
    group_of: Callable[[str], str]
    note: str = ""


class Share(NamedTuple):
    name: str
    row: Row
    intervals: Mapping[str, tuple[float, float]]
    """Empty where all of it lies in one unit, which leaves nothing to resample."""
    units: int
    judgments: Sequence[Judgment]


class Breakdown(NamedTuple):
    run: ScoredRun
    title: str
    shares: Sequence[Share]
    lead: str
    method: str


def break_down(run: ScoredRun, by: Aspect | Groups, progress: Progress = no_progress) -> Breakdown:
    from offkey.analysis.runs import resampling

    nouns = plural(run.rules.unit_noun)
    if isinstance(by, Groups):
        counts, judgments = _by_group(run, by, progress)
        names, score, lead = sorted(counts, key=_naturally), run.measure.score, run.measure.lead
    else:
        counts, judgments = _divided(run, by, progress)
        names, score, lead = _ordered(by, counts, judgments), precision_recall, "f1"
    scores = [name for name in dict.fromkeys(["precision", "recall", "f1", lead]) if not isnan(score(NOTHING)[name])]
    ends: Sequence[Mapping[str, tuple[float, float]]] = []
    if names:
        table = resampling.CountTable([counts[name] for name in names], len(run.units), score)
        ends = resampling.intervals(table, scores, CONFIDENCE, progress, of_parts=True)
    shares = []
    for name, intervals in zip(names, ends, strict=True):
        summed, units = total(counts[name].values()), len(counts[name])
        known = {each: pair for each, pair in intervals.items() if units > 1 and all(map(isfinite, pair))}
        shares.append(Share(name, Row(name, summed, score(summed)), known, units, Rows(run, judgments[name])))
    method = (
        f"{run.measure.title}. How it divides is our reading. Intervals are {CONFIDENCE:.0%} percentile bootstrap, "
        f"from {resampling.RESAMPLES:,} resamples of the {nouns} (seed {resampling.SEED})."
    )
    return Breakdown(run, by.title, shares, lead, f"{method} {by.note}".strip())


def parts_by(part_of: PartOf, unanswered: str = "") -> Digest[_Parts]:
    """`part_of` is a module's own function, or a partial of one.

    With `unanswered`, it is of the run alone: a hit goes by the run's annotation, and a miss to the part of that name.
    """
    return Digest(partial(_parts, part_of, unanswered), is_bulky=True)


def _parts(part_of: PartOf, unanswered: str, run: ScoredRun, unit: str) -> _Parts:
    parts: defaultdict[str | None, tuple[list[float], list[int]]] = defaultdict(lambda: ([0, 0, 0, 0], []))
    for place, judgment in enumerate(run.judgments(unit)):
        in_key, in_run, key_hits, run_hits, _ = judgment.counts
        if in_key:
            if unanswered:
                sums, places = parts[part_of(judgment.run[0], run) if key_hits and judgment.run else unanswered]
            else:
                sums, places = parts[part_of((judgment.key or judgment.run)[0], run)]
            sums[0] += in_key
            sums[2] += key_hits
            places.append(place)
        if in_run:
            sums, places = parts[part_of((judgment.run or judgment.key)[0], run)]
            sums[1] += in_run
            sums[3] += run_hits
            if not places or places[-1] != place:
                places.append(place)
    return {name: own for name, own in parts.items() if name is not None}


def _kind(annotation: Annotation, run: ScoredRun) -> str:
    return run.rules.notation.kind(annotation)


KINDS = parts_by(_kind)


def _divided(run: ScoredRun, aspect: Aspect, progress: Progress) -> tuple[dict[str, _ByUnit], dict[str, array[int]]]:
    """Each part's counts, by the unit's number, and its judgments' addresses."""
    counts: defaultdict[str, _ByUnit] = defaultdict(dict)
    found: defaultdict[str, array[int]] = defaultdict(addresses)
    for number, parts in enumerate(run.digests(aspect.parts, progress, _DIVIDING)):
        for name, ((in_key, in_run, key_hits, run_hits), places) in parts.items():
            counts[name][number] = Counts(in_key, in_run, key_hits, run_hits)
            found[name].extend(map((number * UNIT).__add__, places))
    return dict(counts), dict(found)


def counts_by_kind(run: ScoredRun, units: Iterable[str] | None = None) -> dict[str, Counts]:
    """For each label or type of relation, those with the most errors first."""
    shares: defaultdict[str, list[list[float]]] = defaultdict(list)
    for parts in run.digests(KINDS) if units is None else (run.digest(KINDS, unit) for unit in units):
        for kind, (sums, _) in parts.items():
            shares[kind].append(sums)
    counts = {kind: Counts._make([*map(sum, zip(*own, strict=True)), NO_EXTRAS]) for kind, own in shares.items()}
    return dict(sorted(counts.items(), key=lambda item: (-item[1].fp - item[1].fn, item[0])))


def breakdown_sheet(breakdown: Breakdown) -> Sheet[Share]:
    def count(title: str) -> Heading[Share]:
        return Heading(title, lambda share: share.row.columns[title], amount)

    def row_of(share: Share) -> Row:
        return share.row

    def interval(name: str) -> Heading[Share]:
        title = f"{score_title(name)} {CONFIDENCE:.0%}"
        return Heading(title, lambda share: share.intervals.get(name), lambda end: score_text(name, end), True)

    run, names = breakdown.run, list(dict.fromkeys(["precision", "recall", "f1", breakdown.lead]))
    headings: list[Heading[Share]] = [
        Heading(capitalised(breakdown.title), lambda share: share.name),
        *map(count, ("Key", "TP", "FP", "FN")),
        *(score_heading(row_of, name, run.measure) for name in names),
        interval(breakdown.lead),
        Heading(plural(run.rules.unit_noun).capitalize(), lambda share: share.units, amount),
    ]
    return Sheet(f"Scores by {breakdown.title}", headings, breakdown.shares, breakdown.method)


def breakdown_record(breakdown: Breakdown) -> Record:
    def record(share: Share) -> Record:
        scores = {name: value for name, value in row_record(share.row).items() if name != "measure"}
        return {"name": share.name, **scores, "documents": share.units, "intervals": share.intervals}

    return {"by": breakdown.title, "method": breakdown.method, "rows": list(map(record, breakdown.shares))}


def _by_group(run: ScoredRun, by: Groups, progress: Progress) -> tuple[dict[str, _ByUnit], dict[str, array[int]]]:
    groups = [by.group_of(unit) for unit in run.units]
    if (number := len(set(groups))) > MOST_GROUPS:
        message = f"“{by.title}” makes {number:,} groups, and the limit is {MOST_GROUPS}. Choose a coarser grouping."
        raise OffkeyError(message, code=Code.LIMIT)
    counts: defaultdict[str, _ByUnit] = defaultdict(dict)
    judgments: defaultdict[str, array[int]] = defaultdict(addresses)
    for number, (group, index) in enumerate(zip(groups, run.digests(INDEX, progress, _DIVIDING), strict=True)):
        counts[group][number] = run.counts(run.units[number])
        judgments[group].extend(range(number * UNIT, number * UNIT + len(index.shapes)))
    return counts, judgments


def _ordered(aspect: Aspect, counts: dict[str, _ByUnit], judgments: dict[str, array[int]]) -> list[str]:
    """The rarest of very many parts are joined into one."""
    if aspect.order:
        return [name for name in aspect.order if name in counts]
    names = [name for name, _ in Counter({name: len(judgments[name]) for name in sorted(counts)}).most_common()]
    if len(names) <= MOST_VALUES + 1:
        return names
    rest: defaultdict[int, list[Counts]] = defaultdict(list)
    for name in names[MOST_VALUES:]:
        for unit, own in counts[name].items():
            rest[unit].append(own)
    counts[_OTHER_VALUES] = {unit: total(parts) for unit, parts in rest.items()}
    judgments[_OTHER_VALUES] = addresses(sorted({each for name in names[MOST_VALUES:] for each in judgments[name]}))
    return [*names[:MOST_VALUES], _OTHER_VALUES]


def _naturally(name: str) -> tuple[bool, str]:
    return name.startswith("("), re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)
