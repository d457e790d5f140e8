"""A million annotations over 10,000 documents, against a tenth of that."""

import gc
import json
import random
import re
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

from tests.benchmarks.timing import OFFKEY, Figure, process_cost, seconds
from tests.benchmarks.window import driver, on_screen
from tests.support.anafora import entity, write_pair

TEXT = "The meeting moved to the third of May, before the long summer break.\n" * 50 + "That was unusual."


def corpus(folder, documents):
    """Fifty annotations a side in each document, a third of them linked, and one in seven wrong."""
    rng = random.Random(0)

    def side(wrong):
        return [
            entity(
                f"{n}@e",
                f"{69 * n + 34},{69 * n + 37 + (rng.random() < wrong)}",
                f"Type-{n % 12}",
                Value=str(n % 5 + (rng.random() < wrong)),
                Modifier="",
                Link=f"{n + 1}@e" * (n % 3 == 0),
            )
            for n in range(50)
        ]

    for index in range(documents):
        pair = write_pair(folder, side(0), side(0.07), TEXT, f"doc{index:05}")
    return pair


def growth(name, small, large, unit, most=12, cap=None):
    measured = f"{large / small:.1f}× ({large:,.1f} {unit}; a tenth of the size {small:,.1f} {unit})"
    target = f"≤ {most}×" + (f", under {cap:,} {unit}" if cap else "")
    return Figure(name, measured, target, large <= most * small and (cap is None or large < cap))


def measure(folder):
    small, large = corpus(folder / "small", 1_000), corpus(folder / "large", 10_000)
    costs = [process_cost([*OFFKEY, "score", *pair], repeats) for pair, repeats in ((small, 3), (large, 1))]
    yield growth("A million annotations: `score`, time", *(cost.seconds for cost in costs), "s")
    yield growth("A million annotations: `score`, memory", *(cost.megabytes for cost in costs), "MB", cap=150)
    few, small, large = (
        json.loads(subprocess.run([sys.executable, "-m", __name__, *pair], check=True, capture_output=True).stdout)
        for pair in (corpus(folder / "few", 100), small, large)
    )
    first = f"{large['first'] / few['first']:.1f}× what 100 files take ({large['first']:.2f} s)"
    yield Figure("A million annotations: the first document", first, "≤ 1.5×", large["first"] <= 1.5 * few["first"])
    yield Figure("A million annotations: one file changes", f"{large['reload']:.1f} s", "≤ 1 s", large["reload"] <= 1)
    yield Figure("A million annotations: memory for each change of measure", f"{large['measure']:.0f} MB")
    yield growth("A million annotations: window, time to open", small["open"], large["open"], "s")
    yield growth("A million annotations: window, memory", small["memory"], large["memory"], "MB", cap=400)
    stall = large["stall"] * 1000
    yield Figure("A million annotations: window, longest stall", f"{stall:.0f} ms", "≤ 100 ms", stall <= 100)
    for name, taken in large["analyses"].items():
        yield Figure(f"A million annotations: {name}", f"{taken:.2f} s", "< 2 s", taken < 2)
    for name, taken in large["actions"].items():
        yield Figure(f"A million annotations: {name}", f"{taken:.2f} s", "< 1 s", taken < 1)


def analyses_in(ui):
    from offkey.analysis.concordance import pattern_for

    ui.menu("Clear the Filters")
    yield "patterns", lambda: ui.tab("Patterns")
    ui.tab("Scores")
    yield "a breakdown", lambda: ui.choose("Which table or chart", "Breakdown")
    ui.menu("Find in All the Texts")
    places = ui.find("Places in all the texts").parent()
    yield "find a word in the texts, 10,000 times", lambda: (places.search(pattern_for("unusual")), ui.settle())


def use_window(key, run):
    from PySide6.QtCore import Qt, QTimer

    from offkey.model import Inputs
    from offkey_gui.state.filtering import EVERYTHING

    gc.disable()
    ui, beats = driver(), []
    heart = QTimer(interval=5)
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    heart.start()
    state, firsts = ui.state, []
    state.opened.connect(lambda: firsts.append(time.perf_counter()))
    started = time.perf_counter()
    opened = on_screen(ui, lambda: ui.window.open(Inputs(key, (run,))))
    ui.settle()
    header = ui.find("Judgments").horizontalHeader()

    def sort_by(title):
        titles = [column.title for column in ui.find("Judgments").item_model.columns]
        header.setSortIndicator(titles.index(title), Qt.SortOrder.AscendingOrder)

    actions = {
        "list all judgments": lambda: state.set_filter(whole_corpus=True, outcomes=EVERYTHING),
        "sort them by label": lambda: sort_by("Statement"),
        "sort them by offsets": lambda: sort_by("Offsets"),
        "filter them by label": lambda: state.set_filter(label="Type-3", order=None),
        "search them": lambda: state.set_filter(label=None, search="may,"),
    }
    times = {name: on_screen(ui, action) for name, action in actions.items()}
    analyses = {name: seconds(action) for name, action in analyses_in(ui)}
    before = megabytes("VmRSS")
    for measure in ("Span and type", "Span, type") * 2:
        ui.choose("Measure", measure)
    for_measures = (megabytes("VmRSS") - before) / 4
    changed = next(Path(run).glob("*/*.xml"))
    changed.write_text(changed.read_text().replace("Type-1<", "Type-2<"))
    reload = on_screen(ui, state.reopen)
    stall = max(later - earlier for earlier, later in pairwise(beats))
    figures = {"open": opened, "first": firsts[0] - started, "stall": stall, "memory": megabytes("VmHWM")}
    print(json.dumps({**figures, "reload": reload, "measure": for_measures, "actions": times, "analyses": analyses}))


def megabytes(name):
    """Not ru_maxrss, which starts at the parent's peak."""
    return int(re.search(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


if __name__ == "__main__":
    use_window(*sys.argv[1:])
