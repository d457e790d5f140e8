"""The rows of the official table, for one document."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from offkey.measures.properties import closure, exact, overlap
from offkey.measures.properties.keys import Locations, RowKeys
from offkey.measures.properties.settings import ANY, RowName, Settings
from offkey.measures.properties.whole_table import tally_whole_table
from offkey.model import Annotation, Counts, Judgment, Scope
from offkey.model.annotation import digest
from offkey.offsets.overlaps import any_overlap


class _Matching(NamedTuple):
    tally: Callable[[RowKeys, Sequence[Annotation], Sequence[Annotation]], Counts]
    judge: Callable[[str, RowKeys, Sequence[Annotation], Sequence[Annotation]], list[Judgment]]


def _matching(settings: Settings) -> _Matching:
    module = closure if settings.closure else overlap if settings.overlap else exact
    return _Matching(module.count, module.judge)


def is_default(settings: Settings) -> bool:
    return settings.selects_all and not (settings.overlap or settings.closure)


def tally_rows(settings: Settings, key: Sequence[Annotation], run: Sequence[Annotation]) -> dict[RowName, Counts]:
    if is_default(settings):
        return tally_whole_table(key, run)
    count, locations = _matching(settings).tally, Locations()
    ours, theirs = _Shortlists(key), _Shortlists(run)
    return {
        row: count(RowKeys(row, settings, locations), ours.of(row), theirs.of(row)) for row in settings.rows(key, run)
    }


def _has_row(settings: Settings, row: RowName, key: Sequence[Annotation], run: Sequence[Annotation]) -> bool:
    """A document in which no annotation has the property adds nothing to the property's row."""
    return row[0] == ANY or row in settings.rows([each for each in (*key, *run) if each.label == row[0]])


def judge_row(
    settings: Settings, row: RowName, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]
) -> list[Judgment]:
    if not _has_row(settings, row, key, run):
        return []
    return _matching(settings).judge(unit, RowKeys(row, settings), key, run)


def scope_in_row(settings: Settings, row: RowName, judgment: Judgment, run: Sequence[Annotation]) -> Scope:
    first, sides = judgment.first, judgment.key + judgment.run
    place = not (settings.overlap and judgment.key and judgment.run and any_overlap(first.spans, judgment.run[0].spans))
    if len(row) == 1 and settings.selects_all:
        return Scope(place)
    is_of_one_value = row[2:] not in ((), (ANY,)) and first.spans and not (judgment.key and judgment.run)
    # Where the run has the entity with another value, or the key has, only the value is in question.
    if is_of_one_value and any((each.label, each.spans) == (first.label, first.spans) for each in run):
        return Scope(place=False, label=False, fields=row[1:2], values=(digest(row[2]),))
    keys = RowKeys(row, settings)
    compared = {name for each in sides for name, _ in keys.fields(each)}
    # A relation's place is what it links to.
    ends = {name for each in sides if not each.spans for name, _ in each.links}
    return Scope(place, fields=tuple(sorted(compared | ends)))


class _Shortlists:
    """The annotations of a row's type and value, so that each row need not look through them all."""

    def __init__(self, annotations: Sequence[Annotation]) -> None:
        self._all = annotations
        self._lists: defaultdict[RowName, list[Annotation]] = defaultdict(list)
        for annotation in annotations:
            self._lists[(annotation.label,)].append(annotation)
            for name, value in dict(annotation.fields).items():
                if isinstance(value, str):
                    self._lists[annotation.label, name, value].append(annotation)

    def of(self, row: RowName) -> Sequence[Annotation]:
        if row[0] == ANY:
            return self._all
        return self._lists.get(row if row[2:] not in ((), (ANY,)) else row[:1], ())
