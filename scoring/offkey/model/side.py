"""A key or a run, as read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from offkey.model.annotation import Annotation
from offkey.model.problem import Problem


@dataclass(frozen=True, eq=False)
class Side:
    name: str
    units: Mapping[str, Sequence[Annotation]]
    """Annotations in file order. A unit that the side covers but leaves empty is present, with none."""
    problems: Sequence[Problem] = ()
    path: str = ""
    format: str = ""
    convention: str = ""
    """How its files count offsets, in the words of `--offsets`; empty for the way that spans count."""
    layout: Any = None
    """Whatever the task must remember to write a copy. Nothing else looks inside."""
    is_pooled: bool = False
    """It holds many systems' responses with the offsets that each gave, which are not checked and vouch for nothing."""

    def annotations(self) -> Iterator[Annotation]:
        for annotations in self.units.values():
            yield from annotations

    @cached_property
    def has_confidences(self) -> bool:
        return any(annotation.confidence is not None for annotation in self.annotations())
