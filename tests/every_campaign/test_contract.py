"""What every task owes its users, checked on its samples."""

import pytest

from offkey.campaigns.loading import load
from offkey.campaigns.registry import CAMPAIGNS
from offkey.model import total
from offkey_gui.samples import samples
from tests.every_campaign.perfect_runs import key_as_run
from tests.support.samples import NAMES, arguments, copy_of, flags

ROW = {"measure", "key", "run", "precision", "recall", "f1"}


@pytest.fixture(params=NAMES)
def inputs(request):
    return samples()[request.param].inputs


ON_REQUEST = ("partial", "tokens", "strings", "relations-given-entities")
"""The table has a row for these only if --measure names them."""


def test_every_campaign_has_a_sample():
    assert {sample.inputs.task for sample in samples().values()} == set(CAMPAIGNS.names())


def test_a_key_scores_perfectly_against_itself(inputs, tmp_path):
    run = load(key_as_run(inputs, tmp_path)).runs[0]
    assert run.headline.counts.key > 0
    assert run.headline.f1 == pytest.approx(1)
    assert [judgment for judgment in run.judgments() if judgment.differs] == []


def test_the_headline_is_the_sum_of_the_judgments(inputs):
    for first in load(inputs).runs:
        for measure in first.rules.measures:
            run = first.but(measure=measure.name)
            row = (
                next(row for row in run.rows if row.measure == measure.name)
                if measure.name not in ON_REQUEST
                else run.headline
            )
            summed = total(judgment.counts for judgment in run.judgments())
            assert summed[:4] == pytest.approx(row.counts[:4]), measure.name
            assert summed[:4] == pytest.approx(run.headline.counts[:4]), measure.name
            counted = total(measure.counts(unit, *run.annotations(unit)) for unit in run.units)
            assert summed[:4] == pytest.approx(counted[:4]), measure.name


def test_ids_are_unique_and_the_same_wherever_the_files_are(inputs, request, tmp_path):
    runs = load(inputs).runs[0], load(copy_of(request.node.callspec.id, tmp_path / "copy")).runs[0]
    here, there = ([run.id_of(judgment) for judgment in run.judgments()] for run in runs)
    assert here == there
    assert len(set(here)) == len(here)


def test_score_and_judgments_give_the_promised_json(offkey, inputs):
    result = offkey("score", *arguments(inputs), "--format", "json")
    assert (result.status, result.json["task"]) == (0, inputs.task)
    run = result.json["runs"][0]
    assert all(row.keys() >= ROW for row in (run["headline"], *run["rows"]))
    assert all(problem.keys() >= {"severity", "file", "line", "document", "message"} for problem in run["problems"])
    judgments = offkey("judgments", *arguments(inputs), "--format", "json").json["judgments"]
    assert {"TP", "TN", "ignored"} < {judgment["outcome"] for judgment in judgments} | {"TP", "TN", "ignored"}
    for judgment in judgments:
        assert judgment.keys() >= {"id", "document", "outcome", "code", "cause", "key", "run"}
        for item in filter(None, (judgment["key"], judgment["run"])):
            assert item.keys() >= {"label", "spans", "text", "fields"}


def test_it_is_reviewed(offkey, inputs, tmp_path):
    review = tmp_path / "work.offkey"
    judgments = offkey("judgments", *arguments(inputs), "--differences", "--format", "json").json["judgments"]
    ids = [judgment["id"] for judgment in judgments]

    def scores():
        run = offkey("score", *arguments(inputs), "--review", review, "--format", "json").json["runs"][0]
        return run["headline"]["f1"], run["what_if"]["f1"]

    assert offkey("review", "new", review, *arguments(inputs)).status == 0
    assert offkey("review", "set", review, "key-right", *ids).status == 0
    official, what_if = scores()
    assert what_if == pytest.approx(official)

    accepted = [each for each in ids[:8] if offkey("review", "set", review, "run-right", each).status == 0]
    assert accepted
    assert scores()[0] == official < scores()[1]
    for kind, name in (("requests", "requests.txt"), ("table", "table.xlsx")):
        assert offkey("review", "export", review, kind, "-o", tmp_path / name).status == 0
    assert offkey("review", "import", review, tmp_path / "table.xlsx").status == 0


def test_it_is_compared_and_reported(offkey, inputs, tmp_path):
    given = [inputs.key, inputs.runs[0], inputs.runs[-1], inputs.runs[0], *flags(inputs)]
    pairs = offkey("compare", *given, "--format", "json").json["pairs"]
    assert len(pairs) == 3
    assert (pairs[1]["p"], pairs[1]["fixed"], pairs[1]["broken"]) == (1, 0, 0)
    assert (pairs[0]["fixed"], pairs[0]["broken"]) == (pairs[2]["broken"], pairs[2]["fixed"])

    assert offkey("report", *given, "-o", tmp_path / "report.html").status == 0
    assert f"task:{inputs.task}" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_it_is_browsed_and_decided_in_the_window(ui, inputs, request):
    ui.open_sample(request.node.callspec.id)
    differences, seen = list(ui.state.passing), set()
    for _ in differences[:6]:
        seen.add(ui.state.place.judgment)
        assert ui.inspector.strip()
        ui.press("N")
    assert len(seen) == min(len(differences), 6) > 0
    judgment = ui.state.place.judgment
    ui.press("1")
    assert ui.window.state.verdict_of(judgment) == "key-right"
    for title in (*ui.window.tabs.shown_titles, *ui.window.side_tabs.shown_titles):
        assert ui.tab(title).isVisible()
        ui.state.step(True)
    assert "error" not in ui.window.notices.texts


@pytest.mark.parametrize("task", CAMPAIGNS.names())
def test_a_run_alone_is_checked_or_refused_under_any_task(offkey, inputs, task):
    result = offkey("check", inputs.runs[0], "--task", task)
    assert result.status == 0 or "error" in result.out + result.err
    # Replies have no offsets to check until they are found in a text.
    assert result.status != 2 or task != inputs.task or "no text to find them in. Give --text" in result.err
