"""The Scores tab, in which every number leads to its judgments."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from offkey.analysis.breakdowns import KINDS, counts_by_kind
from offkey.files.sheets import Sheet
from offkey.model import Counts, Outcome, Progress, Row, RowSource, ScoredRun
from offkey.model.rows import Rows
from offkey.model.scoring import TALLY
from offkey.report.figures.paper import MOST_ROWS, Drawing
from offkey.report.figures.parts import labels_figure
from offkey.report.tables import grid_sheet
from offkey_gui.panes.scores.breakdown import BreakdownPage
from offkey_gui.panes.scores.chart import LabelChart
from offkey_gui.panes.scores.tree import ScoreTree
from offkey_gui.state import Shortlist
from offkey_gui.state.filtering import EVERYTHING
from offkey_gui.widgets.basic import Chooser, ElidedLabel, column, splitter, tool_row
from offkey_gui.widgets.exportable import Exportable, export_button
from offkey_gui.widgets.figures import outcomes_behind
from offkey_gui.widgets.on_show import RefreshedWhenShown
from offkey_gui.widgets.saving import figure_button
from offkey_gui.widgets.sheets import SheetTable
from offkey_gui.window import Window

_WIDEST_NAMES, _NARROWEST_CHART, _HEIGHT_FOR_BOTH = 260, 200, 480
_CORPUS, _CURRENT = ("corpus", ""), ("current", "")
_TABLE, _CHART, _BREAKDOWN = "Table", "Chart", "Breakdown"
_TOPIC = "scores"


class _Scored(NamedTuple):
    run: ScoredRun
    units: Sequence[str]
    rows: Sequence[Row]
    by_label: Mapping[str, Counts]
    grids: Mapping[str, Sheet[str]]
    """The campaign's own tables, by title. They are of the whole corpus."""


class ScoresPane(RefreshedWhenShown):
    def __init__(self, window: Window) -> None:
        super().__init__(window.state)
        self._scored: _Scored | None = None
        self._asked: object = None
        self._view = Chooser("Which table or chart", lambda view: self._show_view(), 8)
        self._part = Chooser("Which part of the corpus", lambda part: self.invalidate(), 10)
        self._signature = ElidedLabel(faint=True)
        self.tree = ScoreTree(self._follow_cell)
        self.chart = LabelChart(window.theme, self._follow_bar)
        self._grid: SheetTable[str] = SheetTable("The campaign's table")
        self.breakdown = BreakdownPage(window)
        self._halves = splitter(self.tree, self.chart, self._grid, self.breakdown)
        self._export_table = export_button(self._table)
        self._export_plot = figure_button(window, "scores", self._figure)
        bar = tool_row(
            self._view, self._part, self.breakdown.chooser, self._signature, self._export_table, self._export_plot
        )
        bar.setStretch(3, 1)
        layout = column(bar, self._halves)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._view.offer([(_TABLE, _TABLE)], _TABLE)
        self._arrange()
        self._state.moved.connect(self.invalidate)

    def refresh(self) -> None:
        run, evaluation, before = self._state.run, self._state.evaluation, self._scored
        if not (run and evaluation):
            return
        groups = [(name or "(no part)", ("group", name)) for name in run.groups]
        self._part.offer(
            [("Whole corpus", _CORPUS), *groups, (f"This {run.rules.unit_noun}", _CURRENT)], self._part.value
        )
        self._signature.setText(evaluation.signature)
        if before and run.side is not before.run.side:
            # Another run's figures must not stand under this one's name while its own are worked out.
            self.forget()
        elif before and run.measure not in run.rules.measures:
            # Following a number puts that row's measure on screen, and the table should stay as it is meanwhile.
            run = before.run
        wanted = run, self._units(run)
        is_in_hand = self._state.background.is_running(_TOPIC) or (self._scored and self._scored[:2] == wanted)
        if not (wanted == self._asked and is_in_hand):
            self._asked = wanted
            self._state.background.submit(_TOPIC, partial(_score, *wanted), self.awaiting(self._show))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _units(self, run: ScoredRun) -> Sequence[str]:
        kind, name = self._part.value
        if kind == "current":
            place = self._state.place
            unit = place.judgment.unit if place.judgment else place.shelf
            return [unit] if unit in run.units else []
        return run.groups[name] if kind == "group" else run.units

    def forget(self) -> None:
        self._scored = self._asked = None
        self.tree.forget()
        self.chart.show_counts({}, "")
        self._grid.forget()

    def _show(self, scored: _Scored) -> None:
        self._scored = scored
        self._view.offer([(title, title) for title in (_TABLE, _CHART, _BREAKDOWN, *scored.grids)], self._view.value)
        self.chart.show_counts(scored.by_label, scored.run.rules.label_noun)
        self.tree.show_rows(scored.run, scored.rows)
        self._show_view()

    def _show_view(self) -> None:
        if self._scored and (grid := self._scored.grids.get(self._view.value)):
            self._grid.show_sheet(grid)
        self._arrange()

    def _arrange(self) -> None:
        """The table comes first. The chart goes beside it or under it, if there is room."""
        tree, view = self.tree, self._view.value
        names = min(tree.sizeHintForColumn(0) + 8, _WIDEST_NAMES)
        numbers = sum(map(tree.columnWidth, range(1, tree.columnCount()))) + tree.verticalScrollBar().sizeHint().width()
        numbers += 2 * self._halves.handleWidth()
        spare = self.width() - names - numbers
        is_beside, is_grid = spare >= _NARROWEST_CHART, view not in (_TABLE, _CHART, _BREAKDOWN)
        has_chart = view == _CHART or (view == _TABLE and (is_beside or self.height() >= _HEIGHT_FOR_BOTH))
        for widget, is_shown in (
            (tree, view == _TABLE),
            (self.chart, has_chart),
            (self._grid, is_grid),
            (self.breakdown, view == _BREAKDOWN),
            (self.breakdown.chooser, view == _BREAKDOWN),
            (self._part, view in (_TABLE, _CHART)),
            (self._export_table, view != _CHART),
            (self._export_plot, not is_grid),
        ):
            widget.setVisible(is_shown)
        self.setFocusProxy(self._grid if is_grid else tree if view == _TABLE else self._view)
        self._halves.setOrientation(Qt.Orientation.Horizontal if is_beside else Qt.Orientation.Vertical)
        self._halves.setSizes([names + numbers, spare, 1000, 1000] if is_beside else [3000, 2000, 1000, 1000])
        tree.setColumnWidth(0, names if is_beside else names + max(spare, 0))

    def _table(self) -> Exportable:
        tables: dict[str, Exportable] = {_TABLE: self.tree, _BREAKDOWN: self.breakdown.table}
        return tables.get(self._view.value, self._grid)

    def _figure(self) -> Callable[[], Drawing] | None:
        if self._view.value == _BREAKDOWN:
            return self.breakdown.figure()
        return self._scored and partial(labels_figure, [self._scored.run], MOST_ROWS, self._scored.units)

    def _follow_cell(self, row: Row, source: RowSource, heading: str) -> None:
        if heading in row.tallies:
            self._follow(source, EVERYTHING, heading)
        else:
            self._follow(source, outcomes_behind(heading))

    def _follow_bar(self, label: str, outcomes: frozenset[Outcome]) -> None:
        if self._scored:
            self._follow(RowSource(self._scored.run.measure.name, label), outcomes)

    def _follow(self, source: RowSource, outcomes: frozenset[Outcome], tally: str = "") -> None:
        """A tally of the campaign's own leads to the judgments that add to it."""
        if self._scored is None:
            return
        base, units = self._scored.run, self._scored.units
        run = base if source.measure == base.measure.name else base.but(measure=source.measure)
        chosen = self._state.filter.cleared(outcomes=outcomes, label=source.label, whole_corpus=True)
        part = "" if units is run.units else units[0] if len(units) == 1 else self._part.currentText()
        title = " in ".join(filter(None, [tally, part]))

        def work(progress: Progress) -> Shortlist | None:
            judgments = (judgment for unit in units for judgment in run.judgments(unit))
            counted = (each for each in judgments if not tally or each.counts.extra.get(tally))
            return Shortlist(title, Rows.of(run, counted)) if title else None

        self._state.background.submit(
            "shortlist", work, lambda shortlist: self._state.show_run(run, chosen._replace(shortlist=shortlist))
        )


def _score(run: ScoredRun, units: Sequence[str], progress: Progress) -> _Scored:
    if len(units) > 1:
        run.prepare([TALLY, KINDS], progress, "Scoring")
    by_label = counts_by_kind(run, units)
    grids = {grid.title: grid_sheet(grid) for grid in run.rules.grids(run)}
    return _Scored(run, units, run.rows_of(units), by_label, grids)
