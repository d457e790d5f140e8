"""A button for each verdict."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from offkey.corpus.request import ANNOTATORS
from offkey.corpus.swapping import named_like_a_key
from offkey.measures.verdicts import Verdict
from offkey_gui.panes.review import VERDICT_KEYS, status_title
from offkey_gui.state import State
from offkey_gui.widgets.basic import button, tooltip, without_mnemonics

_MEANINGS = {
    Verdict.KEY_RIGHT: "The key stays as it is.",
    Verdict.RUN_RIGHT: "The key is to say what the run says.",
    Verdict.BOTH: "Either is acceptable.",
    Verdict.NEITHER: "Correct the span, the label or a field, or say that nothing belongs here.",
    Verdict.UNSURE: "Come back to it later.",
}
_ANSWERS = {
    Verdict.KEY_RIGHT: ("Deny", "The key stays as it is. Give the reason first, with C."),
    Verdict.RUN_RIGHT: ("Grant", "The key is to say what is asked."),
    Verdict.BOTH: ("", ""),
    Verdict.NEITHER: ("Amend", "Grant it with another span, label or field."),
    Verdict.UNSURE: ("Later", "Come back to it."),
}
_LONGEST_NAME = 10


def verdict_buttons(give: Callable[[Verdict], object]) -> dict[Verdict, QPushButton]:
    buttons = {}
    for verdict, key in VERDICT_KEYS.items():
        buttons[verdict] = button(f"{key}  {status_title(verdict)}", partial(give, verdict), tip=_MEANINGS[verdict])
        buttons[verdict].setAccessibleName(status_title(verdict))
        buttons[verdict].setAutoDefault(False)
    return buttons


def name_sides(buttons: Mapping[Verdict, QPushButton], state: State) -> None:
    """Between two annotators, or two short names that do not sound like a key, "key" does not say who is meant."""
    run, evaluation = state.run, state.evaluation
    if not (run and evaluation):
        return
    buttons[Verdict.BOTH].setVisible(run is not evaluation.hearing)
    for verdict, key in VERDICT_KEYS.items():
        title, tip = _ANSWERS[verdict] if run is evaluation.hearing else (status_title(verdict), _MEANINGS[verdict])
        buttons[verdict].setText(f"{key}  {title}")
        buttons[verdict].setAccessibleName(title)
        buttons[verdict].setToolTip(tooltip(tip))
    if run is evaluation.hearing:
        return
    names = {Verdict.KEY_RIGHT: run.key.name, Verdict.RUN_RIGHT: run.name}
    are_alike = run.key.account.title == run.side.account.title and not evaluation.runs[0].side.has_confidences
    are_peers = len(evaluation.runs) == 1 and are_alike and not named_like_a_key(str(evaluation.inputs.key))
    are_short = all(len(name) <= _LONGEST_NAME and not named_like_a_key(name) for name in names.values())
    uses_names = evaluation.options.get(ANNOTATORS.name) or (are_peers and are_short)
    for verdict, name in names.items():
        metrics = buttons[verdict].fontMetrics()
        short = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, metrics.height() * 4)
        title = f"{short} right" if uses_names else status_title(verdict)
        buttons[verdict].setText(without_mnemonics(f"{VERDICT_KEYS[verdict]}  {title}"))
        buttons[verdict].setToolTip(tooltip(f"{name} is right. {_MEANINGS[verdict]}"))
