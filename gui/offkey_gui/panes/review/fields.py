"""A form's fields that complete what is typed: for values, and for the annotation that a link leads to."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from offkey.model import Annotation, OffkeyError
from offkey.model.statement import Speaker
from offkey.model.vocabulary import FieldRule
from offkey.review.decision import AsInRun, Pointer, Stored
from offkey.review.pointing import Targets
from offkey_gui.widgets.basic import Chooser

KEPT = "kept"
_MOST_LISTED = 300


def open_chooser(offered: Iterable[tuple[str, str]], current: str) -> Chooser:
    """A list to choose from that also takes whatever is typed."""
    box = Chooser("", lambda value: None, 6)
    box.offer(offered, None)
    _let_type(box, current)
    return box


def _let_type(box: Chooser, current: str) -> None:
    box.setEditable(True)
    box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    box.setCurrentIndex(box.findText(current))
    box.setEditText(current)
    # Completing in place would turn a new value into a longer one that exists.
    if completer := box.completer():
        completer.setCompletionMode(completer.CompletionMode.PopupCompletion)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    if field := box.lineEdit():
        field.setCursorPosition(0)


class LinkField(Chooser):
    """It lists the nearest annotations that will do, and takes any other by a click or by its offsets."""

    def __init__(
        self,
        name: str,
        rule: FieldRule,
        targets: Targets,
        speaker: Speaker,
        ours: Sequence[str | Annotation],
        theirs: Sequence[str | Annotation],
        candidates: Sequence[Annotation],
        near: int,
    ) -> None:
        super().__init__(name, lambda value: None, 6)
        self._rule, self._targets, self._speaker = rule, targets, speaker
        self._candidates = [each for each in candidates if each.anchors]
        self.spans = sorted({each.anchors[0] for each in self._candidates})
        nearest = sorted(candidates, key=lambda each: abs(each.anchors[0].start - near) if each.anchors else 0)
        self._meanings: dict[str, Annotation | AsInRun] = {}
        self._first = ", ".join(self._title(each) for each in ours)
        titles = [self._first] if self._first else []
        if len(theirs) > 1 or any(isinstance(each, str) for each in theirs):
            titles.append(f"As in the run: {', '.join(map(self._title, theirs))}")
            self._meanings[titles[-1]] = AsInRun()
        titles += map(
            self._title, [*(each for each in theirs if isinstance(each, Annotation)), *nearest[:_MOST_LISTED]]
        )
        self.offer([(title, title) for title in dict.fromkeys(titles)], None)
        _let_type(self, self._first)
        if field := self.lineEdit():
            field.setPlaceholderText("Click it, or type")

    @property
    def is_edited(self) -> bool:
        return self.currentText() != self._first

    @property
    def leads_to(self) -> Annotation | None:
        meaning = self._meanings.get(self.currentText())
        return meaning if isinstance(meaning, Annotation) else None

    def lead_to(self, target: Annotation | None) -> None:
        self.setEditText(self._title(target) if target else "")
        if field := self.lineEdit():
            field.setCursorPosition(0)

    def point_at(self, offset: int) -> bool:
        """The narrowest first. Pointing at the same place again goes on to the next that is there."""
        there = [each for each in self._candidates if any(span.start <= offset < span.end for span in each.anchors)]
        there.sort(key=lambda each: each.anchors[0].end - each.anchors[0].start)
        if there:
            now = self.leads_to
            self.lead_to(there[(there.index(now) + 1) % len(there) if now in there and now else 0])
        return bool(there)

    def stored(self) -> Stored:
        typed = self.currentText().strip()
        meaning = self._meanings.get(self.currentText())
        if meaning is None and typed:
            alike = [each for title, each in self._meanings.items() if typed.casefold() in title.casefold()]
            try:
                meaning = self._targets.named(self.accessibleName(), typed, self._rule)
            except OffkeyError:
                if len(alike) != 1 and self._rule.takes_text:
                    return typed
                if len(alike) != 1:
                    raise
                meaning = alike[0]
        return Pointer((meaning.fingerprint,)) if isinstance(meaning, Annotation) else meaning

    def _title(self, value: str | Annotation) -> str:
        if isinstance(value, str):
            return value
        title = " ".join(filter(None, [self._speaker.words(value), value.label, value.offsets or value.id]))
        known = self._meanings.setdefault(title, value)
        if isinstance(known, Annotation) and known.anchors != value.anchors:
            title = f"{title} {value.id}"
            self._meanings[title] = value
        return title
