"""An open review: its log, saved a step at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from offkey.files.output import refuse_overwriting
from offkey.review.decision import Decision, Step, StepKind, now
from offkey.review.keeping import Kept
from offkey.review.log import Log
from offkey.review.sources import Sources
from offkey.review.store import Contents, Store
from offkey.review.tagging import Tagging

WAIT_MS = 2000
"""How long a command waits for another to let go of a review."""


class ReviewFile(Log):
    """Opening one changes nothing on disk. Every method that saves either does so wholly or raises OffkeyError."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.sources: Sources
        self.place: Mapping[str, Any]
        self.kept: Mapping[str, Kept]
        """By fingerprint, the runs' annotations that verdicts need. It is replaced rather than changed."""
        self.tagging: Tagging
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
        tagging: Tagging | None = None,
    ) -> ReviewFile:
        refuse_overwriting(path, sources.paths())
        Store.create(path, Contents(sources, place or {}, steps, kept or {}, tagging or Tagging()))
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
        if (self.steps, self.tagging) == (copy.steps, copy.tagging):
            self.close()
            self.path.unlink()

    def claim(self, wait_ms: int = 0) -> None:
        """Become the only one who may write, until closed, and catch up with whoever wrote before."""
        if self._store.claim(wait_ms):
            self._load()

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

    def retrace(self, backwards: bool, who: str) -> Sequence[Decision]:
        """Undo or redo one step, and give the decisions that this restores."""
        self.claim()
        if not self.can_retrace(backwards):
            return ()
        restored = self.to_restore(backwards)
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

    def change_tagging(self, change: Callable[[Tagging], Tagging]) -> None:
        self.claim()
        if (tagging := change(self.tagging)) != self.tagging:
            self._store.save(tagging=tagging)
            self.tagging = tagging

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
        self.take(step)

    def _load(self) -> None:
        self.sources, self.place, steps, self.kept, self.tagging = self._store.read()
        super().__init__(steps)
