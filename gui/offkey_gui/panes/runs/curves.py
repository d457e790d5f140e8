"""Precision against recall for every run, and the best threshold of each that has confidences."""

from collections.abc import Mapping, Sequence

from offkey.analysis.runs.comparison import Comparison
from offkey.analysis.runs.curves import Curve
from offkey.analysis.runs.tables import curves_sheet
from offkey.model import ScoredRun
from offkey_gui.panes.runs.comparing import Comparing, Page
from offkey_gui.panes.runs.threshold import ThresholdBar
from offkey_gui.panes.runs.trade_off import TradeOffPlot
from offkey_gui.widgets.basic import ElidedLabel, column, tool_row, tooltip
from offkey_gui.widgets.exportable import export_button
from offkey_gui.widgets.saving import figure_button
from offkey_gui.widgets.sheets import SheetTable

_MOST_ROWS = 3


class CurvesPage(Page):
    def __init__(self, comparing: Comparing, threshold: ThresholdBar) -> None:
        super().__init__(comparing)
        window = comparing.window
        self._threshold = threshold
        self._hint = ElidedLabel(faint=True)
        self.chart = TradeOffPlot(window.theme, threshold, window.state.show_run)
        self.table: SheetTable[Curve] = SheetTable("Thresholds", self._follow)
        self._export_table = export_button(self.table)
        bar = tool_row(self._hint, self._export_table, figure_button(window, "curves", self.chart.figure))
        bar.setStretch(0, 1)
        layout = column(bar, self.chart, self.table)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.table)

    def forget(self) -> None:
        self.table.forget()
        self.chart.show_runs((), {})

    def refresh(self) -> None:
        def work(comparison: Comparison) -> tuple[Sequence[ScoredRun], Mapping[ScoredRun, Curve]]:
            for done, run in enumerate(comparison.runs):
                comparison.progress("Scoring the runs", done, len(comparison.runs))
                _ = run.headline
            return comparison.runs, comparison.curves

        self.forget()
        self.ask(work, lambda result: self._show(*result))

    def _show(self, runs: Sequence[ScoredRun], curves: Mapping[ScoredRun, Curve]) -> None:
        self.chart.show_runs(runs, curves)
        sheet = curves_sheet(list(curves.values()))
        self.table.show_sheet(sheet)
        self.table.horizontalHeader().setToolTip(tooltip(sheet.caption))
        rows = self.table.verticalHeader().defaultSectionSize() * min(len(curves), _MOST_ROWS)
        self.table.setFixedHeight(self.table.horizontalHeader().sizeHint().height() + rows)
        self.table.setVisible(bool(curves))
        self._export_table.setVisible(bool(curves))
        self._hint.setText(
            "Drag along a curve to set its threshold." if curves else "No run has confidences, so each is a point."
        )
        self._threshold.offer(list(curves.values()))

    def _follow(self, curve: Curve, title: str) -> None:
        is_cut_off = title.startswith("P@")
        self._threshold.jump(curve, curve.index_keeping(int(title[2:])) if is_cut_off else curve.best)
