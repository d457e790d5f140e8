"""A review's steps, replayed: its decisions as they now stand, their history, and what undo and redo would restore."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from offkey.review.decision import UNDECIDED, Decision, Step, Subject, withdrawn

Decisions: TypeAlias = Mapping[str, Mapping[Subject, Decision]]
"""By unit, oldest first. A unit's mapping is replaced rather than changed, so it can be shared with other threads."""

History: TypeAlias = Mapping[Subject, Sequence[Decision]]
"""Oldest first. Undoing a step repeats what was there before it."""


class _Taken(NamedTuple):
    before: tuple[Decision, ...]
    after: tuple[Decision, ...]
    step: Step


class Log:
    def __init__(self, steps: Iterable[Step] = ()) -> None:
        self.steps: list[Step] = []
        self._history: dict[Subject, tuple[Decision, ...]] = {}
        self._done: list[_Taken] = []
        self._undone: list[_Taken] = []
        decisions: dict[str, dict[Subject, Decision]] = {}
        for step in steps:
            self._replay(step, decisions)
        self.decisions: Decisions = decisions

    def current(self) -> list[Decision]:
        return [decision for decisions in self.decisions.values() for decision in decisions.values()]

    def history(self) -> History:
        """A snapshot, which can be handed to another thread."""
        return dict(self._history)

    def held(self) -> History:
        """The history without what was undone: each decision that the review has, or has knowingly left behind."""
        held: dict[Subject, list[Decision]] = {}
        for taken in self._done:
            for decision in taken.step.decisions:
                held.setdefault(decision.subject, []).append(decision)
        return held

    def can_retrace(self, backwards: bool) -> bool:
        return bool(self._done if backwards else self._undone)

    def to_restore(self, backwards: bool) -> tuple[Decision, ...]:
        return self._done[-1].before if backwards else self._undone[-1].after

    def take(self, step: Step) -> None:
        touched = {decision.subject.unit for decision in step.decisions}
        decisions = {unit: dict(self.decisions.get(unit, {})) for unit in touched}
        self._replay(step, decisions)
        self.decisions = {**self.decisions, **decisions}

    def _replay(self, step: Step, decisions: dict[str, dict[Subject, Decision]]) -> None:
        before: dict[Subject, Decision] = {}
        after: dict[Subject, Decision] = {}
        for decision in step.decisions:
            subject = decision.subject
            standing = decisions.setdefault(subject.unit, {})
            previous = standing.pop(subject, None)
            if subject not in before:
                before[subject] = previous or withdrawn(decision, step.who)
            after[subject] = decision
            if decision.status != UNDECIDED:
                standing[subject] = decision
            self._history[subject] = (*self._history.get(subject, ()), decision)
        self.steps.append(step)
        if step.kind in ("undo", "redo"):
            source, target = (self._done, self._undone) if step.kind == "undo" else (self._undone, self._done)
            target += source[-1:]
            del source[-1:]
        else:
            self._done.append(_Taken(tuple(before.values()), tuple(after.values()), step))
            self._undone = []
