"""The score in parts: by length, position, a property's value, or groups of documents."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFileDialog, QInputDialog

from offkey.analysis.aspects import BUILT_IN, Metadata, aspect_named, property_names, read_metadata
from offkey.analysis.breakdowns import Breakdown, Share, break_down, breakdown_sheet
from offkey.files.source import open_source
from offkey.model import Progress, ScoredRun
from offkey.report.figures.paper import Drawing
from offkey.report.figures.parts import breakdown_figure
from offkey_gui.state import Shortlist
from offkey_gui.widgets.basic import Chooser, column, label, tool_row
from offkey_gui.widgets.figures import outcomes_behind
from offkey_gui.widgets.on_show import RefreshedWhenShown
from offkey_gui.widgets.sheets import SheetTable
from offkey_gui.window import Window

_TOPIC = "breakdown"


class BreakdownPage(RefreshedWhenShown):
    def __init__(self, window: Window) -> None:
        super().__init__(window.state)
        self._window = window
        self._by = "length"
        self._pattern = ""
        self._metadata: Metadata | None = None
        self._properties: list[str] = []
        self._shown: tuple[ScoredRun, str, Breakdown] | None = None
        self.chooser = Chooser("Break down by", self._choose, 14)
        self.table: SheetTable[Share] = SheetTable("Breakdown", self._follow)
        self._caption = label(faint=True, scale=0.9, wrap=True)
        self.setLayout(column(self.table, tool_row(self._caption)))
        self.setFocusProxy(self.table)
        self._state.judged.connect(self.invalidate)

    def forget(self) -> None:
        self._shown = None
        self.table.forget()

    def figure(self) -> Callable[[], Drawing] | None:
        return partial(breakdown_figure, self._shown[2]._replace(shares=self.table.items)) if self._shown else None

    def refresh(self) -> None:
        run, by, metadata = self._state.run, self._by, self._metadata
        if run is None or (self._shown and self._shown[:2] == (run, by)):
            return

        def work(progress: Progress) -> tuple[list[str], Breakdown]:
            return property_names(run), break_down(run, aspect_named(by, run, metadata), progress)

        def done(result: tuple[list[str], Breakdown]) -> None:
            self._properties, self._shown = result[0], (run, by, result[1])
            self.table.show_sheet(breakdown_sheet(result[1]))
            self._tell("Nothing here can be divided in this way.", result[1].method)

        self.forget()
        self._tell("", "")
        self._state.background.submit(_TOPIC, work, self.awaiting(done), lambda error: self._tell(str(error), ""))

    def _tell(self, in_place_of_rows: str, caption: str) -> None:
        self.table.empty_text = in_place_of_rows
        self.table.viewport().update()
        self._caption.setText(caption)
        run = self._state.run
        offered: list[tuple[str, object]] = [
            (f"By {run.rules.label_noun if run and name == 'label' else name}", name)
            for name in BUILT_IN
            if name != "confidence" or (run and run.side.has_confidences)
        ]
        offered += [
            (f"By {title}, from the table", title) for title in (self._metadata.columns if self._metadata else ())
        ]
        offered += [(f"By {self._pattern} in names", f"name:{self._pattern}")] if self._pattern else []
        offered += [("By whether seen in training", self._by)] if self._by.startswith("seen:") else []
        offered += [("By a training file…", self._ask_for_training)]
        offered += [("By a pattern on names…", self._ask_for_pattern), ("By a table of metadata…", self._ask_for_table)]
        self.chooser.offer([*offered, *((f"By {name}", f"property:{name}") for name in self._properties)], self._by)

    def _choose(self, choice: str | Callable[[], None]) -> None:
        if callable(choice):
            choice()
        else:
            self._by = choice
        self._shown = None
        self.invalidate()

    def _ask_for_pattern(self) -> None:
        run = self._state.run
        example = f"\nOne of the names is {run.units[0]}" if run and run.units else ""
        question = f"A regular expression. Names go by what it finds, or by what its groups in brackets do.{example}"
        dialog = QInputDialog(self)
        dialog.setWindowTitle("Group by name")
        dialog.setLabelText(question.replace("<", "‹"))
        dialog.setTextValue(self._pattern or "^[A-Za-z]+")
        dialog.textValueSelected.connect(self._use_pattern)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _use_pattern(self, pattern: str) -> None:
        self._pattern = pattern
        self._choose(f"name:{pattern}")

    def _ask_for_training(self) -> None:
        path, _ = QFileDialog.getOpenFileName(self, "The file that the model was trained on")
        if path:
            self._choose(f"seen:{path}")

    def _ask_for_table(self) -> None:
        run, evaluation = self._state.run, self._state.evaluation
        kinds = "Tables (*.tsv *.csv *.xlsx *.txt);;All files (*)"
        path, _ = QFileDialog.getOpenFileName(self, "A table with a row for each document", "", kinds)
        if not (path and run and evaluation):
            return

        def work(progress: Progress) -> Metadata:
            return read_metadata(open_source(path, encoding=evaluation.inputs.encoding).only_file(), run)

        def done(metadata: Metadata) -> None:
            self._metadata = metadata
            self._choose(next(iter(metadata.columns), self._by))

        self._state.background.submit("metadata", work, done)

    def _follow(self, share: Share, title: str) -> None:
        if self._shown:
            run, _, breakdown = self._shown
            shortlist = Shortlist(f"{breakdown.title}: {share.name}", share.judgments)
            outcomes = outcomes_behind(title)
            self._state.show_run(
                run, self._state.filter.cleared(outcomes=outcomes, shortlist=shortlist, whole_corpus=True)
            )
