"""Giving, withdrawing and undoing verdicts. Each is on disk before the window moves on."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from types import MappingProxyType

from PySide6.QtCore import QObject

from offkey.measures.verdicts import Verdict
from offkey.model import Judgment, OffkeyError, Progress
from offkey.model.wording import counted
from offkey.review.conflicts import with_conflicts
from offkey.review.deciding import MisplacedSpan
from offkey.review.decision import CONFLICT, Correction, Decision, answer_of, withdrawn
from offkey.review.effort import LONGEST_LOOK
from offkey.review.keeping import Kept
from offkey.review.review_file import ReviewFile
from offkey_gui.panes.review import status_title
from offkey_gui.panes.review.open_review import OpenReview
from offkey_gui.panes.review.queue import Queue
from offkey_gui.panes.review.saving import ReviewSaver
from offkey_gui.state.state import QUICK


class VerdictRecorder(QObject):
    """Methods that say whether they succeeded raise OffkeyError where it is what was typed that is wrong."""

    def __init__(self, open_review: OpenReview, saver: ReviewSaver, queue: Queue) -> None:
        super().__init__(open_review)
        self._open_review = open_review
        self._saver = saver
        self._queue = queue
        self._window = open_review.window
        self._state = open_review.state
        self._since = time.monotonic()
        """When the last verdict was given, or the inputs were opened."""
        self._state.opened.connect(self._lap)

    @property
    def can_add(self) -> bool:
        adjudication, listing = self._open_review.adjudication, self._state.listing
        has_text = listing and listing.run.quick_text(self._state.place.document) is not None
        return bool(adjudication and adjudication.policy.takes_corrections and has_text)

    def give(
        self,
        judgment: Judgment,
        verdict: Verdict,
        correction: Correction | None = None,
        answers: Mapping[str, str] = MappingProxyType({}),
        is_checked: bool = True,
    ) -> bool:
        reviewer = self._open_review.checking_reviewer(is_checked)
        return bool(reviewer and self._decide(reviewer.decide(judgment, verdict, None, correction, answers)))

    def adopt(self, rival: Decision) -> None:
        """Settle a conflict with one of the verdicts in it."""
        self._decide(rival.restated(self._open_review.who))

    def give_all(self, judgments: Sequence[Judgment], verdict: Verdict, note: str) -> None:
        reviewer = self._open_review.reviewer
        if reviewer is None:
            return
        seconds = round(self._lap() / len(judgments), 6)

        def work(progress: Progress) -> tuple[list[Decision], Mapping[str, Kept]]:
            decisions: list[Decision] = []
            for judgment in judgments:
                progress("Giving the verdict", len(decisions), len(judgments))
                with suppress(MisplacedSpan):
                    decisions.append(reviewer.decide(judgment, verdict, note or None)._replace(seconds=seconds))
            return with_conflicts(reviewer.adjudication, decisions, reviewer.who), reviewer.adjudication.to_keep(
                decisions
            )

        def done(result: tuple[list[Decision], Mapping[str, Kept]]) -> None:
            adjudication, (decisions, kept) = self._open_review.adjudication, result
            if not (adjudication and adjudication.runs is reviewer.adjudication.runs):
                failed(OffkeyError("The files were read again meanwhile."))
            elif self._saver.record(decisions, kept=kept):
                made = sum(not each.rivals for each in decisions)
                given = f"{status_title(verdict)} on {counted(made, 'judgment')}. Undo takes it back."
                self._window.say(given)
                self._tell_of_conflicts(decisions)
                if left := len(judgments) - made:
                    why = "with a span that is reversed or outside its text cannot be accepted"
                    self._window.notices.post("group", f"{given} {counted(left, 'other')} {why}.")

        def failed(error: OffkeyError) -> None:
            self._window.tell(OffkeyError(f"{error} No verdict was given."))

        self._state.background.submit("group verdict", work, done, failed, inline=len(judgments) <= QUICK // 25)

    def add(self, document: str, correction: Correction, is_checked: bool) -> bool:
        reviewer = self._open_review.checking_reviewer(is_checked)
        if not (reviewer and self._saver.record(self._with_conflicts([reviewer.add(document, correction)]))):
            return False
        self._window.say(f"Added {correction.label} to the key as amended. K shows that key in the text.")
        return True

    def annotate(self, make: Callable[[], Sequence[Decision]]) -> bool:
        try:
            return self._saver.record(make())
        except OffkeyError as error:
            self._window.tell(error)
            return False

    def withdraw(self) -> None:
        reviewer, judgment = self._open_review.reviewer, self._state.place.judgment
        if added := self._open_review.selected_addition:
            self.discard(added)
            self._state.show_shelf(self._state.place.shelf)
        elif reviewer and judgment:
            if decisions := reviewer.withdraw(judgment):
                self._saver.record(decisions)
            else:
                self._window.say("This has no verdict of its own to withdraw.")

    def discard(self, decision: Decision) -> None:
        self._saver.record([withdrawn(decision, self._open_review.who)])

    def retrace(self, backwards: bool) -> None:
        restored: list[Decision] = []

        def write(review: ReviewFile) -> None:
            restored.extend(review.retrace(backwards, self._open_review.who))

        if self._saver.change(write) and restored:
            self.show(restored[0])
            self._window.say(f"{'Undid' if backwards else 'Redid'} {counted(len(restored), 'verdict')}.")

    def show(self, decision: Decision) -> None:
        """Go to what a decision is about."""
        adjudication, run, subject = self._open_review.adjudication, self._state.run, decision.subject
        if adjudication and run and subject.unit in run.units:
            subject_of = adjudication.index(subject.unit).subject_of
            if judgment := next((each for each in run.judgments(subject.unit) if subject_of(each) == subject), None):
                self._state.select(judgment)
                return
        self._state.show_document(decision.document or subject.unit)

    def _decide(self, decision: Decision) -> bool:
        decisions = self._with_conflicts([decision._replace(seconds=self._lap())])
        if not self._saver.record(decisions):
            return False
        title = status_title(answer_of(decision.status) if decision.subject.request else decision.status)
        self._window.say(f"{title}: {decision.label} {decision.offsets}")
        if decisions[1:]:
            self._window.say("This is at odds with another verdict, so both are now a conflict.")
        else:
            self._queue.advance()
        return True

    def _with_conflicts(self, decisions: Sequence[Decision]) -> Sequence[Decision]:
        adjudication = self._open_review.adjudication
        return with_conflicts(adjudication, decisions, self._open_review.who) if adjudication else decisions

    def _tell_of_conflicts(self, decisions: Sequence[Decision]) -> None:
        if number := sum(bool(each.rivals) for each in decisions):
            actions = {"List them": partial(self._queue.list_all, CONFLICT)}
            self._window.notices.post(
                "conflicts", f"{counted(number, 'verdict')} in conflict, for being at odds.", actions
            )

    def _lap(self) -> float:
        before, self._since = self._since, time.monotonic()
        return round(min(self._since - before, LONGEST_LOOK), 3)
