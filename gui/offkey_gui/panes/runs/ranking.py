"""The ranking, with its intervals drawn beneath, and the making of ensembles."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QSplitter

from offkey.analysis.runs.ranking import Ranking, Standing, statistics_of
from offkey.analysis.runs.tables import ranking_sheet
from offkey.model import Outcome, ScoredRun
from offkey.model.judgment import DIFFERENCES
from offkey.model.measure import score_title
from offkey_gui.panes.runs.comparing import Comparing, Page
from offkey_gui.panes.runs.ensembles import EnsembleButton
from offkey_gui.panes.runs.intervals import IntervalPlot
from offkey_gui.panes.runs.sheet_table import SheetTable
from offkey_gui.state.filtering import FALSE_ALARMS, HITS, MISSES
from offkey_gui.widgets.basic import Chooser, column, label, row
from offkey_gui.widgets.plot_export import export_button

_BEHIND = {
    "TP": HITS,
    "FP": FALSE_ALARMS,
    "FN": MISSES,
    "TN": frozenset({Outcome.TN}),
    "P": HITS | FALSE_ALARMS,
    "R": HITS | MISSES,
}


class RankingPage(Page):
    def __init__(self, comparing: Comparing) -> None:
        super().__init__(comparing)
        window = comparing.window
        self._state = window.state
        self._statistic = Chooser("Rank by", comparing.set_statistic, 6)
        self._method = label(faint=True, scale=0.9, wrap=True)
        self.table: SheetTable[Standing] = SheetTable("Ranking", window, self._follow)
        self.chart = IntervalPlot(window.theme, self._state.show_run)
        self._halves = QSplitter(Qt.Orientation.Vertical)
        self._halves.setHandleWidth(1)
        self._halves.addWidget(self.table)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setAccessibleName("Intervals")
        scroller.setWidget(self.chart)
        self._halves.addWidget(scroller)
        exports = self.table.export_button(), export_button(window, self.chart, "ranking")
        bar = row(
            label("Rank by", faint=True), self._statistic, EnsembleButton(comparing), None, *exports, margins=(6, 3)
        )
        layout = column(bar, self._halves, row(self._method, margins=(6, 3)))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.table)
        self._state.judged.connect(self._mark_current)

    def refresh(self) -> None:
        self.table.set_items(())
        self.chart.show_ranking(None)
        self.ask(lambda comparison: comparison.ranking, self._show)

    def _show(self, ranking: Ranking) -> None:
        names = statistics_of(ranking.standings[0].run)
        self._statistic.offer([(score_title(name), name) for name in names], ranking.statistic)
        self.table.show_sheet(ranking_sheet(ranking))
        self.chart.show_ranking(ranking)
        self._method.setText(" ".join([*(problem.message for problem in ranking.problems), ranking.method]))
        room = self._halves.height()
        rows = self.table.verticalHeader().length() + self.table.horizontalHeader().height() + 14
        self._halves.setSizes([min(rows, room * 3 // 5), room - min(rows, room * 3 // 5)])
        self._mark_current()
        self.table.scrollToTop()

    def _mark_current(self) -> None:
        shown: ScoredRun | None = self._state.run
        sides = [standing.run.side for standing in self.table.items]
        self.table.set_current(sides.index(shown.side) if shown and shown.side in sides else None)

    def _follow(self, standing: Standing, title: str) -> None:
        outcomes = _BEHIND.get(title.split()[0], DIFFERENCES)
        self._state.show_run(standing.run, self._state.filter.cleared(outcomes=outcomes, whole_corpus=True))
