"""Joining several people's reviews. Where they disagree, neither wins: the case waits for a verdict."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from offkey.measures.verdicts import Verdict
from offkey.model import Code, OffkeyError, Problem, Progress, no_progress
from offkey.model.wording import counted
from offkey.review.adjudication import Adjudication
from offkey.review.conflicts import conflict, conflicts_among, positions
from offkey.review.decision import CONFLICT, Decision, Step, now, withdrawn
from offkey.review.hearing import load_with_requests
from offkey.review.keeping import Kept
from offkey.review.log import Log
from offkey.review.opening import located, refuse_among
from offkey.review.review_file import ReviewFile
from offkey.review.sources import KEY, REQUESTS, RUN, Sources
from offkey.review.tagging import Tagging
from offkey.review.unit_adjudication import AGAINST_KEY


class Merger(NamedTuple):
    decisions: Sequence[Decision]
    """To record in the first review, as one step: the second's history, then how each case now stands."""
    taken: int
    agreed: int
    conflicts: int
    problems: Sequence[Problem]
    kept: Mapping[str, Kept] = MappingProxyType({})

    @property
    def summary(self) -> str:
        taken, conflicts = counted(self.taken, "verdict"), counted(self.conflicts, "conflict")
        return f"{taken} taken over, {self.agreed:,} the same in both, {conflicts}."


def _planned(ours: Log, sources: Sources, theirs: ReviewFile, who: str) -> Merger:
    """`sources` are those of `ours`."""
    refuse_among(theirs.path, theirs.sources)
    if sources.task != theirs.sources.task:
        tasks = f"This is a review of {theirs.sources.task}, but the other is of {sources.task}."
        raise OffkeyError(f"{tasks} They cannot be joined.", str(theirs.path))
    outcomes: list[Decision] = []
    taken = agreed = 0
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
                joined = [conflict(each, [*rivals, decision], who) for each in (decision, *rivals)]
            else:
                joined = [decision]
            outcomes += joined
            if joined[0].rivals:
                continue
            if subject in own and own[subject].substance == decision.substance:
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
    return Merger([*history, *changes], taken, agreed, 0, list(_differences(sources, theirs)))


def _checked(merger: Merger, ours: Log, theirs: ReviewFile, adjudication: Adjudication, who: str) -> Merger:
    """With the conflicts that only the annotations show, as where two accepted spans overlap."""
    merged = Log([*ours.steps, Step("merge", who, now(), tuple(merger.decisions))])

    def is_meant(one: Decision, other: Decision, is_strict: bool) -> bool:
        return any(all(_stands_in(log, each) for each in (one, other)) for log in (ours, theirs))

    new = [each for each in merged.current() if not _stands_in(ours, each)]
    after = adjudication.with_decisions(merged.decisions)
    found = conflicts_among(after, new, is_meant, who)
    taken = len({each.subject for each in found} & {each.subject for each in new})
    return merger._replace(decisions=[*merger.decisions, *found], taken=max(merger.taken - taken, 0))


def _stands_in(log: Log, decision: Decision) -> bool:
    own = log.decisions.get(decision.subject.unit, {}).get(decision.subject)
    return own is not None and own.substance == decision.substance


def merge_into_new(reviews: Sequence[ReviewFile], target: Path, who: str, progress: Progress = no_progress) -> Merger:
    """The new review has the first's inputs, and any other runs and requests of the rest that are at hand."""
    first, *others = reviews
    sources = first.sources
    refuse_among(first.path, sources)
    for review in others:
        known = {detail for each in sources.inputs for detail in (each.path, each.sha256) if detail}
        missing = review.sources.missing()
        further = [each for each in review.sources.inputs if each.role in (RUN, REQUESTS) and each not in missing]
        new = (each for each in further if known.isdisjoint((each.path, each.sha256)))
        sources = sources._replace(inputs=(*sources.inputs, *new))
    problems = []
    try:
        adjudication = Adjudication.of(load_with_requests(located(first.path, sources).to_load(), progress))
    except OffkeyError as error:
        adjudication = None
        problems.append(Code.UNCHECKED.problem(f"Overlapping spans were not looked for. {error}", str(target)))
    merger = merge_all(first, others, adjudication, who)
    steps = [*first.steps, Step("merge", who, now(), tuple(merger.decisions))]
    place = {"status": CONFLICT} if merger.conflicts else first.place
    tagging = reduce(Tagging.joined, (review.tagging for review in reviews))
    ReviewFile.create(target, sources, steps, place, merger.kept, tagging).close()
    return merger._replace(problems=[*problems, *merger.problems])


def merge_all(ours: ReviewFile, others: Sequence[ReviewFile], adjudication: Adjudication | None, who: str) -> Merger:
    kept = {name: each for review in (*others, ours) for name, each in review.kept.items()}
    log, mergers = Log(ours.steps), []
    for theirs in others:
        merger = _planned(log, ours.sources, theirs, who)
        mergers.append(
            _checked(merger, log, theirs, adjudication.with_decisions({}, kept), who) if adjudication else merger
        )
        log.take(Step("merge", who, now(), tuple(mergers[-1].decisions)))
    new = (
        each
        for each in log.current()
        if each.rivals and each != ours.decisions.get(each.subject.unit, {}).get(each.subject)
    )
    return Merger(
        [decision for each in mergers for decision in each.decisions],
        sum(each.taken for each in mergers),
        sum(each.agreed for each in mergers),
        # However many verdicts went into it, one disagreement is one conflict.
        len({frozenset(rival.subject for rival in each.rivals) for each in new}),
        [problem for each in mergers for problem in each.problems],
        kept,
    )


def _joined(
    ours: Decision, theirs: Decision, our_past: Sequence[Decision], their_past: Sequence[Decision], who: str
) -> Decision:
    we_moved_on, they_moved_on = theirs in our_past, ours in their_past
    if ours == theirs or we_moved_on != they_moved_on:
        # One review began as a copy of the other, and only one of the two changed this since.
        return ours if we_moved_on else theirs
    held = positions([ours, theirs])
    definite = [each for each in held if each.verdict is not Verdict.UNSURE] or held
    if any(each.substance != definite[0].substance for each in definite):
        return conflict(ours, held, who)
    return definite[0]._replace(note=" / ".join(dict.fromkeys(each.note for each in held if each.note)))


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
    # Each puts something else in the place of one annotation of the key.
    if shares_key and one.verdict in AGAINST_KEY and other.verdict in AGAINST_KEY and one.scope == other.scope:
        is_whole = not (one.scope and one.scope.values)
        outcomes = [
            each.subject.run if each.verdict is Verdict.RUN_RIGHT else each.correction or () for each in (one, other)
        ]
        return is_whole and outcomes[0] != outcomes[1]
    accepting = (Verdict.RUN_RIGHT, Verdict.BOTH)
    return (shares_key and (one.verdict in AGAINST_KEY) != (other.verdict in AGAINST_KEY)) or (
        shares_run and (one.verdict in accepting) != (other.verdict in accepting)
    )


def _differences(ours: Sources, theirs: ReviewFile) -> Iterator[Problem]:
    if any(each.role == KEY and each.sha256 for each in theirs.sources.changed_from(ours)):
        message = "The two reviews were made on different keys. Verdicts that do not apply to the first are still kept."
        yield Code.OTHER_KEY.problem(message, str(theirs.path))
