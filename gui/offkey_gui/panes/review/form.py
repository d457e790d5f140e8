"""What a verdict has to say beyond its name: a correction, or answers to the campaign's questions.

It takes the place of the buttons rather than opening over the text, so that the right span can be selected there.
"""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from offkey.measures.verdicts import Question
from offkey.model import OffkeyError, Span
from offkey.review.adjudication import Adjudication
from offkey.review.checking import DoubtfulCorrection
from offkey.review.decision import Correction
from offkey_gui.panes.review.editor import Editor, Original
from offkey_gui.panes.review.fields import open_chooser
from offkey_gui.state import Listing
from offkey_gui.widgets.basic import Chooser, Scroller, boxed, button, column, label, message_label, row

_MOST_ROWS = 8


class VerdictForm(QWidget):
    finished = Signal()

    def __init__(
        self,
        title: str,
        listing: Listing,
        adjudication: Adjudication,
        questions: Sequence[Question],
        original: Original | None,
        record: Callable[[Correction | None, Mapping[str, str], bool], bool],
    ) -> None:
        """`record` is also told whether to check the correction against the schema or the key's use."""
        super().__init__()
        self._record = record
        self._original = original
        self._questions = {question.name: (question, _answer_field(question)) for question in questions}
        self._is_request = listing.run is adjudication.hearing
        self._is_warned = False
        self.editor = Editor(listing, adjudication, original) if original else None
        fields = column(spacing=4)
        for question, field in self._questions.values():
            field.setAccessibleName(question.title)
            fields.addWidget(label(question.title))
            fields.addWidget(field)
        if self.editor:
            self.editor.changed.connect(self._changed)
            fields.addWidget(self.editor)
        fields.addStretch(1)
        self._scroll = Scroller("The form's fields", boxed(fields))
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._fault = message_label("What is wrong")
        self._warning = message_label("What Enter will do")
        self._accept = button("", self._submit, "primary", "Enter")
        buttons = row(self._accept, None, button("Cancel", self.finished.emit, tip="Esc"))
        self.setLayout(
            column(
                label(title, bold=True, wrap=True),
                self._scroll,
                self._warning,
                self._fault,
                buttons,
                margins=(8, 6),
                spacing=5,
            )
        )
        self.setFocusProxy(next((field for _, field in self._questions.values()), self.editor or self._accept))
        self._changed()

    def take_selection(self, span: Span | None) -> None:
        if self.editor and span:
            self.editor.take(span)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.finished.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._submit()
        else:
            event.ignore()

    def _changed(self) -> None:
        original, editor = self._original, self.editor
        self._is_warned = False
        if not (original and editor):
            text = "Record"
        elif self._is_request:
            text = "Grant as Amended"
        elif original.base is None:
            text = "Add to the Key"
        elif editor.is_changed:
            text = "Record the Correction"
        else:
            text = "Remove from the Key" if original.is_in_key else "Nothing Belongs Here"
        self._accept.setText(text)
        is_removal = original and editor and original.is_in_key and not (editor.is_changed or self._is_request)
        hints = [
            editor.hint if editor else "",
            "▲ Nothing is corrected, so Enter deletes this from the key." if is_removal else "",
        ]
        self._warning.setText("\n".join(filter(None, hints)))
        self._warning.setVisible(any(hints))
        self._fault.hide()
        rows = 2 * len(self._questions) + (editor.row_count if editor else 0)
        self._scroll.setFixedHeight((self.fontMetrics().height() + 12) * min(rows, _MOST_ROWS))

    def _submit(self) -> None:
        answers = {name: _answer(field) for name, (_, field) in self._questions.items()}
        try:
            if self._record(self.editor.correction() if self.editor else None, answers, not self._is_warned):
                self.finished.emit()
        except DoubtfulCorrection as error:
            self._is_warned = True
            self._accept.setText("Record It Anyway")
            self._fault.setText(f"▲ {error}")
            self._fault.show()
        except OffkeyError as error:
            self._fault.setText(f"✕ {error}")
            self._fault.show()


def _answer_field(question: Question) -> Chooser:
    choices = [(title or value, value) for value, title in question.choices]
    if question.is_open:
        default = next((title for title, value in choices if value == question.default), question.default)
        return open_chooser(choices, default or "")
    box = Chooser(question.title, lambda value: None, 6)
    box.offer(([("Choose…", "")] if question.default is None else []) + choices, question.default)
    return box


def _answer(field: Chooser) -> str:
    index = field.currentIndex()
    if index >= 0 and field.currentText() == field.itemText(index):
        return str(field.value)
    return field.currentText()
