"""LRE07 in the window: a segment's scores, the plots, the confusion map and fusing."""

import threading

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from offkey import evaluate
from offkey.campaigns.fusing import fuse
from offkey_resources import SAMPLES

SCORES = "Trials"


def test_a_segments_scores_stand_where_the_text_would(ui):
    ui.open_sample("lre")
    assert "Text" not in ui.window.tabs.shown_titles
    rows = ui.cells(SCORES)
    assert len(rows) == 14
    assert [(row["Target"], row["Decision"]) for row in rows[:2]] == [("hindustani", "yes"), ("bengali  (key)", "no")]
    ui.click_cell(SCORES, 0)
    assert (ui.state.place.judgment.label, ui.state.place.judgment.outcome) == ("hindustani", "FP")
    assert "The key says bengali" in ui.inspector
    ui.press("N")
    assert "e00004" in ui.find("What is on trial").text()

    ui.state.show_beside(ui.state.evaluation.runs[1])
    assert "phonetic.submit" in ui.cells(SCORES)[0]
    ui.open_sample("anafora")
    assert {"Trials", "DET", "Confusions"}.isdisjoint(ui.window.tabs.shown_titles)


def test_det_curves_follow_the_condition(ui):
    pane = ui.open_sample("lre").tab("DET")
    closed = pane.det.curves["fused.submit"]
    assert list(pane.det.curves) == [run.name for run in ui.state.evaluation.runs]
    scores = ui.state.run.headline.scores
    assert (closed.actual.cost, closed.best.cost) == pytest.approx((scores["cavg"], scores["min_cavg"]))
    ticks = {text: place for place, text in pane.det.plot.getAxis("left")._tickLevels[0]}
    assert (ticks["1"], ticks["20"]) == pytest.approx((-2.326, -0.842), abs=1e-3)

    ui.tab("Options")
    ui.choose("Condition", "open")
    assert closed.actual.cost != pane.det.curves["fused.submit"].actual.cost
    assert pane.det.curves["fused.submit"].actual.cost == pytest.approx(ui.state.run.headline.scores["cavg"])


def test_a_bar_of_the_histogram_lists_its_trials(ui):
    plot = ui.open_sample("lre").tab("DET").histograms
    point = plot.view.mapFromScene(plot.plot.getViewBox().mapViewToScene(QPointF(10, 5)))
    ui.click(plot.view.viewport(), point)
    assert ui.state.rows
    assert all(abs(judgment.run[0].confidence - 10) < 3 for judgment in ui.state.rows)


def test_a_cell_of_the_map_opens_its_segments(ui):
    table = ui.open_sample("lre").tab("Confusions").table
    assert table.item(8, 7).text() == "+33"
    ui.click_cell("Confusion map", 8, 7)
    assert [(each.label, each.reason) for each in ui.state.rows] == [("japanese", "the segment is korean")] * 6
    table.setFocus()
    ui.press("Right", "Return")
    assert [(each.label, each.outcome) for each in ui.state.rows] == [("korean", "FN")] * 2


def test_a_verdict_changes_the_segments_language(ui, tmp_path):
    ui.open_sample("lre").press("2")
    assert ui.find("The segment's language").currentText() == "hindustani"
    ui.press("Return")
    (tmp_path / "key").write_text((SAMPLES / "lre/eval.key").read_text().replace("01 bengali", "01 hindustani", 1))
    amended = evaluate(tmp_path / "key", SAMPLES / "lre/fused.submit.gz").headline.scores["cavg"]
    assert amended < ui.state.run.headline.scores["cavg"]
    assert f"{amended:.4f}" in ui.find("What-if score").text()


def start_fusing(ui, folder):
    ui.menu("Fuse Score Bundles")
    ui.click("Use the sample bundles")
    ui.fill("Output folder", str(folder))


def test_fusing(ui, tmp_path):
    start_fusing(ui, tmp_path)
    ui.press("Return")
    assert (tmp_path / "eval.submit").is_file()
    systems = ui.cells("Systems")
    assert [row["System, best mean first"] for row in systems] == ["acoustic+phonetic", "phonetic", "acoustic"]
    ui.click_cell("Systems", 2)
    assert [len(ui.cells("Jacks")), ui.cells("Jacks")[-1]["Cavg"]] == [11, systems[2]["Cavg"]]
    ui.choose("Condition", "Open")
    said = ui.find("State of the fusion").text()
    ui.click("Open the sanity submission")
    assert f"{ui.state.run.headline.scores['cavg']:.4f} open" in said


def test_a_fusion_that_fails_or_is_cancelled_writes_nothing(ui, tmp_path, monkeypatch):
    go_on = threading.Event()
    monkeypatch.setattr("offkey_gui.panes.fusion.dialog.fuse", lambda *given: go_on.wait(30) and fuse(*given))
    start_fusing(ui, tmp_path)
    QTest.mouseClick(ui.find("Fuse"), Qt.MouseButton.LeftButton)
    assert ui.find("Progress of the fusion")
    ui.click("Cancel")
    assert ui.find("State of the fusion").text() == "Cancelled."
    go_on.set()
    ui.fill("Development key", str(SAMPLES / "lre/eval.key"))
    ui.click("Fuse")
    assert "test.1.wide:1: Segment d00000 is unknown" in ui.find("State of the fusion").text()
    assert list(tmp_path.iterdir()) == []


def test_histogram_bars_are_stepped_through_by_keyboard(ui):
    ui.open_sample("lre").press("Ctrl+3", "Right")
    first = ui.state.passing
    ui.press("Right")
    assert min(each.run[0].confidence for each in ui.state.passing) > max(each.run[0].confidence for each in first)
    ui.press("Left")
    assert ui.state.passing == first
