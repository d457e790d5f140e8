"""For runs that are tables of detection scores: one unit's scores, DET curves and the confusion map."""

from functools import partial

from PySide6.QtWidgets import QWidget

from offkey.model.detection import Detecting
from offkey_gui.widgets.plot_loading import load_plots
from offkey_gui.window import Window


def install(window: Window) -> None:
    def applies() -> bool:
        return window.state.evaluation is not None and isinstance(window.state.evaluation.rules, Detecting)

    def trials() -> QWidget:
        from offkey_gui.panes.detection.trials import TrialsPane

        return TrialsPane(window)

    def curves() -> QWidget:
        from offkey_gui.panes.detection.curves import CurvesPane

        return CurvesPane(window)

    def confusions() -> QWidget:
        from offkey_gui.panes.detection.confusions import ConfusionsPane

        return ConfusionsPane(window)

    window.tabs.add("Trials", trials, 10, applies)
    window.tabs.add("DET", curves, 22, applies, partial(load_plots, window.state.background))
    window.tabs.add("Confusions", confusions, 23, applies)
