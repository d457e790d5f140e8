"""Why a key's or a run's offsets are wrong, and what they should be."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from offkey.model import Annotation, Code, Edits, Options, Problem, ScoredRun, Side
from offkey.model.measure import score_text, score_title
from offkey.model.records import Record
from offkey.model.wording import counted, listed
from offkey.offsets.causes import SNAPPED, Slip
from offkey.offsets.repair import Repair, Spot

UNEXPLAINED = "unexplained"

_USUAL_REST = 0.1
_MOST_TOLD = 2


class Suspect(NamedTuple):
    annotation: Annotation
    position: int
    """Which of its spans."""
    is_explained: bool
    remark: str = ""
    """Why it was left alone, if that is known."""


class DocumentState(NamedTuple):
    name: str
    slips: Sequence[Slip] = ()
    detail: str = ""
    """What is particular to it, such as where a shift begins."""
    moved: int = 0
    is_unexplained: bool = False
    """Much of it is wrong, and would stay so."""

    @property
    def cause(self) -> str:
        named = listed([slip.name for slip in self.slips]) or (UNEXPLAINED if self.is_unexplained else "")
        return f"{named}: {self.detail}" if self.detail else named


@dataclass(frozen=True, eq=False)
class Diagnosis:
    repair: Repair
    states: Sequence[DocumentState]
    """Of every document in which the side has spans."""
    suspects: Sequence[Suspect]
    spans: int
    before: ScoredRun
    after: ScoredRun | None
    """With this side corrected and, if it needs that too, the other. None when there is no correction."""
    has_one_rule: bool = False
    """Whether no document speaks against the rule that the others follow."""
    is_relative: bool = False
    """Whether all that shows is that the run is out against the key."""
    snapped: Sequence[Spot] = ()
    """Moves that change a prediction. A diagnosis with any is about them alone; its repair has the earlier too."""

    @property
    def role(self) -> str:
        return self.repair.role

    @property
    def side(self) -> Side:
        return self.repair.side

    @property
    def edits(self) -> Edits:
        return self.repair.edits

    @cached_property
    def documents(self) -> Mapping[Slip, list[DocumentState]]:
        """Those that have each cause, the commonest first."""
        found: dict[Slip, list[DocumentState]] = {}
        for state in self.states:
            for slip in state.slips:
                found.setdefault(slip, []).append(state)
        return dict(sorted(found.items(), key=lambda item: -len(item[1])))

    @property
    def cause(self) -> str:
        return listed(list(dict.fromkeys(slip.name for slip in self.documents))) or UNEXPLAINED

    @cached_property
    def explained(self) -> int:
        return sum(suspect.is_explained for suspect in self.suspects)

    @property
    def has_key(self) -> bool:
        return bool(self.before.key.name)

    @cached_property
    def sentence(self) -> str:
        if self.snapped:
            moved = (
                f"{counted(len(self.snapped), 'span')} of the {self.role} cut a word, and can be widened to its edge."
            )
            return f"{moved} That changes predictions, not a way of counting. {self._effect('Widened')}".rstrip()
        if self.after is None:
            return self._unexplained()
        sentences = [
            *self._causes(),
            f"That explains {self.explained:,} of {counted(len(self.suspects), 'suspect span')}.",
        ]
        if lost := [state for state in self.states if state.is_unexplained and not state.slips]:
            sentences.append(f"No rule explains the damage in {self._among(lost)}.")
        elif (rest := len(self.suspects) - self.explained) > max(_USUAL_REST * self.spans, 1):
            sentences.append(f"{rest:,} would still look wrong, so that may not be the whole cause.")
        if self.is_relative:
            sentences.append("With no texts to check against, it may as well be the key's that are out.")
        is_both = self.after.key is not self.before.key and self.after.side is not self.before.side
        return " ".join([*sentences, self._effect("With both sides corrected" if is_both else "Corrected")]).rstrip()

    @property
    def option(self) -> str:
        return "key_offsets" if self.role == "key" else "offsets"

    @property
    def flag(self) -> str:
        return "--" + self.option.replace("_", "-")

    def declaration(self, options: Options) -> tuple[str, ...]:
        """The value of `option` that reads the file rightly as it stands, or nothing if none can."""
        words = [slip.word for slip in self.documents]
        return (*options[self.option], *words) if self.has_one_rule and words and all(words) else ()

    def problem(self, advice: str = "") -> Problem:
        code = Code.SNAPPED if self.snapped else Code.OFFSET_FAULT
        return code.problem(f"{self.sentence} {advice}".rstrip(), self.side.path)

    def record(self) -> Record:
        return {
            "side": self.role,
            "name": self.side.name if self.snapped else self.before.name,
            "cause": SNAPPED.name if self.snapped else self.cause,
            "explained": self.explained,
            "suspect": len(self.suspects),
            "f1_before": self.before.headline.f1 if self.has_key else None,
            "f1_after": self.after.headline.f1 if self.has_key and self.after else None,
            "message": self.sentence,
            "documents": [{"document": s.name, "cause": s.cause, "moved": s.moved} for s in self.states if s.cause],
        }

    def move_records(self) -> list[Record]:
        return list(map(self.repair.record, self.snapped or self.repair.moves))

    def left_alone(self) -> list[Problem]:
        left = ((each.annotation, each.remark) for each in self.suspects if each.remark)
        return [
            Code.LEFT_ALONE.problem(f"The span {a.offsets} is left alone. {remark}", a.file, a.line, a.document)
            for a, remark in left
        ]

    def _causes(self) -> Iterator[str]:
        groups: dict[tuple[str, ...], list[Slip]] = {}
        for slip, states in self.documents.items():
            groups.setdefault(() if self.has_one_rule else tuple(state.name for state in states), []).append(slip)
        if len(groups) > _MOST_TOLD:
            faulty = sum(bool(state.slips) for state in self.states)
            causes = listed([f"{slip.name} in {len(states):,}" for slip, states in self.documents.items()], 8)
            share = f"{faulty:,} of {counted(len(self.states), 'document')}"
            yield f"The {self.role}'s offsets are wrong in {share}: {causes}."
            return
        for slips in groups.values():
            states, clauses = self.documents[slips[0]], listed([slip.clause for slip in slips])
            if self.has_one_rule or len(states) == len(self.states):
                yield f"The {self.role}'s offsets {clauses}."
            else:
                yield f"In {self._among(states)}, the {self.role}'s offsets {clauses}."
            if (first := states[0]).detail and first.slips[0] in slips:
                yield f"In {first.name}: {first.detail}."

    def _among(self, states: Sequence[DocumentState]) -> str:
        return f"{len(states):,} of {counted(len(self.states), 'document')} ({listed([s.name for s in states], 2)})"

    def _unexplained(self) -> str:
        lost = [state for state in self.states if state.is_unexplained]
        where = f" in {self._among(lost)}" if 0 < 2 * len(lost) < len(self.states) else ""
        return (
            f"The {self.role}'s offsets do not fit its texts{where}: {len(self.suspects):,} of "
            f"{counted(self.spans, 'span')} cut a word, miss their words or lie outside the text. No rule explains "
            "that, so there is no fix to offer. Check that these are the very texts that were annotated."
        )

    def _effect(self, opening: str) -> str:
        return effect(opening, self.before, self.after) if self.has_key and self.after else ""


def effect(opening: str, before: ScoredRun, after: ScoredRun) -> str:
    lead = before.measure.lead
    now, then = (score_text(lead, run.headline.scores[lead]) for run in (before, after))
    return f"{opening}, {score_title(lead)} would " + (
        f"stay {now}." if now == then else f"be {then} instead of {now}."
    )


def preview(run: ScoredRun, repairs: Sequence[Repair]) -> ScoredRun | None:
    """With the repairs made, under a name that shows it is not the run as given."""
    sides = {each.role: each.corrected for each in repairs if each.moves}
    if not sides:
        return None
    return run.but(key=sides.get("key"), side=sides.get("run") or replace(run.side, name=f"{run.name} (key corrected)"))
