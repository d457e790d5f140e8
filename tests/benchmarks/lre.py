"""Fusing five bundles of the evaluation's real size, against only reading them with pandas. Whole processes."""

import sys

from tests.benchmarks.timing import OFFKEY, Figure, in_turns, process_cost
from tests.support.lre import Corpus, write_zip

_READ_WITH_PANDAS = r"""
import sys, zipfile, pandas
for path in sys.argv[1:]:
    with zipfile.ZipFile(path) as bundle:
        for name in bundle.namelist():
            pandas.read_csv(bundle.open(name), sep=r"\s+", header=None)
"""


def measure(folder):
    corpus = Corpus(development=10_000, evaluation=7_530)
    (folder / "dev.key").write_text(corpus.key())
    (folder / "eval.key").write_text(corpus.key(evaluation=True))
    bundles = [
        write_zip(folder / f"subsystem{number}.zip", corpus.bundle(width, 1.6 + number / 10, digits=4))
        for number, width in enumerate((14, 14, 14, 20, 20), 1)
    ]
    fuse = [*OFFKEY, "fuse", *bundles, "--key", folder / "dev.key", "-o", folder / "fused"]
    reading, ours = in_turns([sys.executable, "-c", _READ_WITH_PANDAS, *bundles], fuse)
    peer = reading.seconds
    measured = f"{ours.seconds / peer:.1f}× ({ours.seconds:.2f} s, {ours.megabytes:.0f} MB; pandas {peer:.2f} s)"
    yield Figure("LRE07, fusing five real-sized bundles", measured, "≤ 3× reading them", ours.seconds <= 3 * peer)
    scoring = process_cost([*OFFKEY, "score", folder / "eval.key", folder / "fused/eval.submit"])
    yield Figure("LRE07, scoring a real-sized submit file", f"{scoring.seconds:.2f} s, {scoring.megabytes:.0f} MB")
