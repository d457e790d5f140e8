"""Saving any Plot as a picture."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QFileDialog, QPushButton

from offkey.files.output import refuse_overwriting, write_file
from offkey.model import OffkeyError
from offkey_gui.widgets.basic import button
from offkey_gui.widgets.plots import Plot
from offkey_gui.window import Window

_KINDS = {"PNG picture (*.png)": ".png", "SVG drawing (*.svg)": ".svg"}
_PNG_SCALE = 3
"""Enough for print at the size that a plot has on screen."""


def export_button(window: Window, plot: Plot, name: str) -> QPushButton:
    """`name` is the file name to suggest, without an ending."""
    return button("Save the plot…", lambda: _ask_and_save(window, plot, name), "link", "As PNG or SVG")


def save_plot(plot: Plot, target: Path) -> None:
    """As it is on screen, in the format that the file's ending names."""
    ending = target.suffix.lower()
    if ending not in _KINDS.values():
        raise OffkeyError("A plot is saved as PNG or SVG. End the name with .png or .svg.", str(target))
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
    write_file(target, bytes(buffer.data().data()))


def _ask_and_save(window: Window, plot: Plot, name: str) -> None:
    path, kind = QFileDialog.getSaveFileName(window, "Save the plot", name, ";;".join(_KINDS))
    if not path:
        return
    target = Path(path if Path(path).suffix else path + _KINDS.get(kind, ".png"))
    try:
        refuse_overwriting(target, window.state.evaluation.inputs.paths if window.state.evaluation else ())
        save_plot(plot, target)
    except OffkeyError as error:
        window.tell(error)
    else:
        window.say(f"Saved {target}.")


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
