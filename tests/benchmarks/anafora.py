"""Scoring against anafora.evaluate, whole processes."""

import random
import re
import sys

from tests.benchmarks.timing import OFFKEY, in_turns, not_measured, speed_up
from tests.support import DATA

PEER = [sys.executable, "-m", "anafora.evaluate"]


def thyme_sized(folder, documents=260):
    """The Cancer key repeated, and a run in which a tenth of the spans end one late: 90,000 annotations in all."""
    originals = sorted((DATA / "timenorm/gold/Cancer").glob("*/*.xml"))
    rng = random.Random(0)
    for index in range(documents):
        key = originals[index % len(originals)].read_text(encoding="utf-8")
        run = re.sub(r"\d+(?=</span>)", lambda end: str(int(end[0]) + (rng.random() < 0.1)), key)
        for side, content in (("key", key), ("run", run)):
            document = folder / side / f"doc{index:05}"
            document.mkdir(parents=True)
            (document / f"{document.name}.TimeNorm.{side}.completed.xml").write_text(content, encoding="utf-8")
    return folder / "key", folder / "run"


def measure(folder):
    if not DATA.is_dir():
        yield not_measured("Anafora scoring")
        return
    key, run = thyme_sized(folder)
    pair = ["-r", key, "-p", run]
    commands = [*PEER, *pair], [*OFFKEY, "score", key, run], [*OFFKEY, "as", "anafora.evaluate", *pair]
    peer, *costs = in_turns(*commands, rounds=5)
    for name, ours in zip(("score", "as"), costs, strict=True):
        yield speed_up(f"Anafora, THYME's size, `offkey {name}`", ours.seconds, peer.seconds, "anafora.evaluate", 25)

    key, run = DATA / "anafora-tlink/gold", DATA / "anafora-tlink/runs/perturbed"
    options = ["--include", "TLINK:relType", "--temporal-closure"]
    peer, ours = in_turns([*PEER, "-r", key, "-p", run, *options], [*OFFKEY, "score", key, run, *options])
    yield speed_up("Anafora, temporal closure", ours.seconds, peer.seconds, "anafora.evaluate", 20)
