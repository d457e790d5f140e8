"""The state object."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from offkey.analysis.causes import explain
from offkey.model import Annotation, Evaluation, Explanation, Inputs, Judgment, OffkeyError, Progress, ScoredRun, Span
from offkey.model.rows import Rows
from offkey.review.decision import UNDECIDED, answer_of
from offkey_gui.background import Background
from offkey_gui.state.filtering import EVERYTHING, Filter, Shortlist, Test
from offkey_gui.state.listing import Listing
from offkey_gui.state.opening import Choice, HeadStart, Opened, afresh, first_look, whole
from offkey_gui.state.place import History, Place, Visit, carried_over
from offkey_gui.state.view import View
from offkey_gui.state.watching import RunWatcher

# Up to this many judgments, going to the background and back takes longer than the work.
QUICK = 5_000


if TYPE_CHECKING:
    from offkey.review.adjudication import Adjudication


class _Wanted(NamedTuple):
    """What the user last asked to see. The view is derived from it, so a request that is overtaken is not lost."""

    run: ScoredRun | None = None
    filter: Filter = Filter()
    is_jump: bool = False
    """Whether Back should lead to what is on screen now."""
    starts_afresh: bool = False
    then: Callable[[], object] | None = None
    visit: Visit | None = None
    """Where Back or Forward is leading."""


class State(QObject):
    """Signals come in the order below, each implying those after it, and only once every attribute is up to date."""

    opened = Signal()
    """There is another evaluation, or none."""
    judged = Signal()
    """There is another listing: another run, measure or preview."""
    filtered = Signal()
    moved = Signal()

    drafted = Signal()
    verdicts_changed = Signal()
    text_selected = Signal()
    pointable_changed = Signal()
    pointed_at = Signal(int)
    """The offset at which the user pointed, in the document on screen."""
    open_failed = Signal(object, object)
    """The OffkeyError, and the Inputs that caused it."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.background = Background(self)
        self.evaluation: Evaluation | None = None
        self.asked_for = Inputs()
        """What was last to be opened, whether or not that has been done."""
        self.head_start: HeadStart | None = None
        self.awaited_document = ""
        """One that was chosen before it had been read."""
        self.place = Place()
        self.history: History[Visit] = History()
        self.beside: ScoredRun | None = None
        """A second run, drawn in the text next to the first."""
        self.draft: ScoredRun | None = None
        """Drawn in the text in place of the run on screen, until there is another listing."""
        self.adjudication: Adjudication | None = None
        """The verdicts of the review that is open, if one is."""
        self.text_selection: Span | None = None
        self.pointable: Sequence[Span] = ()
        """What a form is waiting for the user to point at in the text, in order."""
        self._view: View | None = None
        self._wanted = _Wanted()
        self._explanations: Sequence[Explanation] | None = None
        self._holding_reloads: set[str] = set()
        self._held_back: Callable[[], None] | None = None
        self._watcher = RunWatcher(self.background, self._reload)
        self.background.busy_changed.connect(self._forget_if_given_up, Qt.ConnectionType.QueuedConnection)

    def show_verdicts(self, adjudication: "Adjudication | None") -> None:
        self.adjudication = adjudication
        self.verdicts_changed.emit()

    def verdict_of(self, judgment: Judgment) -> str:
        """For a judgment of the run on screen; empty if it has none."""
        status = self.adjudication.standing(self.run, judgment).status if self.adjudication and self.run else UNDECIDED
        return "" if status == UNDECIDED else answer_of(status) if judgment.request else status

    @property
    def listing(self) -> Listing | None:
        return self._view.listing if self._view else None

    @property
    def run(self) -> ScoredRun | None:
        """The run on screen, which may be a preview or another measure's rather than one of `evaluation.runs`."""
        return self._view.listing.run if self._view else None

    @property
    def is_scored(self) -> bool:
        """Whether what is on screen has a score: it is not a run with no key, nor sites' requests."""
        evaluation = self.evaluation
        return bool(evaluation and evaluation.key and self.run and self.run is not evaluation.hearing)

    @property
    def wanted_run(self) -> ScoredRun | None:
        """The run on screen, or the one on its way there. Derive the next choice from this."""
        return self._wanted.run

    @property
    def filter(self) -> Filter:
        return self._view.filter if self._view else Filter()

    @property
    def passing(self) -> Sequence[Judgment]:
        return self._view.passing.judgments if self._view else ()

    @property
    def rows(self) -> Sequence[Judgment]:
        """The judgments in the table."""
        if self._view is None or self.filter.whole_corpus:
            return self.passing
        return self._view.passing.on_shelf.get(self.place.shelf, ())

    def position(self, judgment: Judgment | None) -> int | None:
        """Its index in `passing`, or None if it does not pass the filter."""
        return self._view.passing.position_of(judgment) if self._view and judgment else None

    @property
    def explanations(self) -> Sequence[Explanation]:
        """Of the selected judgment."""
        listing, judgment = self.listing, self.place.judgment
        if self._explanations is None and listing and judgment:
            self._explanations = explain(listing.run, judgment, listing.dependencies(judgment.unit))
        return self._explanations or ()

    def open(self, inputs: Inputs, *, keep_place: bool = False, then: Callable[[], object] | None = None) -> None:
        """Of a corpus of very many files, a few documents are shown first."""
        before, wanted = self._wanted[:2] if keep_place else (None, None)
        was_headline = bool(before and self.evaluation and before.measure.name == self.evaluation.runs[0].measure.name)
        choice = Choice(before, None if was_headline or not before else before.measure.name, wanted)
        earlier = self.evaluation.survey if self.evaluation and keep_place else None

        begun, self.head_start = self.head_start, None

        def work(progress: Progress) -> Opened:
            if keep_place:
                return whole(inputs, choice, earlier, progress)
            return begun.result(progress) if begun and begun.inputs == inputs else afresh(inputs, progress)

        def done(opened: Opened) -> None:
            if self.evaluation and self.evaluation.pending and "form" in self._holding_reloads:
                self._held_back = partial(done, opened)
                return
            meanwhile = self._wanted if keep_place and self._wanted[:2] != (before, wanted) else None
            self._take(opened, keep_place)
            if opened.evaluation.pending:
                self.open(inputs, keep_place=True)
            else:
                self._watcher.watch(inputs, opened.stamp)
            if meanwhile:
                self._want_again(meanwhile)
            if then:
                then()

        def failed(error: OffkeyError) -> None:
            if self.evaluation and self.evaluation.pending:
                self.close()
            self.open_failed.emit(error, inputs)

        self.asked_for, self._held_back = inputs, None
        self.background.cancel("view")
        self.background.cancel("look")
        self.background.submit("open", work, done, failed, is_long=True)

    def _take(self, opened: Opened, keep_place: bool) -> None:
        # The old evaluation was still in use meanwhile.
        self.background.cancel("view")
        self.background.cancel("look")
        self.evaluation, view, awaited = opened.evaluation, opened.view, self.awaited_document
        place = self._place_in(view) if keep_place else None
        if keep_place and awaited in view.listing.shelves[view.filter.browse_by]:
            place = view.shelf_place(awaited)
        self.history, self.beside, self.awaited_document = History(), None, ""
        with self.background.hushed():
            self._show(view, place or view.first_place(), opened=True)

    def _look_at(self, name: str) -> None:
        """A document that the first look left for later."""
        if not (self.evaluation and self.run):
            return
        inputs, choice = self.evaluation.inputs, Choice(self.run, self.run.measure.name, self.filter)

        def done(opened: Opened | None) -> None:
            if opened and self.evaluation and self.evaluation.pending and "form" not in self._holding_reloads:
                self._take(opened, keep_place=True)

        self.awaited_document = name
        self.background.submit("look", lambda progress: first_look(inputs, [name], choice, progress), done, quiet=True)

    def reopen(self, **changes: Any) -> None:
        """Read the files again, with some of the Inputs changed, and keep the place."""
        if self.evaluation:
            self.open(self.evaluation.inputs._replace(**changes), keep_place=True)

    def hold_reloads(self, why: str, is_held: bool) -> None:
        """While the user is in the middle of something that an automatic reload would throw away."""
        (self._holding_reloads.add if is_held else self._holding_reloads.discard)(why)
        if self._held_back and not is_held:
            QTimer.singleShot(0, self, self._take_what_was_held_back)

    def _take_what_was_held_back(self) -> None:
        held, self._held_back = self._held_back, None
        if held:
            held()

    def stop(self) -> None:
        self._watcher.stop()
        self._held_back = None
        self.background.cancel_all_but_writes()

    def close(self) -> None:
        self.stop()
        self.evaluation, self.history, self.beside = None, History(), None
        self._show(None, Place(), opened=True)

    def show_run(self, run: ScoredRun, chosen: Filter | None = None, then: Callable[[], object] | None = None) -> None:
        """Put any scored run on screen. With a filter, go to its first judgment; without, keep the place."""
        # A pane may still show what was open before.
        if not (self.evaluation and (run.rules is self.evaluation.rules or run is self.evaluation.hearing)):
            return
        wanted = chosen or self._wanted.filter._replace(shortlist=None)
        if (
            not chosen
            and self.evaluation.hearing
            and self.evaluation.hearing in (run, self.run)
            and run is not self.run
        ):
            wanted = wanted.cleared()
        self._want(_Wanted(run, wanted, is_jump=True, starts_afresh=chosen is not None, then=then))

    def show_only(self, title: str, judgments: Sequence[Judgment], run: ScoredRun | None = None) -> None:
        """List these judgments of a run, by default the one on screen."""
        if shown := run or self.run:
            shortlist = Shortlist(title, Rows.of(shown, judgments))
            self.show_run(shown, self.filter.cleared(outcomes=EVERYTHING, shortlist=shortlist, whole_corpus=True))

    def show_beside(self, run: ScoredRun | None) -> None:
        self.beside = run
        self.judged.emit()

    def show_draft(self, run: ScoredRun | None) -> None:
        """Change the highlights and the headline alone, so that this can follow a drag. Give the run its headline."""
        self.draft = run
        self.drafted.emit()

    def set_filter(self, **changes: Any) -> None:
        """Change some fields of the Filter and stay in place. With no changes, apply it afresh."""
        self._want(self._wanted._replace(filter=self._wanted.filter._replace(**changes), visit=None))

    def set_test(self, name: str, test: Test | None) -> None:
        others = {each: value for each, value in self._wanted.filter.tests.items() if each != name}
        self.set_filter(tests=others | ({name: test} if test else {}))

    def select(self, judgment: Judgment, annotation: Annotation | None = None) -> None:
        if self._view:
            self._go(self._view.place_of(judgment, annotation))

    def follow(self, annotation: Annotation) -> None:
        """Go to an annotation that the selected judgment mentions. One that is not judged is only shown."""
        listing, current = self.listing, self.place.judgment
        if listing and current:
            is_own = annotation in current.key or annotation in current.run
            self.select(current if is_own else listing.judgment_of(annotation, current.unit) or current, annotation)

    def show_annotation(self, annotation: Annotation) -> None:
        """One that is in no judgment, such as what a review has added to the key."""
        self._go(Place(self.place.shelf, annotation.document, None, annotation))

    def show_words(self, document: str, span: Span, judgment: Judgment | None) -> None:
        """A place in a text, and the judgment that lies there if one does."""
        words = Annotation(document, "", (span,))
        if judgment:
            self.select(judgment, words)
        elif self._view:
            is_shelf = document in self._view.listing.shelves[self.filter.browse_by]
            self._go(Place(document if is_shelf else self.place.shelf, document, None, words))

    def offer_to_point_at(self, spans: Sequence[Span]) -> None:
        self.pointable = spans
        self.pointable_changed.emit()

    def show_shelf(self, name: str) -> None:
        """Go to a line of the list on the left, and to its first judgment that passes the filter."""
        if self._view and name in self._view.listing.shelves[self.filter.browse_by]:
            self._go(self._view.shelf_place(name))
        elif self.evaluation and name in self.evaluation.pending:
            self._look_at(name)

    def show_document(self, name: str) -> bool:
        """Go to a document or other unit, however the list on the left is arranged."""
        listing = self.listing
        name = listing.run.rules.unit_named(name) if listing else name
        for noun in (self.filter.browse_by, *listing.shelves) if listing else ():
            if listing and name in listing.shelves[noun]:
                if noun == self.filter.browse_by:
                    self.show_shelf(name)
                elif listing.shelves[noun][name]:
                    self.select(listing.shelves[noun][name][0])
                return True
        if is_pending := bool(self.evaluation and name in self.evaluation.pending):
            self._look_at(name)
        return is_pending

    def neighbour(self, forwards: bool, wanted: Callable[[Judgment], bool] | None = None) -> Judgment | None:
        """The next or previous difference that passes the filter, going round at the end."""
        stops = self._view.stops_from(self.place, forwards) if self._view else ()
        return next(filter(wanted, stops), None)

    def step(self, forwards: bool) -> None:
        if judgment := self.neighbour(forwards):
            self.select(judgment)

    def retrace(self, backwards: bool) -> None:
        here = self._wanted.visit if self.background.is_running("view") else None
        if self.run and (visit := self.history.retrace(here or Visit.of(self.run, self.filter, self.place), backwards)):
            run = visit.run() or visit.likeness.but()
            chosen = visit.filter_for(run)
            if run is self.run and chosen == self.filter:
                self.background.cancel("view")
                self._wanted = _Wanted(run, chosen)
                self._show(self._view, visit.place_in(run))
            else:
                self._want(_Wanted(run, chosen, visit=visit))

    def select_text(self, span: Span | None) -> None:
        if span != self.text_selection:
            self.text_selection = span
            self.text_selected.emit()

    def _want(self, wanted: _Wanted) -> None:
        run, current = wanted.run, self.listing
        if run is None:
            return
        known = current if current and current.run is run else None

        def done(view: View) -> None:
            if wanted.visit:
                place = wanted.visit.place_in(run)
            elif wanted.is_jump:
                self._remember()
                place = (None if wanted.starts_afresh else self._place_in(view)) or view.first_place(self.place)
            elif view.filter.browse_by == self.filter.browse_by:
                place = self.place
            else:
                place = self._place_in(view) or view.first_place()
            if place.judgment and not wanted.visit and view.passing.position_of(place.judgment) is None:
                place = view.nearest_passing(place)
            self._show(view, place)
            if wanted.then:
                wanted.then()

        def work(progress: Progress) -> View:
            return View.of(known or Listing(run, progress), wanted.filter, progress)

        self._wanted = wanted
        self.background.submit("view", work, done, inline=known is not None and len(known.judgments) <= QUICK)

    def _want_again(self, wanted: _Wanted) -> None:
        """What was chosen while the files were being read again, in what has been read."""
        if self.evaluation and self.run and (old := wanted.run):
            run = next((each for each in self.evaluation.runs if each.name == old.name), self.run)
            if any(each.name == old.measure.name != run.measure.name for each in run.rules.measures):
                run = run.but(measure=old.measure.name)
            self._want(_Wanted(run, wanted.filter._replace(shortlist=None), is_jump=True))

    def _forget_if_given_up(self) -> None:
        """After Cancel or a failure, the controls go back to naming what is on screen."""
        if self._view and not self.background.is_running("view") and self._wanted[:2] != (self.run, self.filter):
            self._wanted = _Wanted(self.run, self.filter)
            self.judged.emit()
            self.filtered.emit()
            self.moved.emit()

    def _reload(self) -> bool:
        if self._holding_reloads or self.background.is_running("open"):
            return False
        self.reopen()
        return True

    def _go(self, place: Place) -> None:
        self.awaited_document = ""
        if place != self.place:
            self._remember()
            self._show(self._view, place)

    def _remember(self) -> None:
        if self.run:
            self.history.leave(Visit.of(self.run, self.filter, self.place))

    def _place_in(self, view: View) -> Place | None:
        """The present place, in another view."""
        judgment = self.place.judgment
        if self.listing and self.listing is not view.listing:
            judgment = carried_over(self.place, self.listing, view.listing)
        if judgment:
            return view.place_of(judgment)
        is_there = self.place.shelf in view.listing.shelves[view.filter.browse_by]
        return view.shelf_place(self.place.shelf) if is_there else None

    def _show(self, view: View | None, place: Place, opened: bool = False) -> None:
        is_new_listing = opened or (view and view.listing) is not self.listing
        is_new_view = opened or view is not self._view
        if is_new_listing:
            self.draft = None
        if is_new_view:
            self._wanted = _Wanted(view.listing.run, view.filter) if view else _Wanted()
        if place.document != self.place.document:
            self.select_text(None)
        self._view, self.place, self._explanations = view, place, None
        for is_due, signal in ((opened, self.opened), (is_new_listing, self.judged), (is_new_view, self.filtered)):
            if is_due:
                signal.emit()
        self.moved.emit()
