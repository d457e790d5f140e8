from PySide6.QtWidgets import QApplication


def choose_group(ui, words):
    row = next(row for row, line in enumerate(ui.cells("Groups of differences")) if words in line["Group"])
    ui.click_cell("Groups of differences", row)
    return row


def test_a_group_leads_to_its_differences(ui):
    ui.open_sample("anafora").tab("Patterns")
    choose_group(ui, "inside a 6-digit number")
    assert [line["Cause"] for line in ui.cells()] == ["spurious"] * 4
    ui.choose("How to group the differences", "By cause and label")
    assert not any("digit" in line["Group"] for line in ui.cells("Groups of differences"))


def test_one_verdict_goes_to_a_whole_group_and_is_undone_at_once(ui):
    ui.open_sample("anafora").tab("Patterns")
    row = choose_group(ui, "inside a 6-digit number")
    group = list(ui.state.passing)
    ui.click("Give a Verdict…")
    assert QApplication.activeWindow() is not ui.window
    ui.press("1")
    assert [ui.window.state.verdict_of(judgment) for judgment in group] == ["key-right"] * 4
    assert ui.cells("Groups of differences")[row]["Count"] == "✓ 4"
    ui.menu("Undo")
    assert not any(map(ui.window.state.verdict_of, group))


def test_a_cell_of_the_matrix_leads_to_its_judgments(ui):
    ui.open_sample("runs").tab("Patterns")
    ui.choose("How to group the differences", "Confusion matrix")
    cells = ui.cells("Label confusion matrix")
    row, column = next((r, c) for r in range(1, 5) for c in range(1, 5) if r != c and cells[r][str(c)])
    ui.click_cell("Label confusion matrix", row, column)
    assert len(ui.cells()) == int(cells[row][str(column)])
    assert len({line["Label"] for line in ui.cells()}) == 1
    assert "→" in ui.cells()[0]["Label"]


def test_the_groups_follow_the_run_on_screen(ui):
    ui.open_sample("spans").tab("Patterns")
    ui.press("Ctrl+Shift+O")
    counts = [int(line["Count"]) for line in ui.cells("Groups of differences")]
    assert sum(counts) == sum(judgment.differs for judgment in ui.state.run.judgments()) == 11
