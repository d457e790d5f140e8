"""Rows of the timeline as a figure."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from offkey.analysis.timeline.rows import Row
from offkey.analysis.timeline.ticks import ticks
from offkey.model.timeline import Interval
from offkey.report.figures.paper import FILLS, INK, RULE, Drawing, legend_below, named_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def timeline_figure(rows: Sequence[Row], names: Sequence[str], first: float, last: float) -> Drawing:
    def across(when: float) -> float:
        return min(max((when - first) / (last - first), 0), 1)

    def bars(intervals: Sequence[Interval]) -> list[tuple[float, float]]:
        """However short, a bar can be seen."""
        shown = (sorted(each) for each in intervals if min(each) <= last and first <= max(each))
        return [(across(start), max(across(end) - across(start), 0.006)) for start, end in shown]

    def draw(figure: Figure) -> None:
        from matplotlib.patches import Patch

        axes, middles = named_rows(figure, names, "Expression", least=1.6, share=0.3)
        key = Patch(facecolor=FILLS["fn"], edgecolor=INK, linewidth=0.3)
        run = Patch(facecolor=FILLS["fp"], edgecolor=INK, linewidth=0.3, hatch="/////")
        written = Patch(facecolor=RULE, linewidth=0)
        for row, middle in zip(rows, middles, strict=True):
            times = [row.document_time] if row.document_time else []
            for intervals, top, height, look in (
                (times, -0.9, 1.8, written),
                (row.key, -0.65, 0.6, key),
                (row.run, 0.05, 0.6, run),
            ):
                axes.broken_barh(
                    bars(intervals),
                    (middle + top, height),
                    facecolor=look.get_facecolor(),
                    edgecolor=INK,
                    linewidth=look.get_linewidth(),
                    hatch=look.get_hatch(),
                )
            for intervals, drop in ((row.key, -0.35), (row.run, 0.35)):
                ends = [end for interval in intervals for end in interval]
                for edge, mark, goes_on in (
                    (0, "<", min(ends, default=first) < first),
                    (1, ">", max(ends, default=last) > last),
                ):
                    if goes_on:
                        axes.plot([edge], [middle + drop], marker=mark, markersize=3, color=INK, clip_on=False)
        marks = ticks(first, last, int(figure.get_figwidth() * 1.1))
        axes.set_xticks([across(when) for when, _ in marks], [text for _, text in marks])
        axes.set(xlim=(0, 1), xlabel="Time")
        legend_below(figure, [key, run, written], ["Key", "Run", "Document time"])

    return Drawing("Timeline", draw)
