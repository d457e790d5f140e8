"""Files as people save them, mix them up and damage them."""

import csv
import gzip
import random
import re
import shutil
import unicodedata

import pytest

from offkey import evaluate
from offkey.model import OffkeyError
from tests.support.kbp import SF, TSF, assessed, messages, read_rows, response, write_pair, write_rows

KEY, RUN = SF / "assessments.tab", SF / "run_a.tab"
CLEAN = (23, 22, 14)


def saved_as_csv(delimiter):
    def save(path, rows):
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows(rows)

    return save


WAYS = {
    "commas": saved_as_csv(","),
    "semicolons": saved_as_csv(";"),
    "quoted": saved_as_csv("\t"),
    "title-and-header": lambda path, rows: write_rows(path, [["Final"], [], ["query", "slot", "run"], *rows]),
    "padded": lambda path, rows: write_rows(path, [[f" {cell} " for cell in row] + [""] for row in rows]),
    "decimals": lambda path, rows: write_rows(
        path, [[*row[:-1], re.sub(r"^(\d+)$", r"\1.0", row[-1]).replace(".", ",")] for row in rows]
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_key_and_run_saved_by_a_spreadsheet(tmp_path, way):
    for path in (KEY, RUN):
        WAYS[way](tmp_path / path.name, read_rows(path))
    run = evaluate(tmp_path / KEY.name, tmp_path / RUN.name, slots=SF / "slots.txt").runs[0]
    assert (run.headline.counts[:3], run.incomplete) == (CLEAN, False)


def test_quotation_marks_belong_to_the_filler(tmp_path):
    pair = write_pair(tmp_path, [assessed('"Doc"', "C", 1), assessed("Doc", "W")], [response('"Doc"')])
    assert evaluate(*pair).headline.f1 == 1


def test_a_spreadsheets_error_in_the_item_number_is_no_comment(tmp_path):
    key = [["#VALUE!", *assessed("a", "C", 1)[1:]]]
    assert evaluate(*write_pair(tmp_path, key, [response("a")])).headline.f1 == 1


@pytest.mark.parametrize(
    ("slot", "ours", "theirs", "cause"),
    [
        ("per:date_of_birth", "2011-02-03", "03/02/2011", "A spreadsheet may have changed it"),
        ("per:date_of_birth", "40577", "2011-02-03", "A spreadsheet may have changed it"),
        ("per:spouse", "Zoë", unicodedata.normalize("NFD", "Zoë"), "accents or spaces"),
        ("per:spouse", "Ada\u00a0Lune", "Ada Lune", "accents or spaces"),
    ],
)
def test_a_respelt_filler_does_not_match_and_the_cause_is_named(tmp_path, slot, ours, theirs, cause):
    run = evaluate(*write_pair(tmp_path, [assessed(ours, "C", 1, slot=slot)], [response(theirs, slot=slot)])).runs[0]
    ((line, message),) = messages(run.problems, "warning")
    assert (run.headline.f1, line, cause in message) == (0, 1, True)


def test_a_faulty_line_is_named_and_the_rest_is_scored(tmp_path):
    key = [assessed("a", "C", 1), assessed("b", "Q"), assessed("c", "C", "one"), assessed("d")[:7]]
    run = evaluate(*write_pair(tmp_path, key, [response("b")[:6], response("a")])).runs[0]
    assert (run.headline.f1, run.incomplete) == (1, True)
    causes = {(2, "judgment “Q”"), (3, "class “one”"), (4, "has 7 columns"), (1, "has 6 columns")}
    errors = messages(run.problems, "error")
    assert {(line, cause) for line, cause in causes for at, text in errors if at == line and cause in text} == causes


@pytest.mark.parametrize(
    ("key", "run", "options", "cause"),
    [
        (RUN, KEY, {}, "the assessments come first"),
        (KEY, TSF / "run_2013.tab", {}, "calls for SF responses"),
        (TSF / "gold_2011.tab", TSF / "run_2013.tab", {}, "calls for TSF dates in the 2011 layout"),
        (KEY, RUN, {"queries": TSF / "queries.tab"}, "for the other task"),
        (KEY, RUN, {"slots": SF / "doc_ids.txt"}, "not a list of slots"),
        (KEY, RUN, {"text": SF / "corpus", "doc_offsets": SF / "slots.txt"}, "not a list of document offsets"),
    ],
)
def test_files_that_do_not_go_together(key, run, options, cause):
    with pytest.raises(OffkeyError, match=cause):
        evaluate(key, run, **options)


CORPUS = "--text kbp/corpus --doc-offsets kbp/doc_offsets.txt"
COMMANDS = [
    "score kbp/assessments.tab kbp/run_a.tab --slots kbp/slots.txt --any-doc",
    f"check kbp/run_a.tab --queries kbp/queries.xml --doc-ids kbp/doc_ids.txt {CORPUS}",
    "snippets kbp/run_a.tab --text kbp/corpus",
    "check kbp-temporal/run_2013.tab --queries kbp-temporal/queries.tab",
    "judgments kbp-temporal/gold_2011.tab kbp-temporal/run_2011.tab",
    "as SFScore kbp/run_a.tab kbp/assessments.tab slots=kbp/slots.txt trace",
    "as TSFScore kbp-temporal/run_2011.tab kbp-temporal/gold_2011.tab trace",
    "as ShowTextForOffsets SF kbp/corpus kbp/doc_offsets.txt kbp/run_a.tab",
    "as check_kbp_slot-filling kbp/doc_ids.txt kbp/queries.xml kbp/run_a.tab",
]
ODD = [b"", b"-1", b"0", b"9" * 12, b"9" * 5000, b"\t", b"\n", b"\r", b",", b'"', b"\0", b"\xff", b"NIL", b"0000"]
ODD += ["²".encode(), "٣".encode(), "🎉".encode(), b"</DOC>", b"XXXX"]
FUZZED_ROUNDS = 12


def damaged(content, rng):
    pieces = re.split(rb"(\W)", content)
    for _ in range(rng.choice([1, 3, 30])):
        pieces[rng.randrange(len(pieces))] = rng.choice([rng.choice(ODD), rng.choice(pieces)])
    return b"".join(pieces[: rng.randrange(len(pieces))] if rng.random() < 0.1 else pieces)


@pytest.mark.parametrize("command", COMMANDS, ids=range(len(COMMANDS)))
def test_damage_to_any_file_gives_a_message(offkey, tmp_path, monkeypatch, command):
    for sample in (SF, TSF):
        shutil.copytree(sample, tmp_path / sample.name)
    monkeypatch.chdir(tmp_path)
    rng = random.Random(command)
    named = [tmp_path / word.removeprefix("slots=") for word in command.split() if "/" in word]
    assert offkey(*command.split()).status == 0
    for _ in range(FUZZED_ROUNDS):
        path = rng.choice(named)
        path = rng.choice(sorted(path.rglob("*.gz"))) if path.is_dir() else path
        original = path.read_bytes()
        is_packed = path.suffix == ".gz" and rng.random() < 0.7
        path.write_bytes(
            gzip.compress(damaged(gzip.decompress(original), rng)) if is_packed else damaged(original, rng)
        )
        result = offkey(*command.split())
        assert result.status == 0 or "error" in (result.out + result.err).lower()
        path.write_bytes(original)


def test_a_list_of_slots_in_the_wrong_place_or_from_another_year_is_refused(offkey, tmp_path):
    (tmp_path / "slots.txt").write_text("SF99_ENG_001:per:title\n", "utf-8")
    assert "which --slots takes" in offkey("score", KEY, RUN, "--queries", tmp_path / "slots.txt").err
    assert "None of its queries is in the key" in offkey("score", KEY, RUN, "--slots", tmp_path / "slots.txt").err
