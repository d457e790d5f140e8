"""The Patterns tab."""

from collections.abc import Sequence
from functools import partial

from offkey.analysis.patterns import Confusion, Grouping, Pattern, find_patterns, label_confusion
from offkey.model import Judgment, Progress, ScoredRun
from offkey.model.wording import counted
from offkey_gui.panes.patterns.matrix import ConfusionMatrix
from offkey_gui.widgets.basic import Chooser, ElidedLabel, boxed, button, column, splitter, tool_row
from offkey_gui.widgets.on_show import RefreshedWhenShown
from offkey_gui.widgets.tables import Column, ItemTable
from offkey_gui.window import Window

_GROUPINGS = (("By cause, label and wording", "wording"), ("By cause and label", "label"), ("By cause", "cause"))


class PatternsPane(RefreshedWhenShown):
    def __init__(self, window: Window) -> None:
        super().__init__(window.state)
        self._window = window
        self._shown: tuple[ScoredRun | None, Grouping] | None = None
        self._chosen: tuple[str, Sequence[Judgment]] = "", ()
        self._grouping = Chooser("How to group the differences", lambda by: self.invalidate(), 19)
        self._grouping.offer(_GROUPINGS, "wording")
        self._verdict = button("Give a Verdict…", self._ask_verdict, tip="One verdict for the whole group (G)")
        self._groups = ItemTable[Pattern]("Groups of differences", self._choose_group)
        self._groups.set_columns(
            [
                Column(
                    "F1 gain", lambda each: f"{each.gain:+.3f}", 6, True, lambda each: each.gain, tip=_gain_explained
                ),
                Column("Count", self._count, 6, True, lambda each: len(each.judgments), tip=self._count_explained),
                Column("Group", lambda each: each.title),
            ]
        )
        self._matrix = ConfusionMatrix(window.theme, self._choose_cell)
        caption = ElidedLabel("Key's labels down, run's across", faint=True)
        caption.setFixedHeight(self._grouping.sizeHint().height())
        self._widener = button("Widen", self._widen, "link", "Give the matrix the whole width, or share it again")
        halves = self._halves = splitter(
            boxed(column(tool_row(self._grouping, None, self._verdict), self._groups)),
            boxed(column(tool_row(caption, None, self._widener), self._matrix)),
        )
        halves.setSizes([600, 400])
        for table in (self._groups, self._matrix):
            table.activated.connect(lambda: window.tabs.show_nth(0))
        self.setLayout(column(halves))
        self.setFocusProxy(self._groups)
        self._state.judged.connect(self.invalidate)
        window.state.verdicts_changed.connect(self._groups.viewport().update)

    def forget(self) -> None:
        self._state.background.cancel("patterns")
        self._show(None, ([], Confusion((), {})))

    def refresh(self) -> None:
        run, by = wanted = self._state.run, self._grouping.value
        if wanted == self._shown:
            return
        # Judgments of another run must not be offered while the new ones are worked out.
        self.forget()
        if run:

            def work(progress: Progress) -> tuple[list[Pattern], Confusion]:
                return find_patterns(run, by, progress), label_confusion(run)

            self._state.background.submit("patterns", work, self.awaiting(partial(self._show, wanted)))

    def _show(self, shown: tuple[ScoredRun | None, Grouping] | None, found: tuple[list[Pattern], Confusion]) -> None:
        self._shown = shown
        self._groups.empty_text = "Key and run do not differ." if shown else ""
        self._groups.set_items(found[0])
        self._matrix.show_confusion(found[1])
        self._choose("", ())

    def _widen(self) -> None:
        groups = self._halves.widget(0)
        if groups:
            self._widener.setText("Narrow" if groups.isVisible() else "Widen")
            groups.setVisible(not groups.isVisible())

    def _decided(self, pattern: Pattern) -> int:
        return sum(map(bool, map(self._window.state.verdict_of, pattern.judgments)))

    def _count(self, pattern: Pattern) -> str:
        """Ticked once every difference in it has a verdict."""
        return (
            "✓ " if all(map(self._window.state.verdict_of, pattern.judgments)) else ""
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
        self._chosen = title, [judgment for judgment in judgments if judgment.differs]
        self._verdict.setEnabled(bool(self._chosen[1]))
        if judgments:
            self._state.show_only(title, judgments)

    def _ask_verdict(self) -> None:
        self._window.verdict_asked.emit(*self._chosen)


def _gain_explained(pattern: Pattern) -> str:
    linked = f", and so on {len(pattern.followers):,} more that link to them" if pattern.followers else ""
    return f"What F1 would gain if the run agreed with the key on these{linked}."
