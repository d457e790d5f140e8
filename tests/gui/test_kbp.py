"""Slot filling in the window."""

from offkey.model.timeline import moment
from tests.support.kbp import SF, assessed, response, write_pair


def highlights(ui, column, selected=True):
    """Label, way of drawing and words, for each highlight that has a lane."""
    view, found = ui.find("Source text"), set()
    row = view.rows.at(0)
    while row:
        for each in row.cells[column].placed:
            if each.lane is not None and each.is_selected == selected:
                words = (view.text[slice(*map(row.line.offset_at, stretch))] for stretch in each.stretches)
                found.add((each.label[2:].removeprefix("… "), each.support, " ".join(words).strip()))
        row = view.rows.after(row)
    return found


def test_the_three_roles_are_drawn_apart_with_their_judgments(ui):
    ui.open_sample("kbp")
    ui.click_cell("Judgments", [row["Cause"] for row in ui.cells()].index("judged inexact"))
    shown = highlights(ui, 1)
    assert {each for each in shown if each[1] != "wash"} == {
        ("per:spouse · offsets inexact", "", "the painter José"),
        ("entity · correct", "box", "She"),
        ("entity · correct", "box", "Marta Quillfeather"),
    }
    assert {label for label, support, _ in shown if support == "wash"} == {"justification · correct"}
    assert {support for _, support, _ in highlights(ui, 1, selected=False)} == {""}
    assert "X: inexact" in ui.inspector
    assert ui.find("Source text").scene.columns[1].title == "Run: run_a · ZZA_ENG_20090314.0001"


def test_a_missed_answer_shows_the_keys_evidence(ui):
    ui.open_sample("kbp")
    assert ("per:title · offsets correct", "", "engineer") in highlights(ui, 0)
    assert highlights(ui, 1) == set()
    assert "“Quillfeather, 52, joined the company in June 2001 as an engineer.”" in ui.inspector


def test_other_evidence_is_a_click_away_and_a_late_end_is_explained(ui, tmp_path):
    for name in ("D1", "D2"):
        (tmp_path / name).write_text(f"Ada, once poet, {name} says so.")
    key = [assessed("poet", "C", 1, document=name) for name in ("D1", "D2")]
    ui.open(*write_pair(tmp_path, key, [response("x", document="D3")]))
    assert "end one character late" in ui.inspector
    ui.click_link("The selected judgment", "D2")
    assert "D2 says" in ui.find("Source text").text


def test_browsing_by_query_slot_and_document(ui):
    ui.open_sample("kbp")
    assert [(row["Query"], row["FP"]) for row in ui.cells("Documents")][:2] == [
        ("Marta Quillfeather (SF13_ENG_901)", "6"),
        ("Brindle & Voss (SF13_ENG_902)", "2"),
    ]
    ui.choose("Browse by", "Slots")
    ui.click_cell("Documents", [row["Slot"] for row in ui.cells("Documents")].index("per:title"))
    assert [(row["Query"], row["Statement"].split()[0]) for row in ui.cells()] == [
        ("Marta Quillfeather (SF13_ENG_901)", "per:title")
    ] * 3
    ui.choose("Browse by", "Documents")
    ui.click_cell("Documents", [row["Document"] for row in ui.cells("Documents")].index("ZZB_ENG_20100902.0031"))
    assert ui.find("Source text").text.startswith('<DOC id="ZZB_ENG_20100902.0031"')


def test_a_run_opens_with_no_key_and_indexing_shows_its_progress(ui):
    steps = []
    ui.state.background.progressed.connect(lambda *step: steps.append(step))
    ui.open(None, SF / "run_a.tab", text=SF / "corpus")
    assert ("Indexing the corpus", 0, 4) in steps
    assert len(ui.state.passing) == 22
    assert ("per:employee_or_member_of", "", "Brindle &amp; Voss") in highlights(ui, 0)
    assert "“Marta Quillfeather”" in ui.inspector


def test_unassessed_responses_are_a_queue(ui):
    ui.open(SF / "assessments.tab", SF / "run_b.tab", text=SF / "corpus", slots=str(SF / "slots.txt"))
    ui.choose("Cause", "unassessed")
    ui.press("W", "N")
    queue = list(ui.state.passing)
    assert len(queue) == 4
    ui.state.select(next(each for each in queue if each.run[0].text == "engineer"))
    assert "The same filler with other filler offsets was judged C" in ui.inspector
    ui.press("2")
    assert ui.find("Equivalence class").currentText() == "Same as engineer"
    ui.press("Return", "1")
    ui.choose("Judgment", "Inexact")
    ui.press("Return")
    assert sorted(filter(None, map(ui.window.state.verdict_of, queue))) == ["key-right", "run-right"]
    assert "0.541" in ui.find("What-if score").text()


def test_t1_to_t4_of_key_and_run_are_on_the_timeline(ui):
    ui.open_sample("kbp-temporal")
    assert "The tuple scores 0.512" in ui.inspector
    assert {"T1 1988-01-01", "T2 1988-12-31"} <= {label for label, _, _ in highlights(ui, 0)}
    began, ended = ui.tab("Timeline").plot.rows
    assert [each[:2] for each in began.shared] == [(moment(1988), moment(1989))]
    assert (bool(ended.key), bool(ended.run)) == (True, True)
