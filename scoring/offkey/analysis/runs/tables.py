"""The tables of a comparison, shared by the command line, the window and the report."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from math import isnan
from typing import TYPE_CHECKING, Any, NamedTuple

from offkey.analysis.runs.changes import TITLES
from offkey.analysis.runs.comparison import Comparison
from offkey.analysis.runs.key_errors import KeyErrors, Suspect
from offkey.analysis.runs.ranking import CONFIDENCE, Pair, Ranking, Standing
from offkey.files.sheets import Heading, Item, Sheet
from offkey.model import Annotation, Judgment, Measure, Row, ScoredRun
from offkey.model.measure import score_text, score_title
from offkey.model.statement import Speaker
from offkey.model.wording import amount, listed

if TYPE_CHECKING:
    from offkey.analysis.runs.curves import Curve

_fraction = "{:.3f}".format


def p_text(p: float) -> str:
    return f"{p:.4f}" if p >= 0.0001 else "< 0.0001"


def threshold_text(threshold: float) -> str:
    """Every digit, since a rounded one may keep other predictions."""
    return repr(threshold).removesuffix(".0")


def count_headings(row_of: Callable[[Item], Row], items: Iterable[Item]) -> list[Heading[Item]]:
    def count(name: str) -> Heading[Item]:
        return Heading(
            name.upper(), lambda each: getattr(row_of(each).counts, name) if row_of(each).has_hits else None, amount
        )

    headings = list(map(count, ("tp", "fp", "fn")))
    if any("TN" in row_of(each).counts.extra for each in items):
        headings.append(Heading("TN", lambda each: row_of(each).counts.extra.get("TN", 0), amount))
    return headings


def score_heading(row_of: Callable[[Item], Row], name: str, measure: Measure) -> Heading[Item]:
    return Heading(score_title(name), lambda each: row_of(each).shown(name), _figure(name, measure))


def _known(interval: tuple[float, float]) -> tuple[float, float] | None:
    return None if any(map(isnan, interval)) else interval


def _figure(name: str, measure: Measure) -> Callable[[float], str]:
    return partial(score_text, name, places=measure.places)


def ranking_sheet(ranking: Ranking) -> Sheet[Standing]:
    def headline(standing: Standing) -> Row:
        return standing.run.headline

    def interval(name: str) -> Heading[Standing]:
        title = f"{score_title(name)} {CONFIDENCE:.0%}"
        return Heading(title, lambda each: _known(each.intervals[name]), _figure(name, measure), is_interval=True)

    standings, measure = ranking.standings, ranking.standings[0].run.measure
    names = list(standings[0].intervals)
    name: Heading[Standing] = Heading(
        "Run", lambda each: each.run.name + (" (incomplete)" if each.run.incomplete else "")
    )
    placed: list[Heading[Standing]] = [
        Heading("Rank", lambda each: each.rank, str),
        name,
        Heading("Group", lambda each: " ".join(each.groups)),
    ]
    headings = [
        *(placed if ranking.pairs else [name]),
        *count_headings(headline, standings),
        *(score_heading(headline, each, measure) for each in names),
        *map(interval, dict.fromkeys([ranking.statistic, *names])),
    ]
    ours = [each.run.name for each in standings if not each.run.scorer]
    official = next((each.run.full_standing for each in standings if each.run.scorer), "")
    standing = f"{official}; our reading for {listed(ours)}" if official and ours else official or "our reading"
    caption = f"{measure.title} ({standing}). {ranking.method}"
    return Sheet("Ranking" if ranking.pairs else "Score", headings, standings, caption)


def pairs_sheet(comparison: Comparison) -> Sheet[Pair]:
    def change(name: str) -> Heading[Pair]:
        return Heading(TITLES[name], lambda pair: getattr(comparison.changes(pair), name).amount, amount)

    statistic = comparison.ranking.statistic
    headings: list[Heading[Pair]] = [
        Heading("From", lambda pair: pair.a.name),
        Heading("To", lambda pair: pair.b.name),
        *map(change, TITLES),
        Heading(
            f"{score_title(statistic)} change",
            lambda pair: pair.b.headline.scores[statistic] - pair.a.headline.scores[statistic],
            lambda change: ("−" if change < 0 else "+") + _figure(statistic, comparison.runs[0].measure)(abs(change)),
        ),
        Heading("p", lambda pair: pair.p, p_text),
        Heading("Corrected p", lambda pair: pair.corrected, p_text),
    ]
    caption = (
        "Fixed: the key's items that the second run finds and the first misses. Broken: the reverse. "
        "FP gone and FP new: false positives of only the first run, and of only the second."
    )
    return Sheet("Fixed and broken", headings, comparison.ranking.pairs, caption)


class Changed(NamedTuple):
    run: ScoredRun
    """The later one."""
    kind: str
    shown_by: ScoredRun
    judgment: Judgment


def changes_sheet(comparison: Comparison) -> Sheet[Changed]:
    first = comparison.runs[0]
    items = [
        Changed(pair.b, kind, change.run, judgment)
        for pair in comparison.ranking.pairs
        if pair.a is first
        for kind in ("broken", "fp_new", "fixed", "fp_gone")
        for change in [getattr(comparison.changes(pair), kind)]
        for judgment in change.judgments
    ]
    headings: list[Heading[Changed]] = [
        Heading("Run", lambda each: each.run.name),
        Heading("Change", lambda each: TITLES[each.kind]),
        Heading(first.rules.unit_noun.capitalize(), lambda each: each.judgment.unit),
        Heading("Offsets", lambda each: each.judgment.first.offsets),
        Heading("Judgment", lambda each: str(Speaker(each.shown_by).judgment(each.judgment))),
    ]
    return Sheet("Changes", headings, items, f"What each later run broke and fixed, against {first.name}.")


def curves_sheet(curves: Sequence["Curve"]) -> Sheet["Curve"]:
    from offkey.analysis.runs.curves import CUT_OFFS

    def at_best(name: str) -> Heading["Curve"]:
        return Heading(score_title(name), lambda curve: curve.point(curve.best).row.scores[name], _fraction)

    def precision_at(k: int) -> Heading["Curve"]:
        return Heading(f"P@{k}", lambda curve: curve.precision_at(k), _fraction)

    headings: list[Heading[Curve]] = [
        Heading("Run", lambda curve: curve.run.name),
        Heading("Best threshold", lambda curve: curve.cut(curve.best), threshold_text),
        *map(at_best, ("precision", "recall", "f1")),
        *(precision_at(k) for k in CUT_OFFS if any(curve.precision_at(k) is not None for curve in curves)),
    ]
    is_strict = any(curve.run.rules.drops_equal_confidence for curve in curves)
    caption = (
        f"A prediction is kept if its confidence is {'above' if is_strict else 'at least'} the threshold. "
        "The best threshold is chosen on this key, "
        "so its scores are optimistic. P@k is precision among the k most confident predictions."
    )
    return Sheet("Thresholds", headings, curves, caption)


def key_errors_sheet(errors: KeyErrors, with_text: bool = True) -> Sheet[Suspect]:
    run = errors.majority
    headings: list[Heading[Suspect]] = [
        Heading("Runs", lambda each: each.votes, lambda votes: f"{votes} of {errors.runs}"),
        Heading(run.rules.unit_noun.capitalize(), lambda each: each.judgment.unit),
        *(_of_suspect(heading) for heading in sides_headings(run, "The runs have", with_text)),
    ]
    caption = (
        "More than half of the runs differ from the key in the same way. Items that they only miss come last, "
        "since those are often just hard."
    )
    return Sheet("Likely key errors", headings, errors.suspects, caption)


def sides_headings(run: ScoredRun, run_title: str, with_text: bool) -> list[Heading[Judgment]]:
    return [
        Heading("The key has", lambda judgment: _described(run, judgment.key, with_text)),
        Heading(run_title, lambda judgment: _described(run, judgment.run, with_text)),
        Heading("Difference", lambda each: (each.reason if with_text else each.reason_without_values) or each.outcome),
    ]


def _of_suspect(heading: Heading[Judgment]) -> Heading[Suspect]:
    return Heading(heading.title, lambda suspect: heading.value(suspect.judgment))


def _described(run: ScoredRun, annotations: Sequence[Annotation], with_text: bool) -> str:
    if not annotations:
        return "nothing"
    stated, offsets = Speaker(run, with_text).line(annotations), annotations[0].offsets
    return f"{stated} {offsets}".rstrip() if with_text else stated


SHEETS: dict[str, Callable[[Comparison], Sheet[Any]]] = {
    "ranking": lambda comparison: ranking_sheet(comparison.ranking),
    "pairs": pairs_sheet,
    "changes": changes_sheet,
    "thresholds": lambda comparison: curves_sheet(list(comparison.curves.values())),
    "key-errors": lambda comparison: key_errors_sheet(comparison.key_errors),
}
