"""The measures for the layers above spans, as far as the sides hold them, and whose numbers those are."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from offkey.campaigns.quirks import quirk_note
from offkey.campaigns.spans import drugprot
from offkey.campaigns.spans.settings import Settings
from offkey.measures.coreference.judge import chain_measures, tally_chains
from offkey.measures.coreference.mentions import MentionRules
from offkey.measures.structures import relations
from offkey.measures.structures.attributes import attribute_scope, explain_attribute, judge_attributes
from offkey.measures.structures.events import explain_event, judge_events
from offkey.measures.structures.linking import NIL, explain_link, judge_links, link_scope
from offkey.model import (
    WHOLE,
    Annotation,
    Code,
    Counts,
    Document,
    Explanation,
    Judgment,
    Layer,
    Measure,
    Problem,
    Scope,
    ScoredRun,
    Side,
    total,
)
from offkey.model.schemes.structures import EQUIVALENCE, in_layer, layer_of, subject_of

BRATEVAL, PURE, BIONLP, N2C2 = "brateval", "PURE's scorer", "BioNLP 2013's scorer", "n2c2 2022's scorer"
DRUGPROT, HIPE, NELEVAL = "DrugProt's scorer", "HIPE's scorer", "neleval"
GIVEN_ENTITIES = "relations-given-entities"
_RELATIONS: Mapping[str, tuple[relations.Arguments, str]] = {
    "relations": ("strict", "Relations"),
    "relations-boundaries": ("boundaries", "Relations, any entity label"),
    "relations-overlap": ("overlap", "Relations, overlapping arguments"),
}


class Structures:
    def __init__(self, settings: Settings, sides: Sequence[Side], documents: Mapping[str, Document]) -> None:
        self._documents = documents
        formats = {side.account.format for side in sides}
        self._derived = {name for side in sides for name in getattr(side.reader, "derived_fields", ())}
        self._matching = relations.Matching(
            credits_repeats=formats == {"dygie"}, credits_further_pieces=formats == {"brat"}
        )
        self.mentions = MentionRules(keeps_singletons=settings.keeps_singletons)
        self.drugprot = (
            drugprot.DrugProt(sides[0].reader.entities)
            if formats == {"drugprot"} and hasattr(sides[0].reader, "entities")
            else None
        )
        held = [_layers(side) for side in sides]
        self.labels = {
            each.label
            for side, own in zip(sides, held, strict=True)
            if own
            for each in side.annotations()
            if not each.spans
        }
        self.shared = held[0] & set().union(*held[1:])
        """The layers that the key and a run hold."""
        makers: dict[Layer, Callable[[], Iterable[Measure]]] = {
            Layer.RELATIONS: self._relations,
            Layer.EVENTS: self._events,
            Layer.ATTRIBUTES: self._attributes,
            Layer.LINKS: _linking,
            Layer.CHAINS: partial(chain_measures, self.mentions.align),
        }
        present = set().union(*held)
        self.measures = [
            each for layer, make in makers.items() if layer in present for each in make() if present >= set(each.layers)
        ]

    def tally(
        self, measures: Sequence[Measure], key: Sequence[Annotation], run: Sequence[Annotation]
    ) -> dict[str, Counts]:
        """Those rows that are found faster together than from each measure's judgments."""
        names, rows = {each.name for each in measures}, dict[str, Counts]()
        if "relations" in names:
            rows |= relations.tally_relations(self._matching, key, run)
        if any(Layer.CHAINS in each.layers for each in measures):
            rows |= tally_chains(self.mentions.align, key, run)
        return rows

    def scorer(self, run: ScoredRun) -> str:
        name, (kind, *others) = run.measure.name, {run.key.account.format, run.side.account.format}
        if others or not self.shared >= set(run.measure.layers):
            return ""
        if kind == "brat":
            return self._brat_scorer(run)
        known = {
            "dygie": (PURE, "relations", "relations-boundaries"),
            "drugprot": (DRUGPROT, drugprot.NAME),
            "hipe": (HIPE, "linking", "linking-overlap"),
            "table": (NELEVAL, "linking", "linking-known", "linking-nil"),
        }
        scorer, *names = known.get(kind, ("",))
        return scorer if name in names else ""

    def remarks(self, run: ScoredRun) -> Iterator[Problem]:
        name = run.measure.name
        if self.drugprot and name == drugprot.NAME:
            yield from self.drugprot.notes(run)
        if name not in ("relations", "relations-boundaries") or Layer.RELATIONS not in self.shared:
            return
        matching = self._matching._replace(arguments="strict" if name == "relations" else "boundaries")
        sides = list(map(run.annotations, run.units))
        if matching.credits_repeats or (
            matching.credits_further_pieces and any(each.spans[1:] for _, own in sides for each in own)
        ):
            plain = total(relations.count_relations(relations.Matching(matching.arguments), *each) for each in sides)
            repeats, pieces = (
                "PURE's scorer credits every copy of a right relation.",
                "brateval credits an argument that has further pieces.",
            )
            yield from quirk_note(run, repeats if matching.credits_repeats else pieces, plain)
        given = run.measure.score(total(relations.count_given_entities(matching, *each) for each in sides))["f1"]
        if (lost := given - run.headline.f1) >= 0.0005:
            message = f"Entity errors alone cost {lost:.3f}: where both sides have both arguments, F1 is {given:.3f}."
            yield Code.OTHER_SCORE.problem(message, run.side.path)

    def _brat_scorer(self, run: ScoredRun) -> str:
        name = run.measure.name
        if name == "relations":
            return BRATEVAL
        # These two pass over a document that the run lacks, where we count it as missed.
        if not run.side.units.keys() >= set(run.units) or name.startswith(("relations", "linking", "coref")):
            return ""
        targets = [subject_of(each) for each in in_layer(Layer.ATTRIBUTES, run.key.annotations())]
        if name in ("attributes", "attributes-overlap") and all(each.links[:1] == each.links != [] for each in targets):
            return N2C2
        is_bionlp = all(
            each.label in ("Negation", "Speculation") for each in in_layer(Layer.ATTRIBUTES, run.key.annotations())
        )
        has_arguments = any(each.links[1:] for each in in_layer(Layer.EVENTS, run.key.annotations()))
        return BIONLP if is_bionlp and has_arguments and name != "attributes-overlap" else ""

    def _relations(self) -> Iterator[Measure]:
        made = partial(
            Measure, layers=[Layer.RELATIONS], scope=relations.relation_scope, explain=relations.explain_relation
        )
        if self.drugprot:
            yield made(drugprot.NAME, "Relations, by DrugProt's rules", self.drugprot.judge)
            return
        for name, (arguments, title) in _RELATIONS.items():
            matching = (
                relations.Matching("overlap")
                if arguments == "overlap"
                else self._matching._replace(arguments=arguments)
            )
            scope = partial(relations.relation_scope, is_labelled=arguments != "boundaries")
            yield made(name, title, partial(relations.judge_relations, matching), scope=scope)
        yield made(
            GIVEN_ENTITIES,
            "Relations between entities that both have",
            partial(relations.judge_given_entities, self._matching),
        )

    def _events(self) -> Iterator[Measure]:
        for ending, title, is_approximate in self._ways():
            events = partial(self._judge_events, is_approximate)
            yield Measure(f"events{ending}", f"Events{title}", events, layers=[Layer.EVENTS], explain=explain_event)
        for ending, title, is_approximate in self._ways():
            yield Measure(
                f"events-with-attributes{ending}",
                f"Events and attributes{title}",
                partial(self._judge_both, is_approximate),
                layers=[Layer.EVENTS, Layer.ATTRIBUTES],
                scope=_scope_of_either,
                explain=_explain_either,
            )

    def _attributes(self) -> Iterator[Measure]:
        made = partial(Measure, layers=[Layer.ATTRIBUTES], scope=attribute_scope, explain=explain_attribute)
        for ending, title, is_approximate in self._ways() if Layer.EVENTS in self.shared else [("", "", False)]:
            yield made(f"attributes{ending}", f"Attributes{title}", partial(self._judge_attributes, is_approximate))
        yield made(
            "attributes-overlap",
            "Attributes, overlapping targets",
            partial(judge_attributes, overlap=True, but=self._derived),
        )

    def _ways(self) -> list[tuple[str, str, bool]]:
        """A trigger is widened in the text, so that needs every text."""
        has_texts = all(each.has_text for each in self._documents.values())
        return [("", "", False), *([("-approximate", ", approximate", True)] if has_texts else [])]

    def _text(self, is_approximate: bool, unit: str) -> str | None:
        return self._documents[unit].needed_text() if is_approximate and unit in self._documents else None

    def _judge_events(
        self, is_approximate: bool, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]
    ) -> list[Judgment]:
        return judge_events(unit, key, run, self._text(is_approximate, unit))

    def _judge_attributes(
        self, is_approximate: bool, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]
    ) -> list[Judgment]:
        return judge_attributes(unit, key, run, self._text(is_approximate, unit), but=self._derived)

    def _judge_both(
        self, is_approximate: bool, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]
    ) -> list[Judgment]:
        return self._judge_events(is_approximate, unit, key, run) + self._judge_attributes(
            is_approximate, unit, key, run
        )


def _layers(side: Side) -> set[Layer]:
    """Those that these measures can judge, which a relation between concepts or a set of equivalents is not."""
    claimed = side.account.layers.keys() - {Layer.SPANS}
    for layer in claimed & {Layer.RELATIONS, Layer.CHAINS}:
        linking = (each for each in side.annotations() if not each.spans and each.label != EQUIVALENCE and each.links)
        if layer not in map(layer_of, linking):
            claimed.remove(layer)
    return claimed | ({Layer.RELATIONS} if side.account.format == "drugprot" else set())


def _linking() -> Iterator[Measure]:
    made = partial(Measure, layers=[Layer.LINKS], scope=link_scope, explain=explain_link)
    yield made("linking", "Entity links", judge_links)
    yield made("linking-known", f"Entity links, without {NIL}", partial(judge_links, which="known"))
    yield made("linking-nil", f"Entity links, only {NIL}", partial(judge_links, which="nil"))
    yield made("linking-overlap", "Entity links, overlapping mentions", partial(judge_links, overlap=True))


def _scope_of_either(judgment: Judgment, run: Sequence[Annotation]) -> Scope:
    return WHOLE if layer_of(judgment.first) is Layer.EVENTS else attribute_scope(judgment, run)


def _explain_either(judgment: Judgment, run: ScoredRun) -> Explanation:
    return (explain_event if layer_of(judgment.first) is Layer.EVENTS else explain_attribute)(judgment, run)
