"""What the user sees of a sample: the dialog that draws it, the bar of categories, and the table of shares."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QDialog,
    QFrame,
    QInputDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QMessageBox,
    QSpinBox,
    QWidget,
)

from offkey.model import ScoredRun
from offkey.model.wording import counted
from offkey.review.tagging import LARGEST_SAMPLE, Category, Sample, Tagging, categories_sheet
from offkey_gui.widgets.basic import button, column, form, label, row, tool_row
from offkey_gui.widgets.exportable import export_button
from offkey_gui.widgets.sheets import SheetTable
from offkey_gui.window import Window

_USUAL_SIZE = 50
_LARGEST_SEED = 999_999_999


class DrawDialog(QDialog):
    def __init__(self, parent: QWidget, of: int, before: Sample | None, draw: Callable[[int, int], object]) -> None:
        super().__init__(parent)
        size, seed = QSpinBox(minimum=1, maximum=min(of, LARGEST_SAMPLE)), QSpinBox(maximum=_LARGEST_SEED)
        size.setValue(len(before.members) if before else _USUAL_SIZE)
        seed.setValue(min(max(before.seed, 0), _LARGEST_SEED) if before else 1)
        size.setAccessibleName("Size of the sample")
        seed.setAccessibleName("Seed")
        about = f"It is drawn from the {counted(of, 'difference')} that the filters let through, in all documents."
        if before:
            about += (
                f" It replaces your sample of {len(before.members):,}, and every tag stays. With the same seed and "
                "filters, a larger sample begins with the smaller."
            )
        confirm, cancel = button("Draw", self.accept, "primary"), button("Cancel", self.reject)
        confirm.setDefault(True)
        fields = form(("Size", size), ("Seed", seed))
        self.setLayout(
            column(label(about, wrap=True), fields, row(None, cancel, confirm), margins=(14, 12), spacing=10)
        )
        self.setWindowTitle("Draw a sample to tag")
        self.setMinimumWidth(380)
        self.accepted.connect(lambda: draw(size.value(), seed.value()))
        self.finished.connect(self.deleteLater)


class TagBar(QWidget):
    def __init__(
        self,
        switch: Callable[[str], object],
        add: Callable[[str], object],
        rename: Callable[[str, str | None], object],
        show_table: Callable[[], object],
        close: Callable[[], object],
    ) -> None:
        super().__init__()
        self._rename = rename
        self._categories: Sequence[str] = ()
        self._progress = label(faint=True)
        self._list = boxes = QListWidget()
        boxes.setFlow(QListWidget.Flow.LeftToRight)
        boxes.setWrapping(True)
        boxes.setSpacing(2)
        boxes.setAccessibleName("Categories")
        boxes.setToolTip("Press a category's key, or click it. Right-click to rename or delete it.")
        boxes.setFrameShape(QFrame.Shape.NoFrame)
        boxes.setResizeMode(QListWidget.ResizeMode.Adjust)
        boxes.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        boxes.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        boxes.viewport().setAutoFillBackground(False)
        boxes.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        boxes.customContextMenuRequested.connect(self._offer_changes)
        for signal in (boxes.itemClicked, boxes.itemActivated):
            signal.connect(lambda item: switch(self._categories[boxes.row(item)]))
        self._new = QLineEdit(placeholderText="New category")
        self._new.setAccessibleName("New category")
        self._new.setFixedWidth(150)
        self._new.returnPressed.connect(lambda: add(self._new.text()))
        self._new.returnPressed.connect(self._new.clear)
        finish = button("✕", close, "link", "Leave the sample. Its tags are kept.")
        finish.setAccessibleName("Leave the sample")
        layout = row(self._progress, boxes, self._new, button("Table…", show_table, "link"), finish, margins=(0, 2))
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def ask_for_category(self) -> None:
        self._new.setFocus()

    def show_categories(
        self, names: Sequence[str], keys: Mapping[str, str], given: Sequence[str], progress: str
    ) -> None:
        boxes = self._list
        self._progress.setText(progress)
        if names != self._categories:
            self._categories = names
            boxes.clear()
            for name in names:
                item = QListWidgetItem(f"{name} ({keys[name]})" if name in keys else name)
                item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                boxes.addItem(item)
        for index, name in enumerate(names):
            boxes.item(index).setCheckState(Qt.CheckState.Checked if name in given else Qt.CheckState.Unchecked)
        boxes.doItemsLayout()
        bottom = boxes.visualItemRect(boxes.item(len(names) - 1)).bottom() if names else 0
        boxes.setFixedHeight(min(max(bottom + 4, self._new.sizeHint().height()), 4 * self._new.sizeHint().height()))

    def _offer_changes(self, place: QPoint) -> None:
        if item := self._list.itemAt(place):
            name, menu = self._categories[self._list.row(item)], QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Rename…", lambda: self._ask_for_name(name))
            menu.addAction("Delete…", lambda: self._confirm_deletion(name))
            menu.popup(self._list.mapToGlobal(place))

    def _ask_for_name(self, old: str) -> None:
        new, is_given = QInputDialog.getText(self, "Rename", "Its name, or another category's to join them:", text=old)
        if is_given:
            self._rename(old, new)

    def _confirm_deletion(self, name: str) -> None:
        question = "Delete this category, and take it from all that it tags? This cannot be undone."
        if QMessageBox.question(self, "Delete", question) == QMessageBox.StandardButton.Yes:
            self._rename(name, None)


class CategoryTable(QDialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.table: SheetTable[Category] = SheetTable(
            "Kinds of error", lambda category, _: window.state.show_only(category.name, category.judgments)
        )
        self._caption = label(faint=True, wrap=True)
        foot = tool_row(self._caption, export_button(self.table))
        foot.setStretch(0, 1)
        self.setLayout(column(self.table, foot))
        self.setWindowTitle("Kinds of error")
        self.resize(min(900, window.width()), 320)

    def show_tagging(self, tagging: Tagging, run: ScoredRun | None) -> None:
        if not (run and (sample := tagging.sample_of(run))):
            self.table.forget()
            self.hide()
        elif self.isVisible():
            self.table.show_sheet(sheet := categories_sheet(tagging, sample, run))
            self._caption.setText(sheet.caption)
