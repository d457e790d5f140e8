"""Entities and links, on documents small enough to score on paper."""

import random
import re

import pytest

from offkey import evaluate
from offkey.analysis.causes import as_text
from offkey.measures.tempeval.graph import INVERSES
from offkey.model.statement import Speaker
from tests.support.timeml import document, events, write_pair


@pytest.fixture
def score(tmp_path):
    return lambda key, run, **options: evaluate(*write_pair(tmp_path, key, run), **options).runs[0]


@pytest.fixture
def links(score):
    return lambda key, run, **options: score(document(events(5), key), document(events(5), run), **options)


def account(run, side, line=0):
    """Of the judgment that holds one side's link, given by its place among that side's links."""
    link = [each for each in run.annotations("doc")[side == "run"] if each.label == "TLINK"][line]
    return as_text(run, next(each for each in run.judgments() if link in getattr(each, side)))


@pytest.mark.parametrize(
    ("key", "run", "strict", "relaxed"),
    [
        ("[set] up", "[set up]", 0, 1),
        ("[shut down]", "shut [down]", 0, 0),
        ("([left]).", "[(left)].", 0, 0),
        ("re-[opened]", "[re-opened]", 0, 0),
        ("[reopen]ed", "re[opened]", 0, 1),
        ("It [fell] and [rose]", "It fell and [rose]", 1, 1),
    ],
)
def test_events_match_by_their_first_token(score, key, run, strict, relaxed):
    rows = score(document(key), document(run)).tally("doc")
    assert (rows["event-strict"].tp, rows["event-relaxed"].tp) == (strict, relaxed)


def test_only_the_first_part_of_a_split_timex_matches(score):
    run = score(document("{2 May at noon|2020-05-02}"), document("{2 May|2020-05-02} at {noon}"))
    assert (run.measure.name, run.headline.counts[:4]) == ("timex-value", (1, 2, 1, 1))
    assert run.tally("doc")["timex-strict"].tp == 0


def test_a_timex_that_is_matched_across_an_event_is_remarked_on(score):
    run = score(document("{Monday} [saw] rain"), document("Monday {saw rain}"))
    assert run.headline.f1 == 1
    assert "Without that, F1 would be 0.000 instead of 1.000" in run.problems[0].message


def test_having_no_timexes_scores_1_with_a_warning(score):
    run = score(document("[rain]"), document("[rain]"))
    assert (run.headline.precision, run.headline.f1) == (0, 1)
    assert "Neither key nor run has any TIMEX3" in run.problems[0].message


def test_the_headline_is_awareness_only_if_both_sides_have_links(links):
    assert links("e1 BEFORE e2", "e2 AFTER e1").headline[::2] == ("awareness", {"precision": 1, "recall": 1, "f1": 1})
    assert links("e1 BEFORE e2", "").measure.name == "timex-value"


def test_credit_by_closure_shows_the_shortest_chain(links):
    run = links("e1 BEFORE e2, e2 BEFORE e3, e3 BEFORE e4, e5 INCLUDES e4, e5 AFTER e1", "e1 BEFORE e4")
    assert run.headline.counts[:4] == (5, 1, 0, 1)
    assert "through 2 links:\n1. “w5” AFTER “w1”\n2. “w5” INCLUDES “w4”" in account(run, "run")


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("e2 BEFORE e1", "The key says “w2” AFTER “w1”:\n1. “w1” BEFORE “w2”"),
        ("e1 INCLUDES e3", "The key implies “w1” BEFORE “w3”:\n1. “w1” BEFORE “w2”\n2. “w2” BEFORE “w3”"),
        ("e3 BEFORE e4", "The key's links do not settle how these two stand in time."),
        ("e1 BEFORE e5", "The key has no link with “w5”."),
    ],
)
def test_a_wrong_link_shows_what_the_key_says(links, link, said):
    assert said in account(links("e1 BEFORE e2, e2 BEFORE e3, e1 BEFORE e4", link), "run")


def test_a_link_with_the_creation_time_stands_at_its_other_end(links):
    run = links("e2 BEFORE e3, t0 AFTER e4, e1 BEFORE t0", "e2 BEFORE e3")
    stated = [re.sub("“.*?”", "x", str(Speaker(run).judgment(each))) for each in run.judgments()]
    assert stated == ["x BEFORE DCT", "x BEFORE x", "DCT AFTER x"]


def test_begins_is_inferred_only_by_the_sound_closure(links):
    sides = "e1 BEGINS e2, e2 BEGINS e3", "e1 BEGINS e3"
    official, sound = links(*sides), links(*sides, sound_closure=True)
    assert (official.headline.precision, official.standing) == (0, "official")
    assert (sound.headline.precision, sound.standing) == (1, "our reading")
    assert "but the scorer does not draw that conclusion" in account(official, "run")


def test_the_user_is_told_when_the_two_closures_differ(links):
    run = links("e1 BEGINS e2, e2 BEGINS e3, e4 BEFORE e5", "e1 BEGINS e3, e4 BEFORE e5")
    assert "With --sound-closure, F1 would be 0.500 instead of 0.400." in run.problems[0].message
    assert links("e1 BEFORE e2", "e1 BEFORE e2").problems == []


def test_a_link_counts_unless_those_before_it_imply_it(links):
    assert links("e1 BEFORE e2, e2 BEFORE e3, e1 BEFORE e3", "e1 BEFORE e2").headline.counts.key == 2
    assert links("e1 BEFORE e3, e1 BEFORE e2, e2 BEFORE e3", "e1 BEFORE e2").headline.counts.key == 3


def test_the_variants(links):
    rows = links("e1 BEFORE e2, e2 BEFORE e3, e1 BEFORE e2", "e1 BEFORE e2, e1 BEFORE e3").tally("doc")
    assert rows["awareness"][:4] == (2, 2, 1, 2)
    assert rows["awareness-acl11"][:4] == (6, 4, 4, 4)
    assert rows["awareness-implicit"].key_hits == pytest.approx(1 + 0.99 / (1 + 3 - 1))


def test_a_contradiction_is_a_problem_with_its_cycle(links, offkey, tmp_path):
    problem = links("e1 BEFORE e2", "e1 BEFORE e2, e4 AFTER e5, e2 BEFORE e3, e3 BEFORE e1").problems[-1]
    cycle = "The link e3 BEFORE e1 (line 12) contradicts e1 BEFORE e2 (line 9) and e2 BEFORE e3 (line 11)"
    assert (problem.line, problem.message.partition(":")[0]) == (12, cycle)
    assert cycle in offkey("check", tmp_path / "run").out


def test_an_unknown_relation_matches_only_its_copy(links):
    run = links("e1 VAGUE e2, e3 VAGUE e4", "e1 VAGUE e2, e3 BEFORE e4")
    assert run.headline.counts[:4] == (2, 2, 1, 1)
    assert "TimeML has no relation VAGUE" in run.problems[0].message


@pytest.mark.parametrize("seed", range(15))
def test_judgments_add_up_and_are_explained_whatever_the_links(links, seed):
    rng, ends = random.Random(seed), ["t0", "e1", "e2", "e3", "e4", "e5"]
    relations = [*INVERSES, "DURING", "VAGUE"]
    sides = [
        ",".join(f"{rng.choice(ends)} {rng.choice(relations)} {rng.choice(ends)}" for _ in range(9)) for _ in range(2)
    ]
    assert links(sides[0], sides[0], sound_closure=seed % 2).headline.f1 == 1
    first = links(*sides, sound_closure=seed % 2)
    for name in ("awareness", "awareness-acl11", "awareness-implicit"):
        run = first.but(measure=name)
        summed = [sum(column) for column in zip(*(each.counts[:4] for each in run.judgments()), strict=True)]
        assert summed == pytest.approx(run.tally("doc")[name][:4])
    assert all("TLINK" in as_text(first, judgment) for judgment in first.judgments())
