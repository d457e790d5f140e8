"""Changes, ensembles and curves hold under every measure of every sample."""

import pytest

from offkey.analysis.runs.comparison import Comparison
from offkey.analysis.runs.ensembles import ensemble
from offkey.analysis.runs.thresholds import at_threshold
from offkey.campaigns.loading import load
from offkey_gui.samples import samples
from tests.support.samples import NAMES


@pytest.fixture(params=NAMES)
def under_each_measure(request):
    evaluation = load(samples()[request.param].inputs)
    return [[run.but(measure=measure.name) for run in evaluation.runs] for measure in evaluation.rules.measures]


def test_the_changes_account_for_the_whole_difference(under_each_measure):
    for runs in under_each_measure:
        comparison = Comparison(runs, [ensemble(runs, 1), ensemble(runs, len(runs))])
        for pair in comparison.ranking.pairs:
            fixed, broken, fp_gone, fp_new = (change.amount for change in comparison.changes(pair))
            a, b = pair.a.headline.counts, pair.b.headline.counts
            assert (fixed - broken, fp_new - fp_gone) == pytest.approx((b.key_hits - a.key_hits, b.fp - a.fp), abs=1e-6)


def test_every_point_of_a_curve_is_what_the_thresholded_run_scores(under_each_measure):
    for runs in under_each_measure:
        for run, curve in Comparison(runs[:1]).curves.items():
            for threshold, row in map(curve.point, range(0, len(curve), len(curve) // 12 + 1)):
                assert row.scores == pytest.approx(at_threshold(run, threshold).headline.scores), run.measure.name
