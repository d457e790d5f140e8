"""The list on the left: each document, or other unit, with its errors and its score."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from offkey.model import Outcome, Progress, total
from offkey.model.judgment import DIFFERENCES
from offkey.model.measure import score_title
from offkey.model.wording import plural
from offkey_gui.state import Listing
from offkey_gui.state.filtering import FALSE_ALARMS, MISSES
from offkey_gui.state.state import QUICK
from offkey_gui.widgets.basic import Chooser, column, row, takes_typing
from offkey_gui.widgets.tables import Column, ItemTable
from offkey_gui.window import Window

_TYPING_PAUSE = 1.5


class _Entry(NamedTuple):
    name: str
    size: int
    false_alarms: int
    misses: int
    score: float | None
    is_lacking: bool


class _NameTable(ItemTable[_Entry]):
    """What is typed here is part of a name, and never a command."""

    def __init__(self, window: Window) -> None:
        super().__init__("Documents", lambda entry: window.state.show_shelf(entry.name))
        self._window = window
        self._typed, self._typed_at = "", 0.0

    def event(self, event: QEvent) -> bool:
        return takes_typing(event, but="[]?") or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self._window.focus_judgments.emit()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        is_new = time.monotonic() > self._typed_at + _TYPING_PAUSE
        self._typed, self._typed_at = search if is_new else self._typed + search, time.monotonic()
        wanted = self._typed.casefold()
        names = [entry.name for entry in self.items if wanted in entry.name.casefold()]
        if names:
            self._window.state.show_shelf(min(names, key=lambda name: (name.casefold().find(wanted), len(name))))
        found = "Going to" if names else "No name has"
        self._window.say(f"{found} “{self._typed}”. Enter goes back to the judgments, where keys give verdicts.")


class DocumentList(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self._state = state = window.state
        self._listed: tuple[Listing, str] | None = None
        self._chooser = Chooser("Browse by", lambda noun: state.set_filter(browse_by=noun))
        self.table = _NameTable(window)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.clicked.connect(self._follow_number)
        self.setLayout(column(row(self._chooser, margins=(6, 3)), self.table))
        state.filtered.connect(self._list)
        state.moved.connect(self._mark_place)

    def step(self, forwards: bool) -> None:
        if entries := self.table.items:
            index = self.table.currentIndex().row() + (1 if forwards else -1)
            self._state.show_shelf(entries[index % len(entries)].name)

    def _list(self) -> None:
        listing, noun = self._state.listing, self._state.filter.browse_by
        if listing is None:
            self._listed = None
            self.table.set_items(())
        elif self._listed != (listing, noun):
            self._listed = listing, noun
            ways = [(f"{plural(each).capitalize()} ({len(shelf):,})", each) for each, shelf in listing.shelves.items()]
            self._chooser.offer(ways, noun)
            self._state.background.submit(
                "documents",
                lambda progress: _entries(listing, noun, progress),
                lambda entries: self._show(listing, noun, entries),
                inline=len(listing.judgments) <= QUICK,
            )

    def _show(self, listing: Listing, noun: str, entries: Sequence[_Entry]) -> None:
        theme = self._window.theme

        def count(title: str, field: str, outcome: Outcome) -> Column[_Entry]:
            return Column(
                title,
                lambda entry: f"{getattr(entry, field):,}",
                max(3, len(f"{max((getattr(entry, field) for entry in entries), default=0):,}")),
                True,
                lambda entry: getattr(entry, field),
                lambda entry: theme.colours.of(outcome) if getattr(entry, field) else theme.colours.faint,
            )

        name = Column[_Entry](
            noun.capitalize(),
            lambda entry: ("∅ " if entry.is_lacking else "") + entry.name,
            colour=lambda entry: theme.colours.faint if entry.is_lacking else theme.colours.text,
            sort_key=lambda entry: entry.name,
            tip=lambda entry: entry.name + (" (not in the run)" if entry.is_lacking else ""),
        )
        score = Column[_Entry](
            score_title(listing.run.measure.lead),
            lambda entry: "" if entry.score is None else f"{entry.score:.2f}",
            4,
            True,
            lambda entry: 2 if entry.score is None else entry.score,
        )
        scored = [count("FP", "false_alarms", Outcome.FP), count("FN", "misses", Outcome.FN), score]
        self.table.set_columns([name, *(scored if listing.run.key.name else [count("Items", "size", Outcome.IGNORED)])])
        self.table.set_items(entries)
        self._mark_place()

    def _mark_place(self) -> None:
        shelf = self._state.place.shelf
        self.table.set_current(next((i for i, entry in enumerate(self.table.items) if entry.name == shelf), None))

    def _follow_number(self, index: QModelIndex) -> None:
        state = self._state
        outcomes = {"FP": FALSE_ALARMS, "FN": MISSES}.get(self.table.item_model.columns[index.column()].title)
        if state.run and index.column() and state.run.key.name:
            state.show_run(
                state.wanted_run or state.run,
                state.filter.cleared(outcomes=outcomes or DIFFERENCES, whole_corpus=False),
            )


def _entries(listing: Listing, noun: str, progress: Progress) -> list[_Entry]:
    run, shelves = listing.run, listing.shelves[noun]
    entries: list[_Entry] = []
    for name, judgments in shelves.items():
        progress("Counting", len(entries), len(shelves))
        outcomes = [judgment.outcome for judgment in judgments]
        false_alarms, misses = (sum(map(outcomes.count, kind)) for kind in (FALSE_ALARMS, MISSES))
        score = run.measure.score(total(each.counts for each in judgments))[run.measure.lead] if judgments else None
        is_lacking = noun == run.rules.unit_noun and name not in run.side.units
        entries.append(_Entry(name, len(judgments), false_alarms, misses, score, is_lacking))
    return entries


def install(window: Window) -> None:
    pane = DocumentList(window)
    window.left.addWidget(pane)
    window.menus.add("Go", "Next Document", lambda: pane.step(True), ["]", "Alt+Down"], section=20)
    window.menus.add("Go", "Previous Document", lambda: pane.step(False), ["[", "Alt+Up"], section=20)
    window.menus.add("Go", "List of Documents", pane.table.setFocus, "Ctrl+D", section=40)
