"""Checking the offsets of the run on screen, and acting on what is found and on what a person decides about it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from offkey.model import OffkeyError, Problem, Progress, ScoredRun
from offkey.offsets import has_offsets
from offkey_gui.widgets.paths import ask_where_to_save
from offkey_gui.window import Window

if TYPE_CHECKING:
    from offkey.offsets.checking import Findings
    from offkey.offsets.diagnosis import Diagnosis
    from offkey.offsets.repair import Move, Repair, Spot

TITLE = "Offsets"

_TOPIC, _CHOICES = "offsets", "chosen offsets"


class Wishes(NamedTuple):
    """What a full check is to take into account."""

    run_text: str = ""
    snaps: bool = False


@dataclass
class Case:
    """All that is known of one run."""

    findings: Findings | None = None
    problems: list[Problem] = field(default_factory=list)
    wishes: Wishes = field(default_factory=Wishes)
    checked_with: Wishes | None = None
    """None after a mere glance."""
    choices: dict[tuple[str, Spot], Move | None] = field(default_factory=dict)
    """By role and span, in place of the diagnosis. None refuses its move."""
    preview: ScoredRun | None = None
    effect: str = ""


class Checker(QObject):
    """Every run gets a glance once it is on screen. The full check waits until it is asked for."""

    changed = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.run: ScoredRun | None = None
        """As it was given, even while a correction of it is on screen."""
        self._window = window
        self._state = window.state
        self._cases: dict[ScoredRun | None, Case] = {}
        self._was_previewing = False
        self._under_way: Wishes | None = None
        self._preview_command = window.menus.add(
            "View",
            "Preview Corrected Offsets",
            lambda: self.show_preview(not self.is_previewing),
            "Ctrl+Shift+O",
            section=30,
            checked=False,
            enabled=lambda: self.case.preview,
        )
        self._state.opened.connect(self._forget)
        self._state.judged.connect(self._follow)

    @property
    def case(self) -> Case:
        return self._cases.setdefault(self.run, Case())

    @property
    def is_previewing(self) -> bool:
        preview, shown = self.case.preview, self._state.run
        return bool(preview and shown and shown.side is preview.side)

    @property
    def is_checking(self) -> bool:
        return self._state.background.is_running(_TOPIC)

    def check(self, in_full: bool) -> None:
        run, case, evaluation = self.run, self.case, self._state.evaluation
        wishes = case.wishes if in_full else None
        is_known = case.findings and (case.checked_with == wishes or not in_full)
        is_under_way = self.is_checking and (self._under_way == wishes or not in_full)
        if run and evaluation and not (is_known or is_under_way):
            self._under_way = wishes
            work = partial(_findings, run, wishes, evaluation.inputs.encoding)
            failed = partial(self._drop_run_text, case) if wishes and wishes.run_text else None
            self._state.background.submit(_TOPIC, work, partial(self._keep, case, wishes), failed, quiet=not in_full)

    def wish(self, wishes: Wishes) -> None:
        self.case.wishes = wishes
        self.check(in_full=True)

    def proposed(self, role: str) -> Mapping[Spot, Move]:
        """The moves that the diagnosis would make."""
        diagnoses = self.case.findings.diagnoses if self.case.findings else ()
        return next((each.repair.moves for each in reversed(diagnoses) if each.role == role), {})

    def move_of(self, role: str, spot: Spot) -> Move | None:
        return self.case.choices.get((role, spot), self.proposed(role).get(spot))

    def choose(self, role: str, moves: Mapping[Spot, Move | None]) -> None:
        for spot, move in moves.items():
            self.case.choices[role, spot] = move
            if move == self.proposed(role).get(spot):
                del self.case.choices[role, spot]
        self._rescore()
        self.changed.emit()

    def toggle(self, role: str, spots: Iterable[Spot]) -> None:
        """Refuse the moves of these spans or, if none would move, accept those that were proposed."""
        moves = {spot: self.move_of(role, spot) for spot in spots}
        self.choose(
            role, dict.fromkeys(moves) if any(moves.values()) else {s: self.proposed(role).get(s) for s in moves}
        )

    def show_preview(self, shown: bool) -> None:
        run, current = self.case.preview if shown else self.run, self._state.run
        if run and current:
            is_same_measure = run.measure.name == current.measure.name
            self._state.show_run(run if is_same_measure else run.but(measure=current.measure.name))

    def declare(self, diagnosis: Diagnosis) -> None:
        """Read the file again, as counting the way that it was found to."""
        if evaluation := self._state.evaluation:
            words = diagnosis.declaration(evaluation.options)
            self._state.reopen(options={**evaluation.inputs.options, diagnosis.option: words})

    def write(self, role: str) -> None:
        from offkey.campaigns.correcting import copy_name, inputs_with_copy, write_corrected

        evaluation, repair = self._state.evaluation, self._repairs()[role]
        target = ask_where_to_save(self._window, "Write a corrected copy", copy_name(repair.side))
        if not (evaluation and target):
            return

        def written(sentence: str) -> None:
            inputs = inputs_with_copy(evaluation, repair, target)
            actions = {"Open the copy": partial(self._window.open, inputs)} if inputs else {}
            self._window.notices.post(_TOPIC, f"{target}: {sentence}", actions)

        self._state.background.write(target, lambda progress: write_corrected(evaluation, repair, target), written)

    def withdraw_notice(self) -> None:
        self._window.notices.withdraw(_TOPIC)

    def _repairs(self) -> dict[str, Repair]:
        from offkey.offsets.repair import Repair

        repairs = {}
        for role, side in (("key", self.run.key), ("run", self.run.side)) if self.run else ():
            chosen = {spot: move for (own, spot), move in self.case.choices.items() if own == role}
            moves = {spot: move for spot, move in {**self.proposed(role), **chosen}.items() if move}
            repairs[role] = Repair(role, side, self.run.documents if self.run else {}, moves)
        return repairs

    def _rescore(self) -> None:
        from offkey.offsets.diagnosis import effect, preview

        run, case, repairs = self.run, self.case, list(self._repairs().values())

        def work(progress: Progress) -> tuple[ScoredRun | None, str]:
            after = run and preview(run, repairs)
            return after, effect("As you have it", run, after or run) if run and run.key.name else ""

        self._state.background.submit(_CHOICES, work, lambda done: self._replace_preview(case, *done), quiet=True)

    def _replace_preview(self, case: Case, preview: ScoredRun | None, effect: str) -> None:
        was_shown = case is self.case and self.is_previewing
        case.preview, case.effect = preview, effect
        if was_shown:
            self.show_preview(preview is not None)
        self._window.menus.refresh()
        self.changed.emit()

    def _forget(self) -> None:
        for topic in (_TOPIC, _CHOICES):
            self._state.background.cancel(topic)
        self.run, self._cases = None, {}
        self._announce()

    def _follow(self) -> None:
        evaluation, shown = self._state.evaluation, self._state.run
        runs = evaluation.runs if evaluation and has_offsets(evaluation) and not evaluation.pending else ()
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
        preview = self._cases[run].preview if run in self._cases else None
        return shown.side in (run.side, preview and preview.side)

    def _keep(self, case: Case, wishes: Wishes | None, found: tuple[Findings, list[Problem], ScoredRun | None]) -> None:
        case.findings, case.problems, preview = found
        case.checked_with = wishes
        self._replace_preview(case, preview, "")
        self._announce()
        if case.choices:
            self._rescore()

    def _drop_run_text(self, case: Case, error: OffkeyError) -> None:
        case.wishes = case.wishes._replace(run_text="")
        self._window.notices.post(_TOPIC, str(error), {})
        self.changed.emit()

    def _announce(self) -> None:
        case = self.case
        diagnoses = case.findings.diagnoses if case.findings else ()
        self._window.problems_found.emit(case.problems)
        self._window.tabs.set_badge(TITLE, sum(len(each.suspects) for each in diagnoses if not each.snapped))
        preview = {"Preview the correction": partial(self.show_preview, True)} if case.preview else {}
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


def _findings(
    run: ScoredRun, wishes: Wishes | None, encoding: str | None, progress: Progress
) -> tuple[Findings, list[Problem], ScoredRun | None]:
    """With their problems, since wording a diagnosis means scoring the corrected run, and the preview."""
    from offkey.offsets.checking import check_offsets, glance, texts_at
    from offkey.offsets.diagnosis import preview
    from offkey.offsets.mending import Asked

    if wishes is None:
        findings = glance(run, progress)
    else:
        copy_of = texts_at(wishes.run_text, run, encoding) if wishes.run_text else None
        findings = check_offsets(run, progress, Asked(copy_of, wishes.snaps, takes_strays=True))
    problems = [problem for each in findings.diagnoses for problem in (each.problem(), *each.left_alone())]
    problems += [fault.problem for fault in (*findings.key_faults, *findings.run_faults)]
    return findings, problems, preview(run, [each.repair for each in findings.diagnoses])
