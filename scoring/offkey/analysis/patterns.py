"""Where the points go: a run's differences in groups, ranked by what mending each would gain."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Literal, NamedTuple, TypeAlias

from offkey.analysis.roots import Dependencies
from offkey.analysis.traits import TraitFinder, Traits
from offkey.files.sheets import Heading, Sheet
from offkey.measures.straddles import straddles
from offkey.model import Cause, Counts, Judgment, Progress, ScoredRun, no_progress, total
from offkey.model.records import Record
from offkey.model.wording import amount, listed

Grouping: TypeAlias = Literal["wording", "kind", "label", "cause"]
"""From the finest. Only the first quotes the text."""

_FEWEST_ALIKE = 3


class Pattern(NamedTuple):
    cause: str
    labels: tuple[str, ...]
    """The commonest first. Where the two sides' differ, one reads `key's → run's`."""
    wording: str
    """What else they have in common, if anything."""
    judgments: Sequence[Judgment]
    followers: Sequence[Judgment]
    """The differences in other groups that are wrong only for linking to these."""
    gain: float
    """In F1, if the run agreed with the key on these, and so on their followers."""

    @property
    def label(self) -> str:
        return listed(self.labels, 3)

    @property
    def title(self) -> str:
        return " · ".join(filter(None, [self.cause, self.label, self.wording]))


class _Likeness(NamedTuple):
    cause: str
    label: str = ""
    wording: str = ""


def find_patterns(run: ScoredRun, by: Grouping = "wording", progress: Progress = no_progress) -> list[Pattern]:
    """Every difference is in exactly one group."""
    differences: list[Judgment] = []
    alike: defaultdict[Traits, list[int]] = defaultdict(list)
    roots: dict[Judgment, Sequence[Judgment]] = {}
    finder = TraitFinder(run)
    for done, unit in enumerate(run.units):
        progress("Grouping the differences", done, len(run.units))
        own = [judgment for judgment in run.judgments(unit) if judgment.differs]
        across = straddles(own)
        for index, judgment in enumerate(own, len(differences)):
            alike[finder.traits(judgment, across.get(judgment))].append(index)
        differences += own
        if inheritors := [judgment for judgment in own if judgment.cause == Cause.LINK]:
            dependencies = Dependencies(own)
            roots.update({judgment: dependencies.roots(judgment) for judgment in inheritors})

    groups = _grouped({traits: len(indexes) for traits, indexes in alike.items()}, by)
    members = {
        likeness: [differences[index] for index in sorted(chain.from_iterable(alike[each] for each in traits))]
        for likeness, traits in groups.items()
    }
    group_of = {judgment: likeness for likeness, judgments in members.items() for judgment in judgments}
    followers = defaultdict(list)
    for judgment, sources in roots.items():
        if len(homes := {group_of[root] for root in sources}) == 1 and group_of[judgment] not in homes:
            followers[homes.pop()].append(judgment)
    patterns = [
        Pattern(
            likeness.cause,
            _commonest((each.label, len(alike[each])) for each in traits),
            likeness.wording,
            members[likeness],
            followers[likeness],
            _gain(run, [*members[likeness], *followers[likeness]]),
        )
        for likeness, traits in groups.items()
    ]
    return sorted(patterns, key=lambda pattern: (-round(pattern.gain, 12), -len(pattern.judgments), pattern.title))


def patterns_sheet(patterns: Sequence[Pattern]) -> Sheet[Pattern]:
    headings: list[Heading[Pattern]] = [
        Heading("F1 gain", lambda pattern: pattern.gain, "{:+.3f}".format),
        Heading("Count", lambda pattern: len(pattern.judgments), amount),
        Heading("Cause", lambda pattern: pattern.cause),
        Heading("Label", lambda pattern: pattern.label),
        Heading("Wording", lambda pattern: pattern.wording),
    ]
    caption = "The gain is what F1 would rise by if the run agreed with the key on a group. Gains do not add up."
    return Sheet("Error patterns", headings, patterns, caption)


def pattern_record(pattern: Pattern) -> Record:
    return {
        "cause": pattern.cause,
        "label": listed(pattern.labels, len(pattern.labels)),
        "wording": pattern.wording,
        "count": len(pattern.judgments),
        "gain": pattern.gain,
    }


def _commonest(sizes: Iterable[tuple[str, int]]) -> tuple[str, ...]:
    counts: Counter[str] = Counter()
    for label, size in sizes:
        counts[label] += size
    return tuple(label for label, _ in counts.most_common())


def _gain(run: ScoredRun, judgments: Sequence[Judgment]) -> float:
    """Once mended, the run has just what the key has there, and all of it is right."""
    lost, now = total(judgment.counts for judgment in judgments), run.headline.counts
    change = Counts(0, lost.key - lost.run, lost.key - lost.key_hits, lost.key - lost.run_hits)
    score = run.measure.score
    if lost.extra and score(total([now, change])) == score(now):
        # A mean over labels goes by counts of its own, which only the measure can work out.
        mended = total(run.measure.counts(each.unit, each.key, each.key) for each in judgments)
        extra = {name: mended.extra.get(name, 0) - lost.extra.get(name, 0) for name in {*mended.extra, *lost.extra}}
        change = change._replace(extra=extra)
    return score(total([now, change]))["f1"] - score(now)["f1"]


def _grouped(sizes: dict[Traits, int], by: Grouping) -> dict[_Likeness, list[Traits]]:
    groups = _by_wording(sizes) if by == "wording" else {}
    placed = set(chain.from_iterable(groups.values()))
    for traits in sizes:
        if traits not in placed:
            label, kind = "" if by == "cause" else traits.label, traits.kind if by in ("wording", "kind") else ""
            groups.setdefault(_Likeness(traits.cause, label, kind), []).append(traits)
    return groups


def _by_wording(sizes: dict[Traits, int]) -> dict[_Likeness, list[Traits]]:
    """A difference may be like others in several ways. It goes to the largest group, the most exact on a tie."""
    candidates: defaultdict[tuple[int, _Likeness], list[Traits]] = defaultdict(list)
    for traits in sizes:
        for rank, wording, spans_labels in traits.wordings:
            candidates[rank, _Likeness(traits.cause, "" if spans_labels else traits.label, wording)].append(traits)
    queue = [(-sum(map(sizes.__getitem__, members)), ranked) for ranked, members in candidates.items()]
    heapq.heapify(queue)
    groups: dict[_Likeness, list[Traits]] = {}
    placed: set[Traits] = set()
    while queue and -queue[0][0] >= _FEWEST_ALIKE:
        size, ranked = heapq.heappop(queue)
        members = candidates[ranked] = [traits for traits in candidates[ranked] if traits not in placed]
        if (left := sum(map(sizes.__getitem__, members))) == -size:
            groups[ranked[1]] = members
            placed.update(members)
        else:
            heapq.heappush(queue, (-left, ranked))
    return groups
