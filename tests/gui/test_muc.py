"""MUC's chains, slots and pointers in the window."""

from tests.support.muc import SAMPLE, entities, files


def labels(ui, column):
    """What is written under the highlights on screen, with the words above it."""
    view, text = ui.find("Source text"), ui.state.run.text(ui.state.place.document)
    placed = (each for shown in view.shown() for each in shown.row.cells[column].placed if each.lane is not None)
    return {(text[span.start : span.end], each.label) for each in placed for span in each.mark.spans}


def go_to(ui, label, reason):
    for _ in ui.state.passing:
        if (ui.state.place.judgment.label, ui.state.place.judgment.reason) == (label, reason):
            return
        ui.press("N")
    raise AssertionError(f"no {label} with {reason!r}")


def test_a_mention_lights_its_chain_on_both_sides(ui):
    ui.open_sample("muc-co")
    go_to(ui, "COREF", "chain differs")
    assert {("his", "− Felix Brandvold"), ("Mr. Brandvold", "✓ Felix Brandvold")} <= labels(ui, 0)
    assert {("his", "+ Adair"), ("Ms. Adair", "✓ Adair")} <= labels(ui, 1)
    assert "The run splits it into 2 pieces: 1 of 2 links right." in ui.inspector
    table = ui.state.explanations[1].table
    assert [table.rows[index][0][0].text for index in table.stressed] == ["his"]
    ui.click_link("The selected judgment", "Nora Adair")
    assert ui.state.place.judgment.first.text == "Nora Adair"


def test_slots_are_aligned_and_pointers_are_followed(ui):
    ui.open_sample("muc-st")
    go_to(ui, "SUCCESSION_EVENT", "VACANCY_REASON differs")
    assert "vac_reason 1 INC DEPART_WORKFORCE OTH_UNK" in " ".join(ui.inspector.split())
    ui.click_link("The selected judgment", "Wexcombe Glass Corp.")
    assert ui.state.place.judgment.label == "ORGANIZATION"
    ui.click_link("The selected judgment", "SUCCESSION_EVENT “")
    assert ui.state.place.judgment.reason == "VACANCY_REASON differs"


def test_each_fill_is_found_by_search_and_marked_as_it_fared(ui):
    ui.open_sample("muc-te")
    go_to(ui, "ORGANIZATION", "ORG_ALIAS differs")
    assert {
        ("Wexcombe Glass Corp.", "✓ ORG_NAME (by search)"),
        ("Wexcombe Glass", "− ORG_ALIAS (by search)"),
        ("TOLEDO", "· ORG_LOCALE (by search)"),
    } <= labels(ui, 0)
    assert "found by search" in ui.inspector


def test_a_submission_opens_with_all_its_runs(ui):
    ui.open(SAMPLE / "ne.key", SAMPLE / "Fieldfare-NE.tar.Z")
    assert ui.find("F1 0.9000")
    ui.choose("Run", "Fieldfare-NE-response.eager")
    assert ui.find("F1 0.8312")


def test_a_tally_leads_to_its_judgments(ui):
    tree = ui.open_sample("muc").tab("Scores").tree
    headings = [tree.headerItem().text(index) for index in range(9)]
    assert headings == ["Row", "POS", "ACT", "COR", "PAR", "INC", "MIS", "SPU", "NON"]
    ui.click_cell("Scores", 0, headings.index("INC"))
    assert [judgment.code for judgment in ui.state.rows] == ["INC"] * 5


def test_the_intended_rules_are_an_option(ui, tmp_path):
    ui.open(*files(tmp_path, entities('{PERSON ALT="Ana|Roth":Ana Roth}'), entities("Ana {PERSON:Roth}")))
    assert ui.find("F1 0.5000")
    ui.tab("Options")
    ui.find("Intended rules").setFocus()
    ui.press("Space")
    assert ui.find("F1 1.0000")


def test_both_is_one_key_press(ui):
    ui.open_sample("muc")
    ui.press("3")
    assert "0.914" in ui.find("What-if score").text()
