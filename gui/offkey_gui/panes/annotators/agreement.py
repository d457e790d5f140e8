"""The figures of agreement, the pairs as a heat map, and the tables whose cells open their cases."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from offkey.analysis.agreement.measuring import Slice, Standing
from offkey.analysis.agreement.pairs import Pair
from offkey.analysis.agreement.tables import SHEETS, method, places, summary_sheet
from offkey_gui.panes.annotators import queue
from offkey_gui.panes.annotators.work import TeamWork
from offkey_gui.widgets.basic import Chooser, boxed, button, column, label, message_label, splitter, tool_row, tooltip
from offkey_gui.widgets.exportable import export_button
from offkey_gui.widgets.sheets import SheetTable

_TABLES = {
    "pairs": "Pairs of annotators",
    "labels": "By label",
    "documents": "By document",
    "annotators": "Each against the others",
    "confusions": "Labels that are confused",
}
_SHADES = {"f1": "F1", "overlap_f1": "F1, overlapping", "kappa": "Cohen's kappa"}
_DARKEST = 0.55


class AgreementTab(QWidget):
    def __init__(self, work: TeamWork, show_cases: Callable[[queue.Shortlist], object]) -> None:
        super().__init__()
        self._work = work
        self._show_cases = show_cases
        self._summary = SheetTable[Any]("Agreement")
        self._method = message_label("Method", faint=True)
        self._measures = Chooser(
            "Measure of agreement", lambda name: work.open(work.inputs._replace(measure=name), True), 22
        )
        self._shade = Chooser("What the heat map shows", lambda name: self._draw_map(), 14)
        self._map = QTableWidget()
        self._map.setAccessibleName("Heat map of the pairs")
        self._map.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self._map.setTabKeyNavigation(False)
        self._map.clicked.connect(self._follow_cell)
        self._map.activated.connect(self._follow_cell)
        self._which = Chooser("Which table", lambda name: self._fill_table(), 24)
        self._table = SheetTable[Any]("Table of agreement", self._follow)
        self._opener = button("Open the pair as key and run", self._open_pair, "link")
        self._hint = label("Choose a row to see its cases.", faint=True)
        figures = column(
            tool_row(self._measures, None, export_button(self._summary)), self._summary, tool_row(self._method)
        )
        upper = splitter(boxed(figures), boxed(column(tool_row(self._shade, None), self._map)))
        upper.setSizes([600, 500])
        lower = column(tool_row(self._which, self._hint, None, self._opener, export_button(self._table)), self._table)
        halves = splitter(upper, boxed(lower), direction=Qt.Orientation.Vertical)
        halves.setSizes([300, 400])
        self.setLayout(column(halves))
        self.setFocusProxy(self._table)
        work.opened.connect(self._opened)
        work.window.theme.changed.connect(self._draw_map)

    def _opened(self) -> None:
        if agreement := self._work.agreement:
            offered = {each.name: each.title for each in (*agreement.measures, agreement.measure)}
            self._measures.offer([(title, name) for name, title in offered.items()], agreement.measure.name)
            self._which.offer(
                [(t, name) for name, t in _TABLES.items()][: None if agreement.team else 2], self._which.value
            )
            self._shade.offer(
                [(t, name) for name, t in _SHADES.items()][: None if agreement.team else 1], self._shade.value
            )
            self._summary.show_sheet(summary_sheet(agreement))
            self._method.setText(method(agreement))
            self._fill_table()
            self._draw_map()

    def _fill_table(self) -> None:
        if agreement := self._work.agreement:
            self._table.show_sheet(SHEETS[self._which.value](agreement))
            self._table.set_current(0 if self._table.items else None)
            self._opener.setVisible(self._which.value == "pairs" and all(pair.inputs for pair in agreement.pairs))

    def _draw_map(self) -> None:
        agreement, colours = self._work.agreement, self._work.window.theme.colours
        if agreement is None:
            return
        names = list(agreement.annotators)
        self._map.clear()
        self._map.setRowCount(len(names))
        self._map.setColumnCount(len(names))
        self._map.setHorizontalHeaderLabels(names)
        self._map.setVerticalHeaderLabels(names)
        mode = QHeaderView.ResizeMode.Stretch if len(names) < 9 else QHeaderView.ResizeMode.ResizeToContents
        for header in (self._map.horizontalHeader(), self._map.verticalHeader()):
            header.setSectionResizeMode(mode)
        for pair in agreement.pairs:
            value, places_of = (
                getattr(pair, self._shade.value).value,
                (names.index(pair.first), names.index(pair.second)),
            )
            for row, place in (places_of, places_of[::-1]):
                cell, shade = QTableWidgetItem("–" if value is None else places(value)), QColor(colours.accent)
                shade.setAlphaF(_DARKEST * max(value or 0, 0) ** 2)
                cell.setBackground(shade)
                cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                cell.setToolTip(tooltip(f"{pair.first} and {pair.second}"))
                self._map.setItem(row, place, cell)

    def _follow_cell(self, index: QModelIndex) -> None:
        if agreement := self._work.agreement:
            both = {agreement.annotators[index.row()], agreement.annotators[index.column()]}
            for pair in (each for each in agreement.pairs if {each.first, each.second} == both):
                self._follow(pair, "")

    def _follow(self, item: Any, title: str) -> None:
        team = self._work.agreement.team if self._work.agreement else None
        if team is None:
            self._open(item if isinstance(item, Pair) else item[0])
        elif isinstance(item, Pair):
            self._show_cases(queue.between(team, item.first, item.second))
        elif isinstance(item, Standing):
            self._show_cases(queue.against_the_others(team, item.name))
        elif isinstance(item, Slice):
            self._show_cases((queue.with_label if self._which.value == "labels" else queue.in_document)(item.name))
        else:
            self._show_cases(queue.confusing(*item[:2]))

    def _open_pair(self) -> None:
        self._open(self._table.items[max(self._table.currentIndex().row(), 0)])

    def _open(self, pair: Pair) -> None:
        if pair.inputs:
            self._work.window.open(pair.inputs)
