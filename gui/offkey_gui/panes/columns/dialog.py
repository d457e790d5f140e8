"""The first rows of a table, and a drop-down list for each thing that a column may hold."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout

from offkey.files.columns import ColumnsNeeded
from offkey.files.table import TableRow
from offkey.model import Inputs
from offkey.model.wording import listed
from offkey_gui.widgets.basic import Chooser, button, column, label, row
from offkey_gui.widgets.tables import Column, ItemTable
from offkey_gui.window import Window

_MOST_COLUMNS = 100
_LONGEST_CELL = 24
_CHOOSERS_IN_A_ROW = 4


class ColumnsDialog(QDialog):
    def __init__(self, window: Window, question: ColumnsNeeded, inputs: Inputs) -> None:
        super().__init__(window)
        self._window = window
        self._question = question
        self._inputs = inputs
        self._width = min(max(len(each.cells) for each in question.preview), _MOST_COLUMNS)
        places = question.suggestion(inputs.options)
        self._places = {name: place for name, place in places.items() if place < self._width}
        self._choosers = {each.name: self._chooser(each.name) for each in question.columns}
        self._preview: ItemTable[TableRow] = ItemTable("The table's first rows")
        self._preview.set_items(question.preview)
        self._preview.horizontalHeader().setStretchLastSection(True)
        self._lacking = label(wrap=True)
        self._open = button("Open", self._answer, "primary")

        side = "key" if question.option.startswith("key") else "run"
        title = label(f"Which column is which in the {side}, {Path(question.problem.file).name}?", bold=True, wrap=True)
        last = row(self._lacking, button("Cancel", self.reject), self._open)
        last.setStretch(0, 1)
        layout = column(title, label(question.cause, faint=True, wrap=True), margins=(16, 14), spacing=8)
        layout.addLayout(self._grid())
        layout.addWidget(self._preview, 1)
        layout.addLayout(last)
        self.setLayout(layout)
        self.setWindowTitle("Assign columns")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(860, 520)
        self._open.setDefault(True)
        self._refresh()
        self._choosers[next(iter(self._unassigned() or self._choosers))].setFocus()

    def _chooser(self, name: str) -> Chooser:
        return Chooser(f"Column for {name}", partial(self._assign, name))

    def _grid(self) -> QGridLayout:
        grid = QGridLayout()
        for index, each in enumerate(self._question.columns):
            line, place = divmod(index, _CHOOSERS_IN_A_ROW)
            title = label(each.name.capitalize() + (" (optional)" if not each.required else ""), bold=each.required)
            grid.addLayout(column(title, self._choosers[each.name], spacing=2), line, place)
        return grid

    def _assign(self, name: str, place: int | None) -> None:
        self._places = {other: at for other, at in self._places.items() if other != name and at != place}
        if place is not None:
            self._places[name] = place
        self._refresh()

    def _unassigned(self) -> list[str]:
        return [each.name for each in self._question.columns if each.required and each.name not in self._places]

    def _refresh(self) -> None:
        rows = self._question.preview
        top = next(each for each in rows if sum(map(bool, each.cells)) * 2 >= self._width or each is rows[-1])
        offered = [(f"{place + 1}: {top.cell(place)[:_LONGEST_CELL]}", place) for place in range(self._width)]
        for name, chooser in self._choosers.items():
            chooser.offer([("None", None), *offered], self._places.get(name))
        self._preview.set_columns([self._shown(place) for place in range(self._width)])
        lacking = self._unassigned()
        self._lacking.setText(f"Still to choose: {listed(lacking)}." if lacking else "")
        self._open.setEnabled(not lacking)

    def _shown(self, place: int) -> Column[TableRow]:
        name = next((name for name, at in self._places.items() if at == place), None)
        title = f"{place + 1}: {name.capitalize()}" if name else str(place + 1)
        longest = max(len(each.cell(place)) for each in self._question.preview)
        colours = self._window.theme.colours
        return Column(
            title,
            lambda each: each.cell(place)[:500],
            max(min(longest, _LONGEST_CELL), 12) + 1,
            colour=lambda each: colours.text if name else colours.faint,
        )

    def _answer(self) -> None:
        self.accept()
        self._window.activateWindow()
        options = {**self._inputs.options, self._question.option: self._question.answer(self._places)}
        self._window.open(self._inputs._replace(options=options))
