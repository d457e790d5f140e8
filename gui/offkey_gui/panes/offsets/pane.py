"""The Offsets tab."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QPushButton, QWidget

from offkey.model import Annotation
from offkey.model.wording import counted
from offkey.offsets.checking import Findings
from offkey_gui.panes.offsets.characters import CharacterInspector
from offkey_gui.panes.offsets.checker import Checker
from offkey_gui.panes.offsets.suspects import Line, SuspectTable, lines_of
from offkey_gui.widgets.basic import boxed, button, column, message_label, row
from offkey_gui.widgets.on_show import RefreshedWhenShown
from offkey_gui.window import Window


class OffsetsPane(RefreshedWhenShown):
    def __init__(self, window: Window, checker: Checker) -> None:
        super().__init__(window.state)
        self._checker = checker
        self._listed: Findings | None = None
        self._sentence = message_label("Diagnosis")
        self._switch = QCheckBox("Preview the correction")
        self._switch.setToolTip("In the text, the judgments and the score. No file changes.")
        self._switch.clicked.connect(checker.show_preview)
        self._again = button("Check Every Span", partial(checker.check, True))
        self._remedies: list[QPushButton] = []
        self._controls = row(self._switch, self._again, None, spacing=10)
        self._table = SuspectTable(window, self._choose)
        self._table.activated.connect(lambda: window.tabs.show_nth(0))
        self._characters = CharacterInspector(window)
        heading = boxed(column(self._sentence, self._controls, margins=(10, 6), spacing=4), "header")
        layout = column(heading, self._table, self._characters)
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
        self._table.show_lines(None, [])
        self._offer_remedies(Findings())

    def refresh(self) -> None:
        checker = self._checker
        checker.check(in_full=True)
        findings = checker.findings
        self._switch.setVisible(checker.preview is not None)
        self._switch.setChecked(checker.is_previewing)
        self._sentence.setText(self._summary(findings))
        if findings is not self._listed:
            self._listed = findings
            self._list(findings or Findings())
            self._table.empty_text = "No span is suspect." if findings and findings.is_complete else ""
            self._offer_remedies(findings or Findings())
        self._offer_to_go_on()

    def _list(self, findings: Findings) -> None:
        self._table.set_items(())
        show = partial(self._table.show_lines, self._checker.run)
        self._state.background.submit("suspects", lambda progress: list(lines_of(findings)), show, quiet=True)

    def _summary(self, findings: Findings | None) -> str:
        if not (findings and findings.is_complete):
            return "Not every span has been checked yet."
        sentences = [each.sentence for each in findings.diagnoses]
        if not sentences:
            faults = len(findings.key_faults) + len(findings.run_faults)
            sentences = ["No way of miscounting was found."]
            if faults:
                sentences.append(f"There is something else wrong with {counted(faults, 'span')}.")
        return " ".join(filter(None, [*sentences, findings.unchecked]))

    def _offer_remedies(self, findings: Findings) -> None:
        for old in self._remedies:
            old.hide()
            old.deleteLater()
        self._remedies = []
        evaluation = self._state.evaluation
        for each in findings.diagnoses:
            if each.after and evaluation:
                write = partial(self._checker.write, each)
                self._remedies.append(button(f"Write a Corrected {each.role.title()}…", write))
                if words := ",".join(each.declaration(evaluation.options)):
                    tip = f"Score the file as it stands, with {each.flag} {words}"
                    title = f"Read the {each.role} as {words}"
                    self._remedies.append(button(title, partial(self._checker.declare, each), "link", tip))
        previous: QWidget = self._switch
        for remedy in self._remedies:
            self._controls.insertWidget(self._controls.count() - 1, remedy)
            self.setTabOrder(previous, remedy)
            previous = remedy

    def _offer_to_go_on(self) -> None:
        """After the check has been cancelled."""
        findings = self._checker.findings
        self._again.setVisible(not (self._checker.is_checking or (findings and findings.is_complete)))

    def _choose(self, line: Line) -> None:
        shown = line.as_shown(self._checker.is_previewing)
        self._select(line.role, shown)
        self._characters.show_span(shown.document, shown.spans[line.position])

    def _select(self, role: str, wanted: Annotation) -> None:
        """By what it says, since a correction makes anew every annotation that links to one it moves."""
        listing = self._state.listing
        for judgment in listing.by_document.get(wanted.document, ()) if listing else ():
            for annotation in judgment.key if role == "key" else judgment.run:
                if (annotation.spans, annotation.label) == (wanted.spans, wanted.label):
                    self._state.select(judgment, annotation)
                    return
        self._state.show_document(wanted.document)
