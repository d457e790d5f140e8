"""Against the reports of SAIC's scorer, the CoNLL reference scorer's cases, and published MUC-6 figures."""

import csv
import json
import random
import shutil
from pathlib import Path

import pytest

from offkey import evaluate
from offkey.campaigns.muc.report import percentages
from offkey.formats.muc.config import Configuration
from offkey.measures.chains import match_mentions
from offkey.measures.templates.tallies import NAMES, Tally, as_counts, score
from offkey.model import Counts, total
from offkey.model.schemes.muc_settings import DEFAULTS
from tests.support.muc import TASKS, AppliedReview, chains_file

RUNS = [
    *(f"generated-{task}-sys{run}" for task in ("st", "te") for run in ("A", "A-threshold", "B")),
    *(f"ieer-ne-{run}" for run in ("self", "sysA", "sysB")),
    *(f"rules-{run}" for run in ("ne", "ne-missing-docs", "st", "st-threshold", "te", "te-threshold")),
    *(f"sample-{task}" for task in ("ne", "st", "te")),
]
MEASURES = ("REC", "PRE", "UND", "OVG", "SUB", "ERR")


@pytest.fixture
def muc(data):
    return data / "muc"


def table(path):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


def tallies(counts):
    return [counts.extra[name] for name in NAMES]


def assert_stored_tallies(run, stored):
    rows = [row for row in table(stored) if row["row"] in ("TOTAL", "ALL OBJECTS")]
    assert [row["doc"] for row in rows] == [*run.units, "ALL"]
    for row in rows:
        units = run.units if row["doc"] == "ALL" else [row["doc"]]
        judged = total(judgment.counts for unit in units for judgment in run.judgments(unit))
        assert [judged.extra.get(name, 0) for name in NAMES] == [int(row[name]) for name in NAMES], row["doc"]


def link_counts(counts):
    return [counts.key_hits, counts.key, counts.run_hits, counts.run]


def test_every_stored_run_is_listed(muc):
    assert sorted(RUNS) == sorted(path.stem for path in (muc / "config/runs").iterdir())


@pytest.mark.parametrize("name", RUNS)
def test_report_byte_for_byte(muc, offkey, tmp_path, monkeypatch, name):
    # The stored configurations write into expected/, so they are run on a copy that lacks it.
    shutil.copytree(muc, tmp_path / "muc", ignore=shutil.ignore_patterns("expected"), copy_function=shutil.copyfile)
    (tmp_path / "muc").chmod(0o755)
    monkeypatch.chdir(tmp_path / "muc")
    assert offkey("as", "muc", f"config/runs/{name}.config").status == 0
    assert Path(f"expected/{name}.scores").read_bytes() == (muc / f"expected/{name}.scores").read_bytes()


@pytest.mark.parametrize("name", RUNS)
def test_judgments_add_up_to_the_stored_tallies(muc, name):
    path = muc / f"config/runs/{name}.config"
    files = map(Configuration(str(path)).file, ("key_file", "response_file"))
    assert_stored_tallies(evaluate(*files, config=path).runs[0], muc / f"expected/{name}.tsv")


@pytest.mark.parametrize(("task", "f"), [("ne", "84.81"), ("te", "80.65"), ("st", "76.00")])
def test_defaults_are_those_of_the_sample_runs(muc, task, f):
    configuration = Configuration(str(muc / f"config/runs/sample-{task}.config"))
    assert configuration.settings(configuration.kind) == DEFAULTS[task.upper()]
    assert f"{100 * evaluate(muc / f'sample/{task}.key', muc / f'sample/{task}.response').headline.f1:.2f}" == f


def test_intended_rules_give_the_repaired_scorers_tallies(muc):
    files = muc / "rules/ne.key", muc / "rules/ne.response"
    assert_stored_tallies(evaluate(*files, intended_rules=True).runs[0], muc / "expected/alt-repaired/rules-ne.tsv")
    assert any("F1 0.5714 instead of 0.5455" in problem.message for problem in evaluate(*files).problems)


def test_ieer_originals_open_as_they_are(muc):
    evaluation = evaluate(muc / "ieer/original", muc / "ieer/ne.sysA.response")
    assert f"{100 * evaluation.headline.f1:.2f}" == "91.83"
    assert len(list(evaluation.key.annotations())) == 1567
    assert evaluation.problems == []


@pytest.mark.parametrize("name", ["rules", "sample"])
def test_coreference_agrees_with_the_unofficial_results(muc, name):
    run = evaluate(muc / name / "co.key", muc / name / "co.response").runs[0]
    assert not run.measure.official
    for document, *numbers in map(dict.values, table(muc / f"expected/unofficial/{name}-co.tsv")):
        counts = run.headline.counts if document == "ALL" else run.counts(document)
        assert link_counts(counts) == list(map(int, numbers)), document
    stored = table(muc / f"expected/unofficial/{name}-co-mentions.tsv")
    for unit in run.units:
        matched = [row for row in stored if row["doc"] == unit and row["outcome"] == "matched"]
        assert len(match_mentions(*run.annotations(unit))[0].partners) == len(matched)


def chain_counts(folder, key, response):
    counts = evaluate(chains_file(folder / "key", key), chains_file(folder / "run", response)).headline.counts
    return link_counts(counts)


def test_reference_coreference_cases(muc, tmp_path):
    cases = json.loads((muc / "coref/reference-cases.json").read_text())
    assert len(cases) == 36
    for case in cases:
        expected = case["scorer"]["muc"]
        counts = chain_counts(tmp_path, case["key"], case["response"])
        assert counts == [*expected["recall"], *expected["precision"]], case["id"]


def test_worked_examples(muc, tmp_path):
    examples = table(muc / "coref/vilain-examples.tsv")
    assert len(examples) == 6
    for row in examples:
        sides = (
            [[[ord(letter) - 65] * 2 for letter in chain] for chain in row[side].split()]
            for side in ("key_chains", "response_chains")
        )
        assert "{}/{} {}/{}".format(*chain_counts(tmp_path, *sides)) == f"{row['recall']} {row['precision']}"


def test_published_entity_percentages(muc):
    differing = []
    for row in table(muc / "published/muc6-ne-tallies.tsv"):
        tally = Tally(*(int(row[name.upper()]) for name in Tally._fields))
        assert tallies(as_counts(tally)) == [int(row[name]) for name in NAMES]
        printed = zip(MEASURES, percentages(tally), strict=True)
        differing += [(row["row"], name, ours) for name, ours in printed if ours != int(row[name])]
        if row["F_PR"]:
            scores = score(as_counts(tally))
            ours = [f"{100 * scores[name]:.2f}" for name in ("f1", "f_2pr", "f_p2r")]
            assert ours == [row["F_PR"], row["F_2PR"], row["F_P2R"]]
    # 18/109 is 16.51, which the 1995 report printed as 16.
    assert differing == [("location", "SUB", 17)]


def test_published_coreference_percentages(muc):
    measure = evaluate(muc / "sample/co.key", muc / "sample/co.response").runs[0].measure
    for row in table(muc / "published/muc6-dryrun-co-tallies.tsv"):
        numbers = (int(row[name]) for name in ("recall_den", "precision_den", "recall_num", "precision_num"))
        scores = measure.score(Counts(*numbers))
        assert [f"{scores[name]:.2f}" for name in ("recall", "precision")] == [row["recall"], row["precision"]]


@pytest.mark.parametrize(
    ("key", "response"),
    [
        *((f"rules/{task}.key", f"rules/{task}.response") for task in TASKS),
        ("ieer/original", "ieer/ne.sysB.response"),
        ("generated/st.key", "generated/st.sysA.response"),
    ],
)
def test_a_corrected_key_gives_the_what_if_score(muc, offkey, tmp_path, key, response):
    AppliedReview(offkey, tmp_path, muc / key, muc / response).decide_at_random(random.Random(0)).key()
    assert evaluate(tmp_path / "corrected", muc / response).headline != evaluate(muc / key, muc / response).headline
