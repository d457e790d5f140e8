"""The Runs pane, used by clicks and keys on the sample of four runs."""

import threading

import pytest
from lxml import etree
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from offkey.analysis.runs import comparison
from offkey.analysis.runs.thresholds import at_threshold
from offkey.model import Outcome
from offkey_gui.panes.text.view import TextView
from tests.support.samples import copy_of


def page(ui, title):
    shown = ui.tab("Runs").pages.show_tab(title)
    ui.settle()
    return shown


def click_under(ui, table, row, heading):
    ui.click_cell(table, row, list(ui.cells(table)[0]).index(heading))


def pick(menu, *titles):
    for title in titles:
        menu.aboutToShow.emit()
        entry = next(each for each in menu.actions() if each.text().startswith(title))
        menu = entry.menu()
    entry.trigger()


def add_ensemble(ui, title):
    pick(ui.find("Ensembles").menu(), "Add an Ensemble", title)
    ui.settle()


def columns(ui):
    return ui.window.findChild(TextView).scene.columns


@pytest.fixture
def save_as(monkeypatch):
    def answer(path, kind=""):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), kind))
        return path

    return answer


@pytest.fixture
def four(ui):
    return ui.open_sample("runs")


def test_one_run_with_no_confidences_has_no_such_pane(ui):
    assert "Runs" not in ui.open_sample("anafora").window.tabs.shown_titles


def test_a_count_of_the_ranking_lists_its_judgments(four):
    page(four, "Ranking")
    ranked = [(row["Run"], row["Group"], row["FP"]) for row in four.cells("Ranking")]
    assert ranked == [
        ("tagger-v2", "a", "17"),
        ("rules", "a b", "25"),
        ("tagger-v1", "b", "31"),
        ("name-list", "b", "10"),
    ]
    click_under(four, "Ranking", 3, "FP")
    assert (four.state.run.name, len(four.state.passing)) == ("name-list", 10)


def test_the_ranking_follows_the_statistic_and_the_measure(four):
    page(four, "Ranking")
    four.choose("Rank by", "P")
    assert [row["Run"] for row in four.cells("Ranking")][:2] == ["tagger-v2", "name-list"]
    four.choose("Measure", "Overlapping spans")
    assert {row["Run"]: row["TP"] for row in four.cells("Ranking")}["tagger-v2"] == "84"


@pytest.mark.parametrize(
    ("heading", "count", "shown", "beside", "outcomes"),
    [
        ("Fixed", 24, "tagger-v2", "tagger-v1", {Outcome.TP}),
        ("Broken", 4, "tagger-v2", "tagger-v1", {Outcome.FN, Outcome.NEAR_MISS}),
        ("FP gone", 23, "tagger-v1", "tagger-v2", {Outcome.FP, Outcome.NEAR_MISS}),
        ("FP new", 9, "tagger-v2", "tagger-v1", {Outcome.FP, Outcome.NEAR_MISS}),
    ],
)
def test_each_change_opens_with_the_key_and_both_runs_side_by_side(four, heading, count, shown, beside, outcomes):
    page(four, "Fixed and broken")
    assert four.cells("Fixed and broken")[0][heading] == str(count)
    click_under(four, "Fixed and broken", 0, heading)
    assert len(four.state.passing) == count
    assert {judgment.outcome for judgment in four.state.passing} <= outcomes
    assert [column.title for column in columns(four)] == ["Key: key", f"Run: {shown}", f"Run: {beside}"]


def test_a_change_opens_by_keyboard_and_its_second_run_goes_with_it(four):
    page(four, "Fixed and broken")
    four.choose("From which run", "name-list")
    assert {row["From"] for row in four.cells("Fixed and broken")} == {"name-list"}
    four.find("Fixed and broken").setFocus()
    four.press("Ctrl+Home", "Right", "Right", "Return")
    assert four.state.filter.shortlist.title == "Fixed, from name-list to tagger-v1"
    assert (len(four.state.passing), len(columns(four))) == (33, 3)
    four.choose("Run", "rules")
    assert len(columns(four)) == 2


def test_an_ensemble_is_ranked_and_browsed_and_outlives_a_reload(four):
    page(four, "Ranking")
    add_ensemble(four, "All of 4")
    row = [each["Run"] for each in four.cells("Ranking")].index("all of 4")
    hits = int(four.cells("Ranking")[row]["TP"])
    click_under(four, "Ranking", row, "TP")
    before = four.state.run
    assert (before.name, len(four.state.passing)) == ("all of 4", hits)
    four.press("F5")
    assert four.state.run is not before
    assert (four.state.run.name, four.state.run.headline) == (before.name, before.headline)
    pick(four.find("Ensembles").menu(), "Remove")
    four.settle()
    assert len(four.cells("Ranking")) == 4


def test_dragging_along_a_curve_updates_the_scores_before_it_is_let_go(four):
    chart = page(four, "Curves").chart
    viewport, run = chart.view.viewport(), four.state.evaluation.runs[1]
    QTest.mousePress(viewport, Qt.MouseButton.LeftButton, pos=chart.position_of(0.8, 0.89).toPoint())
    QTest.mouseMove(viewport, chart.position_of(0.55, 0.93).toPoint())
    four.settle()
    threshold = float(four.find("Scores at the threshold").text().split()[0])
    expected = at_threshold(run, threshold).headline
    assert 0.5 < expected.recall < 0.6
    assert f"F1 {expected.f1:.3f}" in four.find("Scores at the threshold").text()
    assert four.find(f"F1 {expected.f1:.3f}")
    QTest.mouseRelease(viewport, Qt.MouseButton.LeftButton)
    four.settle()
    assert four.state.run.name == f"tagger-v2 ≥ {threshold}"
    assert four.state.listing.outcomes[Outcome.TP] == expected.counts.tp


def test_the_slider_changes_the_highlights_and_can_be_put_away(four):
    before = len(columns(four)[1].marks)
    four.press("Ctrl+T")
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_End)
    assert four.state.draft
    assert len(columns(four)[1].marks) < before
    four.click("Drop the threshold")
    assert (four.state.run.name, len(columns(four)[1].marks)) == ("tagger-v1", before)


def test_the_best_threshold_is_kept_when_the_run_changes_on_disk(ui, tmp_path):
    inputs = copy_of("runs", tmp_path / "copy")
    ui.open(inputs.key, *inputs.runs)
    page(ui, "Curves")
    click_under(ui, "Thresholds", 1, "Best threshold")
    assert (ui.state.run.name, ui.state.run.headline.counts.run) == ("tagger-v2 ≥ 0.48", 88)
    with (tmp_path / "copy/runs/tagger-v2.tsv").open("a", encoding="utf-8") as file:
        file.write("storm\t6\t13\tPlace\tbrought\t0.9\nstorm\t14\t18\tPlace\tdown\t0.1\n")
    ui.press("F5")
    assert (ui.state.run.name, ui.state.run.headline.counts.run) == ("tagger-v2 ≥ 0.48", 89)


def test_likely_key_errors_are_a_queue_in_their_own_order(four):
    page(four, "Likely key errors")
    documents = [row["Document"] for row in four.cells("Likely key errors")]
    assert documents[:4] == ["clinic", "railway", "ferry", "storm"]
    four.click("Review Them in Order")
    for document in documents[:4]:
        assert four.state.place.document == document
        four.press("N")


def test_a_verdict_in_the_queue_counts_for_every_run_and_reaches_the_report(four, save_as, tmp_path):
    page(four, "Likely key errors")
    four.click("Review Them in Order")
    four.press("2")
    assert four.state.place.document == "railway"
    four.choose("Run", "rules")
    assert [four.window.state.verdict_of(each) for each in four.state.run.judgments()].count("run-right") == 1
    report = save_as(tmp_path / "report.html")
    four.menu("Save a Report")
    assert report.read_text(encoding="utf-8").count("differences decided (1 run-right)") == 4


def test_a_page_whose_work_was_cancelled_starts_again(four, monkeypatch):
    go_on, rank = threading.Event(), comparison.rank
    monkeypatch.setattr(comparison, "rank", lambda *arguments: go_on.wait(10) and rank(*arguments))
    four.window.tabs.show_tab("Runs")
    QApplication.processEvents()
    four.menu("Cancel Work in Progress")
    go_on.set()
    assert four.cells("Ranking") == []
    four.tab("Text")
    four.tab("Runs")
    assert len(four.cells("Ranking")) == 4


def test_tables_and_plots_are_exported(four, save_as, tmp_path):
    page(four, "Ranking")
    four.click("Export the table…")
    four.pick("Copy as Markdown")
    assert "| 1 | tagger-v2 | a | 80 |" in QGuiApplication.clipboard().text()
    save_as(tmp_path / "ranking", "LaTeX (*.tex)")
    four.click("Export the table…")
    four.pick("Save")
    assert "1 & tagger-v2 & a & 80 &" in (tmp_path / "ranking.tex").read_text(encoding="utf-8")
    page(four, "Curves")
    drawing = save_as(tmp_path / "curves.svg")
    four.click("Save the figure…")
    assert {"name-list", "F 0.8", "Recall"} <= {text.strip() for text in etree.parse(drawing).getroot().itertext()}


def test_a_report_has_the_measure_on_screen_and_the_ensembles(four, save_as, tmp_path):
    page(four, "Ranking")
    add_ensemble(four, "Any of 4")
    four.choose("Measure", "Overlapping spans")
    save_as(tmp_path / "whole")
    four.menu("Save a Report")
    whole = (tmp_path / "whole.html").read_text(encoding="utf-8")
    assert all(part in whole for part in ("measure:overlap", "any of 4", "Fenmouth"))
    bare = save_as(tmp_path / "bare.html")
    four.menu("Save a Report Without the Texts")
    assert "Fenmouth" not in bare.read_text(encoding="utf-8")


def test_names_that_look_like_markup_stay_text_in_the_legend(ui, tmp_path, save_as):
    inputs = copy_of("runs", tmp_path / "copy")
    name = "a&amp;b"
    ui.open(inputs.key, inputs.runs[0], (tmp_path / "copy/runs/rules.tsv").rename(tmp_path / f"copy/runs/{name}.tsv"))
    page(ui, "Curves")
    drawing = save_as(tmp_path / "curves.svg")
    ui.click("Save the figure…")
    assert name in "".join(etree.parse(drawing).getroot().itertext())
