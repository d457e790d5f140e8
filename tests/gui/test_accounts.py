from PySide6.QtWidgets import QDialog

from offkey_resources import SAMPLES
from tests.support.spans import save


def test_a_table_beside_an_anafora_key_says_what_was_compared_and_what_was_not_read(ui, tmp_path):
    rows = "document\tstart\tend\tlabel\t<b>mood\nharbour-notice\t37\t41\tYear\tglad\n"
    ui.open(SAMPLES / "anafora/gold", save(tmp_path / "run.tsv", rows))
    asides = ui.find("Beside the score").text()
    assert "compared as plain spans" in asides and "column 5 “<b>mood” (1)" in asides

    ui.click("Account of the run")
    assert [ui.find(fact).text() for fact in ("Format", "Holds", "Not read")] == [
        "a table",
        "1 span",
        "column 5 “<b>mood” (1)",
    ]
    ui.press("Escape")
    ui.click("Account of the key")
    assert [ui.find(fact).text() for fact in ("Format", "Annotators")] == ["Anafora", "gold"]
    ui.press("Escape")
    assert not any(dialog.isVisible() for dialog in ui.window.findChildren(QDialog))


def test_nothing_stands_beside_a_score_that_judges_all_there_is(ui):
    ui.open_sample()
    assert ui.state.run.scorer and not ui.find("Beside the score").text()
