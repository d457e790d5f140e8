"""Checking and fusing score bundles."""

import json
import random
import re

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize
from scipy.special import log_softmax

from offkey import evaluate
from offkey.campaigns.fusing import fuse
from offkey.files.source import SourceFile
from offkey.formats.lre.wide import Faults, read_wide
from offkey.measures.detection import backend
from offkey.model import Cancelled
from offkey_resources import SAMPLES
from tests.support.lre import Corpus, make_sample, write_zip

CORPUS = Corpus(300, 45)
KEY = CORPUS.key()
ONE, OTHER, THIRD = (CORPUS.bundle(width, 1.6) for width in (14, 16, 14))


@pytest.fixture
def fusing(offkey, tmp_path):
    def call(*bundles, key=KEY):
        (tmp_path / "dev.key").write_text(key)
        paths = [write_zip(tmp_path / f"{name}.zip", files) for name, files in zip("abc", bundles, strict=False)]
        return offkey("fuse", *paths, "--key", tmp_path / "dev.key", "-o", tmp_path / "out", "--format", "json")

    return call


def edited(name, change):
    return {**ONE, name: "".join(change(ONE[name].splitlines(keepends=True)))}


def everywhere(change, files=ONE):
    return {name: "".join(" ".join(change(line.split())) + "\n" for line in files[name].splitlines()) for name in files}


def with_score(written):
    return lambda lines: [lines[0], re.sub(r" \S+", f" {written}", lines[1], count=1), *lines[2:]]


def first_line(name):
    return ONE[name].splitlines(keepends=True)[0]


FAULTS = {
    "missing": ({name: ONE[name] for name in ONE if name != "back.3.7.wide"}, "a.zip: back.3.7.wide is missing"),
    "empty": (edited("test.2.wide", lambda lines: []), "test.2.wide: The file has no scores"),
    "ragged": (edited("eval.4.wide", with_score("1 2")), "eval.4.wide:2: The row is ragged: it has 15 scores"),
    "nan": (edited("back.1.2.wide", with_score("NaN")), "back.1.2.wide:2: Score 1 is “NaN”"),
    "infinity": (edited("test.9.wide", with_score("-inf")), "test.9.wide:2: Score 1 is “-inf”"),
    "repeated": (edited("eval.1.wide", lambda lines: [*lines, lines[0]]), "eval.1.wide:46: Segment e00000 is repeated"),
    "unknown": (everywhere(lambda row: [row[0].replace("d00001", "x"), *row[1:]]), "test.1.wide:2: Segment x is unk"),
    "wider": ({**ONE, "eval.2.wide": OTHER["eval.2.wide"]}, "eval.2.wide:1: Its rows have 16 scores"),
    "narrow": (everywhere(lambda row: row[:14]), "must start with the 14 targets'"),
    "sanity": (edited("sanity.5.wide", lambda lines: lines[1:]), "sanity.5.wide: It lacks 1 segment of the ten test"),
    "eval": (edited("eval.1.wide", lambda lines: lines[1:]), "eval.1.wide: It lacks 1 segment of eval.2.wide: e00000"),
    "tests overlap": (
        edited("test.2.wide", lambda lines: [first_line("test.1.wide"), *lines]),
        "test.2.wide:1: Segment d00000 is also in test.1.wide",
    ),
    "backs overlap": (
        edited("back.1.2.wide", lambda lines: [first_line("back.1.1.wide"), *lines]),
        "back.1.2.wide:1: Segment d00015 is also in back.1.1.wide",
    ),
    "back has test": (
        edited("back.1.2.wide", lambda lines: [first_line("test.1.wide"), *lines]),
        "back.1.2.wide:1: Segment d00000 is also in test.1.wide",
    ),
    "two subsystems": ({**ONE, "old/test.1.wide": ONE["test.1.wide"]}, "only one subsystem"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named_and_nothing_is_written(offkey, fusing, tmp_path, fault):
    bundle, message = FAULTS[fault]
    fused, checked = fusing(bundle), offkey("check", tmp_path / "a.zip", "--key", tmp_path / "dev.key")
    assert (fused.status, checked.status) == (2, 1)
    assert message in fused.err
    assert message in checked.out
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("bundle", "message"),
    [
        (everywhere(lambda row: [row[0].replace("e00002", "x"), *row[1:]]), "eval.1.wide. The subsystems disagree"),
        (edited("back.4.4.wide", lambda lines: lines[1:]), "lacks 1 segment of a's back.4.*.wide"),
        (everywhere(lambda row: [*row, row[3]]), "b.zip: The covariance of back.1.*.wide is singular: of scores 3 and"),
        (everywhere(lambda row: [*row, "0.5"]), "singular: score 15 never varies"),
        (everywhere(lambda row: row + row[1:] * 20), "singular: 252 segments are too few for 294 scores"),
        (edited("eval.1.wide", with_score("1e308")), "too large"),
    ],
    ids=["other segments", "other back", "repeated column", "constant column", "too wide", "overflow"],
)
def test_what_only_fusing_finds_leaves_earlier_results_whole(fusing, tmp_path, bundle, message):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/eval.submit").write_text("earlier")
    result = fusing(OTHER, bundle)
    assert result.status == 2
    assert message in result.err
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["earlier"]


def test_bundles_are_checked_against_each_other(offkey, tmp_path):
    bundles = [write_zip(tmp_path / "a.zip", ONE), write_zip(tmp_path / "b.zip", OTHER)]
    assert offkey("check", *bundles).status == 0
    write_zip(bundles[1], everywhere(lambda row: [row[0].replace("e00002", "x"), *row[1:]]))
    result = offkey("check", *bundles)
    assert result.status == 1
    assert "b.zip/eval.1.wide:3: Segment x is not in a's eval.1.wide. The subsystems disagree." in result.out


def test_a_language_with_no_training_segment(fusing):
    assert "have no thai segment" in fusing(ONE, key=KEY.replace("thai", "tamil")).err


def test_with_nothing_out_of_set_only_the_closed_set_is_written(fusing, tmp_path):
    result = fusing(ONE, key=re.sub("french|italian|tagalog", "tamil", KEY))
    assert (result.status, list(result.json["sanity"])) == (0, ["closed"])
    assert "only the closed-set" in result.err
    assert "open-set" not in (tmp_path / "out/eval.submit").read_text()


def test_three_subsystems(fusing, tmp_path):
    record = fusing(ONE, OTHER, THIRD).json
    systems = {each["name"]: each for each in record["systems"] if each["condition"] == "open"}
    assert list(systems) == ["a+b+c", "a", "b", "c", "all but a", "all but b", "all but c"]
    assert systems["a+b+c"]["mean"]["cllr"] == approx(np.mean([jack["cllr"] for jack in systems["a+b+c"]["jacks"]]))
    assert systems["a+b+c"]["mean"]["cavg"] < systems["all but c"]["mean"]["cavg"] < systems["a"]["mean"]["cavg"]
    for condition, costs in record["sanity"].items():
        scores = evaluate(tmp_path / "dev.key", tmp_path / "out/sanity.submit", condition=condition).headline.scores
        assert costs == approx({name: scores[name] for name in costs})
    assert fusing(ONE, OTHER).json["systems"][0]["mean"] == approx(
        next(each["mean"] for each in record["systems"] if each["name"] == "all but c"), abs=1e-6
    )


def test_the_saved_weights_give_the_submitted_scores(fusing, tmp_path):
    fusing(ONE)
    jacks = json.loads((tmp_path / "out/weights.json").read_text())["conditions"]["closed"]["jacks"]
    scores = np.array(first_line("eval.1.wide").split()[1:], float)
    fused = [
        one["alpha"][0] * (one["gaussians"][0]["W"] @ scores + one["gaussians"][0]["b"]) + one["beta"] for one in jacks
    ]
    powers = np.exp(np.mean(fused, axis=0))
    llr = np.log(powers[0] / powers[1:].mean())
    written = (tmp_path / "out/eval.submit").read_text().splitlines()
    assert (written[0], len(written)) == (
        f"General_LR Arabic closed-set e00000 {'FT'[int(llr > 0)]} {llr:.4f}",
        45 * 28,
    )


def renumbered(name):
    return re.sub(r"\d+", lambda number: str(int(number[0]) - 1), name)


@pytest.mark.parametrize(
    "saved",
    [
        {f"site é/{renumbered(name).upper()}": text for name, text in ONE.items()} | {"README": "notes"},
        {name: "".join(text.splitlines(keepends=True)[::-1]).encode("utf-16") for name, text in ONE.items()},
        {name: "\ufeff# scores\r\n\r\n" + text.replace("\n", " \r\n").rstrip() for name, text in ONE.items()},
        {name: "Run 2\nsegment;a;b\n" + text.replace(" ", ";").replace(".", ",") for name, text in ONE.items()},
    ],
    ids=["names", "order and UTF-16", "Windows", "spreadsheet"],
)
def test_bundles_as_people_save_them(fusing, tmp_path, saved):
    results = [(fusing(OTHER, each).json, (tmp_path / "out/eval.submit").read_text()) for each in (saved, ONE)]
    assert results[0] == results[1]


@pytest.mark.parametrize("text", ["001 1.5 2\n1.0 3 4.5\n", " 001\t1.5 2 \r1.0 3 4.5", "\xa0001 1.5 2\n1.0 3\xa04.5\n"])
def test_segments_that_look_like_numbers_stay_as_written(text):
    wide = read_wide(SourceFile(("eval.1.wide",), "eval.1.wide", None, text.encode()), Faults())
    assert (wide.segments, wide.scores.tolist()) == (["001", "1.0"], [[1.5, 2], [3, 4.5]])


def test_a_folder_is_a_bundle_and_segments_keep_their_capitals(offkey, tmp_path):
    (tmp_path / "gmm").mkdir()
    for name, text in ONE.items():
        (tmp_path / "gmm" / name).write_text(text.upper())
    (tmp_path / "dev.key").write_text(KEY)
    assert offkey("check", tmp_path / "gmm").out == "No problems found.\n"
    given = ["fuse", tmp_path / "gmm", "--key", tmp_path / "dev.key", "-o"]
    assert "Inputs are never changed" in offkey(*given, tmp_path / "gmm/out").err
    assert "our reading" in offkey(*given, tmp_path).out
    assert " E00000 " in (tmp_path / "eval.submit").read_text()
    assert "offkey fuse" in offkey("score", tmp_path / "dev.key", tmp_path / "gmm").err


@pytest.mark.parametrize("stage", ["Fitting the back ends", "Writing"])
def test_cancelling_writes_nothing(tmp_path, stage):
    def progress(doing, done, steps):
        if doing == stage:
            raise Cancelled

    with pytest.raises(Cancelled):
        fuse([str(SAMPLES / "lre/bundles/acoustic.tar.xz")], str(SAMPLES / "lre/dev.key"), tmp_path, None, progress)
    assert list(tmp_path.iterdir()) == []


def test_one_file_that_cannot_be_written_stops_them_all(fusing, tmp_path):
    (tmp_path / "out/sanity.submit").mkdir(parents=True)
    assert "sanity.submit" in fusing(ONE).err
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["sanity.submit"]


def test_scores_that_never_err_get_a_warning(fusing):
    result = fusing(CORPUS.bundle(14, 40))
    assert (result.status, result.json["sanity"]["closed"]["cavg"]) == (0, 0)
    assert "overconfident" in result.err


def test_the_fusion_is_the_optimum_that_scipy_finds():
    rng = np.random.default_rng(0)
    classes = rng.choice(4, 200, p=[0.55, 0.15, 0.15, 0.15])
    subsystems = rng.normal(size=(3, 4, 200)) * [[[1]], [[5]], [[0.3]]] + (np.arange(4)[:, None] == classes) * 0.7

    def loss(point):
        fused = np.tensordot(point[:3], subsystems, 1) + point[3:, None]
        losses = -log_softmax(fused, axis=0)[classes, np.arange(200)]
        return np.mean([losses[classes == each].mean() for each in range(4)]) + 0.5e-6 * point[3:] @ point[3:]

    assert np.concatenate(backend.fit_mixture(subsystems, classes)) == approx(minimize(loss, np.zeros(7)).x, abs=1e-3)


def test_damage_gives_a_message_or_a_whole_result(fusing, tmp_path):
    rng = random.Random(0)
    for _ in range(25):
        name = rng.choice(list(ONE))
        words = re.split(r"(\s)", ONE[name])
        for odd in rng.choices(["", "\n", "nan", "1e200", "-1e30", '"', ";", ",", "#", "²", "\0"], k=2):
            words[rng.randrange(len(words))] = odd
        result = fusing({**ONE, name: "".join(words)})
        assert "error: " in result.err if result.status else len(result.json["files"]) == 4


def test_the_sample_is_what_its_generator_makes(tmp_path):
    make_sample(tmp_path)
    for name in ("fused", "acoustic", "phonetic"):
        made, kept = (evaluate(top / "eval.key", top / f"{name}.submit.gz") for top in (tmp_path, SAMPLES / "lre"))
        assert made.headline.scores == approx(kept.headline.scores, abs=1e-4)
