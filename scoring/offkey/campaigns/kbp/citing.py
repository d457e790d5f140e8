"""What the rules of both tasks share: annotations that cite a filler, a query entity and a justification."""

from collections.abc import Callable, Mapping, Sequence

from offkey.formats.kbp.annotations import Annotator
from offkey.formats.kbp.queries import Query
from offkey.model import Annotation, Explanation, Measure, Rules, ScoredRun, Span, Table
from offkey.model.schemes.kbp import ROLES

_LONGEST_SNIPPET = 1000


class CitingRules(Rules):
    unit_noun = "query"
    label_noun = "slot"
    codes = frozenset(["C", "R", "I", "X", "W", "NIL", "T1", "T2", "T3", "T4", "V", "new"])
    label: Callable[[Annotation, Span], str]
    """What to write under a highlight."""

    def __init__(self, measures: Sequence[Measure], annotator: Annotator, queries: Mapping[str, Query]) -> None:
        super().__init__(measures)
        self.annotator = annotator
        self.queries = queries

    def describe(self, annotation: Annotation, run: ScoredRun) -> Sequence[Explanation]:
        title = self.question(str(annotation.get("query")), annotation.label)
        return [Explanation(title, table=self.citations(annotation, run))]

    def question(self, query: str, slot: str) -> str:
        known = self.queries.get(query)
        return f"{slot} of {known.name if known else query}" + (f": {known.filler}" if known and known.filler else "")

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
