"""The point algebra, against trying every arrangement of three intervals."""

import random
from itertools import combinations, permutations, product

import pytest

from offkey.measures.closure.conflicts import sift
from offkey.measures.closure.order import MEANINGS, TimeLink, TimeOrder

NAMES = range(3)
WORLDS = list(product(combinations(range(6), 2), repeat=len(NAMES)))

TESTS = {
    "BEFORE": lambda a, b: a[1] < b[0],
    "AFTER": lambda a, b: a[0] > b[1],
    "IBEFORE": lambda a, b: a[1] == b[0],
    "INCLUDES": lambda a, b: a[0] < b[0] and a[1] > b[1],
    "IS_INCLUDED": lambda a, b: a[0] > b[0] and a[1] < b[1],
    "BEGINS": lambda a, b: a[0] == b[0] and a[1] < b[1],
    "ENDED_BY": lambda a, b: a[0] < b[0] and a[1] == b[1],
    "SIMULTANEOUS": lambda a, b: a == b,
    "ENDS-ON": lambda a, b: a[1] == b[1],
    "OVERLAP": lambda a, b: max(a[0], b[0]) < min(a[1], b[1]),
}
TRUE_IN = {
    TimeLink(first, relation, second): frozenset(world for world in WORLDS if test(world[first], world[second]))
    for relation, test in TESTS.items()
    for first, second in product(NAMES, NAMES)
}
DISTINCT_ENDS = [link for link in TRUE_IN if link.first != link.second]


def worlds_of(links):
    return frozenset(WORLDS).intersection(*(TRUE_IN[link] for link in links))


@pytest.mark.parametrize("seed", range(60))
def test_against_brute_force(seed):
    rng = random.Random(seed)
    links = rng.sample(DISTINCT_ENDS, rng.randint(1, 5))
    sifted, kept = sift(links), []
    for link in links:
        possible = worlds_of(kept)
        assert (link in sifted.contradicting) == possible.isdisjoint(TRUE_IN[link])
        assert (link in sifted.redundant) == (possible <= TRUE_IN[link])
        kept += [link] * (link in sifted.kept)

    order, possible = TimeOrder(kept), worlds_of(kept)
    for link in DISTINCT_ENDS:
        assert order.implies(link) == (possible <= TRUE_IN[link])
        if chain := order.chain(link):
            assert worlds_of(chain) <= TRUE_IN[link]
            assert not any(worlds_of(fewer) <= TRUE_IN[link] for fewer in combinations(kept, len(chain) - 1))
        assert bool(chain) == order.implies(link)
    cycles = list(sifted.cycles())
    assert len(cycles) == len(sifted.contradicting)
    assert not any(map(worlds_of, cycles))


@pytest.mark.parametrize("seed", range(30))
def test_every_chain_in_a_larger_graph_implies_its_link_and_none_is_shorter(seed):
    rng = random.Random(seed)
    kept = sift(TimeLink(rng.randrange(6), rng.choice(list(MEANINGS)), rng.randrange(6)) for _ in range(14)).kept
    order = TimeOrder(kept)
    for first, second in permutations(range(6), 2):
        if relation := order.relation_between(first, second):
            link = TimeLink(first, relation, second)
            chain = order.chain(link)
            assert TimeOrder(chain).implies(link)
            assert not any(TimeOrder(fewer).implies(link) for fewer in combinations(kept, len(chain) - 1))


def test_one_chain_for_both_ends_beats_a_shorter_one_for_each():
    nested = [TimeLink(first, "INCLUDES", second) for first, second in ("ap", "pq", "qb")]
    links = [TimeLink(*link.split()) for link in ("a IAFTER x", "x BEFORE b", "b BEFORE y", "y ENDS-ON a")]
    assert len(TimeOrder(links).chain(TimeLink("a", "INCLUDES", "b"))) == 4
    assert sorted(TimeOrder(links + nested).chain(TimeLink("a", "INCLUDES", "b"))) == nested


def test_a_link_that_contradicts_itself():
    link = TimeLink("a", "BEFORE", "a")
    assert list(sift([link]).cycles()) == [[link]]
