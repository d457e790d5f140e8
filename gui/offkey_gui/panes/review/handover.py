"""Exports, and what comes back from other people."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from offkey.files.source import open_source
from offkey.model import OffkeyError, Problem, Progress
from offkey.model.wording import counted
from offkey.review.decision import CONFLICT
from offkey.review.describing import EVERYTHING, Disclosure
from offkey.review.exporting import Export, export
from offkey.review.importing import Imported, read_verdicts
from offkey.review.merging import plan_merge
from offkey.review.requests import default_name
from offkey.review.review import Review
from offkey_gui.panes.review.keeping import Keeper
from offkey_gui.panes.review.queue import Queue
from offkey_gui.panes.review.reviewing import Reviewing
from offkey_gui.widgets.paths import ask_where_to_save
from offkey_gui.widgets.remarks import first_problems

_TABLES = "Workbook (*.xlsx);;Tab-separated (*.tsv);;Comma-separated (*.csv)"
_NOTICE = "handover"


class Handover:
    def __init__(self, reviewing: Reviewing, keeper: Keeper, queue: Queue) -> None:
        self._reviewing = reviewing
        self._keeper = keeper
        self._queue = queue
        self._window = reviewing.window
        self._state = reviewing.state

    def export(self, kind: Export, disclosure: Disclosure = EVERYTHING) -> None:
        evaluation, adjudication = self._state.evaluation, self._reviewing.adjudication
        if not (evaluation and adjudication):
            return
        key = Path(str(evaluation.inputs.key))
        title, name, kinds = {
            "requests": ("requests", default_name(evaluation, adjudication, None, date.today()), ""),
            "key": (
                "corrected key",
                f"{key.stem}-corrected{key.suffix}" if key.is_file() else f"{key.name}-corrected",
                "",
            ),
            "table": ("table", f"{evaluation.runs[0].name}-review.xlsx", _TABLES),
        }[kind]
        if target := ask_where_to_save(self._window, f"Export the {title}", name, kinds):
            history = self._reviewing.review.history() if self._reviewing.review else {}
            self._state.background.write(
                target,
                lambda progress: export(kind, evaluation, adjudication, history, target, disclosure, progress),
                lambda exported: self._tell(*exported, "review export"),
            )

    def import_table(self) -> None:
        kinds = "Tables (*.xlsx *.tsv *.csv *.txt);;All files (*)"
        path, _ = QFileDialog.getOpenFileName(self._window, "Import a filled-in table", "", kinds)
        if not (path and self._keeper.change(Review.claim)):
            return
        review, adjudication, who = self._keeper.review(), self._reviewing.adjudication, self._reviewing.who

        def done(imported: Imported) -> None:
            if review is self._reviewing.review and self._keeper.record(imported.decisions, "import"):
                self._tell(
                    f"Imported {counted(len(imported.decisions), 'verdict')}.", imported.problems, "review import"
                )

        history, encoding = review.history(), self._state.asked_for.encoding
        if adjudication:

            def work(progress: Progress) -> Imported:
                return read_verdicts(open_source(path, encoding=encoding).only_file(), history, adjudication, who)

            self._state.background.submit("import", work, done)

    def merge(self) -> None:
        path = self._keeper.ask_for_review("Merge another review into this one")
        if not (path and self._keeper.change(Review.claim)):
            return
        try:
            with Review(path) as theirs:
                merger = plan_merge(self._keeper.review(), theirs, self._reviewing.who)
        except OffkeyError as error:
            self._window.tell(error)
            return
        if self._keeper.record(merger.decisions, "merge", theirs.kept):
            self._tell(merger.summary, merger.problems, "review merge")
            if merger.conflicts:
                self._queue.list_all(CONFLICT)

    def _tell(self, summary: str, problems: Sequence[Problem] = (), command: str = "") -> None:
        self._window.notices.post(_NOTICE, "\n".join([summary, *first_problems(problems, command)]))
