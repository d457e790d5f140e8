import json
import random
import shutil

import pytest

from offkey import OffkeyError, evaluate
from offkey.files.columns import ColumnsNeeded
from tests.support.spans import FORMATS, KEY, RUN, TEXTS, corpus, counts, listed, messages, save

TEXTUAL = [kind for kind in FORMATS if kind != "xlsx"]
HEADER = "document\tstart\tend\tlabel\ttext\n"


def against_key(folder, name, content, **options):
    return evaluate(corpus(folder)[0], save(folder / name, content), **options)


def each_file(content, change):
    if isinstance(content, dict):
        return {name: change(text) if name.endswith(".ann") else text for name, text in content.items()}
    return change(content)


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_as_key_and_as_run(tmp_path, kind):
    as_run = evaluate(*corpus(tmp_path / "one", run=kind))
    assert listed(as_run.runs[0].side) == RUN
    as_key = evaluate(*corpus(tmp_path / "two", key=kind))
    both = evaluate(*corpus(tmp_path / "three", kind, kind))
    for evaluation in (as_run, as_key, both):
        assert counts(evaluation.headline) == (2, 3, 3)
        assert evaluation.problems == []


@pytest.mark.parametrize("kind", TEXTUAL)
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: "\n" + text.rstrip("\n"),
    ],
    ids=["BOM and CRLF", "UTF-16", "blank first line and no final newline"],
)
def test_files_as_people_save_them(tmp_path, kind, saved):
    evaluation = against_key(tmp_path, f"mi ejecución.{kind}", each_file(FORMATS[kind](RUN), saved))
    assert listed(evaluation.runs[0].side) == RUN
    assert evaluation.problems == []


def test_a_spreadsheet_saved_in_europe(tmp_path):
    content = "Run 3\n;;;;\n Doc ID ;BEGIN;End;Type;Mention;Score\na.txt;10,0;19.0;PER;Ana Núñez;0,75\n"
    (span,) = against_key(tmp_path, "run.csv", content.encode("cp1252")).runs[0].side.annotations()
    assert (span.document, span.spans[0][:2], span.text, span.confidence, span.line) == (
        "a",
        (10, 19),
        "Ana Núñez",
        0.75,
        4,
    )


def test_an_archive_with_a_top_folder(tmp_path):
    save(tmp_path / "packed/top/run", FORMATS["brat"](RUN) | {".DS_Store": "x", "annotation.conf": "[entities]"})
    archive = shutil.make_archive(tmp_path / "run", "zip", tmp_path / "packed")
    assert listed(evaluate(corpus(tmp_path)[0], archive).runs[0].side) == RUN


def test_quotation_marks_belong_to_the_text_where_the_span_holds_them(tmp_path):
    rows = ['b\t4\t17\tX\t"North, Star"', 'b\t4\t17\tY\t"""North, Star"""', 'b\t23\t27\tX\t"Oslo"', "b\t32\t34\tX\tNA"]
    side = against_key(tmp_path, "run.tsv", HEADER + "\n".join(rows)).runs[0].side
    assert [each.text for each in side.annotations()] == ['"North, Star"', '"North, Star"', "Oslo", "NA"]


def test_no_row_vanishes(tmp_path, offkey):
    rows = [
        "a\t0\t3\tPER",
        "a\t19\t10\tPER",
        "a\t30\t99\tLOC",
        "a\tten\t19\tPER",
        "zz\t0\t3\tPER",
        "a\t0\t3",
        "\t1\t2\tPER",
        "b\t4",
    ]
    key, run = corpus(tmp_path)
    save(run, HEADER + "\n".join(rows))
    result = offkey("score", key, run, "--format", "json")
    (scored,) = result.json["runs"]
    said = {each["line"]: each["message"] for each in scored["problems"] if each["file"] == str(run)}
    for line, words in enumerate(
        ["reversed", "past the end", "“ten”", "“zz”", "no label", "no document", "missing"], 3
    ):
        assert words in said[line]
    assert (result.status, scored["headline"]["run"]) == (1, 4)


def test_an_empty_run_is_scored_with_a_warning_and_an_empty_key_is_refused(tmp_path):
    evaluation = against_key(tmp_path, "run.tsv", HEADER)
    assert counts(evaluation.headline) == (0, 0, 5)
    assert "run.tsv: It holds no spans." in messages(evaluation)
    with pytest.raises(OffkeyError, match="The key holds no spans"):
        evaluate(tmp_path / "run.tsv", tmp_path / "gold.tsv")


def test_columns_are_asked_for_and_taken(tmp_path):
    content = "what,to,from,story,text\nPER,3,0,a,the whole sentence\n"
    with pytest.raises(ColumnsNeeded, match="document, start and end"):
        against_key(tmp_path, "run.csv", content)
    evaluation = against_key(tmp_path, "run.csv", content, columns="document=story,start=3,end=to,label=1,text=-")
    assert [(each.label, each.text) for each in evaluation.runs[0].side.annotations()] == [("PER", None)]
    assert counts(evaluation.headline) == (1, 0, 4)


def test_text_in_the_place_of_labels_is_not_guessed_at(tmp_path):
    content = "".join(f"{name}\t{start}\t{end}\t{TEXTS[name][start:end]}\t{label}\n" for name, start, end, label in RUN)
    with pytest.raises(ColumnsNeeded, match="looks like text"):
        against_key(tmp_path, "run.tsv", content)
    assert (
        listed(against_key(tmp_path, "run.tsv", content, columns="document,start,end,text,label").runs[0].side) == RUN
    )


@pytest.mark.parametrize("columns", ["document=1,start=2,end=3,text=4,label=5", "document=v,start=w,end=x,label=z"])
def test_columns_spare_a_second_run_that_has_its_own_header(tmp_path, columns):
    odd = save(tmp_path / "odd.tsv", "v\tw\tx\ty\tz\na\t0\t3\tZoë\tPER\n")
    evaluation = evaluate(*corpus(tmp_path), odd, columns=columns)
    assert [listed(run.side) for run in evaluation.runs] == [RUN, RUN[:1]]
    assert "taken to be for another run" in messages(evaluation)


@pytest.mark.parametrize(("ours", "theirs"), [("007", "7"), ("a", "C:\\texts\\A.txt")])
def test_a_document_name_spelled_in_another_way_is_paired_with_a_warning(ours, theirs):
    evaluation = evaluate([(ours, 0, 3, "PER")], [(theirs, 0, 3, "PER")])
    assert counts(evaluation.headline) == (1, 0, 0)
    assert f"is taken for the key's “{ours}”" in messages(evaluation)


def test_a_document_name_that_could_be_either_is_not_paired():
    with pytest.raises(OffkeyError, match="None of its documents"):
        evaluate([("x/a", 0, 3, "PER"), ("y/a", 0, 3, "PER")], [("a", 0, 3, "PER")])


@pytest.mark.parametrize(
    ("words", "span"),
    [("utf16", (11, 20)), ("bytes", (14, 25)), ("inclusive", (10, 18)), ("one-based,inclusive,utf16", (12, 20))],
)
def test_declared_offsets(tmp_path, words, span):
    other = save(tmp_path / "other.tsv", HEADER + "a\t{}\t{}\tPER\n".format(*span))
    evaluation = evaluate(corpus(tmp_path)[0], other, offsets=words)
    (annotation,) = evaluation.runs[0].side.annotations()
    assert (annotation.spans[0][:2], annotation.offsets) == ((10, 19), "{}–{}".format(*span))
    assert listed(evaluate(other, tmp_path / "gold.tsv", key_offsets=words).key) == [KEY[1]]


def test_brat_keeps_fragments_and_names_strange_lines(tmp_path):
    lines = [
        "T1\tPER 0 3;10 13\tZoë Ana",
        "R1\tMet Arg1:T1 Arg2:T2",
        "#1\tAnnotatorNotes T1\tx",
        "T2 PER\xa010 19 Ana Núñez",
    ]
    evaluation = against_key(tmp_path, "run", {"a.ann": "\n".join([*lines, "oops", "T3\tPER 4\tx"]), "b.ann": ""})
    assert [each.offsets for each in evaluation.runs[0].side.annotations() if each.spans] == ["0–3, 10–13", "10–19"]
    assert counts(evaluation.headline) == (1, 1, 4)
    assert [(each.severity, each.line) for each in evaluation.problems] == [("warning", 5), ("error", 6)]


def test_records_pair_by_id_then_by_text_then_by_order(tmp_path):
    def records(name, *entries):
        return save(
            tmp_path / name, "\n".join(json.dumps({"label": [[0, 1, label]], **rest}) for label, rest in entries)
        )

    key = records(
        "gold.jsonl",
        ("A", {"id": "x", "text": "same"}),
        ("B", {"id": "y", "text": "same"}),
        ("C", {"id": "z", "text": "other"}),
    )
    for entries in (
        [("B", {"id": "y", "text": "same"}), ("C", {"id": "z", "text": "other"}), ("A", {"id": "x", "text": "same"})],
        [("C", {"text": "other"}), ("A", {"text": "same"}), ("B", {"text": "same"})],
        [("A", {"text": "s"}), ("B", {"text": "t"}), ("C", {"text": "u"})],
    ):
        evaluation = evaluate(key, records("run.jsonl", *entries))
        assert counts(evaluation.headline) == (3, 0, 0)
    assert "run.jsonl:1" in messages(evaluation)


def test_a_record_that_prodigy_rejected_is_left_out(tmp_path):
    key, run = corpus(tmp_path, "prodigy.jsonl", "spacy.jsonl")
    save(key, key.read_text(encoding="utf-8").replace("{", '{"answer": "reject", ', 1))
    evaluation = evaluate(key, run)
    assert counts(evaluation.headline) == (1, 1, 1)
    assert "not “accept” in 1 record" in messages(evaluation)


@pytest.mark.parametrize("kind", ["prodigy.jsonl", "labelstudio.json"])
def test_comments_and_fences_are_no_records(tmp_path, kind):
    evaluation = against_key(tmp_path, "run.txt", f"```json\n// made on Monday\n{FORMATS[kind](RUN)}\n```\n")
    assert (listed(evaluation.runs[0].side), evaluation.problems) == (RUN, [])


def test_a_broken_line_of_json_costs_only_its_record(tmp_path):
    evaluation = against_key(tmp_path, "run.jsonl", FORMATS["spacy.jsonl"](RUN).replace("]}", "]", 1))
    assert listed(evaluation.runs[0].side) == RUN[3:]
    assert "run.jsonl:1: The JSON is malformed" in messages(evaluation)


def test_label_studio_export_with_both_sides(tmp_path):
    ours, theirs = (json.loads(FORMATS["labelstudio.json"](spans)) for spans in (KEY, RUN))
    tasks = [{**one, "predictions": other["annotations"]} for one, other in zip(ours, theirs, strict=True)]
    assert counts(evaluate(save(tmp_path / "export.json", json.dumps(tasks))).headline) == (2, 3, 3)


def test_label_studios_drafts_are_never_taken_for_its_annotations(tmp_path):
    done, drafts = (json.loads(FORMATS["labelstudio.json"](spans)) for spans in (RUN, KEY))
    tasks = [{**one, "drafts": other["annotations"]} for one, other in zip(done, drafts, strict=True)]
    assert counts(against_key(tmp_path, "export.json", json.dumps(tasks)).headline) == (2, 3, 3)


def test_json_nested_without_end_is_refused(tmp_path):
    with pytest.raises(OffkeyError, match="nested too deeply"):
        against_key(tmp_path, "run.json", '[{"spans": ' + "[" * 100_000)


def test_a_folder_of_mixed_formats_is_refused(tmp_path):
    with pytest.raises(OffkeyError, match="several formats"):
        against_key(tmp_path, "run", {"one.tsv": FORMATS["tsv"](RUN), "two.jsonl": FORMATS["spacy.jsonl"](RUN)})


@pytest.mark.parametrize("kind", TEXTUAL)
def test_no_damage_gives_a_traceback(tmp_path, kind):
    rng = random.Random(kind)
    noise = [
        *'\t\n ,;"|-[]{}:\0²',
        "\n\n",
        "",
        "",
        "-1",
        "9" * 30,
        "null",
        "true",
        "B-",
        "I-X",
        "T1",
        "-DOCSTART-",
        "\\ud800",
    ]

    def damaged(text):
        pieces = list(text)
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(pieces) + 1)
            pieces[at : at + rng.choice([0, 1, 1, 3, 20])] = [rng.choice(noise)]
        return "".join(pieces)

    key, run = corpus(tmp_path, kind, kind)
    scored = 0
    for _ in range(60):
        save(run, each_file(FORMATS[kind](RUN), damaged))
        try:
            evaluation = evaluate(*rng.sample([key, run], 2), task="spans")
        except OffkeyError:
            continue
        first = evaluation.runs[0]
        assert sum(each.counts.run for each in first.judgments()) == sum(row.counts.run for row in first.rows[:1])
        assert all(problem.file for problem in evaluation.problems)
        scored += 1
    assert scored


def test_a_folder_of_runs_is_not_quietly_taken_for_one(tmp_path):
    key, _ = corpus(tmp_path)
    tables = save(tmp_path / "tables", {"1.tsv": FORMATS["tsv"](KEY), "2.tsv": FORMATS["tsv"](RUN)})
    assert "give them one by one" in messages(evaluate(key, tables))
    tagged = save(tmp_path / "tagged", {"1.conll": FORMATS["conll"](KEY), "2.conll": FORMATS["conll"](RUN)})
    with pytest.raises(OffkeyError, match="Give them one by one"):
        evaluate(tagged / "1.conll", tagged)


def test_remarks_on_tags_as_labels_and_on_a_run_of_one_label():
    assert "B-PER and I-PER: these are tags" in messages(
        evaluate(KEY, [("a", 10, 13, "B-PER"), ("a", 14, 19, "I-PER")])
    )
    places = [(name, start, start + 1, "LOC") for name in "ab" for start in range(10)]
    assert "--label LOC" in messages(evaluate(KEY, places))
    assert "--label" not in messages(evaluate(KEY, places, label="LOC"))


def test_numbered_tokens_are_shown_by_their_words(tmp_path):
    key = save(tmp_path / "key.conll", "1\tAna\tB-PER\n2\tran\tO\n\n1\tIn\tO\n2\t1999\tB-DATE\n")
    assert evaluate(key, key).documents["text"].text == "Ana ran\nIn 1999"


def test_a_first_record_with_no_text_is_still_a_record(offkey, tmp_path):
    records = '{"id": 1, "label": [[0, 3, "A"]]}\n{"id": 2, "text": "Ada", "label": [[0, 3, "A"]]}\n'
    (tmp_path / "run.jsonl").write_text(records, "utf-8")
    (tmp_path / "key.tsv").write_text("document\tstart\tend\tlabel\nd1\t0\t3\tA\nd2\t0\t3\tA\n", "utf-8")
    assert "F1 1.000" in offkey("score", tmp_path / "key.tsv", tmp_path / "run.jsonl").out


def test_an_empty_file_alone_is_called_empty(offkey, tmp_path):
    (tmp_path / "both.txt").write_text("\n", "utf-8")
    assert "The file is empty." in offkey("score", tmp_path / "both.txt").err
