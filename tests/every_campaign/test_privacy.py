"""Nothing reaches for the network, and no source text stays behind in what offkey keeps."""

import re
import socket
import sys
import tempfile
from contextlib import suppress
from functools import cache

import pytest

from offkey.analysis.runs.comparison import Comparison
from offkey.campaigns.loading import load
from offkey.cli.launch import PACKAGES
from offkey.cli.main import Commands
from offkey.measures.verdicts import Verdict
from offkey.model import OffkeyError
from offkey.report.page import report_html
from offkey.review.adjudication import Adjudication
from offkey.review.deciding import DecisionMaker
from offkey.review.describing import Disclosure
from offkey.review.exporting import Exporter
from offkey_gui.samples import samples
from offkey_resources import SAMPLES
from tests.support import ROOT
from tests.support.samples import NAMES, arguments, files_in, flags

watching = []


def forbid_sockets(event, details):
    if watching and event.startswith("socket."):
        watching[0].append(event)
        raise PermissionError("sockets are forbidden")


sys.addaudithook(forbid_sockets)


@pytest.fixture
def socket_uses():
    """Kept as well as refused, since the product might swallow the refusal."""
    watching.append([])
    yield watching[0]
    watching.clear()


def words(text):
    return set(re.findall(r"[a-z]{5,}", text.lower()))


@cache
def own_words():
    files = (file for top in ("scoring", "gui") for file in (ROOT / top).rglob("*.py"))
    return set().union(*(words(file.read_text(encoding="utf-8")) for file in files))


def telling_words(inputs, *places):
    """Those of the texts that are not also offkey's own, or part of a name, label or path."""
    run = load(inputs).runs[0]
    names = [*run.units, *run.documents, *(each.label for side in (run.key, run.side) for each in side.annotations())]
    texts = " ".join(run.text(name) or "" for name in {each.document for each in run.judgments()})
    texts += " ".join(each.text or "" for side in (run.key, run.side) for each in side.annotations())
    return words(texts) - own_words() - words(" ".join(map(str, [*names, inputs, *places])))


def words_in(*paths):
    files = [file for path in paths for file in files_in(path)]
    return words(" ".join(file.read_bytes().replace(b"\0", b"").decode("latin-1") for file in files))


def command_lines(inputs, review, out):
    key, run, rest = inputs.key, inputs.runs[0], flags(inputs)
    return [
        ["score", key, run, *rest, "--review", review],
        ["judgments", key, run, *rest],
        ["check", run, "--key", key, *rest],
        ["snippets", run, *rest],
        ["compare", key, run, run, *rest],
        ["report", key, run, *rest, "--review", review, "-o", out / "report.html"],
        ["review", "export", review, "table", "-o", out / "table.tsv"],
        ["review", "import", review, out / "table.tsv"],
        ["review", "export", review, "requests", "-o", out / "requests.txt"],
        ["review", "merge", review, review, "-o", review.with_name("merged.offkey")],
        ["view", review, "--screenshot", out / "view.png"],
    ]


def other_command_lines(out):
    lre = SAMPLES / "lre"
    return [
        ["agree", SAMPLES / "runs/key.tsv", SAMPLES / "runs/rules.tsv"],
        ["review", "among", out / "gold.offkey", SAMPLES / "annotators/export.json"],
        ["review", "accept", out / "gold.offkey", "majority"],
        ["review", "export", out / "gold.offkey", "key", "--to", "bioc", "-o", out / "gold.xml"],
        ["demo", "annotators", "--screenshot", out / "annotators.png"],
        ["as", "anafora.evaluate", "-r", SAMPLES / "anafora/gold", "-p", SAMPLES / "anafora/parser"],
        ["convert", SAMPLES / "anafora/gold", "--to", "brat", "-o", out / "converted"],
        ["demo", "--screenshot", out / "demo.png"],
        ["patterns", SAMPLES / "runs/key.tsv", SAMPLES / "runs/rules.tsv"],
        ["breakdown", SAMPLES / "runs/key.tsv", SAMPLES / "runs/rules.tsv"],
        ["plot", "labels", SAMPLES / "runs/key.tsv", SAMPLES / "runs/rules.tsv", "-o", out / "labels.pdf"],
        ["inspect", SAMPLES / "anafora/gold"],
        ["fuse", *files_in(lre / "bundles"), "--key", lre / "dev.key", "-o", out / "fused"],
    ]


@pytest.mark.parametrize("name", NAMES)
def test_a_whole_job(offkey, ui, socket_uses, home, tmp_path, monkeypatch, name):
    inputs, kept, out = samples()[name].inputs, tmp_path / "kept", tmp_path / "out"
    kept.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(kept))
    review = kept / "work.offkey"
    listed = offkey("judgments", *arguments(inputs), "--differences", "--format", "json").json["judgments"]
    offkey("review", "new", review, *arguments(inputs))
    for judgment in listed[:3]:
        offkey("review", "set", review, "run-right", judgment["id"])
    for line in command_lines(inputs, review, out):
        result = offkey(*line)
        assert result.status == 0 or line[0] in ("check", "snippets"), (line, result.err)

    ui.open_sample(name)
    ui.press("2", "1", "3")
    for title in ui.window.tabs.shown_titles:
        ui.tab(title)
    ui.window.close()

    assert socket_uses == []
    assert "PySide6.QtNetwork" not in sys.modules
    telling = telling_words(inputs, tmp_path, home)
    assert telling & words_in(home, kept) == set()
    if name != "lre":
        assert telling & words_in(out), "the search would not have found any text"


MARKER = "qzmark"


def marked(inputs):
    """The evaluation with the marker in every text and in every field, whatever the campaign makes of them."""
    evaluation = load(inputs)
    for run in evaluation.runs:
        judged = [each for judgment in run.judgments() for each in judgment.key + judgment.run]
        assert run.rows
        for each in {*judged, *run.key.annotations(), *run.side.annotations()}:
            each.fields = (*each.fields, ("remark", f"{MARKER} here"))
            each.text = each.text and MARKER
    for document in evaluation.documents.values():
        document.text = document.text and (f"{MARKER} " * len(document.text))[: len(document.text)]
    return evaluation


@pytest.mark.parametrize("name", NAMES)
def test_no_text_output_holds_the_marker(tmp_path, name):
    evaluation = marked(samples()[name].inputs)
    adjudication, decisions = Adjudication(evaluation.runs, {}), {}
    reviewer = DecisionMaker(adjudication, evaluation.runs[0], "Ann")
    for judgment in (each for each in evaluation.runs[0].judgments() if each.differs):
        with suppress(OffkeyError):
            decision = reviewer.decide(judgment, Verdict.RUN_RIGHT, note=f"It is {MARKER}.")
            decisions.setdefault(judgment.unit, {})[decision.subject] = decision
    adjudication = adjudication.with_decisions(decisions)

    def outputs(disclosure):
        folder = tmp_path / "-".join(map(str, disclosure))
        for kind, file in (("requests", "requests.txt"), ("table", "table.tsv")):
            Exporter(evaluation, adjudication, {}, disclosure).export(kind, folder / file)
        return [file.read_text(encoding="utf-8") for file in files_in(folder)]

    def report(with_text):
        return report_html(evaluation, Comparison(evaluation.runs), adjudication, with_text=with_text)

    assert all(MARKER in each for each in (*outputs(Disclosure()), report(True)))
    assert not any(MARKER in each for each in (*outputs(Disclosure(text=False, notes=False)), report(False)))
    for each in outputs(Disclosure(text=False)):
        assert each.count(MARKER) == each.count(f"It is {MARKER}.") > 0


@pytest.mark.parametrize("name", NAMES)
def test_no_text_output_holds_a_word_or_a_value_of_the_sample(offkey, tmp_path, name):
    inputs, review, out = samples()[name].inputs, tmp_path / "work.offkey", tmp_path / "out"
    offkey("review", "new", review, *arguments(inputs))
    for judgment in offkey("judgments", *arguments(inputs), "--differences", "--format", "json").json["judgments"][:12]:
        offkey("review", "set", review, "run-right", judgment["id"], "--note", MARKER)
    for kind, file in (("requests", "requests.txt"), ("table", "table.tsv")):
        assert offkey("review", "export", review, kind, "--no-text", "-o", out / file).status == 0
    assert offkey("report", *arguments(inputs), "--review", review, "--no-text", "-o", out / "a.html").status == 0
    run = load(inputs).runs[0]
    fields = [field for side in (run.key, run.side) for each in side.annotations() for field in each.fields]
    values = words(" ".join(value for _, value in fields if isinstance(value, str) and value not in run.rules.codes))
    names = words(" ".join([*dict(fields), *run.units, *(each.label for each in run.judgments()), str(inputs)]))
    page = words(" ".join(file.read_text(encoding="utf-8") for file in files_in(SAMPLES.parent / "report")))
    private = {MARKER, *telling_words(inputs, tmp_path), *values} - names - own_words() - page
    assert private & words_in(out) == set()
    assert name != "kbp" or "tarnwick" in private


def test_the_other_commands(offkey, qapp, socket_uses, tmp_path):
    lines = other_command_lines(tmp_path)
    assert [offkey(*line).status for line in lines] == [0] * len(lines)
    assert socket_uses == []
    covered = {line[0] for line in [*lines, *command_lines(samples()["anafora"].inputs, tmp_path / "r", tmp_path)]}
    assert covered == set(Commands(PACKAGES).list_commands(None))


def test_a_socket_would_be_noticed(socket_uses):
    with pytest.raises(PermissionError):
        socket.socket()
    assert socket_uses == ["socket.__new__"]
