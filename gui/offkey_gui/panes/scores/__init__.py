"""The score table, and a chart of where the errors are."""

from functools import partial

from PySide6.QtWidgets import QWidget

from offkey_gui.widgets.plot_loading import load_plots
from offkey_gui.window import Window


def install(window: Window) -> None:
    def build() -> QWidget:
        from offkey_gui.panes.scores.pane import ScoresPane

        return ScoresPane(window)

    window.tabs.add(
        "Scores",
        build,
        20,
        lambda: window.state.evaluation and window.state.evaluation.key,
        partial(load_plots, window.state.background),
    )
