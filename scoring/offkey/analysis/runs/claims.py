"""When two runs say the same thing."""

from collections.abc import Hashable
from typing import Protocol, TypeAlias, runtime_checkable

from offkey.model import Annotation, Outcome, ScoredRun, Span

Claim: TypeAlias = Hashable

_MOST_RIVALS = 20
"""How many different annotations of one place are tried, so that a pile of them takes linear time."""


@runtime_checkable
class ClaimRules(Protocol):
    """For the Rules of a campaign whose runs cannot be judged against each other as if one were the key."""

    def claim(self, annotation: Annotation) -> Hashable:
        """Equal for run annotations of one unit that say the same, whatever the key says. None if it says nothing."""


class Claims:
    """Annotations say the same if they are identical, or are in one place and differ only in what the measure ignores.

    The first to be seen stands for the rest, so claims can be compared only if they come from one of these objects.
    """

    def __init__(self, run: ScoredRun) -> None:
        self._own = run.rules.claim if isinstance(run.rules, ClaimRules) else None
        self._judge = run.measure.judge
        self._known: dict[str, Claim] = {}
        self._rivals: dict[tuple[str, tuple[Span, ...]], list[Annotation]] = {}

    def of(self, unit: str, annotation: Annotation) -> Claim:
        if self._own:
            return self._own(annotation)
        if annotation.fingerprint not in self._known:
            self._known.setdefault(annotation.fingerprint, self._first_like(unit, annotation).fingerprint)
        return self._known[annotation.fingerprint]

    def _first_like(self, unit: str, annotation: Annotation) -> Annotation:
        if not (anchors := annotation.anchors):
            return annotation
        rivals = self._rivals.setdefault((annotation.document, anchors), [])
        for rival in rivals:
            judged = [each for each in self._judge(unit, [rival], [annotation]) if each.outcome is not Outcome.IGNORED]
            if judged and all(each.outcome is Outcome.TP and each.key and each.run for each in judged):
                return rival
        if len(rivals) < _MOST_RIVALS:
            rivals.append(annotation)
        return annotation
