"""Which file the verdicts go to: opening a review, naming one, and the draft that stands in until it has a name."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QFileDialog

from offkey.files.reviews import ENDING
from offkey.model import Evaluation, Inputs, OffkeyError, Progress
from offkey.model.wording import counted, listed
from offkey.review.decision import Decision, StepKind
from offkey.review.keeping import Kept
from offkey.review.opening import MissingInputs, changes, inputs_with
from offkey.review.review_file import ReviewFile
from offkey.review.sources import RUN, Sources
from offkey_gui.panes.review.finding import (
    OtherDraft,
    draft_on_same_key,
    draft_path,
    drafts_folder,
    named_review,
    remember_review,
    work_name,
)
from offkey_gui.panes.review.locating import ask_where_inputs_are
from offkey_gui.panes.review.open_review import OpenReview
from offkey_gui.panes.review.queue import Queue

_KINDS = f"Reviews (*{ENDING})"
_NOTICE, _OFFER, _UNSAVED = "review", "other review", "unsaved"
_QUICK_BYTES = 500_000


class ReviewSaver(QObject):
    def __init__(self, open_review: OpenReview, queue: Queue) -> None:
        super().__init__(open_review)
        self._open_review = open_review
        self._queue = queue
        self._window = window = open_review.window
        self._state = state = window.state
        self._evaluation: Evaluation | None = None
        self._sources: Sources | None = None
        self._awaited: tuple[Inputs, ReviewFile] | None = None
        """A review whose inputs are being read."""
        self._unsaved_place: Mapping[str, Any] | None = None
        self._place_timer = QTimer(self, singleShot=True, interval=2000)
        self._place_timer.timeout.connect(self._save_place)
        state.moved.connect(self._moved)
        state.open_failed.connect(self._open_failed)

    @property
    def is_draft(self) -> bool:
        review = self._open_review.review
        return review is None or review.path.parent == drafts_folder()

    def follow_evaluation(self) -> None:
        """The review stays while the same key and runs are read again, with other options or new content."""
        evaluation, before, review = self._state.evaluation, self._sources, self._open_review.review
        if evaluation is self._evaluation:
            return
        self._evaluation, self._sources = evaluation, None
        with suppress(OffkeyError):
            self._sources = Sources.of(evaluation) if evaluation else None
        awaited, sources = self._awaited, self._sources
        if awaited and evaluation and self._state.asked_for == awaited[0]:
            self._awaited = None
            self._take_up(awaited[1])
            self._remember()
        elif review and before and sources and work_name(before) == work_name(sources):
            self._open_review.use(review)
            self._hash()
        else:
            self._save_place()
            self._open_review.use(None)
            if sources:
                self._resume(sources)

    def record(
        self, decisions: Sequence[Decision], kind: StepKind = "decide", kept: Mapping[str, Kept] | None = None
    ) -> bool:
        """Says whether they are on disk. If not, the user has been told why. `kept` is worked out if not given."""
        if kept is None and self._open_review.adjudication:
            kept = self._open_review.adjudication.to_keep(decisions)
        return self.change(lambda review: review.record(decisions, self._open_review.who, kind, self._sources, kept))

    def change(self, write: Callable[[ReviewFile], object]) -> bool:
        try:
            write(self.review())
        except OffkeyError as error:
            self._window.notices.post(_UNSAVED, str(error), {"Save the review elsewhere…": self.save_as})
            return False
        finally:
            self._open_review.catch_up()
        self._window.notices.withdraw(_UNSAVED)
        return True

    def review(self) -> ReviewFile:
        """The one in use, or else a new draft."""
        if self._open_review.review:
            return self._open_review.review
        sources = self._required_sources()
        path = draft_path(sources)
        review = ReviewFile(path) if path.exists() else ReviewFile.create(path, sources)
        self._open_review.review = review
        self._moved()
        self._hash()
        return review

    def choose(self) -> None:
        if path := self.ask_for_review("Open a review"):
            self._window.open(Inputs(path))

    def ask_for_review(self, title: str) -> str:
        return QFileDialog.getOpenFileName(self._window, title, "", f"{_KINDS};;All files (*)")[0]

    def open(self, given: Inputs, sources: Sources | None = None) -> None:
        """`given` has the review as its key. `sources` say where its inputs are, if not where it has them."""
        current = self._open_review.review
        self._save_place()

        is_open = current and current.path.is_file() and Path(given.key).resolve() == current.path.resolve()
        own_sources = sources or (current.sources if current and is_open else None)

        def work(progress: Progress) -> tuple[Inputs, ReviewFile]:
            review = current if current and is_open else ReviewFile(given.key)
            try:
                return inputs_with(review.path, own_sources or review.sources, given), review
            except OffkeyError:
                if review is not current:
                    review.close()
                raise

        def done(awaited: tuple[Inputs, ReviewFile]) -> None:
            self._stop_awaiting()
            self._awaited = awaited
            self._state.open(awaited[0])

        def failed(error: OffkeyError) -> None:
            if isinstance(error, MissingInputs):
                locate = partial(ask_where_inputs_are, self._window, error.sources, partial(self.open, given))
                self._state.open_failed.emit(OffkeyError(error.summary, error.problem.file), given)
                self._window.notices.post("error", f"{given.key}: {error.summary}", {"Locate the inputs…": locate})
            else:
                self._state.open_failed.emit(error, given)

        for topic in ("error", _OFFER):
            self._window.notices.withdraw(topic)
        self._state.background.submit("open", work, done, failed)

    def relocate(self) -> None:
        if (review := self._open_review.review) and self._sources:
            ask_where_inputs_are(self._window, self._sources, partial(self.open, Inputs(str(review.path))))

    def save_as(self) -> None:
        """Verdicts are saved as they are given, so this only chooses where. A draft is moved there."""
        old, run = self._open_review.review, self._state.run
        name = old.path.name if old and not self.is_draft else f"{run.name if run else 'review'}{ENDING}"
        # The dialog is not to ask about replacing a file, since a review never does.
        options = QFileDialog.Option.DontConfirmOverwrite
        chosen = QFileDialog.getSaveFileName(self._window, "Save the review as", name, _KINDS, options=options)[0]
        if not chosen:
            return
        path = Path(chosen if chosen.lower().endswith(ENDING) else chosen + ENDING)
        if old and path.is_file() and path.resolve() == old.path.resolve():
            self._window.say("Each verdict is saved there as you give it.")
            return
        was_draft = self.is_draft
        try:
            steps, kept, tagging = (old.steps, old.kept, old.tagging) if old else ((), {}, None)
            new = ReviewFile.create(path, self._required_sources(), steps, self._queue.place, kept, tagging)
            new.claim()
        except OffkeyError as error:
            self._window.notices.post(_UNSAVED, str(error), {"Choose another name…": self.save_as})
            return
        if old and was_draft:
            with suppress(OffkeyError, OSError):
                old.delete_if_copied_to(new)
        self._open_review.use(new)
        self._hash()
        self._remember()
        for topic in (_NOTICE, _OFFER, _UNSAVED):
            self._window.notices.withdraw(topic)
        self._window.say(f"The review is now {path}. Each verdict is saved there as you give it.")

    def _required_sources(self) -> Sources:
        if self._evaluation is None:
            raise OffkeyError("Open a key and a run first.")
        return self._sources or Sources.of(self._evaluation)

    def _resume(self, sources: Sources) -> None:
        notices, path = self._window.notices, draft_path(sources)
        if named := named_review(self._window.preferences, sources):
            actions = {"Continue it": partial(self._window.open, Inputs(named))}
            notices.post(_OFFER, f"There is a review of these files: {named}", actions)

        def done(review: ReviewFile) -> None:
            if self._open_review.review is None and sources is self._sources:
                self._take_up(review)
            else:
                review.close()

        def failed(error: OffkeyError) -> None:
            notices.post(_UNSAVED, str(error), {"Start a review elsewhere…": self.save_as})

        if path.is_file():
            is_small = path.stat().st_size < _QUICK_BYTES
            self._state.background.submit("draft", lambda progress: ReviewFile(path), done, failed, inline=is_small)
        elif not named:
            self._state.background.submit(
                "draft", lambda progress: draft_on_same_key(sources), partial(self._offer, sources), quiet=True
            )

    def _offer(self, sources: Sources, draft: OtherDraft | None) -> None:
        if draft and sources is self._sources and self._open_review.review is None:
            message = (
                f"You have a draft with {counted(draft.verdicts, 'verdict')} on this key, for {listed(draft.runs, 3)}."
            )
            inputs = Inputs(str(draft.path), sources.paths(RUN))
            self._window.notices.post(
                _OFFER, message, {"Continue it with these runs": partial(self._window.open, inputs)}
            )

    def _take_up(self, review: ReviewFile) -> None:
        try:
            if self._window.preferences.keep_changes:
                review.claim()
        except OffkeyError as error:
            self._window.notices.post(_UNSAVED, str(error), {"Work on a copy…": self.save_as})
        if review is not self._open_review.review:
            self._save_place()
        self._open_review.use(review)
        if not self._state.history.behind:
            self._queue.go_to(review.place)
        if self.is_draft and self._open_review.has_verdicts:
            self._window.say(f"Your draft of these files is back, with {counted(len(review.current()), 'verdict')}.")
        self._hash()

    def _hash(self) -> None:
        review, sources, adjudication = self._open_review.review, self._sources, self._open_review.adjudication
        if not (review and sources and adjudication) or (self._evaluation and self._evaluation.pending):
            return

        def done(result: tuple[Sources, int, Mapping[str, Kept]]) -> None:
            if review is self._open_review.review and sources is self._sources:
                self._sources, lapsed, kept = result
                self._quietly(lambda: review.save_kept(kept))
                self._tell_of_changes(review, self._sources, lapsed)
                # New content is recorded with the first verdict on it; new paths and first hashes at once.
                is_new = sources.paths() != review.sources.paths() or not review.sources.inputs[0].sha256
                if is_new and len(sources.inputs) == len(review.sources.inputs):
                    self._quietly(lambda: review.save_sources(result[0]))

        def work(progress: Progress) -> tuple[Sources, int, Mapping[str, Kept]]:
            return sources.hashed(), len(adjudication.lapsed(progress)), adjudication.to_keep()

        self._state.background.submit("review inputs", work, done, quiet=True)

    def _tell_of_changes(self, review: ReviewFile, sources: Sources, lapsed: int) -> None:
        sentences = [problem.message for problem in changes(review, sources)]
        if lapsed:
            sentences.append(f"{counted(lapsed, 'verdict')} no longer {'applies' if lapsed == 1 else 'apply'}.")
        if sentences and self._open_review.has_verdicts:
            actions = {"List them": partial(self._window.side_tabs.show_tab, "Review")} if lapsed else {}
            self._window.notices.post(
                _NOTICE, (f"{review.path.name}: " if not self.is_draft else "") + " ".join(sentences), actions
            )

    def _remember(self) -> None:
        if (review := self._open_review.review) and self._sources and not self.is_draft:
            remember_review(self._window.preferences, self._sources, review.path)

    def _moved(self) -> None:
        if self._open_review.review and self._state.run:
            self._unsaved_place = self._queue.place
            if not self._place_timer.isActive():
                self._place_timer.start()

    def _save_place(self) -> None:
        review, place, self._unsaved_place = self._open_review.review, self._unsaved_place, None
        if review and place:
            self._quietly(lambda: review.save_place(place))

    def _quietly(self, write: Callable[[], object]) -> None:
        """For what is not worth a message if it cannot be saved."""
        review, adjudication = self._open_review.review, self._open_review.adjudication
        if self._window.preferences.keep_changes:
            with suppress(OffkeyError):
                write()
        if (
            review
            and adjudication
            and self._state.evaluation
            and (review.decisions is not adjudication.decisions or review.kept is not adjudication.kept)
        ):
            self._open_review.catch_up()

    def _open_failed(self, error: OffkeyError, inputs: Inputs) -> None:
        if self._awaited and self._awaited[0] == inputs:
            self._stop_awaiting()

    def _stop_awaiting(self) -> None:
        if self._awaited:
            self._let_go(self._awaited[1])
        self._awaited = None

    def _let_go(self, review: ReviewFile) -> None:
        if review is not self._open_review.review:
            review.close()

    def close(self) -> None:
        self._save_place()
        self._stop_awaiting()
        if review := self._open_review.review:
            self._open_review.review = None
            review.close()
