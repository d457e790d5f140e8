"""Layouts that people hand in, and files that are broken."""

import random
import shutil

import pytest

import offkey
from offkey_resources import SAMPLES
from tests.support.anafora import entity, relation, write_document, write_pair

GOOD = [entity("a", "0,3", "Month", Type="May")]
GOLD, PARSER = SAMPLES / "anafora/gold", SAMPLES / "anafora/parser"


def wrapped(*annotations):
    return "\n".join(["<data>", "<annotations>", *annotations, "</annotations>", "</data>"])


BROKEN = {
    "malformed": (wrapped(GOOD[0], "<entity>"), 5, "The XML is malformed"),
    "empty": ("", 1, "The file is empty."),
    "cycle": (wrapped(entity("a", "0,1", "X", P="b"), entity("b", "1,2", "X", P="a")), 4, "cycle: a → b → a"),
    "self-link": (wrapped(relation("r", "X", P="r")), 3, "cycle: r → r"),
    "duplicate": (wrapped(*GOOD, *GOOD), 4, "Duplicate id: “a” is already used on line 3"),
    "stray-tag": (wrapped("<note/>"), 3, "holds a <note>"),
    "no-id": (wrapped("<entity><type>X</type></entity>"), 3, "has no <id>"),
    "bad-span": (wrapped(entity("a", "3-5", "X")), 3, "The span “3-5” is not start,end"),
    "other-root": ("<html/>", 1, "The root element is <html>"),
    "deep": (wrapped(*(entity(f"e{n}", "0,1", "X", P=f"e{n - 1}") for n in range(200))), 104, "more than 100 deep"),
    "outside-entity": (
        '<!DOCTYPE d [<!ENTITY x SYSTEM "secret.txt">]>\n' + wrapped("&x;"),
        4,
        "Entity 'x' not defined",
    ),
}


@pytest.mark.parametrize("side", ["key", "run"])
@pytest.mark.parametrize(("content", "line", "cause"), BROKEN.values(), ids=BROKEN)
def test_a_broken_file_is_named_with_line_and_cause_and_the_rest_is_scored(
    offkey, tmp_path, side, content, line, cause
):
    key, run = write_pair(tmp_path, GOOD, GOOD)
    write_pair(tmp_path, GOOD, GOOD, name="bad")
    file = write_document(tmp_path / side, "bad", [])
    file.write_text(content, encoding="utf-8")
    result = offkey("score", key, run, "--format", "json")
    (scored,) = result.json["runs"]
    (problem,) = scored["problems"]
    assert (result.status, scored["incomplete"]) == (1, True)
    assert (problem["severity"], problem["file"], problem["line"], problem["document"]) == (
        "error",
        str(file),
        line,
        "bad",
    )
    assert cause in problem["message"]
    assert (scored["headline"]["precision"], scored["headline"]["recall"]) == (1, 1 if side == "key" else 0.5)


def counts(key, run, **options):
    evaluation = offkey.evaluate(key, run, **options)
    assert not evaluation.runs[0].problems
    return evaluation.headline.counts[:3]


@pytest.mark.parametrize("kind", ["zip", "gztar", "xztar"])
def test_archives_with_an_extra_top_folder_and_litter(tmp_path, kind):
    shutil.copytree(PARSER, tmp_path / "stage/top é")
    shutil.copytree(PARSER, tmp_path / "stage/__MACOSX")
    (tmp_path / "stage/.DS_Store").write_bytes(b"\0")
    run = shutil.make_archive(str(tmp_path / "my run"), kind, tmp_path / "stage")
    key = shutil.make_archive(str(tmp_path / "key"), kind, GOLD)
    assert counts(key, run) == counts(GOLD, PARSER) == (46, 48, 29)
    assert offkey.evaluate(key, run).documents["seed-library"].text.startswith("SEED")


def test_one_folder_or_one_file_on_either_side():
    for key in (GOLD / "harbour-notice", next(GOLD.glob("harbour-notice/*.xml"))):
        for run in (PARSER / "harbour-notice", next(PARSER.glob("harbour-notice/*.xml"))):
            assert counts(key, run) == (19, 20, 11)
            assert offkey.evaluate(key, run).documents["harbour-notice"].text.startswith("HARBOUR")


def test_a_flat_folder_of_files_with_dots_in_their_names(tmp_path):
    key, _ = write_pair(tmp_path, GOOD, [], name="AP.1")
    write_document(key, "AP.1.2", GOOD)
    (tmp_path / "flat").mkdir()
    for name in ("AP.1.completed.xml", "AP.1.2.xml"):
        (tmp_path / "flat" / name).write_text(wrapped(*GOOD))
    assert counts(key, tmp_path / "flat") == (2, 2, 2)


def test_namesakes_in_two_domains_stay_apart(tmp_path):
    for side in ("key", "run"):
        write_document(tmp_path / side / "News", "doc", GOOD)
        write_document(tmp_path / side / "Notes", "doc", GOOD if side == "key" else [])
    run = offkey.evaluate(tmp_path / "key", tmp_path / "run").runs[0]
    assert {name: run.headline_of(units).recall for name, units in run.groups.items()} == {"News": 1, "Notes": 0}


def test_of_several_files_the_gold_one_is_the_key_and_the_others_are_named(tmp_path):
    key, run = write_pair(tmp_path, [], GOOD)
    (key / "doc/doc.Schema.gold.completed.xml").write_text(wrapped(*GOOD))
    (key / "doc/doc.Schema.ann.completed.xml").write_text(wrapped())
    evaluation = offkey.evaluate(key, run)
    assert evaluation.headline.f1 == 1
    assert "doc.Schema.ann.completed.xml and doc/doc.Schema.key.completed.xml skipped" in evaluation.problems[0].message


def test_a_run_with_none_of_the_keys_documents_is_an_error(tmp_path):
    write_document(tmp_path / "key", "one", GOOD)
    write_document(tmp_path / "run", "two", GOOD)
    with pytest.raises(offkey.OffkeyError, match="None of its documents is in the key"):
        offkey.evaluate(tmp_path / "key", tmp_path / "run")


def test_crlf_counts_as_one_unless_declared_otherwise(tmp_path):
    key, run = write_pair(tmp_path, [entity("a", "2,5", "X")], [entity("a", "3,6", "X")], "a\r\nMay")
    assert counts(key, run) == (1, 1, 0)
    assert counts(key, run, offsets="crlf-two") == (1, 1, 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_in_another_encoding(tmp_path, encoding):
    annotation = entity("a", "0,3", "Month", Type="février")
    key, run = write_pair(tmp_path, [annotation], [])
    next(run.rglob("*.xml")).write_bytes(wrapped(annotation).replace("\n", "\r\n").encode(encoding))
    assert counts(key, run) == (1, 1, 1)


def test_xml_that_is_not_in_the_encoding_it_declares_is_refused_with_the_remedy(tmp_path):
    annotation = entity("a", "0,3", "Month", Type="février")
    key, run = write_pair(tmp_path, [annotation], [])
    file = next(run.rglob("*.xml"))
    file.write_bytes(wrapped(annotation).encode("cp1252"))
    with pytest.raises(offkey.OffkeyError, match=r"xml:3: .*--encoding"):
        offkey.evaluate(key, run)
    assert offkey.evaluate(key, run, encoding="latin-1").headline.f1 == 1
    file.write_bytes(b'<?xml version="1.0" encoding="windows-1252"?>' + file.read_bytes())
    assert counts(key, run) == (1, 1, 1)


def test_damaged_files_never_give_a_traceback(tmp_path):
    rng, original = random.Random(0), next(PARSER.glob("harbour-notice/*.xml")).read_bytes()
    outcomes = set()
    for _ in range(150):
        lines = original.split(b"\n")
        for _ in range(rng.randint(1, 3)):
            lines[rng.randrange(len(lines))] = rng.choice(
                [b"", rng.choice(lines), bytes(rng.choices(range(1, 128), k=3)), b"<span>9,-1;</span>"]
            )
        (tmp_path / "run.xml").write_bytes(b"\n".join(lines))
        run = offkey.evaluate(next(GOLD.glob("harbour-notice/*.xml")), tmp_path / "run.xml", task="anafora").runs[0]
        assert sum(judgment.counts.key for judgment in run.judgments()) == 19
        outcomes.add(run.incomplete)
    assert outcomes == {True, False}
