"""Redraw the manual's pictures from the bundled samples: `make screenshots`."""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtTest import QTest

from offkey_gui.application import application, settle
from offkey_gui.preferences import Preferences
from offkey_gui.samples import every_sample
from offkey_gui.window import Window

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"

# For each picture: the sample, how many differences to step past, the tab, the theme and the verdicts to give.
PICTURES = {
    "window": ("anafora", 3, "Text", "light", ()),
    "offsets": ("spans", 0, "Offsets", "light", ()),
    "review": ("anafora", 0, "Text", "dark", ("Key right", "Run right", "Key right")),
    "runs": ("runs", 0, "Runs", "light", ()),
    "annotators": ("annotators", 4, "", "light", ()),
}


def draw(name: str, sample: str, steps: int, tab: str, theme: str, verdicts: tuple[str, ...]) -> None:
    window = Window(Preferences(keep_changes=False))
    window.theme.use(theme)
    window.showNormal()
    window.resize(1360, 820)
    window.activateWindow()
    window.open(every_sample()[sample].inputs)
    settle(window)
    for _ in range(steps):
        QTest.keyClick(window.focusWidget(), "n")
    for verdict in verdicts:
        next(command for _, command in window.menus.commands() if command.iconText() == verdict).trigger()
        settle(window)
    if tab:
        window.tabs.show_tab(tab)
    settle(window)
    window.grab().save(str(IMAGES / f"{name}.png"))
    window.close()


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(QT_QPA_PLATFORM="offscreen", OFFKEY_HOME=home)
        application()
        qInstallMessageHandler(lambda kind, context, message: None)
        for picture, scene in PICTURES.items():
            draw(picture, *scene)
