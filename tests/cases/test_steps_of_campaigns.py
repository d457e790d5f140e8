"""Those of the campaigns' cases that are steps to follow, and that no other test follows."""

from pathlib import Path

import pytest

CASES = Path(__file__).parent / "campaigns"


def test_a_rightly_empty_document_has_no_f(offkey, monkeypatch):
    monkeypatch.chdir(CASES / "muc-st-rightly-empty-document")
    lines = offkey("score", "st.key", "Site-ST-response", "--per-document").out.splitlines()
    header, row = (next(line for line in lines if line.startswith(name)).split() for name in ("Document", "9403010012"))
    assert row[header.index("F1")] == "–"


@pytest.mark.parametrize("run", ["a.PL", "b.PL"])
def test_the_best_threshold_gives_its_score_when_passed_back(offkey, monkeypatch, run):
    monkeypatch.chdir(CASES / "pplre-best-threshold-passed-back")
    lines = offkey("compare", "OPL.test.tab", "a.PL.tab", "b.PL.tab", "--table", "thresholds").out.splitlines()
    threshold = next(line for line in lines if line.startswith(run)).split()[1]
    assert "F1 1.000" in offkey("score", "OPL.test.tab", f"{run}.tab", "--threshold", threshold).out


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("window-counts-kbp-temporal", ["key.tab", "run.tab"]),
        ("window-counts-muc-coreference", ["co.key", "Site-CO-response"]),
        ("window-counts-timeml", ["key", "run"]),
    ],
)
def test_the_window_has_the_counts_of_the_command(offkey, ui, monkeypatch, name, arguments):
    monkeypatch.chdir(CASES / name)
    printed = offkey("score", *arguments).out.partition("  (")[2].partition(")")[0].split(", ")
    ui.open(*arguments)
    for said, meaning in zip(printed, ("correct (TP)", "wrong (FP)", "missed (FN)"), strict=True):
        assert ui.find(f"{said.split()[0]} {meaning}").text().endswith(said)
