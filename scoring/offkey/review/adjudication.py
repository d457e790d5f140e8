"""A review's decisions applied to an evaluation: how each judgment stands, the key as amended, and its scores."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import chain
from types import MappingProxyType
from weakref import WeakKeyDictionary

from offkey.measures.verdicts import policy_of
from offkey.model import Annotation, Counts, Edits, Evaluation, Judgment, Progress, Row, ScoredRun, no_progress, total
from offkey.model.vocabulary import Vocabulary, vocabulary_of
from offkey.review.claims import UnitIndex
from offkey.review.clashes import Habits
from offkey.review.decision import UNDECIDED, Decision
from offkey.review.hearing import Hearing
from offkey.review.keeping import Kept, KnownValues, Recall, to_keep
from offkey.review.log import Decisions
from offkey.review.review_file import ReviewFile
from offkey.review.unit_adjudication import OPEN, Standing, UnitAdjudication


class _Constant:
    """What no verdict changes."""

    def __init__(self, runs: Sequence[ScoredRun], hearing: Hearing | None) -> None:
        requests = hearing.requests if hearing else ()
        self._run = runs[0]
        self._listed = [*runs, *filter(None, [hearing])]
        self.values = KnownValues(runs, [new for each in requests for new in each.places.values() if new])
        self.origins: Mapping[str, frozenset[object]] = {each.id: frozenset(each.sites) for each in requests}
        self.habits = Habits(runs[0])

    @cached_property
    def units(self) -> Mapping[str, None]:
        return dict.fromkeys(unit for run in self._listed for unit in run.units)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        rules = self._run.rules
        if rules.read_schema:
            return rules.read_schema()
        return vocabulary_of(self._run.key.annotations(), rules.notation, policy_of(rules).labels)


class Adjudication:
    """It never changes, so it can be handed to another thread; `with_decisions` gives the next one cheaply.

    There is one amended key for all runs. `runs` are those whose annotations verdicts may bring into it, and the
    methods take any run that was scored against the same key, under any measure.
    """

    def __init__(
        self,
        runs: Sequence[ScoredRun],
        decisions: Decisions,
        kept: Mapping[str, Kept] = MappingProxyType({}),
        hearing: ScoredRun | None = None,
    ) -> None:
        self.kept = kept
        self.hearing = hearing if isinstance(hearing, Hearing) else None
        self._constant = _Constant(runs, self.hearing)
        self.runs = runs
        self.decisions = decisions
        self.policy = policy_of(runs[0].rules)
        self._indexes: dict[str, UnitIndex] = {}
        self._units: dict[str, UnitAdjudication] = {}
        self._unamended: WeakKeyDictionary[ScoredRun, Mapping[str, Counts]] = WeakKeyDictionary()

    @classmethod
    def of(cls, evaluation: Evaluation, review: ReviewFile | None = None) -> Adjudication:
        decisions, kept = (review.decisions, review.kept) if review else ({}, {})
        return cls(evaluation.runs, decisions, kept, evaluation.hearing)

    def with_decisions(self, decisions: Decisions, kept: Mapping[str, Kept] | None = None) -> Adjudication:
        other = copy(self)
        other.decisions, other.kept = decisions, self.kept if kept is None else kept
        known = self._units.copy().items()
        other._units = {name: unit for name, unit in known if unit.decisions is decisions.get(name)}
        return other

    @property
    def vocabulary(self) -> Vocabulary:
        return self._constant.vocabulary

    @property
    def habits(self) -> Habits:
        return self._constant.habits

    @property
    def listed(self) -> list[ScoredRun]:
        """All whose judgments take verdicts."""
        return [*([self.hearing] if self.hearing else []), *self.runs]

    def covers(self, unit: str) -> bool:
        return unit in self._constant.units

    def index(self, unit: str) -> UnitIndex:
        if unit not in self._indexes:
            self._indexes.setdefault(unit, UnitIndex(unit, self.runs))
        return self._indexes[unit]

    def prepare(self, run: ScoredRun, unit: str) -> None:
        """Do now what would otherwise hold up the first verdict in a long document."""
        self.index(unit).of_run(run)
        for judgment in run.judgments(unit)[:1]:
            run.id_of(judgment)
        self.unit(unit).footprints(self.decisions.get(unit, ()))

    def unit(self, name: str) -> UnitAdjudication:
        if name not in self._units:
            index, decisions = self.index(name), self.decisions.get(name, {})
            recall = Recall(index, self.kept, self._constant.values)
            self._units.setdefault(
                name, UnitAdjudication(index, self.policy, decisions, recall, self._constant.origins)
            )
        return self._units[name]

    def to_keep(self, decisions: Iterable[Decision] | None = None) -> dict[str, Kept]:
        """What these decisions, or all, take from the runs and the review does not keep yet."""
        if decisions is None:
            decisions = (each for own in self.decisions.values() for each in own.values())
        kept: dict[str, Kept] = {}
        for decision in decisions:
            if (unit := decision.subject.unit) in self._constant.units:
                kept |= to_keep(self.index(unit), self.policy, decision, self.kept)
        return kept

    def units(self, run: ScoredRun | None = None, progress: Progress = no_progress) -> Iterator[UnitAdjudication]:
        """Those with decisions, among the units that one run, or any, is scored on."""
        names = [name for name in (run.units if run else self._constant.units) if self.decisions.get(name)]
        for done, name in enumerate(names):
            progress("Applying the verdicts", done, len(names))
            yield self.unit(name)

    def standing(self, run: ScoredRun, judgment: Judgment) -> Standing:
        if not self.decisions.get(judgment.unit):
            return OPEN
        return self.unit(judgment.unit).standing(run, judgment)

    def standings(self, run: ScoredRun) -> dict[Judgment, Standing]:
        """Of every judgment of the run that has a verdict or is in conflict, in reading order."""
        return {judgment: standing for unit in self.units(run) for judgment, standing in unit.standings(run).items()}

    def tally(self, run: ScoredRun, differences: int | None = None, progress: Progress = no_progress) -> Counter[str]:
        """How many of the run's differences have each status. Give their number, if it is known."""
        if differences is None:
            differences = sum(judgment.differs for judgment in run.judgments())
        tally: Counter[str] = Counter()
        for unit in self.units(run, progress):
            tally.update(unit.tally(run))
        tally[UNDECIDED] += differences - tally.total()
        return tally

    def what_if(self, run: ScoredRun, progress: Progress = no_progress) -> Row:
        """The run's headline against the key as amended. Only the units that changed are judged again."""
        if run not in self._unamended:
            self._unamended[run] = {unit: run.counts(unit) for unit in run.units}
        amended = {unit.index.unit: unit.counts(run) for unit in self.units(run, progress)}
        return run.measure.row(total({**self._unamended[run], **amended}.values()))

    def rescored(self, run: ScoredRun) -> ScoredRun:
        """The run against the key as amended, for the whole score table or for its judgments."""
        amended = {unit.index.unit: unit.amendment.annotations for unit in self.units() if not unit.amendment.is_empty}
        return run.but(key=replace(run.key, name=f"{run.key.name}, as amended", units={**run.key.units, **amended}))

    def edits(self, progress: Progress = no_progress) -> Edits:
        replaced: dict[Annotation, Annotation | None] = {}
        added: list[tuple[str, Annotation]] = []
        for unit in self.units(progress=progress):
            replaced.update(unit.amendment.edits.replaced)
            added += unit.amendment.edits.added
        return Edits(replaced, added)

    def lapsed(self, progress: Progress = no_progress) -> list[Decision]:
        """The decisions that no longer apply, since what they were about has changed or gone."""
        unscored = (
            decisions.values() for name, decisions in self.decisions.items() if name not in self._constant.units
        )
        return list(chain(*(unit.lapsed for unit in self.units(progress=progress)), *unscored))

    def additions(self) -> list[Decision]:
        """Of what both sides missed, whether agreed on or in conflict."""
        return [
            decision
            for unit in self.units()
            for subject, decision in unit.decisions.items()
            if subject.missed and (subject in unit.rulings or decision.rivals)
        ]

    def outlasting(self) -> list[Decision]:
        """Those that still change the key, although no run has their annotations, or no site asks, any more."""
        return [
            unit.decisions[subject]
            for unit in self.units()
            for subject in unit.rulings
            if (subject.run and unit.index.find(subject) is None)
            or (subject.request and subject.request not in self._constant.origins)
        ]
