"""Figures of where a score is lost: by label, by document, by pattern, and in a breakdown."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from offkey.analysis.breakdowns import Breakdown, counts_by_kind
from offkey.analysis.patterns import Pattern
from offkey.analysis.runs.ranking import CONFIDENCE
from offkey.model import Counts, Row, ScoredRun
from offkey.model.measure import precision_recall, score_text, score_title
from offkey.model.wording import amount, capitalised, plural
from offkey.report.figures.paper import FILLS, GREY, INK, Drawing, beside_rows, legend_below, named_rows
from offkey.report.figures.runs import draw_intervals, look_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

USUAL_DOCUMENTS, USUAL_PATTERNS = 20, 10

_BARS: dict[str, dict[str, Any]] = {
    "fn": {"color": FILLS["fn"]},
    "fp": {"color": FILLS["fp"], "hatch": "/////"},
    "tp": {"color": FILLS["tp"]},
}


def labels_figure(runs: Sequence[ScoredRun], top: int | None = None, units: Sequence[str] | None = None) -> Drawing:
    rows = [
        {kind: Row(kind, counts, precision_recall(counts)) for kind, counts in counts_by_kind(run, units).items()}
        for run in runs
    ]
    return _scores_figure(runs, rows, runs[0].rules.label_noun, "f1", top)


def documents_figure(runs: Sequence[ScoredRun], top: int | None = None) -> Drawing:
    rows = [{run.rules.unit_title(unit): run.headline_of([unit]) for unit in run.units} for run in runs]
    return _scores_figure(runs, rows, runs[0].rules.unit_noun, runs[0].measure.lead, top or USUAL_DOCUMENTS)


def patterns_figure(patterns: Sequence[Pattern], top: int | None = None) -> Drawing:
    first = patterns[: top or USUAL_PATTERNS]

    def draw(figure: Figure) -> None:
        title = _of_all("Pattern", len(first), len(patterns), "costliest")
        axes, middles = named_rows(figure, [each.title for each in first], title, share=0.55)
        axes.barh(middles, [each.gain for each in first], 0.8, color=GREY)
        axes.set_xlabel("F1 gain if mended")
        axes.locator_params(axis="x", nbins=3)
        beside_rows(axes, middles, [f"{len(each.judgments):,}" for each in first], "n")

    return Drawing("Error patterns", draw)


def breakdown_figure(breakdown: Breakdown) -> Drawing:
    lead, shares = breakdown.lead, breakdown.shares

    def draw(figure: Figure) -> None:
        title = capitalised(breakdown.title)
        axes, middles = named_rows(figure, [each.name for each in shares], title, least=1.2)
        draw_intervals(axes, middles, [(each.row.scores[lead], each.intervals.get(lead)) for each in shares])
        axes.set_xlabel(f"{score_title(lead)}, with its {CONFIDENCE:.0%} interval")
        beside_rows(axes, middles, [amount(each.row.counts.key) for each in shares], "Key")

    return Drawing(f"Scores by {breakdown.title}", draw, breakdown.method)


def _scores_figure(
    runs: Sequence[ScoredRun], rows: Sequence[Mapping[str, Row]], noun: str, lead: str, top: int | None
) -> Drawing:
    """One run's counts as bars, or several runs' scores as marks."""
    every = {name for own in rows for name in own}
    names = sorted(every, key=lambda name: (-sum(_errors(own[name].counts) for own in rows if name in own), name))[:top]
    title = _of_all(noun.capitalize(), len(names), len(every), "worst")

    def draw_counts(figure: Figure) -> None:
        axes, middles = named_rows(figure, names, title)
        lefts, bars = [0.0] * len(names), []
        for outcome, look in _BARS.items():
            widths = [max(getattr(rows[0][name].counts, outcome), 0) for name in names]
            bars.append(axes.barh(middles, widths, 0.85, lefts, edgecolor=INK, linewidth=0.3, **look))
            lefts = [left + width for left, width in zip(lefts, widths, strict=True)]
        axes.set_xlim(0, max([1, *lefts]) * 1.02)
        axes.locator_params(axis="x", nbins=4, integer=True)
        axes.set_xlabel("Count")
        beside_rows(
            axes, middles, [score_text(lead, rows[0][name].shown(lead), 2) for name in names], score_title(lead)
        )
        if names:
            legend_below(figure, bars, ["Missed (FN)", "Wrong (FP)", "Right (TP)"])

    def draw_scores(figure: Figure) -> None:
        axes, middles = named_rows(figure, names, title, least=max(0.3 * len(runs), 1), beyond=0.45)
        marks = []
        for index, own in enumerate(rows):
            drop = 0.3 * (index - (len(runs) - 1) / 2)
            scores = [own[name].shown(lead) if name in own else None for name in names]
            points = [(score, y + drop) for score, y in zip(scores, middles, strict=True) if score is not None]
            look = look_of(index, linestyle="none", clip_on=False)
            marks += axes.plot([x for x, _ in points], [y for _, y in points], **look)
        axes.grid(axis="y", linestyle=":")
        axes.set_xlabel(score_title(lead))
        legend_below(figure, marks, [run.name for run in runs])

    return Drawing(
        f"Scores by {noun}",
        draw_scores if runs[1:] else draw_counts,
        f"The {plural(noun)} with the most errors come first.",
    )


def _errors(counts: Counts) -> float:
    return counts.fp + counts.fn


def _of_all(title: str, shown: int, of: int, which: str) -> str:
    return title if shown == of else f"{title} (the {shown:,} {which} of {of:,})"
