"""The table itself."""

from collections.abc import Sequence
from operator import attrgetter

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent

from offkey.analysis.index import Shape
from offkey.model import Cause, Judgment, Outcome, ScoredRun
from offkey.model.annotation import format_spans, selected_text
from offkey.model.statement import Statement
from offkey.model.wording import with_breaks_shown, with_edges_shown
from offkey.offsets.snippets import in_context, passage
from offkey_gui.state.filtering import Order
from offkey_gui.theme import GLYPHS
from offkey_gui.widgets.cells import Piece, PiecesDelegate
from offkey_gui.widgets.names import NameDelegate, Names
from offkey_gui.widgets.tables import Column, ItemTable
from offkey_gui.window import Window

_LONGEST_SELECTION = 200
_CONTEXT = 60
_NARROWEST_NAME, _NARROWEST_SNIPPET, _NARROWEST_STATEMENT = 10, 28, 52
_STATEMENT, _SNIPPET = "Statement", "Snippet"
_PLAIN = ["label", "words"]


class JudgmentTable(ItemTable[Judgment]):
    copy_asked = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__("Judgments", window.state.select)
        self._window = window
        self._state = window.state
        self._pieces = {
            "Outcome": self._outcome_pieces,
            _STATEMENT: self._statement_pieces,
            _SNIPPET: self._snippet_pieces,
        }
        self._arranged_for: object = None
        self._orders: dict[str, Order] = {}
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setItemDelegate(PiecesDelegate(self._pieces_at, self))
        self._names = NameDelegate(self)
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
        order = column and (self._orders.get(column.title) or Order("judgment", column.sort_key or column.text))
        self._state.set_filter(order=order, descending=descending)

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
        """Statement and snippet say the most, so in a narrow pane the columns of names give way to them."""
        columns, digit = self.item_model.columns, self.fontMetrics().horizontalAdvance("0")
        titles = [column.title for column in columns]
        widths = {index: self.full_width(column) for index, column in enumerate(columns) if column.width}
        needed = digit * (_NARROWEST_STATEMENT if _STATEMENT in titles else _NARROWEST_SNIPPET)
        room = self.viewport().width() - sum(widths.values())
        # A statement needs neither its snippet nor its offsets, so those go first.
        hidden = [title for title, least in ((_SNIPPET, 2 * needed), ("Offsets", needed)) if room < least]
        for index, title in enumerate(titles):
            self.setColumnHidden(index, _STATEMENT in titles and title in hidden)
        widths = {index: width for index, width in widths.items() if not self.isColumnHidden(index)}
        whole = ("Offsets", "Outcome", "Request", *(["Cause"] if _STATEMENT in titles else []))
        spare = {
            index: max(width - digit * _NARROWEST_NAME, 0) if titles[index] not in whole else 0
            for index, width in widths.items()
        }
        lacking = sum(widths.values()) + needed - self.viewport().width()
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
            self._shorten_names(state.run)
            self._share_room()
        if state.filter.order is None:
            self.show_sorted_by(None)

    def _shorten_names(self, run: ScoredRun | None) -> None:
        has_names = run and self._mixes_units() and all(run.rules.unit_title(each) == each for each in run.units[:20])
        self._names.names = Names(run.units if run and has_names else ())
        self.setItemDelegateForColumn(0, self._names if has_names else self.itemDelegate())

    def _mixes_units(self) -> bool:
        chosen, run = self._state.filter, self._state.run
        return chosen.whole_corpus or bool(run and chosen.browse_by != run.rules.unit_noun)

    def _columns(self, run: ScoredRun) -> list[Column[Judgment]]:
        listing = self._state.listing
        sample = list(listing.sample) if listing else []

        def fitted(column: Column[Judgment], most: int) -> list[Column[Judgment]]:
            """As wide as its cells, and left out if they are all empty."""
            longest = sorted(set(map(column.text, sample)), key=len)[-10:]
            width = max(map(self.fontMetrics().horizontalAdvance, longest), default=1)
            digits = width // self.fontMetrics().horizontalAdvance("0") + 1
            return [column._replace(width=min(max(digits, len(column.title)), most))] if width else []

        notation = run.rules.notation
        unit = Column[Judgment](run.rules.unit_noun.capitalize(), lambda each: run.rules.unit_title(each.unit))
        offsets = Column[Judgment]("Offsets", _offsets_text)
        outcome = Column[Judgment](
            "Outcome",
            _outcome_text,
            exported=lambda each: f"{each.outcome} {each.code}".strip(),
        )
        words = Column[Judgment](
            _SNIPPET,
            lambda each: "".join(piece.text for piece in self._snippet_pieces(each)),
            exported=lambda each: in_context(each.first, run, _CONTEXT),
        )
        # Where an annotation is only a label on some words, those two columns are its statement.
        is_plain = all([term.slot for term in notation.terms([each.first], run)] == _PLAIN for each in sample)
        has_highlights = run.rules.has_text and any(notation.has_highlight(each.first) for each in sample)
        statement = Column[Judgment](_STATEMENT, lambda each: str(self._statement(each)))
        self._orders = {
            unit.title: Order("unit"),
            offsets.title: Order("start"),
            outcome.title: Order("shape", attrgetter("outcome", "code")),
            _SNIPPET: Order("words"),
            _STATEMENT: Order("shape", attrgetter("kind")),
            run.rules.label_noun.capitalize(): Order("shape", _labels_of),
            "Cause": Order("shape", attrgetter("reason") if is_plain else attrgetter("cause", "reason")),
        }
        if any(each.request for each in sample):
            change = Column[Judgment]("Request", _request_text)
            sites = Column[Judgment]("From", attrgetter("reason"))
            return [
                *(fitted(unit, 16) if self._mixes_units() else []),
                *fitted(change, 14),
                statement,
                *fitted(sites, 24),
            ]
        cause = Column[Judgment]("Cause", attrgetter("reason") if is_plain else _cause_text, tip=attrgetter("reason"))
        return [
            *(fitted(unit, 16) if self._mixes_units() else []),
            *(fitted(offsets, 15) if has_highlights else []),
            *(fitted(outcome, 16) if run.key.name else []),
            *(fitted(Column(run.rules.label_noun.capitalize(), _label_text), 22) if is_plain else [statement]),
            *(fitted(cause, 18) if run.key.name else []),
            *([words] if is_plain or run.rules.has_text else []),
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

    def _statement(self, judgment: Judgment) -> Statement:
        listing = self._state.listing
        return listing.speaker.judgment(judgment) if listing else Statement()

    def _statement_pieces(self, judgment: Judgment) -> list[Piece]:
        colours = self._window.theme.colours
        inks = {"": colours.text, "key": colours.fn, "run": colours.fp}
        return [
            Piece(text, colours.faint, is_spare=True)
            if weight == "detail"
            else Piece(text, inks[side], bool(side), shrinks=weight == "words")
            for text, side, weight in self._statement(judgment)
        ]

    def _snippet_pieces(self, judgment: Judgment) -> list[Piece]:
        colours, listing, first = self._window.theme.colours, self._state.listing, judgment.first
        text = listing.run.quick_text(first.document) if listing else None
        spans = listing.run.rules.notation.extent(first, text) if listing else ()
        if text is None or not spans:
            return [Piece(with_breaks_shown((first.text or "")[:_LONGEST_SELECTION]), colours.text, True)]
        pieces = [
            Piece(words[:_LONGEST_SELECTION], colours.text, True)
            if is_selected
            else Piece(words, colours.faint, shrinks=True)
            for words, is_selected in passage(spans, text, _CONTEXT)
        ]
        if judgment.cause in (Cause.BOUNDARY, Cause.LABEL) and judgment.run and judgment.run[0].spans != first.spans:
            theirs = with_breaks_shown((selected_text(judgment.run[0], text) or "")[:_LONGEST_SELECTION])
            pieces.insert(-1, Piece(f" [run: {with_edges_shown(theirs)}]", colours.fp))
        before, *middle, after = pieces
        return [before._replace(shrinks=False, yields=True), *middle, after._replace(shrinks=False)]


def _request_text(judgment: Judgment) -> str:
    """With a sign where another request contradicts it."""
    return f"{judgment.cause} ⚠" if getattr(judgment, "rivals", ()) else judgment.cause


def _cause_text(judgment: Judgment) -> str:
    """The statement of a near miss shows what differs."""
    return str(judgment.cause) if judgment.differs and judgment.key and judgment.run else judgment.reason


def _offsets_text(judgment: Judgment) -> str:
    """Without the spans that only back it up, which the inspector gives."""
    first = judgment.first
    spans = first.written or first.spans
    return format_spans(span for span in spans if span.role == spans[0].role) if spans else first.offsets


def _halves(judgment: Judgment) -> tuple[Outcome, ...]:
    return (Outcome.FN, Outcome.FP) if judgment.outcome is Outcome.NEAR_MISS else (judgment.outcome,)


def _outcome_text(judgment: Judgment) -> str:
    return "".join(f"{GLYPHS[each]} {each}  " for each in _halves(judgment)) + judgment.code


def _labels_of(shape: Shape) -> tuple[str, ...]:
    return tuple(filter(None, shape.labels))


def _label_text(judgment: Judgment) -> str:
    ours, theirs = (judgment.key or judgment.run)[0].label, (judgment.run or judgment.key)[0].label
    return ours if ours == theirs else f"{ours} → {theirs}"
