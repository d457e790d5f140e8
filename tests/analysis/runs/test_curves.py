"""Curves, thresholds and the lines of equal F."""

import random

import pytest

from offkey.analysis.runs import curves
from offkey.analysis.runs.curves import curve_of
from offkey.analysis.runs.geometry import Extent, equal_f_lines, extent_round
from offkey.analysis.runs.thresholds import at_threshold
from offkey.model import f_measure
from tests.support.runs import EXACT, OVERLAP, item, scored


def random_run(seed, measure):
    rng = random.Random(seed)

    def some(count, confidences):
        starts = [rng.randrange(25) for _ in range(count)]
        return [
            item(start, start + rng.choice([1, 1, 3]), confidence=rng.choice(confidences), document=rng.choice("wxyz"))
            for start in starts
        ]

    return scored(some(30, [None]), some(50, [None, *range(-20, 20)]), measure=measure)[0]


def assert_every_point_is_a_real_score(curve):
    for index in range(len(curve)):
        threshold, row = curve.point(index)
        assert row == at_threshold(curve.run, threshold).headline


@pytest.mark.parametrize("measure", [EXACT, OVERLAP], ids=lambda measure: measure.name)
@pytest.mark.parametrize("seed", range(15))
def test_every_point_is_what_the_thresholded_run_scores(seed, measure):
    curve = curve_of(random_run(seed, measure))
    assert_every_point_is_a_real_score(curve)
    assert curve.point(len(curve) - 1).row == curve.run.headline


def test_a_costly_curve_has_fewer_points_and_no_wrong_one(monkeypatch):
    whole = curve_of(random_run(0, OVERLAP))
    monkeypatch.setattr(curves, "_BUDGET", 10)
    thinned = curve_of(whole.run)
    assert len(thinned) == 20 < len(whole)
    assert_every_point_is_a_real_score(thinned)


def test_the_best_threshold_and_precision_at_k():
    predictions = [
        item(start, confidence=c) for start, c in [(1, 0.9), (2, 0.8), (3, 0.5), (7, 0.5), (8, 0.2), (9, 0.1)]
    ]
    curve = curve_of(scored([item(1), item(2), item(3)], predictions)[0])
    threshold, row = curve.point(curve.best)
    assert (threshold, row.precision, row.recall) == (0.5, 0.75, 1)
    assert [curve.precision_at(k) for k in (1, 3, 4, 6, 7)] == [1, 2.5 / 3, 0.75, 0.5, None]
    assert [curve.index_keeping(k) for k in (1, 3, 99)] == [0, 2, 4]
    assert [curve.index_of(threshold) for threshold in (1, 0.6, 0.5, 0)] == [0, 1, 2, 4]


@pytest.mark.parametrize("confidence", [None, 1.0])
def test_a_run_with_no_choice_of_threshold_has_no_curve(confidence):
    assert curve_of(scored([item(1)], [item(1, confidence=confidence), item(2, confidence=confidence)])[0]) is None


@pytest.mark.parametrize(
    ("recall", "precision"), [(Extent(0, 1), Extent(0, 1)), (Extent(0.1, 0.4), Extent(0.35, 0.65))]
)
def test_lines_of_equal_f_stay_in_the_plot(recall, precision):
    lines = list(equal_f_lines(recall, precision))
    assert len(lines) >= 3
    for f, recalls, precisions in lines:
        for r, p in zip(recalls, precisions, strict=True):
            assert f_measure(p, r) == pytest.approx(f)
            assert all(low - 1e-9 <= value <= high + 1e-9 for value, (low, high) in ((r, recall), (p, precision)))


@pytest.mark.parametrize(
    ("values", "expected"), [([0], (0, 0.01)), ([1, 1], (0.99, 1)), ([0.5, 1.5, float("inf")], (0.4, 1.6))]
)
def test_an_axis_always_has_some_length(values, expected):
    assert extent_round(values) == pytest.approx(expected)
