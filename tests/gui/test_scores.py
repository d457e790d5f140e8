"""The Scores tab."""

from PySide6.QtGui import QGuiApplication

from offkey_gui.state.filtering import MISSES


def go_to_column(ui, heading):
    tree = ui.tab("Scores").tree
    tree.setFocus()
    tree.setCurrentItem(tree.topLevelItem(0), 0)
    while tree.sheet().header[tree.currentColumn()] != heading:
        before = tree.currentColumn()
        ui.press("Right")
        assert tree.currentColumn() == before + 1
    return tree


def test_any_number_is_reached_by_keyboard(ui):
    go_to_column(ui.open_sample(), "FN")
    ui.press("Return")
    assert (ui.state.filter.outcomes, len(ui.state.passing)) == (MISSES, 17)


def test_a_campaigns_own_tally_leads_to_the_judgments_that_add_up_to_it(ui):
    tree = go_to_column(ui.open_sample("muc-st"), "MIS")
    ui.press("Return")
    shares = [judgment.counts.extra["MIS"] for judgment in ui.state.passing]
    assert all(shares)
    assert sum(shares) == int(tree.currentItem().text(tree.currentColumn())) > 0


def test_a_campaigns_own_tables_are_shown_and_exported(ui):
    ui.open_sample("lre").tab("Scores")
    grid = ui.state.run.rules.grids(ui.state.run)[0]
    ui.choose("Which table or chart", grid.title)
    assert [row[""] for row in ui.cells("The campaign's table")] == list(grid.rows)
    ui.export("The campaign's table", "Copy as TSV")
    assert QGuiApplication.clipboard().text().splitlines()[0].split("\t")[1:] == list(grid.columns)
