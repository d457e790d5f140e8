"""A corpus of very many files can be browsed before it is all read."""

import threading

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from offkey.files import source
from offkey.model import Inputs
from offkey_gui.state import state as state_module
from tests.support.growing import linked_anafora


@pytest.fixture
def rest(ui, tmp_path, monkeypatch):
    """Lets the rest of the corpus be read."""
    monkeypatch.setattr(source, "CROWDED", 40)
    allowed, whole = threading.Event(), state_module.whole
    monkeypatch.setattr(state_module, "whole", lambda *given: allowed.wait(60) and whole(*given))
    key, run = linked_anafora(tmp_path, 60, 10)
    ui.window.open(Inputs(str(key), (str(run),)))
    for _ in range(3_000):
        if ui.state.evaluation:
            break
        QTest.qWait(10)
    QTest.qWait(200)
    yield allowed.set
    allowed.set()


def labels(ui):
    return " ".join(each.text() for each in ui.window.findChildren(QLabel) if each.isVisible())


def test_totals_are_partial_until_all_is_read(ui, rest):
    assert "partial: 20 of 60 documents" in labels(ui)
    assert "official" not in labels(ui)
    assert ui.cells()
    rest()
    ui.settle()
    assert "partial" not in labels(ui)
    assert "official" in labels(ui)
    assert len(ui.state.run.units) == 60


def test_a_verdict_given_meanwhile_is_kept(ui, rest):
    for key in "N1":
        QTest.keyClick(ui.window.focusWidget() or ui.window, key.lower())
        QTest.qWait(200)
    assert ui.state.evaluation.pending
    rest()
    ui.settle()
    assert sum(map(len, ui.state.adjudication.decisions.values())) == 1
