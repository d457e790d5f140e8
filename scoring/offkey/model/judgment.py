"""The scorer's decision on one item."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Final, NamedTuple, Self

from offkey.model.annotation import Annotation, Span, digest
from offkey.model.counts import FALSE_ALARM, MISS, Counts


class Outcome(StrEnum):
    TP = "TP"
    FP = "FP"
    FN = "FN"
    NEAR_MISS = "FP+FN"
    TN = "TN"
    IGNORED = "ignored"


DIFFERENCES = frozenset({Outcome.FP, Outcome.FN, Outcome.NEAR_MISS})


class Cause(StrEnum):
    """The causes that campaigns share. A campaign may add its own, as plain strings."""

    MISSED = "missed"
    SPURIOUS = "spurious"
    BOUNDARY = "boundary"
    LABEL = "label"
    PROPERTY = "property"
    LINK = "link"


class Part(NamedTuple):
    """The decision on one field or slot of a judgment."""

    name: str
    key: tuple[str | Annotation, ...]
    run: tuple[str | Annotation, ...]
    agrees: bool = False
    inherited: bool = False
    """Both sides link to the same thing, and it is that thing which differs."""
    code: str = ""


class Member(NamedTuple):
    """One of the mentions that stand for a judgment in the text."""

    annotation: Annotation
    outcome: Outcome
    tag: str
    group: int | None
    """Those of one group are tinted alike."""


@dataclass(slots=True, weakref_slot=True, eq=False)
class Judgment:
    unit: Final[str]
    outcome: Final[Outcome]
    key: Final[tuple[Annotation, ...]]
    """Usually one or none; several for twins, chains and answer classes. The first stands for them."""
    run: Final[tuple[Annotation, ...]]
    counts: Final[Counts]
    cause: Final[str] = ""
    """One of a few words to filter by; empty when nothing differs."""
    reason: Final[str] = ""
    """The cause as a short phrase, such as "Value differs". It may name a field's value."""
    code: Final[str] = ""
    """The campaign's own name for the outcome."""
    parts: Final[tuple[Part, ...]] = ()

    @classmethod
    def missed(cls, unit: str, key: tuple[Annotation, ...], counts: Counts = MISS, code: str = "") -> Self:
        return cls(unit, Outcome.FN, key, (), counts, cause=Cause.MISSED, reason="missed", code=code)

    @classmethod
    def spurious(cls, unit: str, run: tuple[Annotation, ...], counts: Counts = FALSE_ALARM, code: str = "") -> Self:
        return cls(unit, Outcome.FP, (), run, counts, cause=Cause.SPURIOUS, reason="spurious", code=code)

    @property
    def first(self) -> Annotation:
        """Every judgment holds at least one annotation."""
        return (self.key or self.run)[0]

    @property
    def document(self) -> str:
        return (self.run and self.run[0].document) or self.first.document

    @property
    def label(self) -> str:
        return self.first.label

    @property
    def differs(self) -> bool:
        return self.outcome in DIFFERENCES

    @property
    def differing_fields(self) -> list[str]:
        """None where the labels differ, as different labels have different fields."""
        return [] if self.cause == Cause.LABEL else [part.name for part in self.parts if not part.agrees]

    @property
    def reason_without_values(self) -> str:
        """For where no text may be shown."""
        names = ", ".join(dict.fromkeys(part.name for part in self.parts if not part.agrees))
        return f"{self.cause} ({names})" if self.cause and names else str(self.cause)

    @property
    def position(self) -> tuple[str, int, int, str]:
        """Sorts in reading order."""
        first = (self.key or self.run)[0]
        anchors = first.spans or first.anchors
        start, end, _ = anchors[0] if anchors else (-1, -1, "")
        return (self.run and self.run[0].document) or first.document, start, -end, first.label

    @property
    def rank(self) -> tuple[str, float, int, str]:
        """Sorts as a unit's judgments are listed: in reading order, unless a subclass puts the costliest first."""
        return self.position

    def members(self, of_key: bool) -> Sequence[Member] | None:
        """For a subclass that is drawn by its mentions, and not by the annotations that it holds."""
        return None

    @property
    def request(self) -> str:
        """For a subclass that stands for a site's request: its id."""
        return ""

    def outcome_at(self, annotation: Annotation, span: Span) -> Outcome | None:
        """For a subclass whose annotations can be right in one place and wrong in another."""
        return None


def judgment_ids(judgments: Iterable[Judgment]) -> dict[Judgment, str]:
    """Ids for the judgments of one unit, derived from what their annotations say."""
    seen: Counter[str] = Counter()
    ids = {}
    for judgment in judgments:
        sides = [sorted({annotation.fingerprint for annotation in side}) for side in (judgment.key, judgment.run)]
        stem = digest([judgment.unit, sides])
        seen[stem] += 1
        ids[judgment] = stem if seen[stem] == 1 else f"{stem}-{seen[stem]}"
    return ids
