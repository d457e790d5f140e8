"""The confusion matrix as a figure."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from offkey.analysis.confusion import NOTHING_THERE, Confusion
from offkey.model import Code, OffkeyError
from offkey.report.figures.paper import INK, RULE, SIZE, SMALL, Drawing, width_of, wrapped

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_LABELS = 100

_OTHERS = "(others)"
_LONGEST_NAME = 1.6
_MARGIN = 0.32
"""For the axis's title."""


def confusion_figure(confusion: Confusion, noun: str, top: int | None = None) -> Drawing:
    """The labels after the first `top` are joined into one."""
    kept = confusion.labels[:top]
    if len(kept) > MOST_LABELS:
        message = f"A matrix holds at most {MOST_LABELS} labels, and this has {len(kept):,}. Take the first with --top."
        raise OffkeyError(message, code=Code.LIMIT)
    names = dict.fromkeys(confusion.labels, _OTHERS) | {label: label for label in kept}
    counts: Counter[tuple[str, str]] = Counter()
    for (key, run), judgments in confusion.cells.items():
        counts[names[key] if key is not None else NOTHING_THERE, names[run] if run is not None else NOTHING_THERE] += (
            len(judgments)
        )
    used = [{pair[side] for pair in counts} for side in (0, 1)]
    down, across = ([name for name in (*kept, _OTHERS, NOTHING_THERE) if name in own] for own in used)

    def draw(figure: Figure) -> None:
        from matplotlib.patches import Rectangle

        size = SIZE if len(across) <= 8 else SMALL
        left, above = ([wrapped(name, _LONGEST_NAME, size) for name in side] for side in (down, across))
        reach = [max((width_of(line, size) for lines in side for line in lines), default=0) for side in (left, above)]
        lines_high, lines_wide = (max(map(len, side), default=1) * 1.35 * size / 72 for side in (left, above))
        least = max(width_of(str(max(counts.values(), default=0)), SMALL) + 0.025, lines_wide)
        width = min(max((figure.get_figwidth() - reach[0] - _MARGIN) / max(len(across), 1), least), 0.7)
        figure.set_size_inches(
            max(figure.get_figwidth(), reach[0] + _MARGIN + width * len(across)),
            reach[1] + _MARGIN + max(max(lines_high, min(width * 0.7, 0.25)) * len(down), 0.8),
        )
        axes = figure.subplots()
        worst = max((count for (key, run), count in counts.items() if key != run), default=1)
        for (key, run), count in counts.items():
            x, y, darkness = across.index(run), down.index(key), 0.1 + 0.7 * (count / worst) ** 0.5
            is_error = key != run
            fill, edge = (str(1 - darkness), "none") if is_error else ("white", INK)
            axes.add_patch(
                Rectangle(
                    (x - 0.5, y - 0.5), 1, 1, facecolor=fill, edgecolor=edge, linewidth=0.6, zorder=2 - is_error / 2
                )
            )
            ink = "white" if is_error and darkness > 0.5 else INK
            axes.text(x, y, str(count), ha="center", va="center_baseline", size=SMALL, color=ink, in_layout=False)
        axes.set_xticks(range(len(across)), ["\n".join(lines) for lines in above], rotation=90, size=size)
        axes.set_yticks(range(len(down)), ["\n".join(lines) for lines in left], size=size)
        axes.set(xlim=(-0.5, max(len(across), 1) - 0.5), ylim=(max(len(down), 1) - 0.5, -0.5))
        axes.set(xlabel=f"The run's {noun}", ylabel=f"The key's {noun}")
        axes.hlines([y + 0.5 for y in range(len(down))], -0.5, len(across), RULE, linewidth=0.3, zorder=0)
        axes.vlines([x + 0.5 for x in range(len(across))], -0.5, len(down), RULE, linewidth=0.3, zorder=0)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(True)

    return Drawing("Confusion matrix", draw, "Outlined cells agree in their label. The darker a cell, the more errors.")
