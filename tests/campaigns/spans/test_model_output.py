"""Tags and spans as models write them, in files and in memory."""

import json
import struct
import sys
import zlib
from types import MappingProxyType, SimpleNamespace

import msgpack
import numpy as np
import pandas
import pyarrow
import pytest
from pyarrow import parquet
from seqeval.metrics import classification_report

from offkey import OffkeyError, evaluate
from offkey.formats.docbin.hashes import strings_by_number
from tests.support.spans import counts, messages, save

NAMES = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]
TOKENS = [["Zoë", "saw", "New", "York", "."], ["Hi", "Bo"]]
TEXTS = ["Zoë saw New York.", "Hi Bo"]
KEY = [["B-PER", "O", "B-LOC", "I-LOC", "O"], ["O", "B-PER"]]
RUN = [["B-PER", "O", "O", "B-LOC", "O"], ["O", "B-PER"]]
SPANS = [[(0, 3, "PER"), (12, 16, "LOC")], [(3, 5, "PER")]]
RESULT = (2, 1, 1)


def ids(side):
    return [list(map(NAMES.index, tags)) for tags in side]


def lines(records):
    return "".join(f"{json.dumps(each)}\n" for each in records)


def records(side, member="ner_tags"):
    return [{"tokens": tokens, member: tags} for tokens, tags in zip(TOKENS, side, strict=True)]


def uner(side):
    blocks = (
        f"# sent_id = s{number}\n# text = {text}\n"
        + "".join(f"{at}\t{word}\t{tag}\t-\t-\n" for at, (word, tag) in enumerate(zip(tokens, tags, strict=True), 1))
        for number, (text, tokens, tags) in enumerate(zip(TEXTS, TOKENS, side, strict=True))
    )
    return "\n".join(blocks)


def docbin(groups=()):
    """RUN, with “York.” cut otherwise than in the key."""
    words = ["Zoë", "saw", "Ne", "w", "York", ".", "Hi", "Bo"]
    number = {text: each for each, text in strings_by_number([*words, "PER"]).items()}
    labels = ["PER", "", "", "", "LOC", "", "", "PER"]
    rows = [
        [number[word], 3 if label and not groups else 2, number[label]]
        for word, label in zip(words, labels, strict=True)
    ]

    def group(name, spans):
        return msgpack.packb(
            {
                "name": name,
                "spans": [
                    struct.pack(">QQQllll", 0, 0, number[labels[start + at]], at, at + 1, 0, 0) for start, at in spans
                ],
            }
        )

    packed = {
        "attrs": [65, 77, 78],
        "tokens": np.array(rows, "<u8").tobytes(),
        "spaces": bytes([1, 1, 0, 1, 0, 0, 1, 0]),
        "lengths": np.array([6, 2], "<i4").tobytes(),
        "strings": [*words, "PER"],
        "span_groups": [msgpack.packb([group(name, own) for name in groups]) for own in ([(0, 0), (0, 4)], [(6, 1)])],
    }
    return zlib.compress(msgpack.packb(packed))


FORMS = {
    "predictions.txt": "\n".join(map(" ".join, RUN)),
    "shuffled.jsonl": lines(records(RUN)[::-1]),
    "bare.jsonl": lines(records([[tag[2:] or tag for tag in tags] for tags in RUN], "tags")),
    "unbroken.conll": "".join(
        f"{word} {tag}\n" for pair in zip(TOKENS, RUN, strict=True) for word, tag in zip(*pair, strict=True)
    ),
    "pipeline.jsonl": lines([{"entity_group": label, "start": a, "end": b} for a, b, label in own] for own in SPANS),
    "respaced.jsonl": lines(
        {"text": f"  {text}", "spans": [[a + 2, b + 2, label] for a, b, label in own]}
        for text, own in zip(TEXTS, SPANS, strict=True)
    ),
    "inline.txt": "<PER>Zoë</PER> saw New <LOC>York</LOC> .\nHi [Bo](PER)\n",
    "strings.jsonl": lines([{"entities": [["Zoë", "PER"], ["York", "LOC"]]}, {"entities": {"PER": ["Bo"]}}]),
    "entities.spacy": docbin(),
    "group.spacy": docbin(["other", "sc"]),
}


@pytest.fixture
def key(tmp_path):
    return save(tmp_path / "key.iob2", uner(KEY))


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_run_scores_alike(key, tmp_path, name):
    (run := tmp_path / name).write_bytes(FORMS[name] if isinstance(FORMS[name], bytes) else FORMS[name].encode())
    evaluation = evaluate(key, run)
    assert (counts(evaluation.headline), evaluation.runs[0].incomplete) == (RESULT, False)


def test_spacy_s_hash():
    assert strings_by_number(["PER"])[4317129024397789502] == "PER"


@pytest.mark.parametrize(
    ("content", "message"), [(docbin(["a", "b"]), "span groups a and b"), (docbin()[:-30], "damaged")]
)
def test_a_docbin_that_cannot_be_read(key, tmp_path, content, message):
    (tmp_path / "run.spacy").write_bytes(content)
    with pytest.raises(OffkeyError, match=message):
        evaluate(key, tmp_path / "run.spacy")


def test_parquet_has_its_own_names_and_lends_them_to_nobody(tmp_path, monkeypatch):
    features = {"info": {"features": {"ner_tags": {"feature": {"names": NAMES}}}}}
    table = pyarrow.Table.from_pylist(records(ids(KEY)), metadata={"huggingface": json.dumps(features)})
    parquet.write_table(table, key := tmp_path / "key.parquet")
    run = save(tmp_path / "run.jsonl", lines(records([[4 - each for each in own] for own in ids(RUN)])))
    with pytest.raises(OffkeyError, match="Give --labels FILE"):
        evaluate(key, run)
    config = save(tmp_path / "config.json", json.dumps({"id2label": dict(enumerate(NAMES[::-1]))}))
    assert counts(evaluate(key, run, labels=config).headline) == RESULT
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(OffkeyError, match="pip install pyarrow"):
        evaluate(key, run, labels=config)


def test_positions_that_the_key_masks_are_dropped_on_both_sides(tmp_path):
    record = {
        "tokens": ["[CLS]", "Zo", "##ë", "ran", "[SEP]"],
        "labels": [-100, 1, -100, 0, -100],
        "predictions": [3, 1, 3, 0, 1],
    }
    run = evaluate(save(tmp_path / "both.jsonl", lines([record])), labels=NAMES).runs[0]
    assert (counts(run.headline), run.text("text")) == ((1, 0, 0), "Zoë ran")


class Dataset:
    features = MappingProxyType({"ner_tags": SimpleNamespace(feature=SimpleNamespace(names=NAMES))})

    def __iter__(self):
        return iter(records(ids(KEY)))


def docs(side):
    return [
        SimpleNamespace(
            text=text, ents=[SimpleNamespace(start_char=a, end_char=b, label_=label) for a, b, label in own]
        )
        for text, own in zip(TEXTS, side, strict=True)
    ]


@pytest.mark.parametrize(
    ("key", "run", "options"),
    [
        (
            np.array([ids(KEY)[0], [0, 1, -100, -100, -100]]),
            np.array([ids(RUN)[0], [0, 1, 3, 3, 1]]),
            {"labels": NAMES},
        ),
        (ids(KEY), list(map(np.array, ids(RUN))), {"labels": dict(enumerate(NAMES))}),
        (Dataset(), RUN, {}),
        (pandas.DataFrame(records(KEY)), (each for each in RUN), {}),
        (pandas.DataFrame(records(KEY)), docs(SPANS), {}),
        (docs([[(0, 3, "PER"), (8, 16, "LOC")], SPANS[1]]), ["Zoë (PER)\nYork (LOC)", '[["Bo", "PER"]]'], {}),
    ],
)
def test_objects_in_memory(key, run, options):
    assert counts(evaluate(key, run, **options).headline) == RESULT


@pytest.mark.parametrize(
    ("run", "options", "message"),
    [
        (np.ones((2, 5, 5)), {"labels": NAMES}, "argmax"),
        (ids(RUN), {"labels": ["LABEL_0", "LABEL_1"]}, "none of them is O"),
        (RUN[:1], {}, "nothing says which are which"),
        (SPANS, {}, "a text that neither file holds"),
        (['[["Zoë", "PER"]]'], {}, "1 record and the key 2"),
        ([{"tokens": TOKENS[0], "pred_a": RUN[0], "pred_b": RUN[0]}], {}, "pred_a and pred_b. Choose with --layer"),
        ([{"response": "[]", "spans": SPANS[0]}], {}, "“response” and “spans”. Choose with --layer"),
    ],
)
def test_what_is_ambiguous_is_refused(run, options, message):
    with pytest.raises(OffkeyError, match=message):
        evaluate(records(KEY), run, **options)


def test_a_sentence_that_is_cut_short_makes_the_total_incomplete(key):
    evaluation = evaluate(key, records([RUN[0][:3], RUN[1]]))
    assert ("Did the model cut it short?" in messages(evaluation), evaluation.runs[0].incomplete) == (True, True)


@pytest.mark.parametrize(
    ("measure", "expected"), [("partial", (2.5, 0.5, 0.5)), ("tokens", (3, 0, 1)), ("strings", RESULT)]
)
def test_the_lenient_measures(key, measure, expected):
    assert counts(evaluate(key, RUN, measure=measure).headline) == expected


def test_the_weighted_mean_is_seqeval_s():
    row = evaluate(KEY, RUN, measure="exact-weighted").headline
    theirs = classification_report(KEY, RUN, output_dict=True)["weighted avg"]
    assert (row.precision, row.recall, row.f1) == pytest.approx(
        (theirs["precision"], theirs["recall"], theirs["f1-score"])
    )


def test_pieces_of_words_are_scored_as_written_with_a_note(key):
    run = [[{"entity_group": "PER", "word": "##ë", "start": 2, "end": 3}], []]
    evaluation = evaluate(key, run)
    assert (counts(evaluation.headline), "aggregation_strategy" in messages(evaluation)) == ((0, 1, 3), True)


def test_breakdowns_by_training_and_by_confidence(offkey, key, tmp_path):
    train = save(tmp_path / "train.conll", "Zoë B-PER\nsaw O\nNew B-PER\nYork I-PER\n")
    scored = lines(
        [{"label": label, "start": a, "end": b, "score": 0.6 if label == "LOC" else 1} for a, b, label in own]
        for own in SPANS
    )
    by = ["--by", f"seen:{train}", "--by", "confidence"]
    tables = offkey("breakdown", key, save(tmp_path / "run.jsonl", scored), *by, "--format", "tsv").out.split("\n\n")
    cells = [{row[0]: row[2:5] for row in (line.split("\t") for line in table.splitlines()[1:])} for table in tables]
    assert cells == [
        {"seen": ["1", "0", "0"], "seen with another label": ["0", "0", "1"], "unseen": ["1", "1", "0"]},
        {"0.99 or more": ["2", "0", "0"], "0.5 to 0.7": ["0", "1", "0"], "(missed)": ["0", "0", "1"]},
    ]
