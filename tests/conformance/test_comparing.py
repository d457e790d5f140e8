"""Significance and ranking on real data."""

import csv
from math import sqrt

import pytest

from offkey.analysis.runs.ranking import rank
from offkey.model import Counts
from tests.support.runs import counted_runs


def rows_of(file):
    return list(csv.DictReader(file.read_text(encoding="utf-8").splitlines(), delimiter="\t"))


def test_the_reference_p_values(data):
    tallies, cases = (rows_of(data / "muc/significance" / name) for name in ("tallies.tsv", "p-values.tsv"))
    assert len(cases) == 8
    for case in cases:
        documents = [row for row in tallies if row["case"] == case["case"]]
        a, b = counted_runs(
            *(
                [Counts(*(float(row[f"{side}_{name}"]) for name in ("POS", "ACT", "COR", "COR"))) for row in documents]
                for side in "AB"
            )
        )
        assert [f"{100 * run.headline.f1:.4f}" for run in (a, b)] == [case["F_A"], case["F_B"]]
        p, expected = rank([a, b]).pairs[0].p, int(case["at_least_as_large"]) / int(case["shuffles"])
        if case["method"] == "all swaps":
            assert p == expected
        else:
            assert p == pytest.approx(expected, abs=3 * sqrt(expected * (1 - expected) / 9999) + 1 / 9999)


def assert_changes_add_up(result):
    totals = {run["name"]: run["headline"] for run in result["runs"]}
    assert len(result["pairs"]) == len(totals) * (len(totals) - 1) // 2
    for pair in result["pairs"]:
        a, b = totals[pair["a"]], totals[pair["b"]]
        assert pair["fixed"] - pair["broken"] == b["key_hits"] - a["key_hits"]
        assert pair["fp_new"] - pair["fp_gone"] == (b["run"] - b["run_hits"]) - (a["run"] - a["run_hits"])


def test_the_time_normalisation_runs(offkey, data):
    runs = [data / "timenorm/runs" / name / "Newswire" for name in ("chrono", "heideltime-baseline", "annotator-a")]
    result = offkey("compare", data / "timenorm/gold/Newswire", *runs, "--ensemble", "2", "--format", "json").json
    assert result["ranking"] == ["annotator-a", "chrono", "at least 2 of 3", "heideltime-baseline"]
    assert_changes_add_up(result)
