"""The key says what language a segment is in, and a trial whether it is in one."""

from collections.abc import Sequence

from offkey.model import Annotation, ScoredRun
from offkey.model.notation import Notation, Term
from offkey.model.schemes.lre import REJECTED


class LreNotation(Notation):
    def terms(self, held: Sequence[Annotation], run: ScoredRun) -> list[Term]:
        first = held[0]
        language = f"not {first.label}" if first.fields == REJECTED else first.label
        return [Term("segment", (first.document,), "name", ""), Term("label", (language,), "name", " is ")]
