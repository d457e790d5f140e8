"""The bar along the top: which run and measure are shown, and their score."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QPushButton

from offkey.model import Outcome, ScoredRun
from offkey.model.judgment import DIFFERENCES
from offkey.model.measure import score_text, score_title
from offkey.model.wording import amount, counted
from offkey_gui.panes.header.accounts import Accounts
from offkey_gui.theme import GLYPHS, MEANINGS
from offkey_gui.widgets.basic import Chooser, ElidedLabel, boxed, button, label, row, tooltip
from offkey_gui.widgets.figures import outcomes_behind, standing_of
from offkey_gui.window import Window

_CHIPS = (Outcome.TP, Outcome.FP, Outcome.FN, Outcome.TN)


class Header(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._state = state = window.state
        self._runs = Chooser("Run", self._choose_run, 9)
        self._measures = Chooser("Measure", self._choose_measure, 18)
        self._standing = ElidedLabel(faint=True)
        self._scores = {name: self._score_button(name) for name in ("precision", "recall", "lead")}
        self._chips = {outcome: self._chip(outcome) for outcome in _CHIPS}
        self._figures = boxed(row(*self._scores.values(), self._standing, window.beside_score, spacing=4))
        self._outcomes = boxed(row(*self._chips.values()))

        add, tool = window.menus.add, window.menus.tool_button
        back = add(
            "Go", "Back", partial(state.retrace, True), "Alt+Left", section=30, enabled=lambda: state.history.behind
        )
        forward = add(
            "Go", "Forward", partial(state.retrace, False), "Alt+Right", section=30, enabled=lambda: state.history.ahead
        )
        start = add("File", "Open…", window.show_start_page, "Ctrl+O", section=5, on_start_page=True)
        add("View", "Next Layer", self._next_layer, "Y", section=10, enabled=lambda: state.is_scored)
        self._say = window.say
        tools = row(tool(start, "open"), tool(back, "back"), tool(forward, "forward"), spacing=0)
        choosers = (label("Run", faint=True), self._runs, label("Measure", faint=True), self._measures)
        window.header.addLayout(row(tools, *choosers, self._figures, None, self._outcomes))
        state.judged.connect(self._show_score)
        state.drafted.connect(self._show_score)
        state.filtered.connect(self._show_filter)

    def _score_button(self, name: str) -> QPushButton:
        score = button("", lambda: self._list(outcomes_behind(score_title(name))), "score")
        score.setCursor(Qt.CursorShape.PointingHandCursor)
        if name == "lead":
            font = score.font()
            font.setBold(True)
            font.setPointSizeF(font.pointSizeF() * 1.45)
            score.setFont(font)
        return score

    def _chip(self, outcome: Outcome) -> QPushButton:
        outcomes = outcomes_behind(outcome)
        chip = button("", lambda: self._list(outcomes if chip.isChecked() else DIFFERENCES), tip="List them all")
        chip.setProperty("chip", "neutral" if outcome is Outcome.TN else outcome.lower())
        chip.setCheckable(True)
        chip.setCursor(Qt.CursorShape.PointingHandCursor)
        return chip

    def _list(self, outcomes: frozenset[Outcome]) -> None:
        if run := self._state.wanted_run:
            self._state.show_run(run, self._state.filter.cleared(outcomes=outcomes, whole_corpus=True))

    def _choose_run(self, run: ScoredRun) -> None:
        if current := self._state.wanted_run:
            is_alike = run.measure.name == current.measure.name or run.rules is not current.rules
            self._state.show_run(run if is_alike else run.but(measure=current.measure.name))

    def _choose_measure(self, name: str) -> None:
        run, evaluation = self._state.wanted_run, self._state.evaluation
        if run and evaluation:
            given = (each for each in evaluation.runs if each.side is run.side and each.key is run.key)
            self._state.show_run(next((each for each in given if each.measure.name == name), run.but(measure=name)))

    def _next_layer(self) -> None:
        if run := self._state.wanted_run:
            if measure := run.measure_of_next_layer():
                self._choose_measure(measure.name)
            self._say(f"Showing {measure.title}." if measure else "Key and run have only this layer in common.")

    def _show_score(self) -> None:
        evaluation, listing = self._state.evaluation, self._state.listing
        if not (evaluation and listing):
            self._runs.offer((), None)
            return
        run, measure = listing.run, listing.run.measure
        own = next((each for each in evaluation.runs if each.side is run.side), run)
        offered = dict.fromkeys(filter(None, [evaluation.hearing, *evaluation.runs, own]))
        self._runs.offer([(each.name, each) for each in offered], own)
        self._runs.setMinimumContentsLength(min(max(len(own.name), 9), 20))
        titles = {each.name: each.title for each in [*run.rules.measures, measure]}
        self._measures.offer([(title, name) for name, title in titles.items()], measure.name)
        self._measures.setEnabled(self._state.is_scored)
        self._figures.setVisible(self._state.is_scored)
        self._outcomes.setVisible(self._state.is_scored)
        # A score against an amended key stands beside the official one, never in its place.
        draft = self._state.draft if self._state.draft and self._state.draft.key is run.key else None
        headline = draft.headline if draft else listing.headline
        for name, score in self._scores.items():
            shown = measure.lead if name == "lead" else name
            figure = score_text(shown, headline.scores[shown], listing.run.measure.places)
            score.setText(f"{score_title(shown)} {figure}")
            score.setToolTip(tooltip(f"{shown}: {headline.scores[shown]:.6f}\n{evaluation.signature}"))
        self._standing.setText(standing_of(draft or run, evaluation))
        counts = headline.counts
        drafted = dict(zip(_CHIPS, (counts.tp, counts.fp, counts.fn, counts.extra.get("TN", 0)), strict=True))
        for outcome, chip in self._chips.items():
            count = amount(drafted[outcome])
            chip.setText(f"{GLYPHS[outcome]} {count} {outcome}")
            chip.setAccessibleName(f"{count} {MEANINGS[outcome]}")
            # A judgment may be worth more or less than one, as a template with its fills is.
            rows = sum(listing.outcomes[each] for each in outcomes_behind(outcome))
            behind = "them" if draft or amount(rows) == count else f"the {counted(rows, 'judgment')} behind them"
            chip.setToolTip(f"{chip.accessibleName()}, as the score counts. Click to list {behind}.")
        for name in ("precision", "recall"):
            self._scores[name].setVisible(headline.has_hits)
        for outcome in _CHIPS[:3]:
            self._chips[outcome].setVisible(headline.has_hits)
        self._chips[Outcome.TN].setVisible("TN" in listing.headline.counts.extra)

    def _show_filter(self) -> None:
        self._show_score()
        for outcome, chip in self._chips.items():
            chip.setChecked(self._state.filter.outcomes == outcomes_behind(outcome))


def install(window: Window) -> None:
    Header(window)
    Accounts(window)
