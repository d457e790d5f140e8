"""The rows of the score table, each under its parent."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QTreeWidget, QTreeWidgetItem

from offkey.files.sheets import Heading, Sheet
from offkey.model import Row, RowSource, ScoredRun
from offkey.model.measure import score_text, score_title
from offkey.model.wording import amount
from offkey_gui.widgets.basic import tooltip
from offkey_gui.widgets.exportable import Exportable
from offkey_gui.widgets.tables import RIGHT, SortHeader


class _Item(QTreeWidgetItem):
    def __init__(self, row: Row, source: RowSource, figures: Sequence[Heading[Row]], order: int) -> None:
        name = row.measure.removeprefix(f"{source.parent}:") if source.parent else row.measure
        super().__init__([name, *(each.text(row) for each in figures)])
        self.row, self.source = row, source
        self._keys = [order, *(each.value(row) or 0 for each in figures)]
        self.setToolTip(0, tooltip(row.measure))
        for index in range(1, len(self._keys)):
            self.setTextAlignment(index, RIGHT)

    def __lt__(self, other: QTreeWidgetItem) -> bool:
        index = self.treeWidget().sortColumn()
        return isinstance(other, _Item) and bool(self._keys[index] < other._keys[index])


class ScoreTree(Exportable, QTreeWidget):
    """`follow` is called with the row, its source and the column's title, on a click or Enter."""

    def __init__(self, follow: Callable[[Row, RowSource, str], object]) -> None:
        super().__init__()
        self._sheet: Sheet[Row] = Sheet("Scores", (), ())
        self._follow = follow
        self._headline = ""
        self.setAccessibleName("Scores")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAlternatingRowColors(True)
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.setHeader(SortHeader(self))
        self.header().setStretchLastSection(False)
        self.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.itemClicked.connect(self._follow_cell)
        self.itemActivated.connect(self._follow_cell)

    def sheet(self) -> Sheet[Row]:
        """The rows that are unfolded. Only the headline's own go without the name of what they stand under."""
        rows, item = [], self.topLevelItem(0)
        while isinstance(item, _Item):
            rows.append(item.row._replace(measure=item.text(0)) if item.source.parent == self._headline else item.row)
            item = self.itemBelow(item)
        return self._sheet._replace(items=rows)

    def forget(self) -> None:
        self._sheet = self._sheet._replace(items=())
        self.clear()

    def show_rows(self, run: ScoredRun, rows: Sequence[Row]) -> None:
        if rows == self._sheet.items:
            return
        self._headline = run.measure.name
        figures = _figures(rows, run.measure.places)
        self._sheet = Sheet("Scores", [Heading("Row", lambda row: row.measure), *figures], rows)
        self.setSortingEnabled(False)
        self.clear()
        self.setColumnCount(0)
        self.setHeaderLabels(self._sheet.header)
        sources = {each.measure: run.rules.row_source(each.measure) for each in rows}
        items: dict[str, _Item] = {}
        for order, each in enumerate(rows):
            source = sources[each.measure]
            items[each.measure] = _Item(
                each, source if source.parent in sources else source._replace(parent=None), figures, order
            )
        for item in items.values():
            (items[item.source.parent] if item.source.parent else self.invisibleRootItem()).addChild(item)
        if headline := items.get(run.measure.name):
            headline.setExpanded(True)
        for index, figure in enumerate(figures, 1):
            self.headerItem().setTextAlignment(index, RIGHT)
            heading = self.fontMetrics().horizontalAdvance(figure.title) + 14
            self.setColumnWidth(index, max(self.sizeHintForColumn(index) + 8, heading))
        self.setSortingEnabled(True)
        self.header().setSortIndicatorShown(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and Right go along a row, except where they fold and unfold it at its name."""
        item, column = self.currentItem(), self.currentColumn()
        way = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key(), 0)
        if item and way and (column or (way > 0 and (item.isExpanded() or not item.childCount()))):
            self.setCurrentItem(item, min(column + way, self.columnCount() - 1))
        else:
            super().keyPressEvent(event)

    def _follow_cell(self, item: QTreeWidgetItem, index: int) -> None:
        if isinstance(item, _Item):
            self._follow(item.row, item.source, self._sheet.headings[index].title)


def _figures(rows: Sequence[Row], places: int) -> list[Heading[Row]]:
    def count(name: str) -> Heading[Row]:
        return Heading(name, lambda row: row.columns.get(name, 0), amount)

    def score(name: str) -> Heading[Row]:
        return Heading(score_title(name), lambda row: row.shown(name), partial(score_text, name, places=places))

    counts = dict.fromkeys(name for row in rows for name in row.columns)
    scores = dict.fromkeys(name for row in rows for name in row.scores)
    return [*map(count, counts), *map(score, scores)]
