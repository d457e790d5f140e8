"""The Offsets tab."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QFileDialog, QPushButton, QStackedWidget, QWidget

from offkey.model import Progress, Span
from offkey.model.wording import counted
from offkey.offsets.checking import Findings
from offkey_gui.panes.offsets.characters import CharacterInspector
from offkey_gui.panes.offsets.checker import Checker
from offkey_gui.panes.offsets.documents import DocumentsView, Standing, standings_of
from offkey_gui.panes.offsets.passage import Passage
from offkey_gui.panes.offsets.suspects import Line, SuspectTable, lines_of
from offkey_gui.widgets.basic import Chooser, boxed, button, column, message_label, row
from offkey_gui.widgets.on_show import RefreshedWhenShown
from offkey_gui.window import Window

_VIEWS = [("Spans", 0), ("Documents", 1)]


class OffsetsPane(RefreshedWhenShown):
    def __init__(self, window: Window, checker: Checker) -> None:
        super().__init__(window.state)
        self._checker = checker
        self._listed: Findings | None = None
        self._sentence = message_label("Diagnosis")
        self._view = Chooser("Offsets by span or by document", self._show_view)
        self._view.offer(_VIEWS, 0)
        self._switch = QCheckBox("Preview")
        self._switch.setAccessibleName("Preview the correction")
        self._switch.setToolTip("The correction, in the text, the judgments and the score. No file changes.")
        self._switch.clicked.connect(checker.show_preview)
        self._snap = QCheckBox("Widen cut words")
        self._snap.setToolTip("This changes predictions, not a way of counting.")
        self._snap.clicked.connect(lambda snaps: checker.wish(checker.case.wishes._replace(snaps=snaps)))
        self._copies = button("", self._choose_copies, "link", "The folder of the texts as the system read them")
        self._copies.setAccessibleName("The system's own texts")
        self._again = button("Check Every Span", partial(checker.check, True))
        self._remedies: dict[str, QPushButton] = {}
        self._controls = row(self._switch, self._again, None, spacing=10)
        self._table = SuspectTable(window, checker, self._choose)
        self._table.activated.connect(lambda: window.tabs.show_nth(0))
        self._passage = Passage(window, checker, self._table)
        self._characters = CharacterInspector(window)
        self._documents = DocumentsView(window, checker, self._show_line)
        spans = column(self._table, self._passage, self._characters)
        spans.setStretch(0, 1)
        self._views = QStackedWidget()
        self._views.addWidget(boxed(spans))
        self._views.addWidget(self._documents)
        self._controls.insertWidget(0, self._view)
        for widget in (self._snap, self._copies):
            self._controls.addWidget(widget)
        layout = column(
            boxed(column(self._sentence, self._controls, margins=(10, 6), spacing=4), "header"), self._views
        )
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self._table)
        checker.changed.connect(self.invalidate)
        self._state.background.busy_changed.connect(self._offer_to_go_on)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._checker.withdraw_notice()

    def forget(self) -> None:
        self._state.background.cancel("suspects")
        self._listed = None
        self._show_lists(([], []))
        self._offer_remedies(Findings())

    def refresh(self) -> None:
        checker, case = self._checker, self._checker.case
        checker.check(in_full=True)
        findings = case.findings
        self._switch.setVisible(case.preview is not None)
        self._switch.setChecked(checker.is_previewing)
        self._snap.setChecked(case.wishes.snaps)
        self._copies.setText("Drop those texts" if case.wishes.run_text else "Texts it read…")
        self._sentence.setText(self._summary(findings))
        if findings is not self._listed:
            self._listed = findings
            self._list(findings or Findings())
            self._table.empty_text = "No span is suspect." if findings and findings.is_complete else ""
        self._table.viewport().update()
        self._passage.refresh()
        self._documents.refresh()
        self._offer_remedies(findings or Findings())
        self._offer_to_go_on()

    def _list(self, findings: Findings) -> None:
        run = self._checker.run

        def work(progress: Progress) -> tuple[list[Line], list[Standing]]:
            lines = list(lines_of(findings))
            return lines, standings_of(findings, lines, run.documents if run and findings.is_complete else ())

        self._show_lists(([], []))
        self._state.background.submit("suspects", work, self._show_lists, quiet=True)

    def _show_lists(self, lists: tuple[list[Line], list[Standing]]) -> None:
        self._table.show_lines(lists[0])
        self._documents.show_standings(lists[1])
        self._passage.refresh()

    def _summary(self, findings: Findings | None) -> str:
        if not (findings and findings.is_complete):
            return "Not every span has been checked yet."
        sentences = [each.sentence for each in findings.diagnoses]
        if not sentences:
            faults = len(findings.key_faults) + len(findings.run_faults)
            sentences = ["No way of miscounting was found."]
            if faults:
                sentences.append(f"There is something else wrong with {counted(faults, 'span')}.")
        case = self._checker.case
        if case.choices:
            refused = list(case.choices.values()).count(None)
            sentences.append(
                f"You refused {refused:,} and moved {len(case.choices) - refused:,} by hand. {case.effect}"
            )
        return " ".join(filter(None, [*sentences, findings.unchecked])).rstrip()

    def _offer_remedies(self, findings: Findings) -> None:
        checker, evaluation, choices = self._checker, self._state.evaluation, self._checker.case.choices
        wanted = {}
        for role in ("key", "run"):
            own = [move for (side, _), move in choices.items() if side == role]
            if any(own) or len(checker.proposed(role)) > len(own):
                wanted[f"Write a Corrected {role.title()}…"] = partial(checker.write, role), "", ""
        for each in findings.diagnoses:
            if evaluation and (words := ",".join(each.declaration(evaluation.options))):
                tip = f"Score the file as it stands, with {each.flag} {words}"
                wanted[f"Read the {each.role} as {words}"] = partial(checker.declare, each), "link", tip
        if wanted.keys() == self._remedies.keys():
            return
        for old in self._remedies.values():
            old.hide()
            old.deleteLater()
        self._remedies = {title: button(title, *rest) for title, rest in wanted.items()}
        previous: QWidget = self._switch
        for remedy in self._remedies.values():
            self._controls.insertWidget(self._controls.indexOf(self._again), remedy)
            self.setTabOrder(previous, remedy)
            previous = remedy

    def _offer_to_go_on(self) -> None:
        """After the check has been cancelled."""
        findings = self._checker.case.findings
        self._again.setVisible(not (self._checker.is_checking or (findings and findings.is_complete)))

    def _choose_copies(self) -> None:
        wishes = self._checker.case.wishes
        folder = "" if wishes.run_text else QFileDialog.getExistingDirectory(self, "The texts as the system read them")
        self._checker.wish(wishes._replace(run_text=folder))
        self.invalidate()

    def _show_view(self, index: int) -> None:
        self._view.offer(_VIEWS, index)
        self._views.setCurrentIndex(index)
        self.setFocusProxy(self._documents if index else self._table)
        self.setFocus()
        self._documents.refresh()

    def _show_line(self, line: Line) -> None:
        self._show_view(0)
        self._table.set_current(self._table.items.index(line))
        self._choose(line)

    def _choose(self, line: Line) -> None:
        move = self._checker.move_of(line.role, line.spot) if self._checker.is_previewing else None
        span = line.annotation.spans[line.position]
        span = Span(*move.place, span.role) if move else span
        self._select(line, span)
        self._characters.show_span(line.annotation.document, span)
        self._passage.refresh()

    def _select(self, line: Line, span: Span) -> None:
        """By what it says, since a correction makes anew every annotation that links to one it moves."""
        listing, wanted = self._state.listing, line.annotation
        for judgment in listing.by_document.get(wanted.document, ()) if listing else ():
            for annotation in judgment.key if line.role == "key" else judgment.run:
                if annotation.label == wanted.label and span in annotation.spans:
                    self._state.select(judgment, annotation)
                    return
        self._state.show_document(wanted.document)
