"""The form for a span or a value that no annotator gave."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QDialog, QLineEdit, QWidget

from offkey.campaigns.team import Team
from offkey.model import OffkeyError, Side
from offkey.model.annotation import format_spans
from offkey.review.among.claims import Claim
from offkey.review.among.wording import Teller
from offkey.review.corrections import parse_spans
from offkey_gui.widgets.basic import column, form, message_label, ok_and_cancel


class CorrectionForm(QDialog):
    """Of a span, its label and offsets; of a field, its value; of a relation, its label."""

    def __init__(
        self, parent: QWidget, team: Team, document: str, base: Claim, take: Callable[[Claim], object]
    ) -> None:
        super().__init__(parent)
        self._team, self._document, self._base, self._take = team, document, base, take
        self._is_field = bool(base.spans and base.fields)
        given = (each for side in team.sides for own in side.units.values() for each in own)
        if self._is_field:
            name, value = base.fields[0]
            self._known = {str(each.get(name)) for each in given if isinstance(each.get(name), str)}
            self._word = QLineEdit(value if isinstance(value, str) else "")
        else:
            self._known = {each.label for each in given if bool(each.spans) == bool(base.spans)}
            self._word = QLineEdit(base.label)
        completer = QCompleter(sorted(self._known), self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setCompletionMode(QCompleter.CompletionMode.InlineCompletion)
        self._word.setCompleter(completer)
        self._offsets = QLineEdit(format_spans(base.spans))
        self._preview = message_label("The correction")
        fields = [
            (base.fields[0][0] if self._is_field else "Label", self._word),
            *([] if base.fields else [("Offsets", self._offsets)]),
        ]
        for title, field in fields:
            field.setAccessibleName(title)
            field.textChanged.connect(self._show_preview)
        self.setLayout(column(form(*fields), self._preview, ok_and_cancel(self), margins=(14, 12), spacing=8))
        self.setWindowTitle("What belongs here")
        self.setMinimumWidth(420)
        self.finished.connect(self.deleteLater)
        self._word.selectAll()
        self._show_preview()

    def _claim(self) -> Claim:
        typed, base = self._word.text().strip(), self._base
        # Completion keeps the case of what was typed.
        word = (
            typed
            if typed in self._known
            else next((each for each in self._known if each.casefold() == typed.casefold()), typed)
        )
        if self._is_field:
            return base._replace(fields=((base.fields[0][0], word or None),))
        if not word:
            raise OffkeyError("It needs a label.")
        spans = (
            base.spans
            if base.fields
            else parse_spans(self._offsets.text(), Side("", {}), self._team.text(self._document))
        )
        return base._replace(label=word, spans=spans)

    def _show_preview(self) -> None:
        try:
            claim = self._claim()
        except OffkeyError as error:
            self._preview.setText(f"✕ {error}")
            return
        word = claim.fields[0][1] if self._is_field else claim.label
        remark = f"\nNo annotator used “{word}”." if word and word not in self._known else ""
        self._preview.setText(Teller(self._team, self._document).claim(claim) + remark)

    def accept(self) -> None:
        try:
            claim = self._claim()
        except OffkeyError:
            return
        super().accept()
        self._take(claim)
