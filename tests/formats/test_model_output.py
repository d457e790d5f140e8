"""Tags and spans as models write them."""

import json

import pytest

from offkey import OffkeyError, evaluate

TOKENS = ["Mira", "saw", "New", "York"]


def lines(path, *records):
    path.write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    return path


def counts(*inputs):
    found = evaluate(*inputs).headline.counts
    return found.tp, found.fp, found.fn


def test_a_record_may_hold_the_key_s_tags_and_the_run_s(tmp_path):
    record = {"tokens": TOKENS, "predictions": ["B-PER", "O", "O", "O"], "ner_tags": ["B-PER", "O", "B-LOC", "I-LOC"]}
    both = lines(tmp_path / "both.jsonl", record)
    assert counts(both) == counts(both, both) == (1, 0, 1)


@pytest.mark.parametrize(("tags", "said"), [([1, 0, 5, 6], "numbers"), (["B-PER", "O"], "4 tokens and 2 tags")])
def test_tags_that_cannot_be_placed_are_refused(tmp_path, tags, said):
    path = lines(tmp_path / "run.jsonl", {"tokens": TOKENS, "ner_tags": tags})
    with pytest.raises(OffkeyError, match=said):
        evaluate(path, path)


def test_a_pipeline_s_pieces_join_only_where_they_follow_each_other(tmp_path):
    text, pieces = "Mira saw New York", [(1, "I-LOC", 0, 4), (3, "I-LOC", 9, 12), (4, "I-LOC", 13, 17)]
    entities = [dict(zip(("index", "entity", "start", "end"), each, strict=True)) for each in pieces]
    key = lines(tmp_path / "key.jsonl", {"text": text, "label": [[0, 4, "PER"], [9, 17, "LOC"]]})
    assert counts(key, lines(tmp_path / "run.jsonl", {"text": text, "entities": entities})) == (1, 1, 1)


def test_a_column_of_nested_entities_is_no_run(tmp_path):
    path = tmp_path / "key.tsv"
    path.write_text("Oslo\tB-ORG\tB-LOC\nBank\tI-ORG\tO\nsaw\tO\tO\nLima\tB-LOC\tO\n\n" * 3)
    assert counts(path, path) == (6, 0, 0)
    with pytest.raises(OffkeyError, match="only one side"):
        evaluate(path)
