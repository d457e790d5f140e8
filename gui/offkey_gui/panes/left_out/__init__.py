"""How much of the key the scorer leaves out of every count, by cause, in the status bar."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from offkey.model import Judgment, Outcome
from offkey_gui.widgets.basic import button, label, row
from offkey_gui.window import Window

_MOST_CAUSES = 4


class LeftOut(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._state = window.state
        self._causes: Sequence[tuple[str, Sequence[Judgment]]] = []
        self._links = [button("", partial(self._list, index), "link", "List them") for index in range(_MOST_CAUSES)]
        self.setLayout(row(label("Not scored in the key:", faint=True), *self._links, spacing=0))
        window.statusBar().addPermanentWidget(self)
        self.hide()
        self._state.judged.connect(self._count)

    def _count(self) -> None:
        listing, by_cause = self._state.listing, {}
        if listing and listing.outcomes[Outcome.IGNORED]:
            left_out = {
                each for each in listing.shapes if each.outcome is Outcome.IGNORED and each.labels[0] is not None
            }
            for cause in sorted({each.cause for each in left_out} - {""}):
                by_cause[cause] = listing.where({each for each in left_out if each.cause == cause}.__contains__)
        self._causes = sorted(by_cause.items(), key=lambda item: -len(item[1]))[:_MOST_CAUSES]
        for link, (cause, judgments) in zip(self._links, self._causes, strict=False):
            link.setText(f"{len(judgments):,} {cause}")
        for index, link in enumerate(self._links):
            link.setVisible(index < len(self._causes))
        self.setVisible(bool(self._causes))

    def _list(self, index: int) -> None:
        cause, judgments = self._causes[index]
        self._state.show_only(f"Not scored in the key: {cause}", judgments)


def install(window: Window) -> None:
    LeftOut(window)
