"""The rules of slot filling, with the options applied."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from offkey.model import Annotation, Counts, Explanation, Judgment, Measure, Problem, ScoredRun, Side, Span
from offkey.tasks.kbp.annotations import Annotator
from offkey.tasks.kbp.citing import CitingRules
from offkey.tasks.kbp.filling.judge import Judge
from offkey.tasks.kbp.filling.marking import assessment_of
from offkey.tasks.kbp.filling.measures import WAYS
from offkey.tasks.kbp.filling.pool import Matching, Pool
from offkey.tasks.kbp.filling.remarks import remarks
from offkey.tasks.kbp.filling.scope import Scope
from offkey.tasks.kbp.filling.words import OFFSET_VERDICTS
from offkey.tasks.kbp.queries import Query
from offkey.tasks.kbp.rows import FILLER, ROLES, Row

if TYPE_CHECKING:
    from offkey.tasks.amending import Amending


class FillingRules(CitingRules):
    def __init__(
        self, annotator: Annotator, matching: Matching, scope: Scope, key: Side | None, queries: Mapping[str, Query]
    ) -> None:
        self.matching = matching
        self.scope = scope
        self._key = key.units if key else {}
        rows = (row for own in self._key.values() for row in annotator.view(own).rows)
        self.judge = Judge(annotator, matching, scope, cache(lambda: matching.table_size(rows)))
        measures = [Measure(way.name, way.title, partial(self.judge.judge, way), official=way.official) for way in WAYS]
        super().__init__(measures, annotator, queries)

    @property
    def amending(self) -> "Amending":
        from offkey.tasks.kbp.filling.assessing import Assessing

        return Assessing(self)

    def scored_units(self, key: Side, run: Side) -> Iterable[str]:
        return sorted(self.scope.slots if self.scope.is_listed else {*self.scope.slots, *run.units})

    def tally(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Mapping[str, Counts]:
        return self.judge.tally(unit, key, run)

    def remarks(self, run: ScoredRun) -> Iterable[Problem]:
        return remarks(self, run)

    def span_label(self, annotation: Annotation, span: Span) -> str:
        name, noun = (annotation.label, "offsets ") if span.role == FILLER else (span.role, "")
        verdict = self.offset_verdict(annotation, span.role)
        return f"{name} · {noun}{verdict}" if verdict else name

    def offset_verdict(self, annotation: Annotation, role: str) -> str:
        assessment = self._assessment(annotation)
        code = dict(zip(ROLES, assessment.offset_verdicts, strict=False)).get(role, "") if assessment else ""
        return OFFSET_VERDICTS.get(code, code)

    def explain(self, judgment: Judgment, run: ScoredRun) -> Sequence[Explanation]:
        from offkey.tasks.kbp.filling.explaining import explain

        return explain(self, judgment, run)

    def claim(self, annotation: Annotation) -> Hashable:
        """Runs that give a slot the same filler say the same, wherever they found it."""
        filler = annotation.get("filler")
        return (annotation.label, str(filler).casefold()) if annotation.document else None

    def pool(self, key: Sequence[Annotation], slot: str) -> Pool:
        return self.judge.pools(key)[0].get(slot) or Pool((), self.matching, int)

    def _assessment(self, annotation: Annotation) -> Row | None:
        """A key's own row, or the one that a response matches in the key as it was read."""
        row = self.annotator.row_of(annotation)
        if row.verdict:
            return row
        entry = self.pool(self._key.get(row.query, ()), row.slot).entries.get(self.matching.response(row))
        return assessment_of(row, entry) if entry and row.document else None
