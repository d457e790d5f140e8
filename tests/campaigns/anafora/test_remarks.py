"""Quirks of the official scorer are named when they change the headline; closure says why it gave credit."""

import offkey
from offkey.analysis.causes import as_text
from tests.support.anafora import entity, relation, write_pair

EVENTS = [entity(name, f"{2 * index},{2 * index + 1}", "EVENT") for index, name in enumerate("abc")]
CLOSURE = {"include": "TLINK:Type", "temporal_closure": True}


def notes(tmp_path, key, run, **options):
    return " ".join(each.message for each in offkey.evaluate(*write_pair(tmp_path, key, run), **options).problems)


def link(name, source, kind, target):
    return relation(name, "TLINK", Source=source, Target=target, Type=kind)


def test_a_repeated_property(tmp_path):
    key, run = ([*EVENTS, entity("u", "0,5", "Union", ("Part", first), ("Part", "c"))] for first in "ab")
    assert "If all counted, F1 would be 0.750 instead of 1.000." in notes(tmp_path, key, run)
    assert notes(tmp_path, key, key) == ""


def test_a_value_that_equals_an_id(tmp_path):
    key, run = ([entity(name, "0,3", "Month"), entity("9", "4,5", "Day", Value="2")] for name in "12")
    assert "read as numbers, F1 would be 1.000 instead of 0.500." in notes(tmp_path, key, run)


def test_excluding_a_property_does_not_reach_the_total(tmp_path):
    key, run = ([entity("a", "0,1", "X", P=value)] for value in "12")
    assert "If it did, F1 would be 1.000 instead of 0.000." in notes(tmp_path, key, run, exclude="X:P")


def test_links_from_a_time_are_read_backwards(tmp_path):
    key = [*EVENTS, relation("l", "TLINK", timeID="a", relatedToEventInstance="b", Type="BEFORE")]
    run = [*EVENTS, relation("l", "TLINK", eventInstanceID="b", relatedToTime="a", Type="AFTER")]
    assert "read forwards, F1 would be 1.000 instead of 0.000." in notes(tmp_path, key, run, **CLOSURE)


def test_several_includes_get_a_total_that_is_called_our_reading(tmp_path):
    key = [entity("a", "0,1", "X"), entity("b", "1,2", "Y"), entity("c", "2,3", "Z")]
    run = offkey.evaluate(*write_pair(tmp_path, key, key[:1]), include="X,Y").runs[0]
    assert (run.standing, run.headline.counts[:3]) == ("our reading", (2, 1, 1))


def test_closure_gives_the_chain_behind_its_credit_and_what_the_key_says_of_a_wrong_link(tmp_path):
    key = [*EVENTS, link("1", "a", "BEFORE", "b"), link("2", "b", "CONTAINS", "c")]
    run = [*EVENTS, link("1", "c", "AFTER", "a"), link("2", "b", "BEFORE", "c")]
    scored = offkey.evaluate(*write_pair(tmp_path, key, run, "x y z"), **CLOSURE).runs[0]
    told = {judgment.run[0].id: as_text(scored, judgment) for judgment in scored.judgments() if judgment.run}
    assert "The key implies “z” AFTER “x” through 2 links:\n1. “x” BEFORE “y”\n2. “y” CONTAINS “z”" in told["1"]
    assert "What the key says of this pair\nThe key says “y” INCLUDES “z”" in told["2"]


def test_contradictory_links_are_listed_with_their_cycle(tmp_path):
    run = [*EVENTS, link("1", "a", "BEFORE", "b"), link("2", "b", "BEFORE", "c"), link("3", "c", "BEFORE", "a")]
    expected = "The link c BEFORE a (line 8) contradicts a BEFORE b (line 6) and b BEFORE c (line 7)"
    assert expected in notes(tmp_path, run[:4], run, **CLOSURE)
