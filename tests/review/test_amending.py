"""What verdicts do to the key, its links and the score."""

import random
import re

import pytest

import offkey as library
from offkey.measures.verdicts import Verdict
from offkey.model import Span
from offkey.review.adjudication import Adjudication
from offkey.review.deciding import DecisionMaker
from offkey.review.decision import Correction
from offkey.review.exporting import Exporter
from tests.support.anafora import entity, relation, write_pair

KEY, RUN, BOTH, NEITHER, UNSURE = Verdict


class Case:
    def __init__(self, folder, key, run, decisions=None):
        self.folder = folder
        self.evaluation = library.evaluate(*write_pair(folder, key, run, "abcdefghij" * 5))
        (self.run,) = self.evaluation.runs
        self.adjudication = Adjudication([self.run], decisions or {})

    def at(self, start):
        return next(each for each in self.run.judgments() if each.first.spans[0].start == start)

    def decide(self, judgment, verdict, correction=None):
        decision = DecisionMaker(self.adjudication, self.run, "Ann", is_checked=False).decide(
            judgment, verdict, correction=correction
        )
        earlier = self.adjudication.decisions.get("doc", {})
        self.adjudication = self.adjudication.with_decisions({"doc": {**earlier, decision.subject: decision}})
        return self

    def status(self, start):
        return self.adjudication.standing(self.run, self.at(start)).status

    def exported(self):
        """The run against the key as written out and read again."""
        Exporter(self.evaluation, self.adjudication, {}).export("key", self.folder / "out")
        again = library.evaluate(self.folder / "out", self.evaluation.inputs.runs[0])
        assert again.key.problems == []
        assert again.headline.counts == self.adjudication.what_if(self.run).counts
        return again.runs[0]

    def key(self):
        def said(annotation):
            return f"{annotation.label}{annotation.offsets}" + "".join(f">{said(to)}" for _, to in annotation.links)

        return sorted(map(said, self.exported().key.annotations()))


def test_accepting_brings_in_what_it_links_to(tmp_path):
    run = [entity("a", "0,2", "A", To="b"), entity("b", "3,5", "B", To="c"), entity("c", "6,8", "C")]
    case = Case(tmp_path, [entity("a", "6,8", "C")], run)
    assert case.decide(case.at(0), RUN).key() == ["A0–2>B3–5>C6–8", "B3–5>C6–8", "C6–8"]
    assert case.status(3) == RUN


def test_a_link_to_what_was_refused_is_not_brought_in(tmp_path):
    case = Case(tmp_path, [entity("z", "9,10", "Z")], [entity("a", "0,2", "A", To="b"), entity("b", "3,5", "B")])
    assert case.decide(case.at(3), KEY).decide(case.at(0), RUN).key() == ["A0–2", "Z9–10"]


@pytest.mark.parametrize(
    ("verdict", "correction", "key", "dependant"),
    [
        (RUN, None, ["A0–2>B3–6", "B3–6"], RUN),
        (KEY, None, ["A0–2>B3–5", "B3–5"], KEY),
        (BOTH, None, ["A0–2>B3–5", "B3–5"], BOTH),
        (UNSURE, None, ["A0–2>B3–5", "B3–5"], "undecided"),
        (NEITHER, None, ["A0–2"], "undecided"),
        (NEITHER, Correction("X", (Span(4, 5),)), ["A0–2>X4–5", "X4–5"], "undecided"),
    ],
)
def test_links_follow_a_replacement_or_are_cleared(tmp_path, verdict, correction, key, dependant):
    case = Case(tmp_path, *([entity("a", "0,2", "A", To="b"), entity("b", span, "B")] for span in ("3,5", "3,6")))
    assert case.decide(case.at(3), verdict, correction).key() == key
    assert case.status(0) == dependant


def test_verdicts_carry_over_to_a_run_with_other_ids_and_pairing(tmp_path):
    key = [entity("k", "0,2", "A"), entity("l", "20,22", "A")]
    old = Case(tmp_path / "old", key, [entity("1", "10,12", "A"), entity("2", "30,32", "A")])
    for start, verdict in ((0, KEY), (10, RUN), (20, KEY), (30, KEY)):
        old.decide(old.at(start), verdict)
    run = [entity("x", "20,23", "A"), entity("y", "10,12", "A")]
    new = Case(tmp_path / "new", key, run, old.adjudication.decisions)
    assert [new.status(start) for start in (0, 10, 20)] == [KEY, RUN, "undecided"]
    assert [each.offsets for each in new.adjudication.lapsed()] == ["30–32"]


def random_side(rng):
    annotations = []
    for number in rng.sample(range(9), 6):
        start = number * 5
        link = {"To": f"e{rng.randrange(len(annotations))}"} if annotations and rng.random() < 0.6 else {}
        span = f"{start},{start + rng.choice([3, 3, 3, 4])}"
        annotations.append(entity(f"e{len(annotations)}", span, rng.choice("AAAB"), **link))
    twin = annotations[0].replace(">e0<", ">twin<")
    return [*annotations, twin, relation("r", "R", Source="e0", Target=f"e{rng.randrange(1, 6)}")]


def random_pair(rng):
    key = random_side(rng)
    if rng.random() < 0.3:
        return key, random_side(rng)
    return key, [re.sub(r"\d+(?=</span>)", lambda end: str(int(end[0]) + (rng.random() < 0.3)), each) for each in key]


@pytest.mark.parametrize("verdicts", [[RUN], [KEY, RUN], list(Verdict)])
def test_any_verdicts_score_as_the_exported_key_does(tmp_path, verdicts):
    for seed in range(60):
        rng = random.Random(seed)
        case = Case(tmp_path / str(seed), *random_pair(rng))
        judgments = [each for each in case.run.judgments() if each.differs or NEITHER in verdicts]
        for judgment in rng.sample(judgments, len(judgments)):
            verdict = rng.choice(verdicts)
            case.decide(judgment, verdict, Correction("C") if verdict is NEITHER and rng.random() < 0.5 else None)
        again = case.exported()
        assert verdicts != [RUN] or again.headline.f1 == 1, seed
        assert case.adjudication.lapsed() == [], seed
