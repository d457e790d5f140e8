"""Saving any Plot as a picture."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QPushButton

from offkey_gui.widgets.basic import button
from offkey_gui.widgets.plots import Plot
from offkey_gui.widgets.saving import save_as
from offkey_gui.window import Window

_KINDS = "PNG picture (*.png);;SVG drawing (*.svg)"
_PNG_SCALE = 3
"""Enough for print at the size that a plot has on screen."""


def export_button(window: Window, plot: Plot, name: str) -> QPushButton:
    """`name` is the file name to suggest, without an ending."""
    save = partial(save_as, window, "Save the plot", name, _KINDS, partial(picture_of, plot))
    return button("Save the plot…", save, "link", "As PNG or SVG")


def picture_of(plot: Plot, ending: str) -> bytes:
    buffer, size = QBuffer(), plot.view.viewport().size()
    if ending == ".svg":
        drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        drawing.setOutputDevice(buffer)
        drawing.setSize(size)
        drawing.setViewBox(plot.view.viewport().rect())
        drawing.setResolution(plot.logicalDpiX())
        drawing.setTitle(plot.view.accessibleName())
        _paint(plot, drawing)
    else:
        picture = QImage(size * _PNG_SCALE, QImage.Format.Format_RGB32)
        picture.setDevicePixelRatio(_PNG_SCALE)
        _paint(plot, picture)
        picture.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _paint(plot: Plot, device: QPaintDevice) -> None:
    area = plot.view.viewport().rect()
    with QPainter(device) as painter, _uncached(plot):
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        painter.fillRect(area, plot.theme.colours.paper)
        plot.view.scene().render(painter, QRectF(area), plot.view.mapToScene(area).boundingRect())


@contextmanager
def _uncached(plot: Plot) -> Iterator[None]:
    """pyqtgraph draws symbols from pixmaps of the screen's resolution, unless told that it is exporting."""
    items = [item for item in plot.view.scene().items() if hasattr(item, "setExportMode")]
    for item in items:
        item.setExportMode(True, {"antialias": True})
    try:
        yield
    finally:
        for item in items:
            item.setExportMode(False)
