"""pyqtgraph plots in the window's theme. Import this only when a plot is first shown."""

import html
from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QWidget

from offkey_gui.theme import Theme
from offkey_gui.widgets.basic import column


class Plot(QWidget):
    """Draw on `plot`, a PlotItem. pyqtgraph takes titles and legends as HTML, so pass users' text through `escaped`."""

    def __init__(self, name: str, theme: Theme) -> None:
        super().__init__()
        pg.setConfigOptions(antialias=True)
        self.theme = theme
        self.view = pg.PlotWidget()
        self.view.setAccessibleName(name)
        self.plot = self.view.getPlotItem()
        self.plot.setMenuEnabled(False)
        self.plot.hideButtons()
        self.plot.setMouseEnabled(False, False)
        self.plot.setContentsMargins(6, 6, 12, 6)
        self.setLayout(column(self.view))
        theme.changed.connect(self._restyle)
        self._colour_frame()

    def redraw(self) -> None:
        """Called when the colours change."""

    def set_title(self, markup: str) -> None:
        self.plot.setTitle(markup, color=self.theme.colours.text, size=f"{self.font().pointSize()}pt")

    def follow_clicks(self, clicked: Callable[[QPointF], object]) -> None:
        """`clicked` is given the point in the plot's own units."""
        box = self.plot.getViewBox()
        self.view.setCursor(Qt.CursorShape.PointingHandCursor)
        self.view.scene().sigMouseClicked.connect(lambda event: clicked(box.mapSceneToView(event.scenePos())))

    def _restyle(self) -> None:
        self._colour_frame()
        self.redraw()

    def _colour_frame(self) -> None:
        colours = self.theme.colours
        self.view.setBackground(colours.paper)
        for side in ("left", "bottom"):
            axis = self.plot.getAxis(side)
            axis.setPen(colours.line)
            axis.setTextPen(colours.text)


escaped = html.escape
