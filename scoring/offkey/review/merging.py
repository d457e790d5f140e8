"""Joining two people's reviews. Where they disagree, neither wins: the case waits for a verdict."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from offkey.measures.verdicts import Verdict
from offkey.model import Code, OffkeyError, Problem
from offkey.model.wording import counted
from offkey.review.decision import CONFLICT, Decision, Step, now
from offkey.review.review_file import ReviewFile, withdrawn
from offkey.review.sources import KEY, RUN
from offkey.review.unit_adjudication import AGAINST_KEY


class Merger(NamedTuple):
    decisions: Sequence[Decision]
    """To record in the first review, as one step: the second's history, then how each case now stands."""
    taken: int
    agreed: int
    conflicts: int
    problems: Sequence[Problem]

    @property
    def summary(self) -> str:
        taken, conflicts = counted(self.taken, "verdict"), counted(self.conflicts, "conflict")
        return f"{taken} taken over, {self.agreed:,} the same in both, {conflicts}."


def plan_merge(ours: ReviewFile, theirs: ReviewFile, who: str) -> Merger:
    if ours.sources.task != theirs.sources.task:
        tasks = f"This is a review of {theirs.sources.task}, but the other is of {ours.sources.task}."
        raise OffkeyError(f"{tasks} They cannot be joined.", str(theirs.path))
    outcomes: list[Decision] = []
    taken = agreed = conflicts = 0
    our_past, their_past = ours.held(), theirs.held()
    for unit, decisions in theirs.decisions.items():
        own = ours.decisions.get(unit, {})
        unshared = _by_claim(each for subject, each in own.items() if subject not in decisions)
        for subject, decision in decisions.items():
            if subject in own:
                joined = [_joined(own[subject], decision, our_past.get(subject, ()), their_past.get(subject, ()), who)]
            elif decision in our_past.get(subject, ()):
                continue  # We had it too, and withdrew it.
            elif rivals := _contradicting(decision, unshared):
                joined = [_conflict(each, [*rivals, decision], who) for each in (decision, *rivals)]
            else:
                joined = [decision]
            outcomes += joined
            if joined[0].rivals:
                conflicts += 1
            elif subject in own and own[subject].substance == decision.substance:
                agreed += 1
            elif subject not in own or joined[0].substance == decision.substance:
                taken += 1
    outcomes += [
        withdrawn(each, who)
        for each in ours.current()
        if each in their_past.get(each.subject, ()) and each.subject not in theirs.decisions.get(each.subject.unit, {})
    ]
    history = [each for subject, past in their_past.items() for each in past if each not in our_past.get(subject, ())]
    last = {each.subject: each for each in (*ours.current(), *history)}
    # Their history must not have the last word where they withdrew a verdict of their own and we have one.
    final = {each.subject: each for each in (*ours.current(), *outcomes)}
    changes = [each for subject, each in final.items() if each != last.get(subject)]
    return Merger([*history, *changes], taken, agreed, conflicts, list(_differences(ours, theirs)))


def merge_into_new(ours: ReviewFile, theirs: ReviewFile, target: Path, who: str) -> Merger:
    """The new review has the first's inputs, and any other runs of the second that are at hand."""
    merger = plan_merge(ours, theirs, who)
    sources, missing = ours.sources, theirs.sources.missing()
    known = {detail for each in sources.inputs for detail in (each.path, each.sha256) if detail}
    runs = [each for each in theirs.sources.inputs if each.role == RUN and each not in missing]
    inputs = (*sources.inputs, *(each for each in runs if known.isdisjoint((each.path, each.sha256))))
    steps = [*ours.steps, Step("merge", who, now(), tuple(merger.decisions))]
    place = {"status": CONFLICT} if merger.conflicts else ours.place
    ReviewFile.create(target, sources._replace(inputs=inputs), steps, place, {**theirs.kept, **ours.kept}).close()
    return merger


def _joined(
    ours: Decision, theirs: Decision, our_past: Sequence[Decision], their_past: Sequence[Decision], who: str
) -> Decision:
    we_moved_on, they_moved_on = theirs in our_past, ours in their_past
    if ours == theirs or we_moved_on != they_moved_on:
        # One review began as a copy of the other, and only one of the two changed this since.
        return ours if we_moved_on else theirs
    positions = _positions([ours, theirs])
    definite = [each for each in positions if each.verdict is not Verdict.UNSURE] or positions
    if any(each.substance != definite[0].substance for each in definite):
        return _conflict(ours, positions, who)
    return definite[0]._replace(note=" / ".join(dict.fromkeys(each.note for each in positions if each.note)))


def _positions(decisions: Iterable[Decision]) -> list[Decision]:
    positions: list[Decision] = []
    for decision in decisions:
        positions += [each for each in decision.rivals or [decision] if each not in positions]
    return positions


def _conflict(about: Decision, rivals: Iterable[Decision], who: str) -> Decision:
    place = about.document, about.label, about.offsets
    return Decision(about.subject, None, who, now(), *place, rivals=tuple(_positions(rivals)))


def _by_claim(decisions: Iterable[Decision]) -> Mapping[str, Sequence[Decision]]:
    found = defaultdict(list)
    for decision in decisions:
        for claim in decision.subject.key + decision.subject.run:
            found[claim].append(decision)
    return found


def _contradicting(decision: Decision, by_claim: Mapping[str, Sequence[Decision]]) -> list[Decision]:
    claims = decision.subject.key + decision.subject.run
    near = {each.subject: each for claim in claims for each in by_claim.get(claim, ())}
    return [each for each in near.values() if _contradict(each, decision)]


def _contradict(one: Decision, other: Decision) -> bool:
    """Whether verdicts on different judgments, as of two runs, disagree about a claim that both hold."""
    if not {one.verdict, other.verdict}.isdisjoint({None, Verdict.UNSURE}):
        return False
    shares_key = not set(one.subject.key).isdisjoint(other.subject.key)
    shares_run = not set(one.subject.run).isdisjoint(other.subject.run)
    accepting = (Verdict.RUN_RIGHT, Verdict.BOTH)
    return (shares_key and (one.verdict in AGAINST_KEY) != (other.verdict in AGAINST_KEY)) or (
        shares_run and (one.verdict in accepting) != (other.verdict in accepting)
    )


def _differences(ours: ReviewFile, theirs: ReviewFile) -> Iterator[Problem]:
    if any(each.role == KEY and each.sha256 for each in theirs.sources.changed_from(ours.sources)):
        message = "The two reviews were made on different keys. Verdicts that do not apply to the first are still kept."
        yield Code.OTHER_KEY.problem(message, str(theirs.path))
