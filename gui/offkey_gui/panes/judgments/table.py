"""The table itself."""

from collections.abc import Sequence
from operator import attrgetter

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent

from offkey.model import Judgment, Outcome, ScoredRun
from offkey.model.annotation import format_spans
from offkey.offsets.snippets import Snippet, snippet
from offkey_gui.theme import GLYPHS
from offkey_gui.widgets.cells import Piece, PiecesDelegate
from offkey_gui.widgets.tables import Column, ItemTable
from offkey_gui.window import Window

_LONGEST_SELECTION = 200
_CONTEXT = 60
_NARROWEST_NAME, _NARROWEST_SNIPPET = 10, 28


class JudgmentTable(ItemTable[Judgment]):
    copy_asked = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__("Judgments", window.state.select)
        self._window = window
        self._state = window.state
        self._pieces = {"Outcome": self._outcome_pieces, "Snippet": self._snippet_pieces}
        self._arranged_for: object = None
        # Documents and queries are often told apart by the ends of their names.
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setItemDelegate(PiecesDelegate(self._pieces_at, self))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._state.filtered.connect(self._arrange)
        self._state.moved.connect(self._show_place)
        window.state.verdicts_changed.connect(self._columns_changed)

    def take_focus(self) -> None:
        """So that keys work at once; but not from a field in which the user is typing."""
        focused = self._window.focusWidget()
        if not (focused and focused.isVisible() and self.isVisible()):
            self.setFocus()

    def sorted(self, items: Sequence[Judgment]) -> Sequence[Judgment]:
        return items

    def sort_changed(self, column: Column[Judgment] | None, descending: bool) -> None:
        self._state.set_filter(sort_key=column and (column.sort_key or column.text), descending=descending)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_asked.emit()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._share_room()

    def _share_room(self) -> None:
        """The snippet says the most, so in a narrow pane the columns of names give way to it."""
        columns, digit = self.item_model.columns, self.fontMetrics().horizontalAdvance("0")
        widths = {index: self.full_width(column) for index, column in enumerate(columns) if column.width}
        spare = {
            index: (
                max(width - digit * _NARROWEST_NAME, 0) if columns[index].title not in ("Offsets", "Outcome") else 0
            )
            for index, width in widths.items()
        }
        lacking = sum(widths.values()) + digit * _NARROWEST_SNIPPET - self.viewport().width()
        share = min(max(lacking, 0) / max(sum(spare.values()), 1), 1)
        for index, width in widths.items():
            self.setColumnWidth(index, round(width - share * spare[index]))

    def _columns_changed(self) -> None:
        self._arrange()
        self._show_place()
        self.viewport().update()

    def _arrange(self) -> None:
        state = self._state
        extra = [column for give in self._window.judgment_columns if state.run and (column := give())]
        arrangement = state.listing, self._mixes_units(), [column.title for column in extra]
        if arrangement != self._arranged_for:
            self._arranged_for = arrangement
            self.set_items(())
            self.set_columns([*self._columns(state.run), *extra] if state.run else [])
            self._share_room()
        if state.filter.sort_key is None:
            self.show_sorted_by(None)

    def _mixes_units(self) -> bool:
        chosen, run = self._state.filter, self._state.run
        return chosen.whole_corpus or bool(run and chosen.browse_by != run.rules.unit_noun)

    def _columns(self, run: ScoredRun) -> list[Column[Judgment]]:
        listing = self._state.listing
        sample = listing.judgments[:: len(listing.judgments) // 300 + 1] if listing else []

        def fitted(column: Column[Judgment], most: int) -> list[Column[Judgment]]:
            """As wide as its cells, and left out if they are all empty."""
            longest = sorted(set(map(column.text, sample)), key=len)[-10:]
            width = max(map(self.fontMetrics().horizontalAdvance, longest), default=1)
            digits = width // self.fontMetrics().horizontalAdvance("0") + 1
            return [column._replace(width=min(max(digits, len(column.title)), most))] if width else []

        unit = Column[Judgment](run.rules.unit_noun.capitalize(), attrgetter("unit"))
        offsets = Column[Judgment]("Offsets", _offsets_text, sort_key=_start)
        outcome = Column[Judgment]("Outcome", _outcome_text, sort_key=attrgetter("outcome", "code"))
        cause = Column[Judgment]("Cause", attrgetter("reason"), 24)
        words = Column[Judgment](
            "Snippet", lambda each: "".join(self._snippet(each)), sort_key=listing.words if listing else None
        )
        return [
            *(fitted(unit, 16) if self._mixes_units() else []),
            *fitted(offsets, 15),
            *(fitted(outcome, 16) if run.key.name else []),
            *fitted(Column(run.rules.label_noun.capitalize(), _label_text), 22),
            *([cause] if run.key.name else []),
            words,
        ]

    def _show_place(self) -> None:
        state = self._state
        rows = state.rows
        if rows is not self.items:
            self.set_items(rows)
        where = "" if state.filter.whole_corpus else f" in this {state.filter.browse_by}"
        onwards = " Press N for the next one." if state.passing else ""
        self.empty_text = f"No judgment{where} passes the filters.{onwards}"
        position, first = state.position(state.place.judgment), state.position(rows[0]) if rows else None
        is_listed = position is not None and first is not None and 0 <= position - first < len(rows)
        self.set_current((position or 0) - (first or 0) if is_listed else None)

    def _pieces_at(self, row: int, column: int) -> list[Piece] | None:
        give = self._pieces.get(self.item_model.columns[column].title)
        return give(self.items[row]) if give else None

    def _outcome_pieces(self, judgment: Judgment) -> list[Piece]:
        colours = self._window.theme.colours
        pieces = [Piece(f"{GLYPHS[each]} {each} ", colours.of(each), bold=True) for each in _halves(judgment)]
        return [*pieces, Piece(judgment.code, colours.faint)]

    def _snippet_pieces(self, judgment: Judgment) -> list[Piece]:
        colours = self._window.theme.colours
        before, selected, after = self._snippet(judgment)
        return [
            Piece(before, colours.faint, yields=True),
            Piece(selected, colours.text, True),
            Piece(after, colours.faint),
        ]

    def _snippet(self, judgment: Judgment) -> Snippet:
        """With no text to quote, the annotation's values say the most about it."""
        listing, first = self._state.listing, judgment.first
        found = snippet(first, listing.quick_text(first.document) if listing else None, _CONTEXT)
        if not any(found):
            found = Snippet("", "", ", ".join(f"{n}: {v}" for n, v in first.fields if isinstance(v, str)))
        return found._replace(selected=found.selected[:_LONGEST_SELECTION]).on_one_line()


def _start(judgment: Judgment) -> int:
    spans = (judgment.key or judgment.run)[0].spans
    return spans[0].start if spans else judgment.position[1]


def _offsets_text(judgment: Judgment) -> str:
    """Without the spans that only back it up, which the inspector gives."""
    first = judgment.first
    spans = first.written or first.spans
    return format_spans(span for span in spans if span.role == spans[0].role) if spans else first.offsets


def _halves(judgment: Judgment) -> tuple[Outcome, ...]:
    return (Outcome.FN, Outcome.FP) if judgment.outcome is Outcome.NEAR_MISS else (judgment.outcome,)


def _outcome_text(judgment: Judgment) -> str:
    return "".join(f"{GLYPHS[each]} {each}  " for each in _halves(judgment)) + judgment.code


def _label_text(judgment: Judgment) -> str:
    ours, theirs = (judgment.key or judgment.run)[0].label, (judgment.run or judgment.key)[0].label
    return ours if ours == theirs else f"{ours} → {theirs}"
