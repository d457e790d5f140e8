"""Between annotations and the fingerprints that verdicts are stored against, one unit at a time."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

from offkey.analysis.roots import Dependencies
from offkey.model import Annotation, Judgment, ScoredRun
from offkey.review.decision import Subject


def fingerprint_of(claim: str) -> str:
    return claim.partition("-")[0]


class Claims:
    """One side's. A claim is a fingerprint, and stands for all annotations that say the same; where a measure judges
    those one by one, it takes `-1`, `-2` and so on."""

    def __init__(self, annotations: Iterable[Annotation]) -> None:
        self.twins: dict[str, list[Annotation]] = {}
        for annotation in dict.fromkeys(annotations):
            self.twins.setdefault(annotation.fingerprint, []).append(annotation)

    def naming(self, held: Sequence[Annotation]) -> tuple[str, ...]:
        claims = set()
        own = set(held)
        for fingerprint in {annotation.fingerprint for annotation in held}:
            twins = self.twins.get(fingerprint, ())
            numbered = [f"{fingerprint}-{number}" for number, twin in enumerate(twins, 1) if twin in own]
            claims.update(numbered if 0 < len(numbered) < len(twins) else [fingerprint])
        return tuple(sorted(claims))

    def find(self, claims: Iterable[str]) -> tuple[Annotation, ...] | None:
        """None unless all are there."""
        found: list[Annotation] = []
        for claim in claims:
            fingerprint, _, number = claim.partition("-")
            twins = [twin for each, twin in enumerate(self.twins.get(fingerprint, ()), 1) if number in ("", str(each))]
            if not twins:
                return None
            found += twins
        return tuple(found)


class UnitIndex:
    """What the key and the runs under review say in one unit. It does not depend on any verdict."""

    def __init__(self, unit: str, runs: Sequence[ScoredRun]) -> None:
        self.unit = unit
        self.runs = runs
        self.key = runs[0].annotations(unit)[0]
        self._judgments = [run.judgments(unit) for run in runs]
        # A measure may judge annotations of its own making, beside those that were read.
        self.key_claims = Claims(chain(self.key, *(each.key for judged in self._judgments for each in judged)))
        self.run_claims = [
            Claims(chain(run.annotations(unit)[1], *(each.run for each in judged)))
            for run, judged in zip(runs, self._judgments, strict=True)
        ]
        self._subjects: dict[Judgment, Subject] = {}
        self._dependencies: dict[ScoredRun, Dependencies] = {}

    def text(self, document: str) -> str | None:
        return self.runs[0].text(document)

    def subject_of(self, judgment: Judgment) -> Subject:
        if judgment not in self._subjects:
            first = judgment.run[0] if judgment.run else None
            holders = (each for each in self.run_claims if first and first in each.twins.get(first.fingerprint, ()))
            run = next(holders, self.run_claims[0]).naming(judgment.run)
            self._subjects[judgment] = Subject(self.unit, self.key_claims.naming(judgment.key), run)
        return self._subjects[judgment]

    @cached_property
    def judged(self) -> dict[Subject, Judgment]:
        return {self.subject_of(judgment): judgment for judged in self._judgments[::-1] for judgment in judged}

    def find(self, subject: Subject) -> tuple[tuple[Annotation, ...], tuple[Annotation, ...]] | None:
        """The key's annotations and the run's, if they are all still there."""
        if judgment := self.judged.get(subject):
            return judgment.key, judgment.run
        key = self.key_claims.find(subject.key)
        run = next((found for each in self.run_claims if (found := each.find(subject.run)) is not None), None)
        return None if key is None or run is None else (key, run)

    def dependencies(self, run: ScoredRun) -> Dependencies:
        if run not in self.runs:
            return Dependencies(run.judgments(self.unit))
        if run not in self._dependencies:
            self._dependencies[run] = Dependencies(run.judgments(self.unit))
        return self._dependencies[run]

    def judgment_of(self, annotation: Annotation) -> tuple[Judgment, Dependencies] | None:
        for dependencies in map(self.dependencies, self.runs):
            if judgment := dependencies.judgment_of(annotation):
                return judgment, dependencies
        return None

    @cached_property
    def in_key(self) -> frozenset[Annotation]:
        return frozenset(self.key)

    @cached_property
    def in_runs(self) -> frozenset[Annotation]:
        return frozenset(annotation for run in self.runs for annotation in run.annotations(self.unit)[1])

    @cached_property
    def linked_from(self) -> dict[Annotation, list[Annotation]]:
        """For each of the key's annotations, those that link to it."""
        sources = defaultdict(list)
        for annotation in self.key:
            for _, target in annotation.links:
                sources[target].append(annotation)
        return dict(sources)
