"""Each document's state, beside a plot of its spans' displacement."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QWidget

from offkey.model.wording import counted
from offkey.offsets.checking import Findings
from offkey_gui.panes.offsets.checker import Checker
from offkey_gui.panes.offsets.suspects import Line
from offkey_gui.widgets.basic import boxed, button, column, splitter, tool_row
from offkey_gui.widgets.names import NameDelegate, Names
from offkey_gui.widgets.plot_loading import load_plots
from offkey_gui.widgets.tables import Column, ItemTable
from offkey_gui.window import Window

if TYPE_CHECKING:
    from offkey_gui.panes.offsets.displacement import DisplacementPlot


class Standing(NamedTuple):
    role: str
    name: str
    state: str
    lines: list[Line]


def standings_of(findings: Findings, lines: Iterable[Line], documents: Iterable[str]) -> list[Standing]:
    """Those with suspect spans first. The key's are listed only if they have some."""
    by_document: defaultdict[tuple[str, str], list[Line]] = defaultdict(list)
    for line in lines:
        by_document[line.role, line.annotation.document].append(line)
    causes: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for diagnosis in findings.diagnoses:
        for state in filter(lambda state: state.cause, diagnosis.states):
            causes[diagnosis.role, state.name].append(state.cause)
    suspect = [
        Standing(*side, "; ".join(causes[side]) or counted(len(own), "suspect span"), own)
        for side, own in by_document.items()
    ]
    return suspect + [
        Standing("run", name, "nothing found", []) for name in documents if ("run", name) not in by_document
    ]


class DocumentsView(QWidget):
    def __init__(self, window: Window, checker: Checker, show_line: Callable[[Line], object]) -> None:
        super().__init__()
        self._window, self._checker, self._show_line = window, checker, show_line
        self._plot: DisplacementPlot | None = None
        self.table = table = ItemTable[Standing]("Documents' offsets", lambda standing: self.refresh())
        table.set_columns(
            [
                Column("Document", lambda each: each.name if each.role == "run" else f"Key: {each.name}", 11),
                Column("Moves", self._moves, 7, numeric=True, sort_key=lambda each: len(each.lines)),
                Column("State", lambda each: each.state),
            ]
        )
        self._names = NameDelegate(table)
        table.setItemDelegateForColumn(0, self._names)
        table.activated.connect(self._show_spans)
        shortcut = QShortcut(QKeySequence("Space"), table)
        shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        shortcut.activated.connect(self._toggle)
        self._switch = button("", self._toggle, tip="Space")
        self._switch.setAccessibleName("Accept or refuse the document's moves")
        self._spans = button("Show its spans", self._show_spans, "link", "Enter")
        self._halves = splitter(boxed(column(table, tool_row(self._switch, self._spans, None))))
        self.setLayout(column(self._halves))
        self.setFocusProxy(table)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self._plot:
            load_plots(self._window.state.background, self._add_plot)

    def show_standings(self, standings: list[Standing]) -> None:
        self._names.names = Names(map(self.table.item_model.columns[0].text, standings))
        self.table.set_items(standings)
        self.table.set_current(0 if standings else None)
        self.refresh()

    def refresh(self) -> None:
        standing, checker = self._current(), self._checker
        lines = standing.lines if standing else []
        is_moved = any(checker.move_of(each.role, each.spot) for each in lines)
        self._switch.setText("Refuse Its Moves" if is_moved else "Accept Its Moves")
        self._switch.setEnabled(is_moved or any(each.spot in checker.proposed(each.role) for each in lines))
        self._spans.setEnabled(bool(lines))
        self.table.viewport().update()
        if self._plot and (self.isVisible() or not standing):
            self._plot.show_document(*(standing[:2] if standing else ("run", "")), lines)

    def _current(self) -> Standing | None:
        return self.table.items[row] if (row := self.table.currentIndex().row()) >= 0 else None

    def _moves(self, standing: Standing) -> str:
        moved = sum(bool(self._checker.move_of(each.role, each.spot)) for each in standing.lines)
        return f"{moved:,} of {len(standing.lines):,}" if standing.lines else ""

    def _toggle(self) -> None:
        if standing := self._current():
            self._checker.toggle(standing.role, [each.spot for each in standing.lines])

    def _show_spans(self) -> None:
        if (standing := self._current()) and standing.lines:
            self._show_line(standing.lines[0])

    def _add_plot(self) -> None:
        from offkey_gui.panes.offsets.displacement import DisplacementPlot

        if not self._plot:
            self._plot = DisplacementPlot(self._window, self._checker, self._show_line)
            self._halves.addWidget(self._plot)
            self._halves.setSizes([5_500, 4_500])
            self.refresh()
