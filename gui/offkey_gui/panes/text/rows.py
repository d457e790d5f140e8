"""A line of text with the lanes under it, as tall as its fullest column needs."""

from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF

from offkey.model import Outcome, Span
from offkey_gui.panes.text.arrows import NOTHING_ABOVE, Above, Router
from offkey_gui.panes.text.lines import Line, Lines
from offkey_gui.panes.text.marks import Column, Mark, touches
from offkey_gui.panes.text.scene import Scene
from offkey_gui.theme import GLYPHS

MOST_LANES = 7
_MOST_MARKS = 80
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
    above: Above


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
        self.level_height = round(self._metrics.height()) + 1
        self._router = Router(scene, lines.text, self._metrics, width)
        self._rows: dict[int, Row] = {}
        self._labels: dict[str, tuple[str, float]] = {}

    def at(self, offset: int) -> Row:
        return self._rows.get(offset) or self._row(self.lines.at(offset))

    def after(self, row: Row) -> Row | None:
        return self.at(row.line.end) if row.line.end < len(self.lines.text) else None

    def before(self, row: Row) -> Row | None:
        return self.at(row.line.start - 1) if row.line.start else None

    def _row(self, line: Line) -> Row:
        if line.start not in self._rows:
            if len(self._rows) > _CACHED_ROWS:
                self._rows.clear()
            cells = [self._cell(line, column) for column in self.scene.columns]
            levels = max((cell.above.levels for cell in cells), default=0)
            headroom = levels * self.level_height + (5 if levels else 0)
            lanes = max((cell.lanes + bool(cell.crowded_out) for cell in cells), default=0)
            # Blank lines are many in some corpora, and half the height shows them well enough.
            text_height = line.height if line.visible_end > line.start or lanes else line.height / 2
            self._rows[line.start] = Row(
                line, cells, headroom, round(headroom + text_height + 5 + lanes * self.lane_height)
            )
        return self._rows[line.start]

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
            # Nearly every mention is in a chain that differs, so only the faulty ones are labelled unasked.
            is_plain_member = bool(mark.tag) and mark.outcome is Outcome.TP
            has_lane = is_selected or is_related or (scene.is_listed(mark.judgment) and not is_plain_member)
            for role in dict.fromkeys(span.role for span in spans) if has_lane or mark.has_own_words else ():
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
        above = self._router.above(line, column.arrows_between(line.start, line.end)) if column.of else NOTHING_ABOVE
        return Cell(placed, lanes, crowded_out + above.crowded_out + sum(each.lane is None for each in in_lanes), above)

    def _label(self, placed: Placed, span: Span, line: Line) -> None:
        mark = placed.mark
        first = next(each for each in mark.spans if each.role == span.role)
        continues = "… " if not touches(first, line.start, line.end + 1) or first.start < line.start else ""
        text = f"{GLYPHS[mark.outcome]} {continues}{mark.tag or self.scene.span_label(mark.annotation, span)}"
        text += self.scene.signs(mark.judgment)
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
