"""pyqtgraph plots in the window's theme. Import this only when a plot is first shown."""

import html

import pyqtgraph as pg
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
        self.plot.setContentsMargins(6, 6, 12, 6)
        self.setLayout(column(self.view))
        theme.changed.connect(self._restyle)
        self._colour_frame()

    def redraw(self) -> None:
        """Called when the colours change."""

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
