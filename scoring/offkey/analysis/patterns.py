"""Where the points go: a run's differences in groups, ranked by what mending each would gain."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Literal, NamedTuple, TypeAlias

from offkey.analysis.traits import DIFFERENCES, KEY_WORDS, LoneWords, Traits
from offkey.files.sheets import Heading, Sheet
from offkey.model import Counts, Judgment, Progress, ScoredRun, no_progress, total
from offkey.model.records import Record
from offkey.model.rows import UNIT, Rows, addresses
from offkey.model.wording import amount, listed

Grouping: TypeAlias = Literal["wording", "kind", "label", "cause"]
"""From the finest. Only the first quotes the text."""

_FEWEST_ALIKE = 3
_GROUPING = "Grouping the differences"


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
    run.prepare([DIFFERENCES, KEY_WORDS], progress, _GROUPING)
    alike, counts, roots = _by_traits(run, progress)
    groups = _grouped({traits: len(own) for traits, own in alike.items()}, by)
    members = {likeness: sorted(chain.from_iterable(map(alike.__getitem__, own))) for likeness, own in groups.items()}
    group_of = {address: likeness for likeness, own in members.items() for address in own}
    followers = defaultdict(list)
    for address, sources in roots.items():
        if len(homes := {group_of[root] for root in sources}) == 1 and group_of[address] not in homes:
            followers[homes.pop()].append(address)
    patterns: list[Pattern] = []
    for likeness, traits in groups.items():
        progress(_GROUPING, len(patterns), len(groups))
        mended = [*members[likeness], *followers[likeness]]
        gain = _gain(Rows(run, mended), total(map(counts.__getitem__, mended)))
        labels = _commonest((each.label, len(alike[each])) for each in traits)
        own, following = (Rows(run, addresses(each[likeness])) for each in (members, followers))
        patterns.append(Pattern(likeness.cause, labels, likeness.wording, own, following, gain))
    return sorted(patterns, key=lambda pattern: (-round(pattern.gain, 12), -len(pattern.judgments), pattern.title))


def _by_traits(
    run: ScoredRun, progress: Progress
) -> tuple[dict[Traits, list[int]], dict[int, Counts], dict[int, list[int]]]:
    """The addresses of the differences that share traits; and by address their counts, and any roots."""
    found: defaultdict[Traits | LoneWords, list[int]] = defaultdict(list)
    counts, roots = {}, {}
    for number, differences in enumerate(run.digests(DIFFERENCES, progress, _GROUPING)):
        first = number * UNIT
        for place, traits, own, sources in differences:
            found[traits].append(first + place)
            counts[first + place] = own
            if sources is not None:
                roots[first + place] = [first + each for each in sources]
    right: set[tuple[str, str]] = set()
    in_key: set[str] = set()
    for hits, others in run.digests(KEY_WORDS, progress, _GROUPING):
        right.update(hits)
        in_key.update(others)
    in_key.update(words for _, words in right)
    alike: defaultdict[Traits, list[int]] = defaultdict(list)
    for traits, places in found.items():
        alike[traits.traits(right, in_key) if isinstance(traits, LoneWords) else traits] += places
    return alike, counts, roots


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


def _gain(judgments: Rows, lost: Counts) -> float:
    """Once mended, the run has just what the key has there, and all of it is right."""
    run = judgments.run
    now = run.headline.counts
    change = Counts(0, lost.key - lost.run, lost.key - lost.key_hits, lost.key - lost.run_hits)
    score = run.measure.score
    if run.measure.mended:
        right = run.measure.mended(lost)
        change = change._replace(extra={name: amount - lost.extra[name] for name, amount in right.extra.items()})
    elif lost.extra and score(total([now, change])) == score(now):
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
