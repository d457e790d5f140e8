"""The review as it applies to what is on screen. The other parts of this pane read it and listen to it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from offkey.model import Judgment, Progress, Row
from offkey.model.judgment import DIFFERENCES
from offkey.review.adjudication import Adjudication
from offkey.review.aftermath import new_differences
from offkey.review.deciding import DecisionMaker
from offkey.review.decision import Decision, answer_of, login_name
from offkey.review.review_file import ReviewFile
from offkey.review.unit_adjudication import OPEN, Standing
from offkey_gui.panes.review import status_title
from offkey_gui.state import Listing
from offkey_gui.state.state import QUICK
from offkey_gui.window import Window


class Summary(NamedTuple):
    listing: Listing
    tally: Counter[str]
    what_if: Row
    new_differences: Sequence[Judgment]


class OpenReview(QObject):
    changed = Signal()
    """The verdicts have changed, or what they apply to."""
    summarised = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.window = window
        self.state = window.state
        self.review: ReviewFile | None = None
        """None until there is something to keep."""
        self.adjudication: Adjudication | None = None
        """None unless a key is open."""
        self.summary: Summary | None = None
        self._prepared: Sequence[Judgment] = ()
        self.state.judged.connect(self._summarise)
        self.state.moved.connect(self._prepare)

    @property
    def who(self) -> str:
        return self.window.preferences.get("reviewer", "") or login_name()

    @property
    def reviewer(self) -> DecisionMaker | None:
        return self.checking_reviewer(True)

    def checking_reviewer(self, is_checked: bool) -> DecisionMaker | None:
        run = self.state.run
        return DecisionMaker(self.adjudication, run, self.who, is_checked) if self.adjudication and run else None

    @property
    def is_hearing(self) -> bool:
        """Whether sites' requests are on screen."""
        return bool(self.adjudication and self.adjudication.hearing and self.state.run is self.adjudication.hearing)

    def title_of(self, status: str) -> str:
        return status_title(answer_of(status) if self.is_hearing else status)

    @property
    def selected_addition(self) -> Decision | None:
        """The decision that put the selected annotation into the key, if that is in no judgment."""
        place, adjudication = self.state.place, self.adjudication
        if place.judgment or not (place.annotation and adjudication):
            return None
        found = (unit.decision_behind(place.annotation) for unit in adjudication.units())
        return next(filter(None, found), None)

    @property
    def has_verdicts(self) -> bool:
        return bool(self.review and any(self.review.decisions.values()))

    def can_retrace(self, backwards: bool) -> bool:
        return bool(self.review and self.review.can_retrace(backwards))

    def standing(self, judgment: Judgment) -> Standing:
        adjudication, run = self.adjudication, self.state.run
        return adjudication.standing(run, judgment) if adjudication and run else OPEN

    def use(self, review: ReviewFile | None) -> None:
        """Apply a review, or none, to the evaluation that is open."""
        if self.review and self.review is not review:
            self.review.close()
        evaluation = self.state.evaluation
        self.review, self.summary = review, None
        self.adjudication = Adjudication.of(evaluation, review) if evaluation and evaluation.key else None
        self._prepared = ()
        self._prepare()
        self._announce(())

    def catch_up(self) -> None:
        """Call it after anything that may have changed the review."""
        if self.review and self.adjudication:
            before, after = self.adjudication.decisions, self.review.decisions
            self.adjudication = self.adjudication.with_decisions(after, self.review.kept)
            self._announce([unit for unit, decisions in after.items() if decisions is not before.get(unit)])

    def _prepare(self) -> None:
        adjudication, run, judgment = self.adjudication, self.state.run, self.state.place.judgment
        if not (adjudication and run and judgment):
            return
        judgments = run.judgments(judgment.unit)
        if len(judgments) > QUICK and judgments is not self._prepared:
            self._prepared = judgments
            self.state.background.submit(
                "review index", lambda progress: adjudication.prepare(run, judgment.unit), lambda _: None, quiet=True
            )

    def _announce(self, touched: Sequence[str]) -> None:
        self.state.show_verdicts(self.adjudication if self.review else None)
        self._summarise(touched)
        self.changed.emit()
        self.window.menus.refresh()

    def _summarise(self, touched: Sequence[str] = ()) -> None:
        adjudication, listing, background = self.adjudication, self.state.listing, self.state.background
        is_warm = bool(self.summary and self.summary.listing is listing and not background.is_running("what if"))
        background.cancel("what if")
        if not (self.summary and self.summary.listing is listing):
            self.summary = None
            self.summarised.emit()
        if not (adjudication and listing and self.review):
            return
        run = listing.run

        def work(progress: Progress) -> Summary:
            differences = sum(listing.outcomes[outcome] for outcome in DIFFERENCES)
            tally, what_if = adjudication.tally(run, differences, progress), adjudication.what_if(run, progress)
            return Summary(listing, tally, what_if, new_differences(adjudication, run, progress))

        def done(summary: Summary) -> None:
            self.summary = summary
            self.summarised.emit()

        size = sum(len(run.judgments(unit)) for unit in touched) if is_warm else len(listing.judgments)
        background.submit("what if", work, done, quiet=True, inline=size <= QUICK)
