import random

import pytest

import offkey
from offkey.analysis.causes import as_text
from offkey_resources import SAMPLES
from tests.support.anafora import entity, write_pair

TEXT = "late afternoon on May 21"


def told(tmp_path, key, run):
    scored = offkey.evaluate(*write_pair(tmp_path, key, run, TEXT)).runs[0]
    return {judgment.label: (judgment.cause, as_text(scored, judgment)) for judgment in scored.judgments()}


@pytest.mark.parametrize(
    ("run", "cause", "sentence"),
    [
        (
            entity("a", "0,14", "P", T="x"),
            "boundary",
            "starts 5 characters early: the key has “afternoon” and the run “late afternoon”",
        ),
        (entity("a", "5,14", "Q", U="x"), "label", "The span agrees, but the key's label is P and the run's is Q."),
        (entity("a", "5,14", "P", T="y"), "property", "T is “x” in the key, but “y” in the run."),
        (entity("a", "5,14", "P"), "property", "The key gives T as “x”; the run gives none."),
        (entity("a", "18,21", "Q"), "missed", "The key says this, and the run missed it."),
    ],
)
def test_what_differs_is_said(tmp_path, run, cause, sentence):
    found, text = told(tmp_path, [entity("a", "5,14", "P", T="x")], [run])["P"]
    assert found == cause
    assert sentence in text


def test_a_chain_of_links_leads_to_its_root_which_carries_the_cost(tmp_path):
    above = [entity("m", "18,21", "Month", Sub="d"), entity("n", "15,17", "Next", Of="m")]
    found = told(tmp_path, *([*above, entity("d", "22,24", "Day", Value=value)] for value in ("21", "12")))
    assert [found[label][0] for label in ("Next", "Month", "Day")] == ["link", "link", "property"]
    assert (
        "The root difference is Day “21”: Value differs. It costs 3 judgments in all: 3 FP and 3 FN."
        in found["Next"][1]
    )
    assert "also makes Next “on” and Month “May” count as wrong" in found["Day"][1]


@pytest.mark.parametrize("seed", range(10))
def test_pairs_and_ids_do_not_depend_on_order_or_file_ids(tmp_path, seed):
    rng = random.Random(seed)
    sides = [
        [
            (f"{(start := rng.randrange(6))},{start + rng.randint(1, 3)}", rng.choice("AB"), rng.choice("xy"))
            for _ in range(9)
        ]
        for _ in "kr"
    ]

    def ids():
        for side in sides:
            rng.shuffle(side)
        key, run = (
            [entity(f"e{n}", span, label, P=value) for n, (span, label, value) in enumerate(side)] for side in sides
        )
        frame = offkey.evaluate(*write_pair(tmp_path, key, run)).judgments()
        assert frame.id.is_unique
        return sorted(zip(frame.id, frame.outcome, strict=True))

    assert ids() == ids()


def test_the_sample_shows_every_kind_of_difference():
    judgments = offkey.evaluate(SAMPLES / "anafora/gold", SAMPLES / "anafora/parser").judgments()
    assert set(judgments.cause.dropna()) == {"missed", "spurious", "boundary", "label", "property", "link"}


def test_a_space_at_the_edge_of_a_span_is_shown(tmp_path):
    assert "the run “␣afternoon␣”" in told(tmp_path, [entity("a", "5,14", "P")], [entity("a", "4,15", "P")])["P"][1]
