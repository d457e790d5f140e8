"""Ten annotators, 1,000 documents and 500,000 spans."""

import gc
import json
import random
import subprocess
import sys

from tests.benchmarks.scale import megabytes
from tests.benchmarks.timing import Figure, latency, seconds
from tests.benchmarks.window import driver

TEXT = "The meeting moved to the third of May, before the long summer break.\n" * 50


def project(folder):
    """Each gets one label in twelve and one end in twelve wrong."""
    rng = random.Random(0)
    folder.mkdir()
    for annotator in range(10):
        with (folder / f"a{annotator}.jsonl").open("w") as file:
            for number in range(1_000):
                spans = [
                    [
                        69 * n + 25,
                        69 * n + (30 if rng.random() < 1 / 12 else 37),
                        f"L{(n + (rng.random() < 1 / 12)) % 8}",
                    ]
                    for n in range(50)
                ]
                print(json.dumps({"id": f"doc{number}", "text": f"{TEXT}{number}", "label": spans}), file=file)
    return folder


def measure(folder):
    line = [sys.executable, "-m", __name__, str(project(folder / "project"))]
    found = json.loads(subprocess.run(line, check=True, capture_output=True).stdout)
    name, (reading, agreeing, memory) = "Ten annotators, 500,000 spans", found["agreement"]
    ratio = (reading + agreeing) / reading
    yield Figure(f"{name}: agreement with reading", f"{ratio:.1f}× reading alone ({reading:.1f} s)", "≤ 2×", ratio <= 2)
    yield Figure(f"{name}: memory for agreement", f"{memory:,.0f} MB", "< 1,000 MB", memory < 1000)
    yield latency(f"{name}: a decision", found["decisions"], 50)
    yield Figure(
        f"{name}: accepting the majority", f"{found['accepting']:.1f} s, {found['memory']:,.0f} MB in the window"
    )


def use(path):
    from PySide6.QtTest import QTest

    from offkey.analysis.agreement.measuring import agreement_of
    from offkey.campaigns.team import read_team
    from offkey.model import Inputs

    gc.disable()
    inputs, teams = Inputs(team=(path,)), []
    reading = seconds(lambda: teams.append(read_team(inputs)))
    agreement = reading, seconds(lambda: agreement_of(teams.pop())), megabytes("VmHWM")
    gc.collect()
    ui = driver()
    ui.window.open(inputs)
    ui.settle()
    decisions = [seconds(lambda: (QTest.keyClick(ui.find("Disputes"), "1"), ui.window.repaint())) for _ in range(120)]
    assert ui.find("Progress").text() == "49,880 disputes open"
    accepting = seconds(lambda: ui.press("A"))
    print(
        json.dumps(
            {"agreement": agreement, "decisions": decisions, "accepting": accepting, "memory": megabytes("VmHWM")}
        )
    )


if __name__ == "__main__":
    use(sys.argv[1])
