"""Asking, once, for the encoding of files that are not Unicode."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Qt

from offkey.files.text import EncodingNeeded
from offkey.model import Evaluation, Inputs, OffkeyError
from offkey_gui.window import Window

_ANSWERS = "encodings"
_MOST_REMEMBERED = 100


class EncodingQuestion(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._asked_about: Evaluation | None = None
        window.state.open_failed.connect(self._open_failed)
        # A text is read when it is first shown or checked.
        for signal in (window.state.moved, window.state.background.busy_changed):
            signal.connect(self._look_at_text, Qt.ConnectionType.QueuedConnection)

    def _open_failed(self, error: OffkeyError, inputs: Inputs) -> None:
        self._ask(error, inputs, lambda encoding: self._window.open(inputs._replace(encoding=encoding)))

    def _look_at_text(self) -> None:
        state = self._window.state
        evaluation = state.evaluation
        document = evaluation.documents.get(state.place.document) if evaluation else None
        if evaluation and document and document.error and evaluation is not self._asked_about:
            self._asked_about = evaluation
            self._ask(document.error, evaluation.inputs, lambda encoding: state.reopen(encoding=encoding))

    def _ask(self, error: OffkeyError, inputs: Inputs, use: Callable[[str], object]) -> None:
        if not isinstance(error, EncodingNeeded) or error.is_damaged or not self._window.preferences.keep_changes:
            return
        preferences, work = self._window.preferences, "\n".join(str(Path(each).resolve()) for each in inputs.paths)
        answers = preferences.get(_ANSWERS, dict[str, str]())
        if work in answers and not inputs.encoding:
            use(answers[work])
            return

        def answered(encoding: str) -> None:
            preferences.set(_ANSWERS, {**dict(list(answers.items())[-_MOST_REMEMBERED:]), work: encoding})
            use(encoding)

        from offkey_gui.panes.encoding.dialog import EncodingDialog

        for earlier in self._window.findChildren(EncodingDialog):
            earlier.close()
        EncodingDialog(self._window, error, answered).open()


def install(window: Window) -> None:
    EncodingQuestion(window)
