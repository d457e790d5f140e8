"""The table of pairs, and the chosen pair's agreement by label."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtWidgets import QDialog, QPushButton

from offkey.analysis.agreement import Agreement, Pair, among_annotators, figures, measure_agreement
from offkey.model import Inputs, OffkeyError, Row
from offkey_gui.state.filtering import Filter
from offkey_gui.widgets.basic import Chooser, button, column, label, message_label, row, tooltip
from offkey_gui.widgets.paths import PathField
from offkey_gui.widgets.remarks import first_problems, worst_first
from offkey_gui.widgets.tables import Column, ItemTable
from offkey_gui.window import Window

Item = TypeVar("Item")

_TOPIC = "agreement"


class AgreementDialog(QDialog):
    """It keeps its figures while it is closed, so that one pair after another can be opened."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._measured: list[str] = []
        self._settings = Inputs()
        self._agreement: Agreement | None = None
        self._pair: Pair | None = None
        self._paths = PathField("Annotators", "A folder of everyone's work, or a file or folder for each", many=True)
        self._paths.committed.connect(self._paths_chosen)
        self._measures = Chooser("Measure of agreement", self._measure_chosen, 22)
        self._pairs = ItemTable[Pair]("Pairs of annotators", self._show_pair)
        self._pairs.set_columns(
            [
                Column("A", lambda pair: pair.first),
                Column("B", lambda pair: pair.second),
                Column("Documents", lambda pair: f"{pair.documents:,}", 10, True, lambda pair: pair.documents),
                *_figure_columns(_overall),
            ]
        )
        self._labels = ItemTable[Row]("Agreement by label")
        self._labels.set_columns([Column("Label", lambda each: each.measure), *_figure_columns(_itself)])
        self._pairs.activated.connect(lambda: self._open())
        self._labels.activated.connect(lambda index: self._open(self._labels.items[index.row()].measure))
        self._heading = label(bold=True)
        self._remarks = message_label("Remarks on the annotators' files", faint=True)
        self._opener = button("Open the Pair", self._open, "primary", "A takes the place of the key, and B of the run")
        choice = row(label("Annotators"), self._paths, self._measures)
        choice.setStretch(1, 1)
        last = row(self._remarks, button("Close", self.close), self._opener)
        last.setStretch(0, 1)
        layout = column(choice, self._pairs, self._heading, self._labels, last, margins=(16, 14), spacing=8)
        layout.setStretch(1, 2)
        layout.setStretch(3, 3)
        self.setLayout(layout)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        self.setWindowTitle("Agreement between annotators")
        self.resize(860, min(620, window.height()))
        self._clear("Choose the annotators' files.")

    def present(self) -> None:
        """With what is open taken for the annotators, unless it is one of the pairs already here."""
        evaluation = self._window.state.evaluation
        known = [pair.inputs for pair in self._agreement.pairs] if self._agreement else []
        if evaluation and evaluation.inputs not in known:
            paths, self._settings = among_annotators(evaluation.inputs)
            self._paths.set_paths(paths)
            self._measure()
        self.show()
        self.activateWindow()
        (self._pairs if self._paths.paths else self._paths).setFocus()

    def _paths_chosen(self) -> None:
        is_in_hand = self._agreement or self._window.state.background.is_running(_TOPIC)
        if self._paths.paths != self._measured or not is_in_hand:
            self._settings = Inputs()
            self._measure()

    def _measure_chosen(self, name: str) -> None:
        self._settings = self._settings._replace(measure=name)
        self._measure()

    def _measure(self) -> None:
        background = self._window.state.background
        self._measured = self._paths.paths
        background.cancel(_TOPIC)
        self._clear("Comparing…" if self._measured else "Choose the annotators' files.")
        if self._measured:
            work = partial(measure_agreement, self._measured, self._settings)
            background.submit(_TOPIC, work, self._show, self._fail)

    def _clear(self, why: str) -> None:
        self._agreement = None
        self._pairs.empty_text = why
        self._pairs.set_items(())
        self._measures.setEnabled(False)
        self._remarks.clear()
        self._show_pair(None)

    def _fail(self, error: OffkeyError) -> None:
        self._clear(str(error))

    def _show(self, agreement: Agreement) -> None:
        self._agreement = agreement
        offered = {each.name: each.title for each in (*agreement.measures, agreement.measure)}
        self._measures.offer([(title, name) for name, title in offered.items()], agreement.measure.name)
        self._measures.setEnabled(True)
        self._pairs.set_items(agreement.pairs)
        self._pairs.set_current(0)
        self._show_pair(self._pairs.items[0])
        self._remarks.setText("\n".join(first_problems(agreement.problems, "agree")))
        self._remarks.setToolTip(tooltip("\n".join(map(str, worst_first(agreement.problems)[:20]))))

    def _show_pair(self, pair: Pair | None) -> None:
        self._pair = pair
        self._heading.setText(f"{pair.first} (A) and {pair.second} (B), by label" if pair else "")
        self._labels.set_items(list(pair.by_label.values()) if pair else ())
        self._opener.setEnabled(pair is not None)

    def _open(self, only_label: str | None = None) -> None:
        state = self._window.state

        def narrow() -> None:
            if only_label and state.run:
                state.show_run(state.run, Filter(label=only_label, whole_corpus=True))

        if self._pair:
            self.close()
            self._window.activateWindow()
            self._window.open(self._pair.inputs, narrow)


def _overall(pair: Pair) -> Row:
    return pair.overall


def _itself(row: Row) -> Row:
    return row


def _figure_columns(row_of: Callable[[Item], Row]) -> list[Column[Item]]:
    def figure(index: int, item: Item) -> str:
        return figures(row_of(item))[index]

    def number(index: int, item: Item) -> float:
        return float(figure(index, item).replace(",", ""))

    titles = enumerate(("By A", "By B", "Agreed", "F1"))
    return [Column(title, partial(figure, index), 8, True, partial(number, index)) for index, title in titles]
