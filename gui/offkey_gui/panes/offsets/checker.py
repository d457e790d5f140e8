"""Checking the offsets of the run on screen, and acting on what is found."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from offkey.model import Problem, Progress, ScoredRun
from offkey.offsets import has_offsets
from offkey_gui.widgets.paths import ask_where_to_save
from offkey_gui.window import Window

if TYPE_CHECKING:
    from offkey.offsets.checking import Findings
    from offkey.offsets.diagnosis import Diagnosis

TITLE = "Offsets"

_TOPIC = "offsets"


class Checker(QObject):
    """Every run gets a glance once it is on screen. The full check waits until it is asked for."""

    changed = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.run: ScoredRun | None = None
        """As it was given, even while a correction of it is on screen."""
        self._window = window
        self._state = window.state
        self._found: dict[ScoredRun | None, tuple[Findings, list[Problem]]] = {}
        self._was_previewing = self._is_in_full = False
        self._preview_command = window.menus.add(
            "View",
            "Preview Corrected Offsets",
            lambda: self.show_preview(not self.is_previewing),
            "Ctrl+Shift+O",
            section=30,
            checked=False,
            enabled=lambda: self.preview,
        )
        self._state.opened.connect(self._forget)
        self._state.judged.connect(self._follow)

    @property
    def findings(self) -> Findings | None:
        return self._found[self.run][0] if self.run in self._found else None

    @property
    def preview(self) -> ScoredRun | None:
        """With every correction made that there is."""
        diagnoses = self.findings.diagnoses if self.findings else ()
        return next((each.preview for each in reversed(diagnoses) if each.preview), None)

    @property
    def is_previewing(self) -> bool:
        return bool(self.preview and self._state.run and self._state.run.side is self.preview.side)

    @property
    def is_checking(self) -> bool:
        return self._state.background.is_running(_TOPIC)

    def check(self, in_full: bool) -> None:
        run, findings = self.run, self.findings
        is_known = findings and (findings.is_complete or not in_full)
        is_under_way = self.is_checking and (self._is_in_full or not in_full)
        if run and not (is_known or is_under_way):
            self._is_in_full = in_full
            work = partial(_findings, run, in_full)
            self._state.background.submit(_TOPIC, work, partial(self._keep, run), quiet=not in_full)

    def show_preview(self, shown: bool) -> None:
        run, current = self.preview if shown else self.run, self._state.run
        if run and current:
            is_same_measure = run.measure.name == current.measure.name
            self._state.show_run(run if is_same_measure else run.but(measure=current.measure.name))

    def declare(self, diagnosis: Diagnosis) -> None:
        """Read the file again, as counting the way that it was found to."""
        if evaluation := self._state.evaluation:
            words = diagnosis.declaration(evaluation.options)
            self._state.reopen(options={**evaluation.inputs.options, diagnosis.option: words})

    def write(self, diagnosis: Diagnosis) -> None:
        from offkey.campaigns.correcting import copy_name, inputs_with_copy, write_corrected

        evaluation = self._state.evaluation
        target = ask_where_to_save(self._window, "Write a corrected copy", copy_name(diagnosis.side))
        if not (evaluation and target):
            return

        def written(sentence: str) -> None:
            inputs = inputs_with_copy(evaluation, diagnosis, target)
            actions = {"Open the copy": partial(self._window.open, inputs)} if inputs else {}
            self._window.notices.post(_TOPIC, f"{target}: {sentence}", actions)

        self._state.background.write(target, lambda progress: write_corrected(evaluation, diagnosis, target), written)

    def withdraw_notice(self) -> None:
        self._window.notices.withdraw(_TOPIC)

    def _forget(self) -> None:
        self._state.background.cancel(_TOPIC)
        self.run, self._found = None, {}
        self._announce()

    def _follow(self) -> None:
        evaluation, shown = self._state.evaluation, self._state.run
        runs = evaluation.runs if evaluation and has_offsets(evaluation) else ()
        run = next((run for run in runs if shown and self._stands_for(shown, run)), self.run)
        if run is not self.run:
            self._state.background.cancel(_TOPIC)
            self.run = run
            self._announce()
            # The run is painted first.
            QTimer.singleShot(0, self, partial(self.check, False))
        if self.is_previewing != self._was_previewing:
            self._announce_preview()
        self._preview_command.setChecked(self.is_previewing)
        self.changed.emit()

    def _stands_for(self, shown: ScoredRun, run: ScoredRun) -> bool:
        diagnoses = self._found[run][0].diagnoses if run in self._found else ()
        return shown.side in (run.side, *(each.preview.side for each in diagnoses if each.preview))

    def _keep(self, run: ScoredRun, found: tuple[Findings, list[Problem]]) -> None:
        self._found[run] = found
        self._announce()
        self._window.menus.refresh()
        self.changed.emit()

    def _announce(self) -> None:
        findings, problems = self._found.get(self.run, (None, []))
        diagnoses = findings.diagnoses if findings else ()
        self._window.problems_found.emit(problems)
        self._window.tabs.set_badge(TITLE, sum(len(each.suspects) for each in diagnoses))
        preview = {"Preview the correction": partial(self.show_preview, True)} if self.preview else {}
        self._notify(" ".join(each.sentence for each in diagnoses), preview)

    def _announce_preview(self) -> None:
        self._was_previewing = self.is_previewing
        text = "This is a preview, with the offsets corrected. No file has changed." if self.is_previewing else ""
        self._notify(text, {"End the preview": partial(self.show_preview, False)})

    def _notify(self, text: str, actions: Mapping[str, Callable[[], object]]) -> None:
        tabs = self._window.tabs
        self.withdraw_notice()
        if text and tabs.current_title != TITLE:
            self._window.notices.post(_TOPIC, text, {**actions, "Show the spans": partial(tabs.show_tab, TITLE)})


def _findings(run: ScoredRun, in_full: bool, progress: Progress) -> tuple[Findings, list[Problem]]:
    """With their problems, since wording a diagnosis means scoring the corrected run."""
    from offkey.offsets.checking import brief_problems, check_offsets, glance

    findings = (check_offsets if in_full else glance)(run, progress)
    return findings, [*(each.problem() for each in findings.diagnoses), *brief_problems(run, findings)]
