"""A review among annotators."""

import json
import random
from itertools import combinations

import pytest

from offkey import evaluate
from offkey.campaigns.loading import inspect
from offkey.model import Inputs
from tests.support.anafora import entity

TEXT = "Captain Mira Varga sailed to Oslo and Lima."
MIRA, CAPTAIN, OSLO, LIMA = [8, 18, "PER"], [0, 18, "PER"], [29, 33, "LOC"], [38, 42, "LOC"]


def hand_in(folder, **work):
    folder.mkdir(exist_ok=True)
    for name, spans in work.items():
        (folder / f"{name}.jsonl").write_text(json.dumps({"id": "d", "text": TEXT, "label": spans}))
    return folder


class Review:
    def __init__(self, offkey, folder, project):
        self.path, self.folder, self.offkey = folder / "gold.offkey", folder, offkey
        assert offkey("review", "among", self.path, project).status == 0

    def __call__(self, command, *arguments):
        return self.offkey("review", command, self.path, *arguments)

    def open(self):
        return self("disputes", "--format", "json").json["disputes"]

    def gold(self, *flags):
        out = self.folder / f"out{len(list(self.folder.iterdir()))}"
        self.said = self("export", "key", "-o", out, *flags)
        assert self.said.status == 0, self.said.err
        return list(inspect(Inputs(str(out)))[0].annotations())

    def spans(self):
        return sorted([*each.spans[0][:2], each.label] for each in self.gold())


@pytest.fixture
def review(offkey, tmp_path):
    work = {
        "ann": [MIRA, OSLO, LIMA],
        "bob": [MIRA, OSLO, LIMA],
        "cy": [MIRA, OSLO, [19, 25, "ACT"]],
        "dee": [CAPTAIN, OSLO],
    }
    return Review(offkey, tmp_path, hand_in(tmp_path / "work", **work))


def test_overlapping_variants_are_one_dispute_with_their_votes(review):
    first = review.open()[0]["variants"]
    assert [(each["statement"], each["annotators"]) for each in first] == [
        ("PER “Mira Varga”", ["ann", "bob", "cy"]),
        ("PER “Captain Mira Varga”", ["dee"]),
    ]


def test_a_tie_stays_open_and_is_left_out_of_the_gold(review):
    review("accept", "unanimous")
    assert review.spans() == [OSLO]
    review("accept", "majority")
    assert review.spans() == [MIRA, OSLO]
    assert "1 dispute is still open" in review.said.out
    assert [each["variants"][0]["statement"] for each in review.open()] == ["LOC “Lima”"]


def test_votes_never_overrule_a_decision_by_hand(review):
    captain, _, oslo, lima = review.open()
    review("settle", captain["variants"][1]["id"], oslo["id"])
    review("settle", lima["id"], "--label", "CITY", "--span", "38-43")
    review("accept", "majority")
    assert review.spans() == [CAPTAIN, [38, 43, "CITY"]]
    assert review("settle", "0000").status == 2


def test_work_goes_on_and_only_what_is_new_opens(review, tmp_path):
    review("accept", "majority")
    review("settle", review.open()[0]["id"])
    hand_in(tmp_path / "work", ann=[LIMA], bob=[OSLO], cy=[OSLO], eve=[[19, 25, "ACT"], [26, 33, "LOC"]])
    (dispute,) = review.open()
    assert [each["statement"] for each in dispute["variants"] if each["state"] == "open"] == ["LOC “to Oslo”"]
    assert review.spans() == [MIRA, OSLO]
    assert not any(word.encode() in review.path.read_bytes() for word in ("Mira", "Oslo", "sailed"))


def test_decisions_follow_a_document_whose_name_changes(review, tmp_path):
    review("accept", "majority")
    (tmp_path / "work/abe.jsonl").write_text(json.dumps({"id": "other", "text": TEXT, "label": [OSLO]}))
    assert review.spans() == [MIRA, OSLO]


def test_the_table_and_the_pages_say_who_marked_and_who_decided(review, tmp_path):
    review("accept", "majority", "--by", "eda")
    review("export", "table", "-o", tmp_path / "who.tsv")
    assert "Mira Varga\t3\t4\tann, bob, cy\teda\tmajority" in (tmp_path / "who.tsv").read_text(encoding="utf-8")
    review("export", "feedback", "-o", tmp_path / "pages")
    assert "PER “Captain Mira Varga”" in (tmp_path / "pages/dee.html").read_text(encoding="utf-8")
    assert "In 0 of 3" in (tmp_path / "pages/ann.html").read_text(encoding="utf-8")
    review("export", "feedback", "--no-text", "-o", tmp_path / "bare")
    assert "Mira" not in (tmp_path / "bare/dee.html").read_text(encoding="utf-8")


def test_fields_and_links_come_up_once_their_spans_are_settled(offkey, tmp_path):
    work = {"ann": ("8,18", "Captain"), "bob": ("8,18", "Mate"), "cy": ("0,18", "Captain")}
    (tmp_path / "project/d").mkdir(parents=True)
    (tmp_path / "project/d/d").write_text(TEXT)
    for name, (span, rank) in work.items():
        both = entity("1", span, "Person", Rank=rank), entity("2", "29,33", "Port", Visitor="1")
        file = tmp_path / f"project/d/d.Trip.{name}.completed.xml"
        file.write_text(f"<data><annotations>{''.join(both)}</annotations></data>")
    review = Review(offkey, tmp_path, tmp_path / "project")
    person, port = review.open()
    review("settle", person["variants"][0]["id"], port["variants"][0]["id"])
    (rank,) = review.open()
    assert [(each["statement"], each["annotators"]) for each in rank["variants"]] == [
        ("Rank: Captain", ["ann", "cy"]),
        ("Rank: Mate", ["bob"]),
    ]
    review("accept", "majority")
    person, port = review.gold()
    assert (person.get("Rank"), port.get("Visitor"), person.spans[0][:2]) == ("Captain", person, (8, 18))
    assert b"Captain" not in review.path.read_bytes()


def test_each_kind_of_review_refuses_the_other_s_commands(offkey, review, tmp_path):
    assert "among annotators" in review("set", "run-right", "0000").err
    assert "among annotators" in review("merge", review.path, "-o", tmp_path / "both.offkey").err
    offkey("review", "new", tmp_path / "other.offkey", tmp_path / "work/ann.jsonl", tmp_path / "work/dee.jsonl")
    assert "not among annotators" in offkey("review", "accept", tmp_path / "other.offkey", "majority").err
    offkey("review", "export", tmp_path / "other.offkey", "key", "--to", "gate", "-o", tmp_path / "gate")
    assert evaluate(tmp_path / "gate", tmp_path / "work/ann.jsonl").headline.f1 == 1


def test_columns_of_tags_are_compared_and_settled_by_sentence(offkey, tmp_path):
    (tmp_path / "work").mkdir()
    for name, label in {"ann": "B-LOC", "bob": "B-LOC", "cy": "O"}.items():
        (tmp_path / f"work/{name}.conll").write_text(f"Mira B-PER\nleft O\n\nRain O\n\nIn O\nOslo {label}\n")
    figures = offkey("agree", tmp_path / "work", "--format", "json").json
    assert (figures["tokens"], figures["pairs"][1]["cohen_kappa"]) == (5, pytest.approx(7 / 12))
    review = Review(offkey, tmp_path, tmp_path / "work")
    review("accept", "majority")
    review("export", "key", "-o", tmp_path / "gold.conll")
    assert evaluate(tmp_path / "gold.conll", tmp_path / "work/ann.conll").headline.f1 == 1


@pytest.mark.parametrize("seed", range(5))
def test_the_quick_counts_of_agreement_are_those_of_scoring_each_pair(offkey, tmp_path, seed):
    rng = random.Random(seed)

    def spans():
        return [[start, start + rng.randint(1, 6), rng.choice("AB")] for start in rng.choices(range(35), k=9)]

    folder = hand_in(tmp_path, **{name: spans() for name in "abcd"})
    pairs = offkey("agree", folder, "--format", "json").json["pairs"]
    for pair, (key, run) in zip(pairs, combinations(sorted(folder.glob("*.jsonl")), 2), strict=True):
        assert pair["f1"] == pytest.approx(evaluate(key, run).headline.f1)
        assert pair["overlap_f1"] == pytest.approx(evaluate(key, run, match="overlap").headline.f1)
