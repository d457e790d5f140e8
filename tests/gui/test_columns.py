from PySide6.QtWidgets import QDialog

from tests.support.spans import KEY, RUN, corpus, counts, listed, save, with_text

PREVIEW = "The table's first rows"


def odd_table(path, spans):
    rows = [f"{label};{start};{end};{name};<b>{text}\n" for name, start, end, label, text in with_text(spans)]
    return save(path, "kind;from;to;story;text\n" + "".join(rows))


def dialogs(ui):
    return [each for each in ui.window.findChildren(QDialog) if each.isVisible()]


def assign(ui):
    for name, place in (("document", "4"), ("start", "2"), ("end", "3"), ("label", "1")):
        ui.choose(f"Column for {name}", place)


def test_columns_are_assigned_by_keyboard(ui, tmp_path):
    ui.open(corpus(tmp_path)[0], odd_table(tmp_path / "odd.csv", RUN))
    assert ui.cells(PREVIEW)[1] == {"1": "PER", "2": "0", "3": "3", "4": "a", "5: Text": "<b>Zoë"}
    ui.press("Return")
    assert dialogs(ui)
    ui.press("4", "Tab", "2", "Tab", "3", "Tab", "1", "Tab", "Home")
    assert list(ui.cells(PREVIEW)[0]) == ["1: Label", "2: Start", "3: End", "4: Document", "5"]
    ui.press("Return")
    assert (dialogs(ui), listed(ui.state.run.side)) == ([], RUN)
    assert ui.state.evaluation.options["columns"] == ("label=1", "start=2", "end=3", "document=4", "text=-")
    before = ui.state.place.judgment
    ui.press("N")
    assert ui.state.place.judgment is not before


def test_key_and_run_are_asked_about_in_turn(ui, tmp_path):
    ui.open(odd_table(tmp_path / "gold.csv", KEY), odd_table(tmp_path / "run.csv", RUN))
    assign(ui)
    ui.press("Return")
    assert ui.find("Column for document").currentText() == "4: story"
    ui.press("Return")
    assert counts(ui.state.run.headline) == (2, 3, 3)


def test_a_column_holds_one_thing_and_a_wrong_answer_is_asked_again(ui, tmp_path):
    ui.open(corpus(tmp_path)[0], odd_table(tmp_path / "odd.csv", RUN))
    assign(ui)
    ui.choose("Column for start", "1")
    assert ui.find("Column for label").currentText() == "None"
    ui.press("Return")
    assert ui.find("Column for start").currentText() == "1: kind"
    ui.press("Escape")
    assert (dialogs(ui), ui.state.evaluation) == ([], None)
