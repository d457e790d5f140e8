"""Replies, damaged in the ways that models damage them. No item may be dropped or put on other words unannounced."""

import json
import random
import re
from collections import Counter

import pytest

from offkey import OffkeyError, evaluate
from offkey.model.grounding import Finding, findings_of, own_string
from offkey.offsets.finding import folded
from offkey_resources import SAMPLES
from tests.support.spans import counts

NAMES = ["Zoë", "New York", "O’Dell", "Guinea–Bissau", "São Tomé", "北京", "AT&T", "York", "CO2", "Gießen"]
FILLERS = ["met", "the", "in", "and", ",", "left", "for", "later", "."]
DAMAGES = [
    str.upper,
    str.lower,
    lambda words: words.replace(" ", "  "),
    lambda words: words.replace("’", "'").replace("–", " - "),
    lambda words: "Atlantis",
    *[str] * 5,
]


def made_up(rng):
    words = [rng.choice(NAMES) if rng.random() < 0.35 else rng.choice(FILLERS) for _ in range(rng.randint(4, 30))]
    return ["Ida", *words], " ".join(["Ida", *words])


def grounded(text, reply):
    return evaluate([{"text": text, "spans": [[0, 3, "X"]]}], [{"response": reply}]).runs[0]


def assert_accounted_for(run, text, strings):
    found = list(run.side.annotations())
    assert Counter(own_string(each, text) for each in found) == Counter(strings)
    for each in found:
        findings = findings_of(each)
        if each.spans:
            selected = text[slice(*each.spans[0][:2])]
            assert folded(selected) == folded(own_string(each, text)) or Finding.APPROXIMATE in findings
            assert selected == own_string(each, text) or findings
        else:
            assert findings == [Finding.NOT_IN_TEXT]
    assert run.headline.counts.run == len({each.spans or each for each in found})


@pytest.mark.parametrize("seed", range(60))
def test_a_damaged_list(seed):
    rng = random.Random(seed)
    words, text = made_up(rng)
    strings = [rng.choice(DAMAGES)(each) for each in words if each not in FILLERS for _ in range(rng.choice([1, 1, 2]))]
    items = [json.dumps({"text": each, "label": "X"}, ensure_ascii=False) for each in strings]
    whole = f"Here you are:\n```json\n[{', '.join(items)}]\n```"
    reply = whole[: rng.choice([len(whole), rng.randrange(30, len(whole) - 6)])]
    run = grounded(text, reply)
    assert_accounted_for(run, text, strings[: reply.count("}")])
    assert (run.side.replies["d1"].fault is Finding.TRUNCATED) == (reply != whole)
    for each in run.side.annotations():
        assert bool(each.spans) == (own_string(each, text) != "Atlantis")


@pytest.mark.parametrize("seed", range(60))
def test_a_damaged_copy(seed):
    rng = random.Random(seed)
    words, text = made_up(rng)
    copy = " ".join(
        rng.choice([each, each, each, "", "then"]) if each in FILLERS else f"<X>{rng.choice(DAMAGES)(each)}</X>"
        for each in words
    )
    reply = copy[: rng.choice([len(copy), rng.randint(copy.index("</X>") + 4, len(copy))])]
    assert_accounted_for(grounded(text, reply), text, re.findall("<X>([^<]*)</X>", reply))


def test_a_long_rewritten_copy_is_placed_as_a_short_one_is():
    rng = random.Random(0)
    words = [f"w{rng.randrange(3_000)}" for _ in range(6_000)]
    copy = " ".join(
        f"<X>{each}</X>" if at % 10 == 0 else "other" if at % 10 == 5 else each for at, each in enumerate(words)
    )
    text = " ".join(words)
    starts = [match.start() for match in re.finditer("w", text)]
    assert [each.spans[0].start for each in grounded(text, copy).side.annotations()] == starts[::10]


@pytest.mark.parametrize(
    ("reply", "items"),
    [
        ('{"PER": ["Ida", "Bo"], "LOC": ["Os', [("Ida", "PER"), ("Bo", "PER")]),
        ('{"text": "Ida met Bo", "entities": [{"entity": "Bo", "type": "PER"}]}', [("Bo", "PER")]),
        ("As in [1]:\n1. **Ida** (PER)\n* Bo (Given name)\nmet (no entities)", [("Ida", "PER"), ("Bo", "Given name")]),
        ("[Ida [met](V)](S) [sic] <b>Bo</b>", [("Ida met", "S"), ("met", "V")]),
        ("[" * 5_000, []),
    ],
)
def test_what_a_reply_names(reply, items):
    found = grounded("Ida met Bo", reply).side.annotations()
    assert [(each.text, each.label) for each in found] == items


def test_the_key_has_no_say_in_where_a_string_goes():
    for start in (0, 8):
        key = [{"text": "Ida met Ida", "spans": [[start, start + 3, "X"]]}]
        assert counts(evaluate(key, ["Ida (X)"]).headline) == ((1, 0, 0) if start == 0 else (0, 1, 1))
        assert counts(evaluate(key, ["Ida (X)"], occurrences="all").headline) == (1, 1, 0)
        assert counts(evaluate(key, ["Ida (X)"], occurrences="all", measure="strings").headline) == (1, 0, 0)


def test_strings_need_a_text():
    with pytest.raises(OffkeyError, match="no text to find them in"):
        evaluate({"a": [(0, 3, "X")]}, [{"id": "a", "response": "Ida (X)"}])


def test_convert_writes_grounded_spans(offkey, tmp_path):
    gold, replies = SAMPLES / "llm/gold.jsonl", SAMPLES / "llm/lists.jsonl"
    result = offkey("convert", replies, "--text", gold, "--to", "table", "-o", tmp_path / "run.tsv")
    assert "string that is not in the text (2)" in result.err
    tp, fp, fn = counts(evaluate(gold, replies).headline)
    assert counts(evaluate(gold, tmp_path / "run.tsv").headline) == (tp, fp - 2, fn)
    assert "Give --text" in offkey("convert", replies, "--to", "table", "-o", tmp_path / "none.tsv").err


def test_the_window_shows_the_reply_and_filters_by_each_finding(ui):
    ui.open_sample("llm")
    view = ui.find("The model's reply")
    for finding, documents in {
        Finding.MOVED: {"offsets"},
        Finding.NOT_IN_TEXT: {"invented"},
        Finding.TRUNCATED: {"cut-off"},
    }.items():
        view.list_only(finding)
        ui.settle()
        assert {each.unit for each in ui.state.passing} == documents
    assert all(words in view.toPlainText() for words in ("This reply is cut off", '"Fernhill Co-op"', "2 moved"))


@pytest.mark.parametrize(
    ("reply", "malformed"),
    [
        ('[{"text": "Ida", "label": "X"}, {"text": Bo, "label": "X"}, {"text": "Cy", "label": "X"}]', 1),
        ('[["Ida", "X"], ["Bo" "X", 8, 10], ["Cy", "X"]]', 1),
        ('[{"text": "Ida", "label": "X"}, {"text": "Cy", "label": "X"},] That is all.', 0),
    ],
)
def test_a_malformed_item_among_sound_ones_is_counted(reply, malformed):
    run = grounded("Ida met Bo and Cy", reply)
    assert (run.headline.counts.run, run.side.account.unread.get("malformed item of a reply", 0)) == (2, malformed)
