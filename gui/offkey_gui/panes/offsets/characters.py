"""The character inspector: the selected span letter by letter, with its position in each unit."""

from operator import itemgetter
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QTableView

from offkey.files.sheets import Heading, Sheet
from offkey.model import Span
from offkey.model.wording import listed
from offkey.offsets.characters import described, is_invisible, positions_by_unit, sign
from offkey_gui.theme import Theme
from offkey_gui.widgets.basic import ElidedLabel, button, column, row, tooltip
from offkey_gui.widgets.exportable import Exportable
from offkey_gui.widgets.on_show import RefreshedWhenShown
from offkey_gui.widgets.tables import Index
from offkey_gui.window import Window

_AROUND, _MOST_AT_AN_EDGE, _LEAD_IN = 60, 1_000, 3
_ROLE = Qt.ItemDataRole
_NO_PARENT = QModelIndex()


class _Model(QAbstractTableModel):
    """A column for each character in and around a span. Of a very long span, the middle is left out."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.text = ""
        self.selected = Span(0, 0)
        self.positions: list[int] = []
        self._units = positions_by_unit("", [])
        self._theme = theme

    def show(self, text: str, span: Span) -> None:
        self.beginResetModel()
        self.text = text
        start, end = (min(max(offset, 0), len(text)) for offset in span[:2])
        self.selected = Span(start, max(start, end))
        opening = range(max(start - _AROUND, 0), min(start + _MOST_AT_AN_EDGE, self.selected.end))
        closing = range(
            max(self.selected.end - _MOST_AT_AN_EDGE, opening.stop), min(self.selected.end + _AROUND, len(text))
        )
        self.positions = [*opening, *closing]
        self._units = positions_by_unit(text, self.positions)
        self.endResetModel()

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return 1 + len(self._units)

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return len(self.positions)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        is_title = role == _ROLE.DisplayRole and orientation == Qt.Orientation.Vertical
        return ["Text", *self._units][section] if is_title else None

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        position, colours = self.positions[index.column()], self._theme.colours
        character, (start, end, _) = self.text[position], self.selected
        if role == _ROLE.DisplayRole:
            if index.row():
                return str([*self._units.values()][index.row() - 1][index.column()])
            return (
                ("[ " if position == start < end else "")
                + sign(character)
                + (" ]" if start <= position == end - 1 else "")
            )
        if role == _ROLE.BackgroundRole and start <= position < end:
            return QColor(colours.stress)
        if role == _ROLE.ForegroundRole:
            return QColor(colours.faint if index.row() else colours.fp if is_invisible(character) else colours.text)
        if role == _ROLE.ToolTipRole:
            return tooltip(described(character))
        if role == _ROLE.AccessibleDescriptionRole:
            return described(character)
        return Qt.AlignmentFlag.AlignCenter if role == _ROLE.TextAlignmentRole else None


class _Strip(Exportable, QTableView):
    def __init__(self, model: _Model) -> None:
        super().__init__()
        self.setModel(model)

    def sheet(self) -> Sheet[list[str]]:
        """Turned, so that each character has a row."""
        model, lines = self.model(), range(self.model().rowCount())
        headings: list[Heading[list[str]]] = [
            Heading(model.headerData(line, Qt.Orientation.Vertical), itemgetter(line)) for line in lines
        ]
        cells = [[model.index(line, place).data() for line in lines] for place in range(model.columnCount())]
        return Sheet("Characters", headings, cells)


class CharacterInspector(RefreshedWhenShown):
    """It follows the selection in the text or, with none, the selected judgment."""

    def __init__(self, window: Window) -> None:
        super().__init__(window.state)
        self._model = _Model(window.theme)
        self._about = ElidedLabel()
        self._about.setAccessibleName("The character")
        self._table = table = _Strip(self._model)
        table.setAccessibleName("Characters")
        table.setFrameShape(QFrame.Shape.NoFrame)
        table.setTabKeyNavigation(False)
        table.setShowGrid(False)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        table.horizontalHeader().hide()
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        table.verticalHeader().setMinimumSectionSize(1)
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        table.selectionModel().currentChanged.connect(self._describe)
        edges = (
            button("Start", lambda: self._go_to(self._model.selected.start), "link", "Go to the start of the span"),
            button("End", lambda: self._go_to(self._model.selected.end - 1), "link", "Go to the end of the span"),
        )
        heading = row(self._about, *edges, margins=(6, 1))
        heading.setStretch(0, 1)
        self.setLayout(column(heading, table))
        self.setFocusProxy(table)
        self._state.moved.connect(self.invalidate)
        self._state.text_selected.connect(self.invalidate)

    def refresh(self) -> None:
        state, place = self._state, self._state.place
        annotation = place.annotation or (place.judgment and (place.judgment.run or place.judgment.key)[0])
        if state.text_selection or not (annotation and annotation.anchors):
            self.show_span(place.document, state.text_selection or Span(0, 0))
        else:
            self.show_span(annotation.document, annotation.anchors[0])

    def show_span(self, document: str, span: Span) -> None:
        listing, model, table = self._state.listing, self._model, self._table
        model.show((listing and listing.run.quick_text(document)) or "", span)
        digits = max(len(str(len(model.text))) + 1, 5)
        table.horizontalHeader().setDefaultSectionSize(self.fontMetrics().horizontalAdvance("0") * digits + 8)
        rows = table.verticalHeader().defaultSectionSize() * model.rowCount()
        table.setFixedHeight(rows + table.horizontalScrollBar().sizeHint().height())
        self._about.setText("There is no text to inspect here.")
        self._go_to(model.selected.start)

    def _go_to(self, position: int) -> None:
        if positions := self._model.positions:
            index = positions.index(position) if position in positions else len(positions) - 1
            self._table.setCurrentIndex(self._model.index(0, index))
            self._table.doItemsLayout()
            self._table.horizontalScrollBar().setValue(index - _LEAD_IN)
            self._describe(self._table.currentIndex())

    def _describe(self, index: Index) -> None:
        model = self._model
        if index.isValid():
            inside = (each for each in model.positions if model.selected.start <= each < model.selected.end)
            hidden = [f"{sign(model.text[each])} at {each}" for each in inside if is_invisible(model.text[each])]
            also = f".   Invisible in the span: {listed(hidden, 4)}" if hidden else ""
            self._about.setText(described(model.text[model.positions[index.column()]]) + also)
