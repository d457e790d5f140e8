"""The measures for spans, their properties, concepts and relations."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain
from operator import attrgetter

from offkey.campaigns.spans.labels import label_remarks
from offkey.campaigns.spans.models import explain_grounding, model_remarks
from offkey.campaigns.spans.policy import SpanPolicy
from offkey.campaigns.spans.settings import Settings
from offkey.campaigns.spans.standing import span_scorer
from offkey.campaigns.spans.structures import GIVEN_ENTITIES, Structures
from offkey.campaigns.spans.symptemist import TEXT, Symptemist
from offkey.corpus.spans import SpanCorpus
from offkey.measures.coreference.regrouping import ChainPolicy
from offkey.measures.spans.averages import distinct_scores, macro_scores, weighted_scores, with_classes
from offkey.measures.spans.concepts import (
    concept_scope,
    concepts_of,
    explain_concepts,
    judge_concepts,
    judge_relations,
)
from offkey.measures.spans.judge import judge_properties, judge_spans, property_scope, span_scope
from offkey.measures.spans.lenient import Tokens, judge_partly, judge_strings, judge_tokens
from offkey.measures.spans.tally import count_exact, tally_spans
from offkey.measures.structures.notation import StructureNotation
from offkey.model import (
    Annotation,
    Code,
    Counts,
    Explanation,
    Judgment,
    Layer,
    Measure,
    OffkeyError,
    Problem,
    Rules,
    ScoredRun,
    Side,
    total,
)
from offkey.model.annotation import selected_text
from offkey.model.grounding import GROUNDING, Finding
from offkey.model.measure import Judge
from offkey.model.notation import Term
from offkey.model.rules import counts_by_label
from offkey.model.schemes.spans import ARGUMENTS, CONCEPT, USUAL_PREFIX, joins_concepts
from offkey.model.schemes.structures import layer_of
from offkey.model.wording import listed

_MATCHES = {"exact": "Exact spans", "overlap": "Overlapping spans"}
_SPANS = (Layer.SPANS,)
_BY_LABEL = (*_MATCHES, "concept", "relation", "properties", "relations-drugprot", "events", "attributes", "linking")
_UNDIVIDED = ("-macro", "-weighted", "-unlabelled", "surface", "partial")


class _SpanNotation(StructureNotation):
    def terms(self, held: Sequence[Annotation], run: ScoredRun) -> list[Term]:
        """Ids mean nothing to a reader, so a relation between concepts is told by their first mentions."""
        first = held[0]
        if not joins_concepts(first):
            return super().terms(held, run)
        key, own = run.annotations(first.document)

        def end(name: str, lead: str) -> Term:
            concept = str(first.get(name))
            mentions = (each for each in chain(key, own) if concept.removeprefix(USUAL_PREFIX) in concepts_of(each))
            return Term(name, (next(mentions, concept),), "words", lead)

        return [end(ARGUMENTS[0], ""), Term("label", (first.label,), "name"), end(ARGUMENTS[1], " ")]


class SpanRules(Rules):
    notation = _SpanNotation()
    coded_fields = frozenset([GROUNDING])

    def __init__(self, settings: Settings, sides: Sequence[Side], corpus: SpanCorpus) -> None:
        documents, self.has_offsets = corpus.documents, corpus.has_offsets
        self.unit_noun = "sentence" if corpus.by_sentence else "document"
        self._tokens = lru_cache(maxsize=64)(lambda name: Tokens.of(self._text(name), corpus.tokens.get(name)))
        self._settings = settings
        self._documents = documents
        self._symptemist = Symptemist({k: v for side in sides for k, v in getattr(side.reader, "quoted", {}).items()})
        self._is_symptemist = settings.profile == "symptemist"
        self._labels = {
            side.name: {a.label for own in side.units.values() for a in own if a.spans or a.text} for side in sides
        }
        linked = (side for side in sides if Layer.RELATIONS in side.account.layers)
        self._relations = {each.label for side in linked for each in side.annotations() if joins_concepts(each)}
        self.structures = structures = Structures(settings, sides, documents)
        self.policy = SpanPolicy(ChainPolicy(structures.mentions))
        with_spans = {label for own in self._labels.values() for label in own}
        _check_labels(settings, with_spans | self._relations | structures.labels)
        readers = [side.reader for side in sides if side.reader]
        has_own_spans = all(each.has_own_spans for each in readers) or not structures.measures
        measures = [measure for match in _MATCHES for measure in self._span_measures(match)] if has_own_spans else []
        measures.sort(key=lambda measure: (measure.name != settings.headline, measure.name.endswith("-weighted")))
        further, lenient = list(self._further_measures(sides)), list(self._lenient_measures()) if has_own_spans else []
        self._has_places = not readers or readers[0].has_places or not readers[0].opening.is_key
        if not self._has_places:
            measures, further, lenient = lenient[-1:], [], []
        has_unplaced = any(Finding.NOT_IN_TEXT in side.findings or side.replies for side in sides)
        self._tallies_spans = has_own_spans and self._has_places and not (self._is_symptemist or has_unplaced)
        if self._tallies_spans and not settings.labels:
            measures = [each._replace(tally=count_exact) if each.name == "exact" else each for each in measures]
        further += [
            each
            for each in lenient
            if each.name == settings.measure or (each.name == "strings" and any(side.replies for side in sides))
        ]
        lenient = [each for each in lenient if each not in further]
        self._built = [
            each
            for each in structures.measures
            if each.name == settings.measure or (structures.shared >= set(each.layers) and each.name != GIVEN_ENTITIES)
        ]
        """The measures of further layers that have rows in the table."""
        self._judged = [each.name for each in [*([] if self._tallies_spans else measures), *further, *self._built]]
        offered = [
            each._replace(judge=self._selecting(each)) for each in measures + further + lenient + structures.measures
        ]
        suited = [
            each.headline for each in readers[::-1] if settings.headline == "exact" and each.headline in self._judged
        ]
        if not (with_spans & settings.labels if settings.labels else with_spans):
            suited.append("relation" if self._relations else self._measure_of_labels(sides))
        super().__init__(sorted(offered, key=lambda measure: measure.name not in suited[:1]))

    def measure(self, name: str) -> Measure:
        if not self._has_places and name != "strings":
            raise OffkeyError(
                f"The key has strings and no places, so “{name}” cannot be scored. Only --measure strings can."
            )
        return super().measure(name)

    def scored_units(self, key: Side, run: Side) -> Iterable[str]:
        if self._is_symptemist:
            return [unit for unit, annotations in key.units.items() if annotations]
        return {**key.units, **run.units}

    def tally(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Mapping[str, Counts]:
        selected = self._settings.selected
        rows = tally_spans(selected(key), selected(run)) if self._tallies_spans else {}
        if self._built:
            rows = {
                **rows,
                **self.structures.tally(self._built, selected(key, keep_spans=True), selected(run, keep_spans=True)),
            }
        for name in (name for name in self._judged if name not in rows):
            judgments = self.measure(name).judge(unit, key, run)
            by_label = (
                counts_by_label(judgments)
                if name in (*_BY_LABEL, self._settings.measure) and not name.endswith(_UNDIVIDED)
                else {}
            )
            rows = {**rows, name: total(judgment.counts for judgment in judgments)}
            rows.update({f"{name}:{label}": counts for label, counts in by_label.items() if counts.key + counts.run})
        return rows

    def is_incomplete(self, run: ScoredRun) -> bool:
        problems = (*run.key.problems, *run.side.problems)
        return self._is_built(run.measure) and any(each.code is Code.FAULTY_STRUCTURE for each in problems)

    def scorer(self, run: ScoredRun) -> str:
        if self._is_built(run.measure):
            return "" if self._settings.labels else self.structures.scorer(run)
        labels = (
            self._relations if run.measure.name == "relation" else self._labels_of(run.key) | self._labels_of(run.side)
        )
        counted = labels & self._settings.labels if self._settings.labels else labels
        return span_scorer(
            run, self._settings, counted, lambda: self._symptemist.counts(run, self._settings) == run.headline.counts
        )

    def compared(self, run: ScoredRun) -> str:
        key, own = run.key.account, run.side.account
        if (
            self._is_built(run.measure)
            or not key.format
            or {side.reader.opening.format.campaign for side in (run.key, run.side) if side.reader} == {"spans"}
        ):
            return ""
        compared = "place" if run.measure.name.endswith("unlabelled") else "place and label"
        if run.measure.name == "properties":
            compared = listed(["place", "label", *(getattr(run.side.reader, "properties", None) or ["properties"])], 8)
        return f"The key is {key.title} and the run is {own.title}, so they are compared as plain spans, by {compared}."

    def remarks(self, run: ScoredRun) -> Iterator[Problem]:
        if self._is_built(run.measure):
            if self.is_incomplete(run):
                yield Code.FAULTY_LINE.problem(
                    "Some lines that this score needs could not be read: see the warnings.", run.side.path
                )
            yield from () if self._settings.labels else self.structures.remarks(run)
            return
        if self._is_symptemist:
            yield from self._symptemist.notes(run, self._settings)
        elif self._symptemist.fits(run):
            yield from self._symptemist.other_number(run, self._settings)
        yield from model_remarks(run)
        if run.measure.name not in ("partial", "exact-unlabelled", "overlap-unlabelled", "relation"):
            key, own = self._labels_of(run.key), self._labels_of(run.side)
            yield from label_remarks(run, key, own, is_selected=bool(self._settings.labels))

    def explain(self, judgment: Judgment, run: ScoredRun) -> Sequence[Explanation]:
        if run.measure.name in ("concept", "relation") and judgment.parts:
            return explain_concepts(judgment, run)
        if judgment.run and (told := explain_grounding(judgment.run[0])):
            return [told]
        if judgment.cause == TEXT:
            key, own = judgment.key[0].text, judgment.run[0].text
            return [Explanation("The text column", ((f"The key has “{key}” and the run “{own}”.",),))]
        return ()

    def _is_built(self, measure: Measure) -> bool:
        return any(each.name == measure.name for each in self.structures.measures)

    def _measure_of_labels(self, sides: Sequence[Side]) -> str:
        """The first that judges what --label names, or what the key holds."""
        layers = {layer_of(each) for each in self._settings.selected(list(sides[0].annotations()))}
        return next((each.name for each in self.structures.measures if layers >= set(each.layers)), "")

    def _labels_of(self, side: Side) -> set[str]:
        return self._labels.get(side.name, set())

    def _span_measures(self, match: str) -> list[Measure]:
        plain = partial(judge_spans, overlap=match == "overlap")
        judge: Judge = getattr(self._symptemist, match) if self._is_symptemist else partial(plain, labelled=True)
        title, scope = _MATCHES[match], partial(span_scope, overlap=match == "overlap")

        def by_label(unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
            return with_classes(judge(unit, key, run), attrgetter("label"))

        any_label = partial(plain, labelled=False)
        return [
            Measure(
                match,
                f"{title}, by SympTEMIST's rules" if self._is_symptemist else title,
                judge,
                layers=_SPANS,
                scope=scope,
            ),
            Measure(f"{match}-macro", f"{title}, mean over labels", by_label, macro_scores, layers=_SPANS, scope=scope),
            Measure(
                f"{match}-weighted",
                f"{title}, weighted mean over labels",
                by_label,
                weighted_scores,
                layers=_SPANS,
                scope=scope,
            ),
            Measure(
                f"{match}-unlabelled",
                f"{title}, any label",
                any_label,
                layers=_SPANS,
                scope=partial(scope, labelled=False),
            ),
        ]

    def _lenient_measures(self) -> Iterator[Measure]:
        def by_tokens(unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
            return judge_tokens(unit, key, run, self._tokens((key or run)[0].document)) if key or run else []

        def by_strings(unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
            name = (key or run)[0].document if key or run else ""
            has_text = name in self._documents and self._documents[name].has_text
            is_told = not has_text and all(each.text is not None for each in chain(key, run) if each.spans)
            return judge_strings(unit, key, run, None if is_told else self._text(name))

        made = partial(Measure, layers=_SPANS, scope=span_scope)
        yield made(
            "partial", "Half credit for overlap, any label", judge_partly, scope=partial(span_scope, labelled=False)
        )
        yield made("tokens", "Tokens", by_tokens)
        yield made("strings", "Strings, wherever they stand", by_strings)

    def _text(self, name: str) -> str:
        if name not in self._documents or (text := self._documents[name].needed_text()) is None:
            raise OffkeyError(
                "This measure needs the text, and none was found. Give --text.", document=name, code=Code.NO_TEXT
            )
        return text

    def _further_measures(self, sides: Sequence[Side]) -> Iterator[Measure]:
        if names := {name for side in sides for name in getattr(side.reader, "properties", ())}:
            judge, layers = partial(judge_properties, names), (Layer.SPANS, Layer.ATTRIBUTES)
            yield Measure("properties", "Exact spans with their properties", judge, layers=layers, scope=property_scope)
        has_fields = not sides[0].account.layers.keys().isdisjoint([Layer.LINKS, Layer.ATTRIBUTES])
        if has_fields and any(each.spans and each.get(CONCEPT) for each in sides[0].annotations()):
            yield Measure("concept", "Concept ids", judge_concepts, layers=[Layer.LINKS], scope=concept_scope)
        if self._relations:
            yield Measure("relation", "Relations", judge_relations, layers=[Layer.RELATIONS])
        if self._settings.profile == "wnut":
            yield Measure(
                "surface", "Distinct surface forms", self._judge_forms, distinct_scores, layers=_SPANS, scope=span_scope
            )

    def _judge_forms(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
        def form(annotation: Annotation) -> str:
            document = self._documents.get(annotation.document)
            return f"{annotation.label} {selected_text(annotation, document.text if document else None)}"

        return with_classes(judge_spans(unit, key, run, overlap=False, labelled=True), form)

    def _selecting(self, measure: Measure) -> Judge:
        judge, selected = (
            measure.judge,
            partial(self._settings.selected, keep_spans={Layer.SPANS, Layer.LINKS}.isdisjoint(measure.layers)),
        )
        return (lambda unit, key, run: judge(unit, selected(key), selected(run))) if self._settings.labels else judge


def _check_labels(settings: Settings, used: set[str]) -> None:
    if unknown := sorted(settings.labels - used):
        known = f" They have {listed(sorted(used), 20)}." if used else ""
        raise OffkeyError(f"--label names {listed(unknown)}, which neither key nor run has.{known}")
