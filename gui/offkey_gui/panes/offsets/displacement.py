"""How far out each span of a document is, along its text. A step, a slope or a saw-tooth shows the cause."""

from collections.abc import Callable, Sequence

import pyqtgraph as pg
from PySide6.QtCore import QPointF

from offkey_gui.panes.offsets.checker import Checker
from offkey_gui.panes.offsets.suspects import Line
from offkey_gui.widgets.plots import Plot
from offkey_gui.window import Window


class DisplacementPlot(Plot):
    def __init__(self, window: Window, checker: Checker, show_line: Callable[[Line], object]) -> None:
        super().__init__("Displacement against position", window.theme)
        self.points: dict[str, list[tuple[int, int]]] = {}
        self._checker, self._show_line = checker, show_line
        self._positions: dict[Line, int] = {}
        self.follow_clicks(self._clicked)

    def show_document(self, role: str, name: str, lines: Sequence[Line]) -> None:
        run, listed = self._checker.run, {line.spot for line in lines}
        own = (run.key if role == "key" else run.side).units.get(name, ()) if run else ()
        sound = [(span.start, 0) for each in own for n, span in enumerate(each.spans) if (each, n) not in listed]
        self.points, self._positions = {"in place": sound, "start": [], "end": [], "unknown": []}, {}
        for line in lines:
            move = self._checker.move_of(role, line.spot) or self._checker.proposed(role).get(line.spot)
            start, end = move.place if move else line.place
            self._positions[line] = start
            self.points["start" if move else "unknown"].append((start, line.place[0] - start))
            if line.place[1] - end != line.place[0] - start:
                self.points["end"].append((start, line.place[1] - end))
        self.redraw()

    def redraw(self) -> None:
        colours = self.theme.colours
        looks = {
            "in place": ("●", "o", colours.faint),
            "start": ("■", "s", colours.fp),
            "end": ("▲", "t1", colours.fn),
            "unknown": ("✕", "x", colours.text),
        }
        self.plot.clear()
        self.plot.addLine(y=0, pen=colours.line)
        shown = {kind: look for kind, look in looks.items() if self.points.get(kind)}
        for kind, (_, symbol, colour) in shown.items():
            self.plot.addItem(pg.ScatterPlotItem(pos=self.points[kind], symbol=symbol, size=7, pen=None, brush=colour))
        self.set_title(
            " ".join(f"<span style='color: {colour}'>{sign}</span> {kind}" for kind, (sign, _, colour) in shown.items())
        )
        self.plot.setLabel("bottom", "Position in the text", color=colours.text)
        self.plot.setLabel("left", "Too late by", color=colours.text)
        for side in ("left", "bottom"):
            self.plot.getAxis(side).enableAutoSIPrefix(False)
        amounts = [amount for own in self.points.values() for _, amount in own]
        self.plot.enableAutoRange()
        self.plot.setYRange(min([-2, *amounts]), max([2, *amounts]), padding=0.08)

    def _clicked(self, point: QPointF) -> None:
        if self._positions:
            self._show_line(min(self._positions, key=lambda line: abs(self._positions[line] - point.x())))
