"""The table of judgments, and the filters that choose its rows."""

from operator import itemgetter
from pathlib import Path

from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QSizePolicy

from offkey.analysis.causes import as_text
from offkey.files.sheets import KINDS, Heading, Sheet, content_for
from offkey.model import Progress
from offkey.model.records import Record, flat_judgment_record
from offkey.model.wording import counted
from offkey_gui.panes.judgments.filter_bar import FilterBar
from offkey_gui.panes.judgments.table import JudgmentTable
from offkey_gui.widgets.saving import save_as
from offkey_gui.window import Window


def install(window: Window) -> None:
    state, add = window.state, window.menus.add
    table = JudgmentTable(window)
    following = add("Go", "Next Difference", lambda: state.step(True), "N", section=10)
    preceding = add("Go", "Previous Difference", lambda: state.step(False), "P", section=10)
    steppers = [window.menus.tool_button(preceding, "previous"), window.menus.tool_button(following, "next")]
    filters = FilterBar(window, steppers, table)
    filters.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    table.setMinimumHeight(1)
    window.bottom.addWidget(filters)
    window.bottom.addWidget(table, 1)
    state.opened.connect(table.take_focus)
    window.focus_judgments.connect(table.setFocus)

    copy = add(
        "Edit", "Copy Judgment", lambda: _copy(window), "Ctrl+Shift+C", section=20, enabled=lambda: state.place.judgment
    )
    export = QAction("Save With Every Field…", table)
    export.triggered.connect(lambda: _export(window))
    table.addActions([export, copy])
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
    run, rows = state.run, state.rows
    if run is None:
        return

    def make(target: Path, progress: Progress) -> tuple[bytes | str, str]:
        records: list[Record] = []
        for judgment in rows:
            progress("Exporting", len(records), len(rows))
            records.append(flat_judgment_record(run, judgment))
        headings = [Heading(name, itemgetter(name)) for name in next(iter(records), ())]
        return content_for(Sheet("Judgments", headings, records), target), f"It has {counted(len(rows), 'row')}."

    kinds = {ending: KINDS[ending] for ending in (".tsv", ".xlsx", ".csv")}
    save_as(window, "Save the judgments", f"{run.name}-judgments.tsv", kinds, make)
