"""A key or a run, as read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from offkey.model.account import Account
from offkey.model.annotation import Annotation
from offkey.model.grounding import Finding, Reply
from offkey.model.packing import Packed
from offkey.model.problem import Problem


@dataclass(frozen=True, eq=False)
class Side:
    name: str
    units: Mapping[str, Sequence[Annotation]]
    """Annotations in file order. A unit that the side covers but leaves empty is present, with none."""
    problems: Sequence[Problem] = ()
    path: str = ""
    account: Account = field(default_factory=Account)
    reader: Any = None
    """Its format's, which can write a corrected copy. Nothing above the campaigns looks inside."""
    is_pooled: bool = False
    """It holds many systems' responses with the offsets that each gave, which are not checked and vouch for nothing."""
    is_converted: bool = False
    """Its offsets or labels were changed in reading, as no official scorer would change them."""
    is_partial: bool = False
    """Only some of its documents have been read so far."""
    own_names: Mapping[str, str] = field(default_factory=dict)
    """Its files' name for each document that goes by the key's."""
    own_labels: Mapping[Annotation, str] = field(default_factory=dict)
    """Its files' label for each annotation that is read as another."""
    replies: Mapping[str, Reply] = field(default_factory=dict)
    """By document, where it is a language model's."""
    findings: Mapping[Finding, int] = field(default_factory=dict)
    """Of giving its strings their places."""

    def annotations(self) -> Iterator[Annotation]:
        for annotations in self.units.values():
            yield from annotations

    @cached_property
    def has_confidences(self) -> bool:
        return any(
            own.parcel.has_confidences if isinstance(own, Packed) else any(each.confidence is not None for each in own)
            for own in self.units.values()
        )

    @cached_property
    def size(self) -> int:
        return sum(map(len, self.units.values()))
