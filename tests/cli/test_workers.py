"""Any number of workers, any way of starting them, and packed or not: the same results, and no process left."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import offkey
from offkey.campaigns.loading import load
from offkey.corpus import standoff
from offkey.corpus.request import Plan
from offkey.files import limits
from offkey.model import Cancelled, Inputs, OffkeyError
from offkey.model.workers import shared_out
from tests.support.growing import linked_anafora, table

COMMAND = "import sys; from offkey.cli.main import run; sys.exit(run(sys.argv[1:]))"
WITH_A_THREAD = "import threading, time; threading.Thread(target=time.sleep, args=[99], daemon=True).start(); "


@pytest.fixture
def pair(tmp_path):
    key, run = linked_anafora(tmp_path, 30, 12)
    for name in ("doc3", "doc21"):
        next((run / name).glob("*.xml")).write_text("<data><annotations>")
    return key, run


def output(arguments, workers, first=""):
    line = [sys.executable, "-c", first + COMMAND, *map(str, arguments)]
    done = subprocess.run(line, env={**os.environ, "OFFKEY_WORKERS": workers}, capture_output=True, check=False)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("command", [["score", "--per-document"], ["judgments"]])
def test_forked_spawned_and_no_workers_print_the_same(pair, command):
    arguments = [*command, *pair, "--format", "json"]
    alone = output(arguments, "1")
    assert alone[0] == 1
    assert alone[1].index(b"doc21") > 0
    assert output(arguments, "3") == alone
    assert output(arguments, "2", WITH_A_THREAD) == alone


def test_a_number_of_workers_that_is_none_is_refused(pair):
    status, _, said = output(["score", *pair], "many")
    assert status == 2
    assert b"OFFKEY_WORKERS takes a number" in said


def test_a_packed_corpus_gives_what_one_that_is_held_does(pair, monkeypatch):
    held = offkey.evaluate(*pair)
    monkeypatch.setattr(standoff, "_WORTH_PACKING", 0)
    packed = offkey.evaluate(*pair)
    assert packed.scores().equals(held.scores())
    assert packed.judgments().equals(held.judgments())
    assert list(packed.problems) == list(held.problems)


def test_the_library_starts_no_process_unless_asked(pair, monkeypatch):
    monkeypatch.setattr(standoff, "_WORTH_SHARING", 0)
    monkeypatch.setenv("OFFKEY_WORKERS", "2")
    monkeypatch.setattr("concurrent.futures.ProcessPoolExecutor", lambda *_: pytest.fail("a pool was started"))
    assert offkey.evaluate(*pair).runs[0].rows[0].counts.key == 30 * 12
    with pytest.raises(pytest.fail.Exception):
        offkey.evaluate(*pair, workers=2)


def test_cancelling_leaves_no_worker():
    def progress(doing, done, steps):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        shared_out(list, range(10_000), 2, progress, "Reading")
    assert not multiprocessing.active_children()


@pytest.mark.skipif(sys.platform != "linux", reason="It looks in /proc.")
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_workers_end_with_their_parent(sent):
    script = """
import os, signal, time
from offkey.model.workers import shared_out
# A test run that was started in the background hands down an ignored SIGINT.
signal.signal(signal.SIGINT, signal.default_int_handler)
def work(jobs):
    print(os.getpid(), flush=True)
    time.sleep(0.1)
    return list(jobs)
shared_out(work, range(100_000), 2, lambda *_: None, "")
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        state = Path(f"/proc/{int(parent.stdout.readline())}/stat")
        parent.send_signal(sent)
        # The pipe closes only when every process that holds it has ended.
        parent.communicate(timeout=60)
    time.sleep(0.2)
    assert not state.exists() or ") Z" in state.read_text()


def test_reading_again_reads_only_what_changed(tmp_path, monkeypatch):
    key, run = linked_anafora(tmp_path, 6, 10)
    monkeypatch.setattr(standoff, "_WORTH_PACKING", 0)
    monkeypatch.setattr(standoff, "_SETTLED_NS", 0)
    inputs = Inputs(str(key), (str(run),))
    first = load(inputs, plan=Plan(keeps_survey=True))
    changed = next((run / "doc2").glob("*.xml"))
    changed.write_text(changed.read_text().replace("L1<", "Other<"))
    second = load(inputs, plan=Plan(keeps_survey=True, earlier=first.survey))
    assert [name for name, done in second.survey.done.items() if done is not first.survey.done[name]] == ["doc2"]
    assert second.runs[0].headline == offkey.evaluate(key, run).headline != first.headline


@pytest.mark.parametrize(("limit", "said"), [("LINES", "more than 50 lines"), ("ANNOTATIONS", "more than 50 annot")])
def test_too_many_spans_are_refused(tmp_path, monkeypatch, limit, said):
    monkeypatch.setattr(limits, limit, 50)
    with pytest.raises(OffkeyError, match=said):
        offkey.evaluate(*table(tmp_path, 4, 20))
