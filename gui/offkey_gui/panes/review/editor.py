"""The rows of a form in which an annotation's span, label and fields are put right."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from offkey.analysis.causes import joined, mention
from offkey.model import Annotation, OffkeyError, Span
from offkey.model.annotation import format_spans
from offkey.model.explanation import plain
from offkey.offsets.snippets import quoted
from offkey.review.corrections import key_ruler, parse_spans, with_main_spans
from offkey.review.decision import AsInRun, Correction, Stored
from offkey_gui.state import Listing
from offkey_gui.widgets.basic import Chooser, ElidedLabel, form

_EXAMPLES = 300
"""How many of the key's annotations with a label are looked at, for the fields and values to offer."""
_MOST_OFFERED = 200
_KEPT = "kept"


class Original(NamedTuple):
    """What is to be corrected. With no `base`, it is something that both sides missed."""

    document: str
    base: Annotation | None = None
    run: Annotation | None = None

    @property
    def is_in_key(self) -> bool:
        return self.base is not None and self.base is not self.run


def _add_row(layout: QFormLayout, title: str, field: QWidget) -> None:
    name = ElidedLabel(title)
    name.setFixedWidth(name.fontMetrics().horizontalAdvance("0") * 11)
    field.setAccessibleName(title)
    layout.addRow(name, field)


def open_chooser(offered: Iterable[tuple[str, str]], current: str) -> Chooser:
    """A list to choose from that also takes whatever is typed."""
    box = Chooser("", lambda value: None, 6)
    box.setEditable(True)
    box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    box.offer(offered, None)
    box.setCurrentIndex(box.findText(current))
    box.setEditText(current)
    # Completing as one types would turn a new value into a longer one that exists.
    if completer := box.completer():
        completer.setCompletionMode(completer.CompletionMode.PopupCompletion)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseSensitive)
    return box


class Editor(QWidget):
    changed = Signal()

    def __init__(self, listing: Listing, original: Original) -> None:
        super().__init__()
        self._listing = listing
        self._original = original
        self._text = listing.quick_text(original.document)
        self._rows = form()
        self._rows.setSpacing(4)
        self.setLayout(self._rows)
        base = original.base
        self._first_offsets = (
            self._written(span for span in base.spans if span.role == base.spans[0].role) if base else ""
        )
        self._offsets = QLineEdit(self._first_offsets)
        self._offsets.setPlaceholderText("Select it in the text")
        self._offsets.setToolTip("Select the right words in the text, or type their offsets as the key counts them")
        self._words = ElidedLabel(faint=True)
        if base is None or base.spans:
            _add_row(self._rows, "Right span", self._offsets)
            self._rows.addRow("", self._words)
        labels = sorted(name for name, _ in listing.labels.most_common(_MOST_OFFERED))
        self._label = open_chooser(zip(labels, labels, strict=True), base.label if base else "")
        _add_row(self._rows, "Right label", self._label)
        self._fields: dict[str, Chooser] = {}
        self._offer_fields()
        self._show_words()
        self._offsets.textChanged.connect(self._show_words)
        self._label.editTextChanged.connect(self._offer_fields)
        self.setFocusProxy(self._label)

    @property
    def row_count(self) -> int:
        return self._rows.rowCount()

    @property
    def is_changed(self) -> bool:
        base = self._original.base
        is_same = base and (self._label.currentText(), self._offsets.text()) == (base.label, self._first_offsets)
        return not is_same or bool(self._changed_fields())

    def take(self, selection: Span) -> None:
        if self._original.base is None or self._original.base.spans:
            self._offsets.setText(self._written([selection]))

    def correction(self) -> Correction | None:
        if not self.is_changed:
            return None
        spans = self._spans() if self._offsets.text() != self._first_offsets else None
        return Correction(self._label.currentText().strip() or None, spans, self._changed_fields())

    def _written(self, spans: Iterable[Span]) -> str:
        return format_spans(map(key_ruler(self._listing.run.key, self._text).to_written, spans))

    def _spans(self) -> tuple[Span, ...]:
        return with_main_spans(
            self._original.base, parse_spans(self._offsets.text(), self._listing.run.key, self._text)
        )

    def _show_words(self) -> None:
        try:
            self._words.setText(quoted(Annotation("", "", self._spans()), self._text))
        except OffkeyError:
            self._words.setText("")
        self.changed.emit()

    def _changed_fields(self) -> dict[str, Stored]:
        base = self._original.base
        changed: dict[str, Stored] = {}
        for name, box in self._fields.items():
            if box.isEditable():
                if (typed := box.currentText()) != ((base and base.get(name)) or ""):
                    changed[name] = typed.strip() or None
            elif box.value != _KEPT:
                changed[name] = box.value
        return changed

    def _offer_fields(self) -> None:
        """Those of both sides' annotations, and those that the key gives others with the label."""
        _, base, run = self._original
        alike = self._listing.shelves[self._listing.run.rules.label_noun].get(self._label.currentText(), ())[:_EXAMPLES]
        values: defaultdict[str, Counter[str]] = defaultdict(Counter)
        own = [each for each in (base, run) if each]
        for annotation in (*own, *(judgment.key[0] for judgment in alike if judgment.key)):
            for name, value in annotation.fields:
                if isinstance(value, str):
                    values[name][value] += 1 + (_EXAMPLES if annotation in own else 0)
                elif value and annotation in own:
                    values[name].update(())
        kept = self._changed_fields()
        for name in [name for name in self._fields if name not in values and name not in kept]:
            self._rows.removeRow(self._fields.pop(name))
        for name in [name for name in values if name not in self._fields]:
            self._fields[name] = self._field(name, [value for value, _ in values[name].most_common(_MOST_OFFERED)])
            self._fields[name].currentTextChanged.connect(self.changed)
            _add_row(self._rows, name, self._fields[name])
        self.changed.emit()

    def _field(self, name: str, offered: list[str]) -> Chooser:
        _, base, run = self._original
        ours, theirs = (each.values(name) if each else () for each in (base, run))
        if all(len(values) <= 1 and all(isinstance(each, str) for each in values) for values in (ours, theirs)):
            return open_chooser(zip(offered, offered, strict=True), "".join(map(str, ours)))

        def words(values: tuple[str | Annotation, ...]) -> str:
            scored = self._listing.run
            return plain(joined([each if isinstance(each, str) else mention(scored, each) for each in values]))

        choices: list[tuple[str, Stored]] = [(words(ours) or "(none)", _KEPT)]
        if theirs and run is not base:
            choices.append((f"As in the run: {words(theirs)}", AsInRun()))
        if ours:
            choices.append(("(none)", None))
        box = Chooser(name, lambda value: None, 6)
        box.offer(choices, _KEPT)
        return box
