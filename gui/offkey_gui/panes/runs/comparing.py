"""The comparison that the pages show: the open runs under the measure on screen, and the user's ensembles."""

from collections.abc import Callable, Sequence
from copy import copy
from pathlib import Path
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from offkey.analysis.runs.comparison import Comparison
from offkey.analysis.runs.ensembles import ensemble, ensemble_name
from offkey.analysis.runs.ranking import Test, statistics_of
from offkey.model import Progress, ScoredRun
from offkey.model.wording import listed
from offkey_gui.widgets.on_show import RefreshedWhenShown
from offkey_gui.window import Window

Result = TypeVar("Result")


class Recipe(NamedTuple):
    """An ensemble, by the names of its runs, so that it outlives a reload."""

    members: tuple[str, ...]
    votes: int

    def name(self, runs: int) -> str:
        name = ensemble_name(self.votes, len(self.members))
        return name if len(self.members) == runs else f"{name}: {listed(self.members, runs)}"


class Comparing(QObject):
    changed = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.window = window
        self.runs: Sequence[ScoredRun] = ()
        self.recipes: Sequence[Recipe] = ()
        self.statistic: str | None = None
        self._basis: object = None
        self._shown: Recipe | None = None
        self._comparison: Comparison | None = None
        self._ensembles: dict[Recipe, ScoredRun] = {}
        window.state.judged.connect(self._follow_state)
        self._follow_state()

    def set_recipes(self, recipes: Sequence[Recipe]) -> None:
        self.recipes = list(dict.fromkeys(recipes))
        self._change()

    def set_statistic(self, statistic: str) -> None:
        self.statistic = statistic
        self._change()

    def ask(self, work: Callable[[Comparison], Result], done: Callable[[Result], object], topic: str | Path) -> None:
        """Work something out in the background, or write a file. What the comparison learns is kept for other pages."""
        known, runs, recipes, ensembles = self._comparison, self.runs, self.recipes, self._ensembles
        statistic = self.statistic

        def compare(progress: Progress) -> tuple[Comparison, Result]:
            for recipe in recipes:
                if recipe not in ensembles:
                    members = [run for run in runs if run.name in recipe.members]
                    ensembles[recipe] = ensemble(members, recipe.votes, progress, recipe.name(len(runs)))
            test = Test(statistic if statistic in statistics_of(runs[0]) else None)
            # A copy, since another page may be working on the same one, and be cancelled.
            comparison = copy(known) or Comparison(runs, [ensembles[recipe] for recipe in recipes], test)
            comparison.progress = progress
            return comparison, work(comparison)

        def deliver(result: tuple[Comparison, Result]) -> None:
            if (runs, recipes, statistic) == (self.runs, self.recipes, self.statistic):
                self._comparison = result[0]
                done(result[1])

        if runs and isinstance(topic, Path):
            self.window.state.background.write(topic, compare, lambda result: done(result[1]))
        elif runs:
            self.window.state.background.submit(f"runs: {topic}", compare, deliver)

    def _follow_state(self) -> None:
        evaluation, shown = self.window.state.evaluation, self.window.state.run
        if evaluation and shown is evaluation.hearing:
            shown = evaluation.runs[0]
        basis = evaluation, shown and shown.measure.name
        if basis == self._basis:
            self._shown = next((recipe for recipe, run in self._ensembles.items() if run is shown), None)
            return
        self._basis, self.runs, self._ensembles = basis, (), {}
        if evaluation and evaluation.key and shown:
            measure = shown.measure.name
            self.runs = [run if run.measure.name == measure else run.but(measure=measure) for run in evaluation.runs]
        names = {run.name for run in self.runs}
        self.set_recipes([recipe for recipe in self.recipes if names.issuperset(recipe.members)])
        if self._shown in self.recipes:
            # The ensemble on screen is made afresh for other files or another measure.
            index = len(self.runs) + self.recipes.index(self._shown)
            self.ask(lambda comparison: comparison.runs[index], self.window.state.show_run, "ensemble")

    def _change(self) -> None:
        self._comparison = None
        self.changed.emit()


class Page(RefreshedWhenShown):
    """A page of the Runs pane."""

    def __init__(self, comparing: Comparing) -> None:
        super().__init__(comparing.window.state)
        self._comparing = comparing
        comparing.changed.connect(self.invalidate)

    def ask(self, work: Callable[[Comparison], Result], done: Callable[[Result], object]) -> None:
        self._comparing.ask(work, self.awaiting(done), type(self).__name__)
