"""Verdicts become assessments that SFScore reads."""

import random
import re

import pytest

from tests.support.kbp import SF, TSF, assessed, nil, read_rows, response, write_pair


class Session:
    def __init__(self, offkey, folder, key, run, *flags):
        self.offkey, self.run, self.flags = offkey, run, flags
        self.review, self.exported = folder / "work.offkey", folder / "exported.tab"
        self.judgments = offkey("judgments", key, run, *flags, "--format", "json").json["judgments"]
        assert offkey("review", "new", self.review, key, run, *flags).status == 0

    def decide(self, verdict, judgments, *fields):
        flags = [word for field in fields for word in ("--field", field)]
        result = self.offkey("review", "set", self.review, verdict, *(each["id"] for each in judgments), *flags)
        assert result.status == 0, result.err

    def on(self, filler):
        return [each for each in self.judgments if (each["key"] or each["run"])["text"] == filler]

    def export(self):
        """The what-if score, which must be the score against the exported key."""
        assert self.offkey("review", "export", self.review, "key", "-o", self.exported).status == 0
        what_if = self.offkey("review", "show", self.review, "--format", "json").json["runs"][0]["what_if"]
        rescored = self.offkey("score", self.exported, self.run, *self.flags, "--format", "json")
        assert (rescored.status, rescored.json["runs"][0]["headline"]) == (0, what_if)
        return what_if


def test_a_judgment_and_a_class_for_each_unassessed_response(offkey, tmp_path):
    key = [assessed("mayor", "C", 7), assessed("clerk", "W")]
    session = Session(offkey, tmp_path, *write_pair(tmp_path, key, map(response, ["Mayor", "judge", "the", "sic"])))
    session.decide("run-right", session.on("Mayor"), "class=7")
    session.decide("run-right", session.on("judge"), "judgment=R", "class=new")
    session.decide("key-right", session.on("the"), "judgment=X")
    assert session.export()["precision"] == 0.5
    rows = read_rows(session.exported)
    assert rows[:2] == key
    added = {row[3]: row[10:] for row in rows[2:]}
    assert (added["Mayor"], added["the"], added["judge"][0], len(added)) == (["C", "7"], ["X", "0"], "R", 3)
    trace = offkey("as", "SFScore", session.run, session.exported, "trace").out
    assert (re.findall(r"(?m)^(\w) Q1", trace), trace.count("Warning")) == (["C", "R", "X", "W"], 1)


def test_a_missed_answer_that_is_wrong_loses_its_whole_class(offkey, tmp_path):
    key = [assessed("a", "C", 1), assessed("b", "C", 1, at=20), assessed("c", "C", 2, at=30)]
    session = Session(offkey, tmp_path, *write_pair(tmp_path, key, [nil()]))
    session.decide("run-right", session.on("a"))
    assert session.export()["key"] == 1
    assert [row[10:] for row in read_rows(session.exported)] == [["W", "0"], ["W", "0"], ["C", "2"]]


CASES = [
    (SF / "assessments.tab", SF / "run_a.tab", "--slots", SF / "slots.txt", "--text", SF / "corpus"),
    (SF / "assessments.tab", SF / "run_b.tab"),
    (SF / "assessments.tab", SF / "run_b.tab", "--any-doc", "--nocase"),
    (TSF / "gold_2013.tab", TSF / "run_2013.tab"),
    (TSF / "gold_2011.tab", TSF / "run_2011.tab"),
]
SEEDS = 2


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_accepting_the_whole_run_leaves_only_its_repeats_wrong(offkey, tmp_path, case):
    session = Session(offkey, tmp_path, *case)
    session.decide("run-right", [each for each in session.judgments if "FP" in each["outcome"]])
    session.export()
    after = offkey("judgments", session.exported, *case[1:], "--format", "json").json["judgments"]
    assert {each["code"] for each in after if "FP" in each["outcome"]} <= {"r"}


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_any_verdicts_score_as_the_exported_key_does(offkey, tmp_path, case, seed):
    session, rng = Session(offkey, tmp_path, *case), random.Random(seed)
    differences = [each for each in session.judgments if "F" in each["outcome"]]
    rng.shuffle(differences)
    for index, verdict in enumerate(["run-right", "neither", "both", "key-right"]):
        session.decide(verdict, differences[index::4])
    session.export()
    assert read_rows(session.exported) != read_rows(case[0])
