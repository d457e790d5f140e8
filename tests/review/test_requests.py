"""Requests go from sites to an organiser, and come back as replies and a new key."""

import csv
import random
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog

from tests.support import samples
from tests.support.anafora import entity, write_document
from tests.support.wandering import Wanderer

TEXT = "Ana Roth met Eva Lind in Oslo last week, and Acme hired Bo Dahl in May."


def muc(marked):
    tagged = re.sub(r"\{(\w+):([^}]*)\}", r'<ENAMEX TYPE="\1">\2</ENAMEX>', marked)
    return f"<DOC>\n<DOCNO> 1 </DOCNO>\n<TXT>\n{tagged}\n</TXT>\n</DOC>\n"


def muc_corpus(folder):
    """All ask for Acme; Ash and Birch differ on Oslo; only Cedar would drop Bo Dahl."""
    said = "{{PERSON:Ana Roth}} met {{PERSON:Eva Lind}} in {} last week, and {} hired {} in May."
    sides = {
        "key": ("{PERSON:Oslo}", "Acme", "{PERSON:Bo Dahl}"),
        "Ash": ("{LOCATION:Oslo}", "{ORGANIZATION:Acme}", "{PERSON:Bo Dahl}"),
        "Birch": ("{ORGANIZATION:Oslo}", "{ORGANIZATION:Acme}", "{PERSON:Bo Dahl}"),
        "Cedar": ("{PERSON:Oslo}", "{ORGANIZATION:Acme}", "Bo Dahl"),
    }
    for name, marks in sides.items():
        (folder / name).write_text(muc(said.format(*marks)), encoding="utf-8")


def anafora_corpus(folder):
    def week(kind):
        return [entity("w", "35,39", "Interval", Type=kind), entity("l", "30,34", "Last", Period="w")]

    acme, may = entity("a", "45,49", "Interval", Type="Day"), entity("m", "67,70", "Interval", Type="Day")
    sides = {
        "key": [*week("Month"), may],
        "Ash": [*week("Week"), acme, may],
        "Birch": [*week("Year"), acme, may],
        "Cedar": [*week("Month"), acme],
    }
    for name, entities in sides.items():
        write_document(folder / name, "doc", entities, TEXT if name == "key" else None)


SITES = ("Ash", "Birch", "Cedar")


class Cycle:
    def __init__(self, offkey, flags):
        self.offkey, self.flags = offkey, flags
        for site in SITES:
            self.run("review", "new", f"{site}.offkey", "key", site)
            differences = self.run("judgments", "key", site, "--differences", "--format", "json").json["judgments"]
            self.run(
                "review",
                "set",
                f"{site}.offkey",
                "run-right",
                *(each["id"] for each in differences),
                "--note",
                "See it.",
            )
            self.run("review", "export", f"{site}.offkey", "requests", "-o", f"incoming/{site}.txt", *flags)

    def run(self, *words):
        result = self.offkey(*words)
        assert result.status == 0, result.err
        return result

    def open(self, *runs):
        self.run("review", "new", "all.offkey", "key", "incoming", *runs)
        return self

    def requests(self):
        found = self.run("review", "requests", "all.offkey", "--format", "json").json["requests"]
        return {"+".join(site["name"] for site in each["sites"]): each for each in found}

    def answer(self, answer, sites, *flags):
        return self.run("review", "set", "all.offkey", answer, self.requests()[sites]["id"], *flags)

    def f1(self, key, site):
        return self.run("score", key, site, "--format", "json").json["runs"][0]["headline"]["f1"]


@pytest.fixture(params=[muc_corpus, anafora_corpus], ids=["muc", "anafora"])
def cycle(request, offkey, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    request.param(tmp_path)
    return lambda *flags: Cycle(offkey, flags)


@pytest.mark.parametrize("flags", [(), ("--no-text", "--keep-notes")], ids=["text", "no-text"])
def test_three_sites_go_through_the_whole_cycle(cycle, flags):
    cycle = cycle(*flags).open(*SITES)
    requests = cycle.requests()
    assert requests.keys() == {"Ash+Birch+Cedar", "Ash", "Birch", "Cedar"}
    assert [(name, each["contradicts"]) for name, each in requests.items() if each["contradicts"]] == [
        ("Ash", [requests["Birch"]["id"]]),
        ("Birch", [requests["Ash"]["id"]]),
    ]
    assert requests["Cedar"]["sites"][0]["reason"] == "The key should not have this. See it."
    cycle.answer("grant", "Ash+Birch+Cedar")
    cycle.answer("grant", "Ash", "--note", "Plainly so.")
    cycle.answer("deny", "Birch", "--note", "Another reading holds.")
    assert "1 request is still undecided" in cycle.run("review", "export", "all.offkey", "key", "-o", "early").out
    cycle.answer("deny", "Cedar")
    for kind, target in (("key", "new"), ("changes", "changes.tsv"), ("ranking", "ranking.tsv")):
        cycle.run("review", "export", "all.offkey", kind, "-o", target)
    cycle.run("review", "export", "all.offkey", "replies", "-o", "replies", *flags)

    def rows(name):
        return list(csv.DictReader(Path(name).read_text(encoding="utf-8-sig").splitlines(), delimiter="\t"))

    assert [(each["Change"], each["Asked by"]) for each in rows("changes.tsv")] == [
        ("changed", "Ash"),
        ("added", "Ash, Birch and Cedar"),
    ]
    ranking = {each["Run"]: each for each in rows("ranking.tsv")}
    assert (ranking["Ash"]["Rank after"], ranking["Ash"]["F1 after"]) == ("1", "1.0")
    assert ranking["Birch"]["Rank before"] == ranking["Ash"]["Rank before"]
    assert ranking["Birch"]["Rank after"] == "2"
    for site in SITES:
        assert cycle.f1("new", site) == pytest.approx(float(ranking[site]["F1 after"]))
        assert cycle.f1("key", site) == pytest.approx(float(ranking[site]["F1 before"]))
        if Path("key").is_dir():
            command = [sys.executable, "-m", "anafora.evaluate", "-r", "new", "-p", site]
            total = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()[1].split()
            assert float(total[-1]) == pytest.approx(cycle.f1("new", site), abs=5e-4)
    (reply,) = Path("replies").glob("Birch-*")
    said = reply.read_text(encoding="utf-8")
    assert ("Another reading holds." in said, "Ash" in said, "Plainly" in said) == (True, False, False)
    sent = " ".join(path.read_text(encoding="utf-8") for path in [*Path("incoming").iterdir(), reply])
    assert any(word in sent for word in TEXT.split() if word.istitle()) is not bool(flags)
    for _ in range(2):
        assert "1 denied and 1 granted" in cycle.run("review", "import", "Birch.offkey", reply).out
    verdicts = cycle.run("review", "show", "Birch.offkey", "--format", "json").json["verdicts"]
    assert {(each["verdict"], each["note"]) for each in verdicts} == {
        ("run-right", "See it. Granted."),
        ("key-right", "See it. Denied: Another reading holds."),
    }


def test_an_amendment_reaches_the_key_and_the_site(cycle):
    cycle = cycle().open()
    start = (TEXT if Path("key").is_dir() else muc(TEXT)).index("hired")
    cycle.answer("amend", "Ash+Birch+Cedar", "--span", f"{start}-{start + 5}")
    cycle.run("review", "export", "all.offkey", "key", "-o", "new")
    cycle.run("review", "export", "all.offkey", "replies", "-o", "replies")
    (reply,) = Path("replies").glob("Cedar-*")
    assert re.search(r"Instead: +add \w+ “hired”", reply.read_text(encoding="utf-8"))
    assert "1 amended and 1 not decided yet" in cycle.run("review", "import", "Cedar.offkey", reply).out
    cycle.run("review", "export", "Cedar.offkey", "key", "-o", "theirs")
    for key in ("new", "theirs"):
        assert "[hired]" in cycle.run("judgments", key, "Cedar").out
    assert "Wrote 1 request " in cycle.run("review", "export", "Cedar.offkey", "requests", "-o", "again").out


def test_granting_both_of_two_rivals_is_a_conflict(cycle):
    cycle = cycle().open()
    cycle.answer("grant", "Ash")
    assert "In conflict (2)" in cycle.answer("grant", "Birch").out
    assert "0 changed" in cycle.run("review", "export", "all.offkey", "key", "-o", "new").out
    cycle.answer("grant", "Birch")
    cycle.answer("deny", "Ash")
    assert [cycle.requests()[site]["answer"] for site in ("Ash", "Birch")] == ["denied", "granted"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: ("Dear organisers,\n\n" + textwrap.indent(text, "> ", bool)).encode("utf-8-sig"),
        lambda text: re.sub(r"(For offkey:.{30})(.{9})", "\\1\n\\2\n", text).encode(),
    ],
    ids=["utf-16", "cr", "quoted", "folded"],
)
def test_requests_are_read_as_mail_leaves_them(cycle, saved):
    cycle = cycle()
    for path in Path("incoming").iterdir():
        path.write_bytes(saved(path.read_text(encoding="utf-8")))
    assert len(cycle.open().requests()) == 4


def test_what_cannot_be_heard_is_said_and_answered(cycle, offkey):
    cycle = cycle()
    cycle.run("review", "export", "Ash.offkey", "key", "-o", "later")
    birch = Path("incoming/Birch.txt")
    birch.write_text(birch.read_text(encoding="utf-8").rstrip()[:-9], encoding="utf-8")
    result = offkey("review", "new", "all.offkey", "later", "incoming")
    assert result.status == 1
    assert all(words in result.err for words in ("missing or damaged", "another version of the key"))
    offkey("review", "export", "all.offkey", "replies", "-o", "replies")
    assert "2 not heard" in next(Path("replies").glob("Ash-*")).read_text(encoding="utf-8")
    assert "These are requests" in offkey("score", "key", "incoming").err


@pytest.mark.parametrize("flags", [(), ("--no-text",)], ids=["text", "no-text"])
@pytest.mark.parametrize("name", samples.NAMES)
def test_granting_a_request_does_what_its_verdict_did(offkey, tmp_path, name, flags):
    arguments = samples.arguments(samples.copy_of(name, tmp_path / "samples"))
    site, everyone, sent = tmp_path / "site.offkey", tmp_path / "all.offkey", tmp_path / "sent"
    offkey("review", "new", site, *arguments)
    differences = offkey("judgments", *arguments, "--differences", "--format", "json").json["judgments"]
    random.Random(len(flags)).shuffle(differences)
    for judgment in {each["unit"]: each for each in differences[:20]}.values():
        offkey("review", "set", site, "run-right", judgment["id"])
    assert offkey("review", "export", site, "requests", "-o", sent, *flags).status == 0
    result = offkey("review", "new", everyone, *arguments, sent)
    assert result.status == 0, result.err
    ids = [each["id"] for each in offkey("review", "requests", everyone, "--format", "json").json["requests"]]
    assert offkey("review", "set", everyone, "grant", *ids).status == 0
    wanted = offkey("review", "show", site, "--format", "json").json["runs"][0]["what_if"]
    assert offkey("review", "show", everyone, "--format", "json").json["runs"][0]["what_if"] == pytest.approx(wanted)
    result = offkey("review", "export", everyone, "key", "-o", new := Path(arguments[0]).with_name("new"))
    assert result.status == 0, result.err
    scored = offkey("score", new, *arguments[1:], "--format", "json").json["runs"][0]
    assert scored["headline"]["f1"] == pytest.approx(wanted["f1"])


def test_the_organiser_works_in_the_window(cycle, ui, monkeypatch):
    cycle = cycle()
    ui.open("key", *SITES, "incoming")
    assert [(row["Request"], row["From"]) for row in ui.cells()] == [
        ("change ⚠", "Ash"),
        ("change ⚠", "Birch"),
        ("addition", "Ash, Birch and Cedar"),
        ("removal", "Cedar"),
    ]
    assert all(
        words in ui.inspector for words in ("Ash: The response is right", "Requests that contradict", "Birch\nchange")
    )
    ui.press("2")
    assert "that it contradicts is granted" in ui.find("The verdict").toPlainText()
    ui.press("C")
    ui.type("Not so.")
    ui.press("Return", "1", "2", "1")
    assert [row["Verdict"] for row in ui.cells()] == ["granted", "denied", "granted", "denied"]
    ui.tab("Review")
    assert re.search(r"Ash\n0\.\d+ → 1\.0000\n\d → 1", ui.find("The review").toPlainText())
    for title, target in (("Export the Corrected Key", "new"), ("Export Replies", "replies")):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *given, target=target, **named: (target, ""))
        ui.menu(title)
    assert cycle.f1("new", "Ash") == 1
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *given: (str(next(Path("replies").glob("Birch*"))), ""))
    ui.open("Birch.offkey").menu("Import a Filled-In Table or a Reply")
    assert "1 denied and 1 granted" in ui.notices


@pytest.mark.parametrize("name", ["anafora", "timeml", "kbp-temporal", "lre", "pplre", "muc-co", "runs"])
def test_a_random_walk_among_requests_raises_nothing(ui, offkey, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    inputs = samples.copy_of(name, tmp_path / "samples")
    arguments, site = samples.arguments(inputs), tmp_path / "site.offkey"
    offkey("review", "new", site, *arguments)
    differences = offkey("judgments", *arguments, "--differences", "--format", "json").json["judgments"]
    offkey("review", "set", site, "run-right", *(each["id"] for each in differences[:8]))
    offkey("review", "export", site, "requests", "-o", tmp_path / "sent")
    ui.window.open(inputs._replace(runs=(*inputs.runs, str(tmp_path / "sent"))))
    ui.settle()
    assert ui.state.run is ui.state.evaluation.hearing
    wanderer = Wanderer(ui, name, tmp_path, monkeypatch)
    for _ in range(60):
        wanderer.step()
