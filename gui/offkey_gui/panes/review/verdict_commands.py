"""Puts the parts of the pane together, and leads from a command to the form or dialog that it needs."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QInputDialog, QMessageBox, QWidget
from shiboken6 import isValid

from offkey.measures.verdicts import Verdict
from offkey.model import Judgment, OffkeyError, Progress, Span
from offkey.review.decision import Correction
from offkey.review.describing import Disclosure
from offkey.review.exporting import Export
from offkey_gui.panes.review import status_title
from offkey_gui.panes.review.bar import VerdictBar
from offkey_gui.panes.review.editor import Original
from offkey_gui.panes.review.export_commands import ExportCommands
from offkey_gui.panes.review.form import VerdictForm
from offkey_gui.panes.review.group import GroupDialog
from offkey_gui.panes.review.indicators import Indicators
from offkey_gui.panes.review.open_review import OpenReview
from offkey_gui.panes.review.overview import Overview
from offkey_gui.panes.review.queue import Queue
from offkey_gui.panes.review.recording import VerdictRecorder
from offkey_gui.panes.review.saving import ReviewSaver
from offkey_gui.state.state import QUICK
from offkey_gui.window import Window

if TYPE_CHECKING:
    from offkey_gui.panes.review.sampling import Sampler

_INSPECTOR = "Judgment"
_REFUSAL = "refused verdict"


class VerdictCommands(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._state = state = window.state
        self.open_review = open_review = OpenReview(window)
        self.queue = Queue(open_review)
        self.saver = ReviewSaver(open_review, self.queue)
        self.verdicts = VerdictRecorder(open_review, self.saver, self.queue)
        self.exports = ExportCommands(open_review, self.saver, self.queue)
        self.indicators = Indicators(open_review, self.queue)
        self._bar = VerdictBar(open_review, self.verdicts, self.give)
        self._bar.finished.connect(self._give_focus_back)
        window.under_inspector.addWidget(self._bar)
        self._form: VerdictForm | None = None
        self._form_place = state.place
        self._focused_before: QWidget | None = None
        self._selection: Span | None = state.text_selection
        """What was selected in the text since the last verdict, and so may be meant for the next."""
        state.opened.connect(self._opened)
        state.judged.connect(self._close_form)
        state.moved.connect(self._moved)
        state.text_selected.connect(self._text_selected)
        state.pointed_at.connect(self._pointed_at)
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._focus_moved)
        window.closing.connect(self._close)
        self._opened()

    @cached_property
    def sampler(self) -> "Sampler":
        from offkey_gui.panes.review.sampling import Sampler

        return Sampler(self.open_review, self.saver)

    def overview(self) -> Overview:
        return Overview(self.open_review, self.saver, self.queue, self.verdicts, self.exports, self.ask_for_name)

    def give(self, verdict: Verdict, is_link: bool = False) -> None:
        if self._is_form_in_the_way():
            return
        self._bar.save_note()
        if self._bar.note.hasFocus():
            self._give_focus_back()
        reviewer, listing, judgment = self.open_review.reviewer, self._state.listing, self._state.place.judgment
        if not (reviewer and listing and judgment):
            return
        questions, original = reviewer.questions(judgment, verdict), None
        if verdict is Verdict.NEITHER and (judgment.request or reviewer.adjudication.policy.takes_corrections):
            first, run = judgment.first, next(iter(judgment.run), None)
            original = Original(
                judgment.unit, first.document, run or first if judgment.request else first, run, is_link
            )
        if questions or original:
            name = "Amend" if judgment.request else status_title(verdict)
            title = f"{name}: {listing.speaker.brief(original.base if original and original.base else judgment.first)}"
            record = partial(self.verdicts.give, judgment, verdict)
            self._show_form(VerdictForm(title, listing, reviewer.adjudication, questions, original, record))
            return
        self._close_form()
        try:
            if self.verdicts.give(judgment, verdict):
                self._selection = None
        except OffkeyError as error:
            self._window.notices.post(_REFUSAL, str(error))
        self._bar.refresh()

    def reverse(self) -> None:
        """Opens the form with the ends exchanged, for Enter to confirm."""
        listing, judgment = self._state.listing, self._state.place.judgment
        if not (listing and judgment and listing.run.rules.notation.ends(judgment.first)):
            self._window.say("Only a link between two annotations can be reversed.")
        elif not self._is_form_in_the_way():
            self.give(Verdict.NEITHER)
            if self._form and self._form.editor:
                self._form.editor.reverse()

    def add_link(self) -> None:
        """Where links are properties and not annotations of their own, one is given to the selected annotation."""
        adjudication = self.open_review.adjudication
        rules = adjudication.vocabulary.labels.values() if adjudication else ()
        if any(rule.relation for rule in rules):
            self.add_missed(is_link=True)
        elif not any(field.links_to is not None for rule in rules for field in rule.fields.values()):
            self._window.say("Nothing in this key links to anything else.")
        elif self._state.place.judgment:
            self.give(Verdict.NEITHER, is_link=True)
        else:
            self._window.say("Select the annotation that is to have the link.")

    def withdraw(self) -> None:
        if not self._is_form_in_the_way():
            self.verdicts.withdraw()

    def export_without_text(self, kind: Export) -> None:
        review, keeps_notes = self.open_review.review, False
        if review and any(each.note for each in review.current()):
            choices = QMessageBox.StandardButton
            question = "Notes may quote the text, so they are left out. Include them, as they were typed?"
            answer = QMessageBox.question(self._window, "Notes", question, choices.Yes | choices.No, choices.No)
            keeps_notes = answer == choices.Yes
        self.exports.export(kind, Disclosure(text=False, notes=keeps_notes))

    def add_missed(self, is_link: bool = False) -> None:
        listing, document, reviewer = self._state.listing, self._state.place.document, self.open_review.reviewer
        if not (listing and reviewer) or self._is_form_in_the_way():
            return
        self._selection = selection = self._state.text_selection

        def add(correction: Correction | None, answers: object, is_checked: bool) -> bool:
            return self.verdicts.add(document, correction or Correction(), is_checked)

        try:
            original = Original(
                reviewer.unit_at(document, selection.start if selection else 0), document, is_link=is_link
            )
        except OffkeyError as error:
            self._window.notices.post(_REFUSAL, str(error))
            return
        title = "Add a link" if is_link else "Add what both sides missed"
        self._show_form(VerdictForm(title, listing, reviewer.adjudication, (), original, add))

    def write_note(self) -> None:
        if self._is_form_in_the_way():
            return
        self._take_focus(self._bar.note)
        self._bar.note.end(False)

    def ask_about_table(self) -> None:
        if self._is_form_in_the_way():
            return
        chosen = self._state.filter
        scope = "the whole corpus" if chosen.whole_corpus else self._state.place.shelf
        self.ask_about_group(
            chosen.shortlist.title if chosen.shortlist else f"All that is listed in {scope}", self._state.rows
        )

    def ask_about_group(self, title: str, judgments: Sequence[Judgment]) -> None:
        """Hits are left out, unless there is nothing else."""
        reviewer = self.open_review.reviewer
        if not (reviewer and judgments):
            return

        def work(progress: Progress) -> tuple[list[Judgment], list[Judgment]]:
            waiting: list[Judgment] = []
            decided: list[Judgment] = []
            for judgment in [each for each in judgments if each.differs] or judgments:
                progress("Counting", len(waiting) + len(decided), len(judgments))
                verdict = reviewer.adjudication.standing(reviewer.run, judgment).verdict
                (decided if verdict else waiting).append(judgment)
            return waiting, decided

        def done(groups: tuple[list[Judgment], list[Judgment]]) -> None:
            dialog = GroupDialog(self._window, title, *groups, self.verdicts.give_all)
            self._state.judged.connect(dialog.reject)
            dialog.open()

        self._state.background.submit("group", work, done, inline=len(judgments) <= QUICK)

    def ask_for_name(self) -> None:
        name, is_given = QInputDialog.getText(self._window, "Your name", "Sign verdicts as:", text=self.open_review.who)
        if is_given:
            self._window.preferences.set("reviewer", name.strip())
            self.open_review.summarised.emit()

    def _is_form_in_the_way(self) -> bool:
        if self._form:
            self._window.say("Finish the form first: Enter records it, and Esc cancels it.")
        return self._form is not None

    def _opened(self) -> None:
        self._close_form()
        self._bar.save_note()
        self.saver.follow_evaluation()
        self._bar.setVisible(self.open_review.adjudication is not None)

    def _close(self) -> None:
        self._bar.save_note()
        self.saver.close()

    def _moved(self) -> None:
        """A click in the text, as at the start of a double click on the right word, leaves the form open."""
        place, before = self._state.place, self._form_place
        self._window.notices.withdraw(_REFUSAL)
        if place != before and not (place.annotation and place.document == before.document):
            self._close_form()

    def _text_selected(self) -> None:
        self._selection = self._state.text_selection
        if self._form:
            self._form.take_selection(self._selection)

    def _pointed_at(self, offset: int) -> None:
        if self._form and self._form.editor:
            self._form.editor.point_at(offset)

    def _focus_moved(self, before: QWidget | None, now: QWidget | None) -> None:
        if self._form and self._form.editor:
            self._form.editor.arm_by_focus(now)

    def _offer_targets(self) -> None:
        self._state.offer_to_point_at(self._form.editor.pointable if self._form and self._form.editor else ())

    def _show_form(self, form: VerdictForm) -> None:
        self._close_form()
        self._form, self._form_place = form, self._state.place
        form.take_selection(self._selection)
        self._selection = None
        form.finished.connect(self._close_form)
        if form.editor:
            form.editor.pointable_changed.connect(self._offer_targets)
        self._offer_targets()
        self._window.under_inspector.addWidget(form)
        form.show()
        self._take_focus(form)
        self._state.hold_reloads("form", True)
        self._window.awaiting_words = form
        self._bar.hide()

    def _close_form(self) -> None:
        if form := self._form:
            self._form = None
            self._offer_targets()
            self._state.hold_reloads("form", False)
            self._window.awaiting_words = None
            if form.isAncestorOf(self._window.focusWidget() or form):
                self._give_focus_back()
            form.hide()
            form.deleteLater()
            self._bar.show()
            self._bar.refresh()

    def _take_focus(self, widget: QWidget) -> None:
        focused = self._window.focusWidget()
        if focused and not self._bar.isAncestorOf(focused):
            self._focused_before = focused
        self._window.side_tabs.show_tab(_INSPECTOR)
        widget.setFocus()

    def _give_focus_back(self) -> None:
        before = self._focused_before
        (before if before and isValid(before) and before.isVisible() else self._window.side_tabs).setFocus()
