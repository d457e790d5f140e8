"""Against the stored output of SFScore, ShowTextForOffsets and TSFScore, and the reports that NIST sent."""

import csv
import re
import shutil
from collections import Counter

import pytest

from offkey import evaluate
from offkey.files.source import file_at
from offkey.formats.kbp.corpus.index import scan
from tests.support import DATA

KBP = DATA / "kbp"
FLAGS = {"nocase": "nocase", "ignoreoffsets": "ignore_offsets", "anydoc": "any_doc"}

pytestmark = pytest.mark.usefixtures("data")


def listed(path):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t")) if path.exists() else []


def cases(*tools):
    rows = [row for row in listed(KBP / "expected/INDEX.tsv") if row["tool"] in tools]
    return pytest.mark.parametrize("case", rows, ids=[row["output"].split()[0] for row in rows])


@cases("TSFScore")
def test_the_temporal_scorers_printout_but_for_the_order_of_slots(offkey, monkeypatch, case):
    monkeypatch.chdir(KBP / case["working_directory"])
    ours = offkey("as", "TSFScore", *case["arguments"].split()).out.splitlines()
    theirs = (KBP / "expected" / case["output"]).read_text().splitlines()
    assert ours == theirs[:-4] + sorted(theirs[-4:])
    run, key, _ = case["arguments"].split()
    rows = {row.measure.partition(":")[2] or "overall": row for row in evaluate(key, run).runs[0].rows}
    for name, *figures in map(str.split, theirs[-5:]):
        scores = [f"{score:.3f}" for score in rows[name].scores.values()]
        assert scores == [figure.replace("NaN", "0.000") for figure in figures]


@cases("SFScore")
def test_the_scorers_printout(offkey, monkeypatch, case):
    monkeypatch.chdir(KBP / case["working_directory"])
    result = offkey("as", case["tool"], *case["arguments"].split())
    assert result.out.encode() == (KBP / "expected" / case["output"]).read_bytes()
    assert result.status == int(case["exit_status"])


@cases("ShowTextForOffsets")
def test_the_extractors_files(offkey, monkeypatch, tmp_path, case):
    monkeypatch.chdir(KBP / case["working_directory"])
    *arguments, run = case["arguments"].split()
    shutil.copyfile(run, tmp_path / run)
    assert offkey("as", "ShowTextForOffsets", *arguments, tmp_path / run).status == 0
    for ending in (".expanded", ".offset_errlog"):
        expected = KBP / "expected" / case["working_directory"] / (run + ending)
        assert (tmp_path / (run + ending)).read_bytes() == expected.read_bytes()


@cases("SFScore")
def test_our_own_judgments_have_the_codes_and_fractions_of_the_trace(monkeypatch, case):
    monkeypatch.chdir(KBP / case["working_directory"])
    run_file, key_file, *flags = case["arguments"].split()
    options = {FLAGS[flag]: True for flag in flags if flag in FLAGS}
    options.update(flag.split("=") for flag in flags if "=" in flag)
    run = evaluate(key_file, run_file, **options).runs[0]
    if case["exit_status"] == "1":
        assert run.incomplete
        return
    printout = (KBP / "expected" / case["output"]).read_text()
    rows = {row.measure: row.counts for row in run.rows}
    correct, known, new, old = map(int, re.search(r"\tRecall: \((\d+)\+(\d+)\) / \((\d+)\+(\d+)", printout).groups())
    filled = int(re.search(r"in responses: (\d+)", printout)[1])
    assert rows["official"][:4] == (new + old, filled, correct + known, correct + known)
    assert rows["diagnostic"][:4] == (new, filled - known, correct, correct)
    judgments = run.judgments()
    assert sum(each.cause == "unassessed" for each in judgments) == printout.count("No judgement for")
    if "trace" in flags:
        traced = Counter(re.findall(r"(?m)^([CRrXWIMmc]) (\S+)", printout))
        assert Counter((each.code, f"{each.unit}:{each.label}") for each in judgments if each.code) == traced


@pytest.mark.parametrize("name", ["UWashington1", "UWashington2"])
def test_the_reports_that_nist_sent(offkey, monkeypatch, name):
    monkeypatch.chdir(KBP / "real")
    result = offkey("as", "SFScore", name, "assessments.tab", "slots=KBP2013_English_SF_slot-list", "trace")
    assert result.out == (KBP / f"expected/real/{name}.nist.txt").read_text()
    assert offkey("check", name, "--queries", "queries.xml").status == 0


def test_the_three_real_layouts_of_documents_are_indexed():
    found = {name: text for path in (KBP / "real/corpus_sample").iterdir() for name, text, _ in scan(file_at(path))}
    assert [re.sub(r"[\d._-]+$", "", name) for name in sorted(found)] == [*["AFP_ENG"] * 4, "bolt-eng-DF", "eng-NG"]
    assert all(re.fullmatch(r"(?is)<doc\b.*</doc>\s*", text) for text in found.values())


def test_the_late_ends_of_the_real_key_raise_no_alarm(offkey, monkeypatch):
    monkeypatch.chdir(KBP / "real")
    result = offkey("check", "UWashington2", "--key", "assessments.tab", "--format", "json").json
    assert (result["offsets"], {each["severity"] for each in result["problems"]}) == ([], {"note"})


def test_lsv_shows_its_unassessed_responses_apart(offkey, monkeypatch):
    monkeypatch.chdir(KBP / "real")
    result = offkey("score", "assessments.tab", "lsv_output_2013.txt", "--queries", "queries.xml", "--format", "json")
    assert result.json["runs"][0]["headline"]["f1"] == pytest.approx(0.2639636, abs=1e-7)
    assert "173 unassessed responses" in result.err
    assert result.status == 0


@pytest.mark.parametrize("case", listed(KBP / "validator_cases/PROPOSED_VERDICTS.tsv"), ids=lambda case: case["file"])
def test_the_proposed_verdicts(offkey, monkeypatch, case):
    monkeypatch.chdir(KBP / "validator_cases")
    queries = "../tsf/queries.tab" if "tsf" in case["file"] else "../mini/queries.xml"
    result = offkey("check", case["file"], "--queries", queries, "--doc-ids", "../mini/doc_ids.txt", "--format", "json")
    lines = [str(each["line"] or "-") for each in result.json["problems"] if each["severity"] == "error"]
    assert lines == [case["line"]] * (case["proposed_verdict"] == "error")
    assert result.status == len(lines)
