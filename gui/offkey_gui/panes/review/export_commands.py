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
from offkey.review.review_file import ReviewFile
from offkey_gui.panes.review.open_review import OpenReview
from offkey_gui.panes.review.queue import Queue
from offkey_gui.panes.review.saving import ReviewSaver
from offkey_gui.widgets.paths import ask_where_to_save
from offkey_gui.widgets.remarks import first_problems

_TABLES = "Workbook (*.xlsx);;Tab-separated (*.tsv);;Comma-separated (*.csv)"
_NOTICE = "exports"


class ExportCommands:
    def __init__(self, open_review: OpenReview, saver: ReviewSaver, queue: Queue) -> None:
        self._open_review = open_review
        self._saver = saver
        self._queue = queue
        self._window = open_review.window
        self._state = open_review.state

    def export(self, kind: Export, disclosure: Disclosure = EVERYTHING) -> None:
        evaluation, adjudication = self._state.evaluation, self._open_review.adjudication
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
            history = self._open_review.review.history() if self._open_review.review else {}
            self._state.background.write(
                target,
                lambda progress: export(
                    kind, evaluation, adjudication, history, target, disclosure=disclosure, progress=progress
                ),
                lambda exported: self._tell(*exported, "review export"),
            )

    def import_table(self) -> None:
        kinds = "Tables (*.xlsx *.tsv *.csv *.txt);;All files (*)"
        path, _ = QFileDialog.getOpenFileName(self._window, "Import a filled-in table", "", kinds)
        if not (path and self._saver.change(ReviewFile.claim)):
            return
        review, adjudication, who = self._saver.review(), self._open_review.adjudication, self._open_review.who

        def done(imported: Imported) -> None:
            if review is self._open_review.review and self._saver.record(imported.decisions, "import"):
                self._tell(
                    f"Imported {counted(len(imported.decisions), 'verdict')}.", imported.problems, "review import"
                )

        history, encoding = review.history(), self._state.asked_for.encoding
        if adjudication:

            def work(progress: Progress) -> Imported:
                return read_verdicts(open_source(path, encoding=encoding).only_file(), history, adjudication, who)

            self._state.background.submit("import", work, done)

    def merge(self) -> None:
        path = self._saver.ask_for_review("Merge another review into this one")
        if not (path and self._saver.change(ReviewFile.claim)):
            return
        try:
            with ReviewFile(path) as theirs:
                merger = plan_merge(self._saver.review(), theirs, self._open_review.who)
        except OffkeyError as error:
            self._window.tell(error)
            return
        if self._saver.record(merger.decisions, "merge", theirs.kept):
            self._tell(merger.summary, merger.problems, "review merge")
            if merger.conflicts:
                self._queue.list_all(CONFLICT)

    def _tell(self, summary: str, problems: Sequence[Problem] = (), command: str = "") -> None:
        self._window.notices.post(_NOTICE, "\n".join([summary, *first_problems(problems, command)]))
