"""Faults that differ from document to document, follow no rule, or come from another copy of the text."""

import random
import re

import pytest

from offkey import evaluate
from offkey.offsets.carrying import Carrier
from offkey.offsets.checking import check_offsets
from offkey.offsets.finding import Finder
from offkey.offsets.mending import Asked
from tests.support.damage import DAMAGE, UNTIDY, corpus, in_documents, token_numbers, write_table, write_texts

WAYS = {name: DAMAGE[name][0] for name in ("UTF-8 bytes", "inclusive ends", "CRLF counted as two")} | UNTIDY


@pytest.fixture
def fix(offkey, tmp_path):
    """Gives the run's record, and whether the corrected copy is the sound file byte for byte."""

    def run(texts, rows, damage, *more, with_words=True):
        folder = write_texts(tmp_path / "texts", texts)
        sound = write_table(tmp_path / "sound.tsv", texts, rows, None, with_words)
        table, out = write_table(tmp_path / "run.tsv", texts, rows, damage, with_words), tmp_path / "out.tsv"
        found = offkey("check", table, "--text", folder, "--fix", out, "--format", "json", *more).json["offsets"]
        return found[0], out.read_bytes() == sound.read_bytes()

    return run


def places(text, *words):
    return [(at := text.index(each), at + len(each)) for each in words]


def moved(text, rows, key=None, **asked):
    run = evaluate(key, [("d", *row) for row in rows], text={"d": text}).runs[0]
    diagnoses = check_offsets(run, asked=Asked(**asked)).diagnoses
    moves = diagnoses[-1].repair.moves if diagnoses else {}
    return {old.spans[0][:2]: move.place for (old, _), move in moves.items()}, diagnoses


@pytest.mark.parametrize("names", [["doc1"], ["doc0", "doc4"], [f"doc{n}" for n in range(6)]], ids=len)
@pytest.mark.parametrize("cause", WAYS)
def test_each_fault_is_named_and_mended_in_the_documents_that_have_it(fix, cause, names):
    made = corpus(1, documents=6, line_end="\n\n" if "paragraph" in cause else "\n")
    found, is_sound = fix(made.texts, made.key, in_documents(WAYS[cause], names))
    assert [each["document"] for each in found["documents"]] == names
    assert is_sound or cause == "anchored on its words"
    # In this corpus a sentence is also a line, or a paragraph.
    assert found["cause"] == cause or (found["cause"][:12], cause[:12]) == ("counted from",) * 2
    assert (f"In {len(names)} of 6 documents" in found["message"]) is (len(names) < 6)


@pytest.mark.parametrize("cause", ["UTF-8 bytes", "CRLF counted as two", "length for end", "shift from part-way"])
def test_word_edges_are_enough_for_one_document(fix, cause):
    made = corpus(2, documents=6)
    found, is_sound = fix(made.texts, made.key, in_documents(WAYS[cause], ["doc2"]), with_words=False)
    assert (found["cause"], is_sound) == (cause, True)


def test_documents_may_have_different_faults_and_then_none_can_be_declared(offkey, fix, tmp_path):
    made = corpus(3, documents=6)
    ways = {"doc0": "UTF-8 bytes", "doc1": "UTF-8 bytes", "doc3": "length for end"}
    found, is_sound = fix(made.texts, made.key, lambda n, *rest: WAYS[ways[n]](n, *rest) if n in ways else rest[1:])
    assert ({each["document"]: each["cause"] for each in found["documents"]}, is_sound) == (ways, True)
    assert "--offsets" not in offkey("score", tmp_path / "sound.tsv", tmp_path / "run.tsv").err


def test_it_says_where_a_shift_begins(fix):
    made = corpus(4, documents=1)
    first = min(start for _, start, _, _ in made.key if start > len(made.texts["doc0"]) // 4)
    found, _ = fix(made.texts, made.key, UNTIDY["shift from part-way"])
    assert f"1 place too early from offset {first}" in found["message"]


def test_tokens_parted_by_blank_space_leave_their_punctuation_out(fix):
    made = corpus(5, documents=2)
    assert fix(made.texts, made.key, token_numbers(r"\S+", overshoot=-1))[1]


def test_every_move_is_listed_with_its_reason(offkey, fix, tmp_path):
    made = corpus(6, documents=1, spans=8)
    found, _ = fix(made.texts, made.key, WAYS["length for end"])
    expected = [([start, end - start], [start, end], "length for end") for _, start, end, _ in made.key]
    assert [(each["from"], each["to"], each["why"]) for each in found["moves"]] == expected
    printed = offkey("check", tmp_path / "run.tsv", "--fix", tmp_path / "again.tsv").out
    assert len(re.findall(r"\d+–\d+ +\d+–\d+ +length for end", printed)) == 8


TEXT = "Ana saw fever and pain and fever near Lima, then Bruno left Porto for Braga with nausea."


def off_by(amounts, *words):
    return [(s + n, e + n, "A", w) for n, w, (s, e) in zip(amounts, words, places(TEXT, *words), strict=True)]


@pytest.mark.parametrize("hit", [(8, 13), (27, 32)])
def test_a_span_with_two_equal_places_is_left_alone_whatever_the_key_has(hit):
    text = TEXT.replace("pain and", "pain, and")
    rows = [
        (s + n, e + n, "A", text[s:e])
        for n, (s, e) in zip((3, -2, 5, -4), places(text, "Lima", "Bruno", "Porto", "nausea"), strict=True)
    ]
    moves, (diagnosis,) = moved(
        text, [(18, 23, "A", "fever"), *rows], key=[("d", hit[0] + (hit[0] > 8), hit[1] + (hit[0] > 8), "A")]
    )
    assert sorted(moves.values()) == places(text, "Lima", "Bruno", "Porto", "nausea")
    assert [(each.code, "two places" in each.message) for each in diagnosis.left_alone()] == [("left-alone", True)]


def test_order_decides_between_places_that_distance_does_not():
    rows = off_by((2, -3, 4, -2), "Ana saw", "pain", "Lima", "Bruno")
    assert moved(TEXT, [*rows[:2], (15, 20, "A", "fever"), *rows[2:]])[0][15, 20] == (27, 32)


def test_an_invented_second_mention_does_not_vanish_into_the_first():
    rows = off_by((2, -3, 4, 0), "pain", "Lima", "Bruno", "Porto")
    moves, _ = moved(TEXT, [*rows, (75, 80, "A", "Porto")])
    assert len(moves) == 3 and (75, 80) not in moves


def test_a_stray_span_is_placed_only_on_request():
    made = corpus(7, documents=1, spans=60)
    text = made.texts["doc0"] + " Zanzibar"
    rows = [
        *((s, e, label, text[s:e]) for _, s, e, label in made.key),
        (len(text) - 12, len(text) - 3, "A", "Zanzibar"),
    ]
    assert moved(text, rows)[1] == []
    assert list(moved(text, rows, takes_strays=True)[0].values()) == places(text, "Zanzibar")


def test_a_tidied_text_column_moves_nothing():
    text = "Fevers and coughs, rashes and pains. Later a fever, a cough, a rash and a pain."
    words = {"Fevers": "fever", "coughs": "cough", "rashes": "rash", "pains": "pain"}
    rows = [(*place, "A", stem) for place, stem in zip(places(text, *words), words.values(), strict=True)]
    assert moved(text, rows, takes_strays=True)[0] == {}


def test_the_finder_prefers_exact_whole_words_then_folded_ones_then_parts():
    text = "Café in a café. The CAFE\u0301S sell “tea–time” decaf. 東京に行く"
    found = {
        words: [text[s:e] for s, e in Finder(text).near(words, 0, 5)]
        for words in ("café", "cafés", '"Tea - time"', "ecaf", "京に", "cofe")
    }
    assert list(found.values()) == [["café"], ["CAFE\u0301S"], ["“tea–time”"], ["ecaf"], ["京に"], []]


NOTE = "Mr John Smith (54) doesn't have a fever.\nHe met Ana in Lima, and took aspirin daily."
COPIES = {
    "de-identified": (
        "Mr [NAME] ([AGE]) doesn't have a fever.\nHe met [NAME] in Lima, and took aspirin daily.",
        {"[NAME]": "John Smith", "fever": "fever", "Lima": "Lima"},
    ),
    "tokenized": (
        "Mr John Smith ( 54 ) does n't have a fever . He met Ana in Lima , and took aspirin daily .",
        {"n't": "n't", "( 54 )": "(54)", "Lima ,": "Lima,"},
    ),
    "re-wrapped": (
        "Mr John\r\n  Smith (54) doesn't have\r\n  a fever. He met Ana in Lima, and took\r\n  aspirin daily.",
        {"John\r\n  Smith": "John Smith", "aspirin": "aspirin"},
    ),
    "scanned": (
        "Page 1\nMr Jolm Srnith (54) doesn't have a fcver.\nHe met Ana in Lirna, and took asp1rin daily.",
        {"Srnith": "Smith", "fcver": "fever", "Lirna": "Lima", "asp1rin daily": "aspirin daily", "Page": None},
    ),
}


@pytest.mark.parametrize("kind", COPIES)
def test_spans_are_carried_over_from_another_copy(kind):
    copy, meant = COPIES[kind]
    carried = map(Carrier(NOTE, copy).carried, places(copy, *meant))
    assert [each and NOTE[slice(*each)] for each in carried] == list(meant.values())


@pytest.mark.parametrize("repeats", [1, 30])
def test_a_long_copy_with_many_changes(repeats):
    rng = random.Random(repeats)
    text = corpus(8, documents=1, spans=600 // repeats).texts["doc0"] * repeats
    copy, pairs = "", []
    for word in re.finditer(r"\S+", text):
        if rng.random() < 0.04:
            copy += "[**X**] "
        else:
            pairs.append(((len(copy), len(copy) + len(word[0])), word.span()))
            copy += word[0] + " "
    carrier = Carrier(text, copy)
    assert sum(carrier.carried(theirs) == ours for theirs, ours in pairs) >= 0.99 * len(pairs)


def test_run_text_corrects_the_offsets_and_the_words_and_shows_the_difference(offkey, tmp_path):
    copy = COPIES["de-identified"][0]
    key = write_table(tmp_path / "key.tsv", {"d": NOTE}, [("d", *p, "A") for p in places(NOTE, "John Smith", "Lima")])
    run = write_table(tmp_path / "run.tsv", {"d": copy}, [("d", *p, "A") for p in places(copy, "[NAME]", "Lima")])
    texts = "--text", write_texts(tmp_path / "ours", {"d": NOTE}), "--run-text"
    result = offkey("check", run, *texts, write_texts(tmp_path / "theirs", {"d": copy}), "--fix", tmp_path / "out.tsv")
    assert (tmp_path / "out.tsv").read_bytes() == key.read_bytes()
    assert "it has “[NAME]” for “John Smith”" in result.out
    two = write_table(tmp_path / "two.tsv", {"d": copy}, [("d", 0, 2, "A")])
    refusal = offkey("check", two, *texts, write_texts(tmp_path / "other", {"x": copy, "y": copy}))
    assert (refusal.status, "no text for any" in refusal.err) == (2, True)


def test_snapping_is_asked_for_and_reported_apart(offkey, tmp_path):
    texts = {"d": "She took aspirin in Lima. 東京に行く"}
    key = write_table(tmp_path / "key.tsv", texts, [("d", 9, 16, "A"), ("d", 20, 24, "A"), ("d", 26, 28, "A")])
    run = write_table(tmp_path / "run.tsv", texts, [("d", 10, 14, "A"), ("d", 20, 24, "A"), ("d", 26, 28, "A")])
    check = "check", run, "--key", key, "--text", write_texts(tmp_path / "t", texts), "--format", "json"
    assert offkey(*check, "--fix", tmp_path / "out.tsv").json["offsets"] == []
    (found,) = offkey(*check, "--snap", "--fix", tmp_path / "out.tsv").json["offsets"]
    assert (found["cause"], found["f1_after"], len(found["moves"])) == ("widened to whole words", 1, 1)
    assert (tmp_path / "out.tsv").read_bytes() == key.read_bytes()


def test_a_document_from_another_text_is_named(offkey, tmp_path):
    made = corpus(9, documents=8)
    run = write_table(tmp_path / "run.tsv", made.texts, made.key)
    texts = write_texts(tmp_path / "t", {**made.texts, "doc5": "Quite otherwise worded paragraphs follow. " * 30})
    (found,) = offkey("check", run, "--text", texts, "--format", "json").json["offsets"]
    assert (found["cause"], "in 1 of 8 documents (doc5)" in found["message"]) == ("unexplained", True)
