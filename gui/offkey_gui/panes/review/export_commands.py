"""Exports, and what comes back from other people."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from datetime import date
from functools import partial, reduce
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from offkey.files.reviews import ENDING, is_requests
from offkey.files.source import open_source
from offkey.model import OffkeyError, Problem, Progress
from offkey.review.conflicts import with_conflicts
from offkey.review.decision import CONFLICT
from offkey.review.describing import EVERYTHING, Disclosure
from offkey.review.exporting import Export, Exporter
from offkey.review.importing import Imported, read_verdicts
from offkey.review.merging import merge_all
from offkey.review.requests import default_name
from offkey.review.review_file import ReviewFile
from offkey.review.tagging import Tagging
from offkey_gui.panes.review.open_review import OpenReview
from offkey_gui.panes.review.queue import Queue
from offkey_gui.panes.review.saving import ReviewSaver
from offkey_gui.widgets.paths import ask_where_to_save
from offkey_gui.widgets.remarks import first_problems

_TABLES = "Workbook (*.xlsx);;Tab-separated (*.tsv);;Comma-separated (*.csv)"
_SHEETS = "Tab-separated (*.tsv);;Workbook (*.xlsx);;Markdown (*.md);;LaTeX (*.tex)"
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
            "changes": ("changes to the key", f"{key.stem}-changes.tsv", _SHEETS),
            "ranking": ("scores and ranks", f"{key.stem}-ranking.tsv", _SHEETS),
            "replies": ("replies, to a new folder", f"{key.stem}-replies", ""),
        }[kind]
        if target := ask_where_to_save(self._window, f"Export the {title}", name, kinds):
            history = self._open_review.review.history() if self._open_review.review else {}
            # The file's name is how a site says who it is, as in MySite-NE-adjudication.13oct.
            site = named[1] if (named := re.fullmatch(r"(.+)-\w+-adjudication.*", target.name)) else None
            self._state.background.write(
                target,
                lambda progress: Exporter(evaluation, adjudication, history, disclosure, site, progress).export(
                    kind, target
                ),
                lambda exported: self._tell(exported.summary, exported.problems, "review export"),
            )

    def add_requests(self) -> None:
        paths, _ = QFileDialog.getOpenFileNames(self._window, "Open sites' requests")
        if stray := next((path for path in paths if not is_requests(path)), None):
            self._window.tell(OffkeyError("This is not a file of requests that offkey wrote.", stray))
        elif paths and (evaluation := self._state.evaluation):
            self._state.open(evaluation.inputs._replace(requests=(*evaluation.inputs.requests, *paths)))

    def import_table(self) -> None:
        kinds = "Tables and replies (*.xlsx *.tsv *.csv *.txt);;All files (*)"
        path, _ = QFileDialog.getOpenFileName(self._window, "Import a filled-in table or a reply", "", kinds)
        if not (path and self._saver.change(ReviewFile.claim)):
            return
        review, adjudication, who = self._saver.review(), self._open_review.adjudication, self._open_review.who

        def done(imported: Imported) -> None:
            now = self._open_review.adjudication
            if (
                now
                and review is self._open_review.review
                and self._saver.record(with_conflicts(now, imported.decisions, who), "import")
            ):
                self._tell(imported.summary, imported.problems, "review import")

        history, encoding = review.history(), self._state.asked_for.encoding
        if adjudication:

            def work(progress: Progress) -> Imported:
                return read_verdicts(open_source(path, encoding=encoding).only_file(), history, adjudication, who)

            self._state.background.submit("import", work, done)

    def merge(self) -> None:
        kinds = f"Reviews (*{ENDING});;All files (*)"
        paths, _ = QFileDialog.getOpenFileNames(self._window, "Merge other reviews into this one", "", kinds)
        if not (paths and self._saver.change(ReviewFile.claim) and (adjudication := self._open_review.adjudication)):
            return
        ours = self._saver.review()
        try:
            with ExitStack() as stack:
                others = [stack.enter_context(ReviewFile(path)) for path in paths]
                merger = merge_all(ours, others, adjudication, self._open_review.who)
        except OffkeyError as error:
            self._window.tell(error)
            return
        if self._saver.record(merger.decisions, "merge", merger.kept):
            theirs = [each.tagging for each in others]
            self._saver.change(lambda review: review.change_tagging(partial(reduce, Tagging.joined, theirs)))
            self._tell(merger.summary, merger.problems, "review merge")
            if merger.conflicts:
                self._queue.list_all(CONFLICT)

    def _tell(self, summary: str, problems: Sequence[Problem] = (), command: str = "") -> None:
        self._window.notices.post(_NOTICE, "\n".join([summary, *first_problems(problems, command)]))
