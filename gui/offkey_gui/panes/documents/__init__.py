"""The list on the left: each document, or other unit, with its errors and its score."""

import time
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from PySide6.QtCore import QEvent, QModelIndex, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from offkey.measures.verdicts import Verdict
from offkey.model import Outcome, Progress, total
from offkey.model.judgment import DIFFERENCES
from offkey.model.measure import score_title
from offkey.model.wording import counted, plural
from offkey_gui.state import Listing
from offkey_gui.state.filtering import FALSE_ALARMS, MISSES
from offkey_gui.state.state import QUICK
from offkey_gui.widgets.basic import Chooser, column, takes_typing
from offkey_gui.widgets.names import NameDelegate, Names
from offkey_gui.widgets.saving import save_figure
from offkey_gui.widgets.tables import Column, ItemTable
from offkey_gui.window import Window

_TYPING_PAUSE = 1.5


class _Entry(NamedTuple):
    name: str
    size: int
    title: str
    differences: int
    false_alarms: float
    misses: float
    score: float | None
    is_lacking: bool
    is_pending: bool = False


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
        if best := _best_match(self.items, self._typed.casefold()):
            self._window.state.show_shelf(best)
        found = "Going to" if best else "No name has"
        self._window.say(f"{found} “{self._typed}”. Enter goes back to the judgments, where keys give verdicts.")


class DocumentList(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self._state = state = window.state
        self._listed: tuple[Listing, str] | None = None
        self._entries_of: tuple[Listing, str] | None = None
        self._entries: Sequence[_Entry] = ()
        self._has_review = False
        self._chooser = Chooser("Browse by", lambda noun: state.set_filter(browse_by=noun))
        self.table = _NameTable(window)
        self.table.clicked.connect(self._follow_number)
        self._names = NameDelegate(self.table)
        self._filter = QLineEdit(placeholderText="Go to (Ctrl+G)", clearButtonEnabled=True)
        self._filter.setAccessibleName("Filter by name")
        self._filter.setToolTip("Type part of a name to filter the list. Enter goes to the best match.")
        self._filter.textChanged.connect(self._show_entries)
        self.setLayout(column(column(self._chooser, self._filter, margins=(6, 3), spacing=3), self.table))
        state.filtered.connect(self._list)
        state.moved.connect(self._mark_place)
        state.verdicts_changed.connect(self._show_progress)

    def step(self, forwards: bool) -> None:
        if entries := self.table.items:
            index = self.table.currentIndex().row() + (1 if forwards else -1)
            self._state.show_shelf(entries[index % len(entries)].name)

    def start_typing(self) -> None:
        self._filter.setFocus()
        self._filter.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys that the field leaves alone."""
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.step(event.key() == Qt.Key.Key_Down)
        elif event.key() == Qt.Key.Key_Escape:
            self._filter.clear()
            self._window.focus_judgments.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.table.items:
            typed = self._filter.text().strip().casefold()
            best = _best_match(self.table.items, typed) or self.table.items[0].name
            if self.table.currentIndex().row() < 0 or best.casefold() == typed:
                self._state.show_shelf(best)
            self._window.focus_judgments.emit()
        else:
            event.ignore()

    def _show_entries(self) -> None:
        words = self._filter.text().casefold().split()
        self.table.empty_text = "No name has this." if words else ""
        entries = self._entries
        for word in words:
            entries = [each for each in entries if word in each.title.casefold()]
        self.table.set_items(entries)
        self._mark_place()

    def _list(self) -> None:
        listing, noun = self._state.listing, self._state.filter.browse_by
        if listing is None:
            self._listed = self._entries_of = None
            self._entries = ()
            self._filter.clear()
            self.table.set_items(())
        elif self._listed != (listing, noun):
            self._listed = listing, noun
            pending = self._state.evaluation.pending if self._state.evaluation else ()
            sizes = {each: len(shelf) for each, shelf in listing.shelves.items()}
            sizes[listing.run.rules.unit_noun] += len(pending)
            ways = [(f"{plural(each).capitalize()} ({size:,})", each) for each, size in sizes.items()]
            self._chooser.offer(ways, noun)
            self._state.background.submit(
                "documents",
                lambda progress: _entries(listing, noun, pending, progress),
                lambda entries: self._show(listing, noun, entries),
                inline=len(listing.judgments) <= QUICK,
            )

    def _show(self, listing: Listing, noun: str, entries: Sequence[_Entry]) -> None:
        theme = self._window.theme
        self._entries, self._entries_of = entries, self._listed

        def count(title: str, field: str, outcome: Outcome) -> Column[_Entry]:
            return Column(
                title,
                lambda entry: "" if entry.is_pending else _count_text(getattr(entry, field)),
                max(3, len(_count_text(max(map(attrgetter(field), entries), default=0)))),
                True,
                lambda entry: getattr(entry, field),
                lambda entry: theme.colours.of(outcome) if getattr(entry, field) else theme.colours.faint,
            )

        name = Column[_Entry](
            noun.capitalize(),
            lambda entry: ("∅ " if entry.is_lacking else "") + entry.title,
            colour=lambda entry: theme.colours.faint if entry.is_lacking or entry.is_pending else theme.colours.text,
            sort_key=lambda entry: entry.title,
            exported=lambda entry: entry.title,
            tip=lambda entry: entry.title + (" (not in the run)" if entry.is_lacking else ""),
        )
        score = Column[_Entry](
            score_title(listing.run.measure.lead),
            lambda entry: "" if entry.score is None else f"{entry.score:.2f}",
            4,
            True,
            lambda entry: 2 if entry.score is None else entry.score,
        )
        scored = [count("FP", "false_alarms", Outcome.FP), count("FN", "misses", Outcome.FN), score]
        evaluation = self._state.evaluation
        if evaluation and listing.run is evaluation.hearing:
            scored = [count("Requests", "size", Outcome.IGNORED)]
        if self._has_review:
            scored.append(Column("Left", self._left_text, 4, True, self._left, tip=self._progress_tip))
        self.table.set_columns([name, *(scored if listing.run.key.name else [count("Items", "size", Outcome.IGNORED)])])
        # A title begins with what matters.
        has_titles = any(entry.title != entry.name for entry in entries[:20])
        self._names.names = Names(map(name.text, entries))
        self.table.setItemDelegateForColumn(0, self.table.itemDelegate() if has_titles else self._names)
        self._show_entries()

    def _show_progress(self) -> None:
        """The column comes with the review, and only the rows on screen are counted."""
        if self._has_review != (self._state.adjudication is not None):
            self._has_review = not self._has_review
            if self._listed and self._entries_of is self._listed:
                self._show(*self._listed, self._entries)
        self.table.viewport().update()

    def _left(self, entry: _Entry) -> int:
        """How many of its differences wait for a verdict."""
        adjudication = self._state.adjudication
        if not (adjudication and self._entries_of and self._entries_of[0] is self._state.listing):
            return entry.differences
        listing, noun = self._entries_of
        if noun == listing.run.rules.unit_noun:
            tally = adjudication.unit(entry.name).tally(listing.run) if adjudication.decisions.get(entry.name) else {}
            return entry.differences - sum(tally.get(verdict, 0) for verdict in Verdict)
        decided = (
            each for each, standing in adjudication.standings(listing.run).items() if each.differs and standing.verdict
        )
        return entry.differences - sum(each in listing.shelves[noun][entry.name] for each in decided)

    def _left_text(self, entry: _Entry) -> str:
        left = self._left(entry)
        return f"{left:,}" if left else "☑" if entry.differences else ""

    def _progress_tip(self, entry: _Entry) -> str:
        return f"{entry.differences - self._left(entry):,} of {counted(entry.differences, 'difference')} decided"

    def _mark_place(self) -> None:
        shelf = self._state.awaited_document or self._state.place.shelf
        self.table.set_current(next((i for i, entry in enumerate(self.table.items) if entry.name == shelf), None))

    def _follow_number(self, index: QModelIndex) -> None:
        state = self._state
        outcomes = {"FP": FALSE_ALARMS, "FN": MISSES}.get(self.table.item_model.columns[index.column()].title)
        if state.run and index.column() and state.run.key.name:
            state.show_run(
                state.wanted_run or state.run,
                state.filter.cleared(outcomes=outcomes or DIFFERENCES, whole_corpus=False),
            )


def _best_match(entries: Sequence[_Entry], wanted: str) -> str | None:
    names = (entry.name for entry in entries if wanted in entry.title.casefold())
    return min(names, key=lambda name: (name.casefold().find(wanted), len(name)), default=None)


def _count_text(count: float) -> str:
    return f"{count:,.1f}".removesuffix(".0")


def _entries(listing: Listing, noun: str, pending: Sequence[str], progress: Progress) -> list[_Entry]:
    run, shelves = listing.run, listing.shelves[noun]
    entries: list[_Entry] = []
    for name, judgments in shelves.items():
        progress("Counting", len(entries), len(shelves))
        is_unit = noun == run.rules.unit_noun
        counts = run.counts(name) if is_unit else total(each.counts for each in judgments)
        entries.append(
            _Entry(
                name,
                len(judgments),
                title=run.rules.unit_title(name) if is_unit else name,
                differences=listing.differences_among(judgments),
                false_alarms=counts.fp,
                misses=counts.fn,
                score=run.measure.row(counts).shown(run.measure.lead) if judgments else None,
                is_lacking=is_unit and name not in run.side.units,
            )
        )
    if pending and noun == run.rules.unit_noun:
        entries += [_Entry(name, 0, name, 0, 0, 0, None, False, True) for name in pending]
        entries.sort(key=attrgetter("name"))
    return entries


def _save_figure(window: Window) -> None:
    from offkey.report.figures.parts import documents_figure

    if run := window.state.run:
        save_figure(window, "documents", lambda: documents_figure([run]))


def install(window: Window) -> None:
    pane = DocumentList(window)
    window.left.addWidget(pane)
    figure = QAction("Save the Worst as a Figure…", pane.table)
    figure.triggered.connect(lambda: _save_figure(window))
    pane.table.addAction(figure)
    window.state.judged.connect(lambda: figure.setEnabled(window.state.is_scored))
    window.menus.add("Go", "Next Document", lambda: pane.step(True), ["]", "Alt+Down"], section=20)
    window.menus.add("Go", "Previous Document", lambda: pane.step(False), ["[", "Alt+Up"], section=20)
    window.menus.add("Go", "Document by Name…", pane.start_typing, "Ctrl+G", section=20)
    window.menus.add("Go", "List of Documents", pane.table.setFocus, "Ctrl+D", section=40)
