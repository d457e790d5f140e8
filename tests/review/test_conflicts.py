"""Verdicts that are at odds become conflicts, and verdicts say what else they did."""

import shutil
from pathlib import Path

import pytest

CASES = Path(__file__).parents[1] / "cases/campaigns"
SIDES = {
    "key": ["0 8 PER"],
    "a": ["0 3 PER", "13 21 PER"],
    "b": ["4 8 PER", "17 24 ORG"],
    "c": ["0 8 PER", "25 29 LOC"],
}


@pytest.fixture
def decide(offkey, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("d.txt").write_text("Ana Roth met Eva Lind in Oslo.", encoding="utf-8")
    for name, spans in SIDES.items():
        rows = ["document start end label", *(f"d {each}" for each in spans)]
        Path(f"{name}.tsv").write_text("\n".join(rows).replace(" ", "\t") + "\n", encoding="utf-8")

    def decide(review, run, verdict, row):
        judgments = offkey("judgments", "key.tsv", f"{run}.tsv", "--differences", "--format", "json").json["judgments"]
        if not Path(f"{review}.offkey").exists():
            offkey("review", "new", f"{review}.offkey", "key.tsv", *(f"{each}.tsv" for each in review))
        return offkey("review", "set", f"{review}.offkey", verdict, judgments[row]["id"])

    return decide


def verdicts(offkey, review):
    return [
        each["verdict"] for each in offkey("review", "show", f"{review}.offkey", "--format", "json").json["verdicts"]
    ]


@pytest.mark.parametrize(
    ("first", "second", "row"),
    [("run-right", "run-right", 0), ("key-right", "run-right", 0), ("run-right", "run-right", 1)],
)
def test_verdicts_at_odds_are_a_conflict_in_one_review_and_in_a_merge(offkey, decide, first, second, row):
    for review in ("ab", "a"):
        decide(review, "a", first, row)
    assert "In conflict (2)" in decide("ab", "b", second, row).out
    decide("b", "b", second, row)
    decide("c", "c", "run-right", 0)
    assert "1 conflict." in offkey("review", "merge", "a.offkey", "b.offkey", "c.offkey", "-o", "all.offkey").out
    assert (verdicts(offkey, "ab"), sorted(verdicts(offkey, "all"))) == (
        ["conflict"] * 2,
        [*["conflict"] * 2, "run-right"],
    )
    result = offkey("review", "export", "all.offkey", "key", "-o", "new.tsv")
    assert "1 added, 0 changed, 0 removed. 4 differences are still undecided." in result.out
    assert "2 conflicts" in result.err


@pytest.mark.parametrize(("row", "outcome"), [(1, "run-right"), (0, "conflict")])
def test_spans_may_be_meant_to_overlap_but_one_annotation_cannot_be_two(offkey, decide, row, outcome):
    for run in "abab":
        decide("ab", run, "run-right", row)
    assert verdicts(offkey, "ab") == [outcome] * 2


def case(name, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(CASES / name, tmp_path / "case"))


def accept_all(offkey, *arguments, flags=()):
    offkey("review", "new", "r.offkey", *arguments)
    ids = [
        each["id"] for each in offkey("judgments", *arguments, "--differences", "--format", "json").json["judgments"]
    ]
    return offkey("review", "set", "r.offkey", "run-right", *ids, *flags)


def test_differences_that_verdicts_make_are_listed_to_be_decided(offkey, ui, tmp_path, monkeypatch):
    case("timeml-accept-every-difference", tmp_path, monkeypatch)
    assert "New differences that the verdicts have made, to be decided (1)" in accept_all(offkey, "key", "run").out
    assert "1 difference is still undecided" in offkey("review", "export", "r.offkey", "key", "-o", "new").out
    ui.open("r.offkey").press("Shift+N")
    assert "Your verdicts have made this a difference" in ui.find("The verdict").toPlainText()
    ui.press("2")
    assert ui.find("What-if score").text() == "What if 1.000"


def test_a_verdict_that_changes_nothing_says_why(offkey, tmp_path, monkeypatch):
    case("intervals-verdict-changes-nothing", tmp_path, monkeypatch)
    arguments = "key", "run", "--task", "intervals"
    offkey("review", "new", "r.offkey", *arguments)
    (name,) = (
        each["id"]
        for each in offkey("judgments", *arguments, "--format", "json").json["judgments"]
        if each["outcome"] == "FP"
    )
    assert "no effect, as the key has this already as a part of" in offkey("review", "set", "r.offkey", "2", name).out
    assert f"1 verdict had no effect: {name}" in offkey("review", "export", "r.offkey", "requests", "-o", "sent").err


@pytest.mark.parametrize(
    ("name", "arguments", "key", "proposed"),
    [
        ("kbp-request-for-answer-judged-wrong", ["key.tab", "run.tab"], "judged W", "judged C"),
        ("lre-request-names-key-language", ["key.txt", "run.submit"], "s3 is bengali", "s3 is arabic"),
        ("muc-co-requests-name-mentions", ["co.key", "Site-CO-response"], "Nora Adair", "Grace Tamura"),
        ("request-shows-the-differing-link", ["key", "run"], "Month", "Week"),
    ],
)
def test_a_request_says_what_the_key_has_and_what_it_should(
    offkey, tmp_path, monkeypatch, name, arguments, key, proposed
):
    case(name, tmp_path, monkeypatch)
    accept_all(offkey, *arguments)
    assert "Wrote 1 request" in offkey("review", "export", "r.offkey", "requests", "-o", "sent").out
    lines = dict(line.strip().partition(":")[::2] for line in Path("sent").read_text(encoding="utf-8").splitlines())
    assert (key in lines["Key"], proposed in lines["Key"]) == (True, False)
    assert (key in lines["Proposed key"], proposed in lines["Proposed key"]) == (False, True)
    assert "lacks" not in lines["Reason"]
