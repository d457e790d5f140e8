"""Verdicts on relations, events, attributes, links and chains, and the keys that they give."""

import json
import random
from pathlib import Path

import pytest

from offkey.campaigns.loading import load
from offkey.measures.verdicts import Verdict
from offkey.model import Inputs
from offkey.review.adjudication import Adjudication
from offkey.review.deciding import DecisionMaker
from offkey.review.exporting import Exporter
from offkey_gui.samples import samples
from tests.support.small_files import DYGIE, chains_file, random_chains, small_file


def corrected(inputs, target, verdict_of=lambda judgment: Verdict.RUN_RIGHT):
    """The run against the exported key, whose counts must be those of the what-if score."""
    evaluation = load(inputs)
    run, adjudication, decisions = evaluation.runs[0], Adjudication.of(evaluation), {}
    assert any(each.differs for each in run.judgments())
    for judgment in (each for each in run.judgments() if each.differs):
        if verdict := verdict_of(judgment):
            decision = DecisionMaker(adjudication, run, "Ann").decide(judgment, verdict)
            decisions.setdefault(judgment.unit, {})[decision.subject] = decision
    adjudication = adjudication.with_decisions(decisions)
    Exporter(evaluation, adjudication, {}).export("key", target)
    again = load(inputs._replace(key=str(target))).runs[0]
    assert again.headline.counts[:4] == pytest.approx(adjudication.what_if(run).counts[:4])
    return again


def dygie(tmp_path, measure):
    predicted = {
        "predicted_ner": [[[0, 0, "Task"], [2, 2, "Task"]], [[7, 7, "Method"], [4, 4, "Generic"]]],
        "predicted_relations": [[[2, 2, 0, 0, "USED-FOR"]], [[4, 4, 7, 7, "COMPARE"], [5, 5, 7, 7, "PART-OF"]]],
        "predicted_clusters": [[[2, 2], [4, 4], [6, 7]]],
        "predicted_events": [[[[1, "Help"], [0, 0, "Agent"]]], []],
    }
    run = small_file(tmp_path, "dygie", json.dumps({**DYGIE, **predicted}), "run")
    return Inputs(str(small_file(tmp_path, "dygie")), (str(run),), measure=measure)


@pytest.mark.parametrize(
    ("name", "measure"),
    [
        *(
            ("relations", each)
            for each in ("exact", "relations", "relations-boundaries", "relations-overlap", "linking")
        ),
        *(
            ("events", each)
            for each in ("exact", "events", "events-approximate", "attributes", "events-with-attributes")
        ),
        *(("coreference", each) for each in ("coref-conll", "coref-lea")),
        ("muc-co", "coref-bcubed"),
        *(("dygie", each) for each in ("exact", "relations", "events", "coref-bcubed")),
    ],
)
def test_accepting_everything_gives_a_key_that_the_run_matches(tmp_path, name, measure):
    inputs = dygie(tmp_path, measure) if name == "dygie" else samples()[name].inputs._replace(measure=measure)
    assert corrected(inputs, tmp_path / "new").headline.f1 == pytest.approx(1)


@pytest.mark.parametrize("seed", range(20))
def test_random_verdicts_on_chains_leave_each_mention_in_one(tmp_path, seed):
    rng = random.Random(seed)
    key, run = (str(chains_file(tmp_path / name, random_chains(rng))) for name in ("key", "run"))
    verdicts = [Verdict.RUN_RIGHT, Verdict.RUN_RIGHT, Verdict.KEY_RIGHT, Verdict.NEITHER, None]
    again = corrected(Inputs(key, (run,)), tmp_path / "new", lambda judgment: rng.choice(verdicts))
    mentions = [mention.spans for chain in again.key.annotations() for _, mention in chain.links]
    assert len(set(mentions)) == len(mentions)


@pytest.mark.parametrize(
    ("cause", "chains"), [("split", [{0, 1}, {2}, {4, 5}, {7, 8}]), ("merged", [{0, 1, 2}, {4, 5, 7, 8}])]
)
def test_splitting_and_joining_are_verdicts(tmp_path, cause, chains):
    key, run = (
        chains_file(tmp_path / "key", [{0, 1, 2}, {4, 5}, {7, 8}]),
        chains_file(tmp_path / "run", [{0, 1}, {2}, {4, 5, 7, 8}]),
    )
    first = iter([Verdict.RUN_RIGHT])
    corrected(
        Inputs(str(key), (str(run),)), tmp_path / "new", lambda each: next(first, None) if each.cause == cause else None
    )
    assert load(Inputs(str(tmp_path / "new"), (str(chains_file(tmp_path / "meant", chains)),))).headline.f1 == 1


def test_only_the_lines_of_a_judged_relation_change(tmp_path):
    inputs = samples()["relations"].inputs
    corrected(inputs, tmp_path / "new", lambda each: Verdict.RUN_RIGHT if each.cause == "direction" else None)
    before = Path(inputs.key, "ferry.ann").read_text("utf-8")
    assert (tmp_path / "new/ferry.ann").read_text("utf-8") == before.replace("Arg1:T2 Arg2:T4", "Arg1:T4 Arg2:T2")


@pytest.mark.parametrize(("measure", "label"), [("relations", "Company"), ("relations-boundaries", "Place")])
def test_an_accepted_argument_is_corrected_as_far_as_it_was_judged(tmp_path, measure, label):
    corrected(samples()["relations"].inputs._replace(measure=measure), tmp_path / "new")
    spans = [line for line in (tmp_path / "new/mill.ann").read_text().splitlines() if line[0] == "T"]
    assert (len(spans), spans[2], spans[4]) == (6, "T3\tCompany 51 59\tBirchway", f"T5\t{label} 96 102\tHalden")
