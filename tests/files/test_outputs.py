"""Outputs are whole or absent, replace nobody's work, and end quietly."""

import csv
import io
import os
import signal
import sqlite3
import stat
import subprocess
import sys
import tarfile
import time
import zipfile
from contextlib import closing
from functools import partial
from pathlib import Path, PureWindowsPath

import pytest
from openpyxl import load_workbook
from openpyxl.comments import Comment

from offkey.files.output import refuse_overwriting, tsv_text, write_file
from offkey.files.source import open_source
from offkey.files.staging import staged
from offkey.model import OffkeyError
from offkey.review.store import database_uri
from offkey_resources import SAMPLES
from tests.support.spans import KEY, corpus, save, workbook

OFFKEY = [sys.executable, "-m", "offkey_gui"]
posix = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX's signals, limits or modes")


@pytest.fixture
def review(offkey, tmp_path):
    pair = corpus(tmp_path)
    offkey("review", "new", path := tmp_path / "work.offkey", *pair)
    first = offkey("judgments", *pair, "--differences", "--format", "json").json["judgments"][0]["id"]
    offkey("review", "set", path, "run-right", first, "--note", "Red \x1b[31m and\r\x9b2J " + "long " * 7000)
    return path


@posix
def test_what_a_killed_writer_left_is_cleared_and_a_living_one_s_is_not(tmp_path):
    script = (
        "import sys; from offkey.files.staging import *\n"
        "with staged(Path(sys.argv[1])) as draft: draft.write_text('secret'); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, tmp_path / "a"], **pipes) as writer:
        writer.stdout.readline()
        write_file(tmp_path / "b", "")
        assert len(list(tmp_path.glob(".offkey-*"))) == 1
        writer.kill()
    write_file(tmp_path / "b", "")
    assert [each.name for each in tmp_path.iterdir()] == ["b"]


def test_the_content_is_on_disk_before_it_has_its_name(tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append((os.fstat(file).st_ino, (tmp_path / "out").exists())))
    with staged(tmp_path / "out") as draft:
        save(draft / "inner/a", "text")
    assert ((tmp_path / "out/inner/a").stat().st_ino, False) in synced


@posix
def test_an_output_is_made_in_a_folder_with_the_usual_rights(tmp_path):
    """On Windows a file inherits its folder's rights, and keeps them when it is moved."""
    (tmp_path / "usual").mkdir()
    with staged(tmp_path / "out") as draft:
        draft.touch()
        modes = {stat.S_IMODE(each.stat().st_mode) for each in (*draft.parents[:2], tmp_path / "usual")}
    assert len(modes) == 1


def test_an_input_is_known_under_another_name(tmp_path):
    os.link(save(tmp_path / "key.tsv", "a"), tmp_path / "KEY.TSV.link")
    with pytest.raises(OffkeyError, match="never changed"):
        refuse_overwriting(tmp_path / "KEY.TSV.link", [tmp_path / "key.tsv"])


def test_a_lone_carriage_return_is_quoted():
    assert list(csv.reader(io.StringIO(tsv_text(["a"], [["x\ry"]]), newline=""), "excel-tab")) == [["a"], ["x\ry"]]


def test_no_escape_code_leaves_through_requests_or_tsv(offkey, review, tmp_path):
    for kind, name in (("requests", "a.txt"), ("table", "b.tsv")):
        offkey("review", "export", review, kind, "-o", tmp_path / name)
    printed = offkey("review", "show", review, "--format", "tsv").out
    for text in (printed, *((tmp_path / name).read_text(encoding="utf-8") for name in ("a.txt", "b.tsv"))):
        assert ("\\x1b[31m" in text, "\x1b" in text, "\x9b" in text) == (True, False, False)


@pytest.mark.parametrize("name", ["t.tsv", "t.csv", "t.xlsx"])
def test_a_table_that_nobody_touched_is_replaced_and_imports_nothing(offkey, review, tmp_path, name):
    for _ in range(2):
        result = offkey("review", "export", review, "table", "-o", tmp_path / name)
        assert (result.status, "cut off at 32,767" in result.err) == (0, name == "t.xlsx")
    assert "Imported 0" in offkey("review", "import", review, tmp_path / name).out


@pytest.mark.parametrize(
    "change",
    [
        lambda book: book.active.cell(1, 18, "checked by"),
        lambda book: book.active.cell(3, 19, "yes"),
        lambda book: book.active.cell(2, 12, "ORG"),
        lambda book: book.active.cell(3, 17, "Ask Bo."),
        lambda book: book.active.cell(1, 10, "Urteil"),
        lambda book: book.create_sheet("Mine").cell(1, 1, "tally"),
        lambda book: setattr(book.active.cell(2, 7), "comment", Comment("Odd.", "Bo")),
    ],
)
def test_no_export_replaces_a_table_that_was_written_in(offkey, review, tmp_path, change):
    offkey("review", "export", review, "table", "-o", path := tmp_path / "t.xlsx")
    change(book := load_workbook(path))
    book.save(path)
    before = path.read_bytes()
    assert [offkey("review", "export", review, kind, "-o", path).status for kind in ("table", "requests", "key")] == [
        2
    ] * 3
    assert path.read_bytes() == before


def test_a_workbook_with_macros_keeps_its_kind(offkey, tmp_path):
    _, run = corpus(tmp_path)
    with zipfile.ZipFile(save(key := tmp_path / "gold.xlsm", workbook(KEY)), "a") as archive:
        archive.writestr("xl/vbaProject.bin", b"macros")
    offkey("review", "new", review := tmp_path / "r.offkey", key, run)
    first = offkey("judgments", key, run, "--differences", "--format", "json").json["judgments"][0]["id"]
    offkey("review", "set", review, "run-right", first)
    assert "end its name in .xlsm" in offkey("review", "export", review, "key", "-o", tmp_path / "out.xlsx").err
    assert offkey("review", "export", review, "key", "-o", tmp_path / "out.xlsm").status == 0
    with zipfile.ZipFile(tmp_path / "out.xlsm") as archive:
        assert archive.read("xl/vbaProject.bin") == b"macros"
        assert b"macroEnabled" in archive.read("[Content_Types].xml")


@posix
def test_a_workbook_that_cannot_be_written_gives_one_line(review, tmp_path):
    import resource

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    line = [*OFFKEY, "review", "export", review, "table", "-o", tmp_path / "out/t.xlsx"]
    done = subprocess.run(line, preexec_fn=limit, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), list((tmp_path / "out").iterdir())) == (2, 1, [])


@pytest.mark.parametrize(("row", "status"), [("", 0), ("d\tx\t1\tA\n", 1)])
def test_a_reader_that_has_had_enough_changes_no_status(tmp_path, row, status):
    table = save(
        tmp_path / "a.tsv",
        "document\tstart\tend\tlabel\n" + row + "".join(f"d\t{n}\t{n + 1}\tA\n" for n in range(5000)),
    )
    with subprocess.Popen(
        [*OFFKEY, "judgments", table, table], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        child.stdout.readline()
        child.stdout.close()
        assert (b"Traceback" in child.stderr.read(), child.wait()) == (False, status)


@posix
def test_ctrl_c_is_quiet(tmp_path):
    os.mkfifo(pipe := tmp_path / "run")
    # A shell's background job ignores the signal, and hands that on to its children.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    line = [*OFFKEY, "score", SAMPLES / "spans/gold.tsv", pipe]
    with (
        subprocess.Popen(line, stderr=subprocess.PIPE, preexec_fn=heed) as child,
        pipe.open("w"),
    ):
        time.sleep(0.1)
        child.send_signal(signal.SIGINT)
        assert (child.stderr.read().strip(), child.wait()) == (b"", 130)


@posix
def test_a_review_on_a_windows_share_has_an_address_that_sqlite_takes(review):
    share = PureWindowsPath(f"/{review.as_posix()}")
    with pytest.raises(sqlite3.OperationalError, match="authority"):
        sqlite3.connect(f"{share.as_uri()}?mode=ro", uri=True)
    with closing(sqlite3.connect(f"{database_uri(share)}?mode=ro", uri=True)) as connection:
        assert connection.execute("SELECT count(*) FROM verdicts").fetchone() == (1,)


def test_wildcards_are_expanded_in_paths_only(offkey, monkeypatch):
    monkeypatch.chdir(SAMPLES)
    runs = offkey("score", "runs/key.tsv", "runs/tagger-*.tsv", "--format", "json").json["runs"]
    assert [run["name"] for run in runs] == ["tagger-v1", "tagger-v2"]
    assert offkey("score", "anafora/gold", "anafora/pars*", "--measure", "*").status == 0


def tar_of(path, *names):
    with tarfile.open(path, "w") as archive:
        for name in names:
            archive.add(save(path.parent / "loose" / name, name), name)
    return path.read_bytes()


def test_a_tar_with_a_damaged_header_is_not_taken_to_end_there(tmp_path):
    sound = tar_of(path := tmp_path / "a.tar", "one", "two")
    at = sound.index(b"two")
    for damaged in (sound[:at] + b"twa" + sound[at + 3 :], sound + sound):
        path.write_bytes(damaged)
        with pytest.raises(OffkeyError, match="cannot be unpacked"):
            open_source(path)


@posix
def test_a_link_within_an_archive_is_followed(tmp_path):
    save(tmp_path / "in/real/a.ann", "T1")
    (tmp_path / "in/b.ann").symlink_to(Path("real/a.ann"))
    with tarfile.open(tmp_path / "a.tgz", "w:gz") as archive:
        archive.add(tmp_path / "in", ".")
    assert [file.read() for file in open_source(tmp_path / "a.tgz").files] == [b"T1", b"T1"]
