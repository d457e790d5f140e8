"""Every format that holds spans can be key or run for every other."""

import json
from itertools import product

import pytest

from offkey import OffkeyError, evaluate
from offkey_resources import SAMPLES
from tests.support import anafora, timeml
from tests.support.formats import WRITABLE, as_records, counts, made_up, text_folder, written

TEXTS, KEY, RUN = made_up()
EXPECTED = len(KEY & RUN), len(RUN - KEY), len(KEY - RUN)


@pytest.fixture
def pair(offkey, tmp_path):
    def make(key_format, run_format):
        key = written(offkey, tmp_path, "key", TEXTS, KEY, key_format)
        run = written(offkey, tmp_path, "run", TEXTS, RUN, run_format)
        # Two of a kind would go to their own campaign, which judges more than spans.
        return [
            key,
            run,
            "--text",
            text_folder(tmp_path, TEXTS),
            *(["--task", "spans"] if key_format == run_format else []),
        ]

    return make


def test_the_corpus_can_tell_a_wrong_count():
    assert len(set(EXPECTED)) == 3 and min(EXPECTED) > 5
    assert len(WRITABLE) == 13


@pytest.mark.parametrize(("key_format", "run_format"), list(product(WRITABLE, repeat=2)))
def test_the_counts_are_the_same_and_the_key_can_be_corrected(offkey, pair, tmp_path, key_format, run_format):
    key, *rest = pair(key_format, run_format)
    result = offkey("score", key, *rest, "--format", "json")
    (run,) = result.json["runs"]
    assert (result.status, counts(run["headline"])) == (0, EXPECTED), result.err
    assert (result.json["key"]["format"], run["account"]["format"]) == (key_format, run_format)

    judgments = offkey("judgments", key, *rest, "--differences", "--format", "json").json["judgments"]
    words = {"".join(TEXTS[name][start:end].split()) for name, start, end, _ in KEY | RUN}
    assert {"".join((each["run"] or each["key"])["text"].split()) for each in judgments} <= words

    review, corrected = tmp_path / "work.offkey", tmp_path / "out" / key.name
    assert offkey("review", "new", review, key, *rest).status == 0
    assert offkey("review", "set", review, "run-right", *(each["id"] for each in judgments)).status == 0
    result = offkey("review", "export", review, "key", "-o", corrected)
    assert result.status == 0, result.err
    again = offkey("score", corrected, *rest, "--format", "json").json
    assert (again["key"]["format"], counts(again["runs"][0]["headline"])) == (key_format, (len(RUN), 0, 0))


@pytest.mark.parametrize("key_format", [name for name in WRITABLE if name != "table"])
def test_a_tables_offsets_are_diagnosed_and_mended_against_any_key(offkey, pair, tmp_path, key_format):
    key, run, *rest = pair(key_format, "table")
    rows = [line.split("\t") for line in run.read_text("utf-8").splitlines()]
    shortened = [rows[0], *([name, start, str(int(end) - 1), *more] for name, start, end, *more in rows[1:])]
    run.write_text("".join("\t".join(row) + "\n" for row in shortened), "utf-8")
    result = offkey("check", run, "--key", key, *rest, "--fix", tmp_path / "fixed.tsv", "--format", "json")
    assert ["inclusive" in each["cause"] for each in result.json["offsets"]] == [True], result.err
    assert (
        counts(offkey("score", key, tmp_path / "fixed.tsv", *rest, "--format", "json").json["runs"][0]["headline"])
        == EXPECTED
    )


@pytest.fixture
def with_values(tmp_path):
    entities = [
        anafora.entity("a", "0,3", "Year", Value="1999"),
        anafora.entity("b", "4,7", "Month", Type="May", Sub="a"),
    ]
    key, _ = anafora.write_pair(tmp_path, entities, [])
    run = tmp_path / "run.tsv"
    run.write_text(
        "document\tstart\tend\ttag\tvalue\ttype\tremark\ndoc\t0\t3\tYear\t2000\t\tx\ndoc\t4\t7\tMonth\t\tMay\t\n"
    )
    return key, run


def test_columns_named_for_the_keys_properties_get_a_measure(offkey, with_values):
    (run,) = offkey("score", *with_values, "--format", "json").json["runs"]
    assert (counts(run["headline"]), run["official"], run["unjudged"]) == ((2, 0, 0), False, {"attributes": 2})
    assert run["account"]["unread"] == [{"what": "column 7 “remark”", "count": 1}]
    assert "compared as plain spans" in run["asides"][0] and "“properties”" in run["asides"][1]
    (run,) = offkey("score", *with_values, "--measure", "properties", "--format", "json").json["runs"]
    assert (counts(run["headline"]), run["unjudged"]) == ((1, 1, 1), {})


def test_a_verdict_on_a_property_changes_only_that(offkey, with_values, tmp_path):
    line, review = [*with_values, "--measure", "properties"], tmp_path / "work.offkey"
    (difference,) = offkey("judgments", *line, "--differences", "--format", "json").json["judgments"]
    assert difference["reason"] == "Value differs"
    offkey("review", "new", review, *line)
    offkey("review", "set", review, "run-right", difference["id"])
    assert offkey("review", "export", review, "key", "-o", tmp_path / "out").status == 0
    (before,), (after,) = (folder.rglob("*.xml") for folder in (with_values[0], tmp_path / "out"))
    assert after.read_bytes() == before.read_bytes().replace(b"1999", b"2000")


def test_timeml_with_a_header_is_placed_in_a_plain_text_and_its_links_are_no_spans(tmp_path):
    _, run = timeml.write_pair(tmp_path, timeml.document("x"), timeml.document("It [fell] in {May}.", "ei1 BEFORE t0"))
    key = as_records(
        tmp_path / "k/key.jsonl", {"doc": "It fell in May."}, [("doc", 3, 7, "EVENT"), ("doc", 11, 14, "TIMEX3")]
    )
    for sides in ((key, run), (run, key)):
        (scored,) = evaluate(*sides).runs
        assert (scored.headline.counts[:3], scored.standing) == ((2, 2, 2), "our reading")


def test_formats_with_nothing_in_common_are_refused():
    with pytest.raises(OffkeyError, match="nothing in common"):
        evaluate(SAMPLES / "kbp/assessments.tab", SAMPLES / "spans/tagger.tsv")
    with pytest.raises(OffkeyError, match="--task anafora does not read"):
        evaluate(SAMPLES / "anafora/gold", SAMPLES / "spans/tagger.tsv", task="anafora")


def test_a_format_can_be_named_and_a_review_remembers_it(offkey, tmp_path):
    both, review = tmp_path / "both", tmp_path / "work.offkey"
    as_records(both / "a.jsonl", {"d": "Ada met Bo"}, [("d", 0, 3, "PER")])
    (both / "b.tsv").write_text("document\tstart\tend\tlabel\nd\t0\t3\tPER\nd\t8\t10\tPER\n")
    assert "--key-format" in offkey("score", both, both).err
    line = [both, both, "--key-format", "records", "--run-format", "table"]
    assert counts(offkey("score", *line, "--format", "json").json["runs"][0]["headline"]) == (1, 1, 0)
    assert offkey("review", "new", review, *line).status == 0
    assert counts(offkey("review", "show", review, "--format", "json").json["runs"][0]["headline"]) == (1, 1, 0)


def test_conversion_lists_what_the_target_cannot_hold(offkey, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/d.txt").write_text("Ada Quill met Bo")
    lines = ["T1\tPER 0 9\tAda Quill", "T2\tNAME 0 3\tAda", "T3\tPAIR 0 3;14 16\tAda Bo", "R1\tKnows Arg1:T1 Arg2:T3"]
    (tmp_path / "in/d.ann").write_text("\n".join(lines))
    lost = {name: offkey("convert", tmp_path / "in", "--to", name, "-o", tmp_path / f"out-{name}") for name in WRITABLE}
    assert {
        name: [label for label in ("PER", "NAME", "PAIR") if f"{label} span" in each.err] for name, each in lost.items()
    } == {
        **{name: ["PAIR"] for name in ("table", "pubtator", "records", "muc", "inception", "gate")},
        **{name: [] for name in ("anafora", "brat", "timeml", "bioc", "mae", "knowtator")},
        "conll": ["NAME", "PAIR"],
    }
    refused = lost.pop("timeml")
    assert (refused.status, "only EVENT and TIMEX3" in refused.err, (tmp_path / "out-timeml").exists()) == (
        2,
        True,
        False,
    )
    holding = {name for name, each in lost.items() if " relation (1)" not in each.err}
    assert holding == {"anafora", "brat", "bioc", "mae", "knowtator"}
    assert "text (1)" in lost["table"].err and "text" not in lost["brat"].err.partition("over:")[2]


def test_anafora_as_a_table_keeps_its_properties_and_says_that_links_are_lost(offkey, tmp_path):
    gold, table = SAMPLES / "anafora/gold", tmp_path / "gold.tsv"
    said = offkey("convert", gold, "--to", "table", "-o", table).err
    assert "link “Sub-Interval”" in said and " span (1)" in said and "only spans in one piece" in said
    assert evaluate(gold, table, measure="properties").headline.counts[:3] == (46, 45, 45)
    assert offkey("convert", gold, "--to", "anafora", "-o", tmp_path / "copy").status == 0
    assert evaluate(gold, tmp_path / "copy").headline.f1 == 1


def test_a_conversion_never_replaces_its_input(offkey, tmp_path):
    original = as_records(tmp_path / "key.jsonl", TEXTS, KEY)
    assert offkey("convert", original, "--to", "table", "-o", original).status == 2
    assert json.loads(original.read_text("utf-8").splitlines()[0])["id"] == "news-1"


def test_a_document_name_cannot_lead_out_of_a_conversion(offkey, tmp_path):
    original = as_records(tmp_path / "key.jsonl", {"../../x": "Ada"}, [("../../x", 0, 3, "PER")])
    assert offkey("convert", original, "--to", "brat", "-o", tmp_path / "deep/er/out").status == 2
    assert list(tmp_path.rglob("x.*")) == []
