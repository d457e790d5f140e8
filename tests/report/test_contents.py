"""What a report holds, and what it leaves out."""

import random
import re
import shutil

import pytest
from lxml import html

from offkey.campaigns.loading import load
from offkey.report import documents
from offkey.report.highlights import stretches
from offkey_gui.samples import samples
from offkey_resources import SAMPLES
from tests.support.runs import item, scored
from tests.support.samples import NAMES, flags

FOLDER = SAMPLES / "runs"
KEY, OLD, NEW = (FOLDER / f"{name}.tsv" for name in ("key", "tagger-v1", "tagger-v2"))


@pytest.fixture
def report(offkey, tmp_path):
    def write(*arguments, status=0):
        result = offkey("report", *arguments, "-o", tmp_path / "report.html")
        assert result.status == status, result.err
        return html.fromstring((tmp_path / "report.html").read_text(encoding="utf-8"))

    return write


def table(page, title):
    header, *rows = page.xpath("(//table[@aria-label=$title])[1]//tr", title=title)
    return [{name.text: cell.text for name, cell in zip(header, row, strict=True)} for row in rows]


def test_it_has_the_numbers_of_compare(report, offkey):
    page, compared = report(KEY, OLD, NEW), offkey("compare", KEY, OLD, NEW, "--format", "json").json
    scores = {run["name"]: f"{run['headline']['f1']:.3f}" for run in compared["runs"]}
    assert [(row["Run"], row["F1"]) for row in table(page, "Ranking")] == [
        (name, scores[name]) for name in compared["ranking"]
    ]
    assert table(page, "Fixed and broken")[0]["Fixed"] == str(compared["pairs"][0]["fixed"]) == "24"
    assert page.findtext("head/title") == "tagger-v1 and tagger-v2 against key"
    assert page.find(".//code").text_content() == compared["signature"]
    assert {"tagger-v1", "tagger-v2", "Recall"} <= set(
        page.xpath("//svg[@aria-label='Precision and recall']//text/text()")
    )
    assert table(page, "Error patterns")[0]["F1 gain"].startswith("+0.0")
    assert len(page.find_class("text")) == 2 * 12


def test_the_same_command_writes_the_same_page(report):
    assert html.tostring(report(KEY, OLD, NEW)) == html.tostring(report(KEY, OLD, NEW))


def test_one_run_has_nothing_to_be_ranked_against(report):
    page = report(KEY, FOLDER / "rules.tsv")
    assert [heading.text for heading in page.iter("h2")] == ["Score", "Precision and recall", "rules"]
    assert table(page, "Score")[0]["F1 95%"] == "0.568–0.761"


def test_verdicts_come_with_their_score_and_notes_only_with_the_text(report, offkey, tmp_path):
    review = tmp_path / "work.offkey"
    suspect = offkey("compare", KEY, OLD, NEW, "--format", "json").json["key_errors"][0]
    offkey("review", "new", review, KEY, OLD, NEW)
    assert offkey("review", "set", review, "run-right", suspect["id"], "--note", "see the gulls").status == 0
    page = report(KEY, OLD, NEW, "--review", review)
    assert [(row["Verdict"], row["Note"]) for row in table(page, "Verdicts")] == [("run-right", "see the gulls")]
    what_ifs = [each.text_content() for each in page.find_class("what-if")]
    assert ["✓ 81 TP" in what_ifs[0], "✓ 61 TP" in what_ifs[1]] == [True, True]
    bare = report(KEY, OLD, NEW, "--review", review, "--no-text")
    assert table(bare, "Verdicts")[0]["Verdict"] == "run-right"
    assert "gulls" not in bare.text_content()


def test_detection_runs_get_det_curves_and_their_own_tables(report):
    inputs = samples()["lre"].inputs
    page = report(inputs.key, *inputs.runs, "--ensemble", "all", *flags(inputs))
    named = set(page.xpath("//svg[@aria-label='DET curves']//text/text()"))
    assert {"Misses (%)", *(run.name for run in load(inputs).runs)} <= named
    assert table(page, "Ranking")[0]["Cavg"] == f"{load(inputs).headline.scores['cavg']:.4f}"
    assert all(table(page, grid.title) for run in load(inputs).runs[:1] for grid in run.rules.grids(run))


def words_of(text):
    return re.findall(r"\w+", text)


@pytest.mark.parametrize("name", [name for name in NAMES if samples()[name].inputs.task != "lre"])
def test_no_text_leaves_out_every_annotated_phrase(report, name):
    inputs = samples()[name].inputs
    evaluation, given = load(inputs), [inputs.key, *inputs.runs, inputs.runs[0], *flags(inputs)]
    texts = [words_of(document.text or "") for document in evaluation.documents.values()]
    phrases = {" ".join(words[start : start + 3]) for words in texts for start in range(len(words) - 2)}
    phrases = {phrase for phrase in phrases if re.search("[A-Z][a-z]", phrase)}

    def quoted(page):
        shown = " ".join(words_of(f"{html.tostring(page, encoding='unicode')} {page.text_content()}"))
        return sorted(phrase for phrase in phrases if f" {phrase} " in shown)

    whole = " ".join(words_of(report(*given).text_content()))
    assert any(phrase in whole for phrase in phrases) == bool(phrases)
    bare = report(*given, "--no-text")
    assert quoted(bare) == []
    assert "“" not in bare.text_content()


def test_a_faulty_run_is_marked_and_its_messages_go_with_the_text(report, tmp_path):
    run = tmp_path / "faulty.tsv"
    run.write_text(OLD.read_text(encoding="utf-8") + "storm\tGales\t5\tPlace\tGales\t0.5\n", encoding="utf-8")
    page = report(KEY, run, status=1)
    assert "incomplete" in page.find_class("notice")[0].text
    assert table(page, "Problems")[0]["Where"] == "faulty.tsv:93"
    assert "Gales" in table(page, "Problems")[0]["Problem"]
    assert "Gales" not in report(KEY, run, "--no-text", status=1).text_content()


@pytest.mark.parametrize(("limit", "value"), [("CHARACTERS_IN_ALL", 400), ("JUDGMENTS_IN_ALL", 15)])
def test_it_says_what_there_was_no_room_for(report, monkeypatch, limit, value):
    monkeypatch.setattr(documents, limit, value)
    words = report(KEY, OLD).text_content()
    assert "the 2 of 12 with the most differences" in words
    assert re.search(r"Left out: the last \d+ characters", words)


@pytest.mark.parametrize(("target", "message"), [("report.pdf", "End its name with .html"), ("gold/x.html", "Inputs")])
def test_an_unfit_target_is_refused(offkey, tmp_path, target, message):
    shutil.copytree(SAMPLES / "anafora/gold", tmp_path / "gold")
    result = offkey("report", tmp_path / "gold", SAMPLES / "anafora/parser", "-o", tmp_path / target)
    assert (result.status, message in result.err, (tmp_path / target).exists()) == (2, True, False)


@pytest.mark.parametrize("seed", range(10))
def test_each_character_is_under_the_highlights_of_the_spans_that_hold_it(seed):
    rng, text = random.Random(seed), "abcdefghijklmnopqrst"
    key, ours = ([item(start := rng.randrange(-2, 22), start + rng.randrange(4)) for _ in range(12)] for _ in "kr")
    (run,) = scored(key, ours + key[:3])
    cut = list(stretches(text, "doc", run.judgments(), run))
    assert "".join(each.text for each in cut) == text
    assert [set(each.kinds) for each in cut for _ in each.text] == [
        {each.outcome.lower() for each in run.judgments() if each.first.spans[0].start <= at < each.first.spans[0].end}
        for at in range(len(text))
    ]
