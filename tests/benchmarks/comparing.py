"""Significance tests against reading and scoring and against SciPy, and dragging the threshold."""

import random
import time
from itertools import combinations
from unittest.mock import patch

import numpy as np
from scipy.stats import permutation_test

from offkey import evaluate
from offkey.analysis.runs.ranking import rank
from offkey.campaigns.loading import collector_paused
from offkey.files.source import SourceFile
from tests.benchmarks.timing import Figure, latency, seconds, speed_up
from tests.benchmarks.window import driver

RUNS, DOCUMENTS = 20, 1_000
PEER_PAIRS = 10
"""Every pair costs SciPy the same, so only these are timed."""


def write_table(file, items, skill, seed, has_confidences=False):
    """The key has `items` five-letter words in each document. A run puts some of them a letter late."""
    rng, lines = random.Random(seed), ["document\tstart\tend\tlabel" + "\tconfidence" * has_confidences]
    for document in range(DOCUMENTS):
        for start in range(0, items * 12, 12):
            is_right = rng.random() < skill
            confidence = f"\t{rng.random() * 0.7 + 0.3 * is_right:.7f}" * has_confidences
            lines.append(f"d{document:04}\t{start + (not is_right)}\t{start + 5}\tName{confidence}")
    file.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return file


def uses_of(key, runs):
    """How often the key is parsed, and how often its bytes are read, as they also are to recognise and checksum it."""
    with (
        patch.object(SourceFile, "decoded", autospec=True, side_effect=SourceFile.decoded) as parsed,
        patch.object(SourceFile, "read", autospec=True, side_effect=SourceFile.read) as read,
    ):
        evaluate(key, *runs)
    return [sum(call.args[0].name == key.name for call in each.call_args_list) for each in (parsed, read)]


def scipy_test(a, b):
    cells = np.array([(each.tp, each.key + each.run) for run in (a, b) for each in map(run.counts, run.units)])
    hits, sizes = np.ascontiguousarray(cells.T)

    def difference(x, y, axis):
        return abs(2 * hits[x].sum(axis) / sizes[x].sum(axis) - 2 * hits[y].sum(axis) / sizes[y].sum(axis))

    rows = np.arange(DOCUMENTS), np.arange(DOCUMENTS, 2 * DOCUMENTS)
    return permutation_test(rows, difference, permutation_type="samples", alternative="greater", batch=500, rng=0)


def testing(folder):
    key = write_table(folder / "key.tsv", 10, 1, 0)
    files = [write_table(folder / f"run{number}.tsv", 10, 0.7 + number / 500, number) for number in range(RUNS)]
    (_, for_one), (parsed, for_all) = uses_of(key, files[:1]), uses_of(key, files)
    measured = f"{parsed} (file opened: {for_all}; for one run: {for_one})"
    yield Figure(f"Times that the key is parsed for {RUNS} runs", measured, "1", parsed == 1 and for_all == for_one)

    runs = []
    with collector_paused():
        scoring = seconds(lambda: runs.extend(run for run in evaluate(key, *files).runs if run.rows and run.headline))
        ours = seconds(lambda: rank(runs))
    pairs = list(combinations(runs, 2))
    name = f"{len(pairs)} tests and all intervals, {RUNS} runs over {DOCUMENTS:,} documents"
    yield speed_up(name, ours, scoring, "reading and scoring", 1)
    peer = seconds(lambda: [scipy_test(*pair) for pair in pairs[:PEER_PAIRS]]) * len(pairs) / PEER_PAIRS
    yield speed_up(name, ours, peer, f"scipy.stats.permutation_test, scaled from {PEER_PAIRS} pairs,", 10)


def dragging(folder):
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    (folder / "texts").mkdir()
    for document in range(DOCUMENTS):
        (folder / f"texts/d{document:04}.txt").write_text("Marsh meets " * 100, encoding="utf-8")
    key = write_table(folder / "large-key.tsv", 100, 1, 0)
    run = write_table(folder / "confident.tsv", 100, 0.7, 1, has_confidences=True)
    ui = driver().open(key, run, text=folder / "texts")
    chart = ui.tab("Runs").pages.show_tab("Curves").chart
    ui.settle()

    def drag(widget, points):
        QTest.mousePress(widget, Qt.MouseButton.LeftButton, pos=points[0])
        drafts = set()
        for point in points[1:]:
            started = time.perf_counter()
            QTest.mouseMove(widget, point)
            QApplication.processEvents()
            yield time.perf_counter() - started
            drafts.add(ui.state.draft)
        assert len(drafts) > len(points) // 2, "the drag did not move the threshold"
        QTest.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=points[-1])

    along = [chart.position_of(0.69 - step / 100, 0.85).toPoint() for step in range(60)]
    name = "Dragging the threshold on 100,000 predictions"
    yield latency(f"{name}: the curve and scores", list(drag(chart.view.viewport(), along)), 50)
    yield Figure(f"{name}: from release to the whole corpus listed again", f"{seconds(ui.settle):.2f} s")
    ui.click("Drop the threshold")
    ui.tab("Text")
    ui.menu("Threshold")
    slider = ui.find("Threshold")
    across = [QPoint(5 + step * slider.width() // 70, slider.height() // 2) for step in range(60)]
    yield latency(f"{name}: the highlights and scores", list(drag(slider, across)), 50)
    ui.settle()
    ui.close()


def measure(folder):
    yield from testing(folder)
    yield from dragging(folder)
