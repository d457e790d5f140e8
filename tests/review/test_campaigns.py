"""The queues that other parts of offkey lead to, and the form that campaigns ask their questions in."""

import itertools
import re
from types import SimpleNamespace

from offkey.model import Outcome
from tests.support.anafora import entity, write_document


def test_reviewing_by_confidence_times_each_true_positive(ui, monkeypatch):
    clock = SimpleNamespace(monotonic=itertools.count(step=10).__next__)
    monkeypatch.setattr("offkey_gui.panes.review.recording.time", clock)
    ui.open_sample("pplre").menu("Review by Confidence")
    seen = []
    for _ in range(6):
        seen.append(ui.state.place.judgment)
        ui.press("1")
    confidences = [max(each.confidence for each in judgment.run) for judgment in seen]
    hits = sum(judgment.outcome is Outcome.TP for judgment in seen)
    assert confidences == sorted(confidences, reverse=True)
    assert len(set(seen)) == 6 > hits > 0
    ui.press("Ctrl+Z", "Ctrl+Y")
    ui.tab("Review")
    effort = f"6 predictions reviewed in 60.0 s, {hits} true: {60 / hits:.1f} s for each true positive"
    assert effort in ui.find("The review").toPlainText()


def test_a_campaigns_question_is_asked_before_the_verdict(ui):
    judgment = ui.open_sample("lre").state.place.judgment
    ui.press("4", "Return")
    assert "needs a value for language" in ui.find("What is wrong").text()
    ui.press("Down", "Return")
    ui.state.select(judgment)
    assert re.match(r"Neither: language=\w+ by", ui.find("The verdict").toPlainText())


def test_a_verdict_on_a_likely_key_error_goes_to_the_runs_that_made_it(ui):
    ui.open_sample("runs").tab("Runs")
    tabs = ui.find("Ways to compare")
    tabs.setCurrentIndex(next(n for n in range(tabs.count()) if "key errors" in tabs.tabText(n).lower()))
    ui.settle()
    ui.click("Review Them in Order")
    ui.press("2")
    adjudication, runs = ui.state.adjudication, ui.state.evaluation.runs
    assert sum(adjudication.what_if(run).f1 > run.headline.f1 for run in runs) > len(runs) / 2


def test_each_pair_of_annotators_has_its_own_review_under_their_names(ui, tmp_path):
    for name, span in (("ann", "0,2"), ("bo", "0,3"), ("cy", "0,4")):
        file = write_document(tmp_path / "project", "doc", [entity("e", span, "A")], "abcdef")
        file.rename(file.with_name(f"doc.Schema.{name}.completed.xml"))

    def verdict(*pair):
        ui.open(tmp_path / "project", tmp_path / "project", annotators=pair)
        return ui.window.state.verdict_of(ui.state.place.judgment)

    assert verdict("ann", "bo") == ""
    ui.click("2  bo right")
    assert (verdict("ann", "cy"), ui.state.adjudication, verdict("ann", "bo")) == ("", None, "run-right")
