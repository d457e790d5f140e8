import random
from functools import cache

import pytest

from offkey import OffkeyError, evaluate
from tests.support.spans import KEY, RUN, corpus, counts, messages, save


def rows(evaluation):
    return {row.measure: counts(row) for row in evaluation.runs[0].rows}


def random_spans(rng, most):
    starts = [rng.randrange(25) for _ in range(rng.randint(1, most))]
    return [("d", start, start + rng.randint(-1, 7), rng.choice("AB")) for start in starts]


def hits_by_trying_everything(key, run):
    key, run = set(key), set(run)
    missed, spurious = sorted(key - run), frozenset(run - key)

    @cache
    def best(index, free):
        if index == len(missed):
            return 0
        _, start, end, label = missed[index]
        partners = [each for each in free if each[3] == label and min(end, each[2]) > max(start, each[1])]
        return max([best(index + 1, free), *(1 + best(index + 1, free - {each}) for each in partners)])

    return len(key & run) + best(0, spurious)


def test_every_measure_on_a_worked_example():
    found = rows(evaluate(KEY, RUN))
    assert [found[name] for name in ("exact", "exact-unlabelled", "overlap", "overlap-unlabelled", "exact:PER")] == [
        (2, 3, 3),
        (3, 2, 2),
        (3, 2, 2),
        (4, 1, 1),
        (1, 1, 1),
    ]
    assert evaluate(KEY, RUN, measure="exact-macro").headline.f1 == (0.5 + 0 + 0 + 1) / 4
    assert counts(evaluate(KEY, RUN, match="overlap", unlabelled=True).headline) == (4, 1, 1)


def test_overlap_is_the_largest_matching_and_the_table_agrees_with_the_judgments():
    rng = random.Random(0)
    for _ in range(150):
        key, run = random_spans(rng, 10), random_spans(rng, 10)
        scored = evaluate(key, run).runs[0]
        table = {row.measure: row for row in scored.rows}
        assert table["overlap"].counts.tp == hits_by_trying_everything(key, run)
        blank = ([(*span[:3], "") for span in side] for side in (key, run))
        assert table["overlap-unlabelled"].counts.tp == hits_by_trying_everything(*blank)
        for measure in (each for each in scored.rules.measures if each.name.startswith(("exact", "overlap"))):
            judged = scored.but(side=scored.side, measure=measure.name).headline
            assert (counts(judged), judged.scores) == (counts(table[measure.name]), table[measure.name].scores)


@pytest.mark.parametrize(
    "options", [{}, {"match": "overlap"}, {"match": "overlap", "profile": "symptemist"}, {"unlabelled": True}]
)
def test_row_order_changes_no_judgment(options):
    rng = random.Random(1)
    for _ in range(30):
        sides = random_spans(rng, 14), random_spans(rng, 14)
        runs = [evaluate(*(rng.sample(side, len(side)) for side in sides), **options).runs[0] for _ in range(2)]
        first, second = ({(run.id_of(each), each.outcome) for each in run.judgments()} for run in runs)
        assert first == second


def test_a_pile_of_spans_on_one_word():
    key, run = ([("d", start, 2000, "A") for start in starts] for starts in (range(300), range(300, 450)))
    assert rows(evaluate(key, run))["overlap"] == (150, 0, 150)


def test_repeats_count_once():
    evaluation = evaluate(KEY, [*RUN, RUN[0]])
    assert counts(evaluation.headline) == (2, 3, 3)
    assert "run:6: What is said twice counts once" in messages(evaluation)


def test_labels_are_selected_after_they_are_equated():
    run = [(*span[:3], span[3].replace("PER", "PERSON")) for span in RUN]
    assert "--label-map PERSON=PER" in messages(evaluate(KEY, run))
    for label_map in ("PERSON=PER", {"PER": "PERSON"}, "PER=PERSON,PERSON=PER"):
        evaluation = evaluate(KEY, run, label_map=label_map, label="PER")
        assert (counts(evaluation.headline), evaluation.problems) == ((1, 1, 1), [])


@pytest.mark.parametrize("label", ["per", "PER.", "\uff30\uff25\uff32"])
def test_a_label_that_only_looks_the_same_is_pointed_out(label):
    said = messages(evaluate(KEY, [*RUN, ("a", 4, 5, label)]))
    assert f"run:6: “{label}” is scored as another label than “PER”" in said


def test_a_sign_tells_labels_apart():
    spans = [("a", 0, 1, "HER2+"), ("a", 2, 3, "HER2-"), ("a", 4, 5, "HER2")]
    assert evaluate(spans, spans).problems == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "GPE"}, "They have LOC, ORG"),
        ({"label_map": "PER"}, "takes pairs"),
        ({"label_map": "A=B,A=C"}, "both B and C"),
    ],
)
def test_wrong_options_are_explained(options, message):
    with pytest.raises(OffkeyError, match=message):
        evaluate(KEY, RUN, **options)


def test_symptemist_compares_texts_and_strings_and_only_the_keys_documents():
    key = [("a", 0, 4, "S", "pain"), ("a", 95, 128, "S", "x")]
    run = [("a", 0, 4, "S", "Pain"), ("a", 100, 110, "S", "y"), ("b", 0, 4, "S", "pain")]
    plain, official = evaluate(key, run), evaluate(key, run, profile="symptemist")
    assert (rows(plain)["exact"], rows(plain)["overlap"]) == ((1, 2, 1), (2, 1, 0))
    assert (rows(official)["exact"], rows(official)["overlap"]) == ((0, 2, 2), (1, 1, 1))
    assert "F1 would be 0.500 instead of 0.000" in messages(official)


def test_concepts_and_relations_are_sets_for_each_document(tmp_path):
    head = "1|t|Velorin rash\n1|a|and fever\n"
    key = "1\t0\t7\tVelorin\tChemical\tC1\n1\t8\t22\trash and fever\tDisease\tD1|D2\trash|fever\n1\tCID\tC1\tD1\n"
    run = "1\t0\t7\tVelorin\tChemical\t-1\n1\t8\t12\trash\tDisease\tMESH:D1\t0.9\n"
    run += "1\tCID\tMESH:C1\tMESH:D1\t0.8\n1\tCID\tC1\tD9\n"
    paths = save(tmp_path / "gold.txt", head + key), save(tmp_path / "run.txt", head + run)
    evaluation = evaluate(*paths)
    assert evaluation.documents["1"].text == "Velorin rash and fever"
    found = {name: each for name, each in rows(evaluation).items() if name.startswith(("concept", "relation"))}
    assert found == {
        "concept": (1, 0, 2),
        "concept:Chemical": (0, 0, 1),
        "concept:Disease": (1, 0, 1),
        "relation": (1, 1, 0),
        "relation:CID": (1, 1, 0),
    }
    (relations,) = evaluate(*paths, label="CID").runs
    assert (relations.measure.name, counts(relations.headline)) == ("relation", (1, 1, 0))
    shown = [each.first.text for each in relations.judgments() if each.outcome == "ignored"]
    assert shown == ["Velorin", "rash and fever", "rash"]


def test_the_command_takes_the_options(tmp_path, offkey):
    result = offkey(
        "score", *corpus(tmp_path, "brat", "csv"), "--match", "overlap", "--label", "PER", "--format", "json"
    )
    assert result.json["runs"][0]["headline"]["f1"] == 1
    assert "match:overlap|label:PER" in result.json["signature"]


def test_spans_that_touch_do_not_overlap_but_any_piece_may(tmp_path):
    key = save(tmp_path / "gold", {"a.ann": "T1\tX 0 2;8 10\tx\nT2\tX 20 22;28 30\tx\n"})
    assert rows(evaluate(key, [("a", 2, 8, "X"), ("a", 29, 40, "X")]))["overlap"] == (1, 1, 1)


@pytest.mark.parametrize("seed", range(10))
def test_symptemists_overlap_takes_the_first_free_span_that_touches_as_a_string(seed):
    rng = random.Random(seed)
    key, run = (
        sorted({(rng.choice("AB"), start, start + rng.randint(-2, 30)) for start in rng.choices(range(5, 200), k=40)})
        for _ in range(2)
    )
    free, wanted = run.copy(), set()
    for one in key:
        start, end = map(str, one[1:])
        for other in free:
            if other[0] == one[0] and (start <= str(other[1]) <= end or str(other[1]) <= start <= str(other[2])):
                wanted.add((one[1:], other[1:]))
                free.remove(other)
                break
    sides = ([("d", start, end, label) for label, start, end in side] for side in (key, run))
    judgments = evaluate(*sides, profile="symptemist", match="overlap").runs[0].judgments()
    assert {(j.key[0].spans[0][:2], j.run[0].spans[0][:2]) for j in judgments if j.outcome == "TP"} == wanted
