"""Real exports of annotation tools, against the reference results."""

import json
import re
from collections import Counter

import pytest

from offkey.campaigns.loading import inspect
from offkey.model import Inputs
from offkey.offsets.conventions import PLAIN, Ruler
from tests.support import DATA

HOME = DATA / "annotators"
ENTRIES = json.loads((HOME / "expected.json").read_text(encoding="utf-8")) if HOME.is_dir() else []


def entries(kind):
    own = [each for each in ENTRIES if each["kind"] == kind]
    return pytest.mark.parametrize("entry", own, ids=[each.get("table", each["case"]) for each in own])


def rows(name):
    header, *lines = (line.split("\t") for line in (HOME / name).read_text(encoding="utf-8").split("\n") if line)
    plain = {"t": "\t", "n": "\n", "r": "\r"}
    return [
        {
            title: re.sub(r"\\(.)", lambda found: plain.get(found[1], found[1]), cell)
            for title, cell in zip(header, line, strict=False)
        }
        for line in lines
    ]


def arguments(entry):
    flags = ["--include-unfinished"] * bool(entry.get("include_unfinished"))
    return [*(HOME / each for each in entry["paths"]), *flags, *(f"--layer={each}" for each in entry.get("layers", ()))]


def places(table):
    return Counter((int(row["start"]), int(row["end"]), row["label"]) for row in table)


@entries("read")
def test_each_export_is_read_as_the_reference_reads_it(entry):
    side, _ = inspect(Inputs(str(HOME / entry["path"])))
    spans, relations = Counter(), Counter()
    for each in side.annotations():
        ruler = Ruler(PLAIN.declared(side.account.convention), text_of(entry, each))
        ends = [ruler.to_plain(span) for own in each.ends for span in own.spans]
        if each.spans:
            spans[ends[0].start, ends[-1].end, each.label] += 1
        else:
            relations[each.label, *sorted(span.start for span in ends)] += 1
    assert spans == places(rows(entry["table"]))
    assert side.account.layers.get("spans", 0) == entry["annotations"]
    if "relations" in entry:
        wanted = (
            (row["label"], *sorted(int(row[n]) for n in ("from_start", "to_start") if row[n]))
            for row in rows(entry["relations_table"])
        )
        assert relations == Counter(wanted)
    assert not [each for each in side.problems if each.severity == "error"]


def text_of(entry, annotation):
    """Only these have characters that UTF-16 counts as two."""
    if "astral" in entry["path"]:
        return "Zoë 🙂 left\r\n𠮷野 🙂 for Oslo."
    return "I like it 😊 ." if annotation.document == "SentenceWithEmoji" else None


@entries("score")
def test_each_is_key_or_run(offkey, entry):
    for flags, wanted in (([], entry), (["--label", "Disease"], entry.get("disease_only"))):
        if wanted:
            result = offkey("score", HOME / entry["key"], HOME / entry["run"], *flags, "--format", "json")
            headline = result.json["runs"][0]["headline"]
            hits = headline["key_hits"]
            assert [hits, headline["run"] - hits, headline["key"] - hits] == [
                wanted[name] for name in ("tp", "fp", "fn")
            ]


@entries("agree")
def test_agreement_is_the_reference_s(offkey, entry):
    got = offkey("agree", *arguments(entry), "--format", "json").json
    assert got["annotators"] == entry["annotators"]
    figures = "mean_pairwise_f1 fleiss_kappa krippendorff_alpha majority_spans unanimous_spans distinct_spans documents"
    for name in (*figures.split(), "documents_by_all", "tokens", "tokens_by_all"):
        assert got[name] == pytest.approx(entry[name], abs=1e-6), name
    pairs = {f"{pair['a']}|{pair['b']}": pair for pair in got["pairs"]}
    assert {name: pair["cohen_kappa"] for name, pair in pairs.items()} == pytest.approx(entry["cohen_kappa"], abs=1e-6)
    for name, wanted in entry["pairs"].items():
        own = pairs[name]["documents"], *(pairs[name]["headline"][count] for count in ("key", "run", "key_hits"))
        assert own == tuple(wanted[count] for count in ("documents", "by_a", "by_b", "agreed"))


@entries("agree")
def test_accepting_gives_the_majority_table_and_a_gold_that_reads_back(offkey, entry, tmp_path):
    review = tmp_path / "gold.offkey"
    assert offkey("review", "among", review, *arguments(entry)).status == 0
    for rule in ("unanimous", "majority"):
        offkey("review", "accept", review, rule)
        offkey("review", "export", review, "table", "-o", tmp_path / f"{rule}.tsv")
        assert offkey("review", "show", review, "--format", "json").json["gold_spans"] == entry[f"{rule}_spans"]
    result = offkey("review", "export", review, "key", "-o", tmp_path / "gold")
    assert result.status == 0, result.err
    gold = inspect(Inputs(str(tmp_path / "gold")))[0]
    assert gold.account.format == inspect(Inputs(str(HOME / entry["paths"][0])))[0].account.format
    spans = [each for each in gold.annotations() if each.spans]
    assert Counter((each.spans[0].start, each.spans[-1].end, each.label) for each in spans) == places(
        rows(entry["majority_table"])
    )


def test_a_shifted_annotator_is_pointed_out(offkey, data):
    assert "of a4 stand 2 after the others'" in offkey("agree", HOME / "ehost/saved").err
