import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

from offkey import evaluate
from offkey_gui.panes.start import Start
from offkey_gui.samples import every_sample
from tests.support.annotators import write_project

COMMAND = "Agreement Between Annotators"
SAMPLE = every_sample()["annotators"].inputs


@pytest.fixture
def team(ui):
    ui.window.open(SAMPLE)
    ui.settle()
    return ui


def left(ui):
    return ui.find("Progress").text()


def variants(ui):
    return ui.find("Variants").toPlainText()


def test_a_project_is_taken_to_a_gold_by_keyboard(team, tmp_path, monkeypatch):
    before = left(team)
    team.press("A")
    assert [line["Votes"] for line in team.cells("Disputes")] == ["1–1–1 of 3", "1–1–1 of 3", "1–1 of 3"]
    team.press("Ctrl+Z")
    assert left(team) == before
    team.press("Ctrl+Y", "1", "0", "2")
    assert left(team) == "Every dispute is settled"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(tmp_path / "gold.json"), ""))
    team.press("G")
    assert "Every dispute is settled" in team.notices
    assert "annotator-" not in (tmp_path / "gold.json").read_text(encoding="utf-8")
    assert evaluate(tmp_path / "gold.json", SAMPLE.team[0], annotators="annotator-a").headline.f1 > 0.8


def test_several_a_correction_and_reopening(team):
    team.press("N", "S", "1", "2", "Return")
    team.click_cell("Disputes", 1)
    assert variants(team).count("taken") == 2
    team.press("R", "C")
    team.fill("Label", "PORT")
    team.press("Return")
    team.window.activateWindow()
    team.click_cell("Disputes", 1)
    assert "PORT “Port Ansel”" in variants(team)
    assert (variants(team).count("taken"), variants(team).count("rejected")) == (1, 2)


def test_the_same_words_are_settled_at_once(team):
    team.press("N", "N", "1", "W")
    assert [line["About"] for line in team.cells("Disputes") if line[""]] == ["LOC “Holm Quay”"] * 4


def test_names_can_be_hidden(team):
    assert "annotator-a" in variants(team)
    team.press("H")
    assert "annotator-a" not in variants(team) + team.find("Who marked what").toPlainText()


def test_decisions_come_back_with_the_project(team):
    team.press("U")
    before = left(team)
    team.click("Close")
    team.click(every_sample()["annotators"].title)
    assert left(team) == before


def test_a_cell_of_agreement_opens_its_cases(team):
    team.menu(COMMAND)
    team.choose("Which table", "Labels that are confused")
    team.click_cell("Table of agreement", 0)
    assert len(team.cells("Disputes")) == 4


def test_a_table_of_agreement_is_copied_with_nothing_else_open(team):
    team.menu(COMMAND)
    team.export("Table of agreement", "Copy as Markdown")
    assert "| annotator-a | annotator-b |" in QApplication.clipboard().text()


def test_a_dropped_project_opens_and_a_pair_can_be_scored(ui, tmp_path):
    ui.window.findChild(Start).page().take([str(write_project(tmp_path / "project"))])
    ui.settle()
    assert ui.cells("Disputes")
    ui.menu(COMMAND)
    pairs = [(line["A"], line["B"], line["F1"]) for line in ui.cells("Table of agreement")]
    assert pairs == [("ann", "bob", "0.800"), ("ann", "cy", "0.000")]
    ui.click("Open the pair as key and run")
    assert (ui.state.evaluation.title, [line["Label"] for line in ui.cells()]) == ("bob against ann", ["Number"])


def test_a_project_that_is_opened_as_a_run_offers_its_annotators(ui, tmp_path):
    ui.open(write_project(tmp_path / "project"))
    assert "3 annotators" in ui.notices
    ui.click("Compare them and make a gold")
    assert len(ui.cells("Table of agreement")) == 2


def test_a_key_and_its_runs_are_taken_for_annotators(ui):
    ui.open_sample("spans").menu(COMMAND)
    before = ui.cells("Table of agreement")
    assert [(line["A"], line["B"]) for line in before][-1] == ("tagger", "gazetteer")
    ui.choose("Measure of agreement", "Overlapping spans")
    assert float(ui.cells("Table of agreement")[0]["F1"]) > float(before[0]["F1"])


def test_files_are_chosen_from_the_start_page_and_a_mistake_is_explained(ui, tmp_path):
    ui.menu(COMMAND)
    ui.fill("Annotators", str(tmp_path / "project"))
    ui.press("Return")
    assert "no such file" in ui.find("What was read").text()
    write_project(tmp_path / "project")
    ui.press("Return")
    assert ui.cells("Disputes")
