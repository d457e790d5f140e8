"""The table of scores, in which every number leads to its judgments."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QFrame, QSplitter, QTreeWidget, QTreeWidgetItem

from offkey.files.output import records_as_tsv
from offkey.model import Counts, Outcome, Progress, Row, RowSource, ScoredRun
from offkey.model.judgment import DIFFERENCES
from offkey.model.measure import score_text, score_title
from offkey.model.records import row_record
from offkey.model.rules import counts_by_label
from offkey.model.wording import amount
from offkey_gui.panes.scores.chart import LabelChart
from offkey_gui.state import Shortlist
from offkey_gui.state.filtering import FALSE_ALARMS, HITS, MISSES
from offkey_gui.widgets.basic import Chooser, ElidedLabel, button, column, row, tooltip
from offkey_gui.widgets.on_show import RefreshedWhenShown
from offkey_gui.widgets.tables import RIGHT
from offkey_gui.window import Window

_BEHIND = {
    "Key": HITS | MISSES,
    "R": HITS | MISSES,
    "Run": HITS | FALSE_ALARMS,
    "P": HITS | FALSE_ALARMS,
    "TP": HITS,
    "FP": FALSE_ALARMS,
    "FN": MISSES,
    "TN": frozenset({Outcome.TN}),
    "POS": HITS | MISSES,
    "ACT": HITS | FALSE_ALARMS,
    "COR": HITS,
    "INC": frozenset({Outcome.NEAR_MISS}),
    "MIS": MISSES,
    "SPU": FALSE_ALARMS,
    "NON": frozenset({Outcome.TN}),
}
_WIDEST_NAMES, _NARROWEST_CHART = 260, 200
_CORPUS, _CURRENT = ("corpus", ""), ("current", "")


class _Scored(NamedTuple):
    run: ScoredRun
    units: Sequence[str]
    rows: Sequence[Row]
    by_label: Mapping[str, Counts]


class _Item(QTreeWidgetItem):
    def __init__(self, row: Row, source: RowSource, counts: Sequence[str], scores: Sequence[str], order: int) -> None:
        numbers = [row.columns.get(name, 0) for name in counts]
        name = row.measure.removeprefix(f"{source.parent}:") if source.parent else row.measure
        cells = [
            name,
            *map(amount, numbers),
            *(score_text(n, row.scores[n]) if n in row.scores else "" for n in scores),
        ]
        super().__init__(cells)
        self.source = source
        self._keys = [order, *numbers, *(row.scores.get(score, 0) for score in scores)]
        self.setToolTip(0, tooltip(row.measure))
        for index in range(1, len(cells)):
            self.setTextAlignment(index, RIGHT)

    def __lt__(self, other: QTreeWidgetItem) -> bool:
        index = self.treeWidget().sortColumn()
        return isinstance(other, _Item) and bool(self._keys[index] < other._keys[index])


class ScoresPane(RefreshedWhenShown):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self._state = window.state
        self._scored: _Scored | None = None
        self._asked: object = None
        self._part = Chooser("Which part of the corpus", lambda part: self.invalidate(), 12)
        self._signature = ElidedLabel()
        self._signature.setProperty("faint", True)
        self.tree = QTreeWidget()
        self.tree.setAccessibleName("Scores")
        self.tree.setFrameShape(QFrame.Shape.NoFrame)
        self.tree.setAlternatingRowColors(True)
        self.tree.setUniformRowHeights(True)
        self.tree.setIndentation(14)
        self.tree.header().setStretchLastSection(False)
        self.tree.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        self.tree.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.tree.itemClicked.connect(self._follow_cell)
        self.tree.itemActivated.connect(self._follow_cell)
        self.chart = LabelChart(window.theme, self._follow_bar)
        halves = self._halves = QSplitter()
        halves.setHandleWidth(1)
        halves.addWidget(self.tree)
        halves.addWidget(self.chart)
        bar = row(self._part, self._signature, button("Copy the table", self._copy, "link"), margins=(6, 3))
        bar.setStretch(1, 1)
        layout = column(bar, halves)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.tree)
        self._state.moved.connect(self.invalidate)

    def refresh(self) -> None:
        run, evaluation = self._state.run, self._state.evaluation
        if not (run and evaluation):
            return
        groups = [(name or "(no part)", ("group", name)) for name in run.groups]
        self._part.offer(
            [("Whole corpus", _CORPUS), *groups, (f"This {run.rules.unit_noun}", _CURRENT)], self._part.value
        )
        self._signature.setText(evaluation.signature)
        units = self._units(run)
        # Following a number puts that row's measure on screen, and the table should stay as it is meanwhile.
        if self._scored and run.side is self._scored.run.side and run.measure not in run.rules.measures:
            run = self._scored.run
        if self._asked != (run, units):
            self._asked = run, units
            self._state.background.submit("scores", lambda progress: _score(run, units, progress), self._show)

    def _units(self, run: ScoredRun) -> Sequence[str]:
        kind, name = self._part.value
        if kind == "current":
            place = self._state.place
            unit = place.judgment.unit if place.judgment else place.shelf
            return [unit] if unit in run.units else []
        return run.groups[name] if kind == "group" else run.units

    def _show(self, scored: _Scored) -> None:
        before, self._scored = self._scored, scored
        self.chart.show_counts(scored.by_label)
        if before and before.rows == scored.rows:
            return
        scores = list(dict.fromkeys(name for each in scored.rows for name in each.scores))
        counts = list(dict.fromkeys(name for each in scored.rows for name in each.columns))
        tree = self.tree
        tree.setSortingEnabled(False)
        tree.clear()
        tree.setColumnCount(0)
        tree.setHeaderLabels(["Row", *counts, *map(score_title, scores)])
        sources = {each.measure: scored.run.rules.row_source(each.measure) for each in scored.rows}
        items: dict[str, _Item] = {}
        for order, each in enumerate(scored.rows):
            source = sources[each.measure]
            items[each.measure] = _Item(
                each, source if source.parent in sources else source._replace(parent=None), counts, scores, order
            )
        for item in items.values():
            (items[item.source.parent] if item.source.parent else tree.invisibleRootItem()).addChild(item)
        if headline := items.get(scored.run.measure.name):
            headline.setExpanded(True)
        for index in range(1, tree.columnCount()):
            tree.headerItem().setTextAlignment(index, RIGHT)
            heading = tree.fontMetrics().horizontalAdvance(tree.headerItem().text(index)) + 14
            tree.setColumnWidth(index, max(tree.sizeHintForColumn(index) + 8, heading))
        tree.setSortingEnabled(True)
        self._share_room()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_room()

    def _share_room(self) -> None:
        """The table comes first. The chart goes beside it if there is room, and otherwise under it."""
        tree = self.tree
        names = min(tree.sizeHintForColumn(0) + 8, _WIDEST_NAMES)
        numbers = sum(map(tree.columnWidth, range(1, tree.columnCount()))) + tree.verticalScrollBar().sizeHint().width()
        numbers += 2 * self._halves.handleWidth()
        spare = self.width() - names - numbers
        is_beside = spare >= _NARROWEST_CHART
        self._halves.setOrientation(Qt.Orientation.Horizontal if is_beside else Qt.Orientation.Vertical)
        self._halves.setSizes([names + numbers, spare] if is_beside else [3000, 2000])
        tree.setColumnWidth(0, names if is_beside else names + max(spare, 0))

    def _follow_cell(self, item: QTreeWidgetItem, index: int) -> None:
        if isinstance(item, _Item):
            self._follow(item.source, _BEHIND.get(self.tree.headerItem().text(index), DIFFERENCES))

    def _follow_bar(self, label: str, outcomes: frozenset[Outcome]) -> None:
        if self._scored:
            self._follow(RowSource(self._scored.run.measure.name, label), outcomes)

    def _follow(self, source: RowSource, outcomes: frozenset[Outcome]) -> None:
        if self._scored is None:
            return
        base, units = self._scored.run, self._scored.units
        run = base if source.measure == base.measure.name else base.but(measure=source.measure)
        chosen = self._state.filter.cleared(outcomes=outcomes, label=source.label, whole_corpus=True)

        def work(progress: Progress) -> Shortlist | None:
            judgments = (judgment for unit in units for judgment in run.judgments(unit))
            return None if units is run.units else Shortlist(units[0] if len(units) == 1 else title, list(judgments))

        title = self._part.currentText()
        self._state.background.submit(
            "view", work, lambda shortlist: self._state.show_run(run, chosen._replace(shortlist=shortlist))
        )

    def _copy(self) -> None:
        if self._scored:
            QGuiApplication.clipboard().setText(records_as_tsv(list(map(row_record, self._scored.rows))))
            self._window.say("Copied the score table.")


def _score(run: ScoredRun, units: Sequence[str], progress: Progress) -> _Scored:
    for done, unit in enumerate(units):
        progress("Scoring", done, len(units))
        run.tally(unit)
    by_label = counts_by_label(judgment for unit in units for judgment in run.judgments(unit))
    return _Scored(run, units, run.rows_of(units), by_label)
