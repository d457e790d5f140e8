"""Several runs at once: ranking, what was fixed and broken, curves, ensembles, key errors and the report."""

from functools import cache, partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from offkey.analysis.runs.thresholds import has_confidences
from offkey_gui.widgets.plot_loading import load_plots
from offkey_gui.window import Window

if TYPE_CHECKING:
    from offkey_gui.panes.runs.comparing import Comparing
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

    @cache
    def comparing() -> "Comparing":
        from offkey_gui.panes.runs.comparing import Comparing

        return Comparing(window)

    def report(with_text: bool) -> None:
        from offkey_gui.panes.runs.report import save_report

        save_report(comparing(), with_text)

    def has_key() -> bool:
        return bool(state.evaluation and state.evaluation.key)

    def build() -> QWidget:
        from offkey_gui.panes.runs.pane import RunsPane

        return RunsPane(comparing(), threshold_bar())

    window.tabs.add("Runs", build, 25, applies, partial(load_plots, state.background))
    add = window.menus.add
    add("File", "Save a Report…", lambda: report(True), section=30, enabled=has_key)
    add("File", "Save a Report Without the Texts…", lambda: report(False), section=30, enabled=has_key)
    add("View", "Threshold", lambda: threshold_bar().take_focus(), "Ctrl+T", section=25, enabled=lambda: confident)
    add("View", "Hide the Second Run", lambda: state.show_beside(None), section=25, enabled=lambda: state.beside)
    state.judged.connect(window.menus.refresh)
