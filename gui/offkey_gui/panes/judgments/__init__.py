"""The table of judgments, and the filters that choose its rows."""

from PySide6.QtGui import QGuiApplication

from offkey.analysis.causes import as_text
from offkey.campaigns.protecting import refuse_replacing
from offkey.files.output import records_as_tsv, write_file
from offkey.model import Progress
from offkey.model.records import Record, flat_judgment_record
from offkey.model.wording import counted
from offkey_gui.panes.judgments.filter_bar import FilterBar
from offkey_gui.panes.judgments.table import JudgmentTable
from offkey_gui.widgets.paths import ask_where_to_save
from offkey_gui.window import Window


def install(window: Window) -> None:
    state, add = window.state, window.menus.add
    table = JudgmentTable(window)
    following = add("Go", "Next Difference", lambda: state.step(True), "N", section=10)
    preceding = add("Go", "Previous Difference", lambda: state.step(False), "P", section=10)
    steppers = [window.menus.tool_button(preceding, "previous"), window.menus.tool_button(following, "next")]
    filters = FilterBar(window, steppers, table)
    window.bottom.addWidget(filters)
    window.bottom.addWidget(table, 1)
    state.opened.connect(table.take_focus)
    window.focus_judgments.connect(table.setFocus)

    copy = add(
        "Edit", "Copy Judgment", lambda: _copy(window), "Ctrl+Shift+C", section=20, enabled=lambda: state.place.judgment
    )
    export = add("File", "Export the Table…", lambda: _export(window), "Ctrl+E", section=30)
    table.addActions([copy, export])
    table.copy_asked.connect(copy.trigger)
    add("Edit", "Search Judgments", filters.start_search, ["/", "Ctrl+Shift+F"], section=30)
    add("View", "This Document or Whole Corpus", filters.switch_scope, "W", section=10)
    add("View", "Differences or All Judgments", filters.switch_outcomes, "A", section=10)
    add("View", "Clear the Filters", filters.clear, "Ctrl+Shift+L", section=10)
    add("Go", "Table of Judgments", table.setFocus, "Ctrl+J", section=40)


def _copy(window: Window) -> None:
    run, judgment = window.state.run, window.state.place.judgment
    if run and judgment:
        QGuiApplication.clipboard().setText(as_text(run, judgment))
        window.say("Copied the judgment.")


def _export(window: Window) -> None:
    state = window.state
    run, rows, evaluation = state.run, state.rows, state.evaluation
    target = run and ask_where_to_save(window, "Export the table", f"{run.name}-judgments.tsv", "Tab-separated (*.tsv)")
    if not (run and target and evaluation):
        return

    def work(progress: Progress) -> None:
        refuse_replacing(target, evaluation)
        records: list[Record] = []
        for judgment in rows:
            progress("Exporting", len(records), len(rows))
            records.append(flat_judgment_record(run, judgment))
        # Spreadsheets take a file for UTF-8 only if it starts with a byte order mark.
        write_file(target, "\ufeff" + records_as_tsv(records))

    state.background.write(target, work, lambda _: window.say(f"Wrote {counted(len(rows), 'row')} to {target}."))
