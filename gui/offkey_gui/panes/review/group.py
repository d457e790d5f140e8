"""One verdict for many judgments, as one step."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit

from offkey.measures.verdicts import Verdict
from offkey.model import Judgment
from offkey.model.wording import counted
from offkey_gui.panes.review import VERDICT_KEYS
from offkey_gui.panes.review.buttons import name_sides, verdict_buttons
from offkey_gui.widgets.basic import button, column, label, row
from offkey_gui.window import Window


class GroupDialog(QDialog):
    def __init__(
        self,
        window: Window,
        title: str,
        waiting: Sequence[Judgment],
        decided: Sequence[Judgment],
        give: Callable[[Sequence[Judgment], Verdict, str], object],
    ) -> None:
        super().__init__(window)
        self._waiting, self._decided, self._give = waiting, decided, give
        self._noun = "difference" if next(iter((*waiting, *decided))).differs else "judgment"
        self.setWindowTitle("Verdict on a group")
        self.setAccessibleName(self.windowTitle())
        self._count = label(wrap=True)
        self._overrule = QCheckBox(f"&Overrule the verdict on {counted(len(decided), self._noun)}")
        self._overrule.toggled.connect(self._show_count)
        self._note = QLineEdit()
        self._note.setAccessibleName("Note on the group")
        self._note.setPlaceholderText("A note for all of them, if you like")
        self._buttons = verdict_buttons(self._choose)
        for verdict, each in self._buttons.items():
            QShortcut(QKeySequence(VERDICT_KEYS[verdict]), self).activated.connect(each.click)
        name_sides(self._buttons, window.state)
        cancel = button("Cancel", self.reject)
        cancel.setAutoDefault(False)
        heading = label(title[:200], bold=True, wrap=True)
        buttons = row(*self._buttons.values(), None, cancel)
        self.setLayout(column(heading, self._count, self._overrule, self._note, buttons, margins=(16, 14), spacing=10))
        self._overrule.setVisible(bool(decided))
        self._note.returnPressed.connect(cancel.setFocus)
        self._show_count()
        cancel.setFocus()
        self.finished.connect(self.deleteLater)

    @property
    def _chosen(self) -> Sequence[Judgment]:
        return [*self._waiting, *self._decided] if self._overrule.isChecked() else self._waiting

    def _show_count(self) -> None:
        number = len(self._chosen)
        self._count.setText(
            f"The verdict goes to {counted(number, self._noun)}, as one step that Undo takes back."
            if number
            else "All of these have a verdict."
        )
        for each in self._buttons.values():
            each.setEnabled(bool(number))

    def _choose(self, verdict: Verdict) -> None:
        self.accept()
        self._give(self._chosen, verdict, self._note.text().strip())
