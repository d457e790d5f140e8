"""Fixed and broken, ensembles and likely key errors."""

from dataclasses import replace

import pytest

from offkey import evaluate
from offkey.analysis.runs.changes import changes, findings_of
from offkey.analysis.runs.ensembles import ensemble, votes_needed
from offkey.analysis.runs.key_errors import likely_key_errors
from offkey.model import Code, Counts, OffkeyError, Rules
from offkey_resources import SAMPLES
from tests.support.runs import EXACT, OVERLAP, counted_runs, item, scored


def items(*starts):
    return [item(start) for start in starts]


def starts(annotations):
    return sorted(each.spans[0].start for each in annotations)


def test_each_change_lists_its_own_judgments():
    a, b = scored(items(1, 2, 3, 4, 5), items(1, 2, 7, 8), items(1, 3, 4, 8, 9, 9))
    found = changes(*findings_of([a, b]).values())
    assert [(each.amount, each.run, starts(j.first for j in each.judgments)) for each in found] == [
        (2, b, [3, 4]),
        (1, b, [2]),
        (1, a, [7]),
        (2, b, [9]),
    ]


def test_an_item_found_in_another_way_is_neither_fixed_nor_broken():
    a, b = scored([item(0, 9)], [item(0, 3)], [item(5, 9)], measure=OVERLAP)
    assert [each.amount for each in changes(*findings_of([a, b]).values())] == [0, 0, 0, 0]


def test_partial_credit_is_counted_in_points():
    a, b = counted_runs([Counts(2, 2, 0.5, 0.5), Counts(2, 2, 2, 2)], [Counts(2, 2, 2, 2), Counts(2, 2, 1, 1)])
    found = changes(*findings_of([a, b]).values())
    assert (found.fixed.amount, found.broken.amount) == (1.5, 1)


@pytest.mark.parametrize(
    ("given", "name", "expected"),
    [("any", "any of 3", [1, 2, 3, 3, 4]), ("2", "at least 2 of 3", [1, 2]), (" ALL", "all of 3", [1])],
)
def test_a_run_has_one_vote_however_often_it_repeats_itself(given, name, expected):
    runs = scored(items(1), items(1, 2, 3, 3), items(1, 2), items(1, 4))
    joint = ensemble(runs, votes_needed(given, 3))
    assert (joint.name, starts(joint.side.annotations())) == (name, expected)


@pytest.mark.parametrize("given", ["0", "4", "-1", "two", ""])
def test_an_impossible_number_of_votes_is_refused(given):
    with pytest.raises(OffkeyError, match="from 1 to 3"):
        votes_needed(given, 3)


def test_links_lead_to_the_ensembles_own_annotations():
    first, second = item(1), item(1)
    target, source = ensemble(scored(items(1), [first], [second, item(2, to=second)]), 1).side.annotations()
    assert source.get("to") is target is first


def test_rules_may_say_what_counts_as_the_same_claim():
    class Loose(Rules):
        def claim(self, annotation):
            return None if annotation.get("nil") else annotation.label.lower()

    one = [item(1, label="A"), item(3, label="A", nil="yes"), item(5, label="B", nil="yes"), item(7, nil="yes")]
    runs = scored(items(1), one, [item(2, label="a"), item(6, label="B")], rules=Loose)
    # Both answered B, and agree on nothing, so NIL stands. Only one answered X.
    assert starts(ensemble(runs, 2).side.annotations()) == [1, 5]


def test_an_ensemble_keeps_what_nil_answers_earn():
    folder = SAMPLES / "kbp-temporal"
    runs = evaluate(folder / "gold_2013.tab", *[folder / "run_2013.tab"] * 2).runs
    assert runs[0].headline.scores != runs[0].but(measure="nil-earns-nothing").headline.scores
    assert ensemble(runs, 2).headline.scores == pytest.approx(runs[0].headline.scores)


@pytest.mark.parametrize(("measure", "agreed", "came_and_went"), [(EXACT, [], 1), (OVERLAP, [5], 0)])
def test_runs_agree_when_they_differ_only_in_what_the_measure_ignores(measure, agreed, came_and_went):
    runs = scored(items(1), [item(5, label="A")], [item(5, label="B")], measure=measure)
    assert starts(ensemble(runs, 2).side.annotations()) == agreed
    found = changes(*findings_of(runs).values())
    assert found.fp_gone.amount == found.fp_new.amount == came_and_went


def test_an_ensemble_of_a_run_with_itself_scores_as_it_does():
    (run,) = scored(items(1, 2), items(1, 1, 3, 3))
    assert ensemble([run, run], 2).headline == run.headline


def test_an_ensemble_of_an_incomplete_run_is_incomplete():
    a, b = scored(items(1), items(1), items(1))
    b.side = replace(b.side, problems=[Code.FAULTY_LINE.problem("A line was skipped.")])
    assert ensemble([a, b], 1).incomplete


def test_key_errors_need_a_majority_and_shared_misses_come_last():
    runs = scored(items(1, 2, 3), items(2, 3, 7, 8, 9), items(2, 3, 7, 8, 9), items(3, 7, 8), items(8))
    errors = likely_key_errors(list(findings_of(runs).values()))
    found = [(each.judgment.first.spans[0].start, each.judgment.outcome, each.votes) for each in errors.suspects]
    assert found == [(8, "FP", 4), (7, "FP", 3), (1, "FN", 4)]
