"""The label confusion matrix: the key's labels down the side, the run's across the top."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QFrame, QTableView

from offkey.analysis.confusion import Confusion, confusion_sheet
from offkey.files.sheets import Sheet
from offkey.model import Judgment
from offkey_gui.theme import Theme, tinted
from offkey_gui.widgets.basic import tooltip
from offkey_gui.widgets.exportable import Exportable
from offkey_gui.widgets.tables import Index

_ROLE = Qt.ItemDataRole
_NO_PARENT = QModelIndex()
_LONGEST_HEADING = 40


class _Model(QAbstractTableModel):
    """The first row and column are for what a side lacks. Labels are numbered, so that columns can be narrow."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.confusion = Confusion((), {})
        self._labels: list[str | None] = []
        self._worst = 1

    def show(self, confusion: Confusion) -> None:
        self.beginResetModel()
        self.confusion, self._labels = confusion, [None, *confusion.labels] if confusion.labels else []
        self._worst = max((len(own) for (key, run), own in confusion.cells.items() if key != run), default=1)
        self.endResetModel()

    def cell(self, index: Index) -> tuple[str, Sequence[Judgment]]:
        key, run = self._labels[index.row()], self._labels[index.column()]
        title = f"{key} in both" if key == run else f"{key} in the key, {run} in the run"
        if key is None or run is None:
            title = f"{run} in the run only" if key is None else f"{key} in the key only"
        return title, self.confusion.cells.get((key, run), ())

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return len(self._labels)

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return len(self._labels)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        name = self._labels[section] if section < len(self._labels) else None
        is_row = orientation == Qt.Orientation.Vertical
        if role == _ROLE.ToolTipRole:
            return tooltip(name or f"Nothing in the {'key' if is_row else 'run'}")
        if role != _ROLE.DisplayRole:
            return None
        if name is None:
            return "–  nothing" if is_row else "–"
        short = name if len(name) <= _LONGEST_HEADING else name[: _LONGEST_HEADING - 1] + "…"
        return f"{section}  {short}" if is_row else str(section)

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        title, judgments = self.cell(index)
        if not judgments:
            return None
        if role == _ROLE.DisplayRole:
            return f"{len(judgments):,}"
        if role in (_ROLE.ToolTipRole, _ROLE.AccessibleTextRole):
            description = f"{title}: {len(judgments):,}"
            return tooltip(description) if role == _ROLE.ToolTipRole else description
        if role == _ROLE.BackgroundRole:
            colours = self._theme.colours
            if index.row() == index.column():
                return tinted(colours.tp, 0.15)
            colour = colours.fn if not index.column() else colours.fp if not index.row() else colours.neutral
            return tinted(colour, 0.12 + 0.4 * len(judgments) / self._worst)
        return Qt.AlignmentFlag.AlignCenter if role == _ROLE.TextAlignmentRole else None


class ConfusionMatrix(Exportable, QTableView):
    def __init__(self, theme: Theme, chosen: Callable[[str, Sequence[Judgment]], object]) -> None:
        super().__init__()
        self._model = _Model(theme)
        self._chosen = chosen
        self.setModel(self._model)
        self.setAccessibleName("Label confusion matrix")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setStyleSheet("QHeaderView::section { padding: 2px 3px; }")
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setMinimumSectionSize(1)
            header.setSectionsClickable(False)
            header.setHighlightSections(False)

    @property
    def confusion(self) -> Confusion:
        return self._model.confusion

    def sheet(self) -> Sheet[str | None]:
        return confusion_sheet(self.confusion)

    def show_confusion(self, confusion: Confusion) -> None:
        self._model.show(confusion)
        widest = f"{max(map(len, confusion.cells.values()), default=0):,}"
        width = max(map(self.fontMetrics().horizontalAdvance, (widest, "00")))
        self.horizontalHeader().setDefaultSectionSize(width + 8)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        for index in selected.indexes():
            self._chosen(*self._model.cell(index))
