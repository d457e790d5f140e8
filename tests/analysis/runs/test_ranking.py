"""Ranking, intervals and significance."""

import random
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats

from offkey.analysis.runs import ranking, resampling
from offkey.analysis.runs.ranking import group_letters, holm, rank
from offkey.model import Counts, OffkeyError, precision_recall, ratio
from tests.support.runs import counted_runs


def noisy(seed, documents, skill=0.7):
    rng = random.Random(seed)
    hits = [sum(rng.random() < skill for _ in range(8)) for _ in range(documents)]
    return [Counts(8, found + rng.randrange(3), found, found) for found in hits]


def exact_f(parts):
    return Fraction(2 * sum(each.tp for each in parts), sum(each.key + each.run for each in parts))


@pytest.mark.parametrize("seed", range(4))
def test_few_documents_give_the_exact_p_with_no_tie_lost(seed):
    a, b = noisy(seed, 8), noisy(seed + 10, 8, 0.55)
    swaps = [
        list(zip(*pairs, strict=True)) for pairs in product(*(((x, y), (y, x)) for x, y in zip(a, b, strict=True)))
    ]
    as_large = sum(abs(exact_f(x) - exact_f(y)) >= abs(exact_f(a) - exact_f(b)) for x, y in swaps)
    assert rank(counted_runs(a, b)).pairs[0].p == as_large / 256


def test_a_sampled_p_and_an_interval_agree_with_scipy():
    a, b = noisy(1, 70), noisy(2, 70, 0.66)
    cells = np.array([(each.tp, each.key + each.run) for each in (*a, *b)])

    def f(rows, axis):
        return 2 * cells[rows, 0].sum(axis) / cells[rows, 1].sum(axis)

    rows = np.arange(70), np.arange(70, 140)
    test = stats.permutation_test(
        rows, lambda x, y, axis: abs(f(x, axis) - f(y, axis)), permutation_type="samples", alternative="greater", rng=1
    )
    interval = stats.bootstrap(rows[:1], f, method="percentile", rng=1).confidence_interval
    result = rank(counted_runs(a, b))
    assert 0.02 < result.pairs[0].p == pytest.approx(test.pvalue, abs=0.02)
    ours = next(each for each in result.standings if each.run.name == "a").intervals["f1"]
    assert ours == pytest.approx(tuple(interval), abs=0.004)


def test_numbers_depend_neither_on_other_runs_nor_on_batches(monkeypatch):
    a, b = noisy(1, 70), noisy(2, 70, 0.62)
    alone = rank(counted_runs(a, b))
    monkeypatch.setattr(resampling, "_CELLS", 70 * 333)
    among = rank(counted_runs(noisy(3, 70, 0.1), a, b))
    assert among.pairs[2].p == alone.pairs[0].p
    assert [each.intervals for each in among.standings[:2]] == [each.intervals for each in alone.standings]


def test_equal_runs_share_a_rank_and_a_letter():
    result = rank(counted_runs(noisy(1, 30, 0.2), noisy(2, 30), noisy(2, 30)))
    assert [(each.run.name, each.rank, each.groups) for each in result.standings] == [
        ("b", 1, ("a",)),
        ("c", 1, ("a",)),
        ("a", 3, ("b",)),
    ]
    assert [pair.p for pair in result.pairs] == [0.0001, 0.0001, 1]


def test_a_cost_ranks_lowest_first_and_is_resampled_from_the_extra_counts():
    def score(counts):
        return {**precision_recall(counts), "err": ratio(counts.extra.get("INC", 0), counts.key)}

    good, bad = [Counts(4, 4, 2, 2)] * 6, [Counts(4, 4, 3, 3, {"INC": 1})] * 6
    by_statistic = rank(counted_runs(bad, good, score=score), ranking.Test("ERR"))
    by_lead = rank(counted_runs(bad, good, score=score, lead="err", higher_is_better=False))
    for result in (by_statistic, by_lead):
        assert [(each.run.name, each.intervals["err"]) for each in result.standings] == [
            ("b", (0, 0)),
            ("a", (0.25, 0.25)),
        ]
        assert result.pairs[0].p == 2 / 64
    with pytest.raises(OffkeyError, match="one of f1, precision, recall for this measure"):
        rank(counted_runs(bad, good), ranking.Test("err"))


@pytest.mark.parametrize(("documents", "shuffles", "advice"), [(5, 9999, "Compare on more"), (20, 9, "--shuffles")])
def test_it_says_when_no_difference_could_be_significant(documents, shuffles, advice):
    runs = counted_runs(noisy(1, documents), noisy(2, documents))
    assert advice in rank(runs, ranking.Test(shuffles=shuffles)).problems[0].message
    assert not rank(runs, ranking.Test(shuffles=shuffles, alpha=0.1)).problems


def test_runs_scored_on_different_documents_get_a_warning():
    runs = counted_runs(noisy(1, 20), noisy(2, 20))
    runs[1].units = runs[1].units[:10]
    assert "Scored on fewer: b" in rank(runs).problems[0].message


def test_holm():
    corrected = holm({"w": 0.01, "x": 0.04, "y": 0.03, "z": 0.005, "v": 0.9})
    assert corrected == pytest.approx({"z": 0.025, "w": 0.04, "y": 0.09, "x": 0.09, "v": 0.9})


@pytest.mark.parametrize("seed", range(20))
def test_two_runs_share_a_letter_exactly_when_they_do_not_differ(seed):
    rng = random.Random(seed)
    pairs = list(map(frozenset, combinations(range(14), 2)))
    differing = set(rng.sample(pairs, rng.randrange(len(pairs))))
    letters = group_letters(range(14), differing)
    assert all(letters.values()) and letters[0][0] == "a"
    assert {frozenset((a, b)) for a, b in pairs if set(letters[a]).isdisjoint(letters[b])} == differing


def test_many_extra_counts_give_the_same_numbers_as_a_sparse_matrix(monkeypatch):
    def score(counts):
        return {**precision_recall(counts), "err": ratio(counts.extra["0"] + 2 * counts.extra["1"], counts.key)}

    by_run = [[each._replace(extra={str(each.run % 2): each.fp}) for each in noisy(seed, 30)] for seed in (1, 2)]
    runs = counted_runs(*by_run, score=score, lead="err")
    dense = rank(runs)
    monkeypatch.setattr(resampling, "_DENSE_FROM", 2)
    assert rank(runs) == dense
