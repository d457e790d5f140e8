"""Real runs against keys of other formats, and the numbers that must stand beside a score."""

import difflib
import subprocess
import sys

from tests.support.formats import counts


def test_chrono_as_a_table_against_the_anafora_key(offkey, data, tmp_path):
    gold, full, run = data / "timenorm/gold/Newswire", tmp_path / "full.tsv", tmp_path / "chrono.tsv"
    assert offkey("convert", data / "timenorm/runs/chrono/Newswire", "--to", "table", "-o", full).status == 0
    run.write_text(
        "".join("\t".join(line.split("\t")[:4]) + "\n" for line in full.read_text("utf-8").splitlines()), "utf-8"
    )
    assert counts(offkey("score", gold, run, "--format", "json").json["runs"][0]["headline"]) == (1568, 349, 568)

    judgments = offkey("judgments", gold, run, "--differences", "--format", "json").json["judgments"]
    review, corrected = tmp_path / "work.offkey", tmp_path / "corrected"
    offkey("review", "new", review, gold, run)
    assert offkey("review", "set", review, "run-right", *(each["id"] for each in judgments)).status == 0
    assert offkey("review", "export", review, "key", "-o", corrected).status == 0
    line = [sys.executable, "-m", "anafora.evaluate", "-r", corrected, "-p", data / "timenorm/runs/chrono/Newswire"]
    rows = [row.split() for row in subprocess.run(line, capture_output=True, text=True, check=True).stdout.splitlines()]
    assert next(row[1:4] for row in rows if row[0] == "*:<span>") == ["1917"] * 3


def test_two_edits_to_an_anafora_key_alter_two_lines(offkey, data, tmp_path):
    key, run, review = data / "timenorm/runs/chrono/Newswire", data / "timenorm/gold/Newswire", tmp_path / "work.offkey"
    line = [key, run, "--measure", "*:<span>"]
    judgments = offkey("judgments", *line, "--differences", "--format", "json").json["judgments"]
    offkey("review", "new", review, *line)
    offkey("review", "set", review, "run-right", *[each["id"] for each in judgments if each["cause"] == "boundary"][:2])
    assert offkey("review", "export", review, "key", "-o", tmp_path / "out").status == 0
    pairs = (
        (file.read_bytes(), (tmp_path / "out" / file.relative_to(key)).read_bytes()) for file in key.rglob("*.xml")
    )
    changes = (
        line
        for pair in pairs
        for line in difflib.diff_bytes(difflib.unified_diff, *(each.split(b"\n") for each in pair))
    )
    assert [b"<span>" in line for line in changes if line[:1] == b"+" and line[:3] != b"+++"] == [True, True]


def test_a_profiles_own_number_stands_beside_the_plain_one(offkey, data):
    out = offkey("score", data / "spans/symptemist/gold.tsv", data / "spans/symptemist/multilingual-e5-base.tsv").out
    headline, aside = out.rpartition("Run ")[2].splitlines()[1:3]
    assert "F1 0.463" in headline and "(our reading)" in headline and "F1 0.404" in aside


def test_so_does_the_score_on_the_labels_that_a_run_has(offkey, data):
    folder = data / "spans/bc5cdr"
    out = offkey("score", folder / "CDR_sample.gold.PubTator", folder / "CDR_sample.test.DNER.PubTator").out
    assert "F1 0.452" in out and "On Disease (--label Disease), F1 is 0.728" in out


def test_a_score_fits_a_screen(offkey, data):
    line = ["score", data / "timenorm/gold/Newswire", data / "timenorm/runs/chrono/Newswire"]
    assert offkey(*line).out.count("\n") < 50 < 400 < offkey(*line, "--all-rows").out.count("\n")
