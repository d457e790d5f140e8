"""Every command and export of every campaign, at a usual size and at ten times that.

It is the CPU time within the process, less its imports. Work that takes under a twentieth of a second at the larger
size is too short to tell. What seems to grow too fast is timed again, and the least times count.
"""

import contextlib
import gc
import io
import json
import os
import shutil
import sys
import time
from pathlib import Path

from offkey.cli.main import run
from tests.benchmarks.timing import Figure
from tests.support.growing import MAKERS

MOST, SHORTEST = 12, 0.05
BY_NATURE = ("tempeval", "muc_elements", "slot_filling", "protein_locations")
"""Within one document. docs/benchmarks.md says why."""
USUAL_DOCUMENTS, USUAL_LENGTH = 20, 20


def call(*arguments):
    out, err = io.StringIO(), io.StringIO()
    gc.collect()
    started = time.process_time()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = run(list(map(str, arguments)))
    return status, time.process_time() - started, out.getvalue(), err.getvalue()


def commands(out, key, own, *flags):
    pair, review = (key, own, *flags), out / "work.offkey"
    yield "score", ["score", *pair, "--format", "json", "--per-document"]
    yield "judgments", ["judgments", *pair, "--format", "json"]
    yield "check", ["check", own, "--key", key, *flags]
    yield "snippets", ["snippets", own, *flags]
    yield "inspect", ["inspect", key]
    yield "convert", ["convert", key, "--to", "table", "-o", out / "converted.tsv"]
    yield "patterns", ["patterns", *pair]
    yield "breakdown", ["breakdown", *pair]
    yield "compare", ["compare", key, own, own, *flags, "--shuffles", 99]
    yield "agree", ["agree", key, own, *flags]
    yield "plot", ["plot", "labels", *pair, "-o", out / "labels.svg"]
    yield "review new", ["review", "new", review, *pair]
    listed = json.loads(call("judgments", *pair, "--differences", "--format", "json")[2])["judgments"]
    yield "review set", ["review", "set", review, "run-right", *(each["id"] for each in listed)]
    yield "review show", ["review", "show", review]
    for kind, name in (("requests", "asked.txt"), ("key", f"new-{key.name}"), ("table", "t.tsv"), ("changes", "c.tsv")):
        yield f"export {kind}", ["review", "export", review, kind, "-o", out / name]
    yield "review import", ["review", "import", review, out / "t.tsv"]
    yield "review merge", ["review", "merge", review, review, "-o", out / "merged.offkey"]
    yield "report", ["report", *pair, "--review", review, "-o", out / "report.html"]
    yield "hear requests", ["review", "new", out / "heard.offkey", key, own, out / "asked.txt", *flags]


def costs(folder, maker, documents, length):
    """Of the commands that apply."""
    shutil.rmtree(folder, ignore_errors=True)
    for name in ("in", "out"):
        (folder / name).mkdir(parents=True)
    results = {name: call(*line) for name, line in commands(folder / "out", *maker(folder / "in", documents, length))}
    assert results["score"][0] in (0, 1), results["score"][3]
    return {name: seconds for name, (status, seconds, *_) in results.items() if status < 2}


def measure(folder, names=()):
    os.environ["OFFKEY_WORKERS"] = "1"
    gc.disable()
    for maker, length in MAKERS.items():
        if names and maker.__name__ not in names:
            continue
        costs(folder / "work", maker, 2, 10)
        for way, usual, larger in (
            ("documents", (USUAL_DOCUMENTS, USUAL_LENGTH), (10 * USUAL_DOCUMENTS, USUAL_LENGTH)),
            ("one document", (1, length), (1, 10 * length)),
        ):
            least = [{}, {}]
            for _ in range(2):
                for known, size in zip(least, (usual, larger), strict=True):
                    timed = costs(folder / "work", maker, *size)
                    known |= {name: min(taken, known.get(name, taken)) for name, taken in timed.items()}
                small, large = least
                growths = {name: large[name] / small[name] for name in small if large.get(name, 0) > SHORTEST}
                if max(growths.values(), default=0) <= MOST:
                    break
            worst = sorted(growths, key=growths.get, reverse=True)
            told = [
                f"{name} {growths[name]:.1f}× ({large[name]:.2f} s)"
                for name in worst
                if growths[name] > MOST or name == worst[0]
            ]
            title = f"Ten times as much, {maker.__name__.replace('_', ' ')}, {way}: the worst of {len(small)} commands"
            if way == "one document" and maker.__name__ in BY_NATURE:
                yield Figure(title, ", ".join(told))
            else:
                yield Figure(title, ", ".join(told), f"≤ {MOST}×", max(growths.values(), default=0) <= MOST)
    gc.enable()
    del os.environ["OFFKEY_WORKERS"]


if __name__ == "__main__":
    for figure in measure(Path(sys.argv[1]), sys.argv[2:]):
        print(*figure, flush=True)
