"""The review as it shows in the other panes: the what-if score, the progress, the filter and the table's column."""

from PySide6.QtCore import QObject

from offkey.model import Judgment
from offkey.model.measure import score_text, score_title
from offkey.review.decision import STATUSES
from offkey.review.describing import decided, progress_text
from offkey_gui.panes.review import TITLE
from offkey_gui.panes.review.open_review import OpenReview
from offkey_gui.panes.review.queue import Queue
from offkey_gui.widgets.basic import Chooser, boxed, button, row, tooltip
from offkey_gui.widgets.tables import Column


class Indicators(QObject):
    def __init__(self, open_review: OpenReview, queue: Queue) -> None:
        super().__init__(open_review)
        self._open_review = open_review
        self._queue = queue
        self._shows_amended = False
        window = open_review.window

        def show_overview() -> None:
            window.side_tabs.show_tab(TITLE)

        self._what_if = button("", show_overview, "link")
        self._what_if.setAccessibleName("What-if score")
        self._progress = button("", show_overview, "link")
        self._progress.setAccessibleName("Progress of the review")
        self._filter = Chooser("Verdict", queue.filter_by, 8)
        self._extras = boxed(row(self._progress, self._filter, spacing=4))
        window.beside_score.insertWidget(0, self._what_if)
        window.filter_extras.addWidget(self._extras)
        window.judgment_columns.append(self._column)
        open_review.summarised.connect(self._show_summary)
        open_review.changed.connect(self._show_filter)
        window.state.filtered.connect(self._show_filter)
        open_review.summarised.connect(self._draw_amended)
        self._show_summary()

    def switch_key(self) -> None:
        """Between the key as it is and as amended, in the text's highlights alone."""
        if self._open_review.is_hearing:
            self._open_review.window.say(
                "The text shows each request beside the key. Choose a run to see the key amended."
            )
            return
        self._shows_amended = not self._shows_amended
        self._open_review.state.show_draft(None)
        self._draw_amended()
        self._open_review.window.say(f"The text shows the key {'as amended' if self._shows_amended else 'as it is'}.")

    def _draw_amended(self) -> None:
        adjudication, summary = self._open_review.adjudication, self._open_review.summary
        self._shows_amended &= self._open_review.review is not None and not self._open_review.is_hearing
        if self._shows_amended and adjudication and summary:
            self._open_review.state.show_draft(adjudication.rescored(summary.listing.run))

    def _column(self) -> Column[Judgment] | None:
        return Column("Verdict", self._open_review.state.verdict_of, 9) if self._open_review.review else None

    def _show_filter(self) -> None:
        choices = [("All verdicts", None), *((self._open_review.title_of(status), status) for status in STATUSES)]
        self._filter.offer(choices, self._queue.status)
        self._extras.setVisible(self._open_review.review is not None)

    def _show_summary(self) -> None:
        summary = self._open_review.summary
        is_whole = summary is not None and not summary.listing.run.side.is_partial
        self._what_if.setVisible(is_whole and not self._open_review.is_hearing)
        self._progress.setVisible(is_whole)
        if summary is None:
            return
        measure, scores = summary.listing.run.measure, summary.what_if.scores
        shown = {name: score_text(name, score, measure.places) for name, score in scores.items()}
        self._what_if.setText(f"What if {shown[measure.lead]}")
        figures = "  ".join(f"{score_title(name)} {figure}" for name, figure in shown.items())
        self._what_if.setToolTip(
            tooltip(f"Against the key as your verdicts amend it. This is not official.\n{figures}")
        )
        self._what_if.setAccessibleDescription(figures)
        new = f", and {len(summary.new_differences):,} new" if summary.new_differences else ""
        self._progress.setText(f"{decided(summary.tally):,} of {summary.tally.total():,} decided{new}")
        progress = progress_text(summary.tally, self._open_review.is_hearing)
        self._progress.setToolTip(tooltip(progress))
        self._progress.setAccessibleDescription(progress)
