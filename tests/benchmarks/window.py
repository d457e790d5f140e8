"""How soon the window appears, and how fast it answers. Frames are painted in software, offscreen."""

import random
import statistics
import subprocess
import sys
import time

from tests.benchmarks.timing import Figure, latency, not_measured, seconds
from tests.support import DATA
from tests.support.anafora import entity, relation, write_pair

NEWSWIRE = DATA / "timenorm/gold/Newswire", DATA / "timenorm/runs/chrono/Newswire"

EMPTY_WINDOW = """
import os
from PySide6.QtWidgets import QApplication, QMainWindow
app = QApplication([])
window = QMainWindow()
window.show()
app.processEvents()
os._exit(0)
"""
# The real command, stopped as soon as the text pane has painted a document.
UNTIL_PAINTED = """
import os
from offkey_gui import launch
from offkey_gui.panes.text.canvas import Canvas
paint = Canvas.paintEvent
def paint_and_leave(canvas, event):
    paint(canvas, event)
    if canvas.text:
        os._exit(0)
Canvas.paintEvent = paint_and_leave
launch.main()
"""


def driver():
    from offkey_gui.application import application
    from tests.support.driver import Driver

    application()
    return Driver()


def on_screen(ui, action):
    """Seconds from an action until all that it changed has been painted."""
    from PySide6.QtWidgets import QApplication

    started = time.perf_counter()
    action()
    QApplication.processEvents()
    while ui.state.background.busy:
        time.sleep(0.001)
        QApplication.processEvents()
    QApplication.processEvents()
    return time.perf_counter() - started


def start_up():
    def run(script, *arguments):
        return seconds(
            lambda: subprocess.run([sys.executable, "-c", script, *arguments], check=True, capture_output=True)
        )

    pairs = [(run(EMPTY_WINDOW), run(UNTIL_PAINTED, "view", *NEWSWIRE)) for _ in range(7)]
    empty, ours = map(statistics.median, zip(*pairs, strict=True))
    measured = f"{ours / empty:.1f}× ({ours:.2f} s; an empty PySide6 window {empty:.2f} s)"
    return Figure("Window: Newswire on screen", measured, "≤ 3×", ours <= 3 * empty)


def crowded_text(folder, length, spans, line_end="\n"):
    rng = random.Random(0)
    text = "".join(
        ("lorem ipsum dolor sit amet " * rng.randint(2, 20)).rstrip() + line_end for _ in range(length // 200)
    )
    starts = range(0, length - 10, length // spans)
    key, run = (
        [entity(f"e{start}", f"{start},{start + 5 + (rng.random() < wrong)}", f"Type-{start % 7}") for start in starts]
        for wrong in (0, 0.3)
    )
    return write_pair(folder, key, run, text[:length])


def linked_text(folder, links):
    """2,000 events, with most links between near ones and a tenth of them to the first."""
    rng, events = random.Random(0), [entity(f"e{n}", f"{n * 27},{n * 27 + 5}", "Event") for n in range(2_000)]

    def link(number):
        source = rng.randrange(1, 1_990)
        target = 0 if rng.random() < 0.1 else source + rng.randint(1, 9)
        return relation(
            f"r{number}", "TLINK", Source=f"e{source}", Type=rng.choice(["BEFORE", "CONTAINS"]), Target=f"e{target}"
        )

    key, run = ([*events, *map(link, range(links))] for _ in "kr")
    return write_pair(folder, key, run, "lorem ipsum dolor sit amet " * 2_000)


def scrolling(name, ui):
    view = ui.find("Source text")
    frames = [on_screen(ui, lambda: view.scroll_by(72)) for _ in range(300)]
    yield latency(f"Window: a frame of scrolling, {name}", frames, 16)
    offsets = random.Random(0).sample(range(len(view.text)), 60)
    yield latency(f"Window: a jump, {name}", [on_screen(ui, lambda at=at: view.scroll_to(at)) for at in offsets], 50)


def measure(folder):
    ui = driver()
    if DATA.is_dir():
        yield start_up()
        ui.open(*NEWSWIRE)
        times = [on_screen(ui, lambda unit=unit: ui.state.show_shelf(unit)) for unit in ui.state.run.units[::-1]]
        yield latency("Window: another document", times, 50)
    else:
        yield not_measured("Window: Newswire")
    yield from scrolling("1 MB with 50,000 spans", ui.open(*crowded_text(folder / "1", 1_000_000, 50_000)))
    yield from scrolling("10 MB on one line", ui.open(*crowded_text(folder / "10", 10_000_000, 50_000, " ")))
    yield from scrolling("5,000 links on each side", ui.open(*linked_text(folder / "links", 5_000)))
    yield latency("Window: next of 5,000 links", [on_screen(ui, lambda: ui.state.step(True)) for _ in range(60)], 50)
    pile = [[entity(f"e{n}", "0,4", f"{side}{n}") for n in range(1000)] for side in "KR"]
    ui.open(*write_pair(folder / "pile", *pile, "word"))
    yield latency(
        "Window: next of 1,000 spans on one word", [on_screen(ui, lambda: ui.state.step(True)) for _ in range(40)], 100
    )
    ui.close()
