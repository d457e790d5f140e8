"""Every figure of the official report is a measure."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial

from offkey.campaigns.quirks import quirk_note
from offkey.campaigns.timeml.amending import TimeMLPolicy
from offkey.campaigns.timeml.notation import TimeMLNotation
from offkey.measures.closure.reasons import cycle_problems, explain_link
from offkey.measures.tempeval.alignment import Aligner
from offkey.measures.tempeval.awareness import Variant, count_links, judge_links
from offkey.measures.tempeval.entities import ATTRIBUTES, RELAXED, STRICT, Test, entity_scores, judge_entities
from offkey.measures.tempeval.graph import INVERSES
from offkey.measures.tempeval.links import Links
from offkey.measures.verdicts import VerdictPolicy
from offkey.model import (
    Annotation,
    Code,
    Counts,
    Explanation,
    Judgment,
    Layer,
    Measure,
    Outcome,
    Problem,
    Rules,
    ScoredRun,
    Span,
    total,
)
from offkey.model.schemes.timeml import EVENT, LINK, TIMEX
from offkey.model.wording import listed
from offkey.offsets.transfer import Frame

VARIANTS: Mapping[str, tuple[Variant, str]] = {
    "awareness": ("", "Temporal awareness"),
    "awareness-acl11": ("acl11", "Awareness, all links (ACL 2011)"),
    "awareness-implicit": ("implicit_in_recall", "Awareness, implicit links in recall"),
}
TESTS = {
    f"{kind}-{demand}": Test(label, demand)
    for kind, label in (("timex", TIMEX), ("event", EVENT))
    for demand in (*ATTRIBUTES[label], STRICT, RELAXED)
}

_CODES = (
    "OCCURRENCE PERCEPTION REPORTING ASPECTUAL STATE I_STATE I_ACTION DATE TIME DURATION SET POS NEG NONE "
    "FUTURE INFINITIVE PAST PASTPART PRESENT PRESPART PROGRESSIVE PERFECTIVE PERFECTIVE_PROGRESSIVE"
)
_NO_TEXT = Frame("", Span(0, 0))
_SCORER = "TE3-evaluation"


class Pairing:
    """One document of a key and a run. Every measure needs this, so it is worked out once."""

    def __init__(
        self, unit: str, frame: Frame, key: Sequence[Annotation], run: Sequence[Annotation], bridging: bool = True
    ) -> None:
        self._unit, self._text, self._sides = unit, frame.text, (key, run)
        self.alignment = Aligner(frame).align(key, run, bridging)

    @cached_property
    def links(self) -> tuple[Links, Links]:
        return Links(self._sides[0], self.alignment.key), Links(self._sides[1], self.alignment.run)

    def entities(self, test: Test) -> Iterator[Judgment]:
        return judge_entities(test, self._unit, self._sides, self.alignment, self._text)

    def judgments(self, measure: str, is_sound: bool) -> Iterator[Judgment]:
        if measure in TESTS:
            return self.entities(TESTS[measure])
        return judge_links(self._unit, *self.links, VARIANTS[measure][0], is_sound)

    def counts(self, measure: str, is_sound: bool = False) -> Counts:
        if measure in TESTS:
            return total(judgment.counts for judgment in self.entities(TESTS[measure]))
        return count_links(*self.links, VARIANTS[measure][0], is_sound)


class TimeMLRules(Rules):
    needs_every_unit = True
    notation = TimeMLNotation()
    codes = frozenset([*INVERSES, *_CODES.split()])

    def __init__(
        self, frames: Mapping[str, Frame], domains: Mapping[str, str], have_links: bool, is_sound: bool
    ) -> None:
        self._frames, self._domains, self._is_sound = frames, domains, is_sound
        self._pairing = lru_cache(maxsize=128)(lambda unit, key, run: Pairing(unit, self._frame(unit), key, run))
        closure, scorer = (", sound closure", "") if is_sound else ("", _SCORER)
        links = [
            Measure(name, title + closure, partial(self._judge, name), scorer=scorer, layers=[Layer.RELATIONS])
            for name, (_, title) in VARIANTS.items()
        ]
        entities = [
            Measure(
                name, _title(name), partial(self._judge, name), entity_scores, _SCORER, test.layers, scope=test.scope
            )
            for name, test in TESTS.items()
        ]
        super().__init__(links + entities if have_links else entities + links)

    @property
    def policy(self) -> VerdictPolicy:
        return TimeMLPolicy(self._frames)

    def pairing(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Pairing:
        return self._pairing(unit, tuple(key), tuple(run))

    def group_of(self, unit: str) -> str:
        return self._domains.get(unit, "")

    def tally(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Mapping[str, Counts]:
        pairing = self.pairing(unit, key, run)
        return {measure.name: pairing.counts(measure.name, self._is_sound) for measure in self.measures}

    def remarks(self, run: ScoredRun) -> Iterable[Problem]:
        name, is_sound = run.measure.name, self._is_sound
        unbridged, other_closure, problems = [], [], list[Problem]()
        for unit in run.units:
            pairing = self.pairing(unit, *run.annotations(unit))
            if pairing.alignment.bridged:
                apart = Pairing(unit, self._frame(unit), *run.annotations(unit), bridging=False)
                unbridged.append(apart.counts(name, is_sound))
            else:
                unbridged.append(run.counts(unit))
            other_closure.append(pairing.counts(name, not is_sound) if name in VARIANTS else run.counts(unit))
            problems += (problem for links in pairing.links for problem in self._link_problems(unit, links))
        quirk = "The official scorer matches timexes that do not overlap, where only events lie between them."
        yield from quirk_note(run, quirk, total(unbridged))
        quirk = "The official scorer's graph is not a sound closure: it proves some false links and misses some."
        yield from quirk_note(run, quirk, total(other_closure), f"{'Without' if is_sound else 'With'} --sound-closure")
        if name in TESTS and not (run.headline.counts.key or run.headline.counts.run):
            message = f"Neither key nor run has any {TESTS[name].label}, which officially gives an F1 of 1."
            yield Code.EMPTY_MEASURE.problem(message, run.side.path)
        yield from problems

    def explain(self, judgment: Judgment, run: ScoredRun) -> Sequence[Explanation]:
        if judgment.label != LINK or judgment.outcome is Outcome.IGNORED:
            return ()
        sides = self.pairing(judgment.unit, *run.annotations(judgment.unit)).links
        own = {*judgment.key, *judgment.run}
        # Anything follows from a contradiction, so a chain is drawn only from links that can all hold.
        return explain_link(run, judgment, *(links.consistent(but=own) for links in sides))

    def _link_problems(self, unit: str, links: Links) -> Iterator[Problem]:
        if unknown := [link for link in links.distinct if link.relation not in INVERSES]:
            names, first = listed(sorted({link.relation for link in unknown})), links.twins[unknown[0][:3]][0]
            message = f"TimeML has no relation {names}. Such a link implies nothing, and matches only its exact copy."
            yield Code.DOUBTFUL_VALUE.problem(message, first.file, first.line, unit)
        yield from cycle_problems(unit, links.sifted)
        if not self._is_sound and links.official.gave_up:
            message = (
                "These links contradict each other so often that the search of the official graph was cut short, "
                "and the score may differ from the official one. --sound-closure has no such limit."
            )
            yield Code.GRAPH_CUT_SHORT.problem(message, links.twins[links.distinct[0][:3]][0].file, document=unit)

    def _frame(self, unit: str) -> Frame:
        return self._frames.get(unit, _NO_TEXT)

    def _judge(self, name: str, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
        return list(self.pairing(unit, key, run).judgments(name, self._is_sound))


def _title(name: str) -> str:
    kind, demand = name.split("-")
    return f"{kind.capitalize()}, {demand} match" if demand in (STRICT, RELAXED) else f"{kind.capitalize()} {demand}"
