"""What lists, filters and sorts a run's judgments without holding them."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from offkey.model import Judgment, Outcome, Progress, ScoredRun, no_progress
from offkey.model.annotation import selected_text
from offkey.model.judgment import DIFFERENCES
from offkey.model.rows import UNIT
from offkey.model.scoring import Digest


@dataclass(frozen=True, slots=True, eq=False)
class Shape:
    """A judgment without its words and its place. Most judgments share theirs with many others."""

    outcome: Outcome
    cause: str
    reason: str
    code: str
    labels: tuple[str | None, str | None]
    """The key's and the run's."""
    kinds: tuple[str | None, str | None]
    """The same, but a relation goes by its type."""
    fields: tuple[str, ...]
    """Those in which key and run differ."""
    documents: tuple[str, ...] | None
    """Its own and then any others that it has an annotation in. None where that is just its unit."""

    @property
    def differs(self) -> bool:
        return self.outcome in DIFFERENCES

    @property
    def kind(self) -> str:
        return self.kinds[0] or self.kinds[1] or ""


class UnitIndex(NamedTuple):
    shapes: Sequence[Shape]
    starts: Sequence[int]


_shape = lru_cache(maxsize=20_000)(Shape)


def _index(run: ScoredRun, unit: str) -> UnitIndex:
    judgments, kinds_of = run.judgments(unit), run.rules.notation.kinds
    shapes = []
    for judgment in judgments:
        key, own = judgment.key, judgment.run
        held = key + own
        labels = key[0].label if key else None, own[0].label if own else None
        kinds = kinds_of(judgment) if held[0].fields or held[-1].fields else labels
        fields = tuple(judgment.differing_fields) if judgment.parts and key and own and judgment.differs else ()
        is_at_home = held[0].document == unit == held[-1].document and len(held) <= 2
        documents = None if is_at_home else tuple(dict.fromkeys([judgment.document, *(each.document for each in held)]))
        causes = judgment.outcome, judgment.cause, judgment.reason, judgment.code
        shapes.append(_shape(*causes, labels, kinds, fields, None if documents == (unit,) else documents))
    return UnitIndex(tuple(shapes), array("q", map(_start, judgments)))


def _start(judgment: Judgment) -> int:
    spans = (judgment.key or judgment.run)[0].spans
    return max(min(spans[0][0] if spans else judgment.position[1], UNIT * UNIT // 4), -1)


def _search_lines(run: ScoredRun, unit: str) -> list[str]:
    """For each judgment: its words, and after a NUL its labels, values, cause and document, all case-folded."""
    lines, title = [], run.rules.unit_title(unit)
    for judgment in run.judgments(unit):
        words = []
        for annotation in (*judgment.key[:1], *judgment.run[:1]):
            words += [selected_text(annotation, run.quick_text(annotation.document)) or "", annotation.label]
            words += [value for _, value in annotation.fields if isinstance(value, str)]
        words += [title, judgment.document, judgment.reason, judgment.code]
        lines.append("\0".join(dict.fromkeys(words)).casefold())
    return lines


INDEX = Digest(_index)
SEARCH_LINES = Digest(_search_lines, is_bulky=True)


def shapes_in(run: ScoredRun, progress: Progress = no_progress) -> Iterator[tuple[int, Shape]]:
    """With each one's address."""
    for number, index in enumerate(run.digests(INDEX, progress)):
        yield from enumerate(index.shapes, number * UNIT)
