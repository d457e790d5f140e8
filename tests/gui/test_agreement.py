from tests.support.annotators import write_project

COMMAND = "Agreement Between Annotators"


def test_a_project_folder_leads_to_its_pairs_and_one_is_opened(ui, tmp_path):
    ui.open(write_project(tmp_path / "project"))
    assert "3 annotators" in ui.notices
    ui.click("Measure their agreement")
    pairs = [(line["A"], line["B"], line["F1"]) for line in ui.cells("Pairs of annotators")]
    assert pairs == [("ann", "bob", "0.800"), ("ann", "cy", "0.000")]
    ui.press("Down")
    assert [line["Label"] for line in ui.cells("Agreement by label")] == ["Day", "Month"]
    ui.press("Return")
    assert ui.state.evaluation.title == "cy against ann"

    ui.menu(COMMAND)
    ui.click_cell("Pairs of annotators", 0)
    ui.click("Open the Pair")
    assert (ui.state.evaluation.title, [line["Label"] for line in ui.cells()]) == ("bob against ann", ["Number"])


def test_a_key_and_its_runs_are_taken_for_annotators(ui):
    ui.open_sample("spans").menu(COMMAND)
    before = ui.cells("Pairs of annotators")
    assert [(line["A"], line["B"]) for line in before][-1] == ("tagger", "gazetteer")
    ui.choose("Measure of agreement", "Overlapping spans")
    assert float(ui.cells("Pairs of annotators")[0]["F1"]) > float(before[0]["F1"])


def test_files_are_chosen_from_the_start_page_and_a_mistake_is_explained(ui, tmp_path):
    ui.menu(COMMAND)
    ui.fill("Annotators", str(tmp_path / "project"))
    ui.press("Return")
    assert "no such file" in ui.find("Pairs of annotators").empty_text
    write_project(tmp_path / "project")
    ui.press("Return")
    assert len(ui.cells("Pairs of annotators")) == 2
