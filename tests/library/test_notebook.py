"""The library as a notebook and a CI job use it."""

import pickle
import shutil
import subprocess
import sys
import tomllib

import pytest
from lxml import html

import offkey as library
from offkey.cli.main import run
from offkey_gui.samples import samples
from offkey_resources import SAMPLES
from tests.support import ROOT
from tests.support.samples import NAMES, copy_of

KEY, OLD, NEW = (SAMPLES / "runs" / name for name in ("key.tsv", "name-list.tsv", "tagger-v2.tsv"))


def evaluated(inputs):
    return library.evaluate(
        inputs.key, *inputs.runs, text=inputs.text, task=inputs.task, measure=inputs.measure, **inputs.options
    )


@pytest.mark.parametrize("name", NAMES)
def test_an_evaluation_is_whole_after_pickling_though_its_files_are_gone(tmp_path, name):
    inputs = copy_of(name, tmp_path / "samples")
    stored, expected = pickle.dumps(evaluated(inputs)), evaluated(inputs)
    frames = expected.scores(), expected.judgments(), expected.patterns()
    shown = repr(expected)
    shutil.rmtree(tmp_path / "samples")
    again = pickle.loads(stored)
    assert all(a.equals(b) for a, b in zip(frames, (again.scores(), again.judgments(), again.patterns()), strict=True))
    assert repr(again) == shown
    assert len(pickle.loads(pickle.dumps(again)).runs) == len(expected.runs)


@pytest.mark.parametrize("name", NAMES)
def test_it_shows_itself_briefly_with_no_script(name):
    evaluation = evaluated(samples()[name].inputs)
    page = html.fromstring(evaluation._repr_html_())
    assert len(repr(evaluation)) < 1_000
    assert f"{evaluation.headline.f1:.3f}"[:-1] in page.text_content()
    assert page.xpath("//script | //*[@src or @href]") == []


def test_users_text_stays_text_in_a_notebook():
    text = "<img src=x> met Bo"
    page = html.fromstring(
        library.evaluate([{"text": text, "spans": [[0, 11, "<b>"]]}], [[]], names=["<i>"])._repr_html_()
    )
    assert (page.xpath("//img | //i | //td//b"), page.xpath("//mark/text()")) == ([], ["<img src=x>"])


def test_the_frames_agree_with_the_commands(offkey):
    frame = library.compare(KEY, OLD, NEW, names=["old", "new"]).set_index("name")
    (pair,) = offkey("compare", KEY, OLD, NEW, "--format", "json").json["pairs"]
    assert frame.loc["new", ["rank", "p", "fixed", "broken"]].tolist() == [1, pair["p"], pair["fixed"], pair["broken"]]
    project = SAMPLES / "annotators/export.json"
    printed, frame = offkey("agree", project, "--format", "json").json, library.agree(project)
    assert (frame.cohen_kappa.tolist(), frame.attrs["fleiss_kappa"]) == (
        [each["cohen_kappa"] for each in printed["pairs"]],
        printed["fleiss_kappa"],
    )
    frame = library.inspect(KEY)
    assert (
        dict(frame[frame.kind == "label"][["what", "count"]].values)
        == offkey("inspect", KEY, "--format", "json").json["labels"]
    )


@pytest.mark.parametrize("names", ["ab", ["a"], ["a", "a"]])
def test_each_run_needs_a_name_of_its_own(names):
    with pytest.raises(library.OffkeyError, match="a different name for each run"):
        library.evaluate(KEY, OLD, NEW, names=names)


def test_view_starts_a_window_or_says_why_not(monkeypatch):
    evaluation = library.evaluate([["B-PER", "O"]], [["O", "O"]])
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    window = evaluation.view()
    try:
        with pytest.raises(subprocess.TimeoutExpired):
            window.wait(1)
    finally:
        window.kill()
        window.wait()
    if sys.platform == "linux":
        for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
            monkeypatch.delenv(name, raising=False)
        with pytest.raises(library.OffkeyError, match="display"):
            evaluation.view()


def test_the_window_takes_data_in_memory(ui):
    evaluation = library.evaluate([{"text": "Ann met Bo", "spans": [[0, 3, "PER"]]}], ["Bo (PER)"], names=["model"])
    ui.window.open(evaluation.inputs)
    ui.settle()
    assert (ui.state.run.name, [row["Outcome"].strip() for row in ui.cells()]) == ("model", ["− FN", "+ FP"])
    ui.press("2")
    for title in ui.window.tabs.shown_titles:
        ui.tab(title)


@pytest.mark.parametrize(("least", "status"), [("0.5", 0), ("0.99", 3), ("85", 2), ("nan", 2)])
def test_fail_under(offkey, least, status):
    assert offkey("score", KEY, NEW, "--fail-under", least).status == status


def test_fail_if_worse_needs_a_significant_loss(offkey):
    statuses = [
        offkey("compare", KEY, *runs, "--fail-if-worse").status for runs in ((NEW, OLD), (OLD, NEW), (NEW, NEW))
    ]
    assert statuses == [3, 0, 0]


def test_what_a_run_fixed_and_broke_is_listed_for_a_pull_request(offkey):
    (pair,) = offkey("compare", KEY, OLD, NEW, "--format", "json").json["pairs"]
    printed = offkey("compare", KEY, OLD, NEW, "--table", "ranking", "--table", "changes", "--format", "markdown").out
    assert (printed.count("| Fixed |"), printed.count("| FP new |"), "| Rank |" in printed) == (
        pair["fixed"],
        pair["fp_new"],
        True,
    )
    assert offkey("score", KEY, NEW, "--format", "markdown").out.startswith("| Measure | TP |")


def test_the_scoring_package_needs_all_that_the_whole_does_but_qt(capsys):
    whole, scoring = (
        tomllib.loads((ROOT / folder / "pyproject.toml").read_text())["project"] for folder in (".", "scoring")
    )
    assert scoring["dependencies"] == [
        each for each in whole["dependencies"] if not each.startswith(("PySide", "pyqt"))
    ]
    assert run(["view", "a", "--text", "b"], ["offkey.cli.windowless"]) == 2
    assert "PySide6" in capsys.readouterr().err


def test_the_context_of_an_error_is_cut_between_words():
    text = "somewhere " * 9 + "Ann" + " elsewhere" * 9
    page = library.evaluate([{"text": text, "spans": [[90, 93, "PER"]]}], [{"text": text, "spans": []}])._repr_html_()
    assert f"…{'somewhere ' * 4}Ann{' elsewhere' * 4}…" in html.fromstring(page).text_content()
