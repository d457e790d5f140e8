"""Moving about the sample, by keys and clicks."""

from PySide6.QtGui import QGuiApplication


def selected(ui):
    judgment = ui.state.place.judgment
    return judgment.unit, judgment.label, judgment.first.offsets


def test_it_opens_on_the_first_difference(ui):
    ui.open_sample()
    assert selected(ui) == ("harbour-notice", "Two-Digit-Year", "15–17")
    assert "Two-Digit-Year “24”\nThe run says this, and the key does not." in ui.inspector
    assert ui.find("F1 0.617")
    assert ui.cells("Documents")[0] == {"Document": "harbour-notice", "FP": "9", "FN": "8", "F1": "0.56"}


def test_n_visits_every_difference_across_documents_and_p_goes_back(ui):
    ui.open_sample()
    seen = []
    for _ in range(24):
        seen.append(ui.state.place.judgment)
        assert ui.find("Judgments").items[ui.find("Judgments").currentIndex().row()] is seen[-1]
        ui.press("N")
    assert seen == [judgment for judgment in ui.state.run.judgments() if judgment.differs]
    assert ui.state.place.judgment is seen[0]
    ui.press("P")
    assert ui.state.place.document == "world-clock"


def test_a_link_leads_to_the_root_and_back_and_forward_retrace(ui):
    ui.open_sample().click_cell("Judgments", 3)
    assert "The root difference is Month-Of-Year “May”" in ui.inspector
    ui.click_link("The selected judgment", "Month-Of-Year “May”")
    assert selected(ui) == ("harbour-notice", "Month-Of-Year", "85–88")
    assert "so it costs 2 judgments: 2 FP and 2 FN" in ui.inspector
    ui.press("Alt+Left")
    assert selected(ui)[1] == "Next"
    ui.press("Alt+Right")
    assert selected(ui)[1] == "Month-Of-Year"


def test_each_count_in_the_header_lists_that_many_judgments(ui):
    ui.open_sample()
    for chip, count in (("✓ 29 TP", 29), ("+ 19 FP", 19), ("− 17 FN", 17)):
        ui.click(chip)
        assert len(ui.cells()) == count


def test_filters_combine_and_clear(ui):
    ui.open_sample().press("W")
    ui.choose("Cause", "boundary")
    assert len(ui.cells()) == 4
    ui.choose("Label", "Part-Of-Day")
    assert [row["Document"] for row in ui.cells()] == ["harbour-notice"]
    ui.click("Clear filters")
    ui.press("/")
    ui.type("SPRING")
    ui.press("Return")
    assert [row["Statement"].split()[0].lstrip("[") for row in ui.cells()] == ["Season-Of-Year"]
    ui.press("N")
    assert ui.state.place.document == "seed-library"


def test_n_follows_the_order_of_a_sorted_table(ui):
    ui.open_sample().press("W")
    header = ui.find("Judgments").horizontalHeader()
    point = header.rect().center()
    point.setX(header.sectionViewportPosition(3) + 15)
    ui.click(header.viewport(), point)
    labels = [row["Statement"].split()[0].lstrip("[") for row in ui.cells()]
    assert labels == sorted(labels)
    ui.click_cell("Judgments", 0)
    ui.press("N")
    assert ui.find("Judgments").currentIndex().row() == 1


def test_documents_by_click_and_by_key(ui):
    ui.open_sample().click_cell("Documents", 1)
    assert ui.find("Source text").text.startswith("SEED LIBRARY")
    ui.press("]")
    assert ui.state.place.document == "world-clock"
    ui.click_cell("Documents", 0, 2)
    assert len(ui.cells()) == 8


def test_a_number_in_the_score_table_leads_to_its_judgments(ui):
    tree = ui.open_sample().tab("Scores").tree
    item = next(
        each for each in map(tree.topLevelItem, range(tree.topLevelItemCount())) if each.text(0) == "Month-Of-Year"
    )
    tree.scrollToItem(item)
    ui.click(tree.viewport(), tree.visualRect(tree.indexFromItem(item, 4)).center())
    assert len(ui.cells()) == int(item.text(4)) == 5
    ui.press("Alt+Left")
    assert ui.find("F1 0.617")


def test_a_judgment_is_copied_as_text(ui):
    ui.open_sample().click_cell("Judgments", 4)
    ui.press("Ctrl+C")
    assert "the key's label is Period and the run's is Calendar-Interval" in QGuiApplication.clipboard().text()


def test_the_filtered_table_is_exported(ui, tmp_path, monkeypatch):
    target = tmp_path / "table.tsv"
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getSaveFileName", lambda *_: (str(target), ""))
    ui.open_sample().press("Ctrl+E")
    ui.pick("Save With Every Field")
    assert len(target.read_text(encoding="utf-8-sig").splitlines()) == 1 + 11
