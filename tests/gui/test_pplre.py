"""PPLRE in the window."""

import re

from PySide6.QtWidgets import QTextBrowser


def test_the_inspector_says_which_methods_would_match(ui):
    ui.open_sample("pplre").state.show_document("207")
    ui.settle()
    assert "It is TP under methods 0 and 2; FP under methods 1 and 3." in ui.inspector
    ui.click_link("The selected judgment", "“Bacillus cereus” has “FelD”")
    assert (ui.state.place.judgment.outcome, ui.state.place.judgment.first.id) == ("FN", "t16")
    ui.choose("Measure", "Method 0")
    assert ui.state.run.headline.counts.tp == 9


def test_reviewing_by_confidence(ui):
    ui.open_sample("pplre").menu("Review by Confidence")
    queue = list(ui.state.passing)
    confidences = [judgment.run[0].confidence for judgment in queue]
    assert (len(queue), confidences) == (12, sorted(confidences, reverse=True))
    ui.press(*"111112111")
    assert [ui.window.state.verdict_of(judgment) for judgment in queue[5:7]] == ["run-right", "key-right"]
    assert [judgment.outcome for judgment in queue[5:9]] == ["FP", "TP", "TP", "FP"]
    assert ui.state.place.judgment is queue[9]
    shown = " ".join(each.toPlainText() for each in ui.tab("Review").findChildren(QTextBrowser))
    assert re.search(r"9 predictions reviewed in [\d.]+ s, 8 true: [\d.]+ s for each true positive", shown)
