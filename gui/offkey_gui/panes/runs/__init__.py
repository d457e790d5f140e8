"""Several runs at once: ranking, what was fixed and broken, curves, ensembles and likely key errors."""

from functools import cache
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from offkey.analysis.runs.thresholds import has_confidences
from offkey_gui.window import Window

if TYPE_CHECKING:
    from offkey_gui.panes.runs.threshold import ThresholdBar


def install(window: Window) -> None:
    state = window.state
    confident = False

    def applies() -> bool:
        nonlocal confident
        evaluation = state.evaluation
        runs = evaluation.runs if evaluation and evaluation.key else ()
        confident = any(map(has_confidences, runs))
        return confident or len(runs) > 1

    @cache
    def threshold_bar() -> "ThresholdBar":
        from offkey_gui.panes.runs.threshold import ThresholdBar

        bar = ThresholdBar(window)
        window.bottom.insertWidget(0, bar)
        return bar

    def build() -> QWidget:
        from offkey_gui.panes.runs.pane import RunsPane

        return RunsPane(window, threshold_bar())

    window.tabs.add("Runs", build, 25, applies)
    add = window.menus.add
    add("View", "Threshold", lambda: threshold_bar().take_focus(), "Ctrl+T", section=25, enabled=lambda: confident)
    add("View", "Hide the Second Run", lambda: state.show_beside(None), section=25, enabled=lambda: state.beside)
