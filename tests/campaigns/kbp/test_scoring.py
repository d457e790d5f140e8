import random
import re

import pytest

from offkey import evaluate
from offkey.measures.slots.java import divide, float_text
from offkey.model import total
from tests.support.kbp import SF, assessed, messages, nil, response, write_pair


def scored(folder, key, run, **options):
    return evaluate(*write_pair(folder, key, run), **options).runs[0]


def rows(run):
    return {row.measure: row.counts[:3] for row in run.rows}


def test_each_code_has_its_outcome(tmp_path):
    verdicts = {"C": 1, "R": 2, "X": 0, "W": 0, "I": 0}
    key = [assessed(code, code, answer) for code, answer in verdicts.items()]
    key += [assessed("again", "C", 1), assessed("lost", "C", 3)]
    key += [assessed("x", "C", 1, slot="per:spouse"), assessed("y", "R", 1, slot="per:age")]
    nils = map(nil, ["per:spouse", "per:age", "per:origin"])
    run = scored(tmp_path, key, [*map(response, [*verdicts, "again", "new"]), *nils])
    assert sorted((each.code, each.outcome, each.cause) for each in run.judgments()) == [
        ("", "FN", "missed"),
        ("C", "TP", ""),
        ("I", "FP", "too long"),
        ("M", "FN", "missed"),
        ("R", "TP", ""),
        ("W", "FP", "unassessed"),
        ("W", "FP", "wrong"),
        ("X", "FP", "inexact"),
        ("c", "TN", ""),
        ("m", "FN", "missed"),
        ("r", "FP", "redundant"),
    ]
    assert (rows(run)["official"], rows(run)["diagnostic"]) == ((5, 7, 2), (3, 6, 1))
    assert rows(run)["official:per:title"] == (3, 7, 2)


@pytest.mark.parametrize(
    ("given", "options"),
    [
        (response("MAYOR"), ["nocase"]),
        (response("mayor", at=20), ["ignore_offsets", "any_doc"]),
        (response("mayor", document="D2"), ["any_doc"]),
    ],
)
def test_each_lenient_option_forgives_its_own_difference(tmp_path, given, options):
    for option in ("nocase", "ignore_offsets", "any_doc"):
        run = scored(tmp_path, [assessed("mayor", "C", 1)], [given], **{option: True})
        assert run.headline.f1 == (option in options)


def test_unassessed_responses_give_the_range_of_the_score(tmp_path):
    key = [assessed("mayor", "C", 1), assessed("judge", "C", 2)]
    run = scored(tmp_path, key, map(response, ["mayor", "a", "b", "b"]))
    assert (rows(run)["official"], rows(run)["best-case"]) == ((2, 4, 1), (3, 4, 3))
    assert re.search(r"3 unassessed responses.* from 0.333 to 0.857", run.problems[0].message)


def test_the_offset_judgments_give_scores_of_our_own(tmp_path):
    key = [assessed("a", "C", 1, offsets="XCC"), assessed("b", "C", 2, offsets="C0L"), assessed("c", "C", 3)]
    run = scored(tmp_path, key, map(response, "abc"))
    names = ["official", "filler-offsets", "entity-offsets", "justification-offsets", "all-offsets"]
    assert [rows(run)[name][2] for name in names] == [3, 2, 3, 2, 1]
    assert [run.rules.measure(name).official for name in names] == [True, False, False, False, False]
    assert "Justification: 2 correct, 1 too long." in run.problems[-1].message


def test_a_missed_answer_shows_its_best_evidence(tmp_path):
    key = [assessed("poor", "C", 1, offsets="CWS"), assessed("best", "C", 1, at=30), assessed("other", "W")]
    (judgment,) = scored(tmp_path, key, [nil()]).judgments()
    assert [(each.text, each.line) for each in judgment.key] == [("best", 2)]


def test_the_list_of_slots_decides_what_is_scored(tmp_path):
    key = [assessed("a", "C", 1), assessed("b", "C", 1, slot="per:spouse")]
    unlisted = scored(tmp_path, key, [response("a")])
    assert unlisted.headline.recall == 1
    assert "With them, F1 would be 0.667 instead of 1.000" in unlisted.problems[-1].message
    (tmp_path / "slots").write_text("Q1:per:spouse\n")
    listed = scored(tmp_path, key, [response("a")], slots=tmp_path / "slots")
    assert listed.headline.counts[:3] == (1, 0, 0)
    assert "1 response for slots that are not listed" in listed.problems[0].message


def test_the_queries_stand_in_for_the_list_of_slots():
    pair = SF / "assessments.tab", SF / "run_b.tab"
    assert evaluate(*pair, queries=SF / "queries.xml").headline == evaluate(*pair, slots=SF / "slots.txt").headline


def test_where_sfscore_stops_the_first_response_counts_and_the_score_is_incomplete(tmp_path):
    answers = [response(age, slot="per:age") for age in ("52", "53")]
    run = scored(tmp_path, [assessed("52", "C", 1, slot="per:age")], answers)
    assert (run.headline.f1, run.incomplete) == (1, True)
    assert [line for line, _ in messages(run.problems, "error")] == [2]


def test_assessments_as_a_run_give_each_answer_once():
    run = evaluate(SF / "assessments.tab", SF / "assessments.tab", slots=SF / "slots.txt").runs[0]
    assert run.headline.counts[:3] == (23, 23, 23)


@pytest.mark.parametrize(
    ("part", "whole", "printed"), [(1, 1, "1.0"), (1, 3, "0.33333334"), (1, 1468, "6.811989E-4"), (0, 0, "NaN")]
)
def test_fractions_are_printed_as_java_prints_floats(part, whole, printed):
    assert float_text(divide(part, whole)) == printed


@pytest.mark.parametrize("seed", range(20))
def test_judgments_table_and_drop_in_agree_on_any_pool(offkey, tmp_path, seed):
    rng = random.Random(seed)

    def somewhere(slot):
        return {"slot": slot, "document": rng.choice(["D1", "D2"]), "at": rng.choice([10, 20])}

    key = [
        assessed(rng.choice("abAc"), code, rng.randint(1, 3) * (code in "CR"), offsets=rng.choices("CCW", k=3), **place)
        for code in rng.choices("CCRXWI", k=25)
        for place in [somewhere(rng.choice(["per:title", "per:spouse", "per:age"]))]
    ]
    slots = ["per:age", "per:spouse", *["per:title"] * 8]
    answers = [response(rng.choice("abAcd"), **somewhere(slot)) for slot in slots]
    options = {name: rng.random() < 0.4 for name in ("nocase", "ignore_offsets", "any_doc")}
    run = scored(tmp_path, key, answers, **options)
    for measure in run.rules.measures:
        judged = total(each.counts for each in run.but(measure=measure.name).judgments())
        assert judged[:3] == rows(run)[measure.name], measure.name
    flags = [name.replace("_", "") for name, is_on in options.items() if is_on]
    printout = offkey("as", "SFScore", tmp_path / "run.tab", tmp_path / "key.tab", *flags).out
    correct, known, new, old = map(int, re.search(r"\tRecall: \((\d+)\+(\d+)\) / \((\d+)\+(\d+)", printout).groups())
    assert rows(run)["official"] == (new + old, len(answers), correct + known)
