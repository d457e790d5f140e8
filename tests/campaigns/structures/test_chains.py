"""Coreference, against the measures' definitions worked out the long way."""

import random
from itertools import combinations, permutations

import pytest
from scipy.optimize import linear_sum_assignment

from offkey import OffkeyError, evaluate
from offkey.analysis.causes import as_text
from offkey.measures.coreference.assignment import heaviest_pairing
from offkey_resources import SAMPLES
from tests.support.anafora import entity, relation, write_pair
from tests.support.small_files import chains_file, conllu, random_chains, small_file
from tests.support.spans import counts, messages


def recalls(key, run):
    size, together = sum(map(len, key)), {pair for chain in run for pair in combinations(sorted(chain), 2)}

    def best(likeness):
        padded = [*run, *[set()] * len(key)][: max(len(key), len(run))]
        return max(sum(map(likeness, key, order)) for order in permutations(padded, len(key)))

    def pieces(chain):
        return sum(bool(chain & other) for other in run) + len(chain - set().union(*run))

    def kept(chain):
        pairs = set(combinations(sorted(chain), 2))
        return len(pairs & together) / len(pairs) if pairs else chain in run

    return {
        "coref-muc": sum(len(each) - pieces(each) for each in key) / max(size - len(key), 1),
        "coref-bcubed": sum(len(one & other) ** 2 / len(one) for one in key for other in run) / size,
        "coref-ceafm": best(lambda one, other: len(one & other)) / size,
        "coref-ceafe": best(lambda one, other: 2 * len(one & other) / (len(one) + len(other))) / len(key),
        "coref-lea": sum(len(each) * kept(each) for each in key) / size,
    }


@pytest.mark.parametrize("seed", range(25))
def test_each_measure_is_what_its_definition_gives(tmp_path, seed):
    rng = random.Random(seed)
    key, run = random_chains(rng), random_chains(rng)
    scored = evaluate(chains_file(tmp_path / "key", key), chains_file(tmp_path / "run", run)).runs[0]
    table = {row.measure: row for row in scored.rows}
    for (name, recall), precision in zip(recalls(key, run).items(), recalls(run, key).values(), strict=True):
        for row in (table[name], scored.but(side=scored.side, measure=name).headline):
            assert (row.recall, row.precision) == pytest.approx((recall, precision)), name

    def apart(chains):
        return {frozenset([a, b]) for one, other in combinations(chains, 2) for a in one for b in other}

    extra = table["coref-blanc"].counts.extra
    assert (extra["apart key"], extra["apart run_hits"]) == (len(apart(key)), len(apart(key) & apart(run)))


def test_the_pairing_is_as_heavy_as_scipy_s():
    rng = random.Random(0)
    for _ in range(200):
        matrix = [[rng.choice([0, 0, rng.random(), 1]) for _ in range(7)] for _ in range(rng.randint(1, 9))]
        pairs = heaviest_pairing([{at: weight for at, weight in enumerate(row) if weight} for row in matrix])
        best = zip(*linear_sum_assignment(matrix, maximize=True), strict=True)
        assert len(set(pairs.values())) == len(pairs)
        assert sum(matrix[a][b] for a, b in pairs.items()) == pytest.approx(sum(matrix[a][b] for a, b in best))


def test_chains_are_listed_by_cost_and_say_what_befell_them():
    run = evaluate(SAMPLES / "coreference/gold.conll", SAMPLES / "coreference/resolver.conll").runs[0]
    judgments = run.judgments("lighthouse part 000")
    assert [each.reason for each in judgments] == ["missing", "split", "merged", "merged", "intact", "intact"]
    assert "R2 merges it with K5 “the lamp”." in as_text(run, judgments[2])
    assert [each.tag for each in judgments[1].members(of_key=True)] == ["K3 R3", "K3 R4", "K3 R4"]


@pytest.mark.parametrize(("match", "found"), [("head", 2), ("partial", 2), ("exact", 1)])
def test_corefud_matches_by_head(tmp_path, match, found):
    run = conllu(("1", "Her", "Entity=(e2--1)"), ("2", "dog", "Entity=(e1--1)"), ("3", "ran", "_"))
    files = small_file(tmp_path, "corefud"), small_file(tmp_path, "corefud", run, "run")
    assert evaluate(*files, match=match, singletons="keep", measure="coref-mentions").headline.counts.tp == found
    assert "match:head|singletons:drop" in evaluate(*files).signature


def test_a_mention_in_pieces_and_an_empty_node(tmp_path):
    def side(zero, last):
        words = [("1", "Ann", "Entity=(e1[1/2]--1)"), ("2", "and", "_"), ("3", "Bo", last), ("4", "left", "_")]
        words.insert(int(zero), (f"{zero}.1", "_", "4:nsubj", "Entity=(e1--1)"))
        return conllu(*words)

    key = small_file(tmp_path, "corefud", side("3", "Entity=(e1[2/2]--1)"))
    run = evaluate(key, small_file(tmp_path, "corefud", side("4", "Entity=(e1[2/2]--1)"), "run"), match="exact")
    assert (run.headline.f1, run.runs[0].judgments()[0].first.offsets) == (1, "0–3, 8–10; 10–10")
    assert "lacks a part" in messages(evaluate(key, small_file(tmp_path, "corefud", side("4", "_"), "run")))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(0)", "(0", "never closes"),
        ("(0)", "0)", "is open here"),
        ("(0)", "(x)", "is not brackets"),
        ("#end", "d\t0\t0\tmore\t-\n#end", "has 13 tokens"),
    ],
)
def test_faulty_brackets_make_the_score_incomplete(tmp_path, old, new, message):
    key, run = (chains_file(tmp_path / name, [{1, 2}]) for name in ("key", "run"))
    run.write_text(run.read_text().replace(old, new, 1))
    evaluation = evaluate(key, run)
    assert (message in messages(evaluation), evaluation.runs[0].incomplete) == (True, True)


def test_heads_are_not_made_up(tmp_path):
    key = chains_file(tmp_path / "key", [{1, 2}])
    with pytest.raises(OffkeyError, match="no heads"):
        evaluate(key, key, match="head")


def test_muc_s_own_measure_agrees_with_the_later_reading_of_it():
    run = evaluate(SAMPLES / "muc/co.key", SAMPLES / "muc/submission/Fieldfare-CO-response").runs[0]
    assert counts(run.but(measure="coref-muc").headline) == counts(run.headline) == (18, 4, 6)


def test_anafora_s_identical_relations_are_chains(tmp_path):
    mentions = [entity(name, f"{at},{at + 1}", "Markable") for at, name in enumerate("abc")]

    def chain(name, first, second):
        return relation(name, "Identical", FirstInstance=first, Coreferring_String=second)

    key, run = [*mentions, chain("r", "a", "b"), chain("s", "b", "c")], [*mentions, chain("r", "a", "c")]
    scored = evaluate(*write_pair(tmp_path, key, run, "abc")[:2]).runs[0]
    assert counts(next(row for row in scored.rows if row.measure == "coref-muc")) == (1, 0, 1)
    assert "coref-lea" in [each.name for each in scored.rules.measures]
