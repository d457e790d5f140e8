"""The measures: for NE, TE and ST, every row of the scorer's report; for CO, the link measure."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial

from offkey.campaigns.muc.context import Corpus
from offkey.campaigns.muc.defects import defect_notes, mended_rows
from offkey.campaigns.muc.drift import drift_note
from offkey.campaigns.muc.explaining import explain_chain, explain_entity, explain_object
from offkey.campaigns.muc.notation import ChainNotation, EntityNotation, ObjectNotation
from offkey.formats.muc.sgml import plain_name
from offkey.measures.chains import aligned_chains, judge_links
from offkey.measures.coreference.judge import chain_measures, tally_chains
from offkey.measures.templates.comparing import Strings
from offkey.measures.templates.entities import align_entities
from offkey.measures.templates.judging import judge_row
from offkey.measures.templates.pairing import ALL, TEXT_FILTER, Pairing, without_lone_non
from offkey.measures.templates.tallies import NAMES, ZERO, Tally, as_counts, score, summed
from offkey.measures.templates.templates import align_templates
from offkey.measures.verdicts import VerdictPolicy
from offkey.model import (
    Annotation,
    Counts,
    Explanation,
    Judgment,
    Measure,
    OffkeyError,
    Problem,
    RowSource,
    Rules,
    ScoredRun,
    Side,
    total,
)
from offkey.model.schemes.muc import CHAIN, SECTION, SECTIONS, TYPES, Kind
from offkey.model.schemes.muc_settings import Defect, Settings


class MucRules(Rules):
    codes = frozenset(["ENAMEX", "TIMEX", "NUMEX", "OPT", "IDENT"])
    coded_fields = frozenset([CHAIN, SECTION])

    def __init__(self, measures: Sequence[Measure], corpus: Corpus) -> None:
        super().__init__(measures)
        self._corpus = corpus

    def unit_named(self, typed: str) -> str:
        return plain_name(typed) or typed

    def scored_units(self, key: Side, run: Side) -> Iterable[str]:
        """A document that only the run has is scored against nothing."""
        return dict.fromkeys([*key.units, *run.units])

    def remarks(self, run: ScoredRun) -> Iterable[Problem]:
        return drift_note(run)


class ChainRules(MucRules):
    tabulates_fields = True

    def __init__(self, corpus: Corpus) -> None:
        super().__init__([Measure("links", "Coreference links", judge_links), *chain_measures(aligned_chains)], corpus)
        self.notation = ChainNotation()

    @cached_property
    def policy(self) -> VerdictPolicy:
        from offkey.campaigns.muc.amend.chains import ChainPolicy

        return ChainPolicy(self._corpus)

    def tally(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Mapping[str, Counts]:
        links = total(judgment.counts for judgment in judge_links(unit, key, run))
        return {"links": links, **tally_chains(aligned_chains, key, run)}

    def explain(self, judgment: Judgment, run: ScoredRun) -> Sequence[Explanation]:
        return explain_chain(judgment, *run.annotations(judgment.unit)) if run.measure.name == "links" else ()


class SlotRules(MucRules):
    def __init__(self, settings: Settings, corpus: Corpus) -> None:
        self.settings = settings
        self.tabulates_fields = settings.kind is not Kind.NE
        self.notation = EntityNotation() if settings.kind is Kind.NE else ObjectNotation()
        self._strings = Strings(settings.words)
        # A document's tallies, judgments and explanations all start from the same pairings.
        self._aligned = lru_cache(maxsize=256)(self._align)
        titles = {ALL: settings.kind.noun.capitalize(), TEXT_FILTER: "Text filtering"}
        scorer = "the MUC scorer" if settings.defects == frozenset(Defect) and not settings.realigns else ""
        self._rows = {
            row: Measure(row, titles.get(row, row), partial(self._judge, row), score, scorer, tallies=NAMES, places=4)
            for row in _row_names(settings)
        }
        super().__init__([measure for row, measure in self._rows.items() if row in titles], corpus)

    @cached_property
    def policy(self) -> VerdictPolicy:
        from offkey.campaigns.muc.amend.entities import EntityPolicy
        from offkey.campaigns.muc.amend.objects import ObjectPolicy

        policy = EntityPolicy if self.settings.kind is Kind.NE else ObjectPolicy
        return policy(self._corpus, self.settings, self.pairings)

    def measure(self, name: str) -> Measure:
        if name not in self._rows:
            raise OffkeyError(f"There is no measure “{name}”. Choose one of {', '.join(self._rows)}.")
        return self._rows[name]

    def pairings(
        self, key: Sequence[Annotation], run: Sequence[Annotation], mended: Defect | None = None
    ) -> Sequence[Pairing]:
        defects = self.settings.defects - {mended}
        pairings = self._aligned(tuple(key), tuple(run), defects - {Defect.LOST_NON})
        return without_lone_non(pairings) if Defect.LOST_NON in defects else pairings

    def tally(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Mapping[str, Counts]:
        shares: defaultdict[str, list[Tally]] = defaultdict(list, {each.name: [ZERO] for each in self.measures})
        pairings = self.pairings(key, run)
        for pairing in pairings:
            for row, tally in pairing.rows():
                if any(tally):
                    shares[row].append(tally)
        rows = {row: as_counts(summed(tallies)) for row, tallies in shares.items()}
        return rows | dict(mended_rows(pairings, self.settings, partial(self.pairings, key, run)))

    def row_source(self, row: str) -> RowSource:
        return RowSource(row, parent=ALL if row.startswith(f"{SECTION}:") else row.rpartition(":")[0] or None)

    def order_rows(self, rows: Iterable[str]) -> list[str]:
        present = set(rows)
        return [row for row in self._rows if row in present]

    def remarks(self, run: ScoredRun) -> Iterable[Problem]:
        return [*super().remarks(run), *defect_notes(run)]

    def explain(self, judgment: Judgment, run: ScoredRun) -> Sequence[Explanation]:
        pairings = self.pairings(*run.annotations(judgment.unit))
        own = [each for each in pairings if each.type and (each.key in judgment.key or each.run in judgment.run)]
        if not own:
            return ()
        if self.settings.kind is Kind.NE:
            return [explain_entity(own)] if judgment.differs else ()
        return explain_object(own[0], pairings, run.text(judgment.unit) is not None)

    def _judge(self, row: str, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
        return judge_row(row, unit, self.pairings(key, run), self._strings.same)

    def _align(
        self, key: tuple[Annotation, ...], run: tuple[Annotation, ...], defects: frozenset[Defect]
    ) -> Sequence[Pairing]:
        align = align_entities if self.settings.kind is Kind.NE else align_templates
        return align(self.settings._replace(defects=defects), self._strings, key, run)


def subcategories(element: str) -> list[str]:
    return [*map(str.lower, TYPES.get(element, ())), "other"]


def _row_names(settings: Settings) -> Iterator[str]:
    has_entities = settings.kind is Kind.NE
    yield ALL
    for owner in settings.classes:
        yield owner.name
        for slot in owner.slots:
            if slot.scored:
                yield f"{owner.name}:{slot.name}"
                if has_entities and slot.name == "type":
                    yield from (f"{owner.name}:type:{name}" for name in subcategories(owner.label))
    if has_entities:
        yield from (f"{SECTION}:{name}" for name in SECTIONS)
    elif settings.kind is Kind.ST:
        yield TEXT_FILTER
