"""The controls above the table."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from offkey.model import Outcome
from offkey.model.judgment import DIFFERENCES
from offkey.model.wording import counted, plural
from offkey_gui.state.filtering import EVERYTHING, FALSE_ALARMS, HITS, MISSES
from offkey_gui.widgets.basic import Chooser, ElidedLabel, button, column, row
from offkey_gui.window import Window

_OUTCOMES = {
    "Differences": DIFFERENCES,
    "All outcomes": EVERYTHING,
    "✓ Correct (TP)": HITS,
    "+ Wrong (FP)": FALSE_ALARMS,
    "− Missed (FN)": MISSES,
    "Near misses": frozenset({Outcome.NEAR_MISS}),
    "○ True negatives": frozenset({Outcome.TN}),
    "· Not scored": frozenset({Outcome.IGNORED}),
}
_MOST_OFFERED = 500


class FilterBar(QWidget):
    def __init__(self, window: Window, steppers: Sequence[QWidget], table: QWidget) -> None:
        super().__init__()
        self._state = state = window.state
        self._table = table
        self._scope = Chooser("Which documents (W)", lambda whole: state.set_filter(whole_corpus=whole), 10)
        self._outcome = Chooser("Outcome", lambda outcomes: state.set_filter(outcomes=outcomes), 9)
        self._label = Chooser("Label", lambda label: state.set_filter(label=label), 8)
        self._cause = Chooser("Cause", lambda chosen: state.set_filter(cause=chosen[0], field=chosen[1]), 8)
        self._search = QLineEdit()
        self._search.setAccessibleName("Search judgments")
        self._search.setPlaceholderText("Search (/)")
        self._search.setToolTip("Search the words, labels, values and documents of the judgments")
        self._search.setClearButtonEnabled(True)
        self._search.setMinimumWidth(80)
        self._typing = QTimer(self, singleShot=True, interval=120)
        self._typing.timeout.connect(self._apply_search)
        self._search.textChanged.connect(lambda: self._typing.start())
        self.summary = ElidedLabel()
        self._clear = button("Clear filters", self.clear, "link")
        choosers = (self._scope, self._outcome, self._label, self._cause)
        controls = row(*choosers, self._search, spacing=4)
        status = row(*steppers, self.summary, self._clear, None, window.filter_extras, spacing=2)
        self.setLayout(column(controls, status, margins=(6, 3), spacing=1))
        state.filtered.connect(self._show_filter)
        state.moved.connect(self._show_summary)

    def start_search(self) -> None:
        self._search.setFocus()
        self._search.selectAll()

    def switch_scope(self) -> None:
        self._state.set_filter(whole_corpus=not self._state.filter.whole_corpus)

    def switch_outcomes(self) -> None:
        self._state.set_filter(outcomes=EVERYTHING if self._state.filter.outcomes == DIFFERENCES else DIFFERENCES)

    def clear(self) -> None:
        evaluation = self._state.evaluation
        outcomes = DIFFERENCES if evaluation and evaluation.key else EVERYTHING
        self._search.clear()
        self._state.set_filter(**self._state.filter.cleared(outcomes=outcomes)._asdict())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._search.clear()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()
            return
        self._apply_search()
        self._table.setFocus()

    def _apply_search(self) -> None:
        self._typing.stop()
        if self._search.text() != self._state.filter.search:
            self._state.set_filter(search=self._search.text())

    def _show_filter(self) -> None:
        listing, chosen = self._state.listing, self._state.filter
        if listing is None:
            return
        self._scope.offer([(f"This {chosen.browse_by}", False), ("Whole corpus", True)], chosen.whole_corpus)
        offered = [
            (title, outcomes)
            for title, outcomes in _OUTCOMES.items()
            if outcomes == chosen.outcomes or any(listing.outcomes[each] for each in outcomes)
        ]
        self._outcome.offer(offered, chosen.outcomes)
        any_label = f"All {plural(listing.run.rules.label_noun)}"
        self._label.offer([(any_label, None), *_choices(listing.labels, chosen.label)], chosen.label)
        self._label.setMinimumContentsLength(min(max(len(chosen.label or ""), 8), 24))
        causes = [(title, (cause, None)) for title, cause in _choices(listing.causes, chosen.cause)]
        fields = [(f"{title} differs", (None, name)) for title, name in _choices(listing.properties, chosen.field)]
        self._cause.offer([("All causes", (None, None)), *causes, *fields], (chosen.cause, chosen.field))
        if not self._search.hasFocus():
            self._search.setText(chosen.search)
        self._clear.setVisible(chosen.narrows)

    def _show_summary(self) -> None:
        state, chosen = self._state, self._state.filter
        noun = "difference" if chosen.outcomes == DIFFERENCES else "judgment"
        noun = "request" if state.evaluation and state.run is state.evaluation.hearing else noun
        position = state.position(state.place.judgment)
        overall = counted(len(state.passing), noun)
        if position is not None:
            overall = f"{position + 1:,} of {overall}"
        if not chosen.whole_corpus:
            overall += f" · {len(state.rows):,} in {state.place.shelf}"
        self.summary.setText(f"{chosen.shortlist.title} · {overall}" if chosen.shortlist else overall)


def _choices(counts: Counter[str], current: str | None) -> list[tuple[str, str]]:
    names = {name for name, _ in counts.most_common(_MOST_OFFERED)} | {current or ""}
    return [(str(name), name) for name in sorted(names - {""})]
