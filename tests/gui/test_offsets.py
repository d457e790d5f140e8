import shutil

import pytest
from PySide6.QtWidgets import QFileDialog

from offkey.model import Span
from offkey_resources import SAMPLES
from tests.support.damage import DAMAGE, UNTIDY, corpus, write_table, write_texts


def f1(ui):
    return round(ui.state.listing.headline.f1, 3)


def test_a_fault_is_pointed_out_and_previewed(ui):
    ui.open_sample("spans")
    assert "count UTF-8 bytes" in ui.notices
    ui.click("Preview the correction")
    assert (f1(ui), ui.state.run.name) == (0.821, "tagger (corrected)")
    ui.click("End the preview")
    assert (f1(ui), ui.notices) == (0.168, "")
    ui.press("Ctrl+Shift+O")
    assert f1(ui) == 0.821
    assert "count UTF-8 bytes" in ui.tab("Problems").toPlainText()


def test_the_pane_shows_each_suspect_now_and_corrected(ui):
    ui.open_sample("spans").click("Show the spans")
    assert "38 of 38 suspect spans" in ui.find("Diagnosis").text()
    ui.find("Suspect spans").setFocus()
    ui.press("Down", "Down")
    line = ui.cells("Suspect spans")[ui.find("Suspect spans").currentIndex().row()]
    assert ui.state.place.annotation.offsets == line["Offsets"]
    ui.click_cell("Suspect spans", 0)
    ui.click_cell("Suspect spans", 1)
    line = ui.cells("Suspect spans")[1]
    assert ("[etúbal w]" in line["Selects now"], "[Setúbal]" in line["Would select"]) == (True, True)
    assert "LETTER E" in ui.find("The character").text()

    ui.find("Preview the correction").setFocus()
    ui.press("Space")
    ui.click_cell("Suspect spans", 0)
    assert (f1(ui), ui.state.place.judgment.outcome) == (0.821, "TP")


def test_each_run_has_its_own_diagnosis(ui):
    ui.open_sample("spans").tab("Offsets")
    ui.choose("Run", "gazetteer")
    assert (ui.find("Diagnosis").text(), ui.cells("Suspect spans")) == ("No way of miscounting was found.", [])
    ui.choose("Run", "tagger")
    assert len(ui.cells("Suspect spans")) == 38


def test_the_file_can_be_read_as_it_counts(ui):
    ui.open_sample("spans").tab("Offsets")
    ui.click("Read the run as bytes")
    assert (f1(ui), ui.state.evaluation.options["offsets"], ui.cells("Suspect spans")) == (0.821, ("bytes",), [])


def test_a_corrected_copy_is_written_and_opened(ui, tmp_path, monkeypatch):
    folder = shutil.copytree(SAMPLES / "spans", tmp_path / "spans")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda parent, title, suggested, kinds: (suggested, ""))
    ui.open(folder / "gold.tsv", folder / "tagger.tsv").tab("Offsets")
    ui.click("Write a Corrected Run…")
    ui.click("Open the copy")
    assert (f1(ui), ui.state.evaluation.inputs.runs) == (0.821, (str(folder / "tagger-corrected.tsv"),))
    assert (folder / "tagger.tsv").read_bytes() == (SAMPLES / "spans/tagger.tsv").read_bytes()


def test_a_corrected_key_is_never_shown_as_the_run_itself(ui, tmp_path):
    made = corpus(0)
    key = write_table(tmp_path / "key.tsv", made.texts, made.key, DAMAGE["inclusive ends"][0])
    ui.open(key, write_table(tmp_path / "run.tsv", made.texts, made.key), text=write_texts(tmp_path / "t", made.texts))
    assert "The key's offsets have inclusive ends" in ui.notices
    ui.click("Preview the correction")
    assert (f1(ui), ui.state.run.name) == (1, "run (key corrected)")


def test_a_sound_run_gets_no_notice(ui):
    ui.open_sample("anafora")
    assert ui.notices == ""


@pytest.fixture
def odd_text(ui, tmp_path):
    (tmp_path / "note.txt").write_bytes("é😀\r\nNew\xa0York <b>".encode())
    rows = ["document\tstart\tend\tlabel", "note\t4\t12\tLOC", "note\t9\t2\tLOC", "note\t90\t95\tLOC"]
    (tmp_path / "run.tsv").write_text("\n".join(rows), encoding="utf-8")
    return ui.open(tmp_path / "run.tsv")


def test_the_inspector_shows_invisible_characters_and_each_unit(odd_text):
    ui = odd_text
    ui.press("Ctrl+U")
    ui.state.select_text(Span(4, 12))
    model = ui.find("Characters").model()
    rows = [[model.index(row, column).data() for column in range(8)] for row in range(model.rowCount())]
    assert rows[0] == ["é", "😀", "CR", "LF", "[ N", "e", "w", "NBSP"]
    assert [row[4] for row in rows[1:]] == ["4", "5", "8", "3"]
    assert "NBSP at 7" in ui.find("The character").text()


def test_spans_that_cannot_be_shown_are_listed(odd_text):
    ui = odd_text
    ui.tab("Offsets")
    assert [line["Selects now"] for line in ui.cells("Suspect spans")] == ["[9–2] reversed", "[90–95] past the end"]
    for row in (0, 1):
        ui.click_cell("Suspect spans", row)
    assert ui.state.place.annotation.offsets == "90–95"


@pytest.fixture
def mixed(ui, tmp_path, monkeypatch):
    """Two documents of four are at fault, each in its own way."""
    made = corpus(1, documents=4, spans=10)
    ways = {"doc1": UNTIDY["length for end"], "doc2": UNTIDY["shift from part-way"]}
    run = write_table(tmp_path / "run.tsv", made.texts, made.key, lambda n, *a: ways[n](n, *a) if n in ways else a[1:])
    key = write_table(tmp_path / "key.tsv", made.texts, made.key)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out.tsv"), ""))
    ui.open(key, run, text=write_texts(tmp_path / "t", made.texts)).tab("Offsets")
    return made


def written(ui, tmp_path):
    ui.click("Write a Corrected Run…")
    return [tuple(line.split("\t")) for line in (tmp_path / "out.tsv").read_text(encoding="utf-8").splitlines()[1:]]


def test_a_documents_moves_are_plotted_and_can_be_refused(ui, mixed, tmp_path):
    ui.choose("Offsets by span or by document", "Documents")
    states = [(row["Document"], row["State"].partition(":")[0]) for row in ui.cells("Documents' offsets")]
    assert states == [
        ("doc1", "length for end"),
        ("doc2", "shift from part-way"),
        ("doc0", "nothing found"),
        ("doc3", "nothing found"),
    ]
    ui.find("Documents' offsets").setFocus()
    ui.press("Down")
    points = ui.find("Displacement against position").parent().points
    assert {amount for _, amount in points["start"]} == {-1}
    assert max(points["in place"]) < min(points["start"])
    ui.press("Space")
    assert f"You refused {len(points['start'])} and moved 0" in ui.find("Diagnosis").text()
    wrong = {row[0] for row, right in zip(written(ui, tmp_path), mixed.key, strict=True) if int(row[2]) != right[2]}
    assert wrong == {"doc2"}


def test_a_span_is_refused_or_nudged_by_key_and_by_mouse(ui, mixed, tmp_path):
    ui.click("Preview the correction")
    assert f1(ui) == 1
    ui.click_cell("Suspect spans", 0)
    _, start, end, _ = mixed.key[10]
    assert "[" in ui.find("The span in its text").text()
    ui.press("Shift+Right", "Shift+Right", "Down", "Space")
    assert ui.cells("Suspect spans")[1]["Would select"] == "Refused: it stays"
    assert (f1(ui), ui.state.run.name) == (0.95, "run (corrected)")
    ui.click("Accept or refuse the move")
    ui.click_cell("Suspect spans", 0)
    ui.click("Nudge start left")
    rows = written(ui, tmp_path)
    assert rows[10][1:3] == (str(start - 1), str(end + 2))
    assert rows[10][4] == mixed.texts["doc1"][start - 1 : end + 2].replace("\n", " ")
    assert [(int(row[1]), int(row[2])) for row in rows[11:]] == [row[1:3] for row in mixed.key[11:]]


def test_the_systems_own_texts_and_widening_are_offered(ui, tmp_path, monkeypatch):
    text, copy = "Ann Lee took aspirin in Lima today.", "[X] took aspirin in Lima today."
    key = write_table(tmp_path / "key.tsv", {"d": text}, [("d", 13, 20, "A"), ("d", 24, 28, "A")], with_words=False)
    run = write_table(tmp_path / "run.tsv", {"d": copy}, [("d", 9, 13, "A"), ("d", 20, 24, "A")], with_words=False)
    monkeypatch.setattr(
        QFileDialog, "getExistingDirectory", lambda *_: str(write_texts(tmp_path / "theirs", {"d": copy}))
    )
    ui.open(key, run, text=write_texts(tmp_path / "ours", {"d": text})).tab("Offsets")
    ui.click("The system's own texts")
    ui.click("Preview the correction")
    assert f1(ui) == 0.5
    ui.click_cell("Suspect spans", 1)
    assert "“[X]” for “Ann Lee”" in ui.find("Why it moves").text()
    ui.click("Widen cut words")
    assert f1(ui) == 1


def test_a_folder_without_the_systems_texts_is_refused_once(ui, mixed, tmp_path, monkeypatch):
    folder = write_texts(tmp_path / "other", {"x": "a", "y": "b"})
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    ui.click("The system's own texts")
    assert "no text for any of the run's documents" in ui.notices
    assert ui.find("The system's own texts").text() == "Texts it read…"


def test_problems_lists_every_mismatch_and_names_no_command(ui, tmp_path):
    texts = {"d": "word " * 3_000}
    run = write_table(tmp_path / "run.tsv", texts, [("d", at, at + 4, "A") for at in range(0, 15_000, 5)])
    lines = run.read_text().splitlines()
    run.write_text("\n".join(line.replace("word", "zzz") if n % 5 == 1 else line for n, line in enumerate(lines)))
    ui.open(run, text=write_texts(tmp_path / "t", texts))
    assert "1 to 500 of 600" in ui.tab("Problems").toPlainText()
    ui.click_link("Problems", "Next")
    page = ui.find("Problems").toPlainText()
    assert (page.count("The file gives the text as"), "offkey " in page) == (100, False)
