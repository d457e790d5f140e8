"""Tables over plain Python sequences, of any length."""

from collections.abc import Callable, Sequence
from math import isfinite
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QTableView, QWidget

from offkey.files.sheets import Heading, Sheet
from offkey_gui.widgets.basic import tooltip
from offkey_gui.widgets.exportable import Exportable

Item = TypeVar("Item")
Index: TypeAlias = QModelIndex | QPersistentModelIndex

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

# Looking an enum up in PySide is slow, and `data` is called seven times for each cell painted.
_DISPLAY = Qt.ItemDataRole.DisplayRole.value
_ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole.value
_FOREGROUND = Qt.ItemDataRole.ForegroundRole.value
_TOOLTIP = Qt.ItemDataRole.ToolTipRole.value
_NO_PARENT = QModelIndex()


class Column(NamedTuple, Generic[Item]):
    title: str
    text: Callable[[Item], str]
    width: int = 0
    """In characters; 0 takes the room that is left."""
    numeric: bool = False
    sort_key: Callable[[Item], Any] | None = None
    """By default, the text."""
    colour: Callable[[Item], str] | None = None
    tip: Callable[[Item], str] | None = None
    """By default the text, unless it is a number."""
    exported: Callable[[Item], str] | None = None
    """By default, the text."""

    def heading(self) -> Heading[Item]:
        text, key = self.exported or self.text, self.sort_key
        if not self.numeric:
            return Heading(self.title, text)

        def value(item: Item) -> Any:
            shown, number = text(item), key and key(item)
            return number if shown and isinstance(number, int | float) and isfinite(number) else shown

        return Heading(self.title, value, str, shown=text)


class SortHeader(QHeaderView):
    """Its arrow stands above the title. Qt's own stands beside it, and covers it in a narrow column."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.setSectionsClickable(True)
        self.setDefaultAlignment(LEFT)

    def paintSection(self, painter: QPainter, rect: QRect, index: int) -> None:
        painter.save()
        super().paintSection(painter, rect, index)
        painter.restore()
        if index == self.sortIndicatorSection():
            tip, base = (0.5, 4.5) if self.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder else (4.5, 0.5)
            middle, top = rect.center().x(), rect.top()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.palette().accent())
            painter.drawPolygon(
                [QPointF(middle, top + tip), *(QPointF(middle + side, top + base) for side in (-4.5, 4.5))]
            )


class ItemModel(QAbstractTableModel, Generic[Item]):
    def __init__(self) -> None:
        super().__init__()
        self.columns: Sequence[Column[Item]] = ()
        self.items: Sequence[Item] = ()

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return len(self.items)

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role in (_DISPLAY, _ALIGNMENT) and orientation == Qt.Orientation.Horizontal:
            column = self.columns[section]
            return column.title if role == _DISPLAY else RIGHT if column.numeric else LEFT
        return None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _ALIGNMENT, _FOREGROUND, _TOOLTIP):
            return None
        column = self.columns[index.column()]
        if role == _ALIGNMENT:
            return RIGHT if column.numeric else LEFT
        item = self.items[index.row()]
        if role == _FOREGROUND:
            return QColor(column.colour(item)) if column.colour else None
        if role == _DISPLAY:
            return column.text(item)
        return None if column.numeric and not column.tip else tooltip((column.tip or column.text)(item)[:500])


class ItemTable(Exportable, QTableView, Generic[Item]):
    """`chosen` is called when the user, not the program, moves to another row."""

    def __init__(self, name: str, chosen: Callable[[Item], object] | None = None) -> None:
        super().__init__()
        self.empty_text = ""
        self.item_model: ItemModel[Item] = ItemModel()
        self._chosen = chosen
        self._is_being_set = False
        self._sort: tuple[int, bool] | None = None
        self._unsorted: Sequence[Item] = ()
        self.setHorizontalHeader(SortHeader(self))
        self.setModel(self.item_model)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setMinimumSectionSize(30)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._sort_asked)

    @property
    def items(self) -> Sequence[Item]:
        return self.item_model.items

    def sheet(self) -> Sheet[Item]:
        shown = [
            each for index, each in enumerate(self.item_model.columns) if each.title and not self.isColumnHidden(index)
        ]
        return Sheet(self.accessibleName(), [each.heading() for each in shown], self.items)

    def set_columns(self, columns: Sequence[Column[Item]]) -> None:
        model, header = self.item_model, self.horizontalHeader()
        is_same_shape = [each.title for each in columns] == [each.title for each in model.columns]
        model.beginResetModel()
        model.columns = columns
        model.endResetModel()
        if not is_same_shape:
            self.show_sorted_by(None)
            for index, column in enumerate(columns):
                mode = QHeaderView.ResizeMode.Interactive if column.width else QHeaderView.ResizeMode.Stretch
                header.setSectionResizeMode(index, mode)
                header.resizeSection(index, self.full_width(column))

    def full_width(self, column: Column[Item]) -> int:
        digit, title = (self.fontMetrics().horizontalAdvance(each) for each in ("0", column.title))
        return max(digit * column.width, title + 4) + 12

    def set_items(self, items: Sequence[Item]) -> None:
        self._unsorted = items
        self.item_model.beginResetModel()
        self.item_model.items = self.sorted(items)
        self.item_model.endResetModel()

    def sorted(self, items: Sequence[Item]) -> Sequence[Item]:
        if self._sort is None:
            return items
        column = self.item_model.columns[self._sort[0]]
        return sorted(items, key=column.sort_key or column.text, reverse=self._sort[1])

    def sort_changed(self, column: Column[Item] | None, descending: bool) -> None:
        index = self.currentIndex().row()
        current = self.items[index] if index >= 0 else None
        self.set_items(self._unsorted)
        self.set_current(None if current is None else self.items.index(current))

    def show_sorted_by(self, sort: tuple[int, bool] | None) -> None:
        """Set the header's arrow to a column and direction, without sorting."""
        self._sort = sort
        index, descending = sort or (-1, False)
        header = self.horizontalHeader()
        header.blockSignals(True)
        header.setSortIndicator(index, Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder)
        header.blockSignals(False)
        header.viewport().update()

    def set_current(self, index: int | None) -> None:
        self._is_being_set = True
        if index is None:
            self.selectionModel().clear()
        else:
            self.setCurrentIndex(self.item_model.index(index, max(self.currentIndex().column(), 0)))
        self._is_being_set = False

    def keyboardSearch(self, search: str) -> None:
        """Letters and digits are commands here, so none may seem to find a row."""

    def selectionChanged(self, selected: Any, deselected: Any) -> None:
        super().selectionChanged(selected, deselected)
        if self._chosen and not self._is_being_set and not selected.isEmpty():
            self._chosen(self.items[selected.first().top()])

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.items and self.empty_text:
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().placeholderText().color())
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect(), flags, self.empty_text)

    def _sort_asked(self, index: int, order: Qt.SortOrder) -> None:
        descending = order == Qt.SortOrder.DescendingOrder
        self.show_sorted_by((index, descending) if index >= 0 else None)
        self.sort_changed(self.item_model.columns[index] if index >= 0 else None, descending)
