"""The ranking, with its intervals drawn beneath, and the making of ensembles."""

from PySide6.QtCore import Qt

from offkey.analysis.runs.ranking import Ranking, Standing, statistics_of
from offkey.analysis.runs.tables import ranking_sheet
from offkey.model import ScoredRun
from offkey.model.measure import score_title
from offkey_gui.panes.runs.comparing import Comparing, Page
from offkey_gui.panes.runs.ensembles import EnsembleButton
from offkey_gui.panes.runs.intervals import IntervalPlot
from offkey_gui.widgets.basic import Chooser, Scroller, column, label, splitter, tool_row
from offkey_gui.widgets.exportable import export_button
from offkey_gui.widgets.figures import outcomes_behind
from offkey_gui.widgets.saving import figure_button
from offkey_gui.widgets.sheets import SheetTable


class RankingPage(Page):
    def __init__(self, comparing: Comparing) -> None:
        super().__init__(comparing)
        window = comparing.window
        self._statistic = Chooser("Rank by", comparing.set_statistic, 6)
        self._method = label(faint=True, scale=0.9, wrap=True)
        self.table: SheetTable[Standing] = SheetTable("Ranking", self._follow)
        self.chart = IntervalPlot(window.theme, self._state.show_run)
        self._halves = splitter(self.table, Scroller("Intervals", self.chart), direction=Qt.Orientation.Vertical)
        exports = export_button(self.table), figure_button(window, "ranking", self.chart.figure)
        bar = tool_row(label("Rank by", faint=True), self._statistic, EnsembleButton(comparing), None, *exports)
        layout = column(bar, self._halves, tool_row(self._method))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.table)
        self._state.judged.connect(self._mark_current)

    def forget(self) -> None:
        self.table.forget()
        self.chart.show_ranking(None)

    def refresh(self) -> None:
        self.forget()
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
        outcomes = outcomes_behind(title.split()[0])
        self._state.show_run(standing.run, self._state.filter.cleared(outcomes=outcomes, whole_corpus=True))
