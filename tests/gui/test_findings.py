"""From the window to a paper: figures, tables, breakdowns, a tagged sample, and getting about."""

import pytest
from lxml import etree
from PySide6.QtCore import QPoint, QUrl
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMessageBox, QTableView, QTreeView

from offkey.review.review_file import ReviewFile
from offkey.review.tagging import Category
from offkey_gui.panes.review.sampling import TAG_KEYS
from offkey_gui.widgets.names import Names
from tests.support.latex import compiled


@pytest.fixture
def save_as(monkeypatch):
    def answer(*paths, kind=""):
        answers = iter(paths)
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(next(answers, "")), kind))
        return paths[-1]

    return answer


def copied():
    return [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]


def test_a_figure_is_saved_as_its_name_says(ui, save_as, monkeypatch, tmp_path):
    ui.open_sample().tab("Scores")
    monkeypatch.setattr(QMessageBox, "warning", lambda *_: None)
    save_as(tmp_path / "fig.jpg", tmp_path / "fig.pdf", kind="PNG picture (*.png)")
    ui.click("Save the figure…")
    save_as(tmp_path / "labels", kind="SVG drawing (*.svg)")
    ui.click("Save the figure…")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["fig.pdf", "labels.svg"]
    assert (tmp_path / "fig.pdf").read_bytes().startswith(b"%PDF")
    assert set(ui.state.listing.labels) <= set(etree.parse(tmp_path / "labels.svg").getroot().itertext())


def test_an_added_ending_replaces_no_file_unasked(ui, save_as, monkeypatch, tmp_path):
    (earlier := tmp_path / "passage.v2.pdf").write_bytes(b"kept")
    ui.open_sample()
    for answer, start in ((QMessageBox.StandardButton.No, b"kept"), (QMessageBox.StandardButton.Yes, b"%PDF")):
        monkeypatch.setattr(QMessageBox, "question", lambda *_, answer=answer: answer)
        save_as(tmp_path / "passage.v2")
        ui.menu("Save the Passage as a Figure")
        assert earlier.read_bytes().startswith(start)


def test_the_score_table_exports_the_rows_that_are_unfolded(ui):
    tree = ui.open_sample().tab("Scores").tree
    ui.export("Scores", "Copy as TSV")
    unfolded = tree.topLevelItemCount() + tree.topLevelItem(0).childCount()
    assert len(copied()) - 1 == unfolded < len(ui.state.run.rows)


def test_a_table_exports_its_order_on_screen(ui):
    ui.open_sample("runs")
    header = ui.find("Documents").horizontalHeader()
    ui.click(header.viewport(), QPoint(header.sectionViewportPosition(1) + 12, 8))
    ui.export("Documents", "Copy as TSV")
    assert [row[:2] for row in copied()[1:]] == [[row["Document"], row["FP"]] for row in ui.cells("Documents")]
    assert [int(row[1]) for row in copied()[1:]] == sorted(int(row[1]) for row in copied()[1:])


@pytest.mark.parametrize("sample", ["anafora", "runs", "spans", "lre", "kbp", "timeml"])
def test_every_table_compiles(ui, tmp_path, sample):
    tables = {}

    def copy_all():
        for view in [*ui.window.findChildren(QTableView), *ui.window.findChildren(QTreeView)]:
            if view.isVisible() and view.model().rowCount():
                ui.export(view.accessibleName(), "Copy as LaTeX")
                tables[view.accessibleName()] = QGuiApplication.clipboard().text()

    ui.open_sample(sample)
    for title in ui.window.tabs.shown_titles:
        pane = ui.tab(title)
        copy_all()
        for page in pane.pages.shown_titles if title == "Runs" else ():
            pane.pages.show_tab(page)
            ui.settle()
            copy_all()
        if choice := {
            "Scores": ("Which table or chart", "Breakdown"),
            "Patterns": ("How to group the differences", "Confusion"),
        }.get(title):
            ui.choose(*choice)
            copy_all()
    assert {"Documents", "Judgments", "Scores"} < tables.keys()
    assert len(set(tables.values())) == len(tables)
    assert compiled(tables.values(), tmp_path).count("Table ") >= len(tables)


def test_a_breakdowns_numbers_lead_to_their_judgments(ui, monkeypatch, tmp_path):
    ui.open_sample("runs").tab("Scores")
    ui.choose("Which table or chart", "Breakdown")
    (tmp_path / "m.csv").write_text(
        "name,site\n" + "".join(f"{unit},s{n % 2}\n" for n, unit in enumerate(ui.state.run.units))
    )
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "m.csv"), ""))
    ui.choose("Break down by", "By a table")
    rows = ui.cells("Breakdown")
    ui.click_cell("Breakdown", 1, 4)
    assert [row["Site"] for row in rows] == ["s0", "s1"]
    assert len(ui.cells()) == int(rows[1]["FN"]) > 0


def draw(ui, size):
    ui.menu("Draw a Sample to Tag")
    ui.find("Size of the sample").setValue(size)
    ui.click("Draw")
    ui.window.activateWindow()
    ui.settle()
    return [ui.state.run.id_of(each) for each in ui.state.passing]


def test_a_sample_is_tagged_by_keys_and_kept_apart_from_verdicts(ui, save_as, offkey, tmp_path):
    drawn = draw(ui.open_sample(), 4)
    for name in ("Spelling", "Hard case", "spelling"):
        ui.fill("New category", name)
        ui.press("Return")
    ui.press("S", "H", "S", "P", "S", "H", "S")
    assert [row["Tags"] for row in ui.cells()] == ["Spelling", "Hard case", "Hard case", "Spelling"]
    ui.click("Table…")
    assert [(row["Count"], row["Share"], row["95% interval"]) for row in ui.cells("Kinds of error")] == [
        ("2", "50%", "15%–85%")
    ] * 2
    review = save_as(tmp_path / "r.offkey")
    ui.menu("Save the Review As")
    with ReviewFile(review) as stored:
        assert (stored.current(), list(stored.tagging.tags)) == ([], drawn)
    (sample,) = offkey("review", "tags", review, "--format", "json").json["samples"]
    assert [(each["category"], each["count"]) for each in sample["categories"]] == [("Spelling", 2), ("Hard case", 2)]
    assert offkey("review", "merge", review, review, "-o", tmp_path / "m.offkey").status == 0
    assert offkey("review", "tags", tmp_path / "m.offkey", "--format", "json").json["samples"] == [sample]
    ui.click("Leave the sample")
    assert draw(ui, 9)[:4] == drawn


def test_wilsons_interval_is_the_published_one():
    """Newcombe (1998), table I."""
    assert Category("", [None] * 81, 263).interval == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert Category("", [], 20).interval == pytest.approx((0, 0.1611), abs=5e-5)


def test_no_command_has_a_tags_key(ui):
    taken = {keys.toString() for _, command in ui.open_sample().window.menus.commands() for keys in command.shortcuts()}
    assert taken.isdisjoint(TAG_KEYS)


def test_part_of_a_name_filters_the_list_and_goes_there(ui):
    last = ui.open_sample().state.run.units[-1]
    ui.press("Ctrl+G")
    ui.type(last[2:].upper())
    ui.press("Return")
    assert ([row["Document"] for row in ui.cells("Documents")], ui.state.place.shelf) == ([last], last)


def test_words_are_found_in_all_the_texts(ui):
    run = ui.open_sample().state.run
    ui.press("Ctrl+Alt+F")
    ui.type("the")
    QTest.qWait(300)
    ui.settle()
    rows = ui.cells("Places in all the texts")
    assert len(rows) == sum(run.text(unit).lower().split().count("the") for unit in run.units)
    ui.click_cell("Places in all the texts", len(rows) - 1, 1)
    assert ui.state.place.document == rows[-1]["Document"] != run.units[0]


@pytest.mark.parametrize(
    "pattern", ["ID{:03}_clinic_note_of_the_day", "clinic_note_of_the_day_{:03}", "clinic_note_{:03}_of_the_day"]
)
def test_names_are_not_cut_where_they_differ(pattern):
    every = [pattern.format(number) for number in range(150)]
    shortened = [Names(every).shortened(name, lambda text: len(text) <= 11) for name in every]
    assert (len(set(shortened)), max(map(len, shortened))) == (150, 11)


def test_a_notice_moves_no_control(ui):
    controls = [ui.open_sample().find(name) for name in ("Documents", "Outcome", "Judgments", "The selected judgment")]
    before = [each.mapTo(ui.window, QPoint()) for each in controls]
    ui.window.notices.post("any", "Something to say. " * 12)
    ui.settle()
    assert ui.find("Dismiss")
    assert [each.mapTo(ui.window, QPoint()) for each in controls] == before


def test_open_starts_from_the_files_in_view(ui):
    ui.open_sample().press("Ctrl+O")
    assert ui.find("Key").text() == str(ui.state.evaluation.inputs.key)


def test_the_manual_opens_and_its_links_lead_on(ui):
    ui.menu("Manual")
    page = ui.find("The manual")
    page.anchorClicked.emit(QUrl("docs/patterns.md#breakdowns"))
    assert page.textCursor().block().text() == "Breakdowns"
    ui.fill("Search the manual", "pubtator")
    assert page.textCursor().selectedText().lower() == "pubtator"
