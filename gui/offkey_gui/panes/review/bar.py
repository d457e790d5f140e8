"""Under the inspector: how the selected judgment stands, what a verdict would do, and the buttons that give one."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from PySide6.QtCore import QSizeF, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from offkey.analysis.causes import mention
from offkey.measures.verdicts import Verdict
from offkey.model import Judgment, ScoredRun
from offkey.review.adjudication import Adjudication
from offkey.review.aftermath import is_idle, why_idle
from offkey.review.consequences import consequences
from offkey.review.deciding import DecisionMaker
from offkey.review.decision import Decision, answer_of
from offkey.review.describing import Describer
from offkey.review.hearing import Request
from offkey.review.unit_adjudication import AGAINST_KEY
from offkey_gui.panes.review import status_title
from offkey_gui.panes.review.buttons import name_sides, verdict_buttons
from offkey_gui.panes.review.open_review import OpenReview
from offkey_gui.panes.review.recording import VerdictRecorder
from offkey_gui.widgets.basic import column, row
from offkey_gui.widgets.explanation import ExplanationView, escaped

_MOST_LINES = 8


class VerdictBar(QWidget):
    finished = Signal()
    """The user is done with the note, so the focus can go back to where keys give verdicts."""

    def __init__(self, open_review: OpenReview, verdicts: VerdictRecorder, give: Callable[[Verdict], object]) -> None:
        super().__init__()
        self._open_review = open_review
        self._verdicts = verdicts
        self._state = state = open_review.state
        self._noted: tuple[DecisionMaker, Judgment] | None = None
        """What the note belongs to."""
        self._html = ""
        self._account = ExplanationView("The verdict", open_review.window.theme, state.follow)
        self._account.document().setDocumentMargin(2)
        self._account.viewport().setAutoFillBackground(False)
        self._account.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._buttons = verdict_buttons(give)
        for each in self._buttons.values():
            each.setCheckable(True)
            each.setMinimumWidth(60)
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.note = QLineEdit()
        self.note.setAccessibleName("Note")
        self.note.setPlaceholderText("Note (C)")
        self.note.editingFinished.connect(self.save_note)
        first, second, *others = self._buttons.values()
        rows = row(first, second, spacing=4), row(*others, spacing=4)
        self.setLayout(column(self._account, *rows, self.note, margins=(8, 6), spacing=4))
        for signal in (state.moved, open_review.changed, open_review.summarised, open_review.window.theme.changed):
            signal.connect(self.refresh)
        state.judged.connect(partial(name_sides, self._buttons, state))
        name_sides(self._buttons, state)

    def save_note(self) -> None:
        if self.note.isModified() and self._noted:
            (reviewer, judgment), text = self._noted, self.note.text()
            self.note.setModified(False)
            is_new = text.strip() != reviewer.adjudication.standing(reviewer.run, judgment).note
            if is_new and not self._verdicts.annotate(lambda: reviewer.annotate(judgment, text)):
                self.note.setText(text)
                self.note.setModified(True)

    def refresh(self) -> None:
        reviewer, judgment = self._open_review.reviewer, self._state.place.judgment
        if self._noted and self._noted[1] is not judgment:
            self.save_note()
            self.note.setModified(False)
            reviewer = self._open_review.reviewer
        self._noted = (reviewer, judgment) if reviewer and judgment else None
        added = self._open_review.selected_addition
        self.setEnabled(self._noted is not None or added is not None)
        for widget in (self.note, *self._buttons.values()):
            widget.setEnabled(self._noted is not None)
        self.note.setPlaceholderText("Reason, for the reply (C)" if self._open_review.is_hearing else "Note (C)")
        self._account.begin()
        standing = self._open_review.standing(judgment) if judgment else None
        for verdict, each in self._buttons.items():
            each.setChecked(bool(standing and standing.verdict is verdict))
        if not self.note.isModified():
            self.note.setText(standing.note if standing else "")
            self.note.setCursorPosition(0)
        lines: Iterable[str] = (
            self._lines(reviewer.adjudication, reviewer.run, judgment) if reviewer and judgment else ()
        )
        if added:
            withdraw = self._account.link("Withdraw it (0)", self._verdicts.withdraw)
            lines = [escaped(f"Added by {added.who}. {added.note}"), withdraw]
        html = "".join(f"<div>{line}</div>" for line in lines)
        if html != self._html:
            self._html = html
            self._account.setHtml(html)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.note.setModified(False)
            self.refresh()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()
            return
        self.finished.emit()

    def _fit(self, size: QSizeF) -> None:
        line, height = self.fontMetrics().lineSpacing(), round(size.height()) + 1
        # Left to itself a scroll bar would come for a moment, and narrow the text, and so stay.
        policy = Qt.ScrollBarPolicy
        is_long = height > line * _MOST_LINES
        self._account.setVerticalScrollBarPolicy(policy.ScrollBarAlwaysOn if is_long else policy.ScrollBarAlwaysOff)
        self._account.setFixedHeight(min(max(height, line), line * _MOST_LINES))

    def _lines(self, adjudication: Adjudication, run: ScoredRun, judgment: Judgment) -> Iterator[str]:
        standing, view = adjudication.standing(run, judgment), self._account
        faint = self._open_review.window.theme.colours.faint

        def given(decision: Decision) -> str:
            about = judgment.key + judgment.run
            details = ", ".join(filter(None, Describer(run).details(decision, about, adjudication.unit(judgment.unit))))
            by = f"by {decision.who}, {decision.time.astimezone():%d %b %H:%M}"
            return escaped(f": {details}" if details else "") + f" <span style='color: {faint}'>{escaped(by)}</span>"

        def named(status: str, decision: Decision | None = None) -> str:
            return status_title(answer_of(status) if (decision.subject if decision else judgment).request else status)

        title, summary = f"<b>{named(standing.status)}</b>", self._open_review.summary
        if standing.through:
            yield f"{title}, through {view.phrase((mention(run, standing.through),))}"
        elif standing.verdict:
            yield title + given(standing.decisions[-1])
        elif summary and not judgment.differs and judgment in summary.new_differences:
            yield "<b>Your verdicts have made this a difference.</b> It needs one too."
        else:
            yield title if judgment.differs or standing.decisions else "No verdict is needed. 4 marks it wrong."
        for rival in (rival for decision in standing.decisions for rival in decision.rivals):
            is_on_this = rival.subject == adjudication.index(judgment.unit).subject_of(judgment)
            name, show = named(rival.status, rival), partial(self._verdicts.show, rival)
            if is_on_this:
                take = view.link(name, partial(self._verdicts.adopt, rival))
            else:
                take = f"{name} on {view.link(f'{rival.label} {rival.offsets}', show)}"
            yield (
                take
                + (given(rival) if is_on_this else escaped(f" by {rival.who}"))
                + escaped(f" “{rival.note}”" if rival.note else "")
            )
        yield from self._remarks(adjudication, run, judgment, standing.verdict)

    def _remarks(
        self, adjudication: Adjudication, run: ScoredRun, judgment: Judgment, verdict: Verdict | None
    ) -> Iterator[str]:
        if isinstance(judgment, Request):
            for rival in judgment.rivals if not verdict else ():
                if (given := adjudication.standing(run, rival).verdict) and given in AGAINST_KEY:
                    yield escaped(f"The request of {rival.reason} that it contradicts is {answer_of(given)}.")
        elif not verdict:
            yield from map(self._account.phrase, consequences(adjudication, run, judgment))
        elif (
            verdict is Verdict.RUN_RIGHT
            and judgment.differs
            and is_idle(unit := adjudication.unit(judgment.unit), judgment)
        ):
            yield escaped(f"It has no effect, as {why_idle(unit, run, judgment)}.")
