"""What the manual promises of each bundled sample, wording aside. It uses only the commands, as a user's program does.

To pin a release, run this with that release's own Python, which must be able to import PySide6:

    python tests/release/promises.py tests/release/COMMIT
"""

import gzip
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from offkey_resources import SAMPLES

WORDING = {"message", "reason"}
NAMES = sorted(path.parent.name for path in SAMPLES.glob("*/sample.json"))
PATH_OPTIONS = {"slots", "queries", "doc_ids"}


def sample(name):
    """Its key, runs and flags, as paths from a folder that holds a copy of the samples."""
    about = json.loads((SAMPLES / name / "sample.json").read_text(encoding="utf-8"))

    def path(given):
        return os.path.normpath(f"samples/{name}/{given}")

    flags = ["--task", about["task"]]
    if "text" in about:
        flags += ["--text", path(about["text"])]
    for option, value in about.get("options", {}).items():
        flags += ["--" + option.replace("_", "-"), path(value) if option in PATH_OPTIONS else value]
    return path(about["key"]), list(map(path, about["runs"])), flags


def commands(name):
    key, runs, flags = sample(name)
    lines = [
        ["score", key, *runs, *flags, "--per-document"],
        ["score", key, *runs, *flags, "--review", f"{name}.offkey"],
        ["compare", key, *runs, runs[0], *flags, "--shuffles", "200"],
        ["review", "show", f"{name}.offkey"],
        ["snippets", runs[0], *flags],
    ]
    for run in runs:
        lines += [["judgments", key, run, *flags], ["check", run, "--key", key, *flags]]
    if name == "runs":
        lines.append(["agree", key, *runs])
    if name == "lre":
        bundles = sorted(f"samples/lre/bundles/{path.name}" for path in (SAMPLES / "lre/bundles").iterdir())
        lines.append(["fuse", *bundles, "--key", "samples/lre/dev.key", "-o", "fused"])
    return [[*line, "--format", "json"] for line in lines]


def without_wording(value, folder):
    if isinstance(value, dict):
        kept = {name: without_wording(each, folder) for name, each in value.items() if name not in WORDING}
        if "signature" in kept:
            kept["signature"] = kept["signature"].partition("|version:")[0]
        return kept
    if isinstance(value, list):
        return [without_wording(each, folder) for each in value]
    return value.replace(f"{folder}{os.sep}", "") if isinstance(value, str) else value


def draft_name(name, folder):
    """A draft is found by this name, so the recipe is part of what is stored."""
    key, runs, flags = sample(name)
    work = [flags[1], [str(folder / key)], [str(folder / run) for run in runs], None]
    return hashlib.blake2b(json.dumps(work).encode(), digest_size=8).hexdigest() + ".offkey"


def _offkey(*words):
    done = subprocess.run([Path(sys.executable).with_name("offkey"), *words], capture_output=True, encoding="utf-8")
    return done.returncode, done.stdout


def _store_review(name):
    """With each verdict, a correction, a note, a withdrawal, an addition and a conflict, where it can."""
    key, runs, flags = sample(name)
    judgments = json.loads(_offkey("judgments", key, runs[0], *flags, "--format", "json")[1])["judgments"]
    waiting = [each for each in judgments if each["outcome"] in ("FP", "FN", "FP+FN")]
    for review in ("a.offkey", "b.offkey"):
        _offkey("review", "new", review, key, *runs, *flags)

    def give(verdict, *more, outcome=None, review="a.offkey"):
        for each in list(waiting):
            words = ("review", "set", review, verdict, each["id"], "--by", "first", *more)
            if outcome in (None, each["outcome"]) and _offkey(*words)[0] == 0:
                waiting.remove(each)
                return each["id"]

    disputed = give("key-right", "--note", "Disputed.")
    for outcome in ("FP", "FP+FN", "FN"):
        give("run-right", outcome=outcome)
    give("both")
    give("unsure", "--note", "Ask again: “é”.")
    give("neither")
    if waiting and name != "lre":
        give("neither", "--label", (waiting[-1]["key"] or waiting[-1]["run"])["label"], "--span", "2-6")
    give("key-right")
    if withdrawn := give("key-right"):
        _offkey("review", "set", "a.offkey", "undecided", withdrawn, "--by", "first")
    first = next(each for each in judgments if each["key"])
    row = f"\t\t{first['document']}\t{first['key']['label']}\t1-5"
    Path("added.tsv").write_text(f"id\tverdict\tdocument\tcorrected_label\tcorrected_offsets\n{row}\n")
    _offkey("review", "import", "a.offkey", "added.tsv", "--by", "second")
    for verdict in ("both", "run-right", "neither"):
        if _offkey("review", "set", "b.offkey", verdict, disputed, "--by", "second")[0] == 0:
            break
    _offkey("review", "merge", "a.offkey", "b.offkey", "-o", f"{name}.offkey")
    for review in ("a.offkey", "b.offkey"):
        Path(review).unlink()


def _store_draft(name, folder):
    """By the window's keys, ending with an undo."""
    from PySide6.QtGui import QKeySequence
    from PySide6.QtTest import QTest

    from offkey_gui.application import application, settle
    from offkey_gui.preferences import Preferences
    from offkey_gui.samples import samples
    from offkey_gui.window import Window

    def moved(value):
        return os.path.normpath(value.replace(str(SAMPLES), str(folder / "samples"))) if value else value

    app, inputs = application(), samples()[name].inputs
    window = Window(Preferences())
    window.preferences.set("reviewer", "first")
    window.show()
    window.activateWindow()
    options = {option: moved(value) for option, value in inputs.options.items()}
    runs = tuple(map(moved, inputs.runs))
    window.open(inputs._replace(key=moved(inputs.key), runs=runs, text=moved(inputs.text), options=options))
    for key in ("F6", "1", "2", "3", "U", "4", "1", "Ctrl+Z"):
        settle(window)
        QTest.keySequence(app.focusWidget() or window, QKeySequence(key))
        settle(window)
        if any(type(each).__name__ == "VerdictForm" and each.isVisible() for each in app.allWidgets()):
            for answer in ("Return", "Esc"):
                QTest.keySequence(app.focusWidget() or window, QKeySequence(answer))
    window.close()
    return Path("home/data/reviews") / draft_name(name, folder)


def pin(target):
    target.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        os.chdir(folder)
        os.environ.update(OFFKEY_HOME=str(folder / "home"), QT_QPA_PLATFORM="offscreen", LOGNAME="first")
        shutil.copytree(SAMPLES, "samples")
        for name in NAMES:
            _store_review(name)
            draft = _store_draft(name, folder)
            answers = []
            for line in [*commands(name), ["review", "show", str(draft), "--format", "json"]]:
                status, printed = _offkey(*line)
                answers.append(
                    {"command": line, "status": status, "json": without_wording(json.loads(printed), folder)}
                )
            answers[-1]["command"][2] = "DRAFT"
            stored = {
                f"{name}.json": json.dumps(answers).encode(),
                f"{name}.offkey": Path(f"{name}.offkey").read_bytes(),
                f"{name}.draft": draft.read_bytes(),
            }
            for file, content in stored.items():
                (target / f"{file}.gz").write_bytes(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    pin(Path(sys.argv[1]).resolve())
