"""Which class is taken for which. Each cell leads to its trials."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QTableWidget, QTableWidgetItem

from offkey.files.sheets import Heading, Sheet
from offkey.model import Judgment, Outcome, ScoredRun
from offkey.model.detection import Confusions, Detecting
from offkey.model.wording import counted, plural
from offkey_gui.theme import GLYPHS, tinted
from offkey_gui.widgets.basic import ElidedLabel, column, tool_row, tooltip
from offkey_gui.widgets.exportable import Exportable, export_button
from offkey_gui.widgets.on_show import RefreshedWhenShown
from offkey_gui.window import Window

_SHORT_FROM = 7
"""With this many targets, their headings are cut to three letters."""


class _Map(Exportable, QTableWidget):
    shown: Sheet[str] = Sheet("Confusion map", (), ())

    def sheet(self) -> Sheet[str]:
        return self.shown


class ConfusionsPane(RefreshedWhenShown):
    def __init__(self, window: Window) -> None:
        super().__init__(window.state)
        self._window = window
        self._run: ScoredRun | None = None
        self._confusions = Confusions((), (), {})
        self._behind: dict[tuple[int, int], tuple[str, Sequence[Judgment]]] = {}
        self.table = table = _Map()
        table.setAccessibleName("Confusion map")
        table.setFrameShape(QFrame.Shape.NoFrame)
        table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setTabKeyNavigation(False)
        table.setStyleSheet("QHeaderView::section { padding: 0 3px; }")
        for header in (table.horizontalHeader(), table.verticalHeader()):
            header.setMinimumSectionSize(self.fontMetrics().height())
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        table.cellClicked.connect(self._follow)
        table.cellActivated.connect(self._follow)
        self._about = ElidedLabel(faint=True)
        self.setLayout(column(tool_row(self._about, None, export_button(table)), table))
        self.setFocusProxy(table)
        window.state.judged.connect(self.invalidate)
        window.theme.changed.connect(self._draw)

    def forget(self) -> None:
        self._run, self._confusions = None, Confusions((), (), {})
        self._draw()

    def refresh(self) -> None:
        run = self._state.run
        if run and run is not self._run and isinstance(rules := run.rules, Detecting):

            def done(confusions: Confusions) -> None:
                self._run, self._confusions = run, confusions
                self._draw()

            self.forget()
            self._state.background.submit("confusions", lambda progress: rules.confusions(run), self.awaiting(done))

    def _draw(self) -> None:
        targets, truths, cells = self._confusions
        noun = self._run.rules.unit_noun if self._run else "unit"
        self._about.setText(
            f"Per cent of each row's {plural(noun)} that the column's target wrongly accepts (+) or misses (−)"
        )
        self.table.clear()
        self.table.setRowCount(len(truths))
        self.table.setColumnCount(len(targets))
        self.table.setVerticalHeaderLabels(list(truths))
        self.table.setHorizontalHeaderLabels([name if len(targets) < _SHORT_FROM else name[:3] for name in targets])
        errors = {pair: [each.judgment for each in trials if each.judgment.differs] for pair, trials in cells.items()}
        worst = max((len(errors[pair]) / len(trials) for pair, trials in cells.items()), default=0)
        rates = {pair: 100 * len(errors[pair]) / len(trials) for pair, trials in cells.items()}

        def heading(target: str) -> Heading[str]:
            return Heading(target, lambda truth: rates.get((truth, target)), "{:.1f}".format)

        caption = (
            f"Per cent of each row's {plural(noun)} that the column's target wrongly accepts or, if its own, misses."
        )
        self.table.shown = Sheet("Confusion map", [Heading("Key", str), *map(heading, targets)], truths, caption)
        self._behind = {}
        for (truth, target), trials in cells.items():
            wrong = errors[truth, target]
            outcome, rate = Outcome.FN if truth == target else Outcome.FP, len(wrong) / len(trials)
            title = f"{truth} missed" if truth == target else f"{truth} taken for {target}"
            item = QTableWidgetItem(f"{GLYPHS[outcome]}{rate * 100:.{0 if rate >= 0.0095 else 1}f}" if wrong else "")
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            description = f"{title}: {len(wrong):,} of {counted(len(trials), noun)}"
            item.setToolTip(tooltip(description))
            item.setData(Qt.ItemDataRole.AccessibleTextRole, description)
            if wrong or truth == target:
                item.setBackground(tinted(self._window.theme.colours.of(outcome), 0.06 + 0.54 * rate / (worst or 1)))
            place = truths.index(truth), targets.index(target)
            self.table.setItem(*place, item)
            # A cell with no error leads to the trials that went well.
            everything = f"{truth} against {target}", [trial.judgment for trial in trials]
            self._behind[place] = (title, wrong) if wrong else everything

    def _follow(self, row: int, column: int) -> None:
        if behind := self._behind.get((row, column)):
            self._state.show_only(*behind, self._run)
