"""Drawing a sample of the differences, and tagging each with the user's own categories."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from offkey.model import Judgment, OffkeyError, Progress, ScoredRun
from offkey.model.rows import Rows
from offkey.review.tagging import Sample, Tagging, draw_sample
from offkey_gui.panes.review import TITLE
from offkey_gui.panes.review.open_review import OpenReview
from offkey_gui.panes.review.sample_widgets import CategoryTable, DrawDialog, TagBar
from offkey_gui.panes.review.saving import ReviewSaver
from offkey_gui.state import Shortlist
from offkey_gui.state.filtering import EVERYTHING
from offkey_gui.widgets.tables import Column

SAMPLE = "Sample"
TAG_KEYS = "BDEHIJQSVXZ56789"
"""No command has these."""


class Sampler(QObject):
    def __init__(self, open_review: OpenReview, saver: ReviewSaver) -> None:
        super().__init__(open_review)
        self._open_review = open_review
        self._saver = saver
        self._window = window = open_review.window
        self._state = state = window.state
        self._listed: tuple[ScoredRun, Sequence[Judgment]] | None = None
        """The sample, from when it is put on screen until the user closes it."""
        self._table: CategoryTable | None = None
        self._bar = TagBar(self.switch, self._add, self._rename, self._show_table, self._close)
        window.under_header.addWidget(self._bar)
        self._commands: dict[str, QAction] = {
            key: window.menus.add(TITLE, "", partial(self._press, key), key, section=46, repeats=False)
            for key in TAG_KEYS
        }
        window.judgment_columns.append(self._column)
        state.moved.connect(self._refresh)
        open_review.changed.connect(self._refresh)
        self._refresh()

    @property
    def tagging(self) -> Tagging:
        return self._open_review.review.tagging if self._open_review.review else Tagging()

    def ask_to_draw(self) -> None:
        listing, passing = self._state.listing, self._state.passing
        if listing is None:
            return

        def draw(differences: Sequence[Judgment], size: int, seed: int) -> None:
            def keep(sample: Sample) -> None:
                if listing is self._state.listing and self._change(lambda tagging: tagging.with_sample(sample)):
                    self.resume()

            self._state.background.submit(
                SAMPLE, lambda progress: draw_sample(listing.run, differences, size, seed), keep
            )

        def ask(differences: Sequence[Judgment]) -> None:
            if differences:
                before = self.tagging.sample_of(listing.run)
                DrawDialog(self._window, len(differences), before, partial(draw, differences)).open()
            else:
                self._window.say("No difference passes the filters.")

        def in_reading_order(progress: Progress) -> Rows:
            listed = Rows.of(listing.run, passing).addresses
            return Rows(listing.run, sorted(each for each in listed if listing.shape_at(each).differs))

        self._state.background.submit(SAMPLE, in_reading_order, ask)

    def resume(self) -> None:
        """At the first that has no tag."""
        state, run = self._state, self._state.run
        if not (run and (sample := self.tagging.sample_of(run))):
            self.ask_to_draw()
            return

        def start() -> None:
            self._advance(may_stay=True)
            self._refresh()
            if self.tagging.categories:
                self._window.focus_judgments.emit()
            else:
                self._bar.ask_for_category()

        def show(judgments: Sequence[Judgment]) -> None:
            self._listed = run, judgments
            chosen = state.filter.cleared(
                outcomes=EVERYTHING, shortlist=Shortlist(SAMPLE, judgments), whole_corpus=True
            )
            state.show_run(run, chosen, start)

        state.background.submit(SAMPLE, lambda progress: sample.judgments(run), show)

    def switch(self, category: str, goes_on: bool = False) -> None:
        run, judgment = self._state.run, self._state.place.judgment
        if not (run and judgment and self._listed and judgment in self._listed[1]):
            self._window.say("Only the sample is tagged. Review > Tag the Sample goes back to it.")
        elif self._change(lambda tagging: tagging.switched(run.id_of(judgment), category)):
            is_given = category in self._tags_of(judgment)
            self._window.say(f"{'Tagged' if is_given else 'No longer tagged'} “{category}”.")
            if is_given and goes_on:
                self._advance()

    def _press(self, key: str) -> None:
        self.switch(keys_of(self.tagging.categories)[key], goes_on=True)

    def _add(self, typed: str) -> None:
        if typed.strip():
            self._change(lambda tagging: tagging.with_category(typed))
        self._window.focus_judgments.emit()

    def _rename(self, old: str, typed: str | None) -> None:
        def change(tagging: Tagging) -> Tagging:
            return tagging.renamed(old, None if typed is None else tagging.renamed(old, None).category_named(typed))

        self._change(change)

    def _change(self, change: Callable[[Tagging], Tagging]) -> bool:
        try:
            change(self.tagging)
        except OffkeyError as error:
            self._window.tell(error)
            return False
        return self._saver.change(lambda review: review.change_tagging(change))

    def _tags_of(self, judgment: Judgment) -> tuple[str, ...]:
        run, listing = self._state.run, self._state.listing
        is_tagged = run and listing and judgment.differs and listing.has(judgment)
        return self.tagging.tags.get(run.id_of(judgment), ()) if run and is_tagged else ()

    def _advance(self, may_stay: bool = False) -> None:
        current, members = self._state.place.judgment, self._listed[1] if self._listed else ()
        start = members.index(current) + (not may_stay) if current in members else 0
        if following := next((each for each in (*members[start:], *members[:start]) if not self._tags_of(each)), None):
            self._state.select(following)
        else:
            self._window.say("The whole sample is tagged. “Table…” gives the shares.")

    def _column(self) -> Column[Judgment] | None:
        return Column("Tags", lambda each: ", ".join(self._tags_of(each)), 16) if self._listed else None

    def _refresh(self) -> None:
        if self._listed and self._listed[0] is not self._state.run:
            self._listed = None
        keys = keys_of(self.tagging.categories) if self._listed else {}
        for key, command in self._commands.items():
            command.setVisible(key in keys)
            command.setText(f"Tag “{keys[key].replace('&', '&&')}”" if key in keys else "")
        self._bar.setVisible(self._listed is not None)
        if self._listed:
            judgment, members = self._state.place.judgment, self._listed[1]
            given = self._tags_of(judgment) if judgment else ()
            progress = f"{sum(bool(self._tags_of(each)) for each in members):,} of {len(members):,} tagged"
            self._bar.show_categories(
                self.tagging.categories, {name: key for key, name in keys.items()}, given, progress
            )
        if self._table:
            self._table.show_tagging(self.tagging, self._listed and self._listed[0])

    def _show_table(self) -> None:
        self._table = self._table or CategoryTable(self._window)
        self._table.show()
        self._table.raise_()
        self._refresh()

    def _close(self) -> None:
        self._listed = None
        self._refresh()
        self._state.set_filter(**self._state.filter.cleared()._asdict())


def keys_of(categories: Sequence[str]) -> dict[str, str]:
    """Each takes the first free key that its name has, or else any. Those past the last key are tagged by a click."""
    keys: dict[str, str] = {}
    for name in categories[: len(TAG_KEYS)]:
        initials = "".join(word[0] for word in name.split())
        keys[next(key for key in (initials + name).upper() + TAG_KEYS if key in TAG_KEYS and key not in keys)] = name
    return keys
