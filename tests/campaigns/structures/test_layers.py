"""Relations, events, attributes and concept links, on small model-written files."""

import json

import pytest

from offkey import OffkeyError, evaluate
from offkey.analysis.causes import as_text
from offkey_resources import SAMPLES
from tests.support.small_files import DYGIE, HIPE_HEADER, SMALL, small_file
from tests.support.spans import counts, messages

TEXT = "Ann founded Acme Steel in Oslo; it strongly blocks Bo."
SPANS = ["T1\tPER 0 3\tAnn", "T2\tORG 12 22\tAcme Steel", "T3\tLOC 26 30\tOslo", "T4\tFound 4 11\tfounded"]


def brat(tmp_path, key, run, **options):
    """Each side has SPANS, less those that its own lines replace."""
    for side, lines in (("key", key), ("run", run)):
        (tmp_path / side).mkdir(exist_ok=True)
        own = {line.split()[0]: line for line in (*SPANS, *lines)}
        (tmp_path / side / "d.ann").write_text("\n".join(line for line in own.values() if "\t" in line))
    (tmp_path / "key/d.txt").write_text(TEXT)
    return evaluate(tmp_path / "key", tmp_path / "run", **options).runs[0]


def causes(run):
    return sorted(str(each.cause) for each in run.judgments() if each.differs)


@pytest.mark.parametrize(
    ("run", "cause", "hits"),
    [
        (["R1\tOwns Arg1:T1 Arg2:T2"], ["type"], (0, 0, 0)),
        (["R1\tRuns Arg1:T2 Arg2:T1"], ["direction"], (0, 0, 0)),
        (["R1\tRuns Arg1:T1 Arg2:T2", "T2\tLOC 12 22\tAcme Steel"], ["argument label"], (0, 1, 0)),
        (["R1\tRuns Arg1:T1 Arg2:T2", "T2\tORG 12 16\tAcme"], ["argument bounds"], (0, 0, 1)),
        (["T2"], ["argument not found"], (0, 0, 0)),
        (["R1\tRuns Arg1:T1 Arg2:T3"], ["missed", "spurious"], (0, 0, 0)),
        (["R1\tRuns Boss:T1 Firm:T2", "R2\tRuns Arg1:T1 Arg2:T2"], ["spurious"], (1, 1, 1)),
    ],
)
def test_a_wrong_relation_says_why(tmp_path, run, cause, hits):
    scored = brat(tmp_path, ["R1\tRuns Arg1:T1 Arg2:T2"], run, measure="relations")
    assert causes(scored) == cause
    names = ("relations", "relations-boundaries", "relations-overlap")
    assert tuple(scored.but(measure=name).headline.counts.tp for name in names) == hits


def test_what_entity_errors_cost_is_said_beside_the_score():
    run = evaluate(SAMPLES / "relations/gold", SAMPLES / "relations/extractor", measure="relations").runs[0]
    assert counts(run.but(measure="relations-given-entities").headline) == (8, 3, 2)
    assert "Entity errors alone cost 0.147: where both sides have both arguments, F1 is 0.762." in run.asides


def test_brateval_credits_an_argument_with_further_pieces(tmp_path):
    relation = "R1\tRuns Arg1:T1 Arg2:T2"
    run = brat(tmp_path, [relation], [relation, "T2\tORG 12 22;26 30\tAcme Steel Oslo"], measure="relations")
    assert counts(run.headline) == (1, 0, 0)
    assert "F1 would be 0.000 instead of 1.000" in messages(run)


@pytest.mark.parametrize(
    "line", ["R1\tRuns Arg1:T1 Arg2:T9", "R1\tRuns T1", "E1\tFound:T4 Theme:E1", "A1\tNegated", "*\tEquiv T1"]
)
def test_a_faulty_line_spoils_the_scores_that_need_it_and_no_others(tmp_path, line):
    key = ["R1\tRuns Arg1:T1 Arg2:T2"]
    spans, relations = (brat(tmp_path, key, [line], measure=name) for name in ("exact", "relations"))
    assert (spans.incomplete, relations.incomplete, relations.scorer) == (False, True, "")
    assert spans.side.account.unread == {"faulty relation, event or attribute": 1}


@pytest.mark.parametrize("order", [1, -1])
def test_events_nested_past_the_limit_are_refused_without_a_crash(tmp_path, order):
    lines = ["E0\tFound:T4", *(f"E{number}\tFound:T4 Theme:E{number - 1}" for number in range(1, 400))][::order]
    run = brat(tmp_path, lines[:1] if order == 1 else lines[-1:], lines, measure="events")
    assert "nested more than 100 deep" in messages(run)
    assert counts(run.headline) == (1, 99, 0)


def test_a_site_stays_with_its_theme(tmp_path):
    key = ["E1\tFound:T4 Theme:T1 Theme2:T2 Site2:T3"]
    assert causes(brat(tmp_path, key, ["E1\tFound:T4 Theme:T2 Site:T3 Theme2:T1"], measure="events")) == []
    run = brat(tmp_path, key, ["E1\tFound:T4 Theme:T1 Site:T3 Theme2:T2"], measure="events")
    assert [each.reason for each in run.judgments()] == ["a Site goes with another Theme"]


@pytest.mark.parametrize(("start", "end", "hits"), [(35, 50, 1), (32, 50, 0), (44, 53, 0), (46, 48, 1)])
def test_an_approximate_trigger_reaches_a_word_further_but_into_no_span(tmp_path, start, end, hits):
    event, entity = "E1\tBlock:T5 Theme:T1", "T6\tPER 51 53\tBo"
    key, run = [event, entity, "T5\tBlock 44 50\tblocks"], [event, f"T5\tBlock {start} {end}\t{TEXT[start:end]}"]
    assert brat(tmp_path, key, run, measure="events-approximate").headline.counts.tp == hits


def test_an_event_points_to_the_nested_one_that_sank_it():
    run = evaluate(SAMPLES / "events/gold", SAMPLES / "events/extractor", measure="events").runs[0]
    sunk = next(each for each in run.judgments("kinase") if each.label == "Negative_regulation" and each.differs)
    told = as_text(run, sunk)
    assert "The root difference is Phosphorylation “phosphorylation”: Cause differs." in told
    assert "Cause: correct\t“Calmexin”\t“Calmexin”" in told


def test_bionlp_s_run_uses_the_key_s_entities(tmp_path):
    files = {"key/d.a1": SPANS[:3], "key/d.a2": [SPANS[3], "E1\tFound:T4 Theme:T2"], "key/d.txt": [TEXT]}
    for name, lines in {**files, "run/d.a2": ["T9\tFound 4 11\tfounded", "E1\tFound:T9 Theme:T2"]}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\n".join(lines))
    run = evaluate(tmp_path / "key", tmp_path / "run").runs[0]
    assert (run.measure.name, counts(run.headline)) == ("events", (1, 0, 0))
    assert "exact" not in {row.measure for row in run.rows}


def test_a_wrong_value_is_told_from_a_wrong_target(tmp_path):
    key = ["A1\tTense T4 Past", "A2\tSize T2 Big"]
    run = brat(tmp_path, key, ["A1\tTense T4 Now", "A2\tSize T2 Big", "T2\tORG 12 16\tAcme"], measure="attributes")
    assert (causes(run), counts(run.but(measure="attributes-overlap").headline)) == (["target", "value"], (1, 1, 1))


def test_links_by_each_measure():
    def side(*concepts):
        return [
            {"document": "d", "start": 2 * at, "end": 2 * at + 1, "label": f"L{len(concepts)}", "code": each}
            for at, each in enumerate(concepts)
        ]

    run = evaluate(
        side("Q1", "NIL1", "Q3", "NIL", "Q5"), side("Q1", "NIL7", "NIL", "Q4", "Q6", ""), measure="linking"
    ).runs[0]
    assert causes(run) == ["NIL for a known concept", "concept for NIL", "wrong concept"]
    assert [counts(run.but(measure=f"linking{name}").headline) for name in ("", "-known", "-nil")] == [
        (2, 3, 3),
        (1, 2, 2),
        (1, 1, 1),
    ]


def test_hipe_splits_a_run_s_mention_where_its_id_changes(tmp_path):
    rows = ["Zoë\tB-pers\tO\tNIL\t_", "saw\tI-pers\tO\tQ1\t_", "Oslo\tO\tO\tQ585|Q2\t_"]
    run = small_file(tmp_path, "hipe", HIPE_HEADER + "\n".join(rows), "run")
    assert counts(evaluate(small_file(tmp_path, "hipe"), run, measure="linking").headline) == (2, 1, 0)


def test_dygie_s_gold_fields_are_never_the_run(tmp_path):
    relations = [[[0, 0, 2, 2, "USED-FOR", 0.9, 0.8]] * 2, []]
    record = {**DYGIE, "predicted_ner": DYGIE["ner"], "predicted_relations": relations}
    both = small_file(tmp_path, "dygie", json.dumps(record), "run")
    for evaluation in (evaluate(small_file(tmp_path, "dygie"), both), evaluate(both)):
        assert counts(evaluation.headline) == (2, 0, 0)
        assert "credits every copy of a right relation. Without that, F1 would be 0.500" in messages(evaluation)
        assert counts(evaluation.runs[0].but(measure="coref-muc").headline) == (0, 0, 1)


def test_drugprot_ignores_order_and_drops_what_its_scorer_drops(tmp_path):
    lines = [
        "INHIBITOR\tArg1:T2\tArg2:T1",
        "LIKES\tArg1:T1\tArg2:T3",
        "INHIBITOR\tArg1:T2\tArg2:T3",
        "AGONIST\tArg1:T1\tArg2:T3",
    ]
    key, run = (
        small_file(tmp_path, "drugprot"),
        small_file(tmp_path, "drugprot", "".join(f"1\t{each}\n" for each in lines), "run"),
    )
    scored = evaluate(key, run).runs[0]
    assert (counts(scored.headline), causes(scored)) == ((1, 1, 1), ["type"])
    (tmp_path / "entities.tsv").unlink()
    with pytest.raises(OffkeyError, match="Give --entities"):
        evaluate(key, run)


def test_a_table_of_relations_against_brat(tmp_path):
    brat(tmp_path, ["R1\tOwns Arg1:T1 Arg2:T2"], [])
    table = small_file(tmp_path, "relation-table", SMALL["relation-table"].replace("8\t12", "12\t22"))
    run = evaluate(tmp_path / "key", table).runs[0]
    assert (run.measure.name, counts(run.headline)) == ("relations-boundaries", (1, 1, 0))


def test_the_relations_of_three_tools_are_the_same(tmp_path):
    ann, acme = {"start": 0, "end": 3, "label": "PER"}, {"start": 12, "end": 22, "label": "ORG"}
    results = [
        {"id": name, "type": "labels", "value": {**each, "labels": [each["label"]]}}
        for name, each in (("a", ann), ("b", acme))
    ]
    link = {"type": "relation", "from_id": "b", "to_id": "a", "direction": "left", "labels": ["Runs"]}
    tools = [
        {"text": TEXT, "spans": [ann, acme], "relations": [{"head_span": ann, "child_span": acme, "label": "Runs"}]},
        {
            "text": TEXT,
            "entities": [{"id": 1, **ann}, {"id": 2, **acme}],
            "relations": [{"from_id": 1, "to_id": 2, "type": "Runs"}],
        },
        {"data": {"text": TEXT}, "annotations": [{"result": [*results, link]}]},
    ]
    brat(tmp_path, ["R1\tRuns Arg1:T1 Arg2:T2"], [])
    for record in tools:
        assert counts(evaluate(tmp_path / "key", [record], measure="relations").headline) == (1, 0, 0)


@pytest.mark.parametrize("row", ["1,AGONIST,Arg1:T1,Arg2:T3", '"1"\t"AGONIST"\t"Arg1:T1"\t"Arg2:T3"'])
def test_drugprot_s_relations_as_a_spreadsheet_saves_them(tmp_path, row):
    key = small_file(tmp_path, "drugprot", "1\tAGONIST\tArg1:T1\tArg2:T3\n")
    assert counts(evaluate(key, small_file(tmp_path, "drugprot", f"{row}\n", "run")).headline) == (1, 0, 0)
