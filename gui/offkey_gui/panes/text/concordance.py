"""The places where all the texts have some words, listed under the text."""

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from offkey.analysis.concordance import MOST_PLACES, UNMARKED, Concordance, Occurrence, concordance
from offkey.model import Progress, Span
from offkey.model.wording import counted
from offkey.offsets.snippets import bracketed, passage
from offkey_gui.widgets.basic import Chooser, ElidedLabel, column, tool_row
from offkey_gui.widgets.cells import Piece, PiecesDelegate
from offkey_gui.widgets.exportable import export_button
from offkey_gui.widgets.names import NameDelegate, Names
from offkey_gui.widgets.tables import Column, ItemTable
from offkey_gui.window import Window

_TOPIC = "concordance"
_CONTEXT = 50
_IN_CONTEXT = 1

_Tallied = tuple[Concordance, dict[tuple[str, str], list[Occurrence]], Names]


class ConcordanceView(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self._state = window.state
        self._pattern: re.Pattern[str] | None = None
        self._whole = QCheckBox("Whole words")
        self._whole.setChecked(True)
        self._whole.toggled.connect(self._search_again)
        self._summary = ElidedLabel()
        self._summary.setAccessibleName("What was found")
        self.table = table = ItemTable[Occurrence]("Places in all the texts", self._go)
        self._treatment = Chooser("What key and run made of the words", table.set_items, 22)
        table.setItemDelegate(PiecesDelegate(self._pieces_at, table))
        self._names = NameDelegate(table)
        table.setItemDelegateForColumn(0, self._names)
        table.horizontalHeader().setSectionsClickable(False)
        table.set_columns(
            [
                Column("Document", lambda each: each.document, 13),
                Column("In context", self._in_context),
                Column("Key", lambda each: each.key, 16, colour=lambda each: self._ink(each.key)),
                Column("Run", lambda each: each.run, 16, colour=lambda each: self._ink(each.run)),
            ]
        )
        table.setTextElideMode(Qt.TextElideMode.ElideRight)
        bar = tool_row(self._treatment, self._summary, self._whole, export_button(table, "Export…"))
        bar.setStretch(1, 1)
        self.setLayout(column(bar, table))
        self._state.judged.connect(self._search_again)

    def search(self, pattern: re.Pattern[str] | None) -> None:
        self._pattern, listing, whole = pattern, self._state.listing, self._whole.isChecked()
        self._state.background.cancel(_TOPIC)
        self._show((Concordance((), True, 0), {}, Names()))
        if not (pattern and listing):
            return

        def work(progress: Progress) -> _Tallied:
            found = concordance(listing.run, listing.by_document, pattern, whole, progress)
            return found, found.by_treatment(), Names({each.document for each in found.occurrences})

        self._summary.setText("Searching…")
        self._state.background.submit(_TOPIC, work, self._show)

    def _search_again(self) -> None:
        self.search(self._pattern)

    def _show(self, result: _Tallied) -> None:
        found, treatments, self._names.names = result
        offered = [(f"{len(own):,} × key: {key}; run: {run}", own) for (key, run), own in treatments.items()]
        self._treatment.offer([(f"All {counted(len(found.occurrences), 'place')}", found.occurrences), *offered], None)
        self.table.set_items(found.occurrences)
        facts = (
            [f"The key has {', '.join(f'{number:,} × {made}' for made, number in found.in_key())}."]
            if treatments
            else []
        )
        if not found.is_whole:
            facts.insert(0, f"The search stopped short of {MOST_PLACES:,} places.")
        if found.lacking_texts:
            facts.insert(0, f"Not searched, for lack of a text: {counted(found.lacking_texts, 'document')}.")
        self._summary.setText(" ".join(facts))

    def _ink(self, made: str) -> str:
        return self._window.theme.colours.faint if made == UNMARKED else self._window.theme.colours.text

    def _text_of(self, place: Occurrence) -> str:
        return (self._state.run.text(place.document) if self._state.run else None) or ""

    def _in_context(self, place: Occurrence) -> str:
        return bracketed([Span(place.start, place.end)], self._text_of(place), _CONTEXT)

    def _pieces_at(self, row: int, column: int) -> list[Piece] | None:
        if column != _IN_CONTEXT:
            return None
        place, colours = self.table.items[row], self._window.theme.colours
        before, words, after = passage([Span(place.start, place.end)], self._text_of(place), _CONTEXT)
        return [
            Piece(before.text, colours.faint, yields=True),
            Piece(words.text, colours.text, True),
            Piece(after.text, colours.faint),
        ]

    def _go(self, place: Occurrence) -> None:
        run = self._state.run
        judgment = run.at(place.address) if run and place.address is not None else None
        self._state.show_words(place.document, Span(place.start, place.end), judgment)
