"""LRE07 against the stored output of NIST's scorer and of FoCal Multi-class, on synthetic scores."""

import json
from functools import cache

import numpy as np
import pytest
from pytest import approx

from offkey import evaluate
from offkey.campaigns.fusing import fuse
from offkey.campaigns.lre.jackknife import CLASSES, detection_costs, run_jackknife
from offkey.files.source import file_at, open_source
from offkey.formats.lre.bundle import read_bundles
from offkey.formats.lre.read import read_key, read_submit
from offkey.measures.detection import backend
from offkey.measures.detection.det import det_curve
from offkey.model import no_progress
from offkey.model.schemes.lre import CONDITIONS, GENERAL, class_of
from tests.support import DATA

LRE = DATA / "lre"
pytestmark = pytest.mark.skipif(not LRE.is_dir(), reason="the reference data (../shared/data) is absent")

TINY = ["tiny.general_lr.closed", "tiny.general_lr.open", "tiny.english_dr.closed"]
EVAL = [f"eval.{condition}.{duration}" for condition in CONDITIONS for duration in ("all", "3", "10", "30")]
SANITY = ["sanity.closed.all", "sanity.open.all"]
FOCAL_NAMES = {"cllr": "cllr_multiclass", "cllr_avg": "cllr_avg", "cavg": "cavg"}


@cache
def stored(name):
    return json.loads((LRE / "expected" / f"{name}.json").read_bytes())


@pytest.fixture(scope="module")
def fused(tmp_path_factory):
    bundles = [str(LRE / "bundles" / f"{name}.zip") for name in ("gmm", "svm")]
    return fuse(bundles, str(LRE / "dev.key"), tmp_path_factory.mktemp("fused"))


def scored(case, fused):
    kind, one, other = case.split(".")
    if kind == "tiny":
        return evaluate(LRE / "tiny/tiny.key", LRE / "tiny/tiny.submit", test=one, condition=other).runs[0]
    key, submit = ("eval.key", LRE / "eval.submit") if kind == "eval" else ("dev.key", fused.files[0])
    return evaluate(LRE / key, submit, condition=one, duration=other).runs[0]


def curves(run):
    trials = [trial for unit in run.units for trial in run.rules.trials(run, unit)]
    targets = sum(trial.target == trial.truth for trial in trials)
    shares = [1 / (targets if trial.target == trial.truth else len(trials) - targets) for trial in trials]
    return trials, {"language_weighted": run.rules.det_curve(run), "trial_weighted": det_curve(trials, shares)}


def report_tables(case):
    tables = []
    for line in (LRE / f"expected/nist/{case}.scr").read_text().splitlines():
        name, *cells = (cell.strip() for cell in line.rstrip("| ").split("|"))
        if line.startswith("###"):
            tables.append({})
        elif cells and name and not name.startswith("Segment"):
            tables[-1][name] = [None if cell == "--" else float(cell) for cell in cells]
    return tables


@pytest.mark.parametrize("case", TINY + EVAL + SANITY)
def test_nist_costs_and_tables(case, fused):
    run, expected = scored(case, fused), stored("nist")[case]
    errors, costs = grids = run.rules.grids(run)
    for grid, table in zip(grids, report_tables(case), strict=True):
        for ours, theirs in zip(grid.rows.values(), table.values(), strict=True):
            assert ours[:-1] == approx(theirs, abs=1e-4)
    means = {
        "Avg Pmiss": errors.rows["Pmiss(Lt)"],
        "Avg Pfa (not Lo)": errors.rows["Avg Pfa(Lt)"],
        "Avg Pfa (Lo)": errors.rows.get("out-of-set"),
        "Avg Pfa": errors.rows["Avg Pfa(Lt+Lo)"],
        "Avg Cost": costs.rows["Avg Cost(Lt)"],
    }
    printed = {name: value for name, value in expected.items() if name.startswith("Avg")}
    assert {name: cells[-1] for name, cells in means.items() if cells} == approx(printed, abs=1e-4)
    for name in ("cavg", "min_cavg"):
        assert run.headline.scores[name] == approx(expected[name], abs=1e-7)
    assert run.headline.counts.key == expected["language_weighted"]["num_tar"]
    for weighting, curve in curves(run)[1].items():
        assert curve.actual == approx(expected[weighting]["act_det"], abs=1e-7)
        assert curve.best == approx(expected[weighting]["min_det"], abs=1e-7)


@pytest.mark.parametrize("case", [*TINY, "eval.closed.30", "eval.open.30"])
def test_det_points(case):
    trials, traced = curves(scored(case, None))
    ends_of_ties = [0, *np.unique([trial.score for trial in trials], return_counts=True)[1].cumsum()]
    for ending, curve in zip(("lng_pts", "trl_pts"), traced.values(), strict=True):
        points = np.loadtxt(LRE / f"expected/nist/{case}.{ending}", max_rows=len(trials) + 1)
        assert np.abs(np.column_stack(curve[:2]) - points[ends_of_ties]).max() < 1e-7


def test_every_jack_of_every_system(fused):
    assert len(fused.candidates) == 6
    assert not fused.problems
    for candidate in fused.candidates:
        expected = stored("focal")[candidate.name][candidate.condition]
        pairs = zip([*candidate.jacks, candidate.mean], [*expected["jacks"], expected["dev_test_mean"]], strict=True)
        for ours, theirs in pairs:
            assert ours == approx({name: theirs[other] for name, other in FOCAL_NAMES.items()}, abs=1e-4)
    assert [round(fused.candidates[0].mean[name], 4) for name in ("cllr", "cavg")] == [0.4731, 0.0339]
    for condition, costs in fused.sanity.items():
        expected = stored("focal")["gmm+svm"][condition]["sanity"]["all"]
        assert costs == approx({name: expected[name] for name in ("cllr_avg", "cavg")}, abs=1e-4)


@pytest.mark.parametrize("condition", CONDITIONS)
def test_the_saved_weights(fused, condition):
    jacks = json.loads(fused.files[2].read_bytes())["conditions"][condition]["jacks"]
    for ours, theirs in zip(jacks, stored("focal")["gmm+svm"][condition]["jacks"], strict=True):
        assert ours["alpha"] == approx(theirs["alpha"], abs=1e-4)
        assert ours["beta"] == approx(theirs["beta"], abs=2e-3)
    for ours, theirs in zip(jacks[0]["gaussians"], stored("gaussian_backend_jack1")[condition].values(), strict=True):
        assert max(np.abs(np.subtract(ours[name], theirs[name])).max() for name in "Wb") < 1e-5


def test_the_written_submission(fused):
    ours, theirs = (read_submit(file_at(path))[0] for path in (fused.files[1], LRE / "eval.submit"))
    assert ours.keys() == theirs.keys()
    for part, segments in theirs.items():
        assert ours[part].keys() == segments.keys()
        pairs = [(ours[part][name][target], answer) for name in segments for target, answer in segments[name].items()]
        assert all(one.accepted == other.accepted and abs(one.score - other.score) < 2e-3 for one, other in pairs)
    scores = evaluate(LRE / "eval.key", fused.files[1]).headline.scores
    assert round(scores["cavg"], 4) == 0.0244
    assert scores["cllr_avg"] == approx(stored("focal")["gmm+svm"]["closed"]["eval"]["all"]["cllr_avg"], abs=1e-4)


@pytest.mark.parametrize("system", ["gmm", "svm", "gmm+svm"])
def test_log_likelihoods_and_their_costs_by_duration(system):
    segments = read_key(file_at(LRE / "dev.key"))[0] | read_key(file_at(LRE / "eval.key"))[0]
    truths = {name: CLASSES.index(class_of(segment.language, GENERAL)) for name, segment in segments.items()}
    bundles = read_bundles([open_source(LRE / f"bundles/{name}.zip") for name in system.split("+")], None, no_progress)
    result = run_jackknife(bundles, truths, CONDITIONS, no_progress)
    for condition, outcome in result.conditions.items():
        for kind, likelihoods in outcome.likelihoods.items():
            names = result.segments[kind]
            classes = np.array([truths[name] for name in names])
            for duration, expected in stored("focal")[system][condition][kind].items():
                kept = (classes < len(likelihoods)) & [duration in ("all", segments[name].duration) for name in names]
                llrs = backend.detection_llrs(likelihoods[:, kept], 14)
                ours = detection_costs(llrs, llrs > 0, classes[kept])
                ours["cllr_multiclass"] = backend.multiclass_cllr(likelihoods[:, kept], classes[kept])
                assert ours == approx({name: expected[name] for name in ours}, abs=1e-4)
        if system == "gmm+svm":
            rows = np.loadtxt(LRE / f"expected/eval.fused.{condition}.loglh", str)
            ours = outcome.likelihoods["eval"]
            assert rows[:, 0].tolist() == result.segments["eval"]
            assert np.abs((ours - ours.mean(axis=0)).T - rows[:, 1:].astype(float)).max() < 2e-3


@pytest.mark.parametrize("name", ["gmm", "svm"])
def test_the_bundles_keep_every_rule(offkey, name):
    result = offkey("check", LRE / f"bundles/{name}.zip", "--key", LRE / "dev.key", "--format", "json")
    assert (result.status, result.json["problems"]) == (0, [])
