"""The measures for spans, concepts and relations."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from operator import attrgetter

from offkey.model import (
    Annotation,
    Counts,
    Document,
    Explanation,
    Judgment,
    Measure,
    OffkeyError,
    Problem,
    Rules,
    ScoredRun,
    Side,
    total,
)
from offkey.model.measure import Judge
from offkey.model.records import selected_text
from offkey.model.rules import counts_by_label
from offkey.model.wording import listed
from offkey.tasks.spans.averages import distinct_scores, macro_scores, with_classes
from offkey.tasks.spans.concepts import (
    ConceptAmending,
    concept_scope,
    explain_concepts,
    judge_concepts,
    judge_relations,
)
from offkey.tasks.spans.judge import judge_spans, span_scope
from offkey.tasks.spans.labels import label_remarks
from offkey.tasks.spans.settings import Settings
from offkey.tasks.spans.symptemist import TEXT, Symptemist
from offkey.tasks.spans.tally import tally_spans

_MATCHES = {"exact": "Exact spans", "overlap": "Overlapping spans"}


class SpanRules(Rules):
    amending = ConceptAmending()

    def __init__(
        self,
        settings: Settings,
        sides: Sequence[Side],
        documents: Mapping[str, Document],
        quoted: Mapping[tuple[str, str], str],
        unit_noun: str,
    ) -> None:
        self.unit_noun = unit_noun
        self._settings = settings
        self._documents = documents
        self._symptemist = Symptemist(quoted) if settings.profile == "symptemist" else None
        kinds = [{(a.label, not a.spans, not a.fields) for own in side.units.values() for a in own} for side in sides]
        self._labels = {
            side.name: {label for label, is_link, _ in own if not is_link}
            for side, own in zip(sides, kinds, strict=True)
        }
        _check_labels(settings, {label for own in kinds for label, _, _ in own})

        measures = [measure for match in _MATCHES for measure in self._span_measures(match)]
        measures.sort(key=lambda measure: measure.name != settings.headline)
        further = []
        if any(not is_link and not is_bare for _, is_link, is_bare in kinds[0]):
            further.append(Measure("concept", "Concept ids", judge_concepts, official=True, scope=concept_scope))
        if any(is_link for own in kinds for _, is_link, _ in own):
            further.append(Measure("relation", "Relations", judge_relations, official=True))
        if settings.profile == "wnut":
            further.append(
                Measure("surface", "Distinct surface forms", self._judge_forms, distinct_scores, True, scope=span_scope)
            )
        # These are tallied from their judgments, and the rest by a faster way.
        self._judged = [measure.name for measure in (measures if self._symptemist else []) + further]
        offered = [measure._replace(judge=self._selecting(measure)) for measure in measures + further]
        with_spans = {label for own in self._labels.values() for label in own}
        if not (with_spans & settings.labels if settings.labels else with_spans):
            offered.sort(key=lambda measure: measure.name != "relation")
        super().__init__(offered)

    def scored_units(self, key: Side, run: Side) -> Iterable[str]:
        if self._symptemist:
            return [unit for unit, annotations in key.units.items() if annotations]
        return {**key.units, **run.units}

    def tally(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> Mapping[str, Counts]:
        selected = self._settings.selected
        rows = {} if self._symptemist else tally_spans(selected(key), selected(run))
        for name in self._judged:
            judgments = self.measure(name).judge(unit, key, run)
            by_label = counts_by_label(judgments) if name in (*_MATCHES, "concept", "relation") else {}
            rows = {**rows, name: total(judgment.counts for judgment in judgments)}
            rows.update({f"{name}:{label}": counts for label, counts in by_label.items() if counts.key + counts.run})
        return rows

    def remarks(self, run: ScoredRun) -> Iterator[Problem]:
        if self._symptemist:
            yield from self._symptemist.notes(run, self._settings)
        if run.measure.name not in ("exact-unlabelled", "overlap-unlabelled", "relation"):
            key, own = (self._labels.get(name, set()) for name in (run.key.name, run.name))
            yield from label_remarks(run, key, own, is_selected=bool(self._settings.labels))

    def explain(self, judgment: Judgment, run: ScoredRun) -> Sequence[Explanation]:
        if run.measure.name in ("concept", "relation") and judgment.parts:
            return explain_concepts(judgment, run)
        if judgment.cause == TEXT:
            key, own = judgment.key[0].text, judgment.run[0].text
            return [Explanation("The text column", ((f"The key has “{key}” and the run “{own}”.",),))]
        return ()

    def _span_measures(self, match: str) -> list[Measure]:
        plain = partial(judge_spans, overlap=match == "overlap")
        judge: Judge = getattr(self._symptemist, match) if self._symptemist else partial(plain, labelled=True)
        title = _MATCHES[match]

        def by_label(unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
            return with_classes(judge(unit, key, run), attrgetter("label"))

        is_official = match == "exact" or self._symptemist is not None
        scope = partial(span_scope, overlap=match == "overlap")
        rules = ", by SympTEMIST's rules" if self._symptemist else ""
        return [
            Measure(match, title + rules, judge, official=is_official, scope=scope),
            Measure(f"{match}-macro", f"{title}, mean over labels", by_label, macro_scores, scope=scope),
            Measure(
                f"{match}-unlabelled",
                f"{title}, any label",
                partial(plain, labelled=False),
                scope=partial(scope, labelled=False),
            ),
        ]

    def _judge_forms(self, unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
        def form(annotation: Annotation) -> str:
            document = self._documents.get(annotation.document)
            return f"{annotation.label} {selected_text(annotation, document.text if document else None)}"

        return with_classes(judge_spans(unit, key, run, overlap=False, labelled=True), form)

    def _selecting(self, measure: Measure) -> Judge:
        judge, selected = measure.judge, partial(self._settings.selected, keep_spans=measure.name == "relation")
        return (lambda unit, key, run: judge(unit, selected(key), selected(run))) if self._settings.labels else judge


def _check_labels(settings: Settings, used: set[str]) -> None:
    if unknown := sorted(settings.labels - used):
        known = f" They have {listed(sorted(used), 20)}." if used else ""
        raise OffkeyError(f"--label names {listed(unknown)}, which neither key nor run has.{known}")
