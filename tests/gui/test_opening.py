"""The start page, options, problems and reloading."""

import threading

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QHeaderView, QLabel, QLineEdit, QWidget

from offkey.campaigns.registry import CAMPAIGNS
from offkey.model import Code
from offkey_gui.panes.start.page import StartPage
from offkey_gui.preferences import Preferences
from offkey_gui.samples import samples
from offkey_gui.theme import DARK
from offkey_gui.window import Window
from offkey_resources import SAMPLES
from tests.support.anafora import entity, write_document, write_pair
from tests.support.driver import Driver

KEY = [entity("a", "0,3", "Month", Type="May"), entity("b", "4,6", "Day")]
RUN = [entity("a", "0,3", "Month", Type="June"), entity("b", "4,5", "Day")]


def labels(ui):
    return " ".join(each.text() for each in ui.window.findChildren(QLabel) if each.isVisible())


def test_typed_paths_are_recognised_opened_and_remembered(ui, qtbot, tmp_path):
    key, run = write_pair(tmp_path, KEY, RUN, "May 21")
    ui.fill("Key", str(key))
    ui.fill("Runs", str(run))
    qtbot.waitUntil(lambda: "✓ Anafora. Key: key (Anafora, 2 files). Run: run (Anafora, 1 file)." in labels(ui))
    ui.press("Return")
    assert ui.window.windowTitle() == "run against key – offkey"

    later = Driver()
    later.click("run against key")
    assert len(later.cells()) == 2
    later.close()


def drop(ui, *names):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(SAMPLES / name)) for name in names])
    event = QDropEvent(
        QPointF(5, 5), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    )
    ui.window.findChild(QWidget, "start").eventFilter(ui.window, event)
    ui.click("Open")
    return ui.state.evaluation


def test_dropped_folders_are_told_apart_by_name(ui):
    assert drop(ui, "anafora/parser", "anafora/gold").title == "parser against gold"


def test_a_dropped_pair_takes_the_place_of_what_is_open_and_a_dropped_run_joins_it(ui):
    drop(ui, "anafora/parser", "anafora/gold")
    assert drop(ui, "spans/tagger.tsv", "spans/gold.tsv").title == "tagger against gold"
    key, first, second = samples()["runs"].inputs.paths[:3]
    ui.open(key, first)
    assert drop(ui, second).inputs.paths == [key, first, second]


def test_typing_begins_in_the_key(ui):
    ui.type("gold")
    assert ui.find("Key").text() == "gold"


def test_a_failure_is_shown_on_the_start_page_with_the_paths_kept(ui, tmp_path):
    ui.open(tmp_path / "absent", tmp_path)
    assert "There is no such file or folder." in labels(ui)
    assert ui.find("Key").text() == str(tmp_path / "absent")


def test_options_change_the_score_in_place(ui):
    ui.open_sample().press("N", "N")
    place = ui.state.place.judgment.first.offsets
    ui.tab("Options")
    ui.fill("Exclude", "Two-Digit-Year, Event")
    ui.press("Return")
    assert ui.find("+ 17 FP")
    ui.click(ui.find("Overlap"), ui.find("Overlap").rect().adjusted(6, 8, 0, 0).topLeft())
    assert "exclude:Two-Digit-Year,Event|overlap:yes" in ui.state.evaluation.signature
    assert ui.state.place.judgment.first.offsets == place


def test_an_option_that_cannot_work_is_explained_and_the_scores_stay(ui):
    ui.open_sample().tab("Options")
    ui.find("Temporal closure").setFocus()
    ui.press("Space")
    assert "Temporal closure needs --include" in ui.notices
    assert ui.find("F1 0.617")


def test_a_run_that_lacks_documents_can_be_scored_on_the_rest(ui, tmp_path):
    key, run = write_pair(tmp_path, KEY, KEY)
    write_document(key, "other", KEY)
    ui.open(key, run)
    assert "The run lacks 1 of the key's 2 documents" in ui.notices
    ui.click("Score only the rest")
    assert ui.find("F1 1.000")


def test_a_broken_file_is_listed_and_the_total_marked_incomplete(ui, tmp_path):
    key, run = write_pair(tmp_path, KEY, KEY)
    write_document(key, "other", [*KEY, KEY[0]])
    ui.open(key, run).click("Show the problem")
    assert "Duplicate id: “a” is already used on line 3" in ui.find("Problems").toPlainText()
    assert "our reading, incomplete" in labels(ui)


def test_without_texts_everything_else_works_and_texts_can_be_supplied(ui, tmp_path, monkeypatch):
    ui.open(*write_pair(tmp_path, KEY, RUN))
    assert "No text was found for doc" in labels(ui)
    assert "Type is “May” in the key, but “June” in the run." in ui.inspector
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/doc.txt").write_text("May 21")
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getExistingDirectory", lambda *_: str(tmp_path / "texts"))
    ui.click("Choose the Folder of Texts…")
    assert ui.find("Source text").text == "May 21"


def test_a_run_alone_is_shown_without_scores(ui):
    ui.open(SAMPLES / "anafora/parser", text=SAMPLES / "anafora/gold")
    assert [column.title for column in ui.find("Source text").scene.columns] == ["Run: parser"]
    assert len(ui.cells()) == 20
    assert "Scores" not in ui.window.tabs.shown_titles


def test_a_run_that_changes_on_disk_is_reloaded_in_place(ui, qtbot, tmp_path):
    key, run = write_pair(tmp_path, KEY, RUN, "May 21")
    ui.open(key, run).press("N")
    write_document(run, "doc", [KEY[0], RUN[1]])
    qtbot.waitUntil(lambda: ui.state.run.headline.f1 == 0.5, timeout=30_000)
    assert ui.state.place.judgment.label == "Day"


def test_text_that_looks_like_markup_stays_text(ui, tmp_path):
    ui.open(*write_pair(tmp_path, [entity("a", "0,11", "<i>T</i>", Note="<img src=x>")], [], "<b>bold</b>"))
    assert all(words in ui.inspector for words in ("“<b>bold</b>”", "<i>T</i>", "<img src=x>"))
    assert ui.cells()[0]["Statement"] == "<i>T</i> “<b>bold</b>”, Note: <img src=x>"


def test_the_dark_theme_is_remembered(ui):
    ui.open_sample().menu("Dark Theme")
    assert ui.find("Source text").viewport().grab().toImage().pixelColor(60, 2).name() == DARK.paper
    later = Driver()
    assert later.window.theme.colours is DARK
    later.close()


def test_every_control_has_an_accessible_name_and_no_shortcut_is_used_twice(ui):
    ui.open_sample()
    nameless = set()
    for title in (*ui.window.tabs.shown_titles, *ui.window.side_tabs.shown_titles):
        ui.tab(title)
        for widget in ui.window.findChildren(QWidget):
            is_control = isinstance(widget, QAbstractButton | QAbstractItemView | QComboBox | QLineEdit)
            is_part = isinstance(widget, QHeaderView) or widget.focusPolicy() == Qt.FocusPolicy.NoFocus
            text = widget.text() if isinstance(widget, QAbstractButton) else ""
            if (
                is_control
                and widget.isVisible()
                and not (is_part or text or widget.accessibleName() or widget.parent().accessibleName())
            ):
                nameless.add((title, type(widget).__name__))
    assert not nameless
    keys = [key.toString() for _, command in ui.window.menus.commands() for key in command.shortcuts()]
    assert len(keys) == len(set(keys))


def test_a_swapped_key_and_run_are_put_right_with_one_click(ui):
    ui.open(SAMPLES / "anafora/parser", SAMPLES / "anafora/gold")
    assert "wrong way round" in ui.notices
    ui.click("Swap them")
    assert (ui.state.evaluation.title, ui.notices) == ("parser against gold", "")


def test_an_encoding_can_be_given_before_anything_is_open(ui, tmp_path):
    key = tmp_path / "gold.tsv"
    key.write_bytes("document\tstart\tend\tlabel\nd\t0\t2\t地名\n".encode("shift_jis"))
    ui.fill("Key", str(key))
    ui.fill("Runs", str(key))
    ui.click("Options…")
    ui.fill("Encoding", "shift_jis")
    ui.click("Open")
    assert list(ui.state.listing.labels) == ["地名"]


def test_a_problem_that_an_option_may_mend_leads_to_its_field(ui):
    ui.open_sample().window.problems_found.emit([Code.OTHER_FILES.problem("Two files hold one document.")])
    ui.tab("Problems")
    ui.click_link("Problems", "Set “XML name regex”")
    assert ui.window.focusWidget().accessibleName() == "XML name regex"


def test_a_task_that_cannot_read_the_files_does_not_stay_chosen(ui):
    ui.open_sample().tab("Options")
    ui.choose("Task", CAMPAIGNS["lre"].title)
    assert "those from before" in ui.notices
    assert ui.find("Task").value == "anafora"


def test_files_that_are_slow_to_open_are_named_meanwhile_and_kept_after_cancelling(qtbot, monkeypatch):
    let_go = threading.Event()
    monkeypatch.setattr("offkey_gui.state.opening.load", lambda *given: let_go.wait(10))
    window, inputs = Window(Preferences()), samples()["spans"].inputs
    qtbot.addWidget(window)
    window.open(inputs)
    window.show()
    qtbot.waitUntil(lambda: window.findChild(StartPage) is not None)
    window.state.background.cancel()
    let_go.set()
    assert window.findChild(StartPage).inputs.paths == inputs.paths
