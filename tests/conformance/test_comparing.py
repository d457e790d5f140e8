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


def test_the_wnut_runs(offkey, data):
    folder = data / "spans/wnut17"
    runs = [folder / name for name in ("arcada", "drexel_cci", "mic-cis.txt", "spinningbytes.txt", "uh_ritual")]
    result, again = (offkey("compare", folder / "emerging.test.annotated", *runs, "--format", "json") for _ in "12")
    assert result.out == again.out
    scores = {run["name"]: round(100 * run["headline"]["f1"], 2) for run in result.json["runs"]}
    assert [(name, scores[name]) for name in result.json["ranking"]] == [
        ("uh_ritual", 41.86),
        ("spinningbytes", 40.78),
        ("arcada", 39.98),
        ("mic-cis", 37.06),
        ("drexel_cci", 26.30),
    ]
    assert_changes_add_up(result.json)
    assert "1,287 sentences" in " ".join(offkey("compare", folder / "emerging.test.annotated", *runs[:2]).out.split())


@pytest.mark.parametrize("kind", ["te", "st"])
def test_muc_runs_by_error_rate(offkey, data, kind):
    files = [data / "muc/generated" / f"{kind}.{name}" for name in ("key", "sysB.response", "sysA.response")]
    result = offkey("compare", *files, "--statistic", "err", "--format", "json").json
    errors = {run["name"]: run["headline"]["err"] for run in result["runs"]}
    assert result["ranking"] == sorted(errors, key=errors.get) != list(errors)
    assert_changes_add_up(result)
