"""The review file: nothing acknowledged is lost, and nothing is overwritten."""

import hashlib
import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from offkey.measures.verdicts import Verdict
from offkey.model import OffkeyError
from offkey.review import schema
from offkey.review.decision import Decision, Subject, now
from offkey.review.review_file import ReviewFile
from tests.review.faults import disk_full, read_only
from tests.support import ROOT

FORMATS = ROOT / "tests/fixtures/reviews"
"""A review of each released format, with its inputs. None of these files may ever be changed."""


def decision(name, note=""):
    return Decision(Subject(name, run=("1" + "0" * 16,)), Verdict.BOTH, "Ann", now(), note=note)


@pytest.mark.skipif(not hasattr(signal, "SIGKILL") or not hasattr(os, "fork"), reason="it needs fork")
def test_killed_a_hundred_times_it_loses_no_acknowledged_verdict(started):
    command = [sys.executable, "-m", "tests.review.killing", str(started.review), "100"]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    kills, acknowledged, interrupted, lost, torn = map(int, report.split())
    assert (kills, lost, torn) == (100, 0, 0)
    assert acknowledged >= 100
    assert interrupted > 0, "no kill came in the middle of a write"


@pytest.mark.parametrize("stage", ["journal", "file"])
def test_a_full_disk(started, stage):
    started.decide("both", "Part-Of-Day night")
    before = started.review.read_bytes()
    with ReviewFile(started.review) as review:
        room = 0 if stage == "journal" else len(before)
        with disk_full(room), pytest.raises(OffkeyError, match="The disk is full"):
            review.record([decision("a", "long " * 5000)], "Ann")
        assert (len(review.current()), started.review.read_bytes()) == (1, before)
        review.record([decision("b")], "Ann")
    assert len(started.verdicts()) == 2


def test_no_half_review_is_left_on_a_full_disk(offkey, work):
    before = set(work.folder.iterdir())
    with disk_full():
        result = offkey("review", "new", work.review, work.key, work.run)
    assert (result.status, set(work.folder.iterdir())) == (2, before)
    assert "The disk is full" in result.err


def test_a_read_only_folder(offkey, started):
    started.decide("both", "Part-Of-Day night")
    # Not under pytest's own folder, which no other user may enter.
    with tempfile.TemporaryDirectory() as name:
        folder = shutil.copytree(started.folder, Path(name), dirs_exist_ok=True)
        review, before = folder / started.review.name, started.review.read_bytes()
        with read_only(folder):
            changed = offkey("review", "set", review, "both", started.ids["Number six"])
            begun = offkey("review", "new", folder / "new.offkey", folder / "gold", folder / "parser")
            shown = offkey("review", "show", review)
        assert (changed.status, begun.status, shown.status, review.read_bytes()) == (2, 2, 0, before)
    assert "read-only" in changed.err
    assert "Permission denied" in begun.err


def test_the_one_file_holds_everything_even_while_it_is_open(started):
    before = set(started.folder.iterdir())
    with ReviewFile(started.review) as review:
        review.record([decision("a")], "Ann")
        copy = shutil.copy(started.review, started.folder / "copy.offkey")
    assert set(started.folder.iterdir()) == {*before, copy}
    assert len(started.verdicts(copy)) == 1


def test_a_second_writer_is_turned_away_but_may_read(offkey, started, monkeypatch):
    monkeypatch.setattr("offkey.cli.commands.review.WAIT_MS", 0)
    with ReviewFile(started.review) as first:
        first.record([decision("a")], "Ann")
        result = offkey("review", "set", started.review, "both", started.ids["Number six"])
        assert (result.status, len(started.verdicts())) == (2, 1)
    assert "open in another window" in result.err


def test_a_writer_catches_up_with_the_one_before(started):
    with ReviewFile(started.review) as late:
        started.decide("both", "Part-Of-Day night")
        late.record([decision("a")], "Ann")
        assert len(late.current()) == 2


def test_a_review_that_is_deleted_while_open_acknowledges_nothing(started):
    with ReviewFile(started.review) as review:
        review.record([decision("a")], "Ann")
        started.review.unlink()
        with pytest.raises(OffkeyError, match="moved or deleted"):
            review.record([decision("b")], "Ann")


def sql(statement):
    def change(path):
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.execute(statement)

    return change


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_bytes(b""), "not a review"),
        (lambda path: path.write_text("id\tverdict\n" * 50), "not a review"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (sql("PRAGMA application_id = 7"), "not a review"),
        (sql("DROP TABLE steps"), "damaged"),
        (sql("DELETE FROM steps"), "damaged"),
        (sql("UPDATE verdicts SET verdict = 'maybe'"), "damaged"),
        (sql("UPDATE verdicts SET details = '[1]'"), "damaged"),
        (sql("UPDATE verdicts SET seconds = 'long'"), "damaged"),
        (sql("PRAGMA user_version = 99"), "newer version of offkey, in format 99"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_and_left_alone(offkey, started, damage, message):
    started.decide("both", "Part-Of-Day night")
    damage(started.review)
    before = started.review.read_bytes()
    for line in (["show", started.review], ["set", started.review, "both", started.ids["Number six"]]):
        result = offkey("review", *line)
        assert (result.status, started.review.read_bytes()) == (2, before)
        assert message in result.err


def test_no_command_writes_over_a_review(offkey, started):
    before = started.review.read_bytes()
    for line in (
        ["new", started.review, started.key, started.run],
        ["merge", started.review, started.review, "-o", started.review],
        ["export", started.review, "requests", "-o", started.review],
        ["export", started.review, "key", "-o", started.key],
    ):
        assert offkey("review", *line).status == 2
    assert started.review.read_bytes() == before


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(FORMATS, tmp_path / "formats")


@pytest.mark.parametrize("number", range(1, schema.current_format() + 1))
def test_every_format_opens_and_means_what_it_did(offkey, stored, number):
    path = stored / f"format-{number}.offkey"
    before = path.read_bytes()
    result = offkey("review", "show", path, "--format", "json")
    assert (result.status, result.err, path.read_bytes()) == (0, "", before)
    assert [(each["offsets"], each["verdict"], each["who"], each["applies"]) for each in result.json["verdicts"]] == [
        ("0–6", "key-right", "Ann", True),
        ("7–10", "run-right", "Ann", True),
        ("18–23", "neither", "Ann", True),
        ("27–33", "both", "Ann", True),
        ("44–48", "neither", "Ann", True),
        ("34–39", "conflict", "Cy", True),
    ]
    assert result.json["runs"][0]["what_if"]["f1"] == pytest.approx(2 * 2 / (6 + 5))
    assert offkey("review", "export", path, "requests", "-o", stored / "requests").status == 0
    proposed = "Proposed key: Date “noon” at 18–22, Kind: as the run has it, Value: noon sharp, Zone: UTC"
    assert proposed in (stored / "requests").read_text(encoding="utf-8")
    with ReviewFile(path) as review:
        assert review.place["unit"] == "note"
        assert [each.verdict for each in review.retrace(False, "Ann")] == [Verdict.UNSURE]


def test_an_old_format_is_upgraded_only_when_saved_to(stored):
    path = stored / "format-1.offkey"
    before = path.read_bytes()
    with ReviewFile(path) as review:
        assert (review.current()[0].who, path.read_bytes()) == ("Ann", before)
        review.record([decision("a")], "Ann")
    with closing(sqlite3.connect(path)) as connection:
        assert schema.format_of(connection) == schema.current_format()


def test_the_manual_names_every_table_and_column(started):
    page = (ROOT / "docs/review-format.md").read_text(encoding="utf-8")
    with closing(sqlite3.connect(started.review)) as connection:
        columns = [row[1] for table in schema.TABLES for row in connection.execute(f"PRAGMA table_info({table})")]
        settings = [name for (name,) in connection.execute("SELECT name FROM settings")]
    assert [name for name in (*schema.TABLES, *columns, *settings) if f"`{name}`" not in page] == []


def test_random_damage_gives_a_message_or_a_result(offkey, stored):
    path, rng = stored / "format-1.offkey", random.Random(0)
    whole = path.read_bytes()
    used = [index for index, byte in enumerate(whole) if byte]
    statuses = set()
    for _ in range(150):
        content = bytearray(whole)
        for index in rng.sample(used, rng.randint(1, 3)):
            content[index] = rng.choice([rng.randrange(256), *b'0123456789-"[{'])
        path.write_bytes(content)
        statuses.add(offkey("review", "export", path, "table", "-o", stored / "table.tsv").status)
    assert statuses >= {0, 2}


def test_a_review_moves_with_its_inputs(started, tmp_path):
    started.decide("both", "Part-Of-Day night")
    assert str(tmp_path).encode() not in started.review.read_bytes()
    moved = started.folder.rename(tmp_path / "dépôt de travail")
    assert list(started.verdicts(moved / started.review.name).values()) == ["both"]


def test_inputs_are_found_nearby_or_located(offkey, started, tmp_path):
    started.decide("both", "Part-Of-Day night")
    (started.folder / "reviews").mkdir()
    review = started.review.rename(started.folder / "reviews/mine.offkey")
    assert len(started.verdicts(review)) == 1
    run = started.run.rename(tmp_path / "renamed")
    lost = offkey("review", "show", review)
    assert lost.status == 2
    assert "Its run is no longer at" in lost.err
    assert offkey("review", "locate", review, "--run", run).status == 0
    assert len(started.verdicts(review)) == 1


def test_the_manual_is_enough_to_read_a_review(stored):
    page = (ROOT / "docs/review-format.md").read_text(encoding="utf-8")
    query = page.partition("```sql")[2].partition("```")[0]
    said = json.dumps(["note", "Day", [[27, 33, ""]], [["Kind", "text", "plain"]]])
    fingerprint = "1" + hashlib.blake2b(said.encode(), digest_size=8).hexdigest()
    with closing(sqlite3.connect(stored / "format-1.offkey")) as connection:
        assert len(connection.execute(query).fetchall()) == 5
        assert connection.execute("SELECT verdict FROM verdicts WHERE key = ?", [fingerprint]).fetchall() == [("both",)]
