"""The rows of the official table, for one document."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from offkey.model import NOTHING, Annotation, Counts, Judgment
from offkey.tasks.anafora import closure, exact, overlap
from offkey.tasks.anafora.keys import Locations, RowKeys
from offkey.tasks.anafora.settings import ANY, RowName, Settings
from offkey.tasks.anafora.whole_table import count_total, tally_whole_table


class _Matching(NamedTuple):
    tally: Callable[[RowKeys, Sequence[Annotation], Sequence[Annotation]], Counts]
    judge: Callable[[str, RowKeys, Sequence[Annotation], Sequence[Annotation]], list[Judgment]]


def _matching(settings: Settings) -> _Matching:
    module = closure if settings.closure else overlap if settings.overlap else exact
    return _Matching(module.count, module.judge)


def _is_default(settings: Settings) -> bool:
    return settings.selects_all and not (settings.overlap or settings.closure)


def tally_rows(settings: Settings, key: Sequence[Annotation], run: Sequence[Annotation]) -> dict[RowName, Counts]:
    if _is_default(settings):
        return tally_whole_table(key, run)
    count, locations = _matching(settings).tally, Locations()
    ours, theirs = _Shortlists(key), _Shortlists(run)
    return {
        row: count(RowKeys(row, settings, locations), ours.of(row), theirs.of(row)) for row in settings.rows(key, run)
    }


def count_row(settings: Settings, row: RowName, key: Sequence[Annotation], run: Sequence[Annotation]) -> Counts:
    if row == (ANY,) and _is_default(settings):
        return count_total(key, run)
    return _matching(settings).tally(RowKeys(row, settings), key, run) if _has_row(settings, row, key, run) else NOTHING


def _has_row(settings: Settings, row: RowName, key: Sequence[Annotation], run: Sequence[Annotation]) -> bool:
    """A document in which no annotation has the property adds nothing to the property's row."""
    return row[0] == ANY or row in settings.rows([each for each in (*key, *run) if each.label == row[0]])


def judge_row(
    settings: Settings, row: RowName, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]
) -> list[Judgment]:
    if not _has_row(settings, row, key, run):
        return []
    return _matching(settings).judge(unit, RowKeys(row, settings), key, run)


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
