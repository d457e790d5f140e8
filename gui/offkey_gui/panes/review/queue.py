"""What comes next: the filter by verdict, the next case that waits, and the place as a review keeps it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any

from PySide6.QtCore import QObject

from offkey.model import Judgment, Outcome, Progress, ScoredRun
from offkey.model.judgment import DIFFERENCES
from offkey.model.wording import counted
from offkey.review.aftermath import NEW_DIFFERENCES, new_differences
from offkey.review.decision import CONFLICT, STATUSES, UNDECIDED
from offkey.review.effort import by_confidence
from offkey_gui.panes.review.open_review import OpenReview
from offkey_gui.state import Shortlist
from offkey_gui.state.filtering import EVERYTHING

BY_CONFIDENCE = "Most confident first"

_TEST = "verdict"


class _HasStatus:
    """A filter's test. It is not applied again after each verdict, so P leads back to what was just decided."""

    def __init__(self, open_review: OpenReview, status: str) -> None:
        self._open_review = open_review
        self.status = status

    def __call__(self, run: ScoredRun, unit: str, places: Sequence[int]) -> Iterable[int]:
        adjudication = self._open_review.adjudication
        if adjudication is None or not adjudication.decisions.get(unit):
            return places if adjudication is None or self.status == UNDECIDED else ()
        judgments = run.judgments(unit)
        return [place for place in places if adjudication.standing(run, judgments[place]).status == self.status]


class Queue(QObject):
    def __init__(self, open_review: OpenReview) -> None:
        super().__init__(open_review)
        self._open_review = open_review
        self._window = open_review.window
        self._state = open_review.state

    @property
    def status(self) -> str | None:
        """The one that is filtered by."""
        test = self._state.filter.tests.get(_TEST)
        return test.status if isinstance(test, _HasStatus) else None

    def filter_by(self, status: str | None) -> None:
        if self._state.listing:
            self._state.set_test(_TEST, _HasStatus(self._open_review, status) if status else None)

    def list_all(self, status: str) -> None:
        """Across the corpus, with no other filter, starting at the first."""
        if listing := self._state.listing:
            tests = {_TEST: _HasStatus(self._open_review, status)}
            outcomes = EVERYTHING if status == CONFLICT else DIFFERENCES
            self._state.show_run(
                listing.run, self._state.filter.cleared(outcomes=outcomes, tests=tests, whole_corpus=True)
            )

    def by_confidence(self, start: Judgment | None = None) -> None:
        listing = self._state.listing
        if listing is None:
            return

        def done(judgments: list[Judgment]) -> None:
            if not judgments:
                self._window.say(f"{listing.run.name} gives no confidences.")
            elif listing is self._state.listing:
                shortlist = Shortlist(BY_CONFIDENCE, judgments)
                chosen = self._state.filter.cleared(outcomes=EVERYTHING, shortlist=shortlist, whole_corpus=True)
                self._state.show_run(listing.run, chosen, partial(self._state.select, start) if start else None)

        def work(progress: Progress) -> list[Judgment]:
            return by_confidence(listing.judgments)

        self._state.background.submit("queue", work, done)

    def advance(self) -> None:
        """To the next that has the status filtered by or, with no such filter, that has no verdict."""
        state, status = self._state, self.status
        wanted = (status,) if status else (UNDECIDED, CONFLICT)

        def is_waiting(judgment: Judgment) -> bool:
            return self._open_review.standing(judgment).status in wanted

        if self._is_by_confidence or status == CONFLICT:
            # These queues hold hits as well, which N and P pass over.
            passing, position = state.passing, state.position(state.place.judgment)
            start = 0 if position is None else position + 1
            order = map(passing.__getitem__, chain(range(start, len(passing)), range(start)))
            following = next(filter(is_waiting, order), None)
        else:
            following = state.neighbour(True, is_waiting)
        if following:
            state.select(following)
        elif not self.list_new_differences():
            among = " that passes the filters" if state.filter.narrows else ""
            self._window.say("No conflict is left." if status == CONFLICT else f"Nothing{among} is left to decide.")

    def list_new_differences(self) -> bool:
        """Says whether the verdicts have made any."""
        adjudication, run = self._open_review.adjudication, self._state.run
        if new := new_differences(adjudication, run) if adjudication and run else []:
            self._state.show_only(NEW_DIFFERENCES, new)
            self._window.say(f"Your verdicts have made {counted(len(new), 'new difference')}, to be decided too.")
        return bool(new)

    @property
    def place(self) -> dict[str, Any]:
        """The search is left out, since it may quote the source."""
        run, judgment, chosen = self._state.run, self._state.place.judgment, self._state.filter
        if run is None:
            return {}
        is_listed_as_kept = not chosen.shortlist or self._is_by_confidence
        return {
            "run": run.name,
            "measure": run.measure.name,
            "unit": judgment.unit if judgment else self._state.place.shelf,
            "judgment": judgment and run.id_of(judgment),
            "outcomes": sorted(map(str, chosen.outcomes if is_listed_as_kept else DIFFERENCES)),
            "label": chosen.label,
            "cause": chosen.cause and str(chosen.cause),
            "status": self.status and str(self.status),
            "whole_corpus": chosen.whole_corpus,
            "by_confidence": self._is_by_confidence,
        }

    def go_to(self, place: Mapping[str, Any]) -> None:
        """As far as the place can still be found. Its values come from a file, so they may be anything."""
        state, evaluation = self._state, self._state.evaluation
        if not (evaluation and state.run and place):
            return
        run = next(
            (each for each in (*evaluation.runs, evaluation.hearing) if each and each.name == place.get("run")),
            state.run,
        )
        if any(each.name == place.get("measure") != run.measure.name for each in run.rules.measures):
            run = run.but(measure=place["measure"])
        if run is state.run:
            self._restore(place)
        else:
            state.show_run(run, then=lambda: self._restore(place))

    @property
    def _is_by_confidence(self) -> bool:
        shortlist = self._state.filter.shortlist
        return shortlist is not None and shortlist.title == BY_CONFIDENCE

    def _restore(self, place: Mapping[str, Any]) -> None:
        state, listing = self._state, self._state.listing
        if listing is None:
            return
        run, unit, status = listing.run, place.get("unit"), place.get("status")
        judgments = run.judgments(str(unit)) if unit in run.units else ()
        judgment = next((each for each in judgments if run.id_of(each) == place.get("judgment")), None)
        if status == CONFLICT and judgment is None:
            self.list_all(CONFLICT)
            return
        if judgment:
            state.select(judgment)
        else:
            state.show_document(str(unit))
        if place.get("by_confidence"):
            self.by_confidence(judgment)
            return
        outcomes = place.get("outcomes")
        state.set_filter(
            outcomes=frozenset(each for each in Outcome if isinstance(outcomes, list) and each in outcomes)
            or DIFFERENCES,
            label=next((each for each in listing.labels if each == place.get("label")), None),
            cause=next((each for each in listing.causes if each == place.get("cause")), None),
            tests={_TEST: _HasStatus(self._open_review, str(status))} if status in STATUSES else {},
            whole_corpus=bool(place.get("whole_corpus")),
        )
