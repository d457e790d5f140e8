"""Switching among the campaigns that can score the files that are open."""

from typing import Any

from PySide6.QtCore import QObject

from offkey.campaigns.registry import CAMPAIGNS, tracks_of
from offkey_gui.widgets.basic import Chooser
from offkey_gui.window import Window


class Tracks(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._state = window.state
        self._names: list[str] = []
        self._options: dict[str, Any] = {}
        """Those of every track, so that one's settings are still there on coming back to it."""
        self._paths: list[str] = []
        self._chooser = Chooser("Track", self._switch, 5)
        self._chooser.hide()
        window.beside_score.insertWidget(0, self._chooser)
        window.menus.add("View", "Other Track", self._cycle, "T", section=20, enabled=lambda: self._names)
        self._state.opened.connect(self._offer)
        self._state.open_failed.connect(self._offer)

    def _offer(self) -> None:
        evaluation = self._state.evaluation
        tracks = tracks_of(evaluation) if evaluation else {}
        self._names = list(tracks)
        self._chooser.setVisible(bool(tracks))
        if evaluation and tracks:
            kept = self._options if evaluation.inputs.paths == self._paths else {}
            self._options, self._paths = {**kept, **evaluation.options}, evaluation.inputs.paths
            self._chooser.offer([(title, name) for name, title in tracks.items()], evaluation.task)

    def _cycle(self) -> None:
        self._switch(self._names[self._names.index(self._chooser.value) - 1])

    def _switch(self, task: str) -> None:
        if self._state.evaluation and task != self._state.evaluation.task:
            names = [option.name for option in CAMPAIGNS[task].options if option.name in self._options]
            self._state.set_filter(label=None, cause=None)
            self._state.reopen(task=task, measure=None, options={name: self._options[name] for name in names})


def install(window: Window) -> None:
    Tracks(window)
