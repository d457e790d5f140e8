"""Layers in the window."""


def test_one_key_goes_round_the_layers(ui):
    ui.open_sample("events")
    seen = []
    for _ in range(3):
        ui.press("Y")
        seen.append(ui.state.run.measure.name)
    assert seen == ["exact", "attributes", "events"]


def test_a_chain_is_drawn_by_its_mentions_each_tinted_by_the_run_s_chain(ui):
    ui.open_sample("coreference")
    split = next(each for each in ui.state.rows if each.cause == "split")
    ui.state.select(split)
    ui.settle()
    marks = [mark for mark in ui.find("Source text").scene.columns[0].marks if mark.judgment is split]
    assert [(mark.tag, mark.group, mark.outcome) for mark in marks] == [("K3 R3", 2, "FN"), *[("K3 R4", 3, "TP")] * 2]
    assert "split over 2 chains" in ui.inspector
