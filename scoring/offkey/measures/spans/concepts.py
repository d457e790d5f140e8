"""Concept ids and the relations between them, scored as sets for each document, as BioCreative V CDR does."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeAlias

from offkey.measures.verdicts import Ruling, VerdictPolicy
from offkey.model import (
    HIT,
    NOTHING,
    Annotation,
    Edits,
    Explanation,
    Judgment,
    Mention,
    Outcome,
    Part,
    Scope,
    ScoredRun,
)
from offkey.model.annotation import digest
from offkey.model.schemes.spans import ARGUMENTS, CONCEPT, NO_CONCEPT, UNDIRECTED, USUAL_PREFIX, ids_in, joins_concepts
from offkey.offsets.snippets import quoted

Claim: TypeAlias = tuple[str, ...]
"""A label, then one concept or two."""


def concepts_of(annotation: Annotation) -> list[str]:
    ids = (each.strip().removeprefix(USUAL_PREFIX) for each in ids_in(str(annotation.get(CONCEPT) or "")))
    return [each for each in dict.fromkeys(ids) if each not in NO_CONCEPT]


def concept_scope(judgment: Judgment, run: Sequence[Annotation]) -> Scope:
    ids = [each for part in judgment.parts for each in (*part.key, *part.run)] or concepts_of(judgment.first)
    return Scope(place=False, label=False, fields=(CONCEPT,), values=tuple(sorted(set(map(digest, ids)))))


class ConceptPolicy(VerdictPolicy):
    """A verdict on a concept changes the ids that mentions have, and leaves the mentions."""

    def amend(self, ruling: Ruling, key: Sequence[Annotation]) -> Edits:
        """The key's format may have no place for the run's fields, so those not judged do not come, even empty."""
        edits = super().amend(ruling, key)
        filled = (
            (unit, each, tuple(field for field in each.fields if field[1] is not None)) for unit, each in edits.added
        )
        return edits._replace(
            added=[(u, each if own == each.fields else replace(each, fields=own)) for u, each, own in filled]
        )

    def values_of(self, annotation: Annotation, field: str) -> list[str]:
        return concepts_of(annotation) if field == CONCEPT else super().values_of(annotation, field)

    def with_values(self, annotation: Annotation, field: str, values: Sequence[str]) -> Annotation:
        if field != CONCEPT:
            return super().with_values(annotation, field, values)
        written = {each.strip().removeprefix(USUAL_PREFIX): each for each in ids_in(str(annotation.get(CONCEPT)))}
        ids = "|".join(written.get(each, each) for each in values)
        return super().with_values(annotation, field, [ids] if ids else [])


def judge_concepts(unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
    return _judge_sets(unit, key, run, [CONCEPT], lambda one: [(one.label, each) for each in concepts_of(one)])


def judge_relations(unit: str, key: Sequence[Annotation], run: Sequence[Annotation]) -> list[Judgment]:
    def claims(one: Annotation) -> list[Claim]:
        ends = (str(one.get(name)).removeprefix(USUAL_PREFIX) for name in ARGUMENTS)
        return [(one.label, *(sorted(ends) if one.label in UNDIRECTED else ends))] if joins_concepts(one) else []

    judgments = _judge_sets(unit, key, run, ARGUMENTS, claims)
    joined = {concept for judgment in judgments for part in judgment.parts for concept in (*part.key, *part.run)}
    # Listed only so that the text can show what a relation joins.
    ours, theirs = ([(each,) for each in side if joined.intersection(concepts_of(each))] for side in (key, run))
    sides = [*((each, ()) for each in ours), *(((), each) for each in theirs)]
    return judgments + [Judgment(unit, Outcome.IGNORED, *each, NOTHING, reason="a mention") for each in sides]


def _judge_sets(
    unit: str,
    key: Sequence[Annotation],
    run: Sequence[Annotation],
    names: Sequence[str],
    claims: Callable[[Annotation], Iterable[Claim]],
) -> list[Judgment]:
    made: defaultdict[Claim, tuple[list[Annotation], list[Annotation]]] = defaultdict(lambda: ([], []))
    for side, annotations in enumerate((key, run)):
        for annotation in sorted(annotations, key=lambda each: each.spans):
            for claim in claims(annotation):
                made[claim][side].append(annotation)
    judgments = []
    for (_, *ids), (ours, theirs) in sorted(made.items()):
        agrees = bool(ours and theirs)
        parts = tuple(
            Part(name, (each,) if ours else (), (each,) if theirs else (), agrees)
            for name, each in zip(names, ids, strict=True)
        )
        if agrees:
            judgment = Judgment(unit, Outcome.TP, tuple(ours), tuple(theirs), HIT)
        else:
            judgment = Judgment.missed(unit, tuple(ours)) if ours else Judgment.spurious(unit, tuple(theirs))
        judgments.append(replace(judgment, reason=f"{' → '.join(ids)} {judgment.cause or 'found'}", parts=parts))
    return judgments


def explain_concepts(judgment: Judgment, run: ScoredRun) -> list[Explanation]:
    """Ids mean nothing to a reader, so each is shown by its mentions."""
    text = run.text(judgment.document)
    paragraphs, related = [], []
    for part in judgment.parts:
        concept = str((part.key or part.run)[0])
        for side, annotations in zip(("key", "run"), run.annotations(judgment.unit), strict=True):
            mentions = [each for each in annotations if concept in concepts_of(each)]
            related += mentions
            distinct = {quoted(each, text): each for each in reversed(mentions)}
            links = [piece for words, each in list(distinct.items())[:5] for piece in (", ", Mention(words, each))]
            opening = f"In the {side}, {concept} is "
            paragraphs.append((opening, *links[1:], ".") if links else (opening + "never mentioned.",))
    title = "Concepts count once in a document" if judgment.first.spans else "The concepts that it joins"
    return [Explanation(title, tuple(paragraphs), related=tuple(related))] if paragraphs else []
