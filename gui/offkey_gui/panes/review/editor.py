"""The rows of a form in which an annotation's span, label, fields and links are put right."""

from collections.abc import Iterable, Sequence
from types import MappingProxyType
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from offkey.model import Annotation, OffkeyError, Span
from offkey.model.annotation import format_spans, main_spans
from offkey.model.vocabulary import FieldRule, LabelRule
from offkey.offsets.snippets import quoted
from offkey.review.adjudication import Adjudication
from offkey.review.corrections import key_ruler, parse_spans, with_main_spans
from offkey.review.decision import AsInRun, Correction, Stored
from offkey.review.pointing import Targets, link_rule
from offkey_gui.panes.review.fields import KEPT, LinkField, open_chooser
from offkey_gui.state import Listing
from offkey_gui.widgets.basic import Chooser, ElidedLabel, button, form

_MOST_OFFERED = 500


class Original(NamedTuple):
    """What is to be corrected. With no `base`, it is something that both sides missed."""

    unit: str
    document: str
    base: Annotation | None = None
    run: Annotation | None = None
    is_link: bool = False
    """Whether a link is what is to be added or changed."""

    @property
    def is_in_key(self) -> bool:
        return self.base is not None and self.base is not self.run


class Editor(QWidget):
    changed = Signal()
    pointable_changed = Signal()

    def __init__(self, listing: Listing, adjudication: Adjudication, original: Original) -> None:
        super().__init__()
        self._listing = listing
        self._original = original
        self._vocabulary = adjudication.vocabulary
        self._targets = Targets(adjudication.unit(original.unit), listing.run, original.document)
        self._text = listing.run.quick_text(original.document)
        self._rows = form()
        self._rows.setSpacing(4)
        self.setLayout(self._rows)
        base = original.base
        self._first_offsets = self._written(main_spans(base.spans)) if base else ""
        self._offsets = QLineEdit(self._first_offsets)
        self._offsets.setPlaceholderText("Select it in the text")
        self._offsets.setToolTip("Select the right words in the text, or type their offsets as the key counts them")
        self._words = ElidedLabel(faint=True)
        self._add_row("Right span", self._offsets)
        self._rows.addRow("", self._words)
        labels = sorted(
            name
            for name, rule in list(self._vocabulary.labels.items())[:_MOST_OFFERED]
            if base or bool(rule.relation) == original.is_link
        )
        first = base.label if base else labels[0] if len(labels) == 1 else ""
        self._label = open_chooser(zip(labels, labels, strict=True), first)
        self._add_row("Right label", self._label)
        self._reverse = button("⇄ Reverse", self.reverse, "link", "The two ends change places (Alt+R)")
        self._reverse.setShortcut("Alt+R")
        self._reverse.setAccessibleName("Reverse")
        self._rows.addRow("", self._reverse)
        self._fields: dict[str, Chooser] = {}
        self._armed: LinkField | None = None
        self._offer_fields()
        self._show_words()
        self._offsets.textChanged.connect(self._show_words)
        self._label.editTextChanged.connect(self._offer_fields)
        relation = self._rule.relation
        first_field = (relation and base and self._fields.get(relation.kind)) or self._armed or self._label
        self.setFocusProxy(first_field)
        if typed := first_field.lineEdit():
            typed.selectAll()

    @property
    def row_count(self) -> int:
        return sum(map(self._rows.isRowVisible, range(self._rows.rowCount())))

    @property
    def is_changed(self) -> bool:
        base = self._original.base
        is_same = base and (self._label.currentText(), self._offsets.text()) == (base.label, self._first_offsets)
        return not is_same or any(_is_edited(box, self._first_text(name)) for name, box in self._fields.items())

    @property
    def pointable(self) -> Sequence[Span]:
        """What a click in the text may point the armed link at."""
        return self._armed.spans if self._armed else ()

    @property
    def hint(self) -> str:
        return f"Click in the text to set {self._armed.accessibleName()}." if self._armed and self._text else ""

    def take(self, selection: Span) -> None:
        if self._armed:
            self.point_at(selection.start)
        elif self._has_span:
            self._offsets.setText(self._written([selection]))

    def point_at(self, offset: int) -> None:
        if self._armed and self._armed.point_at(offset) and self._original.base is None:
            empty = (box for box in self._links if not box.currentText())
            self._arm(next(empty, self._armed))

    def reverse(self) -> None:
        if relation := self._rule.relation:
            source, target = self._fields[relation.source], self._fields[relation.target]
            if isinstance(source, LinkField) and isinstance(target, LinkField):
                ends = source.leads_to, target.leads_to
                source.lead_to(ends[1])
                target.lead_to(ends[0])

    def correction(self) -> Correction | None:
        if not self.is_changed:
            return None
        spans = self._spans() if self._has_span and self._offsets.text() != self._first_offsets else None
        return Correction(self._label.currentText().strip() or None, spans, self._changed_fields())

    @property
    def _rule(self) -> LabelRule:
        return self._vocabulary.rule(self._label.currentText().strip(), self._original.base) or LabelRule(
            MappingProxyType({})
        )

    @property
    def _has_span(self) -> bool:
        base = self._original.base
        return not (self._rule.relation or (self._original.is_link and not base)) and (base is None or bool(base.spans))

    @property
    def _links(self) -> list[LinkField]:
        return [box for box in self._fields.values() if isinstance(box, LinkField)]

    def _add_row(self, title: str, field: QWidget) -> None:
        name = ElidedLabel(title)
        name.setFixedWidth(name.fontMetrics().horizontalAdvance("0") * 11)
        field.setAccessibleName(title)
        self._rows.addRow(name, field)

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

    def _first_text(self, name: str) -> str:
        value = self._original.base and self._original.base.get(name)
        return value if isinstance(value, str) else ""

    def _changed_fields(self) -> dict[str, Stored]:
        edited = {name: box for name, box in self._fields.items() if _is_edited(box, self._first_text(name))}
        return {name: _stored(box) for name, box in edited.items()}

    def _offer_fields(self) -> None:
        """Those of both sides' annotations, and those that the schema or the key gives the label."""
        _, _, base, run, is_link = self._original
        own = [name for each in (base, run) if each for name, value in each.fields if value is not None]
        relation = self._rule.relation
        names = dict.fromkeys([*filter(None, relation or ()), *own, *self._rule.fields])
        for name, box in list(self._fields.items()):
            if name not in names and not _is_edited(box, self._first_text(name)):
                self._armed = None if box is self._armed else self._armed
                self._rows.removeRow(self._fields.pop(name))
        for name in [name for name in names if name not in self._fields]:
            self._fields[name] = self._field(name)
            self._fields[name].currentTextChanged.connect(self.changed)
            self._add_row(name, self._fields[name])
        for widget in (self._offsets, self._words):
            self._rows.setRowVisible(widget, self._has_span)
        self._rows.setRowVisible(self._reverse, bool(relation))
        if self._links and not self._armed and (is_link or relation):
            self._arm(self._links[-1] if base and relation else self._links[0])
        self.changed.emit()

    def _arm(self, box: LinkField | None) -> None:
        self._armed = box
        self.pointable_changed.emit()
        self.changed.emit()

    def arm_by_focus(self, focused: QWidget | None) -> None:
        """A click in the text is for the span or the link that last had the focus."""
        if isinstance(focused, LinkField) and focused in self._links:
            self._arm(focused)
        elif focused is self._offsets:
            self._arm(None)

    def _field(self, name: str) -> Chooser:
        _, document, base, run, _ = self._original
        label = self._label.currentText().strip()
        ours, theirs = (each.values(name) if each else () for each in (base, run))
        linking = Annotation(document, label, fields=tuple((name, value) for value in (*ours, *theirs)))
        if rule := link_rule(self._vocabulary, linking, name):
            near = base.anchors[0].start if base and base.anchors else 0
            candidates = [each for each in self._targets.offered(rule) if each is not base]
            speaker = self._listing.speaker
            return LinkField(
                name, rule, self._targets, speaker, ours, theirs if run is not base else (), candidates, near
            )
        if len(ours) <= 1 and len(theirs) <= 1:
            usual = (self._rule.fields.get(name) or FieldRule()).values
            offered = list(dict.fromkeys([*map(str, (*ours, *theirs)), *usual]))
            return open_chooser(zip(offered, offered, strict=True), "".join(map(str, ours)))
        choices: dict[str, Stored] = {", ".join(map(str, ours)) or "(none)": KEPT}
        if theirs and run is not base:
            choices[f"As in the run: {', '.join(map(str, theirs))}"] = AsInRun()
        choices.setdefault("(none)", None)
        box = Chooser(name, lambda value: None, 6)
        box.offer(choices.items(), KEPT)
        return box


def _is_edited(box: Chooser, first_text: str) -> bool:
    if isinstance(box, LinkField):
        return box.is_edited
    return box.currentText() != first_text if box.isEditable() else bool(box.value != KEPT)


def _stored(box: Chooser) -> Stored:
    if isinstance(box, LinkField):
        return box.stored()
    value: Stored = (box.currentText().strip() or None) if box.isEditable() else box.value
    return value
