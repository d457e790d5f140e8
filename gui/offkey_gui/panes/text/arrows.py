"""Arrows: the room that each takes above a line, and drawing them. No part of one crosses the words.

Between two words of a line an arrow is a bracket. Between lines it runs out to a rail in the margin, and back in above
its target. To keep a dense text readable, one that goes far and is not selected only names its target.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF

from offkey.model import Span
from offkey.model.notation import Arrow
from offkey.model.wording import quotation
from offkey_gui.panes.text.lines import Line
from offkey_gui.panes.text.marks import Mark, touches
from offkey_gui.panes.text.scene import Scene
from offkey_gui.theme import GLYPHS

RAILS = 4
RAIL_GAP = 5
RAIL_ROOM = RAILS * RAIL_GAP
_NEAR = 90
"""In characters."""
_MOST_LEVELS = 3
_MOST_TRIED = 24
_BEND = 4


@dataclass(slots=True)
class Leg:
    """The part of an arrow that lies above one line."""

    mark: Mark
    arrow: Arrow
    shape: Literal["bracket", "out", "in", "stub"]
    is_selected: bool
    stems: list[float]
    """Where it meets the words: at the source first, if that is on this line."""
    label: str
    label_width: float
    label_left: float = 0
    left: float = 0
    right: float = 0
    level: int = 0
    """From 0, next to the words."""


class Above(NamedTuple):
    legs: list[Leg]
    levels: int
    ends: list[tuple[Mark, Span]]
    """The words on this line that an arrow leaves or reaches."""
    crowded_out: int


NOTHING_ABOVE = Above([], 0, [], 0)


class Router:
    def __init__(self, scene: Scene, text: str, metrics: QFontMetricsF, width: float) -> None:
        self._scene = scene
        self._text = text
        self._metrics = metrics
        self._width = width

    def above(self, line: Line, found: Iterable[tuple[Mark, Arrow]]) -> Above:
        scene = self._scene

        def rank(each: tuple[Mark, Arrow]) -> tuple[bool, bool, int]:
            mark, (_, source, target) = each
            is_other = mark.judgment is not scene.selected
            return is_other, mark.annotation not in scene.related, abs(source.start - target.start)

        wanted = [
            (mark, arrow)
            for mark, arrow in found
            if mark.judgment is scene.selected or mark.annotation in scene.related or scene.is_listed(mark.judgment)
        ]
        wanted.sort(key=rank)
        shaped = [(mark, arrow, shape) for mark, arrow in wanted if (shape := self._shape(line, mark, arrow))]
        legs = _levelled([self._leg(line, *each) for each in shaped[:_MOST_TRIED]])
        ends = {
            end: mark for mark, arrow in reversed(wanted) for end in arrow[1:] if touches(end, line.start, line.end)
        }
        levels = max((leg.level + 1 for leg in legs), default=0)
        drawn = sum(leg.shape != "in" for leg in legs)
        crowded_out = sum(shape != "in" for _, _, shape in shaped) - drawn
        return Above(legs, levels, [(mark, end) for end, mark in ends.items()], crowded_out)

    def _shape(self, line: Line, mark: Mark, arrow: Arrow) -> Literal["bracket", "out", "in", "stub", ""]:
        starts_here, ends_here = (line.start <= end.start < line.end for end in arrow[1:])
        if starts_here == ends_here:
            return "bracket" if starts_here else ""
        if mark.judgment is self._scene.selected or abs(arrow.source.start - arrow.target.start) <= _NEAR:
            return "out" if starts_here else "in"
        return "stub" if starts_here else ""

    def _leg(self, line: Line, mark: Mark, arrow: Arrow, shape: Literal["bracket", "out", "in", "stub"]) -> Leg:
        is_selected = mark.judgment is self._scene.selected
        ends = [end for end in arrow[1:] if line.start <= end.start < line.end]
        stems = [sum(line.stretches(end.start, end.end)[0]) / 2 for end in ends]
        if shape == "bracket" and abs(stems[0] - stems[1]) < 2 * _BEND:
            stems = [stems[0] - 6, stems[0] + 6]
        label = self._label(mark, arrow, shape) if shape != "in" or is_selected else ""
        width = self._metrics.horizontalAdvance(label) + 6 if label else 0
        leg = Leg(mark, arrow, shape, is_selected, stems, label, width)
        wanted = (sum(stems) - width) / 2 if shape == "bracket" else stems[0] + 2 * _BEND
        leg.label_left = max(min(wanted, self._width - width - _BEND), _BEND)
        leg.left = min(*stems, leg.label_left - _BEND) if label else stems[0]
        leg.right = max(*stems, leg.label_left + width + _BEND) if shape in ("bracket", "stub") else self._width
        return leg

    def _label(self, mark: Mark, arrow: Arrow, shape: str) -> str:
        """The relation's name is never cut short."""
        name = " ".join(arrow.label.split())
        label = f"{GLYPHS[mark.outcome]} {name}{self._scene.signs(mark.judgment)}" if not mark.spans else name
        if shape != "stub":
            return label
        _, source, target = arrow
        words = quotation(" ".join(self._text[max(target.start, 0) : target.end][:60].split()), 18)
        return f"{label} {'↑' if target.start < source.start else '↓'} {words}"


def _levelled(legs: Sequence[Leg]) -> list[Leg]:
    """Those that find room, each on the lowest level that has it."""
    levels: list[list[Leg]] = []
    for leg in legs:
        free = (
            number
            for number, taken in enumerate([*levels, []])
            if all(leg.right + _BEND <= other.left or other.right + _BEND <= leg.left for other in taken)
        )
        leg.level = next(free)
        if leg.level < len(levels):
            levels[leg.level].append(leg)
        elif leg.level < _MOST_LEVELS or leg.is_selected:
            levels.append([leg])
    return [leg for level in levels for leg in level]


class Placement(NamedTuple):
    """A leg on screen."""

    leg: Leg
    base: float
    """The top of the words."""
    y: float

    def label_box(self, height: float) -> QRectF:
        return QRectF(self.leg.label_left, self.y - height / 2, self.leg.label_width, height)


def placements(legs: Iterable[Leg], base: float, level_height: float) -> Iterator[Placement]:
    return (Placement(leg, base, round(base - (leg.level + 0.5) * level_height - 5) + 0.5) for leg in legs)


class ArrowPainter:
    def __init__(
        self, painter: QPainter, pens: Callable[[Leg], tuple[QPen, QColor]], paper: QColor, width: float, height: float
    ) -> None:
        self._painter = painter
        self._pens = pens
        self._paper = paper
        self._width = width
        self._height = height

    def draw(self, shown: Sequence[Placement]) -> None:
        """Labels go over every line, and what is selected over the rest."""
        painter, height = self._painter, self._painter.fontMetrics().height()
        rails = self._rails(shown)
        shown = sorted(shown, key=lambda each: each.leg.is_selected)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for each in shown:
            self._line(each, rails.get(id(each.leg.arrow)))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for each in (each for each in shown if each.leg.label):
            colour, box = self._pens(each.leg)[1], each.label_box(height)
            painter.fillRect(box, colour if each.leg.is_selected else self._paper)
            painter.setPen(self._paper if each.leg.is_selected else colour)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, each.leg.label)

    def _rails(self, shown: Sequence[Placement]) -> dict[int, tuple[float, list[float]]]:
        """For each arrow between lines, its rail's x and the heights between which it runs there."""
        heights: dict[int, list[float]] = {}
        legs = {}
        for each in (each for each in shown if each.leg.shape in ("out", "in")):
            heights.setdefault(id(each.leg.arrow), []).append(each.y)
            legs[id(each.leg.arrow)] = each
        for name, own in heights.items():
            leg = legs[name].leg
            if len(own) == 1:
                is_upwards = (leg.arrow.target.start < leg.arrow.source.start) == (leg.shape == "out")
                edge = 0 if is_upwards else self._height
                own.append(edge if leg.is_selected else own[0] + (-10 if is_upwards else 10))
        taken: list[list[list[float]]] = [[] for _ in range(RAILS)]
        rails = {}
        for name, own in sorted(heights.items(), key=lambda pair: abs(pair[1][0] - pair[1][1])):
            top, bottom = sorted(own)
            free = (n for n, used in enumerate(islice(taken, RAILS - 1)) if all(bottom < a or b < top for a, b in used))
            number = RAILS - 1 if legs[name].leg.is_selected else next(free, RAILS - 2)
            taken[number].append([top, bottom])
            rails[name] = round(self._width + (number + 1) * RAIL_GAP) + 0.5, own
        return rails

    def _line(self, placed: Placement, rail: tuple[float, list[float]] | None) -> None:
        leg, base, y = placed
        # Arrows that share a word meet it side by side.
        stems = [round(x) + 0.5 + 3 * (leg.level if leg.shape != "in" else -leg.level - 1) for x in leg.stems]
        first, last = stems[0], stems[-1]
        points = [(first, base), (first, y + _BEND)]
        if leg.shape == "bracket":
            near, far = (leg.left, leg.right) if first < last else (leg.right, leg.left)
            is_wide = abs(last - first) > leg.label_width + 4 * _BEND
            step = _BEND if first < last else -_BEND
            run = [(first + step, y), (last - step, y)] if is_wide else [(near, y), (far, y)]
            points += [*run, (last, y + _BEND), (last, base)]
        elif rail:
            x, heights = rail
            points += [(first + _BEND, y), (x, y), (x, heights[1] if heights[0] == y else heights[0])]
        else:
            points += [(first + _BEND, y), (max(leg.label_left, first + _BEND), y)]
        pen, colour = self._pens(leg)
        self._painter.setPen(pen)
        self._painter.drawPolyline([QPointF(*point) for point in points])
        if leg.shape in ("bracket", "in"):
            self._painter.setPen(Qt.PenStyle.NoPen)
            self._painter.setBrush(colour)
            head = [QPointF(last, base + 2), QPointF(last - 3.5, base - 4), QPointF(last + 3.5, base - 4)]
            self._painter.drawPolygon(QPolygonF(head))
            self._painter.setBrush(Qt.BrushStyle.NoBrush)
