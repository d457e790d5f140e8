"""Runs in order of merit, and which of their differences are more than chance."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations
from math import isnan
from typing import NamedTuple, TypeVar

from offkey.model import Code, OffkeyError, Problem, Progress, ScoredRun, no_progress
from offkey.model.measure import score_title
from offkey.model.wording import counted, listed, plural

Name = TypeVar("Name", bound=Hashable)

CONFIDENCE = 0.95


class Test(NamedTuple):
    """How runs are tested against each other."""

    statistic: str | None = None
    """The score to rank and test by, if not the measure's leading one."""
    alpha: float = 0.05
    shuffles: int = 9_999


DEFAULT_TEST = Test()


class Standing(NamedTuple):
    run: ScoredRun
    rank: int
    """Equal scores share a rank."""
    intervals: Mapping[str, tuple[float, float]]
    groups: tuple[str, ...]
    """Two runs differ significantly exactly when they share no letter."""


class Pair(NamedTuple):
    a: ScoredRun
    b: ScoredRun
    p: float
    corrected: float
    differs: bool


class Ranking(NamedTuple):
    standings: Sequence[Standing]
    """Best first."""
    pairs: Sequence[Pair]
    """In the order that the runs were given."""
    statistic: str
    method: str
    """How the intervals and groups were made, in words fit for a caption."""
    signature: str
    problems: Sequence[Problem]


def rank(runs: Sequence[ScoredRun], test: Test = DEFAULT_TEST, progress: Progress = no_progress) -> Ranking:
    from offkey.analysis.runs import resampling

    units = list(dict.fromkeys(unit for run in runs for unit in run.units))
    noun = runs[0].rules.unit_noun
    if not units:
        raise OffkeyError(f"There are no {plural(noun)} to compare the runs on.")
    by_run, number_of = [], {unit: number for number, unit in enumerate(units)}
    for done, run in enumerate(runs):
        progress("Scoring the runs", done, len(runs))
        by_run.append({number_of[unit]: run.counts(unit) for unit in run.units})
    statistic = _statistic_named(test.statistic, runs[0])
    table = resampling.CountTable(by_run, len(units), runs[0].measure.score)
    names = list(dict.fromkeys(["precision", "recall", "f1", statistic]))
    intervals = resampling.intervals(table, names, CONFIDENCE, progress)
    raw = resampling.p_values(table, statistic, test.shuffles, progress) if len(runs) > 1 else {}
    pairs = [Pair(runs[a], runs[b], raw[a, b], p, p <= test.alpha) for (a, b), p in holm(raw).items()]

    sign = -1 if is_higher_better(runs[0], statistic) else 1
    merit = {run: float("inf") if isnan(score := run.headline.scores[statistic]) else sign * score for run in runs}
    order = sorted(runs, key=merit.__getitem__)
    letters = group_letters(order, {frozenset((pair.a, pair.b)) for pair in pairs if pair.differs})
    standings = [
        Standing(run, 1 + sum(merit[each] < merit[run] for each in runs), intervals[runs.index(run)], letters[run])
        for run in order
    ]

    is_exact = len(units) <= resampling.EXACT_UP_TO
    shuffles = f"all {2 ** len(units):,} possible shuffles" if is_exact else f"{test.shuffles:,} shuffles"
    method = (
        f"Intervals are {CONFIDENCE:.0%} percentile bootstrap, from {resampling.RESAMPLES:,} resamples of "
        f"{counted(len(units), noun)}."
    )
    if pairs:
        correction = f", with Holm's correction for {len(pairs):,} pairs" if len(pairs) > 1 else ""
        method += (
            f" Runs that share a letter do not differ in {score_title(statistic)} at p ≤ {test.alpha:g}, by paired "
            f"randomisation over {plural(noun)} ({shuffles}){correction}."
        )
    signature = (
        f"statistic:{statistic}|shuffles:{'all' if is_exact else test.shuffles}|correction:holm|alpha:{test.alpha:g}"
        f"|resamples:{resampling.RESAMPLES}|seed:{resampling.SEED}"
    )
    problems = _unequal_coverage(runs)
    if resampling.smallest_p(len(units), test.shuffles) * len(pairs) > test.alpha:
        lack = f"only {counted(len(units), noun)}" if is_exact else f"only {shuffles}"
        advice = "Compare on more of them" if is_exact else "Give more with --shuffles"
        if len(pairs) > 1:
            advice += ", or compare fewer runs"
        message = (
            f"With {lack} and {counted(len(pairs), 'pair')} of runs, no difference can reach p ≤ {test.alpha:g}, "
            f"however large. {advice}."
        )
        problems.append(Code.TOO_FEW_DOCUMENTS.problem(message))
    return Ranking(standings, pairs, statistic, method, signature, problems)


def statistics_of(run: ScoredRun) -> list[str]:
    """The scores that follow from counts, and so can be resampled."""
    return list(dict.fromkeys([run.measure.lead, *run.measure.score(run.headline.counts)]))


def is_higher_better(run: ScoredRun, statistic: str) -> bool:
    """A measure declares this only for its leading score. Besides P, R and F, campaigns report errors and costs."""
    if statistic == run.measure.lead:
        return run.measure.higher_is_better
    return statistic in ("precision", "recall", "f1") or statistic.startswith(("f_", "f2", "f0", "accuracy"))


def holm(p_values: Mapping[Name, float]) -> dict[Name, float]:
    """Corrected so that the chance of any false finding among them all stays within the level."""
    corrected, highest = dict(p_values), 0.0
    for done, name in enumerate(sorted(p_values, key=p_values.__getitem__)):
        highest = corrected[name] = max(highest, min((len(p_values) - done) * p_values[name], 1.0))
    return corrected


def group_letters(order: Sequence[Name], differing: set[frozenset[Name]]) -> dict[Name, tuple[str, ...]]:
    """Groups within which no pair differs, enough of them that every pair which does not differ shares one."""
    groups: list[set[Name]] = []
    for seed in (*combinations(order, 2), *combinations(order, 1)):
        if frozenset(seed) not in differing and not any(group.issuperset(seed) for group in groups):
            group = set(seed)
            for other in order:
                if all(frozenset((other, member)) not in differing for member in group):
                    group.add(other)
            groups.append(group)
    groups.sort(key=lambda group: [name not in group for name in order])
    return {name: tuple(_letter(index) for index, group in enumerate(groups) if name in group) for name in order}


def _letter(index: int) -> str:
    return chr(ord("a") + index % 26) + (str(index // 26 + 1) if index >= 26 else "")


def _statistic_named(given: str | None, run: ScoredRun) -> str:
    names = statistics_of(run)
    if given is None:
        return names[0]
    known = {"f": "f1"} | {spelling.casefold(): name for name in names for spelling in (score_title(name), name)}
    if given.casefold() not in known:
        raise OffkeyError(f"--statistic takes one of {', '.join(names)} for this measure, not “{given}”.")
    return known[given.casefold()]


def _unequal_coverage(runs: Sequence[ScoredRun]) -> list[Problem]:
    in_key = {unit for run in runs for unit in run.units if unit in run.key.units}
    partial = [run.name for run in runs if not in_key.issubset(run.units)]
    nouns = plural(runs[0].rules.unit_noun)
    message = (
        f"The runs are not scored on the same {nouns}, so their scores cannot be compared fairly. Scored on fewer: "
        f"{listed(partial)}. Name the {nouns} with --documents."
    )
    return [Code.UNEQUAL_COVERAGE.problem(message)] if partial else []
