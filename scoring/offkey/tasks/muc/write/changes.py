"""What becomes of one document."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from offkey.model import Annotation


class Change(NamedTuple):
    """Every link among the results leads to another of them."""

    results: Mapping[Annotation, Annotation | None]
    """For each annotation that was read, in file order."""
    added: Sequence[Annotation]
