"""Agreement between annotators, from which any pair can be opened."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from offkey.model import Inputs
from offkey_gui.window import Window

if TYPE_CHECKING:
    from offkey_gui.panes.agreement.dialog import AgreementDialog

_TOPIC = "annotators"


def install(window: Window) -> None:
    state = window.state

    @cache
    def dialog() -> "AgreementDialog":
        from offkey_gui.panes.agreement.dialog import AgreementDialog

        return AgreementDialog(window)

    def show() -> None:
        window.notices.withdraw(_TOPIC)
        dialog().present()

    def offer(names: Sequence[str]) -> None:
        if len(names) > 1:
            text = f"This folder holds the work of {len(names):,} annotators."
            window.notices.post(_TOPIC, text, {"Measure their agreement": show})

    def look_for_annotators() -> None:
        evaluation = state.evaluation
        state.background.cancel(_TOPIC)
        if evaluation and not evaluation.key and evaluation.inputs.paths:
            inputs = evaluation.inputs
            state.background.submit(_TOPIC, lambda progress: _annotators(inputs), offer, lambda error: None, quiet=True)

    window.menus.add("File", "Agreement Between Annotators…", show, "Ctrl+Shift+A", section=60, on_start_page=True)
    state.opened.connect(look_for_annotators)


def _annotators(inputs: Inputs) -> Sequence[str]:
    from offkey.analysis.agreement import annotators_in_project

    return annotators_in_project(inputs)
