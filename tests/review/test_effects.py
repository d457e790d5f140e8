"""The effect of one request, and of undoing, where verdicts bear on each other."""

import random

import pytest

from offkey import evaluate
from offkey.campaigns.loading import load
from offkey.measures.verdicts import Verdict
from offkey.model import Counts, Judgment, Measure, Outcome
from offkey.review import effects
from offkey.review.adjudication import Adjudication
from offkey.review.corrections import stored
from offkey.review.deciding import DecisionMaker, MisplacedSpan
from offkey.review.requests import find_requests
from offkey.review.review_file import ReviewFile
from offkey.review.sources import Sources
from tests.support import samples
from tests.support.runs import EXACT, OVERLAP, item, scored


def all_run_right(run):
    reviewer, decisions = DecisionMaker(Adjudication([run], {}), run, "Ann"), {}
    for judgment in run.judgments():
        if judgment.differs:
            try:
                decision = reviewer.decide(judgment, Verdict.RUN_RIGHT)
            except MisplacedSpan:
                continue
            decisions.setdefault(judgment.unit, {})[decision.subject] = decision
    return Adjudication([run], decisions)


def requests_with_cuts_from(size, run, monkeypatch):
    monkeypatch.setattr(effects, "_LONG", size)
    return find_requests(all_run_right(run))


@pytest.mark.parametrize("name", samples.NAMES)
def test_cutting_a_document_up_changes_no_effect(name, tmp_path, monkeypatch):
    run = load(samples.copy_of(name, tmp_path / "samples")).runs[0]
    assert requests_with_cuts_from(0, run, monkeypatch) == requests_with_cuts_from(10**9, run, monkeypatch) != []


def test_a_measure_that_looks_at_the_whole_document_is_given_all_of_it(monkeypatch):
    def judge(unit, key, run):
        labels = {each.label for each in key}
        found = [Judgment(unit, Outcome.FP, (), (each,), Counts(0, 1, 0, each.label in labels)) for each in run]
        return found + [Judgment(unit, Outcome.FN, (each,), (), Counts(1)) for each in key]

    (run,) = scored([item(0)], [item(10), item(20, label="Y"), item(30, label="Y")], measure=Measure("m", "M", judge))
    assert "TP +2" in requests_with_cuts_from(0, run, monkeypatch)[-1].lines["Effect"]


@pytest.mark.parametrize("measure", [EXACT, OVERLAP])
def test_the_work_grows_with_the_document_not_with_its_square(measure):
    rng, judged = random.Random(0), []

    def judge(unit, key, run):
        judged.append(len(key) + len(run))
        return measure.judge(unit, key, run)

    key, ours = ([item(10 * n, 10 * n + rng.randint(1, 3)) for n in range(300) if rng.random() < 0.7] for _ in "kr")
    (run,) = scored(key, ours, measure=measure._replace(judge=judge))
    assert len(find_requests(all_run_right(run))) > 100
    assert sum(judged) < 10 * (len(key) + len(ours))


def test_undo_restores_which_of_two_verdicts_on_one_annotation_wins(tmp_path):
    for name, end in (("key", 3), ("one", 4), ("two", 5)):
        (tmp_path / f"{name}.tsv").write_text(f"document\tstart\tend\tlabel\nd\t0\t{end}\tA\n", "utf-8")
    evaluation = evaluate(*(tmp_path / f"{name}.tsv" for name in ("key", "one", "two")))
    runs = evaluation.runs
    with ReviewFile.create(tmp_path / "work.offkey", Sources.of(evaluation)) as review:
        for run, verdict in ((runs[0], Verdict.RUN_RIGHT), (runs[1], Verdict.RUN_RIGHT), (runs[0], Verdict.UNSURE)):
            review.record(
                [DecisionMaker(Adjudication(runs, {}), run, "Ann").decide(run.judgments()[0], verdict)], "Ann"
            )
        review.retrace(True, "Ann")
        assert [Adjudication(runs, review.decisions).what_if(run).f1 for run in runs] == [0, 1]


def test_a_name_of_two_characters_is_source_text_too():
    assert stored("東京 CITY", ["彼は東京に行く"]).pieces == ((2, 4), " CITY")
