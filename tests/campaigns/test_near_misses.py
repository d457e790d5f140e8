"""Pairing near misses place by place, against trying every pair."""

import random
from itertools import product

import pytest

from offkey.measures.near_misses import Comparison, pair_near_misses
from offkey.model import Annotation, Span


def pile(rng, label, size):
    spans = [Span(start := rng.randrange(8), start + rng.randint(1, 5)) for _ in range(size)]
    return [(Annotation("doc", label, (span,), (("n", f"{label}{n}"),)),) for n, span in enumerate(spans)]


@pytest.mark.parametrize("seed", range(10))
def test_the_nearest_are_paired_first_whatever_the_order(seed):
    rng = random.Random(seed)
    keys, runs = pile(rng, "A", 25), pile(rng, "B", 20)
    ranked = sorted(
        (abs(a.start - b.start) + abs(a.end - b.end), key.fingerprint, run.fingerprint, key, run)
        for (key,), (run,) in product(keys, runs)
        for a, b in [key.spans + run.spans]
        if a.start < b.end and b.start < a.end
    )
    expected = {}
    for *_, key, run in ranked:
        if run not in expected.values():
            expected.setdefault(key, run)
    rng.shuffle(keys)
    assert {key: run for (key,), (run,) in pair_near_misses(keys, runs, Comparison())[0]} == expected


def test_a_pile_on_one_word_is_paired_without_comparing_every_pair():
    looked_at = []

    class Counting(Comparison):
        def fields(self, annotation):
            looked_at.append(annotation)
            return annotation.fields

    rng = random.Random(0)
    pairs, _, _ = pair_near_misses(pile(rng, "A", 500), pile(rng, "B", 500), Counting())
    assert len(pairs) > 450
    assert len(looked_at) < 30_000
