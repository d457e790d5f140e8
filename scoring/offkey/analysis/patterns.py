"""Where the points go: a run's differences in groups, ranked by what mending each would gain."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from string import digits
from typing import Literal, NamedTuple, TypeAlias

from offkey.analysis.roots import Dependencies
from offkey.model import Annotation, Cause, Counts, Judgment, Outcome, Progress, ScoredRun, no_progress, total
from offkey.model.wording import counted, listed
from offkey.offsets.snippets import quoted, snippet

Grouping: TypeAlias = Literal["wording", "label", "cause"]

_FEWEST_ALIKE = 3
_LONGEST_WORDING = 40
_LETTERS = re.compile(r"[^\W\d_]+")


class Pattern(NamedTuple):
    cause: str
    labels: tuple[str, ...]
    """The commonest first. Where the two sides' differ, one reads `key's → run's`."""
    wording: str
    """What the words have in common, if anything. It may quote the source text."""
    judgments: Sequence[Judgment]
    followers: Sequence[Judgment]
    """The differences in other groups that are wrong only for linking to these."""
    gain: float
    """In F1, if the run agreed with the key on these, and so on their followers."""

    @property
    def title(self) -> str:
        return " · ".join(filter(None, [self.cause, self.wording, listed(self.labels, 3)]))


class Confusion(NamedTuple):
    labels: Sequence[str]
    """Those with the most differences first."""
    cells: Mapping[tuple[str | None, str | None], Sequence[Judgment]]
    """By the key's label and the run's. None stands for a side that has nothing there."""


class _Likeness(NamedTuple):
    cause: str
    label: str = ""
    wording: str = ""


def find_patterns(run: ScoredRun, by: Grouping = "wording", progress: Progress = no_progress) -> list[Pattern]:
    """Every difference is in exactly one group."""
    differences: list[Judgment] = []
    roots: dict[Judgment, Sequence[Judgment]] = {}
    for done, unit in enumerate(run.units):
        progress("Grouping the differences", done, len(run.units))
        judgments = run.judgments(unit)
        differences += [judgment for judgment in judgments if judgment.differs]
        if inheritors := [judgment for judgment in judgments if judgment.cause == Cause.LINK]:
            dependencies = Dependencies(judgments)
            roots.update({judgment: dependencies.roots(judgment) for judgment in inheritors})

    groups = _by_wording(run, differences, progress) if by == "wording" else {}
    placed = {judgment for members in groups.values() for judgment in members}
    has_wordings = {likeness[:2] for likeness in groups}
    for judgment in differences:
        if judgment not in placed:
            cause, label = _cause(judgment, by), "" if by == "cause" else _label(run, judgment)
            rest = _Likeness(cause, label, "other words" if (cause, label) in has_wordings else "")
            groups.setdefault(rest, []).append(judgment)

    group_of = {judgment: likeness for likeness, members in groups.items() for judgment in members}
    followers = defaultdict(list)
    for judgment, own in roots.items():
        if len(homes := {group_of[root] for root in own}) == 1 and group_of[judgment] not in homes:
            followers[homes.pop()].append(judgment)
    patterns = [
        Pattern(
            likeness.cause,
            tuple(label for label, _ in Counter(_label(run, each) for each in members).most_common()),
            likeness.wording,
            members,
            followers[likeness],
            _gain(run, [*members, *followers[likeness]]),
        )
        for likeness, members in groups.items()
    ]
    return sorted(patterns, key=lambda pattern: (-round(pattern.gain, 12), -len(pattern.judgments), pattern.title))


def label_confusion(run: ScoredRun) -> Confusion:
    """A near miss whose labels agree is on the diagonal, with the hits."""
    cells = defaultdict(list)
    trouble: Counter[str] = Counter()
    for judgment in run.judgments():
        if judgment.differs or judgment.outcome is Outcome.TP:
            key, own = run.rules.notation.kinds(judgment)
            # Closure can credit a link that the other side only implies.
            pair = (key, own) if judgment.differs or None not in (key, own) else (key or own, key or own)
            cells[pair].append(judgment)
            for label in set(pair):
                if label is not None:
                    trouble[label] += pair[0] != pair[1]
    return Confusion(sorted(trouble, key=lambda label: (-trouble[label], label)), dict(cells))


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


def _cause(judgment: Judgment, by: Grouping) -> str:
    cause = str(judgment.cause or judgment.outcome)
    return judgment.reason or cause if by != "cause" and cause == Cause.PROPERTY else cause


def _label(run: ScoredRun, judgment: Judgment) -> str:
    return " → ".join(dict.fromkeys(filter(None, run.rules.notation.kinds(judgment))))


def _by_wording(run: ScoredRun, differences: Sequence[Judgment], progress: Progress) -> dict[_Likeness, list[Judgment]]:
    """A difference may be like others in several ways. It goes to the largest group, the most exact on a tie."""
    candidates: defaultdict[tuple[int, _Likeness], list[Judgment]] = defaultdict(list)
    for done, judgment in enumerate(differences):
        if not done % 1_000:
            progress("Grouping the differences", done, len(differences))
        for ranked in _likenesses(run, judgment):
            candidates[ranked].append(judgment)
    queue = [(-len(members), ranked) for ranked, members in candidates.items() if len(members) >= _FEWEST_ALIKE]
    heapq.heapify(queue)
    groups: dict[_Likeness, list[Judgment]] = {}
    placed: set[Judgment] = set()
    while queue:
        size, ranked = heapq.heappop(queue)
        members = candidates[ranked] = [judgment for judgment in candidates[ranked] if judgment not in placed]
        if len(members) == -size:
            groups[ranked[1]] = members
            placed.update(members)
        elif len(members) >= _FEWEST_ALIKE:
            heapq.heappush(queue, (-len(members), ranked))
    return groups


def _likenesses(run: ScoredRun, judgment: Judgment) -> Iterator[tuple[int, _Likeness]]:
    """Each with a rank, lower for the more exact."""
    cause, label, first = _cause(judgment, "wording"), _label(run, judgment), judgment.first
    text = run.text(first.document)
    if judgment.cause == Cause.BOUNDARY and judgment.key and judgment.run:
        for edge in _edges(judgment.key[0], judgment.run[0], text):
            yield 1, _Likeness(cause, "", edge)
    before, words, after = snippet(first, text, _LONGEST_WORDING)
    if not words or len(words) > _LONGEST_WORDING:
        return
    yield 0, _Likeness(cause, label, quoted(first, text).lower())
    if not first.spans:
        return
    number = before[len(before.rstrip(digits)) :] + words + after[: len(after) - len(after.lstrip(digits))]
    # One wrong cut in a number or a word tends to give several labels, so these groups take any.
    if words.isdigit() and number != words:
        yield 2, _Likeness(cause, "", f"inside a {len(number)}-digit number")
    elif any(_is_cased(pair) for pair in (before[-1:] + words[0], words[-1] + after[:1])):
        yield 2, _Likeness(cause, "", "part of a word")
    elif any(map(str.isdigit, words)):
        shape = re.sub(r"\d", "0", _LETTERS.sub("x", " ".join(words.split())))
        yield 2, _Likeness(cause, label, f"a {len(words)}-digit number" if words.isdigit() else f"shaped like {shape}")


def _is_cased(pair: str) -> bool:
    """Two letters of a script that has case, and so sets its words apart."""
    return len(pair) == 2 and all(letter.lower() != letter.upper() for letter in pair)


def _edges(key: Annotation, run: Annotation, text: str | None) -> Iterator[str]:
    """What the run takes in or leaves out."""
    if len(key.spans) != 1 or len(run.spans) != 1:
        return
    (ours,), (theirs,) = key.spans, run.spans
    for edge, one, other, sign in (("start", ours.start, theirs.start, -1), ("end", ours.end, theirs.end, 1)):
        low, high = sorted((one, other))
        if 0 < high - low <= _LONGEST_WORDING:
            words = " ".join(text[max(low, 0) : high].lower().split()) if text else ""
            wordless = "blank space" if text and high <= len(text) else counted(high - low, "character")
            what = f"“{words}”" if words else wordless
            yield f"{'takes in' if (other - one) * sign > 0 else 'leaves out'} {what} at the {edge}"
