"""Panes in combination: what one does must not mislead or break another."""

import gc
import re
import weakref

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel

from offkey.model import Outcome
from offkey_gui.samples import samples
from offkey_gui.theme import MEANINGS
from offkey_resources import SAMPLES
from tests.support.samples import NAMES, arguments
from tests.support.wandering import Wanderer


def is_enabled(ui, title):
    return next(each for _, each in ui.window.menus.commands() if each.iconText() == title).isEnabled()


def standing(ui):
    header = ui.find("Run").parentWidget()
    return next(
        each.text().partition(":")[0]
        for each in header.findChildren(QLabel)
        if each.text().startswith(("official", "preview"))
    )


@pytest.mark.parametrize("sample", ["intervals", "kbp", "lre", "muc-st", "runs", "spans"])
@pytest.mark.parametrize("haste", [0, 0.7])
def test_a_random_walk_raises_nothing(ui, tmp_path, monkeypatch, sample, haste):
    monkeypatch.chdir(tmp_path)
    wanderer = Wanderer(ui.open_sample(sample), sample, tmp_path, monkeypatch, haste)
    for _ in range(50):
        wanderer.step()
    ui.settle()
    if ui.state.run and ui.window.tabs.isVisible():
        assert ui.find("Measure").value == ui.state.run.measure.name, wanderer.trail
    ui.window.open(samples()[sample].inputs)
    ui.settle()
    assert ui.state.evaluation.inputs.paths == samples()[sample].inputs.paths, wanderer.trail


@pytest.mark.parametrize("sample", ["intervals", "lre", "runs", "spans"])
def test_no_pane_keeps_what_was_closed(ui, sample):
    ui.open_sample(sample).press("1")
    for title in (*ui.window.tabs.shown_titles, *ui.window.side_tabs.shown_titles):
        pane = ui.tab(title)
        for page in pane.pages.shown_titles if title == "Runs" else ():
            pane.pages.show_tab(page)
            ui.settle()
    del pane
    key = weakref.ref(ui.state.evaluation.key)
    ui.press("Ctrl+W")
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert key() is None


def test_keys_give_no_verdict_behind_the_start_page(ui):
    ui.open_sample().press("Ctrl+O")
    assert not is_enabled(ui, "Key right")
    ui.press("Esc")
    assert is_enabled(ui, "Key right")


def test_a_held_key_gives_one_verdict_even_if_its_repeats_are_not_marked(ui):
    ui.open_sample()
    command = next(each for _, each in ui.window.menus.commands() if each.iconText() == "Key right")

    def release_and_press(released_at, pressed_at):
        for kind, time in ((QEvent.Type.KeyRelease, released_at), (QEvent.Type.ShortcutOverride, pressed_at)):
            event = QKeyEvent(kind, Qt.Key.Key_1, Qt.KeyboardModifier.NoModifier)
            event.setTimestamp(time)
            QApplication.sendEvent(ui.window.windowHandle(), event)
        command.trigger()
        ui.settle()
        return ui.find("Progress of the review").text()

    assert release_and_press(100, 200) == "1 of 24 decided"
    assert release_and_press(900, 900) == "1 of 24 decided"
    assert release_and_press(950, 1010) == "2 of 24 decided"


def test_the_amended_key_never_passes_for_the_official_one(ui):
    official = ui.open_sample("runs").state.listing.headline
    ui.press("2", "K", "Ctrl+T")
    ui.find("Threshold").sliderReleased.emit()
    ui.settle()
    assert (ui.state.listing.headline, standing(ui)) == (official, "official")
    ui.state.show_run(ui.state.draft)
    ui.settle()
    assert standing(ui) == "preview"


def test_a_run_without_confidences_gets_no_threshold(ui):
    runs = ui.open_sample("runs").state.evaluation.runs
    ui.choose("Run", next(run.name for run in runs if next(run.side.annotations()).confidence is None))
    ui.press("Ctrl+T")
    assert "needs a run as it was given, with confidences" in ui.window.statusBar().currentMessage()


def test_the_second_run_can_be_hidden_at_once(ui):
    ui.open_sample("runs").tab("Runs").pages.show_tab("Fixed and broken")
    ui.settle()
    ui.click_cell("Fixed and broken", 0, 2)
    assert ui.state.beside
    ui.menu("Hide the Second Run")
    assert ui.state.beside is None


def test_cancelled_scores_are_not_left_under_another_runs_name(ui):
    tree = ui.open_sample("runs").tab("Scores").tree
    second = ui.state.evaluation.runs[1]
    ui.state.show_run(second, then=ui.state.background.cancel)
    ui.settle()
    assert tree.topLevelItemCount() == 0
    ui.press("Ctrl+1", "Ctrl+2")
    assert tree.sheet().items[0] == second.rows[0]


def test_options_are_those_of_what_is_open(ui):
    ui.open_sample().tab("Options")
    ui.fill("Exclude", "Event")
    ui.press("Return")
    changed = ui.state.evaluation.inputs
    ui.open_sample("lre").window.open(changed)
    ui.settle()
    assert ui.find("Exclude").text() == "Event"


def test_a_preview_is_not_called_official_and_its_refusal_goes_with_it(ui):
    ui.open_sample("spans").press("1", "Ctrl+Shift+O")
    while not (ui.state.place.judgment.differs and ui.state.place.judgment.run):
        ui.press("N")
    ui.press("2")
    assert "in a preview" in ui.notices
    ui.tab("Review")
    assert "Official" not in ui.find("The review").toPlainText()
    ui.press("Ctrl+Shift+O")
    assert "in a preview" not in ui.notices
    assert "Official" in ui.find("The review").toPlainText()


@pytest.mark.parametrize(("confidence", "title"), [("", "2  ben right"), ("0.9", "2  Run right")])
def test_verdicts_name_two_people_but_not_a_system(ui, tmp_path, confidence, title):
    header = "document\tstart\tend\tlabel\tconfidence\n"
    (tmp_path / "ann.tsv").write_text(f"{header}d\t0\t3\tA\t\n", "utf-8")
    (tmp_path / "ben.tsv").write_text(f"{header}d\t0\t4\tA\t{confidence}\n", "utf-8")
    assert ui.open(tmp_path / "ann.tsv", tmp_path / "ben.tsv").find("Run right").text() == title


@pytest.mark.parametrize("name", NAMES)
def test_the_window_counts_as_the_command_does(ui, offkey, name):
    printed = offkey("score", *arguments(samples()[name].inputs)).out
    ui.open_sample(name)
    for count, outcome in re.findall(r"([\d,.]+) (TP|FP|FN)[,)]", printed):
        assert ui.find(f"{count} {MEANINGS[Outcome(outcome)]}").text().endswith(f" {count} {outcome}")
    # The CoNLL mean has no counts.
    assert " FN" in printed or f"{ui.state.run.headline.f1:.4f}" in printed


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("slots.tsv", lambda ui: ui.export("Judgments", "Save With Every")),
        ("slots.tsv", lambda ui: ui.export("Documents", "Save as TSV")),
        ("slots.html", lambda ui: ui.menu("Save a Report")),
    ],
    ids=["judgments", "table", "report"],
)
def test_nothing_is_saved_over_a_file_that_an_option_names(ui, tmp_path, monkeypatch, name, save):
    kbp, slots = SAMPLES / "kbp", tmp_path / name
    slots.write_bytes(before := (kbp / "slots.txt").read_bytes())
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(slots), ""))
    save(ui.open(kbp / "assessments.tab", kbp / "run_a.tab", slots=str(slots)))
    assert ("Inputs are never changed" in ui.notices, slots.read_bytes()) == (True, before)
