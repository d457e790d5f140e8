"""Several annotators' work with no key: the ways in to its page."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from offkey.campaigns.team import annotators_in, as_team
from offkey.files.reviews import is_review
from offkey.model import Code, Inputs, OffkeyError
from offkey_gui.window import Window

if TYPE_CHECKING:
    from offkey_gui.panes.annotators.page import TeamPage

_TOPIC = "annotators"


def is_lone_project(error: OffkeyError, inputs: Inputs) -> bool:
    is_alone = len(inputs._replace(text=None).paths) == 1 and not inputs.options.get("annotators")
    return error.problem.code is Code.SEVERAL_ANNOTATORS and is_alone


class _Entrance(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        title = "Agreement Between Annotators…"
        window.menus.add("File", title, self._present, "Ctrl+Shift+A", section=60, on_start_page=True)
        window.openers.insert(0, self._open)
        window.dropped.connect(lambda path: self._look_into(Inputs(path), is_dropped=True))
        window.state.opened.connect(self._opened)
        window.state.open_failed.connect(self._open_failed)

    @cached_property
    def _page(self) -> "TeamPage":
        from offkey_gui.panes.annotators.page import TeamPage

        return TeamPage(self._window)

    def _open(self, inputs: Inputs) -> bool:
        is_empty = inputs.key is None and not inputs.runs
        is_ours = bool(inputs.team) or is_empty or any(map(_is_review_among, inputs.paths[:1]))
        if is_ours:
            self._page.open(inputs._replace(team=inputs.team or tuple(inputs.paths[:1])))
        return is_ours

    def _present(self) -> None:
        self._window.notices.withdraw(_TOPIC)
        self._page.present()

    def _opened(self) -> None:
        evaluation = self._window.state.evaluation
        self._window.state.background.cancel(_TOPIC)
        if evaluation and not evaluation.key and len(evaluation.inputs.runs) == 1 and evaluation.inputs.paths:
            self._look_into(evaluation.inputs, is_dropped=False)

    def _open_failed(self, error: OffkeyError, inputs: Inputs) -> None:
        if is_lone_project(error, inputs):
            self._page.open(as_team(inputs))

    def _look_into(self, inputs: Inputs, is_dropped: bool) -> None:
        def found(names: Sequence[str]) -> None:
            if names[1:] and is_dropped:
                self._page.open(as_team(inputs))
            elif names[1:]:
                text = f"This holds the work of {len(names):,} annotators."
                self._window.notices.post(_TOPIC, text, {"Compare them and make a gold": self._present})

        background = self._window.state.background
        background.submit(_TOPIC, lambda progress: annotators_in(inputs), found, lambda error: None, quiet=True)


def _is_review_among(path: str) -> bool:
    if is_review(path):
        from offkey.review.review_file import ReviewFile

        with suppress(OffkeyError):
            return ReviewFile.sources_of(Path(path)).is_among
    return False


def install(window: Window) -> None:
    _Entrance(window)
