"""Between annotations and the fingerprints that verdicts are stored against, one unit at a time."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from weakref import WeakKeyDictionary

from offkey.analysis.roots import Dependencies
from offkey.model import Annotation, Judgment, ScoredRun
from offkey.review.clashes import Footprint
from offkey.review.decision import Decision, Subject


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


class Judged:
    """One run's judgments on a unit, indexed so that a verdict costs no more in a long document than in a short one."""

    def __init__(self, judgments: Sequence[Judgment]) -> None:
        self.dependencies = Dependencies(judgments)
        self._rank = {judgment: rank for rank, judgment in enumerate(judgments)}
        self._holders: dict[str, list[Judgment]] = {}
        for judgment in judgments:
            for annotation in judgment.key + judgment.run:
                self._holders.setdefault(annotation.fingerprint, []).append(judgment)

    def __contains__(self, judgment: Judgment) -> bool:
        return judgment in self._rank

    def holding(self, fingerprints: Iterable[str]) -> Iterable[Judgment]:
        return dict.fromkeys(judgment for each in fingerprints for judgment in self._holders.get(each, ()))

    def in_order(self, judgments: Iterable[Judgment]) -> list[Judgment]:
        return sorted(judgments, key=self._rank.__getitem__)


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
        self.has_links = any(
            each.links for run in runs for side in run.annotations(unit) for each in side if each.fields
        )
        self._subjects: dict[Judgment, Subject] = {}
        self.footprints: dict[Subject, tuple[Decision, Footprint | None]] = {}
        """What each decision would do by itself, kept from one verdict to the next."""
        self._by_subject: dict[Subject, Judgment] = {}
        self._of_run = WeakKeyDictionary(zip(runs, map(Judged, self._judgments), strict=True))

    def text(self, document: str) -> str | None:
        return self.runs[0].text(document)

    def subject_of(self, judgment: Judgment) -> Subject:
        if judgment.request:
            return Subject(self.unit, request=judgment.request)
        if judgment not in self._subjects:
            first = judgment.run[0] if judgment.run else None
            holders = (each for each in self.run_claims if first and first in each.twins.get(first.fingerprint, ()))
            run = next(holders, self.run_claims[0]).naming(judgment.run)
            self._subjects[judgment] = Subject(self.unit, self.key_claims.naming(judgment.key), run)
        return self._subjects[judgment]

    def judgment_on(self, subject: Subject) -> Judgment | None:
        """That of the first run which has one."""
        if subject not in self._by_subject:
            for run in self.runs:
                for judgment in self.of_run(run).holding(map(fingerprint_of, (subject.run or subject.key)[:1])):
                    if self.subject_of(judgment) == subject:
                        return self._by_subject.setdefault(subject, judgment)
        return self._by_subject.get(subject)

    def find(self, subject: Subject) -> tuple[tuple[Annotation, ...], tuple[Annotation, ...]] | None:
        """The key's annotations and the run's, if they are all still there."""
        if judgment := self.judgment_on(subject):
            return judgment.key, judgment.run
        key = self.key_claims.find(subject.key)
        run = next((found for each in self.run_claims if (found := each.find(subject.run)) is not None), None)
        return None if key is None or run is None else (key, run)

    def of_run(self, run: ScoredRun) -> Judged:
        return self._of_run.get(run) or self._of_run.setdefault(run, Judged(run.judgments(self.unit)))

    def judgment_of(self, annotation: Annotation) -> tuple[Judgment, Dependencies] | None:
        for dependencies in (self.of_run(run).dependencies for run in self.runs):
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
