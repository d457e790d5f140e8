"""The project that is open, and the file that its decisions go to."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from offkey.analysis.agreement.measuring import Agreement, measure_agreement
from offkey.files.reviews import ENDING, is_review
from offkey.model import Inputs, OffkeyError, Progress
from offkey.review.among.curation import Curation
from offkey.review.decision import Decision, login_name
from offkey.review.opening import located, overridden
from offkey.review.review_file import ReviewFile
from offkey.review.sources import Sources
from offkey_gui.panes.review.finding import draft_path, drafts_folder, named_review, remember_review
from offkey_gui.recent import remember_inputs
from offkey_gui.widgets.paths import ask_where_to_save
from offkey_gui.window import Window
from offkey_resources import SAMPLES

TOPIC = "team"

_UNSAVED = "unsaved"


class _Loaded(NamedTuple):
    inputs: Inputs
    agreement: Agreement
    curation: Curation | None = None
    sources: Sources | None = None
    review: ReviewFile | None = None


class TeamWork(QObject):
    opened = Signal()
    failed = Signal(object)
    decided = Signal(object)
    """The documents in which decisions changed."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.window = window
        self.inputs = Inputs()
        self.agreement: Agreement | None = None
        self.curation: Curation | None = None
        self.review: ReviewFile | None = None
        self._sources: Sources | None = None
        window.closing.connect(self.close)

    @property
    def who(self) -> str:
        return self.window.preferences.get("reviewer", "") or login_name()

    @property
    def is_draft(self) -> bool:
        return self.review is None or self.review.path.parent == drafts_folder()

    def open(self, inputs: Inputs, keeps_review: bool = False) -> None:
        """With the review kept, its decisions carry over to other files or options."""
        is_stored = len(inputs.team) == 1 and is_review(inputs.team[0])
        named = Path(inputs.team[0]) if is_stored else self.review.path if keeps_review and self.review else None
        preferences = self.window.preferences
        self.close()
        self.inputs = inputs

        def work(progress: Progress) -> _Loaded:
            given = inputs
            if is_stored and named:
                stored = located(named, ReviewFile.sources_of(named)).to_load()
                given = overridden(stored, inputs._replace(key=None, runs=(), team=()))
            agreement = measure_agreement(given, progress)
            if agreement.team is None:
                return _Loaded(given, agreement)
            sources = Sources.of_team(agreement.team).hashed()
            path = named or Path(named_review(preferences, sources) or draft_path(sources))
            review = ReviewFile(path) if path.is_file() else None
            curation = Curation(agreement.team, review.decisions if review else {})
            list(curation.disputes(progress))
            return _Loaded(given, agreement, curation, sources, review)

        self.window.state.background.submit(TOPIC, work, self._take, self.failed.emit, is_long=True)

    def _take(self, loaded: _Loaded) -> None:
        self.inputs, self.agreement, self.curation, self._sources, self.review = loaded
        if self._sources and not Path(self.inputs.team[0]).is_relative_to(SAMPLES):
            title = f"Annotators: {Path(self.inputs.team[0]).name}"
            remember_inputs(self.window.preferences, title, self._sources.to_load())
        self.opened.emit()

    def close(self) -> None:
        self.window.state.background.cancel(TOPIC)
        if self.review:
            self.review.close()
        self.agreement = self.curation = self.review = self._sources = None

    def record(self, decisions: Sequence[Decision]) -> bool:
        """Says whether they are on disk. If not, the user has been told why."""
        return bool(decisions) and self._change(
            lambda review: review.record(decisions, self.who, sources=self._sources)
        )

    def retrace(self, backwards: bool) -> Sequence[Decision]:
        restored: list[Decision] = []
        if self.review:
            self._change(lambda review: restored.extend(review.retrace(backwards, self.who)))
        return restored

    def _change(self, write: Callable[[ReviewFile], object]) -> bool:
        if not (self.curation and self._sources):
            return False
        try:
            if self.review is None:
                path = draft_path(self._sources)
                self.review = ReviewFile(path) if path.exists() else ReviewFile.create(path, self._sources)
            write(self.review)
        except OffkeyError as error:
            self.window.notices.post(_UNSAVED, str(error), {"Save the review elsewhere…": self.save_as})
            return False
        finally:
            if self.review:
                self.decided.emit(self.curation.follow(self.review.decisions))
        self.window.notices.withdraw(_UNSAVED)
        return True

    def save_as(self) -> None:
        """Decisions are saved as they are made, so this only chooses where. A draft is moved there."""
        path = self._sources and ask_where_to_save(
            self.window, "Save the review as", f"gold{ENDING}", f"Reviews (*{ENDING})"
        )
        if not (path and self._sources):
            return
        old, was_draft = self.review, self.is_draft
        try:
            self.review = ReviewFile.create(path, self._sources, old.steps if old else ())
        except OffkeyError as error:
            self.window.notices.post(_UNSAVED, str(error), {"Choose another name…": self.save_as})
            return
        if old:
            with suppress(OffkeyError, OSError):
                if was_draft:
                    old.delete_if_copied_to(self.review)
            old.close()
        remember_review(self.window.preferences, self._sources, path)
        self.window.notices.withdraw(_UNSAVED)
        self.window.say(f"The review is now {path}. Each decision is saved there as you make it.")
