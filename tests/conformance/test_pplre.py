"""PPLRE against the stored results of our reading, which include the 16 rows that the project published."""

import csv

import pytest

from offkey import evaluate
from offkey.analysis.runs.curves import curve_of
from offkey.analysis.runs.thresholds import at_threshold
from offkey.campaigns.pplre.rules import score
from offkey.model import Counts


def expected(data, name):
    with (data / "pplre/expected" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def files(data, case, relation):
    folder = data / "pplre" / case
    halves = ("PL", "PO") if relation == "OPL" else (relation,)
    return folder / "OPL.test.tab", *(folder / f"system.{half}.tab" for half in halves)


def scored(data, relation, case="corpus", threshold="none", method=1):
    key, run, *other = files(data, case, relation)
    threshold = None if threshold == "none" else threshold
    return evaluate(key, run, with_=other[0] if other else None, threshold=threshold, method=method).runs[0]


def assert_figures(counts, scores, row):
    assert counts == [int(row[name]) for name in ("TP", "FP", "FN", "TN")], row
    wanted = [float(row[name]) for name in ("precision", "recall", "F")]
    assert [scores[name] for name in ("precision", "recall", "f1")] == pytest.approx(wanted, abs=5.1e-5)


def test_summary(offkey, data):
    rows = expected(data, "summary.tsv")
    assert len(rows) == 28
    for row in rows:
        key, run, *other = files(data, row["case"], row["relation"])
        options = ["--with", *other] * bool(other) + [f"--threshold={row['threshold']}"] * (row["threshold"] != "none")
        result = offkey("score", key, run, *options, "--method", row["method"], "--format", "json")
        record = result.json["runs"][0]
        line = record["headline"]
        assert (result.status, record["official"]) == (0, False)
        hits = line["run_hits"]
        assert_figures([hits, line["run"] - hits, line["key"] - hits, line["tn"]], line, row)


@pytest.mark.parametrize("method", range(4))
def test_the_outcome_of_every_id(data, method):
    cases = {}
    for row in expected(data, "outcomes.tsv"):
        outcomes = cases.setdefault((row["relation"], row["case"], row["threshold"]), {})
        outcomes[row["side"] == "gold", row["id"]] = row[f"method{method}"]
    assert len(cases) == 7
    for case, outcomes in cases.items():
        found = {
            (annotation in judgment.key, annotation.id): judgment.code or judgment.outcome
            for judgment in scored(data, *case, method).judgments()
            for annotation in (*judgment.key, *judgment.run)
        }
        assert found == outcomes, case


@pytest.mark.parametrize(
    ("case", "relation", "threshold"),
    [("corpus", "PL", -100), ("corpus", "PO", -100), ("corpus", "OPL", -100), ("seed_rows", "PO", -1000)],
)
def test_reports(offkey, data, case, relation, threshold):
    key, *runs = files(data, case, relation)
    result = offkey("as", "ternary_eva.pl" if runs[1:] else "binary_eva.pl", *runs, key, threshold, 1)
    assert result.out == (data / f"pplre/expected/{case}.{relation}.report.tab").read_text(encoding="utf-8")
    assert result.status == 0
    assert "our reading" in result.err


@pytest.mark.parametrize("relation", ["PL", "PO", "OPL"])
def test_every_threshold(data, relation):
    rows = [row for row in expected(data, "corpus.sweep.method1.tsv") if row["relation"] == relation]
    run = scored(data, relation)
    curve = curve_of(run)
    assert len(rows) >= len(curve) > 5
    for row in rows:
        threshold = float(row["lowest_confidence_kept"])
        headline = at_threshold(run, threshold).headline
        counts, scores = headline.counts, headline.scores
        assert_figures([counts.tp, counts.fp, counts.fn, counts.extra["TN"]], scores, row)
        assert curve.point(curve.index_of(threshold)).row.counts[:4] == counts[:4]


def test_the_published_ranking_follows_from_its_counts(data):
    rows = expected(data, "ranking_check.tsv")
    assert len(rows) == 9
    for row in rows:
        hits, false_alarms, misses = (int(row[name]) for name in ("TP", "FP", "FN"))
        scores = score(Counts(hits + misses, hits + false_alarms, hits, hits))
        found = [f"{scores[name] * 100:.1f}" for name in ("precision", "recall", "f1")]
        assert found == [row[f"{name}_computed"] for name in "PRF"]
