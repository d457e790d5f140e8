"""Key and run as bars on a date axis: a tab for the whole document, and a strip for the selected judgment."""

from functools import partial

from PySide6.QtWidgets import QWidget

from offkey.model.timeline import HasTimeline
from offkey_gui.widgets.plot_loading import load_plots
from offkey_gui.window import Window

TITLE = "Timeline"


def install(window: Window) -> None:
    def applies() -> bool:
        return window.state.evaluation is not None and isinstance(window.state.evaluation.rules, HasTimeline)

    def build() -> QWidget:
        from offkey_gui.panes.timeline.pane import TimelinePane

        return TimelinePane(window)

    def add_strip() -> None:
        if applies():
            from offkey_gui.panes.timeline.strip import Strip

            window.state.opened.disconnect(add_strip)
            window.under_inspector.insertWidget(0, Strip(window, TITLE))

    window.tabs.add(TITLE, build, 15, applies, partial(load_plots, window.state.background))
    window.state.opened.connect(add_strip)
