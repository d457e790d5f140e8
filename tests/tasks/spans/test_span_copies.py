import random
from dataclasses import replace

import pytest

from offkey import Annotation, OffkeyError, Span, evaluate
from offkey.model import Edits
from offkey.tasks.registry import task_named
from tests.support.spans import FORMATS, KEY, RUN, TEXTS, WRITABLE, corpus, listed, save


def copy(evaluation, target, change=lambda annotations: {}, added=()):
    key = evaluation.key
    edits = Edits(change(list(key.annotations())), [(each.document, each) for each in added])
    task_named("spans").write(key, edits, evaluation.documents, target)
    return target


def moved(annotation, start, end):
    return replace(annotation, spans=(Span(start, end),), text=None)


@pytest.mark.parametrize("kind", WRITABLE)
def test_a_copy_holds_the_edits(tmp_path, kind):
    key, run = corpus(tmp_path, kind)
    out = copy(
        evaluate(key, run),
        tmp_path / f"out.{kind}",
        lambda old: {old[0]: None, old[1]: moved(old[1], 14, 19), old[2]: replace(old[2], label="ORG")},
        [Annotation("b", "X", (Span(4, 11),))],
    )
    again = evaluate(out, run)
    assert listed(again.key) == [("a", 14, 19, "PER"), ("a", 23, 32, "ORG"), ("b", 4, 11, "X"), *KEY[3:]]
    assert all(each.text == TEXTS[each.document][slice(*each.spans[0][:2])] for each in again.key.annotations())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_all_else_is_kept_byte_for_byte(tmp_path, encoding):
    content = (
        'Títle\r\n\r\nnote;end;start;label;doc\r\n"x;y";3,0;1;PER;a.txt\r\nbad;?;1;PER;a.txt\r\n=1;19;10;PER;a.txt'
    )
    key = save(tmp_path / "key.csv", content.encode(encoding))
    out = copy(evaluate(key, RUN), tmp_path / "out.csv", lambda old: {old[0]: moved(old[0], 0, 3)})
    assert out.read_bytes() == content.replace("3,0;1", "3,0;0").encode(encoding)


def test_a_copy_keeps_the_files_own_offsets_and_labels(tmp_path):
    key = save(tmp_path / "key.tsv", "a\t0\t4\tPERSON\tZoë\n")
    evaluation = evaluate(key, RUN, text=TEXTS, key_offsets="bytes", label_map="PERSON=PER")
    out = copy(evaluation, tmp_path / "out.tsv", added=[Annotation("a", "PER", (Span(10, 19),))])
    assert out.read_text(encoding="utf-8") == "a\t0\t4\tPERSON\tZoë\na\t14\t25\tPERSON\tAna Núñez\n"


def test_brat_loses_only_what_depends_on_a_removed_span(tmp_path):
    kept = "T2\tPER 10 19\tAna Núñez\nA1\tFamous T2\n"
    lines = f"T1\tPER 0 3\tZoë\n{kept}R1\tMet Arg1:T1 Arg2:T2\n#1\tAnnotatorNotes R1\tsure\n"
    key = save(tmp_path / "key", {"a.ann": lines, "a.txt": TEXTS["a"], "annotation.conf": "[entities]"})
    out = copy(
        evaluate(key, RUN, text=TEXTS),
        tmp_path / "out",
        lambda old: {old[0]: None},
        [Annotation("b", "LOC", (Span(23, 27),))],
    )
    assert {path.name: path.read_text(encoding="utf-8") for path in out.iterdir()} == {
        "a.ann": kept,
        "a.txt": TEXTS["a"],
        "annotation.conf": "[entities]",
        "b.ann": "T1\tLOC 23 27\tOslo\n",
        "b.txt": TEXTS["b"],
    }


def test_pubtator_keeps_concepts_and_puts_relations_last(tmp_path):
    key = save(tmp_path / "key.txt", "1|t|Velorin rash\n1|a|\n1\t0\t6\tVelori\tChemical\tC1\tx|y\n1\tCID\tC1\tD2\n\n")
    added = [
        Annotation("1", "CID", (), (("from", "MESH:C1"), ("to", "MESH:D1"))),
        Annotation("1", "Disease", (Span(8, 12),), (("concept", "MESH:D1"),)),
    ]
    out = copy(evaluate(key, key), tmp_path / "out.txt", lambda old: {old[0]: moved(old[0], 0, 7)}, added)
    assert out.read_text(encoding="utf-8").splitlines()[2:] == [
        "1\t0\t7\tVelorin\tChemical\tC1\tx|y",
        "1\t8\t12\trash\tDisease\tD1",
        "1\tCID\tC1\tD2",
        "1\tCID\tC1\tD1",
        "",
    ]


def test_refusals_write_nothing(tmp_path):
    key, run = corpus(tmp_path, "tsv", "conll")
    evaluation, out = evaluate(key, run), tmp_path / "out.tsv"
    with pytest.raises(OffkeyError, match="several pieces"):
        copy(evaluation, out, added=[Annotation("a", "PER", (Span(0, 1), Span(2, 3)))])
    with pytest.raises(OffkeyError, match="not of CoNLL"):
        copy(evaluate(run, key), out)
    with pytest.raises(OffkeyError, match=r"end its name in \.tsv"):
        copy(evaluation, tmp_path / "out.xlsx")
    with pytest.raises(OffkeyError, match="never changed"):
        copy(evaluation, key)
    save(key, FORMATS["tsv"](RUN))
    with pytest.raises(OffkeyError, match="has changed since"):
        copy(evaluation, out)
    assert list(tmp_path.glob("out*")) == []


def test_a_document_name_cannot_lead_out_of_the_copy(tmp_path):
    evaluation = evaluate(*corpus(tmp_path / "in", "brat"))
    with pytest.raises(OffkeyError, match="outside the output"):
        copy(evaluation, tmp_path / "deep/out", added=[Annotation("../../x", "PER", (Span(0, 1),))])
    assert list(tmp_path.rglob("x.ann")) == []


@pytest.mark.parametrize("options", [[], ["--match", "overlap", "--unlabelled"], ["--profile", "symptemist"]])
@pytest.mark.parametrize("kind", ["tsv", "xlsx", "brat", "pubtator"])
def test_the_exported_key_gives_the_what_if_score(tmp_path, offkey, kind, options):
    key, run = corpus(tmp_path, kind, "csv")
    review, out, rng = tmp_path / "r.offkey", tmp_path / f"out.{kind}", random.Random(f"{kind}{options}")
    offkey("review", "new", review, key, run, *options)
    ids = [each["id"] for each in offkey("judgments", key, run, *options, "--format", "json").json["judgments"]]
    rng.shuffle(ids)
    assert offkey("review", "set", review, "run-right", *ids[:4]).status == 0
    assert offkey("review", "set", review, "neither", ids[4]).status == 0
    assert offkey("review", "export", review, "key", "-o", out).status == 0
    (before,) = offkey("score", key, run, *options, "--review", review, "--format", "json").json["runs"]
    (after,) = offkey("score", out, run, *options, "--format", "json").json["runs"]
    assert before["headline"] != before["what_if"] == after["headline"]


def test_each_file_of_a_folder_gets_its_own_changes(tmp_path):
    key = save(tmp_path / "key", {"1.tsv": FORMATS["tsv"](KEY[:3]), "2.tsv": FORMATS["tsv"](KEY[3:])})
    added = [Annotation(name, "X", (Span(0, 1),)) for name in ("a", "c")]
    out = copy(evaluate(key, RUN), tmp_path / "out", lambda old: {old[3]: None}, added)
    assert listed(evaluate(out / "1.tsv", RUN).key) == [("a", 0, 1, "X"), *KEY[:3]]
    assert listed(evaluate(out / "2.tsv", RUN).key) == [KEY[4], ("c", 0, 1, "X")]
