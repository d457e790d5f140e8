"""When two runs say the same thing."""

from collections.abc import Callable, Hashable
from operator import attrgetter
from typing import Protocol, TypeAlias, runtime_checkable

from offkey.model import Annotation, Rules

Claim: TypeAlias = Hashable


@runtime_checkable
class ClaimRules(Protocol):
    """For the Rules of a campaign in which annotations that are not identical can still say the same."""

    def claim(self, annotation: Annotation) -> Hashable:
        """Equal for run annotations of one unit that say the same, whatever the key says. None if it says nothing."""


def claim_function(rules: Rules) -> Callable[[Annotation], Claim]:
    return rules.claim if isinstance(rules, ClaimRules) else attrgetter("fingerprint")
