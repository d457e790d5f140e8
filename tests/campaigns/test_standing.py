"""A score is called official only where the official scorer would have given one."""

import pytest

from offkey import evaluate
from tests.support import anafora, timeml
from tests.support.scate import entities, operator, period


def test_a_run_that_lacks_a_document_is_scored_in_our_reading(tmp_path):
    for name in ("a", "b"):
        key, run = timeml.write_pair(tmp_path, timeml.document("{May}"), timeml.document("{May}"), name)
    (run / "b.tml").unlink()
    whole = evaluate(key, run).runs[0]
    assert (whole.standing, whole.but(measure="timex-type").standing) == ("our reading", "our reading")
    assert evaluate(key, run, documents="run").runs[0].standing == "official"


@pytest.mark.parametrize(("days", "standing"), [("2", "official"), ("2.5", "our reading")])
def test_so_is_one_on_which_the_official_scorer_fails(tmp_path, days, standing):
    key, run = anafora.write_pair(tmp_path, [], entities(operator("Last", period(days, "Days"))))
    (key / "doc/doc.dct").write_text("1998-02-13")
    assert evaluate(key, run, task="intervals").runs[0].standing == standing


def test_and_so_is_an_incomplete_one(tmp_path):
    key, run = anafora.write_pair(tmp_path, [anafora.entity("a", "0,3", "Month")], ["<entity>"])
    assert evaluate(key, run).runs[0].standing == "our reading"


CONLL = "Ada B-PER\nin O\nOslo B-LOC\n"
PUBTATOR = "1|t|Ada in Oslo\n1\t0\t3\tAda\tPER\tQ1\n1\t7\t11\tOslo\tLOC\tQ2\n"
TABLE = "document\tstart\tend\tlabel\ttext\nd\t0\t3\tPER\tAda\n"


@pytest.mark.parametrize(
    ("name", "key", "run", "options", "scorer"),
    [
        ("a.conll", CONLL, CONLL, {}, "conlleval"),
        ("a.conll", CONLL, CONLL, {"profile": "wnut"}, "wnuteval"),
        ("a.conll", CONLL, CONLL, {"match": "overlap"}, ""),
        ("a.conll", CONLL, CONLL, {"label_map": "PER=LOC"}, ""),
        ("a.conll", CONLL, CONLL.replace("B-", "S-"), {}, ""),
        ("a.conll", CONLL, CONLL.replace("B-P", "I-P"), {"strict_tags": True}, ""),
        ("a.txt", PUBTATOR, PUBTATOR, {"label": "PER"}, "BioCreative V CDR"),
        ("a.txt", PUBTATOR, PUBTATOR, {}, ""),
        ("a.tsv", TABLE, TABLE, {}, "SympTEMIST"),
        ("a.tsv", TABLE, TABLE.replace("Ada", "ADA"), {}, ""),
        ("a.tsv", TABLE, TABLE + "e\t0\t3\tPER\tAda\n", {}, ""),
        ("a.tsv", TABLE, TABLE.replace("\t3\t", "\t2\t"), {"offsets": "inclusive"}, ""),
        ("a.jsonl", *['{"text": "Ada", "spans": [{"start": 0, "end": 3, "label": "PER"}]}'] * 2, {}, ""),
        ("a.ann", *["T1\tPER 0 3;7 11\tAda Oslo"] * 2, {}, ""),
    ],
)
def test_spans_are_official_only_as_some_scorer_would_read_them(tmp_path, name, key, run, options, scorer):
    for side, content in (("key", key), ("run", run)):
        (tmp_path / side).mkdir()
        (tmp_path / side / name).write_text(content)
    assert evaluate(tmp_path / "key" / name, tmp_path / "run" / name, **options).runs[0].scorer == scorer
