"""The page for a project of several annotators: what is open, its disputes and its agreement."""

from pathlib import Path

from PySide6.QtWidgets import QDialog, QTabWidget, QWidget

from offkey.campaigns.registry import CAMPAIGNS
from offkey.campaigns.team import as_team, prepare_team
from offkey.model import Inputs, OffkeyError, Problem
from offkey.model.wording import counted, listed
from offkey_gui.panes.annotators.agreement import AgreementTab
from offkey_gui.panes.annotators.disputes import DisputesTab
from offkey_gui.panes.annotators.queue import Shortlist
from offkey_gui.panes.annotators.work import TOPIC, TeamWork
from offkey_gui.widgets.basic import (
    ElidedLabel,
    Scroller,
    boxed,
    button,
    column,
    label,
    message_label,
    ok_and_cancel,
    row,
)
from offkey_gui.widgets.option_form import DOCUMENTS, ENCODING, KEY_FORMAT, TEXT, OptionForm
from offkey_gui.widgets.paths import PathField
from offkey_gui.widgets.remarks import worst_first
from offkey_gui.widgets.tables import Column, ItemTable
from offkey_gui.window import Window

_FIRST_OPTIONS = ("annotators", "layer", "include_unfinished", "label", "label_map")
_CHOOSE = "Choose a tool's export or a folder of everyone's work, or a file or folder for each annotator."


class TeamPage(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self.work = work = TeamWork(window)
        self._paths = PathField("Annotators", "A project, or a file or folder for each annotator", many=True)
        self._paths.committed.connect(self._paths_chosen)
        self._paths.edit.returnPressed.connect(self._paths_chosen)
        self._about = ElidedLabel(faint=True)
        self._message = message_label("What was read")
        self.disputes, self.agreement = DisputesTab(work), AgreementTab(work, self._show_cases)
        self._problems = ItemTable[Problem]("Remarks on the annotators' files")
        self._problems.set_columns([Column("Kind", lambda each: each.severity, 9), Column("Remark", str)])
        self._problems.empty_text = "There is nothing to remark on."
        self._tabs = QTabWidget(documentMode=True)
        for widget, title in ((self.disputes, "Disputes"), (self.agreement, "Agreement"), (self._problems, "Remarks")):
            self._tabs.addTab(widget, title)
        self._tabs.currentChanged.connect(lambda: self._tabs.currentWidget().setFocus())
        reading = button(
            "Read again", lambda: self._reopen(work.inputs), "link", "For work handed in since. Decisions stay."
        )
        links = button("Options…", self._ask_for_options, "link"), reading, button("Close", self._leave, "link")
        top = row(label("Annotators", bold=True), self._paths, self._about, *links, margins=(8, 4), spacing=10)
        top.setStretch(1, 2)
        top.setStretch(2, 3)
        self._waiting = boxed(column(self._message, None, margins=(20, 20)))
        layout = column(boxed(top, "header"), self._tabs, self._waiting)
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        work.opened.connect(self._opened)
        work.failed.connect(self._failed)

    def present(self) -> None:
        """With what is open taken for the annotators, unless it is one of the pairs already here."""
        evaluation, agreement = self._window.state.evaluation, self.work.agreement
        pairs = [pair.inputs for pair in agreement.pairs] if agreement else []
        if evaluation and evaluation.inputs not in pairs and not self.isVisible():
            self.open(as_team(evaluation.inputs))
        elif agreement:
            self._show()
        else:
            self.open(self.work.inputs)
        self._tabs.setCurrentWidget(self.agreement)

    def open(self, inputs: Inputs, keeps_review: bool = False) -> None:
        self._paths.set_paths(list(inputs.team))
        self._about.clear()
        self._wait("Reading the annotators' work…" if inputs.team else _CHOOSE)
        self._show()
        if not keeps_review:
            self._tabs.setCurrentWidget(self.disputes)
        if inputs.team:
            self.work.open(inputs, keeps_review)
        else:
            self._paths.setFocus()

    def _show(self) -> None:
        self._window.show_page(self)
        self._window.setWindowTitle(
            f"{listed([Path(each).name for each in self._paths.paths]) or 'Annotators'} – offkey"
        )
        self._tabs.currentWidget().setFocus()

    def _wait(self, why: str) -> None:
        self._message.setText(why)
        self._tabs.hide()
        self._waiting.show()

    def _failed(self, error: OffkeyError) -> None:
        self._wait(f"✕ {error}")
        self._paths.setFocus()

    def _reopen(self, inputs: Inputs) -> None:
        self.open(inputs, keeps_review=True)

    def _paths_chosen(self) -> None:
        """Adding a path is someone joining, and other paths are other work."""
        before, paths = self.work.inputs, tuple(self._paths.paths)
        if before.team and set(before.team) < set(paths):
            self._reopen(before._replace(team=paths))
        elif paths != before.team or not (self.work.agreement or self._window.state.background.is_running(TOPIC)):
            self.open(Inputs(team=paths))

    def _opened(self) -> None:
        agreement = self.work.agreement
        if agreement is None:
            return
        self._paths.set_paths(list(self.work.inputs.team))
        documents = f", {counted(len(agreement.team.did), 'document')}" if agreement.team else ""
        self._about.setText(f"{counted(len(agreement.annotators), 'annotator')}{documents}")
        self._problems.set_items(worst_first(agreement.problems))
        self._tabs.setTabText(2, f"Remarks ({len(agreement.problems):,})" if agreement.problems else "Remarks")
        self._tabs.setTabVisible(0, agreement.team is not None)
        self._waiting.hide()
        self._tabs.show()
        self._tabs.currentWidget().setFocus()
        self._window.notices.withdraw()
        for problem in worst_first(agreement.problems)[:1]:
            if problem.severity != "note":
                self._window.notices.post("team", str(problem), {"All remarks": lambda: self._tabs.setCurrentIndex(2)})

    def _show_cases(self, shortlist: Shortlist) -> None:
        self.disputes.show_only(shortlist)
        self._tabs.setCurrentWidget(self.disputes)

    def _ask_for_options(self) -> None:
        inputs = self.work.inputs
        try:
            campaign = prepare_team(inputs._replace(options={}))[0]
        except OffkeyError:
            campaign = CAMPAIGNS["spans"]
        own = [each for each in campaign.options if not each.name.startswith("key_")]
        form = OptionForm(
            [*sorted(own, key=lambda each: each.name not in _FIRST_OPTIONS), DOCUMENTS, TEXT, ENCODING, KEY_FORMAT],
            inputs,
        )
        dialog = QDialog(self)
        dialog.accepted.connect(lambda: self._reopen(form.applied_to(inputs)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.setLayout(column(Scroller("Options", form), ok_and_cancel(dialog), margins=(14, 12), spacing=8))
        dialog.setWindowTitle("Whose work, and which of it")
        dialog.resize(520, min(560, self.height()))
        dialog.open()

    def _leave(self) -> None:
        evaluation = self._window.state.evaluation
        self.work.close()
        self._window.setWindowTitle(f"{evaluation.title} – offkey" if evaluation else "offkey")
        self._window.show_start_page(evaluation is None)
