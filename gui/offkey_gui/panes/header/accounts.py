"""Under the score: each input's name, which leads to its account, and what must be known to read the score rightly."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox

from offkey.model import ScoredRun, Side
from offkey.model.wording import shortened
from offkey_gui.widgets.basic import button, column, form, message_label, row, without_mnemonics
from offkey_gui.window import Window

_WIDTH = 600


class AccountDialog(QDialog):
    def __init__(self, window: Window, side: Side) -> None:
        super().__init__(window)
        self.setWindowTitle(f"What {side.name} holds")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        facts = {"Path": side.path, **side.account.facts()}
        fields = {heading: message_label(heading) for heading in facts}
        for heading, field in fields.items():
            field.setText(facts[heading])
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.reject)
        self.setLayout(column(form(*fields.items()), close, margins=(16, 14), spacing=12))
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))


class Accounts(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._links = {
            role: button("", partial(self._show_account, role), "link", "What it holds, and what was not read")
            for role in ("Key", "Run")
        }
        self._asides = message_label("Beside the score")
        line = row(*self._links.values(), self._asides, margins=(0, 2), spacing=10)
        line.setStretch(len(self._links), 1)
        window.under_header.addLayout(line)
        window.state.judged.connect(self._show)

    def _show(self) -> None:
        run = self._window.state.run
        self._asides.clear()
        if run is None:
            return
        for role, link in self._links.items():
            side = _side(run, role)
            link.setText(without_mnemonics(f"{role}: {shortened(side.name)} ({side.account.title})"))
            link.setAccessibleName(f"Account of the {role.lower()}")
            link.setVisible(bool(side.account.format))
        # Remarks on the score can mean scoring again.
        self._window.state.background.submit(
            "asides", lambda progress: " ".join(run.asides), self._asides.setText, quiet=True
        )

    def _show_account(self, role: str) -> None:
        if run := self._window.state.run:
            AccountDialog(self._window, _side(run, role)).open()


def _side(run: ScoredRun, role: str) -> Side:
    return run.key if role == "Key" else run.side
