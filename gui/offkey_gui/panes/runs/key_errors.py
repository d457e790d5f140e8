"""The items on which most runs agree against the key, as a queue to go through."""

from offkey.analysis.runs.key_errors import KeyErrors, Suspect
from offkey.analysis.runs.tables import key_errors_sheet
from offkey_gui.panes.runs.comparing import Comparing, Page
from offkey_gui.state import Shortlist
from offkey_gui.state.filtering import EVERYTHING
from offkey_gui.widgets.basic import button, column, label, tool_row
from offkey_gui.widgets.exportable import export_button
from offkey_gui.widgets.sheets import SheetTable


class KeyErrorsPage(Page):
    def __init__(self, comparing: Comparing) -> None:
        super().__init__(comparing)
        self._window = comparing.window
        self._errors: KeyErrors | None = None
        self._caption = label(faint=True, scale=0.9, wrap=True)
        self._count = label(faint=True)
        self.table: SheetTable[Suspect] = SheetTable("Likely key errors", lambda each, _: self._review(each))
        start = button("Review Them in Order", lambda: self._review(next(iter(self.table.items), None)))
        bar = tool_row(start, self._count, None, export_button(self.table))
        self.setLayout(column(bar, self.table, tool_row(self._caption)))
        self.setFocusProxy(self.table)

    def forget(self) -> None:
        self._errors, self.table.empty_text = None, ""
        self.table.forget()

    def refresh(self) -> None:
        self.forget()
        self.ask(lambda comparison: comparison.key_errors, self._show)

    def _show(self, errors: KeyErrors) -> None:
        self._errors = errors
        sheet = key_errors_sheet(errors)
        self.table.empty_text = "There is nothing on which most runs agree against the key."
        self.table.show_sheet(sheet)
        self._count.setText(f"{len(errors.suspects):,} in all")
        self._caption.setText(sheet.caption)

    def _review(self, suspect: Suspect | None) -> None:
        if not (suspect and self._errors):
            return
        state, run = self._window.state, self._errors.majority
        queue = Shortlist("Likely key errors", [each.judgment for each in self.table.items])
        chosen = state.filter.cleared(outcomes=EVERYTHING, shortlist=queue, whole_corpus=True)
        state.show_run(run, chosen, then=lambda: state.select(suspect.judgment))
        if run.rules.has_text:
            self._window.tabs.show_tab("Text").setFocus()
