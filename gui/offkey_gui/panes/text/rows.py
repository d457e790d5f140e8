"""A line of text with the lanes under it, as tall as its fullest column needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF

from offkey.model import Span
from offkey_gui.panes.text.lines import Line, Lines
from offkey_gui.panes.text.marks import Column, Mark, touches
from offkey_gui.panes.text.scene import Arc, Scene, arcs_of
from offkey_gui.theme import GLYPHS

MOST_LANES = 7
_MOST_MARKS = 80
_MOST_ARCS = 12
_CACHED_ROWS = 600


@dataclass(slots=True)
class Placed:
    """A mark, or those of its spans that have one role, on one line."""

    mark: Mark
    stretches: list[tuple[float, float]]
    support: str
    """How to draw spans in a supporting role: box or wash. Empty for the others."""
    is_selected: bool
    is_related: bool
    lane: int | None = None
    label: str = ""
    label_left: float = 0
    label_width: float = 0


class Cell(NamedTuple):
    placed: list[Placed]
    lanes: int
    crowded_out: int


class Row(NamedTuple):
    line: Line
    cells: list[Cell]
    headroom: float
    height: float


class Rows:
    def __init__(self, lines: Lines, scene: Scene, label_font: QFont, width: float) -> None:
        self.lines = lines
        self.scene = scene
        self.width = width
        self.label_font = label_font
        self._metrics = QFontMetricsF(label_font)
        self.lane_height = round(self._metrics.height()) + 5
        self.arcs = [self._arcs(column) for column in scene.columns]
        """For each column, the links of the selected annotations."""
        self._rows: dict[int, Row] = {}
        self._labels: dict[str, tuple[str, float]] = {}

    def at(self, offset: int) -> Row:
        return self._rows.get(offset) or self._row(self.lines.at(offset))

    def after(self, row: Row) -> Row | None:
        return self.at(row.line.end) if row.line.end < len(self.lines.text) else None

    def before(self, row: Row) -> Row | None:
        return self.at(row.line.start - 1) if row.line.start else None

    def _arcs(self, column: Column) -> list[tuple[Mark, Arc]]:
        selected = self.scene.selected
        firsts = (*selected.key[:1], *selected.run[:1]) if selected else ()
        starts = {span.start for annotation in firsts for span in annotation.anchors[:1]}
        near = {id(mark): mark for start in starts for mark, _ in column.between(start, start + 1)}
        marks = [mark for mark in near.values() if mark.judgment is selected]
        return [(mark, arc) for mark in marks for arc in arcs_of(mark.annotation)][:_MOST_ARCS]

    def _row(self, line: Line) -> Row:
        if line.start not in self._rows:
            if len(self._rows) > _CACHED_ROWS:
                self._rows.clear()
            cells = [self._cell(line, column) for column in self.scene.columns]
            levels = max((self._arc_levels(line, arcs) for arcs in self.arcs), default=0)
            headroom = levels * self.lane_height + (4 if levels else 0)
            lanes = max((cell.lanes + bool(cell.crowded_out) for cell in cells), default=0)
            # Blank lines are many in some corpora, and half the height shows them well enough.
            text_height = line.height if line.visible_end > line.start or lanes else line.height / 2
            self._rows[line.start] = Row(
                line, cells, headroom, round(headroom + text_height + 5 + lanes * self.lane_height)
            )
        return self._rows[line.start]

    @staticmethod
    def _arc_levels(line: Line, arcs: Sequence[tuple[Mark, Arc]]) -> int:
        ends = ((arc.source, arc.target) for _, arc in arcs)
        return sum(any(line.start <= span.start < line.end for span in pair) for pair in ends)

    def _cell(self, line: Line, column: Column) -> Cell:
        scene = self.scene
        found = column.between(line.start, line.end + (line.end == len(self.lines.text)))
        crowded_out = max(len(found) - _MOST_MARKS, 0)
        if crowded_out:
            found.sort(key=lambda each: (each[0].judgment is not scene.selected, not scene.is_listed(each[0].judgment)))
        placed, in_lanes, drawn = [], [], set()
        for mark, spans in found[:_MOST_MARKS]:
            is_selected = mark.judgment is scene.selected
            is_related = mark.annotation in scene.related
            has_lane = is_selected or is_related or scene.is_listed(mark.judgment)
            # A relation has no words of its own to tint.
            for role in dict.fromkeys(span.role for span in spans) if has_lane or mark.annotation.spans else ():
                own = [span for span in spans if span.role == role]
                support = scene.supporting_roles.get(role, "")
                if support and not is_selected:
                    continue
                if role:
                    # The annotations of one judgment often cite the same words in the same role.
                    likeness = mark.judgment, mark.outcome, scene.span_label(mark.annotation, own[0]), *own
                    if likeness in drawn:
                        continue
                    drawn.add(likeness)
                stretches = sorted(each for span in own for each in line.stretches(span.start, span.end))
                placed.append(Placed(mark, stretches, support, is_selected, is_related))
                if has_lane:
                    self._label(placed[-1], own[0], line)
                    in_lanes.append(placed[-1])
        lanes = _assign_lanes(in_lanes)
        return Cell(placed, lanes, crowded_out + sum(each.lane is None for each in in_lanes))

    def _label(self, placed: Placed, span: Span, line: Line) -> None:
        mark = placed.mark
        first = next(each for each in mark.spans if each.role == span.role)
        continues = "… " if not touches(first, line.start, line.end + 1) or first.start < line.start else ""
        text = f"{GLYPHS[mark.outcome]} {continues}{self.scene.span_label(mark.annotation, span)}"
        if text not in self._labels:
            shown = self._metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, self.width - 8)
            self._labels[text] = shown, self._metrics.horizontalAdvance(shown) + 6
        placed.label, placed.label_width = self._labels[text]
        placed.label_left = max(min(placed.stretches[0][0], self.width - placed.label_width), 0)


def _assign_lanes(placed: list[Placed]) -> int:
    """Each goes in the first lane with room for its line and its label. Returns how many lanes are used."""
    lanes: list[list[tuple[float, float]]] = []
    for each in sorted(placed, key=lambda each: (each.support, each.stretches[0][0], -each.stretches[-1][1])):
        left = min(each.stretches[0][0], each.label_left)
        right = max(each.stretches[-1][1], each.label_left + each.label_width) + 2
        for index, taken in enumerate([*lanes, []]):
            if all(right <= start or end <= left for start, end in taken):
                if index < len(lanes):
                    taken.append((left, right))
                elif index < MOST_LANES or each.is_selected:
                    lanes.append([(left, right)])
                else:
                    break
                each.lane = index
                break
    return len(lanes)
