"""Every run's DET curve, beside the scores of the run on screen."""

from collections.abc import Sequence

from offkey.model import Progress, ScoredRun
from offkey.model.detection import DetCurve, Detecting, Trial
from offkey_gui.panes.detection.plots import DetPlot, Histograms
from offkey_gui.widgets.basic import boxed, column, splitter, tool_row
from offkey_gui.widgets.on_show import RefreshedWhenShown
from offkey_gui.widgets.saving import figure_button
from offkey_gui.window import Window


class CurvesPane(RefreshedWhenShown):
    def __init__(self, window: Window) -> None:
        super().__init__(window.state)
        self.det = DetPlot(window.theme)
        self.histograms = Histograms(window.theme, window.state.show_only)
        plots: dict[str, DetPlot | Histograms] = {"det": self.det, "scores": self.histograms}
        halves = splitter(
            *(
                boxed(column(tool_row(None, figure_button(window, name, plot.figure)), plot))
                for name, plot in plots.items()
            )
        )
        halves.setSizes([580, 420])
        self.setLayout(column(halves))
        self.setFocusProxy(self.histograms.view)
        self._state.judged.connect(self.invalidate)

    def forget(self) -> None:
        self.det.show_curves({}, "")
        self.histograms.show_trials("", [])

    def refresh(self) -> None:
        evaluation, current = self._state.evaluation, self._state.run
        if not (evaluation and current and isinstance(rules := current.rules, Detecting)):
            return
        runs: Sequence[ScoredRun] = list({run.name: run for run in (*evaluation.runs, current)}.values())

        def work(progress: Progress) -> tuple[dict[str, DetCurve], list[Trial]]:
            curves: dict[str, DetCurve] = {}
            for run in runs:
                progress(f"Tracing {run.name}", len(curves), len(runs))
                curves[run.name] = rules.det_curve(run)
            trials = (trial for unit in current.units for trial in rules.trials(current, unit))
            return curves, [trial for trial in trials if trial.score is not None]

        def done(result: tuple[dict[str, DetCurve], list[Trial]]) -> None:
            self.det.show_curves(result[0], current.name)
            self.histograms.show_trials(current.name, result[1])

        self.forget()
        self._state.background.submit("det", work, self.awaiting(done))
