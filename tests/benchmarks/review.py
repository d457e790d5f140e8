"""From a verdict's key to the next difference on screen, with the verdict on disk and the what-if score updated."""

import random
import time

from tests.benchmarks.anafora import thyme_sized
from tests.benchmarks.timing import Figure, latency, not_measured, seconds
from tests.benchmarks.window import driver, on_screen
from tests.support import DATA

PRESSES = 200
TEXT = ("lorem ipsum dolor sit amet " * 6 + "\n") * 80
"""The corpus comes without its texts, so this stands in for each."""


def press(ui, key):
    from PySide6.QtGui import QKeySequence
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    progress, before = ui.find("Progress of the review"), ui.state.place.judgment
    shown = progress.text()

    def act():
        QTest.keySequence(ui.window.focusWidget(), QKeySequence(key))
        while ui.state.background.is_running("what if"):
            time.sleep(0.0005)
            QApplication.processEvents()

    taken = on_screen(ui, act)
    assert ui.state.place.judgment is not before
    assert progress.text() != shown
    return taken


def measure(folder):
    if not DATA.is_dir():
        yield not_measured("Review: a verdict")
        return
    key, run = thyme_sized(folder)
    for document in key.iterdir():
        (document / document.name).write_text(TEXT, encoding="utf-8")
    ui, rng = driver().open(key, run), random.Random(0)
    ui.press("1")
    yield latency("Review: a verdict, THYME's size", [press(ui, rng.choice("12")) for _ in range(PRESSES)], 50)

    most = ui.state.passing[: len(ui.state.passing) * 3 // 4]
    ui.window.verdict_asked.emit("Most", most)
    ui.settle()
    taken = seconds(lambda: ui.press("2"))
    yield Figure(f"Review: one verdict for {len(most):,} differences", f"{taken:.2f} s")
    ui.window.activateWindow()
    ui.settle()
    ui.press("Shift+N")
    times = [press(ui, rng.choice("12")) for _ in range(PRESSES)]
    yield latency("Review: a verdict, with three quarters decided", times, 50)
    ui.close()
