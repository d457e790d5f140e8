import json
import random
from dataclasses import replace

import pytest

from offkey import Annotation, OffkeyError, Span, evaluate
from offkey.campaigns.correcting import write_edited
from offkey.model import Edits
from tests.support.spans import FORMATS, KEY, RUN, TEXTS, corpus, listed, save


def copy(evaluation, target, change=lambda annotations: {}, added=()):
    key = evaluation.key
    edits = Edits(change(list(key.annotations())), [(each.document, each) for each in added])
    write_edited(evaluation, key, edits, target)
    return target


def moved(annotation, start, end):
    return replace(annotation, spans=(Span(start, end),), text=None)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_copy_holds_the_edits(tmp_path, kind):
    key, run = corpus(tmp_path, kind)
    evaluation = evaluate(key, run)
    a, b = evaluation.key.units
    out = copy(
        evaluation,
        tmp_path / f"out.{kind}",
        lambda old: {old[0]: None, old[1]: moved(old[1], 14, 19), old[2]: replace(old[2], label="ORG")},
        [Annotation(b, "X", (Span(18, 22),))],
    )
    again = evaluate(out, run)
    wanted = [(a, 14, 19, "PER"), (a, 23, 32, "ORG"), (b, 4, 17, "SHIP"), (b, 18, 22, "X"), (b, 23, 27, "LOC")]
    assert listed(again.key) == wanted
    if not kind.endswith(("json", "jsonl", "conll")):
        assert [each.text for each in sorted(again.key.annotations(), key=lambda each: each.label)] == [
            *("Oslo", "São Paulo", "Núñez", '"North, Star"', "left")
        ]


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
    with pytest.raises(OffkeyError, match="not whole tokens"):
        copy(evaluate(run, key), out, added=[Annotation("a", "PER", (Span(6, 8),))])
    with pytest.raises(OffkeyError, match=r"conll:1: .*overlaps"):
        copy(evaluate(run, key), out, added=[Annotation("a", "PER", (Span(0, 5),))])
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
    with pytest.raises(OffkeyError, match="Nothing was written"):
        copy(evaluation, tmp_path / "deep/out", added=[Annotation("../../x", "PER", (Span(0, 1),))])
    assert list(tmp_path.rglob("x.ann")) == []


@pytest.mark.parametrize("options", [[], ["--match", "overlap", "--unlabelled"], ["--profile", "symptemist"]])
@pytest.mark.parametrize("kind", ["tsv", "xlsx", "brat", "pubtator", "conll", "labelstudio.json"])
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


def test_a_copy_named_gz_is_gzipped(tmp_path):
    key, run = corpus(tmp_path)
    assert listed(evaluate(copy(evaluate(key, run), tmp_path / "out.tsv.gz"), run).key) == KEY


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("B-PER I-PER O B-LOC O", "B-PER O B-LOC B-LOC O"),
        ("I-PER I-PER O I-LOC O", "I-PER O I-LOC B-LOC O"),
        ("B-PER E-PER O S-LOC O", "S-PER O S-LOC S-LOC O"),
        ("B_PER L_PER O U_LOC O", "U_PER O U_LOC U_LOC O"),
    ],
)
def test_conll_keeps_its_scheme_and_the_runs_column(tmp_path, before, after):
    def columns(tags):
        lines = [
            f"{word}\tNN  {tag} B-PER"
            for word, tag in zip(["Ana", "Lee", "Lima", "Peru", "."], tags.split(), strict=True)
        ]
        return "\r\n".join(["# one", "So\tRB  O O", "", *lines, ""]).encode()

    evaluation = evaluate(save(tmp_path / "both.txt", columns(before)))
    added = [Annotation("text", "LOC", (Span(11, 15),))]
    out = copy(evaluation, tmp_path / "out.txt", lambda old: {old[0]: moved(old[0], 3, 6)}, added)
    assert out.read_bytes() == columns(after)


def json_shapes(spans):
    """The same spans of one text, and an empty document after it, in each shape that is read."""
    text, other = TEXTS["a"], {"id": "b", "text": TEXTS["b"]}
    named = [{"start": start, "end": end, "label": label} for start, end, label in spans]
    results = [
        {"type": "labels", "value": {"start": start, "end": end, "text": text[start:end], "labels": [label]}}
        for start, end, label in spans
    ]
    return {
        "training pairs": [[text, {"id": "a", "entities": spans}], [TEXTS["b"], {"id": "b", "entities": []}]],
        "span groups": [{"id": "a", "text": text, "spans": {"all": named}}, other],
        "early doccano": [{"id": "a", "text": text, "annotations": named}, other],
        "studio": [
            {"id": "a", "data": {"text": text}, "predictions": [{"result": results}]},
            {"id": "b", "data": other},
        ],
        "named rows": [{"doc": "a", **each} for each in named],
        "rows": [["a", *each] for each in spans],
    }


@pytest.mark.parametrize("style", [{}, {"indent": 2}, {"separators": (",", ":"), "ensure_ascii": False}])
@pytest.mark.parametrize("shape", json_shapes([]))
def test_json_keeps_its_shape_and_style(tmp_path, shape, style):
    def written(spans):
        return json.dumps(json_shapes(spans)[shape], **style).replace("\n", "\r\n").encode()

    key = save(tmp_path / "key.json", written([[0, 3, "PER"], [10, 13, "PER"], [23, 32, "LOC"]]))
    evaluation = evaluate(key, RUN, text=TEXTS, task="spans")
    out = copy(evaluation, tmp_path / "out.json", lambda old: {old[0]: None, old[1]: moved(old[1], 10, 19)})
    assert out.read_bytes() == written([[10, 19, "PER"], [23, 32, "LOC"]])
    out = copy(evaluation, tmp_path / "more.json", added=[Annotation("b", "LOC", (Span(23, 27),))])
    assert listed(evaluate(out, RUN, task="spans").key) == [*listed(evaluation.key), KEY[4]]


def test_json_keeps_ids_tokens_and_relations_in_step(tmp_path):
    def record(*spans, relations):
        tokens = [{"id": 0, "start": 0, "end": 3}, {"id": 1, "start": 4, "end": 7}, {"id": 2, "start": 8, "end": 11}]
        names = ("id", "start", "end", "label", "token_start", "token_end")
        named = [dict(zip(names, span, strict=True)) for span in spans]
        return {"text": "Ana met Lee", "tokens": tokens, "spans": named, "relations": relations}

    before = record((4, 0, 3, "PER", 0, 0), (7, 4, 11, "PER", 1, 2), relations=[{"from_id": 4, "to_id": 7}])
    key = save(tmp_path / "key.jsonl", json.dumps(before) + "\n")
    added = [Annotation("d1", "ACT", (Span(4, 7),))]
    out = copy(
        evaluate(key, key), tmp_path / "o.jsonl", lambda old: {old[0]: None, old[1]: moved(old[1], 8, 11)}, added
    )
    assert json.loads(out.read_bytes()) == record((7, 8, 11, "PER", 2, 2), (8, 4, 7, "ACT", 1, 1), relations=[])


def test_check_fixes_json(tmp_path, offkey):
    key, _ = corpus(tmp_path)
    late = [(name, start, end - 1, label) for name, start, end, label in KEY]
    run = save(tmp_path / "run.jsonl", FORMATS["doccano.jsonl"](late))
    assert offkey("check", run, "--key", key, "--fix", tmp_path / "out.jsonl").status == 0
    assert (tmp_path / "out.jsonl").read_bytes() == FORMATS["doccano.jsonl"](KEY).encode()


@pytest.mark.parametrize(
    "written", ['[[[0, %d, "PERSON"], [23, 32, "PER"]]]', '[["d1", 0, %d, "PERSON"], ["d1", 23, 32, "PER"]]']
)
def test_json_keeps_a_label_that_is_read_as_another(tmp_path, written):
    key = save(tmp_path / "key.json", written % 2)
    evaluation = evaluate(key, key, task="spans", label_map="PERSON=PER")
    assert copy(evaluation, tmp_path / "o.json", lambda old: {old[0]: moved(old[0], 0, 3)}).read_text() == written % 3
