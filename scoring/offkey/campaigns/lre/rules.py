"""One test, under one condition."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from weakref import WeakKeyDictionary

from offkey.campaigns.lre.amend import LrePolicy
from offkey.campaigns.lre.notation import LreNotation
from offkey.measures.detection.cost import score
from offkey.measures.detection.judge import answers_by_target, judge, truth_of
from offkey.measures.detection.tables import nist_tables
from offkey.model import (
    NOTHING,
    Annotation,
    Counts,
    Explanation,
    Judgment,
    Measure,
    Outcome,
    Rules,
    ScoredRun,
    Scores,
    Side,
    total,
)
from offkey.model.detection import Confusions, DetCurve, Trial
from offkey.model.measure import Grid
from offkey.model.schemes.lre import OUT_OF_SET, TARGETS, is_accepted

DETECTION = "detection"


class LreRules(Rules):
    unit_noun = "segment"
    has_text = False
    notation = LreNotation()
    codes = frozenset(["T", "F", "3", "10", "30", OUT_OF_SET, *(name for own in TARGETS.values() for name in own)])

    def __init__(
        self, title: str, test: str, targets: Sequence[str], is_open: bool, durations: Mapping[str, str]
    ) -> None:
        """`durations` has the segments to score, if their language is one that the condition takes."""
        self.policy = LrePolicy(test)
        self.targets = targets
        self.is_open = is_open
        self._durations = durations
        self._curves: WeakKeyDictionary[ScoredRun, DetCurve] = WeakKeyDictionary()
        judge_segment, cost = partial(judge, targets, is_open), partial(score, targets)
        super().__init__(
            [Measure(DETECTION, title, judge_segment, cost, "NIST's scorer", lead="cavg", higher_is_better=False)]
        )

    def scored_units(self, key: Side, run: Side) -> Iterable[str]:
        return [unit for unit in self._durations if truth_of(key.units.get(unit, ()), self.targets, self.is_open)]

    def group_of(self, unit: str) -> str:
        return f"{self._durations[unit]} s" if self._durations.get(unit) else ""

    def tally(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Mapping[str, Counts]:
        judgments = self.measures[0].judge(unit, key, run)
        rows = {f"{DETECTION}:{judgment.label}": judgment.counts for judgment in judgments}
        return {DETECTION: total(rows.values()), **rows}

    def overall_scores(self, run: ScoredRun) -> Scores:
        return {"min_cavg": self.det_curve(run).best.cost}

    def grids(self, run: ScoredRun) -> Sequence[Grid]:
        rows = {row.measure: row.counts for row in run.rows}
        return nist_tables({target: rows.get(f"{DETECTION}:{target}", NOTHING) for target in self.targets})

    def trials(self, run: ScoredRun, unit: str) -> Sequence[Trial]:
        key, side = run.annotations(unit)
        answers = answers_by_target(side)
        trials = []
        for judgment in run.judgments(unit):
            answer = answers.get(target := judgment.label)
            trials.append(
                Trial(target, key[0].label, answer.confidence if answer else None, is_accepted(answer), judgment)
            )
        return trials

    def det_curve(self, run: ScoredRun) -> DetCurve:
        from offkey.measures.detection.det import det_curve, language_weights

        if run not in self._curves:
            trials = [trial for unit in run.units for trial in self.trials(run, unit)]
            self._curves[run] = det_curve(trials, language_weights(trials))
        return self._curves[run]

    def confusions(self, run: ScoredRun) -> Confusions:
        cells: defaultdict[tuple[str, str], list[Trial]] = defaultdict(list)
        for unit in run.units:
            for trial in self.trials(run, unit):
                cells[trial.truth, trial.target].append(trial)
        present = {truth for truth, _ in cells}
        return Confusions(self.targets, [each for each in (*self.targets, OUT_OF_SET) if each in present], dict(cells))

    def explain(self, judgment: Judgment, run: ScoredRun) -> Sequence[Explanation]:
        trials = self.trials(run, judgment.unit)
        ranked = sorted((trial for trial in trials if trial.score is not None), key=lambda trial: -(trial.score or 0))
        if not trials:
            return ()
        truth = run.annotations(judgment.unit)[0][0]
        sentences = [f"The key says {truth.get('language') or truth.label}."]
        place = next((index for index, trial in enumerate(ranked) if trial.target == judgment.label), None)
        if place is None:
            sentences.append(f"The run has no {judgment.label} trial for it, which counts as F.")
        else:
            trial = ranked[place]
            sentences.append(f"For {trial.target} the run scores {trial.score:g} and says {'FT'[trial.accepted]}.")
            if place and judgment.outcome is not Outcome.TN:
                sentences.append(f"Its highest score is {ranked[0].score:g}, for {ranked[0].target}.")
        return [Explanation(f"Segment {judgment.unit}", ((" ".join(sentences),),))]
