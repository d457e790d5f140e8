"""The window records only what the user meant, and loses none of it."""

import shutil
import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog

from offkey.model import Inputs, Span
from offkey.review import exporting
from offkey_gui.state import Listing, opening
from offkey_resources import SAMPLES
from tests.support.driver import Driver
from tests.support.spans import corpus, save

HEADER = "document\tstart\tend\tlabel\n"


def decisions(ui):
    adjudication = ui.state.adjudication
    return [each for own in adjudication.decisions.values() for each in own.values()] if adjudication else []


def test_enter_in_the_text_records_the_correction(ui, tmp_path):
    ui.open(*corpus(tmp_path))
    judgment = ui.state.place.judgment
    ui.press("4")
    assert "Enter deletes this from the key" in ui.find("What Enter will do").text()
    text = ui.find("Source text")
    text.setFocus()
    text.select(14, 19)
    ui.press("2")
    assert decisions(ui) == []
    ui.press("Return")
    (decision,) = decisions(ui)
    assert (decision.correction.spans, ui.window.state.verdict_of(judgment)) == ((Span(14, 19),), "neither")


def test_typing_in_the_document_list_goes_to_a_document(ui, tmp_path):
    names = ("note111", "note222", "unusual")
    ui.open(
        *(
            save(tmp_path / f"{side}.tsv", HEADER + "".join(f"{n}\t0\t{len(side)}\tA\n" for n in names))
            for side in ("gold", "run")
        )
    )
    ui.press("Ctrl+D", "2", "2", "2")
    assert (ui.state.place.shelf, decisions(ui)) == ("note222", [])
    ui.press("Return", "2")
    assert [each.document for each in decisions(ui)] == ["note222"]


def test_a_filter_chosen_at_once_does_not_lose_the_measure(ui):
    ui.open_sample()
    chooser = ui.find("Measure")
    chooser.setCurrentIndex(1)
    chooser.activated.emit(1)
    ui.state.set_filter(cause="missed")
    ui.settle()
    assert (ui.state.run.measure.name, chooser.value, ui.state.filter.cause) == ("*:<span>", "*:<span>", "missed")


def test_a_cancelled_measure_leaves_the_header(ui, monkeypatch):
    ui.open_sample()
    let_go, judge = threading.Event(), Listing.__init__
    monkeypatch.setattr(Listing, "__init__", lambda *given: let_go.wait(10) and judge(*given))
    chooser = ui.find("Measure")
    chooser.setCurrentIndex(1)
    chooser.activated.emit(1)
    ui.menu("Cancel Work in Progress")
    let_go.set()
    assert (ui.state.run.measure.name, chooser.value) == ("*", "*")


def test_a_run_that_changes_while_it_loads_is_read_again(ui, qtbot, tmp_path, monkeypatch):
    key, run = corpus(tmp_path)
    load = opening.load

    def load_then_change(*given):
        monkeypatch.setattr(opening, "load", load)
        evaluation = load(*given)
        shutil.copy(key, run)
        return evaluation

    monkeypatch.setattr(opening, "load", load_then_change)
    assert ui.open(key, run).state.run.headline.f1 < 1
    qtbot.waitUntil(lambda: ui.state.run.headline.f1 == 1, timeout=15_000)


def test_a_reload_waits_for_the_user_s_own_open(ui, qtbot, tmp_path, monkeypatch):
    key, run = corpus(tmp_path)
    ui.open(key, run)
    let_go, load = threading.Event(), opening.load
    monkeypatch.setattr(opening, "load", lambda *given: let_go.wait(20) and load(*given))
    ui.window.open(Inputs(str(SAMPLES / "anafora/gold"), (str(SAMPLES / "anafora/parser"),)))
    shutil.copy(key, run)
    qtbot.wait(3500)
    let_go.set()
    ui.settle()
    assert ui.state.evaluation.task == "anafora"


def test_closing_waits_for_an_export(ui, tmp_path, monkeypatch):
    ui.open(*corpus(tmp_path)).press("2")
    let_go, find = threading.Event(), exporting.find_requests
    monkeypatch.setattr(exporting, "find_requests", lambda *given: let_go.wait(10) and find(*given))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out/requests.txt"), ""))
    next(each for _, each in ui.window.menus.commands() if each.text() == "Export Requests…").trigger()
    QTimer.singleShot(200, let_go.set)
    assert ui.window.close()
    assert [each.name for each in (tmp_path / "out").iterdir()] == ["requests.txt"]


def test_one_more_run_offers_the_draft_and_recent_marks_it(ui, tmp_path):
    key, run = corpus(tmp_path)
    ui.open(key, run).press("2")
    ui.open(key, run, shutil.copy(run, tmp_path / "later.tsv"))
    assert "draft with 1 verdict" in ui.notices
    ui.click("Continue it with these runs")
    ui.settle()
    assert (len(ui.state.evaluation.runs), len(decisions(ui))) == (2, 1)
    ui.press("Ctrl+O")
    assert ui.find("Draft: run against gold")


@pytest.mark.parametrize("label", ["PER", "ИМЯ"])
def test_the_encoding_is_asked_for_once(ui, tmp_path, label):
    save(tmp_path / "d.txt", "Мира спит".encode("cp1251"))
    pair = [save(tmp_path / name, f"{HEADER}d\t0\t4\t{label}\n".encode("cp1251")) for name in ("gold.tsv", "run.tsv")]
    ui.open(*pair)
    rows = ui.cells("Encodings")
    index = next(index for index, row in enumerate(rows) if row["Name"] == "cp1251")
    assert ("Мира" if label == "PER" else label) in rows[index]["The line reads"]
    ui.click_cell("Encodings", index)
    ui.click("Use This Encoding")
    assert ui.state.run.text("d") == "Мира спит"
    again = Driver().open(*pair)
    again.settle()
    assert again.state.run.text("d") == "Мира спит"
    again.close()
