"""What was fixed and broken between any two runs."""

from PySide6.QtWidgets import QAbstractItemView

from offkey.analysis.runs.changes import TITLES, Change
from offkey.analysis.runs.comparison import Comparison
from offkey.analysis.runs.ranking import Pair
from offkey.analysis.runs.tables import pairs_sheet
from offkey.model import ScoredRun
from offkey_gui.panes.runs.comparing import Comparing, Page
from offkey_gui.state import Shortlist
from offkey_gui.state.filtering import EVERYTHING
from offkey_gui.widgets.basic import Chooser, column, label, tool_row
from offkey_gui.widgets.exportable import export_button
from offkey_gui.widgets.sheets import SheetTable


class ChangesPage(Page):
    def __init__(self, comparing: Comparing) -> None:
        super().__init__(comparing)
        self._window = window = comparing.window
        self._comparison: Comparison | None = None
        self._pair: tuple[ScoredRun, ...] = ()
        self._baseline = Chooser("From which run", lambda name: self.invalidate(), 14)
        self._caption = label(faint=True, scale=0.9, wrap=True)
        self.table: SheetTable[Pair] = SheetTable("Fixed and broken", self._follow)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        bar = tool_row(label("From", faint=True), self._baseline, None, export_button(self.table))
        self.setLayout(column(bar, self.table, tool_row(self._caption)))
        self.setFocusProxy(self.table)
        window.state.judged.connect(self._drop_second_run)

    def forget(self) -> None:
        self._comparison, self._pair = None, ()
        self.table.forget()

    def refresh(self) -> None:
        baseline = self._baseline.value

        def work(comparison: Comparison) -> tuple[Comparison, list[Pair]]:
            pairs = list(comparison.ranking.pairs)
            if any(run.name == baseline for run in comparison.runs):
                turned = [pair._replace(a=pair.b, b=pair.a) for pair in pairs]
                pairs = [pair for pair in (*turned, *pairs) if pair.a.name == baseline]
            for done, pair in enumerate(pairs):
                comparison.progress("Comparing", done, len(pairs))
                comparison.changes(pair)
            return comparison, pairs

        self.table.forget()
        self.ask(work, lambda result: self._show(*result))

    def _show(self, comparison: Comparison, pairs: list[Pair]) -> None:
        self._comparison = comparison
        names = [(run.name, run.name) for run in comparison.runs]
        self._baseline.offer([("Each earlier run", None), *names], self._baseline.value)
        sheet = pairs_sheet(comparison)._replace(items=pairs)
        self.table.show_sheet(sheet)
        self._caption.setText(f"{sheet.caption} Choose a count to see it in the text.")

    def _follow(self, pair: Pair, title: str) -> None:
        name = next((name for name in TITLES if TITLES[name] == title), None)
        if not (name and self._comparison):
            return
        change: Change = getattr(self._comparison.changes(pair), name)
        if not change.gains:
            self._window.say(f"{title}: none from {pair.a.name} to {pair.b.name}.")
            return
        other: ScoredRun = pair.a if change.run is pair.b else pair.b
        state = self._window.state
        shortlist = Shortlist(f"{title}, from {pair.a.name} to {pair.b.name}", change.judgments)
        chosen = state.filter.cleared(outcomes=EVERYTHING, shortlist=shortlist, whole_corpus=True)
        self._pair = pair.a, pair.b
        state.show_run(change.run, chosen, then=lambda: state.show_beside(other))
        self._window.say(f"The last column shows {other.name}. View > Hide the Second Run takes it away.")
        if change.run.rules.has_text:
            self._window.tabs.show_tab("Text").setFocus()

    def _drop_second_run(self) -> None:
        """It belongs beside the other run of its pair, and no other."""
        state = self._window.state
        if state.beside and (state.run is state.beside or state.run not in self._pair):
            state.show_beside(None)
