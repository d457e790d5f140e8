"""Which label is taken for which. A relation goes by its type."""

from __future__ import annotations

from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from offkey.analysis.index import Shape, shapes_in
from offkey.files.sheets import Heading, Sheet
from offkey.model import Judgment, Outcome, Progress, ScoredRun, no_progress
from offkey.model.rows import Rows, addresses
from offkey.model.wording import amount

NOTHING_THERE = "(nothing)"


class Confusion(NamedTuple):
    labels: Sequence[str]
    """Those with the most differences first."""
    cells: Mapping[tuple[str | None, str | None], Sequence[Judgment]]
    """By the key's label and the run's. None stands for a side that has nothing there."""

    def labels_of(self, side: int) -> list[str | None]:
        """Those that the key (0) or the run (1) has, and None last."""
        used = {pair[side] for pair in self.cells}
        return [label for label in (*self.labels, None) if label in used]


def label_confusion(run: ScoredRun, progress: Progress = no_progress) -> Confusion:
    """A near miss whose labels agree is on the diagonal, with the hits."""
    found: defaultdict[tuple[str | None, str | None], array[int]] = defaultdict(addresses)

    @cache
    def cell_of(shape: Shape) -> array[int] | None:
        # Closure can credit a link that the other side only implies, or writes the other way round.
        is_hit = shape.outcome is Outcome.TP
        return found[(shape.kind, shape.kind) if is_hit else shape.kinds] if is_hit or shape.differs else None

    for address, shape in shapes_in(run, progress):
        if (cell := cell_of(shape)) is not None:
            cell.append(address)
    cells = {pair: Rows(run, own) for pair, own in found.items()}
    trouble: Counter[str] = Counter()
    for pair, judgments in cells.items():
        trouble.update({label: len(judgments) if pair[0] != pair[1] else 0 for label in pair if label is not None})
    return Confusion(sorted(trouble, key=lambda label: (-trouble[label], label)), cells)


def confusion_sheet(confusion: Confusion) -> Sheet[str | None]:
    def column(run: str | None) -> Heading[str | None]:
        return Heading(run or NOTHING_THERE, lambda key: len(confusion.cells.get((key, run), ())), amount)

    names: Heading[str | None] = Heading("Key ↓ Run →", lambda key: key or NOTHING_THERE)
    caption = "The key's labels run down, and the run's across. The diagonal holds hits, and near misses of one label."
    return Sheet("Confusion matrix", [names, *map(column, confusion.labels_of(1))], confusion.labels_of(0), caption)
