"""An open review: its decisions as they now stand, their history, and undo and redo."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from offkey.files.output import refuse_overwriting
from offkey.review.decision import UNDECIDED, Decision, Step, StepKind, Subject, now
from offkey.review.keeping import Kept
from offkey.review.sources import Sources
from offkey.review.store import Contents, Store

Decisions: TypeAlias = Mapping[str, Mapping[Subject, Decision]]
"""By unit, oldest first. A unit's mapping is replaced rather than changed, so it can be shared with other threads."""


History: TypeAlias = Mapping[Subject, Sequence[Decision]]
"""Oldest first. Undoing a step repeats what was there before it."""


class _Change(NamedTuple):
    before: tuple[Decision, ...]
    after: tuple[Decision, ...]
    step: Step


class ReviewFile:
    """Opening one changes nothing on disk. Every method that saves either does so wholly or raises OffkeyError."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.sources: Sources
        self.place: Mapping[str, Any]
        self.decisions: Decisions
        self.kept: Mapping[str, Kept]
        """By fingerprint, the runs' annotations that verdicts need. It is replaced rather than changed."""
        self._store = Store(self.path)
        try:
            self._load()
        except BaseException:
            self.close()
            raise

    @classmethod
    def create(
        cls,
        path: Path,
        sources: Sources,
        steps: Sequence[Step] = (),
        place: Mapping[str, Any] | None = None,
        kept: Mapping[str, Kept] | None = None,
    ) -> ReviewFile:
        refuse_overwriting(path, sources.paths())
        Store.create(path, Contents(sources, place or {}, steps, kept or {}))
        return cls(path)

    @staticmethod
    def sources_of(path: Path) -> Sources:
        """Without reading its verdicts."""
        with closing(Store(path)) as store:
            return store.read_sources()

    def __enter__(self) -> ReviewFile:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def delete_if_copied_to(self, copy: ReviewFile) -> None:
        self.claim()
        if self.steps == copy.steps:
            self.close()
            self.path.unlink()

    def claim(self, wait_ms: int = 0) -> None:
        """Become the only one who may write, until closed, and catch up with whoever wrote before."""
        if self._store.claim(wait_ms):
            self._load()

    def current(self) -> list[Decision]:
        return [decision for decisions in self.decisions.values() for decision in decisions.values()]

    def history(self) -> History:
        """A snapshot, which can be handed to another thread."""
        return dict(self._history)

    def held(self) -> Mapping[Subject, Sequence[Decision]]:
        """The history without what was undone: each decision that the review has, or has knowingly left behind."""
        held: dict[Subject, list[Decision]] = {}
        for change in self._done:
            for decision in change.step.decisions:
                held.setdefault(decision.subject, []).append(decision)
        return held

    def record(
        self,
        decisions: Iterable[Decision],
        who: str,
        kind: StepKind = "decide",
        sources: Sources | None = None,
        kept: Mapping[str, Kept] | None = None,
    ) -> None:
        """`sources` are what the decisions were made on, if that may not be what the review has."""
        self.claim()
        if made := tuple(decisions):
            self._append(Step(kind, who, now(), made), sources, kept)

    def can_retrace(self, backwards: bool) -> bool:
        return bool(self._done if backwards else self._undone)

    def retrace(self, backwards: bool, who: str) -> Sequence[Decision]:
        """Undo or redo one step, and give the decisions that this restores."""
        self.claim()
        if not self.can_retrace(backwards):
            return ()
        restored = self._done[-1].before if backwards else self._undone[-1].after
        self._append(Step("undo" if backwards else "redo", who, now(), restored))
        return restored

    def save_sources(self, sources: Sources) -> None:
        self.claim()
        self._store.save(sources=sources)
        self.sources = sources

    def save_kept(self, kept: Mapping[str, Kept]) -> None:
        if kept:
            self.claim()
            self._store.save(kept=kept)
            self.kept = {**self.kept, **kept}

    def save_place(self, place: Mapping[str, Any]) -> None:
        self.claim()
        if place != self.place:
            self._store.save(place=place)
            self.place = place

    def _append(self, step: Step, sources: Sources | None = None, kept: Mapping[str, Kept] | None = None) -> None:
        self._store.save([step], None if sources == self.sources else sources, kept=kept)
        if kept:
            self.kept = {**self.kept, **kept}
        self.sources = sources or self.sources
        touched = {decision.subject.unit for decision in step.decisions}
        decisions = {unit: dict(self.decisions.get(unit, {})) for unit in touched}
        self._replay(step, decisions)
        self.decisions = {**self.decisions, **decisions}

    def _load(self) -> None:
        self.sources, self.place, steps, self.kept = self._store.read()
        self.steps: list[Step] = []
        self._history: dict[Subject, tuple[Decision, ...]] = {}
        self._done: list[_Change] = []
        self._undone: list[_Change] = []
        decisions: dict[str, dict[Subject, Decision]] = {}
        for step in steps:
            self._replay(step, decisions)
        self.decisions = decisions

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
            self._done.append(_Change(tuple(before.values()), tuple(after.values()), step))
            self._undone = []


def withdrawn(decision: Decision, who: str) -> Decision:
    return Decision(
        decision.subject, None, who, now(), document=decision.document, label=decision.label, offsets=decision.offsets
    )
