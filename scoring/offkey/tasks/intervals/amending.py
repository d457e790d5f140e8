"""How verdicts change a key of time expressions: an expression comes and goes with all its parts."""

from collections.abc import Sequence

from offkey.model import Annotation, Edits
from offkey.tasks.amending import Amending, Ruling
from offkey.tasks.composition import parts_of


class IntervalAmending(Amending):
    def amend(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        """A part that was left behind would become an expression of its own, and be scored."""
        edits = super().amend(ruling, key)
        old = {part for whole in edits.replaced for part in parts_of(whole)}
        staying = [*filter(None, edits.replaced.values()), *(each for each in key if each not in old and each.links)]
        needed = {part.fingerprint for whole in staying for part in parts_of(whole)} if old else set()
        unused = dict.fromkeys(each for each in key if each in old and each.fingerprint not in needed)
        return edits._replace(replaced={**unused, **edits.replaced})

    def counterpart(self, annotation: Annotation, key: Sequence[Annotation]) -> Annotation | None:
        """A part that only looks like one of the key's would give the expression another meaning."""
        return None
