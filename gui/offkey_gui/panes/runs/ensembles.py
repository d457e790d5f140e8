"""Choosing runs for an ensemble."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QWidgetAction

from offkey.analysis.runs.ensembles import ensemble_name
from offkey_gui.panes.runs.comparing import Comparing, Recipe
from offkey_gui.widgets.basic import without_mnemonics


class EnsembleButton(QPushButton):
    """Its menu has a box to tick for each run, and an entry for each number of votes among those ticked."""

    def __init__(self, comparing: Comparing) -> None:
        super().__init__("Ensembles")
        self._comparing = comparing
        self._left_out: set[str] = set()
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill)
        self._votes = QMenu("Add an Ensemble of the Ticked Runs", self)
        self._votes.aboutToShow.connect(self._offer_votes)
        self.setMenu(self._menu)
        self.setToolTip("Rank what all, any or at least some number of the runs say")

    def _fill(self) -> None:
        comparing, menu = self._comparing, self._menu
        menu.clear()
        menu.addMenu(self._votes)
        for recipe in comparing.recipes:
            others = [each for each in comparing.recipes if each != recipe]
            name = without_mnemonics(recipe.name(len(comparing.runs)))
            menu.addAction(f"Remove “{name}”", partial(comparing.set_recipes, others))
        menu.addSeparator()
        for run in comparing.runs:
            # A box, since a checkable entry would close the menu at each click.
            box = QCheckBox(without_mnemonics(run.name))
            box.setStyleSheet("padding: 3px 8px")
            box.setChecked(run.name not in self._left_out)
            box.toggled.connect(partial(self._tick, run.name))
            entry = QWidgetAction(menu)
            entry.setDefaultWidget(box)
            menu.addAction(entry)

    def _tick(self, name: str, is_ticked: bool) -> None:
        self._left_out = self._left_out - {name} if is_ticked else self._left_out | {name}

    def _offer_votes(self) -> None:
        comparing = self._comparing
        members = tuple(run.name for run in comparing.runs if run.name not in self._left_out)
        self._votes.clear()
        if len(members) < 2:
            self._votes.addAction("Tick two runs or more").setEnabled(False)
            return
        for votes in range(1, len(members) + 1):
            recipes = [*comparing.recipes, Recipe(members, votes)]
            self._votes.addAction(
                ensemble_name(votes, len(members)).capitalize(), partial(comparing.set_recipes, recipes)
            )
