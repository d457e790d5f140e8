"""Any plot can be saved as PNG and SVG."""

from itertools import product

import pytest
from lxml import etree
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog, QMessageBox

from offkey import Outcome
from offkey_gui.widgets.plot_export import export_button


@pytest.fixture
def save(ui, monkeypatch):
    chart = ui.open_sample().tab("Scores").chart

    def save_as(path, kind=""):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), kind))
        export_button(ui.window, chart, "labels").click()
        return chart

    return save_as


def test_a_png_is_the_plot_at_three_times_its_size(ui, save, tmp_path):
    chart = save(tmp_path / "labels.PNG")
    picture = QImage(str(tmp_path / "labels.PNG"))
    assert picture.size() == chart.view.viewport().size() * 3
    grid = product(range(0, picture.width(), 7), range(0, picture.height(), 7))
    colours = {picture.pixelColor(*point).name() for point in grid}
    assert {ui.window.theme.colours.of(outcome) for outcome in (Outcome.FP, Outcome.FN)} <= colours


def test_an_svg_keeps_text_as_text_and_takes_its_ending_from_the_chosen_kind(save, tmp_path):
    save(tmp_path / "labels", "SVG drawing (*.svg)")
    assert "Month-Of-Year" in "".join(etree.parse(tmp_path / "labels.svg").getroot().itertext())


def test_an_added_ending_replaces_no_file_unasked(save, monkeypatch, tmp_path):
    earlier = tmp_path / "labels.v2.png"
    earlier.write_bytes(b"kept")
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.No)
    save(tmp_path / "labels.v2")
    assert earlier.read_bytes() == b"kept"
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Yes)
    save(tmp_path / "labels.v2")
    assert earlier.read_bytes().startswith(b"\x89PNG")
