"""An installed package adds a format and a campaign through entry points."""

import json
import os
import subprocess
import sys

import pytest

PACKAGE = """
from functools import partial

from offkey.campaigns.campaign import Campaign, Reading
from offkey.corpus.spans import read_spans
from offkey.formats.format import Entry, Format, Reader
from offkey.measures.near_misses import judge_differences
from offkey.model import HIT, Annotation, Judgment, Measure, Option, Outcome, Rules, Span


class Arrows(Reader):
    def __init__(self, opening):
        super().__init__(opening)
        self.documents = {file.stem: partial(self.read, file) for file in self.files}

    def read(self, file, ledger):
        rows = [line.split(" -> ") for line in file.text().splitlines()]
        spans = [Annotation(file.stem, label, (Span(*map(int, place.split())),)) for place, label in rows]
        ledger.count(spans)
        return Entry(spans, file.label)


def judge_starts(slack, unit, key, run):
    pairs = [(one, other) for one in key for other in run if abs(one.spans[0].start - other.spans[0].start) <= slack]
    paired = {each for pair in pairs for each in pair}
    rest = ([(each,) for each in side if each not in paired] for side in (key, run))
    return [Judgment(unit, Outcome.TP, (one,), (other,), HIT) for one, other in pairs] + judge_differences(unit, *rest)


def read(request):
    corpus = read_spans(request)
    measure = Measure("starts", "Starts", partial(judge_starts, request.options["slack"]))
    return Reading(corpus.sides[0], corpus.sides[1:], corpus.documents, Rules([measure]))


FORMAT = Format("arrows", "Arrows", lambda file: float(" -> " in file.sample), Arrows)
CAMPAIGN = Campaign("starts", "Starts", (), read, [Option("slack", "integer", "How far apart.", 0)])
"""
ENTRY_POINTS = "[offkey.formats]\narrows = site_scoring:FORMAT\n[offkey.campaigns]\nstarts = site_scoring:CAMPAIGN\n"


@pytest.fixture
def score(tmp_path):
    (tmp_path / "site_scoring.py").write_text(PACKAGE)
    (info := tmp_path / "site_scoring-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: site-scoring\nVersion: 1\n")
    (info / "entry_points.txt").write_text(ENTRY_POINTS)
    (tmp_path / "key.tsv").write_text("document\tstart\tend\tlabel\nd\t0\t3\tPER\nd\t8\t10\tPER\n")
    (tmp_path / "d.arrows").write_text("0 3 -> PER\n9 10 -> PER\n")

    def run(*more):
        line = [sys.executable, "-m", "offkey_gui", "score", "key.tsv", "d.arrows", "--format", "json", *more]
        done = subprocess.run(line, cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(tmp_path)}, capture_output=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)["runs"][0]

    return run


@pytest.mark.parametrize("more", [[], ["--task", "spans"], ["--run-format", "arrows"]])
def test_its_format_gets_every_measure(score, more):
    run = score("--match", "overlap", *more)
    assert (run["account"]["format"], run["headline"]["f1"]) == ("arrows", 1)


def test_its_campaign_gets_every_format_and_its_own_options(score):
    assert [score("--task", "starts", *more)["headline"]["f1"] for more in ([], ["--slack", "1"])] == [0.5, 1]
