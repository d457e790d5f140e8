"""Every row of the official table is a measure."""

from collections.abc import Container, Iterable, Mapping, Sequence
from functools import partial, reduce
from itertools import chain
from operator import attrgetter

from offkey.campaigns.anafora.remarks import QUIRKS, quirk_notes
from offkey.measures.closure.order import MEANINGS, TimeLink
from offkey.measures.closure.reasons import contradiction_problems, explain_link
from offkey.measures.coreference.judge import chain_measures, tally_chains
from offkey.measures.coreference.mentions import MentionRules
from offkey.measures.coreference.regrouping import ChainPolicy
from offkey.measures.properties.closure import time_links
from offkey.measures.properties.keys import Locations, RowKeys
from offkey.measures.properties.settings import ANY, SPAN, RowName, Settings, parse_row
from offkey.measures.properties.table import is_default, judge_row, scope_in_row, tally_rows
from offkey.measures.properties.whole_table import tally_total
from offkey.model import (
    WHOLE,
    Annotation,
    Counts,
    Explanation,
    Judgment,
    Layer,
    Measure,
    OffkeyError,
    Problem,
    RowSource,
    Rules,
    Scope,
    ScoredRun,
    precision_recall,
    total,
)
from offkey.model.schemes.structures import Chain, joined_chains

INCLUDED = "included"
"""Our own total, for when --include leaves the official table without one."""

score = partial(precision_recall, if_empty=1.0)

_TITLES = {ANY: "Span, type and properties", f"{ANY}:{SPAN}": "Span and type"}


IDENTICAL = "Identical"
"""THYME's relation for a chain: a FirstInstance, and each Coreferring_String."""


def _chains_in(annotations: Sequence[Annotation]) -> list[Chain]:
    return joined_chains([each for each in annotations if each.label == IDENTICAL and each.links])


_MENTIONS = MentionRules(chains_in=_chains_in)
_OF_CHAINS = {measure.name: measure for measure in chain_measures(_MENTIONS.align)}


class _OddName(str):
    """Of a row whose type or property holds a colon, so that its parts cannot be had back from its name."""

    parts: RowName


class AnaforaRules(Rules):
    codes = MEANINGS
    digests = (QUIRKS,)
    policy = ChainPolicy(_MENTIONS)

    def __init__(self, settings: Settings, domains: Mapping[str, str], has_chains: bool = False) -> None:
        self.settings = settings
        self._domains = domains
        self._rows: dict[str, RowName] = {}
        self._names: dict[RowName, str] = {}
        named = [row for row in settings.include if ANY not in row or row == (ANY, SPAN)]
        rows = dict.fromkeys(row for row in [(ANY,), *named, (ANY, SPAN)] if settings.selects(*row))
        measures = [self._row_measure(":".join(row)) for row in rows]
        self._needs_total = (ANY,) not in rows and not (len(settings.include) == 1 and named and measures)
        if self._needs_total:
            measures.insert(
                0, Measure(INCLUDED, "All that is included", self._judge_included, score, scope=self._included_scope)
            )
        super().__init__([*measures, *(_OF_CHAINS.values() if has_chains else ())])

    def measure(self, name: str) -> Measure:
        if name in _OF_CHAINS:
            return _OF_CHAINS[name]
        if name == INCLUDED and self._needs_total:
            return self.measures[0]
        if not self.settings.selects(*self._parts(name)):
            raise OffkeyError(f"The measure “{name}” is left out by --include or --exclude.")
        return self._row_measure(name)

    def for_workers(self) -> Rules:
        return AnaforaRules(self.settings, {})

    def group_of(self, unit: str) -> str:
        return self._domains.get(unit, "")

    def tally(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Mapping[str, Counts]:
        rows = tally_rows(self.settings, key, run)
        for row in rows.keys() - self._names.keys():
            self._names[row] = name = ":".join(row)
            if parse_row(name) != row:
                self._names[row] = odd = _OddName(name)
                odd.parts = row
        tallied = {self._names[row]: counts for row, counts in rows.items()}
        if self._needs_total:
            tallied[INCLUDED] = total(rows[row] for row in self._outermost(rows))
        if IDENTICAL in map(attrgetter("label"), chain(key, run)) and self.settings.selects(IDENTICAL):
            tallied |= tally_chains(_MENTIONS.align, key, run)
        return tallied

    def row_source(self, row: str) -> RowSource:
        return RowSource(row, parent=":".join(self._parts(row)[:-1]) or None)

    def is_main_row(self, row: str, headline: str, rows: Container[str | None]) -> bool:
        if headline == f"{ANY}:{SPAN}":
            return row == ANY or self._parts(row)[1:] == (SPAN,)
        return super().is_main_row(row, headline, rows)

    def order_rows(self, rows: Iterable[str]) -> list[str]:
        return sorted(rows, key=lambda row: (row != INCLUDED, row))

    def remarks(self, run: ScoredRun) -> Iterable[Problem]:
        if run.measure.name in _OF_CHAINS:
            return
        row = None if run.measure.name == INCLUDED else self._parts(run.measure.name)
        yield from quirk_notes(run, row, self.settings)
        for unit in run.units if self.settings.closure else ():
            for links in self._time_links(run, unit):
                yield from contradiction_problems(unit, links)

    def explain(self, judgment: Judgment, run: ScoredRun) -> Sequence[Explanation]:
        is_closed = self.settings.closure and run.measure.name not in _OF_CHAINS
        return explain_link(run, judgment, *self._time_links(run, judgment.unit)) if is_closed else ()

    def _time_links(self, run: ScoredRun, unit: str) -> list[list[TimeLink]]:
        """The key's and the run's."""
        sides, name, locations = run.annotations(unit), run.measure.name, Locations()
        rows = self._outermost(self.settings.rows(*sides)) if name == INCLUDED else [self._parts(name)]
        keys = [RowKeys(row, self.settings, locations) for row in rows]
        return [[link for each in keys for link in time_links(each, side)] for side in sides]

    def _parts(self, name: str) -> RowName:
        if isinstance(name, _OddName):
            self._rows[name] = name.parts
        return self._rows.get(name) or parse_row(name)

    def _row_measure(self, name: str) -> Measure:
        row = self._parts(name)
        judge, scope = partial(judge_row, self.settings, row), partial(scope_in_row, self.settings, row)
        layers = (Layer.SPANS, Layer.RELATIONS) if row[1:] == (SPAN,) else tuple(Layer)
        tally = tally_total if row == (ANY,) and is_default(self.settings) else None
        title = _TITLES.get(name, name)
        return Measure(name, title, judge, score, scorer="anafora.evaluate", layers=layers, scope=scope, tally=tally)

    def _included_scope(self, judgment: Judgment, run: Sequence[Annotation]) -> Scope:
        rows = [
            row for row in self._outermost(self.settings.rows(judgment.key, judgment.run)) if row[0] == judgment.label
        ]
        named = {part.name for part in judgment.parts}
        rows = [row for row in rows if named.intersection(row[1:2])] or rows
        scopes = [scope_in_row(self.settings, row, judgment, run) for row in rows]
        return reduce(Scope.joined, scopes) if scopes else WHOLE

    def _judge_included(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
        rows = self._outermost(self.settings.rows(key, run))
        return [judgment for row in rows for judgment in judge_row(self.settings, row, unit, key, run)]

    def _outermost(self, rows: Iterable[RowName]) -> list[RowName]:
        """The rows that are not part of another that is selected."""
        selects = self.settings.selects
        return sorted(row for row in rows if row[0] != ANY and not (len(row) > 1 and selects(*row[:-1])))
