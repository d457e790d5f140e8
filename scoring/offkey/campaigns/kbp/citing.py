"""What the rules of both tasks share: annotations that cite a filler, a query entity and a justification."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from offkey.formats.kbp.annotations import Annotator
from offkey.formats.kbp.queries import Query
from offkey.model import Annotation, Explanation, Measure, Rules, ScoredRun, Table
from offkey.model.notation import Notation, Term
from offkey.model.schemes.kbp import ENTITY, JUSTIFICATION, ROLES

_LONGEST_SNIPPET = 1000


class CitingNotation(Notation):
    supporting_roles = MappingProxyType({ENTITY: "box", JUSTIFICATION: "wash"})

    def __init__(self, rules: "CitingRules") -> None:
        self.rules = rules

    def question(self, annotation: Annotation) -> list[Term]:
        query = str(annotation.get("query"))
        known = self.rules.queries.get(query)
        entity = Term("entity", (known.name if known and known.name else query,), "value", " of ", withheld=query)
        return [Term("label", (annotation.label,), "name", ""), entity]


class CitingRules(Rules):
    unit_noun = "query"
    label_noun = "slot"
    codes = frozenset(["C", "R", "I", "X", "W", "NIL", "T1", "T2", "T3", "T4", "V", "new"])

    coded_fields = frozenset(["query", "judgment", "offset judgments", "class", "constraint"])

    def __init__(self, measures: Sequence[Measure], annotator: Annotator, queries: Mapping[str, Query]) -> None:
        super().__init__(measures)
        self.annotator = annotator
        self.queries = queries

    def unit_title(self, unit: str) -> str:
        return f"{self.queries[unit].name} ({unit})" if unit in self.queries and self.queries[unit].name else unit

    def describe(self, annotation: Annotation, run: ScoredRun) -> Sequence[Explanation]:
        return [Explanation(table=self.citations(annotation, run))]

    def offset_verdict(self, annotation: Annotation, role: str) -> str:
        """In words; empty if no assessor judged those offsets."""
        return ""

    def citations(self, annotation: Annotation, run: ScoredRun) -> Table | None:
        """What the assessors see of it."""
        row, text, rows = self.annotator.row_of(annotation), run.text(annotation.document), []
        for role, cell in zip(ROLES, row.written or row.offsets, strict=False):
            if spans := [span for span in annotation.spans if span.role == role]:
                words = " … ".join(text[span.start : span.end][:_LONGEST_SNIPPET] for span in spans) if text else ""
                name = ", ".join(filter(None, [role.capitalize(), self.offset_verdict(annotation, role)]))
                rows.append(((name,), (f"“{' '.join(words.split())}”" if words else cell,)))
        return Table(("Cited", annotation.document), tuple(rows)) if rows else None
