"""`offkey compare`."""

import csv
import os
import subprocess
import sys

import pytest

from offkey_resources import SAMPLES

KEY, *RUNS = (SAMPLES / "runs" / f"{name}.tsv" for name in ("key", "tagger-v1", "tagger-v2", "rules", "name-list"))


def test_runs_and_pairs_keep_the_order_they_were_given_in(offkey):
    result = offkey("compare", KEY, *RUNS[:3], "--ensemble", "2", "--ensemble", "majority", "--format", "json").json
    names = ["tagger-v1", "tagger-v2", "rules", "at least 2 of 3"]
    assert [run["name"] for run in result["runs"]] == names
    assert [(pair["a"], pair["b"]) for pair in result["pairs"]][:3] == [(names[0], name) for name in names[1:]]
    first = result["pairs"][0]
    assert (first["fixed"], first["broken"], first["fp_gone"], first["fp_new"]) == (24, 4, 23, 9)
    assert first["p"] == 36 / 4096 < first["p_corrected"]
    assert [run["name"] for run in result["runs"] if "best" in run] == names[:2]


def test_another_process_prints_the_same(offkey):
    arguments = ["compare", KEY, *RUNS, "--ensemble", "2", "--measure", "overlap-macro", "--format", "json"]
    other = subprocess.run(
        [sys.executable, "-m", "offkey_gui", *arguments], capture_output=True, env=os.environ | {"PYTHONHASHSEED": "1"}
    )
    assert other.stdout.decode().strip() == offkey(*arguments).out.strip() != ""


def test_the_slips_in_the_samples_key_come_first(offkey):
    suspects = offkey("compare", KEY, *RUNS, "--format", "json").json["key_errors"]
    assert [(each["runs"], each["run"]["text"]) for each in suspects[:4]] == [
        (4, name) for name in ("Idris Vane", "Brackwater", "Port Emlyn", "Colm Rafferty")
    ]


def test_a_table_as_tsv_is_unrounded(offkey):
    lines = offkey("compare", KEY, *RUNS, "--format", "tsv").out.splitlines()
    best = next(csv.DictReader(lines, delimiter="\t"))
    assert (len(lines), best["Run"], float(best["P"])) == (5, "tagger-v2", 80 / 97)
    assert float(best["F1 95% low"]) < float(best["F1"]) < float(best["F1 95% high"])


@pytest.mark.parametrize(
    ("kind", "line"), [("markdown", "| tagger-v2 | 0.48 | 0.886 |"), ("latex", "tagger-v2 & 0.48 & 0.886 &")]
)
def test_any_table_in_any_format(offkey, kind, line):
    assert line in offkey("compare", KEY, *RUNS, "--table", "thresholds", "--format", kind).out


def test_an_empty_run_comes_last(offkey, tmp_path):
    (tmp_path / "empty.tsv").write_text("document\tstart\tend\tlabel\n", encoding="utf-8")
    result = offkey("compare", KEY, tmp_path / "empty.tsv", RUNS[0], "--ensemble", "any", "--format", "json").json
    assert result["ranking"] == ["tagger-v1", "any of 2", "empty"]
    assert (result["pairs"][0]["fixed"], result["runs"][0]["intervals"]["f1"]) == (60, [0, 0])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (RUNS[:1], "two runs or more"),
        ([*RUNS, "--ensemble", "5"], "from 1 to 4"),
        ([*RUNS, "--statistic", "err"], "one of f1, precision, recall"),
        ([*RUNS, "--alpha", "5"], "--alpha"),
        ([*RUNS, "--alpha", "nan"], "--alpha"),
        ([*RUNS, "--shuffles", "0"], "--shuffles"),
    ],
)
def test_a_request_that_cannot_be_met_is_explained(offkey, arguments, message):
    result = offkey("compare", KEY, *arguments)
    assert (result.status, result.out, message in result.err) == (2, "", True)
