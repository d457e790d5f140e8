"""Corrected keys of real corpora, scored by anaforatools and by offkey."""

import random
import subprocess
import sys

import pytest

CORPORA = {
    "chrono": ("timenorm/gold/Newswire", "timenorm/runs/chrono/Newswire"),
    "symptemist": ("spans/symptemist/gold.tsv", "spans/symptemist/bsc-bio-ehr-es.tsv"),
    "brat": ("spans/formats/gold.brat", "spans/formats/system.brat"),
    "pubtator": ("spans/bc5cdr/CDR_sample.gold.PubTator", "spans/bc5cdr/CDR_sample.test.DNER.PubTator"),
}


def is_reversed(item):
    """Such a span cannot be accepted, and one real run has some."""
    return item and any(start > end for start, end in item["spans"])


@pytest.fixture
def adjudicate(offkey, data, tmp_path):
    def with_verdicts(corpus, choose):
        key, run = (data / path for path in CORPORA[corpus])
        review, corrected = tmp_path / "work.offkey", tmp_path / f"corrected{key.suffix}"
        listed = offkey("judgments", key, run, "--differences", "--format", "json").json["judgments"]
        chosen = {each["id"]: "key-right" if is_reversed(each["run"]) else choose() for each in listed}
        assert offkey("review", "new", review, key, run).status == 0
        for verdict in sorted(set(chosen.values())):
            assert offkey("review", "set", review, verdict, *(n for n in chosen if chosen[n] == verdict)).status == 0
        assert offkey("review", "export", review, "key", "-o", corrected).status == 0
        requests = offkey("review", "export", review, "requests", "-o", tmp_path / "requests").out
        (scored,) = offkey("score", key, run, "--review", review, "--format", "json").json["runs"]
        (again,) = offkey("score", corrected, run, "--format", "json").json["runs"]
        assert scored["what_if"] == again["headline"]
        return scored, requests, (corrected, run)

    return with_verdicts


def anaforatools_f1(key, run):
    pytest.importorskip("anafora")
    command = [sys.executable, "-m", "anafora.evaluate", "-r", key, "-p", run]
    rows = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return next(row.split()[-1] for row in rows if row.split()[0] == "*")


@pytest.mark.parametrize("corpus", CORPORA)
def test_run_right_on_everything_gives_a_perfect_score(adjudicate, corpus):
    scored, _, paths = adjudicate(corpus, lambda: "run-right")
    what_if, reversed_spans = scored["what_if"], {"symptemist": 2}.get(corpus, 0)
    assert what_if["run"] - what_if["run_hits"] == reversed_spans
    assert what_if["recall"] == 1 > scored["headline"]["recall"]
    assert corpus != "chrono" or anaforatools_f1(*paths) == "1.000"


@pytest.mark.parametrize("corpus", ["chrono", "symptemist"])
def test_key_right_on_everything_changes_nothing(adjudicate, corpus):
    scored, requests, paths = adjudicate(corpus, lambda: "key-right")
    assert scored["what_if"] == scored["headline"]
    assert "Wrote 0 requests" in requests
    assert corpus != "chrono" or anaforatools_f1(*paths) == "0.639"


@pytest.mark.parametrize("corpus", CORPORA)
def test_a_mix_scores_as_the_exported_key_does(adjudicate, corpus):
    rng = random.Random(0)
    scored, _, paths = adjudicate(corpus, lambda: rng.choice(["key-right", "run-right"]))
    assert scored["headline"]["f1"] < scored["what_if"]["f1"] < 1
    assert corpus != "chrono" or anaforatools_f1(*paths) == f"{scored['what_if']['f1']:.3f}"


def test_deciding_the_new_differences_too_brings_codl_to_full_marks(offkey, data, tmp_path):
    review, sides = tmp_path / "r.offkey", (data / "timeml/platinum/gold", data / "timeml/platinum/runs/codl")
    offkey("review", "new", review, *sides)
    ids = [each["id"] for each in offkey("judgments", *sides, "--differences", "--format", "json").json["judgments"]]
    rounds = []
    while ids:
        offkey("review", "set", review, "run-right", *ids)
        (run,) = offkey("review", "show", review, "--format", "json").json["runs"]
        rounds.append(len(ids := run["new_differences"]))
    assert (rounds, run["what_if"]["f1"]) == ([120, 1, 0], 1)
