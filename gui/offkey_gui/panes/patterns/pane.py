"""The Patterns tab."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Final, Literal

from PySide6.QtWidgets import QStackedWidget

from offkey.analysis.confusion import Confusion, label_confusion
from offkey.analysis.patterns import Grouping, Pattern, find_patterns
from offkey.model import Judgment, Progress, ScoredRun
from offkey.model.rows import Rows, unit_number
from offkey.model.wording import counted
from offkey.report.figures.matrix import MOST_LABELS, confusion_figure
from offkey.report.figures.paper import Drawing
from offkey.report.figures.parts import patterns_figure
from offkey_gui.panes.patterns.matrix import ConfusionMatrix
from offkey_gui.widgets.basic import Chooser, ElidedLabel, button, column, tool_row
from offkey_gui.widgets.exportable import export_button
from offkey_gui.widgets.on_show import RefreshedWhenShown
from offkey_gui.widgets.saving import figure_button
from offkey_gui.widgets.tables import Column, ItemTable
from offkey_gui.window import Window

_GROUPINGS = (
    ("By wording", "wording"),
    ("By kind of fault", "kind"),
    ("By cause and label", "label"),
    ("By cause", "cause"),
)
_MATRIX: Final = "Confusion matrix"


class PatternsPane(RefreshedWhenShown):
    def __init__(self, window: Window) -> None:
        super().__init__(window.state)
        self._window = window
        self._shown: tuple[ScoredRun | None, Grouping] | None = None
        self._chosen: tuple[str, Sequence[Judgment]] = "", ()
        self._by: Grouping = "wording"
        self._grouping = Chooser("How to group the differences", self._choose_view, 14)
        self._grouping.offer([*_GROUPINGS, (_MATRIX, _MATRIX)], self._by)
        self._verdict = button("Give a Verdict…", self._ask_verdict, tip="One verdict for the whole group (G)")
        self._groups = ItemTable[Pattern]("Groups of differences", self._choose_group)
        self._groups.set_columns(
            [
                Column(
                    "F1 gain", lambda each: f"{each.gain:+.3f}", 6, True, lambda each: each.gain, tip=_gain_explained
                ),
                Column(
                    "Count",
                    self._count,
                    6,
                    True,
                    lambda each: len(each.judgments),
                    tip=self._count_explained,
                    exported=lambda each: f"{len(each.judgments):,}",
                ),
                Column("Group", lambda each: each.title),
            ]
        )
        self._matrix = ConfusionMatrix(window.theme, self._choose_cell)
        self._caption = ElidedLabel(faint=True)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._groups)
        self._pages.addWidget(self._matrix)
        export = export_button(lambda: self._matrix if self._pages.currentIndex() else self._groups)
        bar = tool_row(
            self._grouping, self._verdict, self._caption, export, figure_button(window, "errors", self._figure)
        )
        bar.setStretch(2, 1)
        for table in (self._groups, self._matrix):
            table.activated.connect(lambda: window.tabs.show_nth(0))
        self.setLayout(column(bar, self._pages))
        self.setFocusProxy(self._groups)
        self._state.judged.connect(self.invalidate)
        window.state.verdicts_changed.connect(self._groups.viewport().update)

    def forget(self) -> None:
        self._state.background.cancel("patterns")
        self._show(None, ([], Confusion((), {})))

    def refresh(self) -> None:
        run, by = wanted = self._state.run, self._by
        if wanted == self._shown:
            return
        # Judgments of another run must not be offered while the new ones are worked out.
        self.forget()
        if run:

            def work(progress: Progress) -> tuple[list[Pattern], Confusion]:
                return find_patterns(run, by, progress), label_confusion(run, progress)

            self._state.background.submit("patterns", work, self.awaiting(partial(self._show, wanted)))

    def _show(self, shown: tuple[ScoredRun | None, Grouping] | None, found: tuple[list[Pattern], Confusion]) -> None:
        self._shown = shown
        self._groups.empty_text = "Key and run do not differ." if shown else ""
        self._groups.set_items(found[0])
        self._matrix.show_confusion(found[1])
        self._choose("", ())

    def _choose_view(self, view: Grouping | Literal["Confusion matrix"]) -> None:
        self._pages.setCurrentIndex(view == _MATRIX)
        self._caption.setText("Key down, run across" if view == _MATRIX else "")
        self.setFocusProxy(self._matrix if view == _MATRIX else self._groups)
        if view != _MATRIX:
            self._by = view
        self.invalidate()

    def _figure(self) -> Callable[[], Drawing] | None:
        run, confusion = self._state.run, self._matrix.confusion
        if not (run and self._shown):
            return None
        if self._pages.currentIndex():
            return partial(confusion_figure, confusion, run.rules.label_noun, MOST_LABELS)
        return partial(patterns_figure, sorted(self._groups.items, key=lambda pattern: -round(pattern.gain, 12)))

    def _decided(self, pattern: Pattern) -> int:
        adjudication, run = self._state.adjudication, self._state.run
        if not (adjudication and run):
            return 0
        has_verdicts = (
            each
            for each in Rows.of(run, pattern.judgments).addresses
            if adjudication.decisions.get(run.units[unit_number(each)])
        )
        return sum(bool(self._state.verdict_of(run.at(each))) for each in has_verdicts)

    def _count(self, pattern: Pattern) -> str:
        """Ticked once every difference in it has a verdict."""
        return (
            "✓ " if self._state.adjudication and all(map(self._state.verdict_of, pattern.judgments)) else ""
        ) + f"{len(pattern.judgments):,}"

    def _count_explained(self, pattern: Pattern) -> str:
        return f"{counted(len(pattern.judgments), 'difference')}, {self._decided(pattern):,} with a verdict"

    def _choose_group(self, pattern: Pattern) -> None:
        self._matrix.clearSelection()
        self._choose(pattern.title, pattern.judgments)

    def _choose_cell(self, title: str, judgments: Sequence[Judgment]) -> None:
        self._groups.set_current(None)
        self._choose(title, judgments)

    def _choose(self, title: str, judgments: Sequence[Judgment]) -> None:
        listing = self._state.listing
        self._chosen = title, judgments
        self._verdict.setEnabled(bool(listing and listing.differences_among(Rows.of(listing.run, judgments))))
        if judgments:
            self._state.show_only(title, judgments)

    def _ask_verdict(self) -> None:
        self._window.verdict_asked.emit(*self._chosen)


def _gain_explained(pattern: Pattern) -> str:
    linked = f", and so on {len(pattern.followers):,} more that link to them" if pattern.followers else ""
    return f"What F1 would gain if the run agreed with the key on these{linked}."
