"""Adjudication: the Review menu, and the way in for review files. The rest is built once a key is on screen."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from offkey.files.reviews import is_review
from offkey.measures.verdicts import Verdict
from offkey.model import Inputs, Judgment
from offkey_gui.window import Window

if TYPE_CHECKING:
    from offkey_gui.panes.review.verdict_commands import VerdictCommands

TITLE = "Review"
VERDICT_KEYS = dict(zip(Verdict, "1234U", strict=True))

_SLOW_IMPORTS = ("consequences", "deciding", "effort", "exporting", "importing", "merging", "opening")


def status_title(status: str) -> str:
    return status.replace("-", " ").capitalize()


class ReviewLoader(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._commands: VerdictCommands | None = None
        window.openers.append(self._open)
        window.state.opened.connect(self._prepare)
        window.verdict_asked.connect(self._ask_about_group)
        window.side_tabs.add(TITLE, self._overview, 20, self._has_key)
        self._add_commands()

    def commands(self) -> VerdictCommands:
        if self._commands is None:
            from offkey_gui.panes.review.verdict_commands import VerdictCommands

            self._commands = VerdictCommands(self._window)
            self._window.menus.refresh()
        return self._commands

    def _has_key(self) -> bool:
        evaluation = self._window.state.evaluation
        return bool(evaluation and evaluation.key)

    def _prepare(self) -> None:
        """So that the first paint does not wait for the imports. Those of Qt are safe on the main thread only."""
        if self._commands is None and self._has_key():
            self._window.state.background.submit(
                "review imports",
                lambda progress: [importlib.import_module(f"offkey.review.{name}") for name in _SLOW_IMPORTS],
                lambda modules: self.commands(),
                quiet=True,
            )

    def _open(self, inputs: Inputs) -> bool:
        if inputs.team or not inputs.paths:
            return False
        first, *runs = inputs.runs if inputs.key is None and inputs.runs else (inputs.key, *inputs.runs)
        if is_review(first):
            self.commands().saver.open(inputs._replace(key=first, runs=tuple(runs)))
        return is_review(first)

    def _overview(self) -> QWidget:
        return self.commands().overview()

    def _ask_about_group(self, title: str, judgments: Sequence[Judgment]) -> None:
        self.commands().ask_about_group(title, judgments)

    def _add_commands(self) -> None:
        state, menus = self._window.state, self._window.menus

        def add(
            section: int,
            enabled: Callable[[], object],
            title: str,
            action: Callable[[VerdictCommands], object],
            keys: str | Sequence[str] = (),
        ) -> None:
            # A key that is held down must not give verdicts on what nobody has seen.
            menus.add(
                TITLE, title, lambda: action(self.commands()), keys, section=section, enabled=enabled, repeats=False
            )

        def when(condition: Callable[[VerdictCommands], object]) -> Callable[[], object]:
            return lambda: self._commands and self._has_key() and condition(self._commands)

        on_judgment = partial(add, 10, lambda: self._has_key() and state.place.judgment)
        for verdict, key in VERDICT_KEYS.items():
            on_judgment(status_title(verdict), partial(_give, verdict), key)
        on_anything = partial(add, 10, lambda: self._has_key() and (state.place.judgment or state.place.annotation))
        on_anything("Withdraw the Verdict", lambda commands: commands.withdraw(), "0")
        on_judgment("Write a Note", lambda commands: commands.write_note(), "C")

        editing = partial(add, 20, when(lambda commands: commands.verdicts.can_add))
        editing("Add What Both Missed…", lambda commands: commands.add_missed(), "M")
        editing("Add a Link…", lambda commands: commands.add_link(), "L")
        editing("Reverse the Link…", lambda commands: commands.reverse(), "R")
        listed = partial(add, 20, lambda: self._has_key() and state.rows)
        listed("One Verdict for All in the Table…", lambda commands: commands.ask_about_table(), "G")

        add(
            30, when(lambda commands: commands.open_review.can_retrace(True)), "Undo", partial(_retrace, True), "Ctrl+Z"
        )
        can_redo = when(lambda commands: commands.open_review.can_retrace(False))
        add(30, can_redo, "Redo", partial(_retrace, False), ["Ctrl+Y", "Ctrl+Shift+Z"])

        add(40, self._has_key, "Next Undecided", lambda commands: commands.queue.advance(), "Shift+N")
        add(40, self._has_key, "Review by Confidence", lambda commands: commands.queue.by_confidence())
        sampling = partial(add, 45, lambda: state.is_scored)
        sampling("Draw a Sample to Tag…", lambda commands: commands.sampler.ask_to_draw())
        sampling("Tag the Sample", lambda commands: commands.sampler.resume())
        begun = when(lambda commands: commands.open_review.review)
        add(40, begun, "Key As It Is or As Amended", lambda commands: commands.indicators.switch_key(), "K")

        menus.add(TITLE, "Open a Review…", lambda: self.commands().saver.choose(), section=50, on_start_page=True)
        add(50, self._has_key, "Save the Review As…", lambda commands: commands.saver.save_as(), "Ctrl+S")
        add(50, begun, "Locate the Inputs…", lambda commands: commands.saver.relocate())
        menus.add(TITLE, "Your Name…", lambda: self.commands().ask_for_name(), section=50, on_start_page=True)

        handing = partial(add, 60, self._has_key)
        handing("Export Requests…", lambda commands: commands.exports.export("requests"))
        handing("Export Requests Without Text…", lambda commands: commands.export_without_text("requests"))
        handing("Export the Corrected Key…", lambda commands: commands.exports.export("key"))
        handing("Export a Table to Fill In…", lambda commands: commands.exports.export("table"))
        handing("Export a Table Without Text…", lambda commands: commands.export_without_text("table"))
        handing("Export the Changes to the Key…", lambda commands: commands.exports.export("changes"))
        handing("Export Scores and Ranks…", lambda commands: commands.exports.export("ranking"))
        replying = partial(add, 65, lambda: state.evaluation and state.evaluation.hearing)
        add(65, self._has_key, "Open Sites' Requests…", lambda commands: commands.exports.add_requests())
        replying("Export Replies…", lambda commands: commands.exports.export("replies"))
        replying("Export Replies Without Text…", lambda commands: commands.export_without_text("replies"))
        add(70, self._has_key, "Import a Filled-In Table or a Reply…", lambda commands: commands.exports.import_table())
        add(70, self._has_key, "Merge Other Reviews In…", lambda commands: commands.exports.merge())


def _give(verdict: Verdict, commands: VerdictCommands) -> None:
    commands.give(verdict)


def _retrace(backwards: bool, commands: VerdictCommands) -> None:
    commands.verdicts.retrace(backwards)


def install(window: Window) -> None:
    ReviewLoader(window)
