"""Diagnosis, patterns and agreement on real corpora."""

import re

import pytest

from offkey import evaluate
from offkey.analysis.patterns import find_patterns

NEWSWIRE, SYMPTEMIST, CDR = "timenorm/gold/Newswire", "spans/symptemist", "spans/bc5cdr/CDR_sample"


def test_the_space_before_each_word_is_found_and_mended(offkey, data, tmp_path):
    run, key, texts = (data / SYMPTEMIST / name for name in ("XLM-R_Galen.tsv", "gold.tsv", "brat"))
    result = offkey("check", run, "--key", key, "--text", texts, "--fix", tmp_path / "out.tsv", "--format", "json")
    (found,) = result.json["offsets"]
    assert (found["cause"], found["explained"]) == ("blank space at the start", 278)
    assert (round(found["f1_before"], 3), round(found["f1_after"], 3)) == (0.003, 0.479)
    assert evaluate(key, tmp_path / "out.tsv").headline.f1 == found["f1_after"]


@pytest.mark.parametrize(
    ("key", "run"),
    [
        (NEWSWIRE, "timenorm/runs/chrono"),
        (NEWSWIRE, "timenorm/runs/annotator-a"),
        (f"{SYMPTEMIST}/gold.tsv", f"{SYMPTEMIST}/bsc-bio-ehr-es.tsv"),
        (f"{SYMPTEMIST}/gold.tsv", f"{SYMPTEMIST}/multilingual-e5-base.tsv"),
        (f"{CDR}.gold.PubTator", f"{CDR}.test.DNER.PubTator"),
        (f"{CDR}.gold.PubTator", f"{CDR}.test.CID.PubTator"),
    ],
)
def test_no_false_alarm(offkey, data, key, run):
    assert offkey("check", data / run, "--key", data / key, "--format", "json").json["offsets"] == []


def test_a_run_made_from_other_texts_does_not_fit(offkey, data):
    key, run = data / NEWSWIRE, data / "timenorm/runs/heideltime-baseline"
    (found,) = offkey("check", run, "--key", key, "--format", "json").json["offsets"]
    assert (found["cause"], found["f1_after"]) == ("unexplained", None)
    assert "do not fit its texts" in offkey("score", key, run).err


def test_offsets_in_utf16_are_recognised_from_a_few_spans(offkey, data):
    formats = data / "spans/formats"
    result = offkey("check", formats / "gold.utf16offsets.tsv", "--text", formats / "text", "--format", "json")
    assert [found["cause"] for found in result.json["offsets"]] == ["UTF-16 units"]


def test_chronos_six_digit_numbers_stand_out(data):
    patterns = find_patterns(evaluate(data / NEWSWIRE, data / "timenorm/runs/chrono").runs[0])
    worst = next(pattern for pattern in patterns if pattern.cause == "spurious")
    assert (worst.wording, len(worst.judgments)) == ("inside a 6-digit number", 60)
    assert worst in patterns[:5]


def test_agreement_is_that_of_the_official_scorer(offkey, data):
    """It counts an adjudication as its author's, so pairs with such an author are summed there."""
    table = (data / "timenorm/expected/agreement__default.txt").read_text(encoding="utf-8")
    official = {
        name: list(map(int, rest)) for name, *rest in re.findall(r"(?m)^(\S+:\*)\s+(\d+)\s+(\d+)\s+(\d+)", table)
    }
    ours = {}
    for pair in offkey("agree", data / "timenorm/agreement", "--format", "json").json["pairs"]:
        a, b = (pair[side].removesuffix("-adjudication") for side in "ab")
        both, agreed = ours.get(f"{a}-vs-{b}:*", (0, 0))
        row = pair["headline"]
        ours[f"{a}-vs-{b}:*"] = both + row["key"] + row["run"], agreed + row["run_hits"]
    assert ours == {name: (a + b, agreed) for name, (a, b, agreed) in official.items() if "annotator" not in name}
