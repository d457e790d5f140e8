"""The decisions on one unit, applied to the annotations that are there now."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from types import MappingProxyType
from typing import NamedTuple

from offkey.analysis.roots import Dependencies
from offkey.measures.coreference.judge import REGROUPING
from offkey.measures.verdicts import Ruling, Verdict, VerdictPolicy
from offkey.model import NOTHING, WHOLE, Annotation, Cause, Counts, Judgment, Outcome, Scope, ScoredRun, total
from offkey.model.annotation import parts_of
from offkey.review.amendment import AmendedUnit
from offkey.review.changes import Places, Unfit, edits_of, placed
from offkey.review.claims import UnitIndex, fingerprint_of
from offkey.review.clashes import Footprint
from offkey.review.corrections import Lost, corrected, restored_answers, sources_of
from offkey.review.decision import CONFLICT, UNDECIDED, Decision, Subject
from offkey.review.keeping import NEEDING_THE_RUN, Recall

AGAINST_KEY = (Verdict.RUN_RIGHT, Verdict.NEITHER)

_INHERITED = (Verdict.KEY_RIGHT, Verdict.RUN_RIGHT, Verdict.BOTH)
_COMBINED: dict[tuple[Verdict | None, ...], Verdict] = {
    (Verdict.KEY_RIGHT, Verdict.RUN_RIGHT): Verdict.BOTH,
    (Verdict.RUN_RIGHT, Verdict.KEY_RIGHT): Verdict.NEITHER,
    (Verdict.NEITHER, Verdict.KEY_RIGHT): Verdict.NEITHER,
    (Verdict.RUN_RIGHT, Verdict.NEITHER): Verdict.NEITHER,
    (Verdict.NEITHER, Verdict.RUN_RIGHT): Verdict.RUN_RIGHT,
    (Verdict.KEY_RIGHT, Verdict.NEITHER): Verdict.KEY_RIGHT,
}
"""The verdict on a near miss whose halves, the key's and the run's, were decided apart."""


class Standing(NamedTuple):
    """How a judgment stands in a review."""

    verdict: Verdict | None = None
    decisions: tuple[Decision, ...] = ()
    """Those on its own annotations: usually one, or two if its halves were decided apart."""
    through: Annotation | None = None
    """If it has no verdict of its own: the annotation whose verdict settled it, through links."""

    @property
    def status(self) -> str:
        """The verdict, `conflict` or `undecided`."""
        return self.verdict or (CONFLICT if any(each.rivals for each in self.decisions) else UNDECIDED)

    @property
    def note(self) -> str:
        return " ".join(dict.fromkeys(each.note for each in self.decisions if each.note))


OPEN = Standing()


class UnitAdjudication:
    """It never changes, and works things out when first asked."""

    def __init__(
        self,
        index: UnitIndex,
        policy: VerdictPolicy,
        decisions: Mapping[Subject, Decision],
        recall: Recall,
        origins: Mapping[str, frozenset[object]] = MappingProxyType({}),
    ) -> None:
        """`origins` has the sites that made each request."""
        self.origins = origins
        self.index = index
        self.recall = recall
        self.decisions = decisions
        self.policy = policy
        self._rulings: dict[Subject, Ruling | None] = {}
        self._standings: dict[ScoredRun, dict[Judgment, Standing]] = {}
        self._counts: dict[ScoredRun, Counts] = {}
        self._differing: dict[ScoredRun, list[Judgment]] = {}
        self._rejudged: dict[ScoredRun, Sequence[Judgment]] = {}
        self._tallies: dict[ScoredRun, Counter[str]] = {}

    @cached_property
    def rulings(self) -> dict[Subject, Ruling]:
        """The verdicts whose annotations are still there, oldest first."""
        return {each.subject: ruling for each in self._in_order if (ruling := self._ruling_of(each))}

    @cached_property
    def amendment(self) -> AmendedUnit:
        return self.amended_by(list(self.rulings))

    def amended_by(self, subjects: Sequence[Subject]) -> AmendedUnit:
        rulings = {each: self.rulings[each] for each in subjects if self.rulings[each].verdict is not Verdict.UNSURE}
        repeats = {first for each, ruling in rulings.items() if "-" in "".join(each.run) for first in ruling.run}
        return AmendedUnit(self.index, self.policy, rulings.values(), self._verdict_on, repeats, self.recall.judgments)

    def counts(self, run: ScoredRun) -> Counts:
        """The run's, against the key as amended."""
        if run not in self._counts:
            unit, amendment = self.index.unit, self.amendment
            if amendment.is_empty:
                self._counts[run] = run.counts(unit)
            elif run.measure.tally:
                self._counts[run] = run.measure.tally(amendment.annotations, run.annotations(unit)[1])
            else:
                self._counts[run] = total(each.counts for each in self._judged_again(run))
        return self._counts[run]

    def may_make_differences(self, run: ScoredRun) -> bool:
        """A quick test. A measure that can be tallied takes each annotation by itself, so one must be touched."""
        if not run.measure.tally:
            return True
        judgments = map(self.index.of_run(run).dependencies.judgment_of, self.amendment.edits.replaced)
        return any(each and not each.differs for each in judgments)

    def still_differing(self, run: ScoredRun) -> list[Judgment]:
        """The run's judgments whose annotations are in a difference against the key as amended."""
        if run not in self._differing:
            self._differing[run] = self._still_differing(run)
        return self._differing[run]

    def _still_differing(self, run: ScoredRun) -> list[Judgment]:
        if all(each.verdict is Verdict.UNSURE or each.verdict is Verdict.KEY_RIGHT for each in self.decisions.values()):
            return []
        judged, original_of = self.index.of_run(run), self.amendment.original_of
        held = (
            one for each in self._judged_again(run) if each.differs for one in (*map(original_of, each.key), *each.run)
        )
        found = judged.in_order(set(filter(None, map(judged.dependencies.judgment_of, held))))
        self._rejudged.pop(run, None)
        return found

    def _judged_again(self, run: ScoredRun) -> Sequence[Judgment]:
        unit = self.index.unit
        if self.amendment.is_empty:
            return run.judgments(unit)
        known = self._rejudged.get(run)
        return known or self._rejudged.setdefault(
            run, run.measure.judge(unit, self.amendment.annotations, run.annotations(unit)[1])
        )

    def footprints(self, subjects: Iterable[Subject]) -> dict[Subject, Footprint]:
        """Of those of these decisions that change or uphold something."""
        known, found = self.index.footprints, {}
        for subject in subjects:
            if decision := self.decisions.get(subject):
                if subject not in known or known[subject][0] is not decision:
                    known[subject] = decision, self._footprint(decision)
                if footprint := known[subject][1]:
                    found[subject] = footprint
        return found

    def _footprint(self, decision: Decision) -> Footprint | None:
        ruling = None if decision.verdict is Verdict.UNSURE else self._ruling_of(decision)
        if ruling is None:
            return None
        edits = ruling.edits or self.policy.amend(ruling, self.index.key)
        is_upheld = ruling.verdict not in AGAINST_KEY and ruling.edits is None
        upheld = [each for each in ruling.key if each not in edits.replaced] if is_upheld else []
        origins = self.origins.get(decision.subject.request) or self._runs_with(decision.subject)
        return Footprint(edits, origins, upheld, ruling.scope)

    def _runs_with(self, subject: Subject) -> frozenset[object]:
        index = self.index
        if subject.run:
            return frozenset(n for n, claims in enumerate(index.run_claims) if claims.find(subject.run) is not None)
        if not subject.key:
            return frozenset()
        holders = (index.of_run(run).holding([fingerprint_of(subject.key[0])]) for run in index.runs)
        missing = [n for n, own in enumerate(holders) if any(index.subject_of(each) == subject for each in own)]
        return frozenset(missing or range(len(index.runs)))

    def decision_behind(self, annotation: Annotation) -> Decision | None:
        """For one that was added to the key as amended."""
        ruling = self.amendment.cause_of_added(annotation)
        return next((self.decisions[subject] for subject, each in self.rulings.items() if each is ruling), None)

    def is_at_hand(self, subject: Subject) -> bool:
        """Whether the run that a verdict was about is still among the review's."""
        return not subject.run or bool(self._runs_with(subject))

    def is_inherited(self, subject: Subject) -> bool:
        judgment = self.index.judgment_on(subject)
        return judgment is not None and judgment.cause == Cause.LINK

    def places_of(self, decision: Decision) -> Places:
        """Those of a decision that spells its change out. Raises Lost."""
        index = self.index
        return placed(decision.change or (), index.key_claims, index.runs[0], self.policy, self.recall.values)

    def target(self, fingerprint: str) -> Annotation:
        """What a corrected link leads to: the key's annotation, one added by hand, or a run's. Raises Lost."""
        if twins := self.index.key_claims.twins.get(fingerprint):
            return twins[0]
        addition = self.decisions.get(Subject(self.index.unit, missed=fingerprint))
        if addition and (ruling := self._ruling_of(addition)) and ruling.corrected:
            return ruling.corrected
        if found := self.recall.find([fingerprint]):
            return found[0]
        raise Lost

    def tally(self, run: ScoredRun) -> Counter[str]:
        """How many of the run's differences have each status, but for those that are simply open."""
        if run not in self._tallies:
            standings = self.standings(run).items()
            self._tallies[run] = Counter(standing.status for judgment, standing in standings if judgment.differs)
        return self._tallies[run]

    def standing(self, run: ScoredRun, judgment: Judgment) -> Standing:
        if judgment.request:
            decision = self.decisions.get(self.index.subject_of(judgment))
            return Standing(decision.verdict, (decision,)) if decision else OPEN
        judged = self.index.of_run(run)
        if self.index.has_links or judgment not in judged:
            return self.standings(run).get(judgment, OPEN)
        # No other judgment bears on it, so the window need not wait for them all.
        return self._own(judgment)

    def standings(self, run: ScoredRun) -> Mapping[Judgment, Standing]:
        """Of those of the run's judgments that are not simply open."""
        if run not in self._standings and any(each.request for each in run.judgments(self.index.unit)[:1]):
            every = {each: self.standing(run, each) for each in run.judgments(self.index.unit)}
            self._standings[run] = {each: standing for each, standing in every.items() if standing is not OPEN}
        if run not in self._standings:
            judged = self.index.of_run(run)
            brought = {annotation.fingerprint: ruling for annotation, ruling in self.amendment.brought.items()}
            named = {fingerprint_of(claim) for latest in self._latest for claim in latest}
            own = {judgment: self._own(judgment) for judgment in judged.holding(named)}
            for judgment in judged.holding(brought):
                cause = next((brought[each.fingerprint] for each in judgment.run if each.fingerprint in brought), None)
                if cause and own.get(judgment, OPEN) is OPEN and judgment.differs:
                    own[judgment] = Standing(Verdict.RUN_RIGHT, through=(cause.run or cause.key or judgment.run)[0])
            own = {judgment: standing for judgment, standing in own.items() if standing is not OPEN}
            heirs = {heir for root in own for heir in judged.dependencies.dependants(root)} - own.keys()
            found = own | {heir: _inherited(heir, judged.dependencies, own) for heir in heirs}
            self._standings[run] = {each: found[each] for each in judged.in_order(found) if found[each] is not OPEN}
        return self._standings[run]

    @cached_property
    def lapsed(self) -> list[Decision]:
        """The decisions that no longer apply."""
        standings = (standing for run in self.index.runs for standing in self.standings(run).values())
        used = {decision.subject for standing in standings for decision in standing.decisions}
        return [
            decision
            for subject, decision in self.decisions.items()
            if not (
                subject in used or subject in self.rulings or (decision.rivals and (subject.missed or subject.request))
            )
        ]

    @cached_property
    def unfulfilled(self) -> list[Decision]:
        """Those that would change the key as it still is, but need what is gone or cannot be accepted."""
        index = self.index
        unlinked = [each for each in self.lapsed if self._is_lost(each)]
        return unlinked + [
            decision
            for subject, decision in self.decisions.items()
            if decision.verdict in NEEDING_THE_RUN
            and decision not in unlinked
            and subject not in self.rulings
            and (decision.verdict is not Verdict.BOTH or self.policy.holds_alternatives)
            and (subject.key or decision.correction or decision.verdict is not Verdict.NEITHER)
            and subject.run
            and index.key_claims.find(subject.key) is not None
            and not self._is_moot(subject, decision.verdict)
            and not self._is_overtaken(decision)
        ]

    def _is_lost(self, decision: Decision) -> bool:
        """Whether a change that was spelt out still fits the key, but its words cannot be had."""
        try:
            self.places_of(decision)
        except Lost as error:
            return not isinstance(error, Unfit)
        return False

    def ruling_for(self, decision: Decision) -> Ruling | None:
        """Of a decision that is yet to be recorded."""
        return self._unchecked_ruling(decision, decision.verdict) if decision.verdict else None

    def misplaced_by(self, decision: Decision) -> str:
        """The offsets of a span that the decision would put into the key, and that selects nothing in the text."""
        ruling = self.ruling_for(decision)
        return self._misplaced(ruling) if ruling else ""

    def _misplaced(self, ruling: Ruling) -> str:
        if self.index.runs[0].key.is_pooled or ruling.verdict not in NEEDING_THE_RUN:
            return ""
        brought = filter(None, [ruling.corrected]) if ruling.verdict is Verdict.NEITHER else ruling.run[:1]
        own = {span for each in ruling.key for part in parts_of(each) for span in part.spans}
        for part in (part for each in brought for part in parts_of(each)):
            new = [span for span in part.spans if span not in own]
            text = self.index.text(part.document) if new else None
            if any(not 0 <= start <= end <= (end if text is None else len(text)) for start, end, _ in new):
                return part.offsets
        return ""

    def _is_overtaken(self, decision: Decision) -> bool:
        return not (self._stands(decision, 0) and self._stands(decision, 1))

    @cached_property
    def _latest(self) -> tuple[dict[str, Decision], dict[str, Decision]]:
        """The last decision on each claim of the key, and of the runs."""
        decisions = self._in_order
        return (
            {claim: each for each in decisions for claim in each.subject.key},
            {claim: each for each in decisions for claim in each.subject.run},
        )

    @cached_property
    def _in_order(self) -> list[Decision]:
        """By when they were given, so that a verdict which Undo brings back does not become the latest."""
        return sorted(self.decisions.values(), key=attrgetter("time"))

    def _ruling_of(self, decision: Decision) -> Ruling | None:
        if decision.subject not in self._rulings:
            try:
                ruling = self.ruling_for(decision)
            except Lost:
                ruling = None
            self._rulings[decision.subject] = None if ruling and self._misplaced(ruling) else ruling
        return self._rulings[decision.subject]

    def _recalled(self, decision: Decision) -> tuple[tuple[Annotation, ...], tuple[Annotation, ...]] | None:
        """A verdict outlasts the run for as long as it changes the key."""
        subject, scope = decision.subject, decision.scope or WHOLE
        changes_key = decision.verdict is Verdict.RUN_RIGHT or (
            self.policy.holds_alternatives if decision.verdict is Verdict.BOTH else subject.key or decision.correction
        )
        if decision.verdict not in NEEDING_THE_RUN or not changes_key or self._is_overtaken(decision):
            return None
        key, run = self.index.key_claims.find(subject.key), self.recall.find(subject.run)
        if key is None or run is None:
            return None
        is_needed = decision.verdict is not Verdict.NEITHER or decision.correction
        if is_needed and any(scope.covers(name) for each in run for name in self.recall.lost.get(each, ())):
            return None
        return key, run

    def _scope_of(self, decision: Decision, key: tuple[Annotation, ...], run: tuple[Annotation, ...]) -> Scope:
        if decision.scope:
            return decision.scope
        scored, judgment = self.index.runs[0], self.index.judgment_on(decision.subject)
        if judgment and not judgment.differs and decision.verdict is Verdict.RUN_RIGHT:
            return WHOLE
        judgment = judgment or Judgment(self.index.unit, Outcome.NEAR_MISS, key, run, NOTHING)
        return scored.measure.scope(judgment, scored.annotations(self.index.unit)[1])

    def _unchecked_ruling(self, decision: Decision, verdict: Verdict) -> Ruling | None:
        index, subject = self.index, decision.subject
        if decision.change is not None or subject.request:
            places = self.places_of(decision)
            edits, subjects = edits_of(subject.unit, places, index.in_key), list(places)[:1]
            own = tuple(each for each in subjects if each in edits.replaced)
            return Ruling(subject.unit, verdict, own, (), next(iter(places.values()), None), edits=edits)
        found = index.find(subject) or self._recalled(decision)
        if found is None:
            return None
        key, run = found
        first, right, answers = next(iter(key + run), None), None, {}
        if decision.correction or decision.answers:
            text = index.text(decision.document)
            sources = sources_of(text, key + run)
            answers = restored_answers(decision.answers, sources)
            if decision.correction:
                base = first or Annotation(decision.document, decision.label)
                right = corrected(decision.correction, base, next(iter(run), None), text, sources, self.target)
                right = self.policy.completed(right) if right.links else right
        if subject.missed:
            is_there = right is None or right.fingerprint in index.key_claims.twins
            return None if is_there else Ruling(subject.unit, verdict, (), (), right, answers)
        if not index.judgment_on(subject):
            if self._is_moot(subject, verdict):
                return None
            # The halves are no longer paired, and either may have been decided anew since.
            key = key if self._stands(decision, 0) else ()
            run = run if self._stands(decision, 1) else ()
            right = right if first in key + run else None
        if not (key or run):
            return None
        return Ruling(subject.unit, verdict, key, run, right, answers=answers, scope=self._scope_of(decision, key, run))

    def _stands(self, decision: Decision, side: int) -> bool:
        """Whether no later verdict is about the same claims of one side, and about the same parts of them."""
        # One chain of a run is in the judgment of each of the key's that it touches.
        for claim in () if side and decision.scope == REGROUPING else decision.subject[1 + side]:
            later = self._latest[side].get(claim, decision)
            if later.time > decision.time and _overlap(later.scope or WHOLE, decision.scope or WHOLE):
                return False
        return True

    def _is_moot(self, subject: Subject, verdict: Verdict) -> bool:
        """Whether key and run have come to agree, in a way that the verdict has nothing against."""
        index = self.index
        if subject.run and subject.run != subject.key and all(claim in index.key_claims.twins for claim in subject.run):
            return True
        is_found = all(claim in claims.twins for claims in index.run_claims for claim in subject.key)
        return bool(subject.key) and is_found and verdict not in AGAINST_KEY

    def _own(self, judgment: Judgment) -> Standing:
        subject = self.index.subject_of(judgment)
        if exact := self.decisions.get(subject):
            if exact.verdict is Verdict.RUN_RIGHT and exact.scope and not _settles(exact.scope, judgment):
                return Standing(None, (exact,))
            return Standing(exact.verdict, (exact,)) if exact.rivals or self._ruling_of(exact) else OPEN
        halves = []
        for claims, latest in zip((subject.key, subject.run), self._latest, strict=True):
            found = [latest.get(claim) or latest.get(fingerprint_of(claim)) for claim in claims]
            # A verdict against the key carries over only together with what it puts in the key's place.
            usable = [each for each in found if each and (self._ruling_of(each) or each.verdict not in AGAINST_KEY)]
            halves.append(usable[0] if usable and len(usable) == len(found) else None)
        if not judgment.differs:
            is_wrong = halves[0] and halves[0].verdict in AGAINST_KEY and halves[0].subject.key == subject.key
            is_own = (
                halves[0] and is_wrong and (not halves[0].subject.run or not self.index.judgment_on(halves[0].subject))
            )
            return Standing(Verdict.NEITHER, (halves[0],)) if halves[0] and is_own else OPEN
        decisions = [each for each in halves if each]
        if len(decisions) < bool(subject.key) + bool(subject.run):
            return OPEN
        verdicts = tuple(each.verdict for each in decisions)
        verdict = verdicts[0] if len(set(verdicts)) == 1 else _COMBINED.get(verdicts)
        return Standing(verdict, tuple({each.subject: each for each in decisions}.values()))

    def _verdict_on(self, judgment: Judgment, dependencies: Dependencies) -> Verdict | None:
        own = {each: self._own(each) for each in (judgment, *dependencies.roots(judgment))}
        return own[judgment].verdict or _inherited(judgment, dependencies, own).verdict


def _overlap(one: Scope, other: Scope) -> bool:
    if one.values and other.values:
        return not set(one.values).isdisjoint(other.values)
    return not (one.values or other.values) or WHOLE in (one, other)


def _settles(scope: Scope, judgment: Judgment) -> bool:
    """A span that was accepted under one measure leaves the properties to be decided under another."""
    return all(part.agrees or scope.covers(part.name) for part in judgment.parts)


def _inherited(judgment: Judgment, dependencies: Dependencies, own: Mapping[Judgment, Standing]) -> Standing:
    """A difference that lies only in its links is settled once its roots all have the same verdict."""
    if judgment.cause != Cause.LINK:
        return OPEN
    roots = dependencies.roots(judgment)
    verdicts = {own.get(root, OPEN).verdict for root in roots}
    if len(verdicts) == 1 and (verdict := verdicts.pop()) in _INHERITED:
        return Standing(verdict, through=roots[0].first)
    return OPEN
