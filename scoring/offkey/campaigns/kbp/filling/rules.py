"""The rules of slot filling, with the options applied."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache, partial

from offkey.campaigns.kbp.citing import CitingNotation, CitingRules
from offkey.campaigns.kbp.filling.assessing import Assessing
from offkey.campaigns.kbp.filling.explaining import OFFSET_VERDICTS, paragraphs
from offkey.campaigns.kbp.filling.judge import Judge
from offkey.campaigns.kbp.filling.remarks import remarks
from offkey.campaigns.kbp.filling.scope import Scope
from offkey.formats.kbp.annotations import Annotator
from offkey.formats.kbp.queries import Query
from offkey.measures.slots.marking import assessment_of
from offkey.measures.slots.pool import Matching
from offkey.measures.slots.ways import WAYS
from offkey.measures.verdicts import VerdictPolicy
from offkey.model import Annotation, Counts, Explanation, Judgment, Measure, Problem, ScoredRun, Side, Span
from offkey.model.notation import Term
from offkey.model.schemes.kbp import FILLER, ROLES, Row


class _FillerNotation(CitingNotation):
    def tag(self, annotation: Annotation, span: Span, run: ScoredRun) -> str:
        name, noun = (annotation.label, "offsets ") if span.role == FILLER else (span.role, "")
        verdict = self.rules.offset_verdict(annotation, span.role)
        return f"{name} · {noun}{verdict}" if verdict else name

    def terms(self, held: Sequence[Annotation], run: ScoredRun) -> list[Term]:
        first = held[0]
        return [
            *self.question(first),
            Term("filler", first.values("filler"), "words", ": "),
            Term("judgment", first.values("judgment"), "detail", ", judged "),
            Term("class", tuple(each for each in first.values("class") if each != "0"), "detail", ", class "),
        ]


class FillingRules(CitingRules):
    def __init__(
        self, annotator: Annotator, matching: Matching, scope: Scope, key: Side | None, queries: Mapping[str, Query]
    ) -> None:
        self.matching = matching
        self.scope = scope
        self._key = key.units if key else {}

        @cache
        def table_size() -> int:
            return matching.table_size(row for own in self._key.values() for row in annotator.view(own).rows)

        self.judge = Judge(annotator, matching, scope, table_size)
        measures = [Measure(way.name, way.title, partial(self.judge.judge, way), scorer=way.scorer) for way in WAYS]
        super().__init__(measures, annotator, queries)
        self.notation = _FillerNotation(self)

    @property
    def policy(self) -> VerdictPolicy:
        return Assessing(self.judge)

    def scored_units(self, key: Side, run: Side) -> Iterable[str]:
        return sorted(self.scope.slots if self.scope.is_listed else {*self.scope.slots, *run.units})

    def tally(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Mapping[str, Counts]:
        return self.judge.tally(unit, key, run)

    def remarks(self, run: ScoredRun) -> Iterable[Problem]:
        return remarks(self.judge, run)

    def offset_verdict(self, annotation: Annotation, role: str) -> str:
        assessment = self._assessment(annotation)
        code = dict(zip(ROLES, assessment.offset_verdicts, strict=False)).get(role, "") if assessment else ""
        return OFFSET_VERDICTS.get(code, code)

    def explain(self, judgment: Judgment, run: ScoredRun) -> Sequence[Explanation]:
        shown = next((each for each in judgment.run if each.document), judgment.first)
        return [Explanation("", tuple(paragraphs(self.judge, judgment, run)), self.citations(shown, run))]

    def claim(self, annotation: Annotation) -> Hashable:
        """Runs that give a slot the same filler say the same, wherever they found it."""
        filler = annotation.get("filler")
        return (annotation.label, str(filler).casefold()) if annotation.document else None

    def _assessment(self, annotation: Annotation) -> Row | None:
        """A key's own row, or the one that a response matches in the key as it was read."""
        row = self.annotator.row_of(annotation)
        if row.verdict:
            return row
        entry = self.judge.pool(self._key.get(row.query, ()), row.slot).entries.get(self.matching.response(row))
        return assessment_of(row, entry) if entry and row.document else None
