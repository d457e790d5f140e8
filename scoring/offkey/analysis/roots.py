"""Differences that come from other differences, through links."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from offkey.measures.straddles import Straddle, straddles
from offkey.model import Annotation, Cause, Judgment


class Dependencies:
    """How the judgments of one unit hang together."""

    def __init__(self, judgments: Sequence[Judgment]) -> None:
        self._judgments = judgments
        self._of = {
            annotation: judgment for judgment in judgments[::-1] for annotation in (*judgment.key, *judgment.run)
        }
        self._roots: dict[Judgment, list[Judgment]] = {}
        self._dependants: defaultdict[Judgment, list[Judgment]] | None = None

    def judgment_of(self, annotation: Annotation) -> Judgment | None:
        return self._of.get(annotation)

    @cached_property
    def straddles(self) -> Mapping[Judgment, Straddle]:
        return straddles(self._judgments)

    def linked_differences(self, judgment: Judgment) -> list[Judgment]:
        """The other differences that its annotations link to directly."""
        firsts = (*judgment.key[:1], *judgment.run[:1])
        targets = (self._of.get(target) for annotation in firsts for _, target in annotation.links)
        return [each for each in dict.fromkeys(targets) if each and each.differs and each is not judgment]

    def roots(self, judgment: Judgment) -> list[Judgment]:
        """The differences at the far end of the links through which this one inherits a fault."""
        if judgment not in self._roots:
            self._roots[judgment] = []
            found: dict[Judgment, None] = {}
            for part in judgment.parts:
                for value in part.key if part.inherited else ():
                    source = self._of.get(value) if isinstance(value, Annotation) else None
                    if source and source.differs:
                        if source.cause != Cause.LINK:
                            found[source] = None
                        found.update(dict.fromkeys(self.roots(source)))
            self._roots[judgment] = list(found)
        return self._roots[judgment]

    def dependants(self, root: Judgment) -> list[Judgment]:
        """The judgments that are wrong only through their links, and for which this is a root."""
        if self._dependants is None:
            dependants = defaultdict(list)
            for judgment in self._judgments:
                for each in self.roots(judgment) if judgment.cause == Cause.LINK else ():
                    dependants[each].append(judgment)
            self._dependants = dependants
        return self._dependants.get(root, [])
